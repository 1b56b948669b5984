"""Lets frames queue while the tracker works.

A card in flight or a heap of hands costs a Pi more than a frame's time, and a still table far less.
A camera has only four buffers, so a thread of its own keeps emptying them.
"""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from threading import Condition, Thread

from referee.vision.layout import Frame

Frames = Generator[Frame, None, None]
MOST_WAITING = 12
"""About 50 MB, and 400 ms at 30 a second. Then the oldest is lost, so that verdicts stay prompt."""


class _Backlog:
    def __init__(self) -> None:
        self.wanted = True
        self._changed = Condition()
        self._waiting: deque[Frame] = deque(maxlen=MOST_WAITING)
        self._ended = False
        self._failure: Exception | None = None

    def fill(self, capture: Callable[[], Frames]) -> None:
        try:
            with closing(capture()) as stream:
                for frame in stream:
                    with self._changed:
                        self._waiting.append(frame)
                        self._changed.notify()
                    if not self.wanted:
                        break
        except Exception as failure:  # noqa: BLE001 - the thread that drains it raises this
            self._failure = failure
        with self._changed:
            self._ended = True
            self._changed.notify()

    def drain(self) -> Frames:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._ended)
                if not self._waiting:
                    break
                frame = replace(self._waiting.popleft(), waiting=len(self._waiting))
            yield frame
        if self._failure:
            raise self._failure


def with_a_backlog(capture: Callable[[], Frames]) -> Callable[[], Frames]:
    """It fails, hangs and ends as ``capture`` does, and has let go of the device once it is closed."""

    def queued() -> Frames:
        backlog = _Backlog()
        filler = Thread(target=backlog.fill, args=(capture,), name="capture", daemon=True)
        filler.start()
        try:
            yield from backlog.drain()
        finally:
            backlog.wanted = False
            filler.join()

    return queued
