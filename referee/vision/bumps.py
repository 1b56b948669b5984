"""Notices that the whole picture has moved or turned, and stayed so."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.vision.framing import NEIGHBOURS, Floats, Image, as_floats, as_image

THUMBNAIL_PX, SKETCH_WIDTH_PX = (160, 96), 640
LEAST_SHIFT_PX = 0.6
"""In the thumbnail: about 4 mm of table at the usual height."""
SAME_VIEW, UNTURNED = 0.2, 0.6
"""Peaks of phase correlation. Play leaves about 0.85, and a turn of 3 degrees about 0.55."""
PLAIN_EDGE, KEPT_EDGES = 30, 0.65
"""In grey levels, well over noise; and the share that eight simulated arms leave."""
FEWEST_LANDMARKS = 15
CHECKS_A_SKETCH = 4
"""A sketch costs more than the rest of a check, and the landmarks in it change slowly."""
_TAPER = as_floats(np.outer(*(np.hanning(side) ** 0.5 for side in THUMBNAIL_PX[::-1])))


@dataclass(frozen=True)
class _Look:
    greys: Image
    thumbnail: Floats

    @classmethod
    def at(cls, pixels: Image) -> "_Look":
        small = cv2.resize(pixels, THUMBNAIL_PX, interpolation=cv2.INTER_NEAREST)
        greys = as_image(cv2.extractChannel(small, 1))
        return cls(greys, as_floats(greys - greys.mean()) * _TAPER)

    def keeps_its_edges_in(self, other: "_Look") -> bool:
        """Arms spoil the agreement as a turn does, but they leave most edges exactly where they were."""
        heights = cv2.morphologyEx(self.greys, cv2.MORPH_GRADIENT, NEIGHBOURS)
        edges = heights > PLAIN_EDGE
        kept = edges & (cv2.absdiff(self.greys, other.greys) < heights // 5)
        return bool(np.count_nonzero(kept) > KEPT_EDGES * np.count_nonzero(edges))

    def is_like(self, other: "_Look", least_agreement: float) -> bool:
        shift, agreement = cv2.phaseCorrelate(self.thumbnail, other.thumbnail)
        return bool(agreement > least_agreement and math.hypot(*shift) < LEAST_SHIFT_PX)


def _sketch(pixels: Image) -> Image:
    scale = SKETCH_WIDTH_PX / pixels.shape[1]
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
    return as_image(cv2.extractChannel(small, 1))


def _by_landmarks(old: Image, new: Image) -> Floats | None:
    finder = cv2.ORB.create(400, nlevels=2)
    (old_points, old_marks), (new_points, new_marks) = (
        finder.detectAndCompute(sketch, None) for sketch in (old, new)
    )
    if not (old_points and new_points):
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_marks, new_marks)
    if len(pairs) < FEWEST_LANDMARKS:
        return None
    move, fitting = cv2.estimateAffinePartial2D(
        as_floats([old_points[pair.queryIdx].pt for pair in pairs]),
        as_floats([new_points[pair.trainIdx].pt for pair in pairs]),
    )
    return as_floats(move) if fitting.sum() >= FEWEST_LANDMARKS else None


def _shift_between(old: _Look, new: _Look, sketch: Image) -> Floats:
    """In the sketch's pixels. It is no move at all if the two cannot be matched."""
    shift, agreement = cv2.phaseCorrelate(old.thumbnail, new.thumbnail)
    shift_px = as_floats(shift) * sketch.shape[::-1] / THUMBNAIL_PX
    return as_floats(np.column_stack([np.eye(2), shift_px * (agreement > SAME_VIEW)]))


class BumpWatch:
    def __init__(self) -> None:
        self._steady: _Look | None = None
        self._disturbed: _Look | None = None
        self._sketch: Image = np.zeros((1, 1), np.uint8)
        self._steady_checks = 0

    def bump(self, pixels: Image) -> Floats | None:
        """The homography from the old frame to this one. Call it a few times a second.

        A thump shakes the picture once; a bump shows twice running.
        """
        now, steady, last = _Look.at(pixels), self._steady, self._disturbed
        if steady is None or steady.is_like(
            now, SAME_VIEW if steady.keeps_its_edges_in(now) else UNTURNED
        ):
            if self._steady_checks % CHECKS_A_SKETCH == 0:
                self._sketch = _sketch(pixels)
            self._steady, self._disturbed = now, None
            self._steady_checks += 1
            return None
        if last is None or not last.is_like(now, SAME_VIEW):
            self._disturbed = now
            return None
        before, self._sketch = self._sketch, _sketch(pixels)
        self._steady, self._disturbed = now, None
        move = _by_landmarks(before, self._sketch)
        if move is None:
            move = _shift_between(steady, now, self._sketch)
        move[:, 2] *= pixels.shape[1] / SKETCH_WIDTH_PX
        return as_floats([*move, (0, 0, 1)])
