"""The pictures that the networks take. Training and play share this, so they cannot drift."""

import math

import cv2
import numpy as np
import numpy.typing as npt

Image = npt.NDArray[np.uint8]
"""Rows, columns and B, G, R."""
Floats = npt.NDArray[np.float32]
Points = npt.NDArray[np.complex128]
"""Each is x + iy."""
Corners = Floats
"""Four x, y points, clockwise on the screen. The first two span a short edge of the card."""

INPUT_ZERO, INPUT_LEVELS = 128, 16
"""The networks take bytes. These are the byte that stands for 0, and how many more stand for 1."""

LOCATOR_STRIDE_PX = 8
LOCATOR_CARD_PX = (36, 68)
"""The card lengths that the locator knows."""

TABLE_CARD_PX = 40
"""The length of a card in the view that the table's network takes."""

ARM_WAYS = 18
"""The hands' network gives a chance for each of so many directions, clockwise from the right."""
CROP_SIZE_PX = (96, 128)
HALF_HEIGHT_PX = 72
CARD_IN_CROP = np.array([[8, 8], [88, 8], [88, 120], [8, 120]], np.float32)
NUDGE_UNIT_PX = 8.0
"""The reader gives its corrections to the corners in this unit."""

NEIGHBOURS = np.ones((3, 3), np.uint8)
"""A pixel and the eight around it."""


def as_image(pixels: object) -> Image:
    """Name the type of an OpenCV result, which its stubs leave vague."""
    return np.asarray(pixels, np.uint8)


def as_floats(values: object) -> Floats:
    return np.asarray(values, np.float32)


def scaled(corners: Corners, by: float) -> Corners:
    middle = corners.mean(axis=0)
    return as_floats(middle + (corners - middle) * by)


def with_margin(picture: Image, margin_px: int) -> Image:
    return np.pad(picture, ((margin_px, margin_px), (margin_px, margin_px), (0, 0)), mode="edge")


def at_its_own_shape(crop: Image, aspect: float) -> Image:
    """Every card is cut out at one shape. ``aspect`` is its true width over its length."""
    width_px, length_px = np.ptp(CARD_IN_CROP, axis=0).tolist()
    return as_image(cv2.resize(crop, None, fx=aspect * length_px / width_px, fy=1))


def transformed(points: Floats, homography: npt.ArrayLike) -> Floats:
    moved = cv2.perspectiveTransform(points.reshape(-1, 1, 2), np.asarray(homography, np.float64))
    return as_floats(moved).reshape(points.shape)


def rectangle(centre: npt.ArrayLike, width_px: float, length_px: float, turn_rad: float) -> Corners:
    cos, sin = math.cos(turn_rad) / 2, math.sin(turn_rad) / 2
    across, along = (cos * width_px, sin * width_px), (-sin * length_px, cos * length_px)
    return parallelogram(centre, across, along)


def parallelogram(centre: npt.ArrayLike, across: npt.ArrayLike, along: npt.ArrayLike) -> Corners:
    return corners_around(*(complex(*each) for each in as_floats([centre, across, along]).tolist()))


def corners_around(middle: complex, u: complex, v: complex) -> Corners:
    """``u`` leads to the middle of a long edge, and ``v`` to that of a short one."""
    if (u.conjugate() * v).imag < 0:
        u = -u
    corners = (middle + step for step in (-u - v, u - v, u + v, v - u))
    return as_floats([(corner.real, corner.imag) for corner in corners])


def half_axes(corners: Corners) -> tuple[Floats, Floats]:
    """From the centre to the middle of a long edge, and to the middle of a short edge."""
    a, b, c, d = corners
    return (b + c - a - d) / 4, (c + d - a - b) / 4


def _along(corners: Corners) -> complex:
    """From one short edge to the other. Plain Python is quicker than NumPy at so few numbers."""
    a, b, c, d = (complex(*corner) for corner in corners.tolist())
    return (c + d - a - b) / 2


def length_of(corners: Corners) -> float:
    return abs(_along(corners))


def aspect_of(corners: Corners) -> float:
    """The shorter side over the longer."""
    shorter, longer = sorted(math.hypot(*axis) for axis in half_axes(corners))
    return shorter / longer


def turn_of(corners: Corners) -> float:
    """In radians, as ``rectangle`` takes it."""
    along = _along(corners)
    return math.atan2(-along.real, along.imag)


def twist_deg(corners: Corners, other: Corners) -> float:
    """How far the first pose is turned from the other. A card is the same either way up."""
    return (math.degrees(turn_of(corners) - turn_of(other)) + 90) % 180 - 90


def poses_near(corners: Corners) -> list[Corners]:
    """Where a card may really lie, if the locator took part of its neighbour for it."""
    centre, (across, along) = corners.mean(axis=0), half_axes(corners)
    across = (
        as_floats(np.array([along[1], -along[0]]) * 0.71)
        if np.hypot(*across) > 0.5 * np.hypot(*along)
        else across
    )
    shifts = (0.45 * along, 0.45 * across, -0.45 * along, -0.45 * across)
    turned = parallelogram(centre, along * 0.71, across / 0.71)
    return [
        *(parallelogram(centre + shift, across, along) for shift in shifts),
        parallelogram(centre, across, along),
        turned,
    ]


def apart_px(first: Corners, second: Corners) -> float:
    """How far the worst corner moves between two poses. A card is the same either way up."""
    return min(
        float(np.sqrt(((first - other) ** 2).sum(axis=1).max()))
        for other in (second, second[[2, 3, 0, 1]])
    )


def _levelled(picture: Image, least_contrast: float, *earlier: Image) -> Image:
    """Three planes for the picture, less its cast and exposure, and three for each difference from it."""
    means, spreads = (each.ravel().tolist() for each in cv2.meanStdDev(picture))
    contrasts = (spread / (mean + 8) for mean, spread in zip(means, spreads, strict=True))
    contrast = sum(contrasts) / 3 + least_contrast
    levelling = np.zeros((3, 4), np.float32)
    for colour, mean in enumerate(means):
        gain = INPUT_LEVELS / ((mean + 8) * contrast)
        levelling[colour, colour], levelling[colour, 3] = gain, INPUT_ZERO - mean * gain
    planes = [cv2.transform(picture, levelling)]
    for number, other in enumerate(earlier, 1):
        gain = INPUT_LEVELS * 4 * number / (means[1] + 16)
        planes.append(cv2.addWeighted(picture, gain, other, -gain, INPUT_ZERO))
    return as_image(cv2.merge(planes))


def locator_input(picture: Image) -> Image:
    return _levelled(picture, 0.15)


def table_input(view: Image, remembered: Image) -> Image:
    """The view, and how it differs from the table as it was before the hands and the newest card came."""
    return _levelled(view, 0.15, remembered)


def hands_input(view: Image, remembered: Image, just_before: Image) -> Image:
    """As for the table's network, and how the view differs from the last frame's, at twice the gain."""
    return _levelled(view, 0.15, remembered, just_before)


def reader_input(crop: Image) -> Image:
    """Both ends of a straightened card, each the right way up."""
    planes = _levelled(crop, least_contrast=0.04)
    return np.stack([planes[:HALF_HEIGHT_PX], as_image(cv2.flip(planes[-HALF_HEIGHT_PX:], -1))])


def rectangle_around(points: Floats) -> Corners:
    centre, (across, along), turn_deg = cv2.minAreaRect(points)
    turn_rad = np.radians(turn_deg + 90 * (across > along))
    return rectangle(centre, min(across, along), max(across, along), turn_rad)
