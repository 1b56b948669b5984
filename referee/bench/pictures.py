"""Two games running with each of the simulator's picture packs, none of them taught."""

from collections import Counter

from referee.bench import Figures
from referee.bench.games import SCORES, simulated_world, start_game, tally_of
from referee.core.units import seconds
from referee.core.words import SEAT_COLOURS
from referee.runtime.phases.phase import ToLobby
from referee.sim.pictures import SIZES_MM
from referee.sim.world import World

LONGEST_GAME_NS = seconds(300)


def measure(races: int, first_seed: int = 0, game: str = "snap") -> Figures:
    """Up to so many races a game, for four players."""
    tallies = {"first": Counter[str](), "second": Counter[str]()}
    for seed in range(first_seed, first_seed + len(SIZES_MM)):
        with simulated_world(World, seed) as world:
            for tally in tallies.values():
                start_game(world, game, "pack pictures", seats=SEAT_COLOURS[::2])
                tally.update(tally_of(world.play(LONGEST_GAME_NS, races)))
                world.box.go(ToLobby())
                world.step()
    return {f"{nth}_{key}": tally[key] for nth, tally in tallies.items() for key in SCORES}
