"""The game loop: one thread takes events from the senses and lets time pass."""

import queue
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from threading import Event as Flag
from typing import Any

from referee.core.inputs import PowerCut
from referee.errors import RefereeError
from referee.runtime.box import Box, Event
from referee.runtime.supervisor import Supervisor

TICK_S = 0.01
INBOX_SIZE = 20_000
"""Minutes of ordinary play. Only a chattering line can fill it."""


class Inbox:
    """Senders never wait. What does not fit is counted, and the game is paused over it."""

    def __init__(self) -> None:
        self._events: queue.Queue[Event] = queue.Queue(INBOX_SIZE)
        self.dropped = 0

    def send(self, event: Event) -> None:
        try:
            self._events.put_nowait(event)
        except queue.Full:
            self.dropped += 1

    def take(self, wait_s: float = 0) -> tuple[list[Event], int]:
        """Also gives a time by which everything that was sent is among them."""
        events = []
        with suppress(queue.Empty):
            events.append(self._events.get(timeout=wait_s) if wait_s else self._events.get_nowait())
        drained_ns = time.monotonic_ns()
        events += [self._events.get_nowait() for _ in range(self._events.qsize())]
        return events, drained_ns


def go_round(box: Box, events: Iterable[Event], drained_ns: int, now_ns: Callable[[], int]) -> None:
    """Handle all that had come by ``drained_ns``, and let that much time pass."""
    for event in events:
        box.handle(event, now_ns())
    box.tick(now_ns(), drained_ns)


def run_live(
    box: Box,
    inbox: Inbox,
    senses: Sequence[Supervisor[Any]],
    stop: Flag,
    each_tick: Sequence[Callable[[], None]] = (),
) -> None:
    dropped = 0
    for sense in senses:
        sense.start()
    try:
        while not stop.is_set():
            events, drained_ns = inbox.take(TICK_S)
            if inbox.dropped > dropped:
                dropped = inbox.dropped
                box.handle(PowerCut(drained_ns), drained_ns)
                box.announcer.warn(
                    "inbox",
                    f"{dropped} reports were lost, so play is paused. Look for a faulty button.",
                )
            events += filter(None, (sense.check(drained_ns) for sense in senses))
            go_round(box, events, drained_ns, time.monotonic_ns)
            for chore in each_tick:
                chore()
            nobody_is_here = box.phase.game is None and not box.joined.seats
            if nobody_is_here and any(sense.hopeless for sense in senses):
                raise RefereeError(
                    "A device's driver has hung for good. Start the referee again, and if that "
                    "does not mend it, switch off at the wall and on again."
                )
    finally:
        for sense in senses:
            sense.stop()
        box.phases.close()
