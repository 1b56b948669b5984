"""Frames a card at the size that its whole pack has.

Pictures are compared pixel for pixel. On a pile, the reader may put a corner on the card beneath, or
on a border in the picture, but it is seldom far out about the middle and the turn.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.vision.framing import Corners, Floats, as_floats, half_axes, rectangle
from referee.vision.outline import Outline
from referee.vision.overhead import Overhead
from referee.vision.pose import SQUARE, Pose

ENOUGH_SIZES, AGREE_WITHIN = 21, 0.04
OUTLINES_AGREEING, READINGS_AGREEING = 2, 4
"""A card that is still tilted gives a wrong size, but not the same one twice. The reader often does."""


def _agreed(sizes: Sequence[Floats], fewest: int) -> Floats | None:
    if len(sizes) < fewest:
        return None
    every = as_floats(sizes)
    agree = abs(every - every[:, None]).max(axis=2) < AGREE_WITHIN
    most = every[agree[agree.sum(axis=1).argmax()]]
    return as_floats(np.median(most, axis=0)) if len(most) >= fewest else None


class PackSize:
    def __init__(self, overhead: Overhead, last_game: Floats | None) -> None:
        self._overhead = overhead
        self._outlined: list[Floats] = []
        self._read: deque[Floats] = deque(maxlen=ENOUGH_SIZES)
        self.size = last_game
        """The last game's is taken on trust for some readings, and then dropped if no outline bore it out."""
        self._readings_on_trust = 0 if last_game is None else ENOUGH_SIZES

    def _size_of(self, pose: Pose) -> Floats:
        """Its width and length, each over the length of a card at its own place."""
        sides_px = [2 * math.hypot(*axis) for axis in half_axes(pose.corners)]
        return as_floats(np.divide(sides_px, self._overhead.card_px_near(pose.centre)))

    def note_an_outline(self, outline: Outline) -> None:
        if self.is_one_card(outline):
            self._readings_on_trust = 0
        if outline.whole and len(self._outlined) < ENOUGH_SIZES:
            self._outlined.append(self._size_of(outline.pose))
            if (size := _agreed(self._outlined, OUTLINES_AGREEING)) is not None:
                self.size, self._readings_on_trust = size, 0

    def note_a_reading(self, corners: Corners) -> None:
        """A white card on a white table has no outline, but it is what the reader frames best."""
        if self._readings_on_trust:
            self._readings_on_trust -= 1
            self.size = self.size if self._readings_on_trust else None
        elif self.size is None:
            self._read.append(self._size_of(Pose.of(self._overhead.from_frame(corners))))
            self.size = _agreed(self._read, READINGS_AGREEING)

    def is_one_card(self, outline: Outline) -> bool:
        if self.size is None:
            return outline.whole
        return bool(abs(self._size_of(outline.pose) - self.size).max() < AGREE_WITHIN)

    def shaped(self, pose: Pose) -> Pose:
        """The network seldom draws a square card square, and then either side may be its length."""
        square = self.size is not None and self.size[0] > SQUARE * self.size[1]
        return replace(pose, square=True) if square else pose

    def fitted(self, corners: Corners) -> Corners:
        if self.size is None:
            return corners
        pose = Pose.of(self._overhead.from_frame(corners))
        width_px, length_px = (self.size * self._overhead.card_px_near(pose.centre)).tolist()
        centre = (pose.centre.real, pose.centre.imag)
        return self._overhead.in_frame(
            rectangle(centre, width_px, length_px, math.radians(pose.turn_deg))
        )
