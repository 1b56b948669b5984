"""Frames a picture card at the size that its whole pack has.

Pictures are compared pixel for pixel. On a pile, the reader may put a corner on the card beneath, or
on a border in the picture, but it is seldom far out about the middle and the turn.
"""

import math
from dataclasses import replace

import numpy as np

from referee.vision.edges import snapped
from referee.vision.framing import Corners, Floats, Image, as_floats, half_axes, rectangle
from referee.vision.overhead import Overhead
from referee.vision.pose import SQUARE, Pose

ENOUGH_SIZES = 21
"""About seven cards' readings."""
FEWEST_AGREEING, AGREE_WITHIN = 3, 0.04
"""A card that is tilted or half covered gives a wrong size, but seldom the same one three times."""


class PackSize:
    def __init__(self, overhead: Overhead, last_game: Floats | None) -> None:
        self._overhead = overhead
        self._sizes: list[list[float]] = []
        """Widths and lengths, each over the length of a card at its own place."""
        self.size = last_game
        """The last game's stands until this one's cards agree on theirs."""

    def _in_view(self, corners: Corners) -> tuple[Pose, float]:
        pose = Pose.of(self._overhead.from_frame(corners))
        return pose, self._overhead.card_px_near(pose.centre)

    def wants_one(self, *, alone: bool) -> bool:
        """A card that lies alone has the plainest edges, but a shared pile has only one such."""
        return len(self._sizes) < ENOUGH_SIZES and (alone or self.size is None)

    def note(self, pixels: Image, corners: Corners) -> None:
        """Of a card that lies flat and clear. The reader adds a white border to one with none."""
        pose, card_px = self._in_view(snapped(pixels, corners)[0])
        self._sizes.append([2 * math.hypot(*axis) / card_px for axis in half_axes(pose.corners)])
        sizes = as_floats(self._sizes)
        agree = abs(sizes - sizes[:, None]).max(axis=2) < AGREE_WITHIN
        most = sizes[agree[agree.sum(axis=1).argmax()]]
        if len(most) >= FEWEST_AGREEING:
            self.size = np.median(most, axis=0)

    def shaped(self, pose: Pose) -> Pose:
        """The network seldom draws a square card square, and then either side may be its length."""
        square = self.size is not None and self.size[0] > SQUARE * self.size[1]
        return replace(pose, square=True) if square else pose

    def fitted(self, corners: Corners) -> Corners:
        if self.size is None:
            return corners
        pose, card_px = self._in_view(corners)
        width_px, length_px = (self.size * card_px).tolist()
        centre = (pose.centre.real, pose.centre.imag)
        return self._overhead.in_frame(
            rectangle(centre, width_px, length_px, math.radians(pose.turn_deg))
        )
