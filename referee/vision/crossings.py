"""Which hands of a heap an arrival lies on and under, and how finely its landing is known.

Thresholds were set on simulated and photographic films, and are untried at a real table.
"""

from typing import NamedTuple

from referee.core.units import ms
from referee.vision.reaches import Arrival, Reach

WITH_THE_CLOCK, ALONE, AGAINST_THE_CLOCK, A_HINT = (7, 2.3), (30, 2.3), (20, 5), (20, 1.5)
"""The fewest cells that the hand on top must show where two cross, summed over frames, and how many
times more than the other. Alone, under 30 cells are wrong about once in twenty. The last is enough to
doubt the clock."""
LEANS = 0.38
"""Of the resolution. The clock gives some support from this gap."""
IN_A_HEAP_NS = ms(18)
"""Each further hand that may have hidden a landing makes its time this much less sure."""


class Crossings(NamedTuple):
    on: list[Reach]
    under: list[Reach]
    resolution_ns: int


def _resolution_ns(arrival: Arrival, hands_in_the_way: int) -> int:
    return arrival.resolution_ns + IN_A_HEAP_NS * hands_in_the_way * (not arrival.stopped_dead)


def _shows_more(its_cells: float, other_cells: float, limits: tuple[int, float]) -> bool:
    fewest, times_more = limits
    return its_cells > max(fewest, times_more * other_cells)


def _needed(later_by_ns: int, leans_ns: float, plain_ns: int) -> tuple[int, float]:
    if later_by_ns < -plain_ns:
        return AGAINST_THE_CLOCK
    return WITH_THE_CLOCK if later_by_ns > leans_ns else ALONE


def crossings_of(arrival: Arrival) -> Crossings:
    # A hand that only hovers there is no part of the heap.
    heap = {other: seen for other, seen in arrival.showing.items() if other.landed and seen}
    on, under, doubted_ns = [], [], 0
    for other, seen in heap.items():
        pair = (arrival, other.arrived or arrival)
        later_by_ns = arrival.at_ns - pair[1].at_ns
        plain_ns = max(_resolution_ns(each, len(heap)) for each in pair)
        mine, theirs = seen.real, seen.imag
        leans_ns = LEANS * max(each.resolution_ns for each in pair)
        if _shows_more(mine, theirs, _needed(later_by_ns, leans_ns, plain_ns)):
            on.append(other)
        if _shows_more(theirs, mine, _needed(-later_by_ns, leans_ns, plain_ns)):
            under.append(other)
        earlier, later = (theirs, mine) if later_by_ns > 0 else (mine, theirs)
        if _shows_more(earlier, later, A_HINT) and not all(each.stopped_dead for each in pair):
            doubted_ns = max(doubted_ns, abs(later_by_ns) + ms(1))
    unseen = max(0, len(heap) - len(on) - len(under) - 1)
    return Crossings(on, under, max(doubted_ns, _resolution_ns(arrival, unseen)))
