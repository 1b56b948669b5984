"""Finds the hands in each frame, on spare cores, while the tracker looks for cards."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from typing import NamedTuple

import cv2
import numpy as np

from referee.vision.framing import Image
from referee.vision.hands import Hand, hands_among
from referee.vision.layout import Frame
from referee.vision.overhead import Overhead
from referee.vision.recogniser import ArmCells, Recogniser

CHANGED_LEVELS, FEWEST_CHANGED = 22, 80
"""Of the pixels' colours. With fewer changed, no hand has moved and the network is spared."""
SPARE_CORES = 2
"""One alone barely keeps up on a Pi, and could never work off a queue of frames."""


class HandsSeen(NamedTuple):
    cells: ArmCells
    hands: list[Hand]


class HandSearch:
    def __init__(self, recogniser: Recogniser, overhead: Overhead, spare_core: Executor) -> None:
        self._recogniser, self._overhead, self._spare_core = recogniser, overhead, spare_core
        self._last_view: Image | None = None
        self._started: deque[tuple[int, Future[HandsSeen] | None]] = deque()

    def start(self, frame: Frame, remembered: Image, *, even_if_still: bool) -> None:
        view = self._overhead.view(frame.pixels, self._overhead.whole)
        just_before, self._last_view, search = self._last_view, view, None
        if just_before is not None and (even_if_still or _has_changed(view, just_before)):
            search = self._spare_core.submit(self._search, view, remembered, just_before)
        self._started.append((frame.at_ns, search))

    def found(self, frames_waiting: int) -> Iterator[tuple[int, HandsSeen | None]]:
        """Each frame's time and hands, or None if nothing moved. If frames wait, the newest are left."""
        while len(self._started) > min(frames_waiting, SPARE_CORES):
            at_ns, search = self._started.popleft()
            yield at_ns, search.result() if search else None

    def _search(self, view: Image, remembered: Image, just_before: Image) -> HandsSeen:
        cells = self._recogniser.find_arms(view, remembered, just_before)
        return HandsSeen(cells, hands_among(cells))


def _has_changed(view: Image, just_before: Image) -> bool:
    return bool(np.count_nonzero(cv2.absdiff(view, just_before) > CHANGED_LEVELS) >= FEWEST_CHANGED)
