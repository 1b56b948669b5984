"""Works out handicaps: from a warm-up against the lamps, or from the evening's races."""

from collections.abc import Collection, Mapping, Sequence
from statistics import NormalDist, mean, median

from referee.journal.records import QUICKEST_HUMAN_MS

ROUNDS = 8
HUMAN_MS = (QUICKEST_HUMAN_MS, 1500)
"""Sooner is a guess, as in a sprint start. Later, they were not looking."""
FEWEST_GOOD_ROUNDS = 3
FIRST_GUESS_MS, USUAL_SPREAD_MS, GUESS_RACES = 250, 90, 0.5
"""For a young child before any race, and how many races the guess counts for."""
SPREAD_GUESS_RACES, LONGEST_MS = 4, 2000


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


def fair_handicap_ms(
    seat: str,
    rivals: Collection[str],
    races_ms: Sequence[Mapping[str, float]],
    *,
    last_collects: bool,
) -> int:
    """What gives a little one an equal share of races, going by the presses in earlier ones.

    In each race it takes how far they were behind the rival whom they had to beat. Against three rivals,
    they should make that up one time in four, or in Irish Snap fail to one time in four.
    """
    lags_ms = []
    for race in races_ms:
        if rivals_ms := [at_ms for rival, at_ms in race.items() if rival in rivals]:
            # One who did not press in time was at least as slow as the race was long.
            own_ms = race.get(seat, max(race.values()) + FIRST_GUESS_MS * 2)
            lags_ms.append(own_ms - (max if last_collects else min)(rivals_ms))
    if not lags_ms:
        return FIRST_GUESS_MS
    middle_ms = median(lags_ms)
    spread_ms = 1.48 * median(abs(each - middle_ms) for each in lags_ms)  # As a standard deviation.
    races = len(lags_ms)
    spread_ms = (races * spread_ms + SPREAD_GUESS_RACES * USUAL_SPREAD_MS) / (
        races + SPREAD_GUESS_RACES
    )
    middle_ms = (races * middle_ms + GUESS_RACES * FIRST_GUESS_MS) / (races + GUESS_RACES)
    share = 1 / (1 + len(rivals))
    fair_ms = NormalDist(middle_ms, spread_ms).inv_cdf(1 - share if last_collects else share)
    return int(round(min(LONGEST_MS, max(0, fair_ms)), -1))
