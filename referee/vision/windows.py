"""A small, square-on view of one pile's place, and cheap ways to compare such views."""

from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

from referee.vision.framing import (
    Corners,
    Floats,
    Image,
    as_floats,
    as_image,
    length_of,
    rectangle,
    transformed,
    turn_of,
)

WINDOW_PX = 96
CARD_PX = 42
CENTRE = as_floats([WINDOW_PX / 2 - 0.5] * 2)
GLANCE_PX = 16
"""Cells along the side of a glance, which shows only whether anything has changed."""
LOOK_PX = (14, 20)
_LOOK_CORNERS = rectangle([side - 0.5 for side in LOOK_PX], 2 * LOOK_PX[0], 2 * LOOK_PX[1], 0)


Points = npt.NDArray[np.int16]


def sampled(pixels: Image, points: Points) -> Image:
    no_fractions: Any = None
    return as_image(
        cv2.remap(pixels, points, no_fractions, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    )


class Window:
    def __init__(self, place: Corners) -> None:
        self._to_frame = cv2.getPerspectiveTransform(rectangle(CENTRE, CARD_PX, CARD_PX, 0), place)
        self._dense = self.sampling_points(2 * WINDOW_PX)

    def sampling_points(self, side: int) -> Points:
        steps = (np.arange(side) + 0.5) * WINDOW_PX / side - 0.5
        grid = as_floats(np.stack(np.meshgrid(steps, steps), axis=-1))
        return transformed(grid, self._to_frame).round().astype(np.int16)

    def view(self, pixels: Image) -> Image:
        """Four of the frame's pixels for each of the view's: far cheaper than averaging them all."""
        dense = sampled(pixels, self._dense)
        return as_image(cv2.resize(dense, (WINDOW_PX, WINDOW_PX), interpolation=cv2.INTER_AREA))

    def to(self, other: "Window") -> Floats:
        """The homography from this window's view to another's."""
        return as_floats(np.linalg.inv(other._to_frame) @ self._to_frame)

    def in_frame(self, corners: Corners) -> Corners:
        return transformed(corners, self._to_frame)

    def from_frame(self, corners: Corners) -> Corners:
        return transformed(corners, np.linalg.inv(self._to_frame))


def centre_of(corners: Corners) -> Floats:
    return np.asarray(corners.sum(axis=0) / 4)


def distance_px(first: Floats, second: Floats) -> float:
    return float(np.hypot(*(first - second)))


def card_sized(corners: Corners) -> Corners:
    """The window's scale is known, so a pose of the wrong size can be put right."""
    if abs(length_of(corners) / CARD_PX - 1) < 0.08:
        return corners
    return rectangle(corners.mean(axis=0), 0.71 * CARD_PX, CARD_PX, turn_of(corners))


def look_of(view: Image, corners: Corners) -> Floats:
    """A coarse picture of what lies at a pose, with the light's brightness and colour taken out."""
    warp = cv2.getAffineTransform(corners[:3], _LOOK_CORNERS[:3])
    cut = cv2.warpAffine(
        view, warp, (2 * LOOK_PX[0], 2 * LOOK_PX[1]), borderMode=cv2.BORDER_REPLICATE
    )
    look = as_floats(cv2.resize(cut, LOOK_PX, interpolation=cv2.INTER_AREA))[1:-1, 1:-1]
    return as_floats(look / (as_floats(cv2.mean(look)[:3]) + 4))


def compare(view: Image, corners: Corners, known: Floats) -> tuple[bool, bool]:
    """Whether most of a card's print is still where it was, and whether all of it is."""
    now = look_of(view, corners)
    ratio = now[..., 1] / (known[..., 1] + 0.1)
    light = np.partition(ratio.ravel(), ratio.size // 2)[ratio.size // 2] * 1.1
    change = abs(now / (light + 1e-3) - known).max(axis=2)
    ink = known[..., 1] < 0.82
    kept_ink = (change[ink] < 0.25).mean() if ink.any() else 1
    return bool(kept_ink > 0.7 and (change < 0.25).mean() > 0.72), bool(change.max() < 0.22)


def alike(look: Floats, known: Floats) -> bool:
    """Whether a face at a roughly known pose could be this card, either way up."""
    now, print_ = look[..., 1], known[1:-1, 1:-1, 1]
    return any(
        cv2.matchTemplate(now, np.ascontiguousarray(way), cv2.TM_CCOEFF_NORMED).max() > 0.6
        for way in (print_, print_[::-1, ::-1])
    )
