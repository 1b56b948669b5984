"""The last few seconds of the table, from which replays are cut.

Most frames are never shown to anybody, so each is kept as cheaply as can be, and straightened later.
"""

from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.core.units import seconds
from referee.vision.arms import Seating
from referee.vision.framing import Floats, Image, as_floats, as_image
from referee.vision.layout import Frame
from referee.vision.overhead import Overhead

KEPT_NS, MOST_KEPT = seconds(4.5), 150
"""The longest race and the card before it. The second holds a fast camera to about 60 MB."""


@dataclass(frozen=True)
class Snapshot:
    at_ns: int
    pixels: Image
    """The part of a frame that has the piles in it, thinned out."""
    to_picture: Floats
    size_px: tuple[int, int]

    def picture(self) -> Image:
        """From overhead. Around one pile it is twice the networks' size.

        It is black where the camera does not reach.
        """
        return as_image(cv2.warpPerspective(self.pixels, self.to_picture, self.size_px))

    def in_view(self) -> Image:
        """White where the camera reaches, at the picture's size."""
        return replace(self, pixels=np.full_like(self.pixels, 255)).picture()


@dataclass(frozen=True)
class Footage:
    """The table around the piles. Frames that were not worth replaying are left out."""

    case_ns: int
    snapshots: tuple[Snapshot, ...]
    remembered: Image
    """The same without hands, at the networks' size."""
    seating: Seating | None


class Reel:
    def __init__(self, overhead: Overhead) -> None:
        self._overhead = overhead
        self._kept: deque[Snapshot] = deque(maxlen=MOST_KEPT)
        zoom = overhead.replay_zoom
        self._size_px = (round(overhead.whole.right * zoom), round(overhead.whole.bottom * zoom))
        half = (zoom - 1) / 2
        self._zoomed = np.array([[zoom, 0, half], [0, zoom, half], [0, 0, 1]])

    def keep(self, frame: Frame) -> None:
        to_picture = as_floats(self._zoomed @ self._overhead.from_thinned)
        thinned = self._overhead.thinned(frame)
        self._kept.append(Snapshot(frame.at_ns, thinned, to_picture, self._size_px))
        while len(self._kept) > 1 and self._kept[1].at_ns < frame.at_ns - KEPT_NS:
            self._kept.popleft()

    def between(self, from_ns: int, until_ns: int) -> tuple[Snapshot, ...]:
        """It starts with how things stood at ``from_ns``."""
        before = [each for each in self._kept if each.at_ns <= from_ns][-1:]
        during = [each for each in self._kept if from_ns < each.at_ns <= until_ns]
        return (*(replace(each, at_ns=from_ns) for each in before), *during)
