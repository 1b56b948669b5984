"""Moves a card's rough corners onto its real edges."""

import cv2
import numpy as np

from referee.vision.framing import Corners, Image, as_floats, transformed

SIDE_PX, REACH_PX = 128, 15
"""The card is straightened to a square of the first, and each edge is sought within the second."""
DARK_INSIDE = 0.4
PLAIN_EDGE = 14.0
"""Levels a pixel. An edge that is this steep all along is as good as any steeper."""

_SQUARE = as_floats([(0, 0), (SIDE_PX, 0), (SIDE_PX, SIDE_PX), (0, SIDE_PX)]) + REACH_PX + 2
_ALONG = np.linspace(0.12, 0.88, 24)
_OFFSETS_PX = np.arange(-REACH_PX, REACH_PX + 1)
_ACROSS_PX = (
    (_OFFSETS_PX[:, None, None] * (1 - _ALONG) + _OFFSETS_PX[:, None] * _ALONG).round().astype(int)
)
"""For each offset of a line's two ends, how far off the side it is at each point along it."""


def snapped(picture: Image, corners: Corners) -> tuple[Corners, float]:
    """Also gives how plain its edges are, from 0 to 1. A side that has none stays where it is."""
    to_square = cv2.getPerspectiveTransform(corners, _SQUARE)
    size_px = (SIDE_PX + 2 * REACH_PX + 5,) * 2
    square = as_floats(
        cv2.warpPerspective(picture, to_square, size_px, borderMode=cv2.BORDER_REPLICATE)
    )
    square = as_floats(cv2.GaussianBlur(square, (0, 0), 1))
    lines, plainness, start_px = [], [], REACH_PX + 2
    for side in range(4):
        turned = np.rot90(square, side)  # This side is now at the top.
        slopes = (turned[2:] - turned[:-2]) / 2
        columns = (start_px + _ALONG * SIDE_PX).astype(int)
        slope = slopes[start_px - 1 + _ACROSS_PX, columns].mean(axis=2)
        # Most cards are paler than the table, and the next card's edge slopes the other way.
        steepness = np.linalg.norm(slope, axis=-1) * np.where(
            slope.sum(axis=-1) > 0, 1, DARK_INSIDE
        )
        nearness = 1 - 0.4 * (abs(_OFFSETS_PX[:, None]) + abs(_OFFSETS_PX)) / (2 * REACH_PX)
        ends = np.unravel_index((steepness * nearness).argmax(), steepness.shape)
        plainness.append(
            min(1.0 if slope[ends].sum() > 0 else 0.75, float(steepness[ends]) / PLAIN_EDGE)
        )
        first, last = _SQUARE[side], _SQUARE[(side + 1) % 4]
        inwards = (_SQUARE[(side + 2) % 4] - last) / SIDE_PX * (plainness[-1] > 0.3)
        points = [
            np.append(at + inwards * _OFFSETS_PX[end], 1)
            for at, end in zip((first, last), ends, strict=True)
        ]
        lines.append(np.cross(points[0], points[1]))
    meetings = np.array([np.cross(lines[side - 1], lines[side]) for side in range(4)])
    found = transformed(as_floats(meetings[:, :2] / meetings[:, 2:]), np.linalg.inv(to_square))
    return found, float(np.mean(plainness))
