"""Kills a playing box at random moments, then checks that nothing announced is lost and that it
resumes.
"""

import multiprocessing
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random

from referee import app
from referee.bench import Figures
from referee.core.inputs import Progress, Resume, Sense
from referee.core.setup import Setup
from referee.core.units import seconds
from referee.core.words import SEAT_COLOURS
from referee.home import Home
from referee.journal.replay import open_journal, rejudge
from referee.rules import GAMES
from referee.runtime.phases.phase import Start
from referee.runtime.ports import Outputs
from referee.sim.quick_game import play_quickly
from referee.wording.verdicts import Verdict


def _play(folder: Path, seed: int, line: Connection) -> None:
    """Sends each verdict as it is announced, and waits to be killed."""
    setup = Setup(list(GAMES)[seed % len(GAMES)], SEAT_COLOURS[: 2 + seed % 7], watched=True)
    game = play_quickly(setup, seed, unreadable=0.02, unheard=0.2, longest_s=120)
    box = app.new_box(Home(folder), Outputs(verdict_listeners=[line.send]))
    box.clock.now_ns = 0
    box.go(Start(setup))
    line.send(len(game.verdicts))
    for item in game.inputs:
        for event in (*(Progress(item.at_ns - 1, sense) for sense in Sense), item):
            box.handle(event, item.at_ns)
        time.sleep(0.0002)
    over_ns = box.clock.now_ns + seconds(10)  # The last race closes with no further input.
    for sense in Sense:
        box.handle(Progress(over_ns, sense), over_ns)
    time.sleep(60)


def _resumes(home: Home) -> bool:
    """On a clock that has started again from nothing."""
    box = app.new_box(home, Outputs())
    box.clock.now_ns = seconds(1)
    box.wake()
    if box.phase.name != "unfinished":
        return open_journal(home.games.journal(1)).verdicts[-1].outcome == "game-over"
    box.hold("red")
    game = box.phase.game
    for event in (Resume(seconds(2)), *(Progress(seconds(2), sense) for sense in Sense)):
        box.handle(event, seconds(2))
    box.phases.close()
    saved = open_journal(home.games.journal(1))
    return (
        game is not None
        and not game.table.pause
        and not (saved.damaged_lines or saved.torn_line)
        and rejudge(saved)[1] == saved.verdicts
    )


def measure(kills: int) -> Figures:
    rng, processes = Random(0), multiprocessing.get_context("fork")
    announced = lost = not_resumed = 0
    for seed in range(kills):
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = processes.Pipe(duplex=False)
            victim = processes.Process(target=_play, args=(Path(folder), seed, theirs))
            victim.start()
            theirs.close()
            heard: list[Verdict] = [ours.recv() for _ in range(rng.randrange(max(1, ours.recv())))]
            time.sleep(rng.uniform(0, 0.01))
            victim.kill()
            victim.join()
            with suppress(EOFError, OSError):
                while True:
                    heard.append(ours.recv())
            home = Home(Path(folder))
            announced += len(heard)
            lost += open_journal(home.games.journal(1)).verdicts[: len(heard)] != heard
            not_resumed += not _resumes(home)
    return {
        "kills": kills,
        "verdicts_announced": announced,
        "games_that_lost_one": lost,
        "games_not_resumed": not_resumed,
    }
