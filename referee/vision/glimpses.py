"""Decides whether a face that was glimpsed, but never read, was a new card.

A hand that comes down on the pile also leaves faces that cannot be read. But those stay where the
old top card lies, or are faint, and a new card is plain and somewhere else at first.
"""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from referee.vision import windows
from referee.vision.bare_table import is_reached_into
from referee.vision.flight import Flight, Moment, Print, trace_back
from referee.vision.framing import Corners
from referee.vision.top_card import Top
from referee.vision.windows import CARD_PX, centre_of, distance_px

LEAST_HEAT, PLAIN_HEAT, VERY_PLAIN_HEAT = 0.3, 0.5, 0.6
"""The least is enough only for a face at rest with no hand near."""
OLD_FIT = 0.6
FASTER_THAN_A_NUDGE_PX = 0.1 * CARD_PX
"""From one frame to the next."""
MOST_TRIED = 6


class _Glimpse(NamedTuple):
    place: int
    heat: float
    corners: Corners


class _Evidence:
    def __init__(
        self, before: Moment, since: Sequence[Moment], top: Top | None, until_ns: int
    ) -> None:
        self._before, self._since, self._top, self._until_ns = before, since, top, until_ns

    def new_among(self, glimpses: list[_Glimpse]) -> list[_Glimpse]:
        """The plainest few that did not lie there before."""
        new = (
            each
            for each in sorted(glimpses, key=lambda each: -each.heat)
            if Print(self._since[each.place], each.corners).fit_in_place(self._before) < OLD_FIT
        )
        return list(islice(new, MOST_TRIED))

    def flight(self, glimpse: _Glimpse) -> Flight | None:
        return trace_back(self._before, self._since[: glimpse.place + 1], glimpse.corners)

    def came_in(self, glimpse: _Glimpse) -> bool:
        flight = self.flight(glimpse)
        return bool(flight and flight.came_in(self._top.resting_place if self._top else None))

    def hides_the_top(self, glimpse: _Glimpse) -> bool:
        top = self._top
        return top is None or not any(
            _shows(moment, top)
            for moment in self._since[glimpse.place :]
            if moment.at_ns <= self._until_ns
        )

    def _is_off_the_top(self, glimpse: _Glimpse) -> bool:
        return not (self._top and self._top.shares_a_centre_with(glimpse.corners))

    def _lies_unlike_the_top(self, glimpse: _Glimpse) -> bool:
        top = self._top
        return self._is_off_the_top(glimpse) or not (top and top.is_turned_like(glimpse.corners))

    def _in_motion(self, new: list[_Glimpse]) -> _Glimpse | None:
        if came_in := next(filter(self.came_in, new), None):
            return came_in
        for first, second in pairwise(sorted(new, key=lambda each: each.place)):
            step_px = distance_px(centre_of(first.corners), centre_of(second.corners))
            fast = second.place == first.place + 1 and step_px > FASTER_THAN_A_NUDGE_PX
            if fast and self._is_off_the_top(first):
                return second
        return None

    def card_on_its_way(self, new: list[_Glimpse], *, can_wait: bool) -> _Glimpse | None:
        """``new`` is plainest first."""
        off_the_top = any(map(self._is_off_the_top, new))
        seen_twice = len({each.place for each in new}) > 1
        very_plain = bool(new) and new[0].heat > VERY_PLAIN_HEAT
        moving = self._in_motion(new) if off_the_top else None
        if can_wait:
            return moving if seen_twice and very_plain else None
        if (off_the_top and seen_twice) or (very_plain and self._lies_unlike_the_top(new[0])):
            return moving or next(filter(self.hides_the_top, new), None)
        return moving


def _shows(moment: Moment, top: Top) -> bool:
    return top.compare(moment.view)[0] or any(
        windows.alike(windows.look_of(moment.view, face.corners), top.look) for face in moment.faces
    )


def unread_card(
    before: Moment,
    since: Sequence[Moment],
    top: Top | None,
    when_ns: range,
    hidden_ns: int | None,
    *,
    can_wait: bool,
) -> tuple[Top, Flight | None] | None:
    """The card, if one showed in this span.

    With no ``hidden_ns``, by when something covered the pile, it must have been seen at rest.
    ``can_wait``: no card has been played since, so a hand will lift and show what is there.
    """
    evidence = _Evidence(before, since, top, hidden_ns or when_ns.stop)
    glimpses = [
        _Glimpse(place, face.heat, windows.card_sized(face.corners))
        for place, moment in enumerate(since)
        for face in moment.faces
        if moment.at_ns in when_ns and face.heat > LEAST_HEAT
    ]
    at_rest = evidence.new_among(
        [
            each
            for each in glimpses
            if since[each.place].calm and not is_reached_into(since[each.place].view, before.view)
        ]
    )
    card = next(
        (each for each in at_rest if evidence.hides_the_top(each) or evidence.came_in(each)), None
    )
    if card is None and hidden_ns:
        plain = [each for each in glimpses if each.heat > PLAIN_HEAT]
        card = evidence.card_on_its_way(evidence.new_among(plain), can_wait=can_wait)
    if card is None:
        return None
    moment = since[card.place]
    look = windows.look_of(moment.view, card.corners)
    return Top(card.corners, None, look, moment.at_ns, moment.calm), evidence.flight(card)
