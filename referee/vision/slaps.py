"""Follows the hands around a shared pile, and reports those that slap it or flinch.

Each arrival waits until the tracker has said whether a card came with it, and until the heap has been
seen at rest. The first hand to arrive with a card laid it. Of the others, one that came fast and
covers the top card is a slap, and one that stopped short and was pulled back is a dart.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

import cmath
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.core.inputs import MOST_SEATS_APART, Dart, Slap
from referee.core.units import FRAME_NS, ms
from referee.vision.arms import Seating
from referee.vision.crossings import crossings_of
from referee.vision.hand_search import HandsSeen
from referee.vision.hands import PX_PER_MM, Hand, showing_where_they_cross
from referee.vision.lying import LyingCard
from referee.vision.reaches import Arrival, Reach
from referee.vision.recogniser import ArmCells

BURIED_AFTER_NS, LOST_AFTER_NS, LOST_IN_A_HEAP_NS = ms(80), ms(150), ms(500)
AT_REST_NS, PULLED_BACK_NS = ms(60), ms(260)
"""How long a heap is looked at after a hand joins it, and how long a dart has to turn back."""
WITH_A_CARD_NS = (-ms(120), ms(340))
"""When the hand that lays a card arrives, from the card's reveal."""
QUICKEST_SLAP_NS = ms(230)
"""From a reveal. A hand that is on the card sooner laid it, or was on its way before it showed."""
COVERS_MM, TOUCHES_MM, AT_THE_EDGE_MM = (22, 58), (-12, 85), (-125, 70)
"""How far past the top card's centre the fingertips must be, and how far to one side they may be."""
SLAP_M_S, DART_M_S = 0.6, 0.65
SHORTEST_MM, FROM_AFAR_MM, PULLED_BACK_MM = 22, 55, 45
LATELY_NS, UNTIMED_NS = ms(600), ms(400)
"""A hand that has lain there for longer is resting, or is a mark in the cloth."""
LONGEST_STEP_NS = ms(85)
"""Between frames. A whole slap can hide in more, so no slap near such a gap is vouched for."""
LATE_NS, HEAP_STAYS_NS = ms(200), ms(1500)
"""After the last slap: from when a hand is late, and until when the race may still be open."""
FEWEST_POINTINGS = 3
"""Frames in which an arm led to one seat, if it now leads between two."""
RESTING_M_S, RESTING_MOMENTS = 0.45, 8
OWN_LANE_MM, LANE_RAD, FEWEST_LANE_CELLS = (95, 190), 0.3, 3
"""The part of the table that a seat's arm must cross, around the top card."""


def _reaches(hand: Hand, point: complex, limits_mm: tuple[int, int]) -> bool:
    past_mm = hand.past_mm(point)
    return past_mm.real > limits_mm[0] and abs(past_mm.imag) < limits_mm[1]


def _is_at_rest_or_buried(reach: Reach, now_ns: int) -> bool:
    at_rest = not reach.flight and reach.last.speed_m_s < RESTING_M_S
    return at_rest or (reach.landed and reach.last.at_ns < now_ns)


