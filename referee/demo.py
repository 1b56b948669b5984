"""``referee demo``: the real box, wired to the simulated table instead of to devices."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import reduce
from pathlib import Path
from random import Random
from threading import Event as Flag

from referee import app
from referee.core.house_rules import Ending
from referee.core.setup import Setup
from referee.core.units import FRAME_NS, NS_PER_S, seconds
from referee.devices import system
from referee.hearing.model import Download
from referee.home import Home
from referee.notation.setups import game_named
from referee.party.party import Party
from referee.runtime.box import Box
from referee.runtime.loop import Inbox
from referee.runtime.phases.phase import GetReady
from referee.runtime.ports import Outputs
from referee.runtime.recorder import Recorder
from referee.runtime.setups import voices_claim
from referee.sim.score import Score
from referee.sim.world import World

CLOCK_S = 240
"""Most of these games can go on for an hour, so the demo plays to a clock unless told otherwise."""
PARTY_MINUTES = 10
LONGEST_GAME_NS = seconds(4 * 3600)
VISITOR_ANSWERS_NS = seconds(8)


def against_the_clock(setup: Setup) -> Setup:
    rules = setup.rules
    if rules.clock_s or rules.ending is Ending.CLOCK:
        return setup
    ending = rules.ending or (Ending.FIRST_OUT if game_named(setup.game).counted else None)
    return replace(setup, rules=replace(rules, clock_s=CLOCK_S, ending=ending))


def simulated_box(
    home: Home, out: Outputs, seed: int, download: Download | None, record_into: Path | None = None
) -> Box:
    box = app.new_box(home, out, simulated=True)
    box.phases.rng = Random(seed)
    app.give_eyes(box, None)
    app.give_ears(box, download)
    if record_into:
        box.senses.recorder = Recorder(record_into, out.on_notice, live=False)
    return box


def invite(box: Box, people: int, seats: int) -> None:
    """With nobody, it only ends any party that an earlier demo left."""
    if box.host.is_on:
        box.host.close()
    if people:
        names = (f"Sample {number}" for number in range(1, people + 1))
        minutes = max(PARTY_MINUTES, 2 * (math.ceil(2 * people / seats) + 1))
        box.host.gather(
            reduce(Party.with_a_guest, names, Party(minutes, seats)), box.storage.memory.last, ()
        )


def headless(box: Box, setup: Setup, seed: int, races: int | None = None) -> Score:
    world = World(box, seed, box.clock.now_ns, channels=4 if voices_claim(setup) else 1)
    world.step()
    box.go(GetReady(setup))
    try:
        return world.play(LONGEST_GAME_NS, races)
    finally:
        box.phases.close()


def with_the_page(
    box: Box, setup: Setup, seed: int, port: int | None, on_ready: Callable[[str], None], stop: Flag
) -> None:
    inbox = Inbox()
    with system.only_copy(box.storage.home.folder), ExitStack() as closing_down:
        app.give_voice(box, inbox, closing_down)
        world = World(box, seed, time.monotonic_ns(), channels=4)
        world.answers_after_ns = VISITOR_ANSWERS_NS
        display = closing_down.enter_context(app.table_display(box, inbox, port, world.visitors))
        closing_down.callback(box.phases.close)
        world.step()
        box.go(box.host.begin() if box.host.is_on else GetReady(setup))
        on_ready(display.address + "screen.html" * box.host.is_on)
        while not stop.is_set():
            time.sleep(max(0, world.now_ns + FRAME_NS - time.monotonic_ns()) / NS_PER_S)
            world.step(inbox.take()[0])
            display.refresh()
