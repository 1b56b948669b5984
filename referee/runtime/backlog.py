"""Lets frames queue while the tracker works.

A card in flight or a heap of hands costs a Pi more than a frame's time, and a still table far less.
A camera has only four buffers, so a thread of its own keeps emptying them.
"""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Condition, Thread
from typing import Generic, TypeVar

Captured = TypeVar("Captured")
MOST_WAITING = 12
"""About 50 MB, and 400 ms at 30 a second. Then the oldest is lost, so that verdicts stay prompt."""


class _Backlog(Generic[Captured]):
    def __init__(self) -> None:
        self.wanted = True
        self._changed = Condition()
        self._waiting: deque[Captured] = deque(maxlen=MOST_WAITING)
        self._ended = False
        self._failure: Exception | None = None

    def fill(self, capture: Callable[[], Generator[Captured, None, None]]) -> None:
        try:
            with closing(capture()) as stream:
                for captured in stream:
                    with self._changed:
                        self._waiting.append(captured)
                        self._changed.notify()
                    if not self.wanted:
                        break
        except Exception as failure:  # noqa: BLE001 - the thread that drains it raises this
            self._failure = failure
        with self._changed:
            self._ended = True
            self._changed.notify()

    def drain(self) -> Generator[Captured, None, None]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._ended)
                if not self._waiting:
                    break
                captured = self._waiting.popleft()
            yield captured
        if self._failure:
            raise self._failure


def with_a_backlog(
    capture: Callable[[], Generator[Captured, None, None]],
) -> Callable[[], Generator[Captured, None, None]]:
    """It fails, hangs and ends as ``capture`` does, and has let go of the device once it is closed."""

    def queued() -> Generator[Captured, None, None]:
        backlog = _Backlog[Captured]()
        filler = Thread(target=backlog.fill, args=(capture,), name="capture", daemon=True)
        filler.start()
        try:
            yield from backlog.drain()
        finally:
            backlog.wanted = False
            filler.join()

    return queued