class SlapWatch:
    def __init__(self, middle: complex, seating: Seating | None) -> None:
        self._middle, self._seating = middle, seating
        self.reaches: list[Reach] = []
        self._arrivals: list[Arrival] = []
        self._laid: tuple[int, Reach, str] | None = None
        """The last card's reveal, with the hand that laid it and its seat."""
        self._last_ns: int | None = None
        self._cells: ArmCells | None = None
        self._in_lane_ns: dict[str, int] = {}
        """When each seat's lane last had an arm in it."""
        self._missed_frames_ns: int | None = None
        self._slapped_ns: deque[int] = deque(maxlen=8)
        self.reported_ns = -1

    @property
    def is_busy(self) -> bool:
        return bool(self._arrivals) or any(reach.flight for reach in self.reaches)

    def _since_the_last_frame_ns(self, at_ns: int) -> int:
        step_ns = FRAME_NS if self._last_ns is None else at_ns - self._last_ns
        self._last_ns = at_ns
        if step_ns > LONGEST_STEP_NS:
            self._missed_frames_ns = at_ns
        return step_ns

    def follow(self, at_ns: int, seen: HandsSeen | None) -> None:
        """``seen`` is None for a frame in which nothing has moved."""
        step_ns = self._since_the_last_frame_ns(at_ns)
        if seen:
            self._cells = seen.cells
            self._match(seen.hands, at_ns, step_ns)
            self._look_at_the_heap(seen.cells, at_ns)
        else:
            for reach in self.reaches:
                if reach.last.at_ns == at_ns - step_ns:
                    reach.add(replace(reach.last.hand, moved_mm=0), at_ns, step_ns)
        self._lose_the_unseen(at_ns)

    def _lose_the_unseen(self, at_ns: int) -> None:
        for reach in list(self.reaches):
            unseen_ns = at_ns - reach.last.at_ns
            if reach.flight and unseen_ns > BURIED_AFTER_NS:
                self._arrivals.append(reach.arrive(unseen=True))
            if unseen_ns > (LOST_IN_A_HEAP_NS if reach.landed else LOST_AFTER_NS):
                self.reaches.remove(reach)

    def _match(self, hands: list[Hand], at_ns: int, frame_ns: int) -> None:
        fits = [
            (reach.misfit(hand, at_ns), number, reach)
            for number, hand in enumerate(hands)
            for reach in self.reaches
        ]
        matched: dict[int, Reach] = {}
        for misfit, number, reach in sorted(fits, key=lambda fit: fit[0]):
            if misfit < 1 and number not in matched and reach not in matched.values():
                matched[number] = reach
        for number, hand in enumerate(hands):
            if number not in matched:
                matched[number] = Reach()
                self.reaches.append(matched[number])
            if arrival := matched[number].add(hand, at_ns, frame_ns):
                self._arrivals.append(arrival)

    def _look_at_the_heap(self, cells: ArmCells, at_ns: int) -> None:
        heap = [each for each in self.reaches if _is_at_rest_or_buried(each, at_ns)]
        arrivals = [each for each in self._arrivals if each.reach in heap]
        if not arrivals:
            return
        showing = showing_where_they_cross(cells, [each.last.hand for each in heap])
        for arrival in arrivals:
            mine = heap.index(arrival.reach)
            for other, seen in zip(
                heap, (showing[mine] + 1j * showing[:, mine]).tolist(), strict=True
            ):
                if other is not arrival.reach:
                    arrival.showing[other] = arrival.showing.get(other, 0) + seen

    def _seat_of(self, reach: Reach) -> str:
        if self._seating is None:
            return ""
        seat_along, tip = self._seating.seat_along, reach.last.hand.tip
        if seat := seat_along(tip, reach.way):
            return seat
        on_the_pile = {
            seat_along(each.last.hand.tip, each.way) or "" for each in self.reaches if each.landed
        }
        on_its_way = [
            *filter(None, (seat_along(each.hand.tip, each.hand.way) for each in reach.moments))
        ]
        steadily = len(on_its_way) >= FEWEST_POINTINGS and len(set(on_its_way)) == 1
        if steadily and on_its_way[0] not in on_the_pile:
            return on_its_way[0]
        return seat_along(tip, reach.way, taken=on_the_pile) or ""

    def _watch_the_lanes(self, top: complex, now_ns: int) -> None:
        if self._seating is None or self._cells is None:
            return
        around = (self._cells.centres - top) / PX_PER_MM
        around = around[(abs(around) > OWN_LANE_MM[0]) & (abs(around) < OWN_LANE_MM[1])]
        lanes = self._seating.ways_from(top)
        off_rad = abs(np.angle(around / np.array([*lanes.values()])[:, None]))
        used = np.count_nonzero(off_rad < LANE_RAD / 2, axis=1) >= FEWEST_LANE_CELLS
        self._in_lane_ns |= {
            seat: now_ns if in_use else self._in_lane_ns.get(seat, -LATELY_NS)
            for seat, in_use in zip(lanes, used, strict=True)
        }

    def _away(self, at_ns: int) -> tuple[str, ...]:
        """A sleeve of the table's colour fades once it rests, but its hand has to cross the lane first."""
        return tuple(seat for seat, ns in self._in_lane_ns.items() if ns < at_ns - LATELY_NS)

    def _is_late(self, at_ns: int) -> bool:
        """Such a hand must show on top. If not, it may have been buried, and come out as others lifted."""
        heap_ns = [each for each in self._slapped_ns if each > at_ns - HEAP_STAYS_NS]
        return len(heap_ns) > 1 and at_ns > max(heap_ns) + LATE_NS

    def _slap(self, arrival: Arrival, *, plain: bool) -> Slap:
        seat, crossings = self._seat_of(arrival.reach), crossings_of(arrival)
        at_ns = max(arrival.at_ns, self.reported_ns + 1)
        resolution_ns = crossings.resolution_ns + at_ns - arrival.at_ns
        lies_on, lies_under = (
            tuple(sorted({self._seat_of(each) for each in others} - {seat, ""}))
            for others in (crossings.on, crossings.under)
        )
        if self._missed_frames_ns is not None and self._missed_frames_ns > at_ns - LATELY_NS:
            return Slap(at_ns, seat, UNTIMED_NS, plain=False)
        away = self._away(at_ns)
        # With no arm in its lane, it is part of another hand or a card in flight.
        plain = plain and seat not in away and bool(crossings.on or not self._is_late(at_ns))
        self._slapped_ns.extend([at_ns] * plain)
        if len(self._in_lane_ns) > MOST_SEATS_APART:
            away = ()
        return Slap(at_ns, seat, resolution_ns, lies_on, lies_under, plain, away)

    def _explain(self, arrival: Arrival, card: LyingCard) -> list[Slap | Dart]:
        reach, top, since = arrival.reach, card.pose.centre, arrival.since
        hand, seat = arrival.stopped.hand, self._seat_of(reach)
        lying = [hand, *(each.hand for each in since[1:4])]
        if (
            arrival.came_mm < SHORTEST_MM
            or reach.is_a_scrap
            or not any(_reaches(each, top, AT_THE_EDGE_MM) for each in lying)
        ):
            return []
        covers = any(_reaches(each, top, COVERS_MM) for each in lying)
        since_ns = arrival.at_ns - card.played_ns
        if since_ns < WITH_A_CARD_NS[1]:
            if not self._laid or self._laid[0] != card.played_ns:
                self._laid = (card.played_ns, reach, seat)
            if reach is self._laid[1] or seat in (self._laid[2], card.laid_by) or not covers:
                reach.accounted_for = True
                may_be_a_slap = covers and since_ns > QUICKEST_SLAP_NS
                return [self._slap(arrival, plain=False)] if may_be_a_slap else []
            if card.laid_by is None:  # What came first may have been the card, or a hovering hand.
                reach.accounted_for = True
                return [self._slap(arrival, plain=False)]
        pulled_back_mm = max((-each.hand.past_mm(hand.tip).real for each in since), default=0)
        pulled_back = pulled_back_mm > PULLED_BACK_MM
        if covers or (_reaches(hand, top, TOUCHES_MM) and not pulled_back):
            hard = arrival.top_speed_m_s > SLAP_M_S and arrival.came_mm > FROM_AFAR_MM
            reach.accounted_for = True
            others = self._there_unexplained(top)
            slap = self._slap(arrival, plain=covers and hard and since_ns > QUICKEST_SLAP_NS)
            return [slap, *(Slap(slap.at_ns + 1, each, UNTIMED_NS, plain=False) for each in others)]
        darted = pulled_back and arrival.top_speed_m_s > DART_M_S and arrival.came_mm > FROM_AFAR_MM
        return [Dart(max(arrival.at_ns, self.reported_ns + 1), seat)] * bool(darted and seat)

    def _explain_with_no_card(self, arrival: Arrival) -> list[Slap]:
        """The hands may have covered a pile's first card before the camera saw it."""
        there = _reaches(arrival.stopped.hand, self._middle, AT_THE_EDGE_MM)
        if not there or arrival.came_mm < FROM_AFAR_MM:
            return []
        # The lanes lead to the top card, so with none they cannot show who stayed away.
        return [replace(self._slap(arrival, plain=False), away=())]

    def _there_unexplained(self, top: complex) -> list[str]:
        """The seats of hands that have lately got onto the pile, and were not seen to land."""
        seats, waiting = [], [arrival.reach for arrival in self._arrivals]
        for reach in self.reaches:
            there = [each for each in reach.moments if _reaches(each.hand, top, COVERS_MM)]
            lately = len(there) > 2 and reach.last.at_ns - there[0].at_ns < LATELY_NS
            known = reach.accounted_for or reach.is_a_scrap or reach in waiting
            if lately and there[-1] is reach.last and not known:
                reach.accounted_for = reach.landed = not reach.flight
                seats += [self._seat_of(reach)] * reach.landed
        return seats

    def report(
        self, now_ns: int, cards: Sequence[LyingCard], cards_known_ns: int
    ) -> list[Slap | Dart]:
        """``cards`` lie on the pile, and no other can have been revealed by ``cards_known_ns``."""
        reports: list[Slap | Dart] = []
        if cards:
            self._watch_the_lanes(cards[-1].pose.centre, now_ns)
        for arrival in sorted(self._arrivals, key=lambda each: each.at_ns):
            latest_ns = arrival.at_ns - WITH_A_CARD_NS[0]
            card = next((each for each in reversed(cards) if each.played_ns < latest_ns), None)
            deep = card and _reaches(arrival.stopped.hand, card.pose.centre, COVERS_MM)
            arrival.reach.landed |= bool(deep)
            near = card and _reaches(arrival.stopped.hand, card.pose.centre, AT_THE_EDGE_MM)
            may_be_a_dart = (
                card and near and not deep and arrival.at_ns - card.played_ns > WITH_A_CARD_NS[1]
            )
            wait_ns = PULLED_BACK_NS if may_be_a_dart else AT_REST_NS
            if cards_known_ns >= latest_ns and now_ns >= arrival.stopped.at_ns + wait_ns:
                self._arrivals.remove(arrival)
                reports += (
                    self._explain(arrival, card) if card else self._explain_with_no_card(arrival)
                )
        undecided_ns = [arrival.at_ns for arrival in self._arrivals]
        undecided_ns += [reach.last.at_ns - FRAME_NS for reach in self.reaches if reach.flight]
        self.reported_ns = max(self.reported_ns, min([now_ns - FRAME_NS, *undecided_ns]) - 1)
        return reports

    def seats_at(self, middle: complex) -> set[str]:
        """Those whose hands are resting there, as a dealer's never are."""
        return {
            self._seat_of(reach)
            for reach in self.reaches
            for recent in [list(reach.moments)[-RESTING_MOMENTS:]]
            if len(recent) == RESTING_MOMENTS
            and all(
                each.speed_m_s < RESTING_M_S and _reaches(each.hand, middle, TOUCHES_MM)
                for each in recent
            )
        } - {""}

    def way_of_a_lone_hand(self, middle: complex, for_ns: int) -> complex | None:
        """From the middle to the shoulder, if one hand alone has lain there, still, for so long."""
        near = [each for each in self.reaches if _reaches(each.last.hand, middle, AT_THE_EDGE_MM)]
        if len(near) != 1:
            return None
        (reach,) = near
        lying = [each for each in reach.moments if each.at_ns >= reach.last.at_ns - for_ns]
        still = len(lying) < len(reach.moments) and all(each.hand.moved_mm < 4 for each in lying)
        if not still:
            return None
        return cmath.rect(1, cmath.phase(Seating.shoulder(reach.last.hand.tip - middle, reach.way)))
