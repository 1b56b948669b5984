"""Hands and forearms of any tone, bare or sleeved, and their shadows.

Each is drawn once at a pixel to the millimetre, fingertips up, and then laid on many scenes.
"""

import math
from collections import deque
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from models.training import surroundings
from models.training.art import Colour, any_colour, blend, flat
from referee.vision.framing import Floats, Image, as_floats, as_image

WIDTH_MM, LENGTH_MM = 270, 500
MIDDLE_MM, TIP_MM, KNUCKLES_MM, WRIST_MM = 135, 8, 96, 182
_MIDDLE = np.array([MIDDLE_MM, 0], np.int32)
FINGERS = ((-28, 76), (-9, 87), (10, 81), (27, 62))
"""From the index to the little finger: where each leaves the palm, and its length."""


class Hand(NamedTuple):
    pixels: Image
    """B, G, R and alpha."""
    spread: Floats
    """The corners of an outline around the four fingers and the palm, as if it wore a mitten."""


def _skin(rng: Random) -> Colour:
    if rng.random() < 0.03:  # A glove.
        return any_colour(rng)
    red = rng.choice((rng.uniform(55, 250), rng.uniform(170, 250)))
    green = red * rng.uniform(0.6, 0.76 + 0.12 * red / 250)
    return green * rng.uniform(0.66, 1), green, red


def _finger(
    paint: Image, mask: Image, root: complex, tip: complex, thick_mm: int, skin: Colour,
    nail: Colour | None, rng: Random,
) -> None:  # fmt: skip
    def at(share: float, aside_mm: float = 0) -> tuple[int, int]:
        point = root + (tip - root) * share + aside_mm * 1j * (tip - root) / abs(tip - root)
        return round(point.real), round(point.imag)

    cv2.line(mask, at(0), at(1), 255, thick_mm, cv2.LINE_AA)
    crease = rng.uniform(0.4, 0.9)
    for tone, share in ((crease, 1), ((1 + crease) / 2, 0.8), (1, 0.55)):
        colour = [part * tone for part in skin]
        cv2.line(paint, at(0.1 * (share > 0.7)), at(1), colour, int(thick_mm * share), cv2.LINE_AA)
    for joint in (0.42, 0.46, 0.72):
        wrinkle = [part * rng.uniform(0.7, 0.95) for part in skin[:1]] + [
            part * 0.85 for part in skin[1:]
        ]
        cv2.line(paint, at(joint, -4), at(joint, 4), wrinkle, rng.randint(1, 3), cv2.LINE_AA)
    if nail:
        cv2.line(
            paint, at(rng.uniform(0.9, 0.97)), at(1.03), nail, int(thick_mm * 0.6), cv2.LINE_AA
        )
    if rng.random() < 0.08:
        metal = rng.choice(((200, 200, 205), (70, 170, 215), any_colour(rng)))
        cv2.line(paint, at(0.24, -7), at(0.24, 7), metal, rng.randint(2, 6), cv2.LINE_AA)
        cv2.circle(paint, at(0.24), rng.choice((1, 4, 8)), rng.choice((metal, (60, 60, 60))), -1)


def _dress(paint: Image, mask: Image, rng: Random) -> None:
    if rng.random() < 0.2:  # A watch or a bracelet.
        paint[WRIST_MM + 8 : WRIST_MM + rng.randint(12, 32)] = any_colour(rng)
    if rng.random() < 0.55:
        cuff_mm = rng.choice((rng.randint(170, 240), rng.randint(125, 330)))
        paint[cuff_mm:] = surroundings.table(rng, WIDTH_MM, LENGTH_MM - cuff_mm)
        at_cuff, at_elbow = rng.randint(27, 46), rng.randint(40, 62)
        outline = [(-at_cuff, cuff_mm), (at_cuff, cuff_mm), (at_elbow, 500), (-at_elbow, 500)]
        cv2.fillConvexPoly(mask, np.array(outline, np.int32) + _MIDDLE, 255, cv2.LINE_AA)


def _bent_at_the_wrist(hand: Hand, rng: Random) -> Hand:
    """The fingertips and the elbow stay where they were, so the way to the shoulder does too."""
    rows_mm, asides_mm = (TIP_MM, WRIST_MM, LENGTH_MM), (0, rng.triangular(-32, 32), 0)
    rows, columns = map(as_floats, np.indices(hand.pixels.shape[:2]))
    columns -= as_floats(np.interp(rows[:, :1], rows_mm, asides_mm))
    spread = hand.spread.copy()
    spread[:, 0] += np.interp(spread[:, 1], rows_mm, asides_mm)
    return Hand(as_image(cv2.remap(hand.pixels, columns, rows, cv2.INTER_LINEAR)), spread)


