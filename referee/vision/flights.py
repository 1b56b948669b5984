"""Whether two trails are pieces of one card's flight. A card can be lost as it turns, or under a hand.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

from itertools import permutations

from referee.core.units import ms
from referee.vision.course import LANDED_BY_NS, LOST_AFTER_NS, UNMOVED_PX
from referee.vision.overhead import CARD_PX
from referee.vision.trail import Trail

SOONEST_NEXT_CARD_NS = ms(200)
"""Two trails that begin closer together than this are pieces of one flight."""
BACK_SHOWS_NS = ms(260)
"""Before its face. This is under the 280 ms between the cards of the fastest play."""


def is_one_flight(earlier: Trail, trail: Trail) -> bool:
    """Whether this is where an earlier trail went, while hands hid it or it was being turned."""
    ranks = [each.sure_readings[0].rank for each in (earlier, trail) if each.sure_readings]
    if len(ranks) == 2:
        one_card = ranks[0] is ranks[1] and not earlier.is_surely_another_suit_than(trail)
        return one_card and earlier.pose.distance_px(trail.pose) < CARD_PX
    if ranks == [earlier.likeliest_rank] and earlier.last.pose.is_near(trail.last.pose, 2):
        return True
    apart = earlier.last.pose.distance_px(trail.pose) > CARD_PX / 2
    lay_elsewhere = apart and earlier.rested_ns > LANDED_BY_NS / 2
    its_rank = earlier.hinted_rank if lay_elsewhere else earlier.unproven_rank
    another_card = trail.sure_readings and its_rank not in (None, ranks[0])
    another_card = another_card or (earlier.plainly_flew and earlier.never_seemed_like(trail))
    if another_card or earlier.last.pose.distance_px(trail.first.pose) > 1.6 * CARD_PX:
        return False
    if not trail.flew and (earlier.flew or not earlier.from_a_card):
        return True
    carries_on = (
        trail.first.at_ns - earlier.last.at_ns < LOST_AFTER_NS
        and earlier.last.pose.distance_px(trail.first.pose) < CARD_PX / 3
    )
    if carries_on and not earlier.sure_readings:
        return True
    never_landed = (
        not earlier.at_rest and trail.first.at_ns - earlier.last.at_ns < SOONEST_NEXT_CARD_NS
    )
    return never_landed or trail.first.at_ns - earlier.first.at_ns < SOONEST_NEXT_CARD_NS


def goes_on_as(trail: Trail, later: Trail) -> bool:
    """An unread face was lost as it set off, and a flight began there a moment after."""
    return (
        0 < later.first.at_ns - trail.last.at_ns < LOST_AFTER_NS
        and later.first.at_ns - trail.first.at_ns < BACK_SHOWS_NS
        and later.flew
        and not trail.sure_readings
        and is_one_flight(trail, later)
    )


def _leads_to(lead: Trail, trail: Trail) -> bool:
    """An unread face came near an old card and was lost, and at once that card's spot looked new."""
    landing = next((each for each in trail.glimpses if each.plain), None)
    came = lead.plain_glimpses and lead.looks_new and not (lead.from_a_card or lead.sure_readings)
    if not (came and landing and trail.from_a_card and trail.sure_readings and trail.looks_new):
        return False
    soon = 0 < landing.at_ns - lead.last.at_ns < SOONEST_NEXT_CARD_NS
    from_px, to_px = (each.pose.distance_px(landing.pose) for each in (lead.first, lead.last))
    on_its_way = to_px < min(CARD_PX, from_px - UNMOVED_PX) and lead.is_on_its_way(lead.last.at_ns)
    return soon and on_its_way and not lead.drawn_in


def with_flights_joined(trails: list[Trail]) -> list[Trail]:
    """Only its flight tells a twin from the card beneath, whose own trail can take over as it lands."""
    for lead, trail in permutations(trails, 2):
        if _leads_to(lead, trail):
            trail.begin_with(lead)
            return [each for each in trails if each is not lead]
    return trails
