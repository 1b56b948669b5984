"""Decides whether a face that was glimpsed, but never read, was a new card."""

from collections.abc import Sequence

from referee.vision import windows
from referee.vision.flight import PLAIN, Flight, Moment, Print, trace_back
from referee.vision.top_card import Top

LEAST_HEAT = 0.3
MOST_TRIED = 4


def _shows(moment: Moment, top: Top) -> bool:
    return top.compare(moment.view)[0] or any(
        windows.alike(windows.look_of(moment.view, face.corners), top.look) for face in moment.faces
    )


def unread_card(
    before: Moment, since: Sequence[Moment], top: Top | None, when_ns: range, hidden_ns: int | None
) -> tuple[Top, Flight | None] | None:
    """The card, if one showed in this span.

    It must have come in, or lain at rest unlike the old top card, or been followed by no sign of
    that card up to ``hidden_ns``.
    """
    glimpses = [
        (place, face)
        for place, moment in enumerate(since)
        for face in moment.faces
        if moment.at_ns in when_ns and face.heat > LEAST_HEAT
    ]
    glimpses.sort(key=lambda glimpse: (not since[glimpse[0]].calm, -glimpse[1].heat))
    new = (
        (place, face)
        for place, face in glimpses
        if Print(since[place], face.corners).fit_in_place(before) < PLAIN
    )
    for _, (place, face) in zip(range(MOST_TRIED), new, strict=False):
        moment, corners = since[place], windows.card_sized(face.corners)
        unread = Top(
            corners, None, windows.look_of(moment.view, corners), moment.at_ns, moment.calm
        )
        flight = trace_back(before, since[: place + 1], corners)
        later = [each for each in since[place:] if each.at_ns <= (hidden_ns or when_ns.stop)]
        old_top_shows = top is not None and any(_shows(each, top) for each in later)
        came_in = flight and flight.came_in(top.resting_place if top else None)
        if (came_in or not old_top_shows) and (moment.calm or hidden_ns):
            return unread, flight
    return None
