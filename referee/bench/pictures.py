"""Two games running with each of the simulator's picture packs, none of them taught."""

import tempfile
from collections import Counter

from referee.bench import Figures
from referee.bench.endurance import simulated_world
from referee.core.setup import Setup
from referee.core.units import seconds
from referee.core.words import SEAT_COLOURS
from referee.notation.house_rules import house_rules
from referee.runtime.phases.phase import GetReady, ToLobby
from referee.sim.pictures import SIZES_MM
from referee.sim.world import DEMO_SIZE_PX, World

LONGEST_GAME_NS = seconds(300)
SEATS = SEAT_COLOURS[::2]


def measure(races: int, first_seed: int = 0) -> Figures:
    """So many races a game, of Snap for four."""
    tally = Counter[str]()
    for seed in range(first_seed, first_seed + len(SIZES_MM)):
        with tempfile.TemporaryDirectory() as folder:
            world = simulated_world(folder, seed, DEMO_SIZE_PX, 1, World)
            for game in ("first", "second"):
                world.box.go(
                    GetReady(Setup("snap", SEATS, house_rules(["pack pictures"]), watched=True))
                )
                end_ns = world.now_ns + LONGEST_GAME_NS
                while world.now_ns < end_ns and not (
                    world.players and (world.players.done or world.players.score.races >= races)
                ):
                    world.step()
                if world.players:
                    for key in ("races", "unsure", "wrong", "unruled", "drifts"):
                        tally[f"{game}_{key}"] += getattr(world.players.score, key)
                world.box.go(ToLobby())
                world.step()
    return dict(tally)
