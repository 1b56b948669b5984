"""The printed mat, in millimetres from its centre, and how to find it in a frame."""

import cv2
import numpy as np

from referee.core.inputs import MIDDLE
from referee.core.words import SEAT_COLOURS
from referee.vision.framing import Corners, Floats, Image, as_floats, as_image, rectangle

CARD_MM = (63.0, 88.0)
TILE_MM = (180, 250)
TILES = (4, 2)
SIZE_MM = (TILE_MM[0] * TILES[0], TILE_MM[1] * TILES[1])
MARKER_MM = 42
PLACES_MM = dict(
    zip(
        (*SEAT_COLOURS, MIDDLE),
        (
            (0, 165),
            (-235, 165),
            (-235, 0),
            (-235, -165),
            (0, -165),
            (235, -165),
            (235, 0),
            (235, 165),
            (0, 0),
        ),
        strict=True,
    )
)
"""Clockwise from the near edge, so that play goes to the left."""
MARKERS_MM = (
    *((x, y) for y in (-83, 83) for x in (-325, -118, 118, 325)),
    *((x, y) for y in (-218, 218) for x in (-118, 118)),
)
"""Clear of the joins. A marker's number is its place in this list, so add only at the end.

The last four are out of a spread pile's reach. A mat that was printed without them is still found.
"""
SPREAD_MM = 300
FEWEST_MARKERS = 3
SEARCH_WIDTH_PX = 1200
WORST_FIT_MM = 5.0
"""Allows for tiles that were taped together by hand."""
_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)


def marker_cells(number: int) -> Image:
    """Six by six, 0 for black."""
    return as_image(cv2.aruco.generateImageMarker(_DICTIONARY, number, 6))


def marker_corners_mm(number: int) -> Corners:
    return rectangle(MARKERS_MM[number], MARKER_MM, MARKER_MM, 0)


def find_mat(frame: Image) -> Floats | None:
    """The homography from the mat to the frame, if enough of its markers can be seen."""
    scale = min(1.0, SEARCH_WIDTH_PX / frame.shape[1])
    grey = cv2.resize(
        cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY),
        None,
        fx=scale,
        fy=scale,
        interpolation=cv2.INTER_AREA,
    )
    found, numbers, _ = cv2.aruco.ArucoDetector(_DICTIONARY).detectMarkers(grey)
    seen = {
        int(number): as_floats(corners).reshape(4, 2)
        for number, corners in zip(np.ravel(numbers) if found else (), found, strict=True)
        if number < len(MARKERS_MM)
    }
    if (
        len(seen) < FEWEST_MARKERS
        or not np.ptp([MARKERS_MM[number] for number in seen], axis=0).all()
    ):
        return None  # Markers in one line do not fix the rest of the mat.
    on_mat = np.concatenate([marker_corners_mm(number) for number in seen])
    in_frame = (np.concatenate(list(seen.values())) + 0.5) / scale - 0.5
    to_mat, fitting = cv2.findHomography(in_frame, on_mat, cv2.RANSAC, WORST_FIT_MM)
    if to_mat is None or fitting.sum() < 4 * FEWEST_MARKERS:
        return None
    return as_floats(np.linalg.inv(to_mat))
