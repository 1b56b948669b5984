"""Frames a picture card at the size that its whole pack has.

Pictures are compared pixel for pixel. On a pile, the reader may put a corner on the card beneath, or
on a border in the picture, but it is seldom far out about the middle and the turn.
"""

import math
from dataclasses import replace

import numpy as np

from referee.vision.edges import snapped
from referee.vision.framing import Corners, Image, half_axes, rectangle
from referee.vision.overhead import Overhead
from referee.vision.pose import SQUARE, Pose

ENOUGH_SIZES = 21
"""About seven cards' readings."""


class PackSize:
    def __init__(self, overhead: Overhead) -> None:
        self._overhead = overhead
        self._sizes: list[list[float]] = []
        """Widths and lengths, each over the length of a card at its own place."""
        self._square = False

    def _in_view(self, corners: Corners) -> tuple[Pose, float]:
        pose = Pose.of(self._overhead.from_frame(corners))
        return pose, self._overhead.card_px_near(pose.centre)

    def note(self, pixels: Image, corners: Corners) -> None:
        """Of a card that lies alone and clear. The reader adds a white border to one that has none."""
        if len(self._sizes) == ENOUGH_SIZES:
            return
        pose, card_px = self._in_view(snapped(pixels, corners)[0])
        self._sizes.append([2 * math.hypot(*axis) / card_px for axis in half_axes(pose.corners)])
        width, length = np.median(self._sizes, axis=0)
        self._square = width > SQUARE * length

    def shaped(self, pose: Pose) -> Pose:
        """The network seldom draws a square card square, and then either side may be its length."""
        return replace(pose, square=True) if self._square else pose

    def fitted(self, corners: Corners) -> Corners:
        if not self._sizes:
            return corners
        pose, card_px = self._in_view(corners)
        width_px, length_px = np.median(self._sizes, axis=0) * card_px
        centre = (pose.centre.real, pose.centre.imag)
        return self._overhead.in_frame(
            rectangle(centre, width_px, length_px, math.radians(pose.turn_deg))
        )
