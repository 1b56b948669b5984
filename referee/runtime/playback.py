"""Feeds recordings to the box: as fast as it can take them, or at their own pace beside live
devices.
"""

import heapq
import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from referee.core.house_rules import ClaimBy
from referee.core.inputs import Input, Press, Progress, Sense, SenseLost
from referee.core.setup import Setup
from referee.core.units import NS_PER_S, seconds
from referee.hearing.sound import Block
from referee.runtime.announcer import Announcer
from referee.runtime.box import Box, Event
from referee.runtime.phases.phase import Start
from referee.runtime.setups import by_buttons, voices_claim
from referee.vision.layout import Frame

RUNS_ON_NS = seconds(3)
Timed = TypeVar("Timed", Frame, Block)


def _then_lost(recording: Iterable[Timed], sense: Sense) -> Iterator[Timed | Input]:
    """Presses after the end of a video must not be judged on its last frame."""
    item = None
    for item in recording:
        yield item
    if item:
        yield SenseLost(item.at_ns, sense)


def _warn_of_ends(announcer: Announcer, ended_ns: dict[Sense, int]) -> None:
    for sense, at_ns in ended_ns.items():
        announcer.warn(
            f"{sense.value} ended",
            f"The {sense.value}'s recording ends at {at_ns / NS_PER_S:.1f} s, before the presses "
            "do. Check that the file is whole.",
        )


def start(box: Box, setup: Setup) -> None:
    """A recording cannot answer a roll call, so it must bring its own."""
    if voices_claim(setup) and not set(setup.seats) <= box.senses.listening.seats:
        box.announcer.warn(
            "array",
            "Voice claims need a microphone array's recording, with its roll-call folder "
            "beside it, so only presses can claim.",
        )
        setup = by_buttons(setup)
    box.go(Start(setup))


def play_back(
    box: Box,
    setup: Setup,
    frames: Iterable[Frame],
    blocks: Iterable[Block],
    presses: Collection[Input],
) -> None:
    senses, ended_ns = box.senses, dict[Sense, int]()
    now_ns = box.clock.now_ns = 0
    start(box, setup)
    streams: list[Iterable[Frame | Block | Input]] = [
        _then_lost(frames, Sense.CAMERA),
        _then_lost(blocks, Sense.MICROPHONE),
        sorted(presses, key=lambda item: item.at_ns),
    ]
    try:
        for item in heapq.merge(*streams, key=lambda item: item.at_ns):
            now_ns = item.at_ns
            if isinstance(item, SenseLost):
                ended_ns[item.sense] = now_ns
            elif isinstance(item, Press):
                _warn_of_ends(box.announcer, ended_ns)
            events = (
                senses.see(item)
                if isinstance(item, Frame)
                else senses.hear(item)
                if isinstance(item, Block)
                else [item]
            )
            for event in events:
                box.handle(event, now_ns)
            box.tick(now_ns)
        if senses.eyes and senses.view and not senses.view.layout.places:
            box.announcer.warn(
                "places",
                "The video shows no mat, and has no .places file beside it, so no card "
                "was followed.",
            )
        elif setup.rules.claim is ClaimBy.HANDS and senses.places_to_learn(setup.seats):
            box.announcer.warn(
                "places",
                "Bare hands need a place for every seat, so no slap could be given to one. "
                "Film the mat, or add the seats to the .places file.",
            )
        if not senses.eyes and not presses:
            box.announcer.warn(
                "nothing", "Sound alone gives no verdict. Add a video or a press log."
            )
        for sense in Sense:
            box.handle(Progress(now_ns + RUNS_ON_NS, sense), now_ns)
    finally:
        box.phases.close()


def paced(
    capture: Callable[[], Generator[Timed, None, None]], start_ns: int
) -> Callable[[], Generator[Timed, None, None]]:
    def at_its_own_pace() -> Generator[Timed, None, None]:
        opened_ns = time.monotonic_ns()
        with closing(capture()) as stream:
            for item in stream:
                at_ns = start_ns + item.at_ns
                if at_ns > opened_ns - NS_PER_S:
                    time.sleep(max(0, at_ns - time.monotonic_ns()) / NS_PER_S)
                    yield replace(item, at_ns=at_ns)

    return at_its_own_pace


class LoggedPresses:
    def __init__(
        self, presses: Iterable[Input], start_ns: int, send: Callable[[Event], None]
    ) -> None:
        self._coming = deque(
            sorted(
                (replace(item, at_ns=start_ns + item.at_ns) for item in presses),
                key=lambda item: item.at_ns,
            )
        )
        self._send = send

    def send_those_due(self) -> None:
        while self._coming and self._coming[0].at_ns < time.monotonic_ns() + NS_PER_S // 10:
            self._send(self._coming.popleft())
