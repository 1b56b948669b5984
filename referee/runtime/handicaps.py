"""Measures each seat's reaction to the lamps, for handicaps."""

from collections.abc import Mapping, Sequence
from statistics import mean

ROUNDS = 8
HUMAN_MS = (100, 1500)
"""Sooner is a guess, as in a sprint start. Later, they were not looking."""
FEWEST_GOOD_ROUNDS = 3


def _typical_ms(reactions_ms: Sequence[float]) -> float:
    """The mean without the best and the worst, so that one fumble or lucky guess counts for
    nothing.
    """
    return mean(sorted(reactions_ms)[1:-1])


def handicaps_ms(reactions_ms: Mapping[str, Sequence[float]]) -> dict[str, int]:
    """How far behind the quickest seat each one is. A seat that hardly took part gets none."""
    good = {
        seat: [each for each in all_ms if HUMAN_MS[0] <= each <= HUMAN_MS[1]]
        for seat, all_ms in reactions_ms.items()
    }
    typical = {
        seat: _typical_ms(each) for seat, each in good.items() if len(each) >= FEWEST_GOOD_ROUNDS
    }
    return {seat: round(each - min(typical.values())) for seat, each in typical.items()}