def draw_hand(rng: Random) -> Hand:
    skin = _skin(rng)
    paint, mask = flat(LENGTH_MM, WIDTH_MM, skin), np.zeros((LENGTH_MM, WIDTH_MM), np.uint8)
    wrist, elbow = rng.randint(24, 32), rng.randint(34, 46)
    side = [(36, KNUCKLES_MM - 4), (41, 125), (wrist, WRIST_MM), (elbow, LENGTH_MM)]
    outline = side + [(-x, y) for x, y in reversed(side)]
    cv2.fillPoly(mask, [np.array(outline, np.int32) + _MIDDLE], 255, cv2.LINE_AA)
    pale = (min(255, skin[0] * 1.3), min(255, skin[1] * 1.15), min(255, skin[2] * 1.1))
    nail = rng.choice((pale, pale, None, any_colour(rng), any_colour(rng, 0, 60), (40, 30, 190)))
    fan, curl = rng.choice((0.02, 0.1, 0.2, 0.3)), rng.choice((1, 1, rng.uniform(0.45, 1)))
    thick_mm = rng.randint(14, 20)
    root = complex(MIDDLE_MM - 28, 150)
    thumb = root + rng.uniform(55, 80) * np.exp(1j * (-math.pi / 2 - rng.uniform(0.2, 1.15)))
    _finger(paint, mask, root, thumb, thick_mm + 4, skin, nail, rng)
    spread = [(MIDDLE_MM + side * 36.0, 135.0) for side in (-1, 1)]
    for aside_mm, length_mm in FINGERS:
        root = complex(MIDDLE_MM + aside_mm, KNUCKLES_MM + 6)
        lean = fan * aside_mm / 19 + rng.gauss(0, 0.04)
        reach_mm = length_mm * curl * rng.choices((1, 0.45), (12, 1))[0]
        tip = root + reach_mm * np.exp(1j * (lean - math.pi / 2))
        _finger(paint, mask, root, tip, thick_mm, skin, nail, rng)
        spread.append((tip.real, tip.imag))
    _dress(paint, mask, rng)
    depth = as_floats(cv2.blur(mask, (21, 21))) / np.float32(255)
    roundness = np.float32(rng.uniform(0.1, 0.7))
    mottle = surroundings.clouds(rng, (rng.choice((8, 30)), 12), (WIDTH_MM, LENGTH_MM))
    gain = 1 - roundness * (1 - depth) + mottle * np.float32(rng.uniform(0.01, 0.07))
    hand = np.dstack([surroundings.scaled(paint, as_floats(gain)), mask])
    down_mm = TIP_MM - int(np.flatnonzero(mask.any(axis=1))[0])
    mitten = as_floats(cv2.convexHull(as_floats(spread))[:, 0] + (0, down_mm))
    return _bent_at_the_wrist(Hand(np.roll(hand, down_mm, axis=0)[:-60], mitten), rng)


class Hands:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._drawn = deque((draw_hand(rng) for _ in range(40)), maxlen=600)

    def any(self) -> Hand:
        if self._rng.random() < 0.03:
            self._drawn.append(draw_hand(self._rng))
        return self._rng.choice(self._drawn)

    def pose(self, tip: Floats, px_per_mm: float, arm_rad: float) -> Floats:
        """The warp that puts a hand's fingertips at a point, with its arm going one way."""
        rng = self._rng
        scale = px_per_mm * rng.uniform(0.7, 1.3)
        along = np.array([math.cos(arm_rad), math.sin(arm_rad)]) * scale
        across = np.array([-along[1], along[0]]) * rng.choice((-1, 1)) * rng.uniform(0.85, 1.2)
        origin = tip - across * MIDDLE_MM - along * TIP_MM
        return as_floats(np.column_stack([across, along, origin]))

    def lay(self, sheet: Image, tip: Floats, px_per_mm: float, arm_rad: float) -> Image:
        """Gives its mask."""
        rng = self._rng
        warp = self.pose(tip, px_per_mm, arm_rad)
        laid = as_image(cv2.warpAffine(self.any().pixels, warp, sheet.shape[1::-1]))
        if rng.random() < 0.25:
            laid = surroundings.smeared(laid, rng, rng.uniform(2, 12) * px_per_mm)
        mask = as_image(cv2.extractChannel(laid, 3))
        surroundings.cast_shadow(sheet, mask, rng, rng.uniform(3, 40) * px_per_mm)
        blend(sheet, as_image(cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR)), mask)
        return as_image(cv2.threshold(mask, 110, 255, cv2.THRESH_BINARY)[1])
