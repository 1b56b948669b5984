"""Frames a picture card by its picture, where the networks cannot find its edges.

A dark card on a dark pile is often framed askew. The nearest known face still lines up with it, and says
where the card must be. It is cut out again there, and counts only if it then plainly fits.
"""

from typing import NamedTuple

import cv2
import numpy as np

from referee.vision.album import Album, Fits, is_plain
from referee.vision.framing import (
    Corners,
    Floats,
    Image,
    apart_px,
    as_floats,
    length_of,
    scaled,
    transformed,
)
from referee.vision.likeness import Face
from referee.vision.recogniser import straightened

TRIM = 0.06
"""Of a card's size. On a pile it is framed a little askew, and its neighbours must not be compared."""
TRIES, HOPELESS = 2, 0.72
"""The second is the rough score above which no new framing was seen to help."""
LEAST_MOVE, FURTHEST = 0.03, 0.3
"""Of a card's length: for a corner, and for its centre."""
RESIZED_BY = 1.6
"""In area. A picture that was learnt without its white border is smaller by about 1.5. Much more, and a
part of one picture could be taken for the whole of another."""
_UNTRIMMED = as_floats([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / np.float32(1 - TRIM)


class Reframed(NamedTuple):
    corners: Corners
    crop: Image
    fits: Fits


def trimmed(pixels: Image, corners: Corners) -> Image:
    return straightened(pixels, scaled(corners, 1 - TRIM))


def on_the_card(points: Floats, corners: Corners) -> Floats:
    """From the frame to the trimmed card, as a square of side 2 about the origin."""
    return transformed(points, cv2.getPerspectiveTransform(corners, _UNTRIMMED))


def _corners_of_the_known(corners: Corners, warp: Floats) -> Corners:
    to_frame = cv2.getPerspectiveTransform(_UNTRIMMED, corners)
    return transformed(_UNTRIMMED, to_frame @ np.linalg.inv(warp))


def _may_be_one_card(corners: Corners, other: Corners) -> bool:
    resized_by = cv2.contourArea(other) / cv2.contourArea(corners)
    away_px = cv2.norm(other.mean(axis=0) - corners.mean(axis=0))
    return 1 / RESIZED_BY < resized_by < RESIZED_BY and away_px < FURTHEST * length_of(corners)


def framed_as_known(album: Album, pixels: Image, corners: Corners, fits: Fits) -> Reframed | None:
    """``fits`` are those of the card at ``corners``. None if they are plain already, or cannot be made so."""
    tried = corners
    for _ in range(TRIES * (bool(fits) and not is_plain(fits))):
        nearest = min(fits, key=lambda fit: fit.roughly_unlike)
        before, tried = tried, _corners_of_the_known(tried, nearest.warp)
        moved = apart_px(before, tried) > LEAST_MOVE * length_of(corners)
        if nearest.roughly_unlike > HOPELESS or not (moved and _may_be_one_card(corners, tried)):
            break
        crop = trimmed(pixels, tried)
        fits = album.fits(Face(crop))
        if is_plain(fits):
            return Reframed(_corners_of_the_known(tried, fits[0].warp), crop, fits)
    return None
