"""Moves a card's rough corners onto its real edges."""

import cv2
import numpy as np

from referee.vision.framing import Corners, Floats, Image, as_floats, transformed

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
_MEAN_ALONG = as_floats(_ACROSS_PX[:, :, None] == _OFFSETS_PX[:, None]).reshape(
    len(_OFFSETS_PX) ** 2, -1
) / len(_ALONG)
"""Times a strip of offsets by points, it gives the mean along every line at once."""
_COLUMNS = (REACH_PX + 2 + _ALONG * SIDE_PX).astype(int)
_NEARNESS = 1 - 0.4 * (abs(_OFFSETS_PX[:, None]) + abs(_OFFSETS_PX)) / (2 * REACH_PX)


def _slopes_across(square: Floats) -> Floats:
    """For each side and each line near it, how steeply each colour rises inwards."""
    strips = np.stack(
        [np.rot90(square, side)[1 : 2 * REACH_PX + 4, _COLUMNS] for side in range(4)], axis=2
    )
    slopes = _MEAN_ALONG @ ((strips[2:] - strips[:-2]) / 2).reshape(-1, 4 * 3)
    return as_floats(np.moveaxis(slopes.reshape(*_NEARNESS.shape, 4, 3), 2, 0))


def snapped(picture: Image, corners: Corners) -> tuple[Corners, float]:
    """Also gives how plain its edges are, from 0 to 1. A side that has none stays where it is."""
    to_square = cv2.getPerspectiveTransform(corners, _SQUARE)
    size_px = (SIDE_PX + 2 * REACH_PX + 5,) * 2
    square = as_floats(
        cv2.warpPerspective(picture, to_square, size_px, borderMode=cv2.BORDER_REPLICATE)
    )
    square = as_floats(cv2.GaussianBlur(square, (0, 0), 1))
    lines, plainness = [], []
    for side, slope in enumerate(_slopes_across(square)):
        # Most cards are paler than the table, and the next card's edge slopes the other way.
        steepness = np.linalg.norm(slope, axis=-1) * np.where(
            slope.sum(axis=-1) > 0, 1, DARK_INSIDE
        )
        ends = np.unravel_index((steepness * _NEARNESS).argmax(), steepness.shape)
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
