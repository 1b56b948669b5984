"""A card's print, coarsely: enough to tell that it is still lying there without reading it again."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from referee.vision.framing import NEIGHBOURS, Floats, as_floats, as_image, rectangle
from referee.vision.overhead import CELL_PX, Cells
from referee.vision.pose import Pose
from referee.vision.scene import Scene

SIZE_PX = (24, 36)
_IN_PRINT = rectangle((11.5, 17.5), 28, 40, 0)
"""The card is a little larger than its print, so that its edges are left out."""
_BROADEST_INK = np.ones((9, 9), np.uint8)
_A_FINGERTIP = np.ones((5, 5), np.uint8)
FAINTEST_INK = 0.1
ONE_PIP = 9.0
"""The ink of a small pip. A patch with less says little either way."""


@dataclass(frozen=True)
class Print:
    ink: Floats
    """How much darker each pixel is than the paper around it, which takes out shadows.

    It is kept in green and in red, so that a black card does not pass for a red one. Blue is too noisy.
    """
    showing: Cells

    @classmethod
    def at(cls, scene: Scene, pose: Pose) -> Self:
        warp = cv2.getAffineTransform(pose.corners[:3], _IN_PRINT[:3])
        cut = cv2.warpAffine(scene.picture, warp, SIZE_PX, borderMode=cv2.BORDER_REPLICATE)
        levels = np.ascontiguousarray(cut[..., 1:])
        paper = as_floats(cv2.morphologyEx(levels, cv2.MORPH_CLOSE, _BROADEST_INK))
        from_cells = cv2.getAffineTransform(
            as_floats((pose.corners[:3] + 0.5) / CELL_PX - 0.5), _IN_PRINT[:3]
        )
        arms = cv2.warpAffine(scene.arms.view(np.uint8), from_cells, SIZE_PX)
        showing = as_image(cv2.dilate(arms, _A_FINGERTIP)) == 0
        return cls(as_floats((paper - levels) / (paper + 10)), showing)

    @property
    def share_showing(self) -> float:
        return int(np.count_nonzero(self.showing)) / self.showing.size

    def against(self, other: "Print") -> tuple[float, float]:
        """The share of the card that shows in both, and the share of the ink there that differs."""
        both = self.showing & other.showing
        lost = self.ink - cv2.dilate(other.ink, NEIGHBOURS) * 1.3
        gained = other.ink - cv2.dilate(self.ink, NEIGHBOURS) * 1.3
        differing, in_all = (
            cv2.norm(
                np.maximum(np.maximum(*pair) - FAINTEST_INK, 0), cv2.NORM_L1, both.view(np.uint8)
            )
            for pair in ((lost, gained), (self.ink, other.ink))
        )
        return int(np.count_nonzero(both)) / both.size, differing / (in_all + ONE_PIP)


NO_PRINT = Print(np.zeros((*SIZE_PX[::-1], 2), np.float32), np.zeros(SIZE_PX[::-1], np.bool_))
"""For a card that was out of sight by the time that it was explained."""
