"""What lies around a card, and what the light and the camera do to the picture."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from models.training.art import Colour, any_colour, blend, darken, flat, stamp_clip
from referee.vision.framing import Floats, Image, as_floats, as_image

TABLE_COLOURS: tuple[Colour, ...] = (
    (50, 110, 30), (60, 100, 150), (130, 175, 210), (235, 235, 235), (25, 25, 25), (150, 150, 150),
)  # fmt: skip


@cache
def _static() -> Floats:
    return as_floats(np.random.default_rng(0).standard_normal((512, 512, 3)))


def _noise(rng: Random, height_px: int, width_px: int) -> Floats:
    y, x = rng.randrange(512 - height_px), rng.randrange(512 - width_px)
    return _static()[y : y + height_px, x : x + width_px]


def clouds(rng: Random, cells: tuple[int, int], size_px: tuple[int, int]) -> Floats:
    coarse = np.ascontiguousarray(_noise(rng, *cells)[..., 0])
    return as_floats(cv2.resize(coarse, size_px, interpolation=cv2.INTER_CUBIC))


def scaled(picture: Image, gain: Floats) -> Image:
    return as_image(cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U))


def _patterned(rng: Random, colour: Colour, width_px: int, height_px: int) -> Image:
    """Checks, spots or a repeated figure, at any angle."""
    tile_px, ink = rng.randint(4, 45), rng.choice((any_colour(rng), (20, 20, 20), (240, 240, 240)))
    tile, kind = flat(tile_px, tile_px, colour), rng.random()
    if kind < 0.3:
        tile[: tile_px // 2] = ink
        tile = as_image(cv2.addWeighted(tile, 0.5, tile.transpose(1, 0, 2).copy(), 0.5, 0))
    elif kind < 0.55:
        cv2.circle(tile, (tile_px // 2,) * 2, round(tile_px * rng.uniform(0.15, 0.55)), ink, -1)
    else:
        middle_px = tile_px / 2
        stamp_clip(tile, rng, middle_px, middle_px, (tile_px, tile_px), rng.choice((ink, None)))
    if rng.random() < 0.4:  # Blocks of the pattern, between blocks of its negative.
        block = np.tile(tile, (max(1, rng.randint(25, 70) // tile_px),) * 2 + (1,))
        tile = np.vstack([np.hstack([block, ~block]), np.hstack([~block, block])])
    turn = cv2.getRotationMatrix2D((0, 0), rng.choice((0, 45, rng.uniform(0, 90))), 1)
    return as_image(cv2.warpAffine(tile, turn, (width_px, height_px), borderMode=cv2.BORDER_WRAP))


def table(rng: Random, width_px: int, height_px: int) -> Image:
    """Wood, felt, cloth or a mess."""
    colour = rng.choice(TABLE_COLOURS) if rng.random() < 0.6 else any_colour(rng)
    sheet, kind = flat(height_px, width_px, colour), rng.random()
    if kind < 0.18:
        sheet = _patterned(rng, colour, width_px, height_px)
    elif kind < 0.45:
        for _ in range(rng.randint(1, 6)):
            x, y = rng.randint(0, width_px), rng.randint(0, height_px)
            if rng.random() < 0.5:
                stamp_clip(sheet, rng, x, y, (rng.uniform(15, 130), rng.uniform(15, 130)))
            else:
                far = (rng.randint(-99, 299), rng.randint(-99, 299))
                cv2.line(
                    sheet, (x, y), far, any_colour(rng), rng.choice((1, 2, 4, 30)), cv2.LINE_AA
                )
    cells = (rng.choice((2, 5, 30, 90)), rng.choice((2, 5, 30, 90)))
    grain = clouds(rng, cells, (width_px, height_px)) * np.float32(rng.uniform(0, 0.5) ** 2)
    return scaled(sheet, as_floats(1 + grain))


def cast_shadow(sheet: Image, mask: Image, rng: Random, reach_px: float) -> None:
    """Darken the sheet under something that is held above it."""
    small = cv2.resize(mask, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_NEAREST)
    shift = as_floats([[1, 0, 0], [0, 1, 0]])
    shift[:, 2] = [rng.uniform(-1, 1) * reach_px / 4 for _ in range(2)]
    soft_px = 1 + round(rng.uniform(0, reach_px / 6))
    shade = cv2.blur(cv2.warpAffine(small, shift, small.shape[::-1]), (soft_px, soft_px))
    shade = cv2.convertScaleAbs(shade, alpha=rng.uniform(0, 0.55))
    darken(sheet, as_image(cv2.resize(shade, mask.shape[::-1])))


def lit(picture: Image, rng: Random) -> Image:
    """Uneven light, a shadow, glare, a colour cast and the wrong exposure."""
    size_px = (picture.shape[1], picture.shape[0])
    gain = 1 + clouds(rng, (3, 3), size_px) * np.float32(rng.uniform(0, 0.16))
    if rng.random() < 0.25:
        edge = np.clip(clouds(rng, (3, 3), size_px) * rng.uniform(2, 25), 0, 1)
        gain *= 1 - edge * np.float32(rng.uniform(0.15, 0.75))
    picture = scaled(picture, as_floats(gain * np.float32(0.85)))
    if rng.random() < 0.25:
        glare = np.clip(clouds(rng, (4, 4), size_px) - 0.4, 0, 1) * rng.uniform(60, 215)
        blend(picture, np.full_like(picture, 245), glare.astype(np.uint8))
    exposure = rng.choice((rng.uniform(0.8, 1.25), rng.uniform(0.8, 1.25), rng.uniform(0.2, 1.7)))
    cast, veil = rng.choice((0.03, 0.1, 0.3)), rng.choice((0, 0, rng.uniform(0, 0.35)))
    levels = np.linspace(0, 1, 256)[:, None] ** math.exp(rng.gauss(0, 0.25))
    gains = [exposure * (1 + rng.uniform(-cast, cast)) for _ in range(3)]
    curve = np.clip((veil + levels * (1 - veil)) * gains * 255, 0, 255).astype(np.uint8)
    if rng.random() < 0.25:
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        share = min(1.0, rng.uniform(0.1, 1.1))
        picture = as_image(cv2.addWeighted(picture, 1 - share, grey, share, 0))
    return as_image(cv2.LUT(picture, curve.reshape(256, 1, 3)))


def smeared(picture: Image, rng: Random, length_px: float) -> Image:
    reach = max(1, round(length_px / 2))
    turn = rng.uniform(0, math.pi)
    dx, dy = round(reach * math.cos(turn)), round(reach * math.sin(turn))
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    cv2.line(kernel, (reach - dx, reach - dy), (reach + dx, reach + dy), 1.0)
    return as_image(cv2.filter2D(picture, -1, kernel / kernel.sum()))


def grainy(picture: Image, rng: Random, levels: float) -> Image:
    grain = _noise(rng, *picture.shape[:2]) * np.float32(levels)
    return as_image(cv2.add(picture, grain, dtype=cv2.CV_8U))


def photographed(picture: Image, rng: Random, most_blur_px: float) -> Image:
    """Soft focus or sharpening, sensor noise and compression."""
    kind = rng.random()
    if kind < 0.4:
        picture = as_image(cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, most_blur_px)))
    elif kind < 0.55:
        amount = rng.uniform(0.3, 1.2)
        soft = cv2.GaussianBlur(picture, (0, 0), 1.2)
        picture = as_image(cv2.addWeighted(picture, 1 + amount, soft, -amount, 0))
    picture = grainy(picture, rng, rng.uniform(0, 2.8) ** 2)
    if rng.random() < 0.4:
        _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 90)])
        picture = as_image(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return picture
