"""A whole evening at a simulated table, with faults."""

import sys
from collections import Counter
from random import Random

from referee.bench import Figures, resident_mb
from referee.bench.games import SCORES, simulated_world, start_game, tally_of
from referee.core.inputs import Sense
from referee.core.units import ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.rules import GAMES
from referee.runtime.box import Event
from referee.runtime.ports import SenseStatus
from referee.sim.world import World

MINUTE_NS = seconds(60)
FAULT_EVERY_S = 120


def _fault(world: World, rng: Random) -> list[tuple[int, Event]]:
    """Break something now, and give the events that follow from it, as the supervisor would send
    them.
    """
    now_ns, kind = (
        world.now_ns,
        rng.choice((Sense.CAMERA, Sense.MICROPHONE, Sense.BUTTONS, "bump")),
    )
    if kind == "bump":
        world.tabletop.film.shift_mm = complex(rng.uniform(-15, 15), rng.uniform(-8, 8))
        return []
    if kind is Sense.BUTTONS:
        if world.players:
            world.players.sticky = rng.choice(SEAT_COLOURS)
        return []
    sense = Sense(kind)
    world.unplugged.add(sense)
    return [
        (now_ns + ms(1500), SenseStatus(sense, "It has stopped answering.")),
        (now_ns + seconds(rng.uniform(3, 20)), SenseStatus(sense, None)),
    ]


def measure(minutes: int, seed: int = 0) -> Figures:
    """Eight players go round the six games. Something breaks about every two minutes."""
    rng, tally, memory_mb = Random(seed), Counter[str](), []
    with simulated_world(World, seed) as world:
        end_ns, coming = world.now_ns + minutes * MINUTE_NS, list[tuple[int, Event]]()
        while world.now_ns < end_ns:
            start_game(world, list(GAMES)[tally["games"] % len(GAMES)])
            give_up_ns = min(end_ns, world.now_ns + 8 * MINUTE_NS)
            while world.players and not world.players.done and world.now_ns < give_up_ns:
                if not coming and rng.random() < 1 / (30 * FAULT_EVERY_S):
                    coming, tally["faults"] = _fault(world, rng), tally["faults"] + 1
                due = [coming.pop(0)[1]] if coming and coming[0][0] <= world.now_ns else []
                world.unplugged -= {
                    event.sense
                    for event in due
                    if isinstance(event, SenseStatus) and not event.trouble
                }
                world.step(due)
            if world.players:
                for mistake in world.players.score.mistakes:
                    print(mistake, file=sys.stderr)
                tally.update(
                    tally_of(world.players.score),
                    games=1,
                    unfinished=not world.players.done,
                )
            memory_mb.append((minutes - (end_ns - world.now_ns) // MINUTE_NS, resident_mb()))
    after_ten = [mb for minute, mb in memory_mb if minute >= min(10, minutes)]
    counts = {key: tally[key] for key in ("games", "unfinished", "faults", *SCORES)}
    return {
        "simulated_minutes": minutes,
        **counts,
        "memory_at_10_minutes_mb": after_ten[0],
        "memory_at_end_mb": after_ten[-1],
    }
