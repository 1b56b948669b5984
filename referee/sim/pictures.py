"""Three children's picture packs, drawn here and never shown to training. A rank stands for a picture."""

import colorsys
from random import Random

import cv2
import numpy as np

from referee.vision.framing import Image, as_image

SIZES_MM = {"animals": (58.0, 88.0), "tiles": (68.0, 68.0), "night": (63.0, 88.0)}
DRAWN_PX = 400
WHITE, BLACK = (244, 246, 246), (28, 24, 24)

Colour = tuple[int, ...]


def _colour(hue: float, saturation: float, value: float) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue % 1, saturation, value))


def _oval(card: Image, x: float, y: float, across: float, down: float, colour: Colour) -> None:
    """In shares of the card's width, from its centre."""
    height, width = card.shape[:2]
    centre = (round(width * (0.5 + x)), round(height / 2 + width * y))
    radii = (round(width * across), round(width * down))
    cv2.ellipse(card, centre, radii, 0, 0, 360, colour, -1, cv2.LINE_AA)
    cv2.ellipse(card, centre, radii, 0, 0, 360, BLACK, 3, cv2.LINE_AA)


def _animal(card: Image, rng: Random, hue: float) -> None:
    fur, ear = (
        _colour(hue, rng.uniform(0.4, 0.9), 0.85),
        (rng.uniform(0.06, 0.14), rng.uniform(0.08, 0.25)),
    )
    _oval(card, 0, 0.36, rng.uniform(0.18, 0.33), 0.22, _colour(hue + rng.random(), 0.7, 0.8))
    spread = rng.uniform(0.14, 0.28)
    for side in (-1, 1):
        _oval(card, side * spread, -0.33, *ear, fur)
    _oval(card, 0, -0.05, rng.uniform(0.26, 0.36), rng.uniform(0.24, 0.32), fur)
    _oval(
        card,
        0,
        0.08,
        rng.uniform(0.06, 0.18),
        rng.uniform(0.05, 0.12),
        _colour(rng.random(), 0.4, 1),
    )
    eye = rng.uniform(0.05, 0.09)
    for side in (-1, 1):
        _oval(card, side * 0.13, -0.13, eye, eye, WHITE)
        _oval(card, side * 0.12, -0.12, 0.025, 0.025, BLACK)


def _toy(card: Image, rng: Random, hue: float) -> None:
    height, width = card.shape[:2]
    for part in range(4):
        corners, reach = rng.choice((3, 4, 5, 10, 24)), width * (0.36 - 0.07 * part)
        turns = np.linspace(0, 2 * np.pi, corners, endpoint=False) + rng.uniform(0, 6)
        reaches = reach * (1 - 0.5 * (corners == 10) * (np.arange(corners) % 2))
        centre = [side / 2 + rng.uniform(-0.05, 0.05) * side * part for side in (width, height)]
        points = (
            np.column_stack([np.cos(turns), np.sin(turns)]) * reaches[:, None] + centre
        ).astype(np.int32)
        cv2.fillPoly(
            card,
            [points],
            _colour(hue + 0.29 * part + rng.uniform(0, 0.2), 0.85, 0.95),
            cv2.LINE_AA,
        )
        cv2.polylines(card, [points], True, BLACK, 3, cv2.LINE_AA)


def picture(pack: str, number: int, size_px: tuple[int, int]) -> Image:
    """Animals have a white border, tiles are square, and night cards are dark to the very edge."""
    rng, hue = Random(f"{pack} {number}"), number * 0.382
    width_mm, length_mm = SIZES_MM[pack]
    card = np.full((round(DRAWN_PX * length_mm / width_mm), DRAWN_PX, 3), WHITE, np.uint8)
    if pack == "night":
        card[:] = _colour(hue + 0.5, 0.7, 0.35)
    else:
        card[28:-28, 28:-28] = _colour(hue + 0.4, rng.uniform(0.1, 0.45), 0.97)
    (_toy if pack == "tiles" or (pack == "night" and number % 2) else _animal)(card, rng, hue)
    return as_image(cv2.resize(card, size_px, interpolation=cv2.INTER_AREA))
