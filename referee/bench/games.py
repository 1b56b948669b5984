"""Whole games at a simulated table, for the benchmarks that play them."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from referee import demo
from referee.core.inputs import Sense
from referee.core.setup import Setup
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.home import Home
from referee.notation.house_rules import house_rules
from referee.runtime.phases.phase import GetReady, ToLobby
from referee.runtime.ports import Outputs
from referee.sim.score import Score
from referee.sim.world import DEMO_SIZE_PX, World

SCORES = (
    "races",
    "agreed",
    "unsure",
    "unsure_endings",
    "wrong",
    "unruled",
    "sent_back",
    "drifts",
    "recounts",
)
AnyWorld = TypeVar("AnyWorld", bound=World)


def tally_of(score: Score) -> Counter[str]:
    return Counter({key: getattr(score, key) for key in SCORES})


@contextmanager
def simulated_world(
    kind: type[AnyWorld], seed: int, size_px: tuple[int, int] = DEMO_SIZE_PX, channels: int = 1
) -> Iterator[AnyWorld]:
    with tempfile.TemporaryDirectory() as folder:
        box = demo.simulated_box(Home(Path(folder), Home.find()), Outputs(), seed, None)
        if box.senses.ears is None:
            raise RefereeError(box.senses.trouble[Sense.MICROPHONE])
        world = kind(box, seed, box.clock.now_ns, size_px=size_px, channels=channels)
        world.step()
        yield world
        box.go(ToLobby())


def start_game(world: World, game: str, *rules: str, seats: tuple[str, ...] = SEAT_COLOURS) -> None:
    setup = Setup(game, seats, house_rules(rules), watched=True)
    world.box.go(GetReady(demo.against_the_clock(setup)))
    world.step()
