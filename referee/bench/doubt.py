"""Many quick games in which the senses miss things."""

from collections import Counter

from referee.bench import Figures
from referee.bench.games import SCORES, tally_of
from referee.core.setup import Setup
from referee.core.words import SEAT_COLOURS
from referee.notation.house_rules import house_rules
from referee.rules import GAMES
from referee.sim.quick_game import play_quickly


def measure(races: int) -> Figures:
    """Reports only, with 2% of cards unreadable and 20% of calls unheard, shared evenly among the
    games.
    """
    figures: Figures = {}
    total = Counter[str]()
    for name in GAMES:
        tally, seed = Counter[str](), 0
        while tally["races"] < races / len(GAMES):
            seed += 1
            rules = house_rules(["ending play-to-end"] * (name == "irish" and seed % 2))
            setup = Setup(name, SEAT_COLOURS[: 2 + seed % 7], rules, watched=True)
            score = play_quickly(setup, seed, unreadable=0.02, unheard=0.2, longest_s=500).score
            tally += tally_of(score)
        figures[f"{name}_unsure_share"] = round(tally["unsure"] / tally["races"], 3)
        total += tally
    return (
        {key: total[key] for key in SCORES}
        | {"unsure_share": round(total["unsure"] / total["races"], 3)}
        | figures
    )
