"""Races of eight bare hands through the whole box, for each skin tone and each sleeve."""

from collections import Counter
from itertools import count

from referee.bench import Figures
from referee.bench.games import SCORES, simulated_world, start_game, tally_of
from referee.core.cards import COUNT
from referee.core.units import seconds
from referee.core.words import SEAT_COLOURS
from referee.sim.brushes import SKINS, SLEEVES
from referee.sim.world import World

RACES_A_GAME, LONGEST_GAME_NS = 10, seconds(120)
RULES = ("claim hands", "ending play-to-end", "silent on", f"always {' '.join(COUNT[::2])}")
"""Over half of all cards snap, so that little time goes on the cards between."""


def measure(races: int, first_seed: int = 0) -> Figures:
    """A whole table has one tone, which is the hardest case for telling hands apart."""
    by_tone, seeds = [Counter[str]() for _ in SKINS], count(first_seed)
    while sum(tally["races"] for tally in by_tone) < races:
        seed = next(seeds)
        tone = seed % len(SKINS)
        with simulated_world(World, seed) as world:
            brushes = world.tabletop.film.brushes
            brushes.skins = dict.fromkeys(SEAT_COLOURS, SKINS[tone])
            brushes.sleeves = {
                seat: SLEEVES[(seed + place) % len(SLEEVES)]
                for place, seat in enumerate(SEAT_COLOURS)
            }
            start_game(world, "irish", *RULES)
            by_tone[tone] += tally_of(world.play(LONGEST_GAME_NS, RACES_A_GAME))
    return {
        **{key: sum(tally[key] for tally in by_tone) for key in SCORES},
        **{
            f"unsure_tone_{tone}": round(tally["unsure"] / tally["races"], 3)
            for tone, tally in enumerate(by_tone, 1)
            if tally["races"]
        },
    }
