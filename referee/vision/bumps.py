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
_TAPER = as_floats(np.outer(*(np.hanning(side) ** 0.5 for side in THUMBNAIL_PX[::-1])))


@dataclass(frozen=True)
class _Look:
    sketch: Image
    greys: Image
    thumbnail: Floats

    @classmethod
    def at(cls, pixels: Image) -> "_Look":
        scale = SKETCH_WIDTH_PX / pixels.shape[1]
        small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
        sketch = as_image(cv2.extractChannel(small, 1))
        greys = as_image(cv2.resize(sketch, THUMBNAIL_PX, interpolation=cv2.INTER_NEAREST))
        return cls(sketch, greys, as_floats(greys - greys.mean()) * _TAPER)

    def keeps_its_edges_in(self, other: "_Look") -> bool:
        """Arms spoil the agreement as a turn does, but they leave most edges exactly where they were."""
        heights = cv2.morphologyEx(self.greys, cv2.MORPH_GRADIENT, NEIGHBOURS)
        edges = heights > PLAIN_EDGE
        kept = edges & (cv2.absdiff(self.greys, other.greys) < heights // 5)
        return bool(np.count_nonzero(kept) > KEPT_EDGES * np.count_nonzero(edges))

    def is_like(self, other: "_Look", least_agreement: float) -> bool:
        shift, agreement = cv2.phaseCorrelate(self.thumbnail, other.thumbnail)
        return bool(agreement > least_agreement and math.hypot(*shift) < LEAST_SHIFT_PX)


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


def _move_between(old: _Look, new: _Look) -> Floats:
    """In the sketch's pixels. It is no move at all if the two cannot be matched."""
    move = _by_landmarks(old.sketch, new.sketch)
    if move is None:
        shift, agreement = cv2.phaseCorrelate(old.thumbnail, new.thumbnail)
        shift_px = as_floats(shift) * new.sketch.shape[::-1] / THUMBNAIL_PX
        move = as_floats(np.column_stack([np.eye(2), shift_px * (agreement > SAME_VIEW)]))
    return move


class BumpWatch:
    def __init__(self) -> None:
        self._steady: _Look | None = None
        self._disturbed: _Look | None = None

    def bump(self, pixels: Image) -> Floats | None:
        """The homography from the old frame to this one. Call it a few times a second.

        A thump shakes the picture once; a bump shows twice running.
        """
        now, steady, last = _Look.at(pixels), self._steady, self._disturbed
        if steady is None or steady.is_like(
            now, SAME_VIEW if steady.keeps_its_edges_in(now) else UNTURNED
        ):
            self._steady, self._disturbed = now, None
            return None
        if last is None or not last.is_like(now, SAME_VIEW):
            self._disturbed = now
            return None
        self._steady, self._disturbed = now, None
        move = _move_between(steady, now)
        move[:, 2] *= pixels.shape[1] / SKETCH_WIDTH_PX
        return as_floats([*move, (0, 0, 1)])
