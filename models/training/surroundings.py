"""What lies around a card, and what the light and the camera do to the picture."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from models.training.art import Colour, any_colour, blend, flat, stamp_clip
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


def _clouds(rng: Random, cells: tuple[int, int], size_px: tuple[int, int]) -> Floats:
    coarse = np.ascontiguousarray(_noise(rng, *cells)[..., 0])
    return as_floats(cv2.resize(coarse, size_px, interpolation=cv2.INTER_CUBIC))


def _scaled(picture: Image, gain: Floats) -> Image:
    return as_image(cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U))


def table(rng: Random, width_px: int, height_px: int) -> Image:
    """Wood, felt, cloth or a mess."""
    colour = rng.choice(TABLE_COLOURS) if rng.random() < 0.6 else any_colour(rng)
    sheet, kind = flat(height_px, width_px, colour), rng.random()
    if kind < 0.12:
        tile_px = rng.randint(5, 45)
        tile = flat(tile_px, tile_px, colour)
        stamp_clip(tile, rng, tile_px / 2, tile_px / 2, (tile_px, tile_px))
        repeats = (height_px // tile_px + 1, width_px // tile_px + 1, 1)
        sheet = np.tile(tile, repeats)[:height_px, :width_px].copy()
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
    grain = _clouds(rng, cells, (width_px, height_px)) * np.float32(rng.uniform(0, 0.45) ** 2)
    return _scaled(sheet, as_floats(1 + grain))


def hand(
    sheet: Image,
    rng: Random,
    tip: Floats,
    card_px: float,
    fingers: int,
    arm_rad: float | None = None,
) -> Image:
    """Lay fingers or a whole hand with its tips at a point. Returns what it covers."""
    mask, creases = (np.zeros(sheet.shape[:2], np.uint8) for _ in range(2))
    away = tip - np.array(sheet.shape[1::-1]) / 2
    turn = math.atan2(away[1], away[0]) + rng.uniform(-0.9, 0.9)
    if rng.random() < 0.25:  # It reaches across.
        turn += rng.uniform(-math.pi, math.pi)
    turn = turn if arm_rad is None else arm_rad
    along = np.array([math.cos(turn), math.sin(turn)]) * card_px
    across = np.array([-along[1], along[0]])
    tip = tip if arm_rad is None else as_floats(tip - across * 0.3)
    tone = rng.uniform(0.25, 1)
    skin = flat(
        len(mask),
        len(mask[0]),
        (tone * rng.uniform(130, 190), tone * rng.uniform(165, 200), tone * 240),
    )
    wide_px = max(2, int(card_px * rng.uniform(0.14, 0.22)))
    fingers = rng.choice((fingers, 4))
    for finger in range(fingers):
        root = tip + along * 0.9 + across * finger * 0.2
        end = tip + across * finger * rng.uniform(0.2, 0.3) + along * rng.uniform(0, 0.2)
        ends = (end.astype(int).tolist(), root.astype(int).tolist())
        cv2.line(mask, *ends, 255, wide_px, cv2.LINE_AA)
        cv2.line(creases, *ends, 255, wide_px)
        cv2.line(creases, *ends, 0, max(1, wide_px - 2))
    palm = tip + along * 1.3 + across * 0.25
    cv2.line(
        mask,
        palm.astype(int).tolist(),
        (palm + along * 3).astype(int).tolist(),
        255,
        int(card_px * 0.85),
    )
    soft = as_floats(cv2.blur(mask, (wide_px, wide_px))) / np.float32(255)
    rounded = soft
    if rng.random() < 0.5:  # Hard light leaves a dark crease between the fingers.
        rounded = as_floats(cv2.erode(mask & ~creases, np.ones((3, 3)))) / np.float32(255)
    sheet[:] = _scaled(sheet, as_floats(1 - soft * np.float32(rng.uniform(0, 0.7))))
    blend(sheet, _scaled(skin, as_floats(0.45 + 0.55 * rounded)), mask)
    return mask


def lit(picture: Image, rng: Random) -> Image:
    """Uneven light, a shadow, glare, a colour cast and the wrong exposure."""
    size_px = (picture.shape[1], picture.shape[0])
    gain = 1 + _clouds(rng, (3, 3), size_px) * np.float32(rng.uniform(0, 0.16))
    if rng.random() < 0.25:
        edge = np.clip(_clouds(rng, (3, 3), size_px) * rng.uniform(2, 25), 0, 1)
        gain *= 1 - edge * np.float32(rng.uniform(0.15, 0.75))
    picture = _scaled(picture, as_floats(gain * np.float32(0.85)))
    if rng.random() < 0.25:
        glare = np.clip(_clouds(rng, (4, 4), size_px) - 0.4, 0, 1) * rng.uniform(60, 215)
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


def photographed(picture: Image, rng: Random, most_blur_px: float) -> Image:
    """Soft focus or sharpening, sensor noise and compression."""
    kind = rng.random()
    if kind < 0.4:
        picture = as_image(cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, most_blur_px)))
    elif kind < 0.55:
        amount = rng.uniform(0.3, 1.2)
        soft = cv2.GaussianBlur(picture, (0, 0), 1.2)
        picture = as_image(cv2.addWeighted(picture, 1 + amount, soft, -amount, 0))
    grain = _noise(rng, *picture.shape[:2]) * np.float32(rng.uniform(0, 2.8) ** 2)
    picture = as_image(cv2.add(picture, grain, dtype=cv2.CV_8U))
    if rng.random() < 0.4:
        _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 90)])
        picture = as_image(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return picture
