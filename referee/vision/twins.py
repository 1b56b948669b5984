"""In a pack with copies, a face may be a known card or its twin, and no reading can say which.

The table can. A card that lands changes the ground that it covers, and nothing else. One that was pushed
or gathered leaves a change where it lay, and one that is only found again changes nothing.

The weights were fitted to simulated games, and are untried at a real table.
"""

from referee.core.inputs import MIDDLE
from referee.core.units import ms
from referee.vision.course import FLIGHT_PX, HALF_HELD
from referee.vision.lying import FAIR_VIEW, LONGEST_HELD_NS, LyingCard
from referee.vision.overhead import CARD_PX
from referee.vision.pile import Pile
from referee.vision.scene import Scene
from referee.vision.trail import Trail

AS_IT_WAS, HALF_FRESH, FRESH = 0.3, 0.5, 0.62
"""The share of a face that is new. Most pictures that land give over the last, and one that is
only starting to be dragged can give the second."""
BY_FRESH_GROUND, BY_OLD_GROUND, BY_A_STIR = 5.0, -3.0, -4.0
"""Log odds for a twin. Only a plain flight outweighs the second, and only a turn in the air the last."""
BY_BURIAL = 4.0
"""A card that lies under several others shows again only if the whole pile is pushed apart."""
BY_SETTLING, NEARLY_A_TWIN = -6.0, -2.0
"""A card can be read before it stops. Between the second and even odds, its pile is put in doubt."""
LANDING_GLIMPSES = 3
SOONEST_TWIN_NS = ms(280)
"""The fastest play."""


def _flew_in(trail: Trail, card: LyingCard, pile: Pile, place: complex) -> bool:
    """From outside, or right across. No card of the pile does, so any stir was only the hands' shadows."""
    nearer_px = abs(trail.first.pose.centre - place) - abs(trail.pose.centre - place)
    across = card in pile.cards and abs(trail.way_in) > CARD_PX and not trail.drawn_in
    return trail.flew and not trail.from_a_card and (nearer_px > FLIGHT_PX or across)


def _freshness(trail: Trail) -> float:
    """A twin that slides onto its like covers less and less that is new, so its last few glimpses count."""
    unheld = [each for each in trail.glimpses if each.hidden < HALF_HELD] or [trail.last]
    last_few = unheld[-LANDING_GLIMPSES:] if trail.plainly_moved else unheld[-1:]
    return max(each.new / max(0.5, 1 - each.hidden) for each in last_few)


def _was_not_remembered(card: LyingCard, trail: Trail) -> bool:
    """Then its own spot looks new. A hand covered it at the time, or its print fits there even so."""
    in_view_there = card.in_view and card.seen_ns >= trail.last.at_ns and not trail.moved
    return (card.print.share_showing < FAIR_VIEW or in_view_there) and card.pose.is_near(
        trail.pose, 2
    )


def by_the_table(scene: Scene, card: LyingCard, trail: Trail, played_on: Pile | None) -> float:
    """The log odds that a face is a card's twin. ``played_on`` is its pile, if it can have been played."""
    settling = played_on and card is played_on.top and card.is_settling(trail.first.at_ns)
    if settling and trail.first.at_ns < card.played_ns + LONGEST_HELD_NS:
        return BY_SETTLING
    fresh = _freshness(trail)
    if fresh < AS_IT_WAS:
        # People aim at the top card. A twin lands squarely on any other far less often.
        lower = played_on and card is not played_on.top and card.pose.is_near(trail.pose)
        return BY_OLD_GROUND * (2 if lower else 1)
    if played_on is None or _was_not_remembered(card, trail):
        return 0
    lay = (scene.overhead.cells_under(card.pose.corners), scene.faces_as_remembered(played_on.name))
    stirred = any(scene.is_stirred(cells, beside=trail.pose) for cells in lay)
    by_burial = BY_BURIAL * played_on.has_covered(card)
    if stirred and not _flew_in(trail, card, played_on, scene.overhead.places[played_on.name]):
        return by_burial + BY_A_STIR
    # A flight to an own pile is seldom missed. Without one, the last card more likely slid on unseen.
    plainly_fresh = fresh > FRESH and (trail.moved or played_on.name == MIDDLE)
    by_the_ground = BY_FRESH_GROUND * ((fresh > HALF_FRESH) + plainly_fresh) / 2
    return 0 if settling else by_burial + by_the_ground
