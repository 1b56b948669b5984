"""Whether a long game, or many saved games, slow the box down."""

import shutil
import tempfile
import time
import urllib.request
from pathlib import Path

from referee import app
from referee.bench import Figures
from referee.bench.rig import running_box
from referee.core.inputs import Input, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import NS_PER_S
from referee.core.words import SEAT_COLOURS
from referee.home import Home
from referee.notation.house_rules import house_rules
from referee.runtime.phases.phase import Start
from referee.runtime.ports import Outputs
from referee.sim.quick_game import play_quickly


def _microseconds_an_input(home: Home, setup: Setup, inputs: list[Input]) -> int:
    box = app.new_box(home, Outputs())
    box.clock.now_ns = 0
    box.go(Start(setup))
    started_ns = time.thread_time_ns()
    for item in inputs:
        for event in (*(Progress(item.at_ns - 1, sense) for sense in Sense), item):
            box.handle(event, item.at_ns)
    box.phases.close()
    return (time.thread_time_ns() - started_ns) // len(inputs) // 1000


def measure(games: int) -> Figures:
    setup = Setup("irish", SEAT_COLOURS, house_rules(["ending play-to-end"]), watched=True)
    inputs = play_quickly(setup, 0, longest_s=6000).inputs
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        short_us = _microseconds_an_input(
            home, setup, [item for item in inputs if item.at_ns < 600 * NS_PER_S]
        )
        long_us = _microseconds_an_input(home, setup, inputs)
        for number in range(2, games + 1):
            shutil.copy(home.games.journal(1), home.games.journal(number))
        with running_box(home, Outputs()) as rig:
            started_s = time.monotonic()
            for route in ("games", "evening"):
                urllib.request.urlopen(f"{rig.address}api/{route}").close()  # noqa: S310
            opens_s = time.monotonic() - started_s
    return {
        "us_an_input_10_minutes": short_us,
        "us_an_input_100_minutes": long_us,
        "saved_games": games,
        "history_opens_s": round(opens_s, 2),
    }
