"""Puts bare hands in order, from two cues: when each landed, and which lies on which.

Each cue gives some pairs of "this one came before that one". Times give a pair only when they are
further apart than the camera can resolve. Chains of pairs are followed, so cues that disagree make a
loop. No hand in a loop is known to come before another in it, and no chain is followed along it.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import permutations

from referee.core.inputs import MOST_SEATS_APART, Press, Slap

AGREES_WITHIN = 0.1
"""Of the resolution. The hand on top is misjudged about once in thirty, so the times must agree."""
FEWEST_BENEATH = 2
"""Any one crossing can be misread."""

Pairs = frozenset[tuple[str, str]]


def after_a_second_try(first: Press, second: Slap) -> Press:
    """A hand that comes on twice, and plainly slaps neither time, may have landed at either."""
    if not isinstance(first, Slap) or first.plain or first.seat != second.seat:
        return first
    span_ns = second.at_ns - first.at_ns + second.resolution_ns
    return replace(second, at_ns=first.at_ns, resolution_ns=span_ns)


def _chained(pairs: Collection[tuple[str, str]]) -> Pairs:
    chained = set(pairs)
    for between in {later for _, later in pairs}:
        before = [earlier for earlier, later in chained if later == between]
        after = [later for earlier, later in chained if earlier == between]
        chained |= {(earlier, later) for earlier in before for later in after}
    return frozenset(chained)


def earlier_and_later(timed: Sequence[tuple[int, Slap]]) -> Pairs:
    """``timed`` has each hand's time after its handicap. Lying on top says nothing across a handicap."""
    pairs = set()
    for (first_ns, first), (second_ns, second) in permutations(timed, 2):
        level = first.at_ns - first_ns == second.at_ns - second_ns
        lies_on_it = level and (first.seat in second.on or second.seat in first.under)
        resolution_ns, gap_ns = max(first.resolution_ns, second.resolution_ns), second_ns - first_ns
        if lies_on_it and gap_ns < -AGREES_WITHIN * resolution_ns:
            pairs.add((second.seat, first.seat))
        if lies_on_it or gap_ns > resolution_ns:
            pairs.add((first.seat, second.seat))
    with_loops = _chained(pairs)
    return _chained({pair for pair in pairs if pair[::-1] not in with_loops})


def topped_off(presses: Sequence[Press], seats: Collection[str]) -> list[Press]:
    """Makes a plain slap of a vague hand that lies on top, once all seats but one have plainly slapped.

    If that hand is no slap, or is not that seat's, then the seat has yet to slap, and is last anyway.
    """
    slaps = [each for each in presses if isinstance(each, Slap)]
    sure = [each for each in slaps if each.plain and each.seat]
    beneath = {each.seat for each in sure}
    left = [seat for seat in seats if seat not in beneath]
    if len(left) == 1 and len(slaps) == len(seats) <= MOST_SEATS_APART:
        (top,) = (each for each in slaps if each not in sure)
        pairs = earlier_and_later([(each.at_ns, each) for each in slaps])
        came_last = all((seat, top.seat) in pairs for seat in beneath)
        if came_last and len(beneath.intersection(top.on)) >= FEWEST_BENEATH:
            return [*sure, replace(top, seat=left[0], plain=True)]
    return list(presses)


def shows_it_was(seat: str, slaps: Sequence[Slap], layer: str | None, *, last: bool) -> bool:
    """Whether the seat that a race picks may be named: it plainly slapped, or plainly did not."""
    own = [slap for slap in slaps if slap.seat == seat]
    # The hand that laid the card may only have lingered. Then its seat never slapped, and is the last.
    if last and any(slap.seat == layer and not (slap.plain or slap.on) for slap in slaps):
        return False
    if own:
        unseen = set(own[0].under if last else own[0].on) - {slap.seat for slap in slaps}
        return bool(seat) and own[0].plain and not unseen
    return all(slap.seat for slap in slaps) and seat in slaps[-1].away
