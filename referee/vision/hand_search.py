"""Finds the hands in each frame, on a spare core, while the tracker looks for cards in the same frame."""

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


class HandsSeen(NamedTuple):
    cells: ArmCells
    hands: list[Hand]


class HandSearch:
    def __init__(self, recogniser: Recogniser, overhead: Overhead, spare_core: Executor) -> None:
        self._recogniser, self._overhead, self._spare_core = recogniser, overhead, spare_core
        self._last_view: Image | None = None

    def start(
        self, frame: Frame, remembered: Image, *, even_if_still: bool
    ) -> Future[HandsSeen | None]:
        """It gives None for a still table. Wait for it before moving the view or starting another."""
        return self._spare_core.submit(self._search, frame, remembered, even_if_still)

    def _search(self, frame: Frame, remembered: Image, even_if_still: bool) -> HandsSeen | None:
        view = self._overhead.view(frame.pixels, self._overhead.whole)
        just_before, self._last_view = self._last_view, view
        if just_before is None:
            return None
        changed = np.count_nonzero(cv2.absdiff(view, just_before) > CHANGED_LEVELS)
        if changed < FEWEST_CHANGED and not even_if_still:
            return None
        cells = self._recogniser.find_arms(view, remembered, just_before)
        return HandsSeen(cells, hands_among(cells))
