"""Frames a picture card at the size that its whole pack has.

Pictures are compared pixel for pixel. On a pile, the reader may put a corner on the card beneath, or
on a border in the picture, but it is seldom far out about the middle and the turn.
"""

import math
from dataclasses import replace

import numpy as np

from referee.vision.framing import Corners, Floats, as_floats, half_axes, rectangle
from referee.vision.outline import Outline
from referee.vision.overhead import Overhead
from referee.vision.pose import SQUARE, Pose

ENOUGH_SIZES = 21
"""About seven cards' readings."""
FEWEST_AGREEING, AGREE_WITHIN = 2, 0.04
"""A card that is still tilted gives a wrong size, but not the same one twice."""


class PackSize:
    def __init__(self, overhead: Overhead, last_game: Floats | None) -> None:
        self._overhead = overhead
        self._sizes: list[Floats] = []
        self.size = last_game
        """The last game's stands until this one's cards agree on theirs."""

    def _size_of(self, pose: Pose) -> Floats:
        """Its width and length, each over the length of a card at its own place."""
        sides_px = [2 * math.hypot(*axis) for axis in half_axes(pose.corners)]
        return as_floats(np.divide(sides_px, self._overhead.card_px_near(pose.centre)))

    def note(self, outline: Outline) -> None:
        if not outline.whole or len(self._sizes) >= ENOUGH_SIZES:
            return
        self._sizes.append(self._size_of(outline.pose))
        sizes = as_floats(self._sizes)
        agree = abs(sizes - sizes[:, None]).max(axis=2) < AGREE_WITHIN
        most = sizes[agree[agree.sum(axis=1).argmax()]]
        if len(most) >= FEWEST_AGREEING:
            self.size = np.median(most, axis=0)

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
