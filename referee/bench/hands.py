"""Races of eight bare hands through the whole box, for each skin tone and each sleeve."""

import tempfile
from collections import Counter
from itertools import count

from referee.bench import Figures
from referee.bench.endurance import simulated_world, start_game
from referee.core.cards import COUNT
from referee.core.units import seconds
from referee.core.words import SEAT_COLOURS
from referee.runtime.phases.phase import ToLobby
from referee.sim.brushes import SKINS, SLEEVES
from referee.sim.world import DEMO_SIZE_PX, World

RACES_A_GAME, LONGEST_GAME_NS = 10, seconds(120)
RULES = ("claim hands", "ending play-to-end", "silent on", f"always {' '.join(COUNT[::2])}")
"""Over half of all cards snap, so that little time goes on the cards between."""


def measure(races: int, first_seed: int = 0) -> Figures:
    """A whole table has one tone, which is the hardest case for telling hands apart."""
    tally, seeds = Counter[str](), count(first_seed)
    while tally["races"] < races:
        seed = next(seeds)
        tone = seed % len(SKINS)
        with tempfile.TemporaryDirectory() as folder:
            world = simulated_world(folder, seed, DEMO_SIZE_PX, 1, World)
            brushes = world.tabletop.film.brushes
            brushes.skins = dict.fromkeys(SEAT_COLOURS, SKINS[tone])
            brushes.sleeves = {
                seat: SLEEVES[(seed + place) % len(SLEEVES)]
                for place, seat in enumerate(SEAT_COLOURS)
            }
            start_game(world, "irish", *RULES)
            end_ns = world.now_ns + LONGEST_GAME_NS
            while world.now_ns < end_ns and not (
                world.players and world.players.score.races >= RACES_A_GAME
            ):
                world.step()
            if score := world.players and world.players.score:
                tally.update(
                    races=score.races, unsure=score.unsure, wrong=score.wrong, drifts=score.drifts
                )
                tally.update({f"races {tone}": score.races, f"unsure {tone}": score.unsure})
            world.box.go(ToLobby())
    by_tone = {
        f"unsure_tone_{tone + 1}": round(tally[f"unsure {tone}"] / tally[f"races {tone}"], 3)
        for tone in range(len(SKINS))
        if tally[f"races {tone}"]
    }
    return {**{key: tally[key] for key in ("races", "unsure", "wrong", "drifts")}, **by_tone}
