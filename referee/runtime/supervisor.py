"""Keeps a sense running on its own thread, through failures, silences and hangs.

A thread that fails opens its device again. One that goes quiet cannot be stopped, so it is retired
and a new one is started. If it ever wakes, it finds that it is retired and sends nothing. The
handler has state of its own, so a lock keeps the new thread out until the old one has come out.
"""

import logging
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from threading import Event as Flag
from threading import Lock, Thread
from typing import Generic, TypeVar

from referee.core.inputs import Sense
from referee.core.units import seconds
from referee.errors import RefereeError
from referee.runtime.box import Event
from referee.runtime.ports import SenseStatus

Captured = TypeVar("Captured")
SILENT_NS = seconds(1.5)
"""The drivers give up by themselves after a second, so this is a hang."""
THINKING_NS = seconds(8)
"""For our own work on one frame. Teaching a place takes a third of a second on a fast computer."""
OPENING_NS = seconds(15)
"""The Pi camera's driver allows five seconds for a first frame, after loading and listing modes."""
LONGEST_OPENING_NS = seconds(60)
"""Each new thread gets twice as long as the last, up to this, so that a slow webcam does start."""
NEVER_ENDING_NS = seconds(45)
POWER_CYCLE = "The {} has hung. Switch off at the wall, check its cable, and switch on again."
RETRY_S = 2.0
MOST_HUNG_THREADS = 3
log = logging.getLogger(__name__)


class _OwnFaultError(Exception):
    """The device gave what it should, and the referee's own code failed on it."""


class _Shift(Generic[Captured]):
    """One thread's time at a sense. The loop reads its deadline, and sets ``retired``."""

    def __init__(
        self,
        sense: Sense,
        capture: Callable[[], Generator[Captured, None, None]],
        understand: Callable[[Captured], Iterable[Event]],
        in_the_handler: Lock,
        send: Callable[[Event], None],
        opening_ns: int,
    ) -> None:
        self._opening_ns, self.retired_ns = opening_ns, 0
        self._sense, self._capture, self._understand = sense, capture, understand
        self._in_the_handler, self._send = in_the_handler, send
        self._status: SenseStatus | None = None
        self.retired = Flag()
        self.expected_by_ns = time.monotonic_ns() + opening_ns
        self.thread = Thread(target=self._run, name=sense, daemon=True)

    @property
    def works(self) -> bool:
        return (
            self._status is not None
            and self._status.trouble is None
            and time.monotonic_ns() < self.expected_by_ns
        )

    def _report(self, trouble: str | None) -> bool:
        """False if there is nothing new in it."""
        status, old = SenseStatus(self._sense, trouble), self._status
        self._status = status
        if status != old and not self.retired.is_set():
            self._send(status)
        return status != old

    def _pump(self) -> None:
        with closing(self._capture()) as stream:
            for captured in stream:
                self.expected_by_ns = time.monotonic_ns() + THINKING_NS
                with self._in_the_handler:
                    if self.retired.is_set():
                        return
                    try:
                        events = list(self._understand(captured))
                    except Exception as error:
                        raise _OwnFaultError(repr(error)) from error
                if self.retired.is_set():
                    return
                self._report(None)
                self.expected_by_ns = time.monotonic_ns() + SILENT_NS
                for event in events:
                    self._send(event)
        raise RefereeError(f"The {self._sense} has nothing more to give.")

    def _run(self) -> None:
        while not self.retired.is_set():
            try:
                self._pump()
            except RefereeError as error:
                self._report(str(error))
            except _OwnFaultError as error:
                mend = "The device is fine. Please report this, with the log."
                if self._report(f"My own code for the {self._sense} went wrong ({error}). {mend}"):
                    log.exception("The code for the %s failed", self._sense)
            except Exception as error:
                if self._report(f"The {self._sense} failed ({error}). Check its cable."):
                    log.exception("The %s's driver failed", self._sense)
            self.expected_by_ns = time.monotonic_ns() + self._opening_ns
            self.retired.wait(RETRY_S)


class Supervisor(Generic[Captured]):
    """Its methods are for the game loop's thread."""

    def __init__(
        self,
        sense: Sense,
        capture: Callable[[], Generator[Captured, None, None]],
        understand: Callable[[Captured], Iterable[Event]],
        send: Callable[[Event], None],
    ) -> None:
        self._sense, self._in_the_handler = sense, Lock()
        self._new_shift = partial(_Shift, sense, capture, understand, self._in_the_handler, send)
        self._shifts: list[_Shift[Captured]] = []
        self._opening_ns = OPENING_NS
        self.hopeless = False
        """A thread is stuck in the driver and holds the device, so only a new process will get it."""

    def start(self) -> None:
        for shift in self._shifts:
            shift.retired_ns = shift.retired_ns or time.monotonic_ns()
            shift.retired.set()
        self._shifts = [
            *(each for each in self._shifts if each.thread.is_alive()),
            self._new_shift(self._opening_ns),
        ]
        self._opening_ns = min(2 * self._opening_ns, LONGEST_OPENING_NS)
        self._shifts[-1].thread.start()

    def stop(self) -> None:
        for shift in self._shifts[-1:]:
            shift.retired.set()
            shift.thread.join(2)

    def check(self, now_ns: int) -> SenseStatus | None:
        """A thread that has gone quiet is left behind for a new one."""
        *old, newest = self._shifts
        hung_ns = [now_ns - shift.retired_ns for shift in old if shift.thread.is_alive()]
        was_hopeless = self.hopeless
        self.hopeless = not newest.works and (
            len(hung_ns) >= MOST_HUNG_THREADS or max(hung_ns, default=0) > NEVER_ENDING_NS
        )
        if self.hopeless and not was_hopeless:
            return SenseStatus(self._sense, POWER_CYCLE.format(self._sense))
        if now_ns < newest.expected_by_ns or self.hopeless:
            return None
        in_our_code = self._in_the_handler.locked()
        self.start()
        if in_our_code:
            return SenseStatus(
                self._sense, f"I fell behind the {self._sense}. Close other programs."
            )
        return SenseStatus(
            self._sense, f"The {self._sense} has stopped answering. Check its cable."
        )
