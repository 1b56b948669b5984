"""Keeps a sense running on its own thread, through failures, silences and hangs."""

import logging
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from threading import Event as Flag
from threading import Thread
from typing import Generic, TypeVar

from referee.core.inputs import Sense
from referee.core.units import seconds
from referee.errors import RefereeError
from referee.runtime.box import Event
from referee.runtime.ports import News

Captured = TypeVar("Captured")
SILENT_NS = seconds(1.5)
OPENING_NS = seconds(15)
RETRY_S = 2.0
MOST_HUNG_THREADS = 3
log = logging.getLogger(__name__)


class Supervisor(Generic[Captured]):
    def __init__(
        self,
        sense: Sense,
        capture: Callable[[], Generator[Captured, None, None]],
        understand: Callable[[Captured], Iterable[Event]],
        send: Callable[[Event], None],
    ) -> None:
        self._sense, self._capture, self._understand, self._send = sense, capture, understand, send
        self._retired = Flag()
        self._threads: list[Thread] = []
        self._expected_by_ns = 0
        self._working = False

    @property
    def hopeless(self) -> bool:
        """So many threads are stuck in the driver that only a new process will get the device back."""
        return sum(thread.is_alive() for thread in self._threads) > MOST_HUNG_THREADS

    def start(self) -> None:
        self._retired.set()
        self._retired, self._working = Flag(), False
        self._expected_by_ns = time.monotonic_ns() + OPENING_NS
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(
            Thread(target=self._run, args=(self._retired,), name=self._sense, daemon=True)
        )
        self._threads[-1].start()

    def stop(self) -> None:
        self._retired.set()
        for thread in self._threads[-1:]:
            thread.join(2)

    def check(self, now_ns: int) -> News | None:
        """Called by the game loop. A thread that has gone quiet is left behind for a new one."""
        if now_ns < self._expected_by_ns or self.hopeless:
            return None
        self.start()
        return News(self._sense, f"The {self._sense} has stopped answering. Check its cable.")

    def _pump(self, retired: Flag) -> None:
        with closing(self._capture()) as stream:
            for captured in stream:
                if retired.is_set():
                    return
                events = self._understand(captured)
                if not self._working:
                    self._working = True
                    self._send(News(self._sense, None))
                self._expected_by_ns = time.monotonic_ns() + SILENT_NS
                for event in events:
                    self._send(event)
        raise RefereeError(f"The {self._sense} has nothing more to give.")

    def _run(self, retired: Flag) -> None:
        while not retired.is_set():
            try:
                self._pump(retired)
            except Exception as error:
                log.debug("The %s failed", self._sense, exc_info=True)
                if not retired.is_set():
                    self._working, self._expected_by_ns = False, time.monotonic_ns() + OPENING_NS
                    known = isinstance(error, RefereeError)
                    self._send(
                        News(
                            self._sense,
                            str(error)
                            if known
                            else f"The {self._sense} failed ({error}). Check its cable.",
                        )
                    )
            retired.wait(RETRY_S)
