"""Long runs at simulated tables: doubt, a whole evening with faults, the box's cost, and a long
history.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from pathlib import Path
from random import Random

from referee import app
from referee.bench import Figures
from referee.bench.games import SCORES, simulated_world, start_game, tally_of
from referee.bench.rig import running_box
from referee.bench.vision import FULL_SIZE_PX
from referee.core.inputs import Input, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import NS_PER_S, ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.home import Home
from referee.notation.house_rules import house_rules
from referee.rules import GAMES
from referee.runtime.box import Event
from referee.runtime.phases.phase import Start
from referee.runtime.ports import Outputs, SenseStatus
from referee.sim.quick_game import play_quickly
from referee.sim.world import World

MINUTE_NS = seconds(60)
FAULT_EVERY_S = 120


def _resident_mb() -> int:
    return (
        int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 2**20
    )


def doubt(races: int) -> Figures:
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


def evening(minutes: int, seed: int = 0) -> Figures:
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
            memory_mb.append((minutes - (end_ns - world.now_ns) // MINUTE_NS, _resident_mb()))
    after_ten = [mb for minute, mb in memory_mb if minute >= min(10, minutes)]
    counts = {key: tally[key] for key in ("games", "unfinished", "faults", *SCORES)}
    return {
        "simulated_minutes": minutes,
        **counts,
        "memory_at_10_minutes_mb": after_ten[0],
        "memory_at_end_mb": after_ten[-1],
    }


def _start_up_s() -> float:
    """From launching ``referee play`` to its page answering, with both models loaded."""
    with tempfile.TemporaryDirectory() as folder:
        speech = os.environ.get("REFEREE_SPEECH_MODEL") or str(Home.find().speech_model)
        started_s, environment = (
            time.monotonic(),
            os.environ | {"REFEREE_HOME": folder, "REFEREE_SPEECH_MODEL": speech},
        )
        command = [sys.executable, "-m", "referee", "play", "--port", "0"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as box:
            address = next(line.split()[-1] for line in box.stderr or () if "http://" in line)
            urllib.request.urlopen(f"{address}api/choices").close()  # noqa: S310
            took_s = time.monotonic() - started_s
            box.terminate()
    return round(took_s, 2)


def whole_box(length_s: int) -> Figures:
    """Eight-player Irish Snap at 2304x1296 with four channels.

    The memory includes the simulator's.
    """
    with simulated_world(World, 0, FULL_SIZE_PX, channels=4) as world:
        start_game(world, "irish", "ending play-to-end")
        world.referee_cpu_s = 0
        world.play(seconds(length_s))
        memory_mb = _resident_mb()
    with tempfile.TemporaryDirectory() as folder, running_box(Home(Path(folder)), Outputs()) as rig:
        rig.order(lambda box: box.go(Start(Setup("irish", SEAT_COLOURS))))
        started_s = time.process_time()
        time.sleep(3)
        loop_share = (time.process_time() - started_s) / 3
    share = round(world.referee_cpu_s / length_s + loop_share, 3)
    return {"share_of_a_core": share, "memory_mb": memory_mb, "start_to_ready_s": _start_up_s()}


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


def history(games: int) -> Figures:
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
