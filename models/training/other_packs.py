"""Cards that are not French-suited: the locator must find them, and the reader must name none."""

from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from models.training import art, glyphs, surroundings
from models.training.art import Colour, any_colour, flat, stamp, stamp_clip
from models.training.faces import (
    LENGTH_PX,
    MIDDLE,
    PIP_PLACES,
    WIDTH_PX,
    Face,
    both_ends,
    court_figure,
    frame,
    paper_colour,
    writing,
)
from models.training.glyphs import sized
from referee.vision.framing import Image, as_image

_NUMBERS = [str(number) for number in range(1, 13)]


class Mix(NamedTuple):
    """How often each sort is drawn."""

    regional: int
    pictured: int
    numbered: int
    shapes: int
    borderless: int


def _suit_sign(rng: Random) -> Image:
    """An acorn, a bell, a cup or a coin is anything in several colours. So is a shaded leaf."""
    if rng.random() < 0.8:
        return art.clip(rng)
    outline = sized(glyphs.pip(rng.choice("SH"), rng), 64, 64)
    sign = flat(64, 64, rng.choice(((50, 130, 40), (40, 170, 220), (60, 150, 60))))
    sign[:, 32:] = any_colour(rng, 0, 200)
    return np.dstack([sign, outline])


def _put(card: Image, sign: Image, x_px: float, y_px: float, size_px: tuple[float, float]) -> None:
    sign = sized(sign, *size_px)
    stamp(card, sign[..., 3].copy(), x_px, y_px, sign[..., :3].copy())


def _suit_signs(card: Image, sign: Image, rng: Random) -> None:
    if rng.random() < 0.5:
        places = rng.choice(PIP_PLACES[rng.choice(list(PIP_PLACES))])
        size_px = (rng.uniform(18, 48), rng.uniform(30, 62))
    else:  # Two crowded columns on a stem.
        rows = rng.randint(3, 6)
        places = [(x, 2 * row / (rows - 1) - 1) for x in (-1, 1) for row in range(rows)]
        size_px = (rng.uniform(26, 46), rng.uniform(130, 200) / rows)
        if rng.random() < 0.6:
            stamp_clip(card, rng, *MIDDLE, (rng.uniform(4, 20), 160))
    reach_x, reach_y = rng.uniform(20, 34), rng.uniform(50, 70)
    for x, y in places:
        way_up = sign[::-1] if y > 0 and len(places) % 2 else sign
        _put(card, way_up, MIDDLE[0] + x * reach_x, MIDDLE[1] + y * reach_y, size_px)


def _regional(card: Image, rng: Random) -> None:
    """German, Spanish and Italian packs: a ruled frame, and a small index or none."""
    sign, is_court, ink = _suit_sign(rng), rng.random() < 0.5, any_colour(rng, 0, 70)
    x_px, y_px = rng.uniform(5, 16), rng.uniform(5, 16)
    if is_court:
        if rng.random() < 0.3:
            panel = card[18:-18, 18:-18]
            figure = sized(court_figure(rng, "SK"), *panel.shape[1::-1])
            panel[:] = cv2.multiply(panel, figure, scale=1 / 255)
        else:
            for _ in range(rng.randint(1, 3)):
                stamp_clip(card, rng, *MIDDLE, (rng.uniform(50, 120), rng.uniform(140, 185)))
        _put(card, sign, rng.choice((36, 114)), rng.uniform(32, 70), (32, rng.uniform(30, 60)))
        if rng.random() < 0.4:
            card[LENGTH_PX // 2 :] = card[: LENGTH_PX // 2][::-1, ::-1]
    else:
        _suit_signs(card, sign, rng)
    if rng.random() < 0.8:
        frame(card, x_px, y_px, ink, 1)
    if rng.random() < 0.2:
        return
    text = rng.choice([*"OUOUKA", "10", "11", "12"] if is_court else _NUMBERS)
    height_px = rng.uniform(8, 17)
    letter = glyphs.typeset(text, glyphs.any_font(rng), rng.choice((0, 0, 1)))
    letter = sized(letter, height_px * rng.uniform(0.45, 0.8) * len(text) ** 0.7, height_px)
    x_px, y_px = rng.uniform(8, 20), rng.uniform(12, 24)
    with_sign = rng.random() < 0.5
    for at_x in (x_px, WIDTH_PX - x_px)[: rng.randint(1, 2)]:
        both_ends(card, letter, at_x, y_px, ink)
        if with_sign and text in "OU":  # An Ober or an Unter of hearts is no French card.
            heart = sized(glyphs.pip(rng.choice("HS"), rng), 10, 11)
            both_ends(card, heart, at_x, y_px + 15, rng.choice(((40, 30, 200), (50, 120, 40))))
        elif with_sign:
            _put(card, sign, at_x, y_px + 15, (10, 11))
            _put(card, sign, WIDTH_PX - at_x, LENGTH_PX - y_px - 15, (10, 11))
    if rng.random() < 0.3:
        numeral = sized(glyphs.typeset("X", glyphs.any_font(rng)), 11, 12)
        both_ends(card, numeral, MIDDLE[0], y_px + 6, ink)


def _panel(card: Image, rng: Random) -> None:
    """A coloured or pictured ground, inside a border or to the very edge."""
    edge_px = rng.choice((0, rng.randint(4, 16), rng.randint(4, 16)))
    if rng.random() < 0.25:
        card[:] = rng.choice(((25, 25, 25), any_colour(rng)))
    panel = card[edge_px : LENGTH_PX - edge_px, edge_px : WIDTH_PX - edge_px]
    panel[:] = any_colour(rng)
    if rng.random() < 0.25:
        scenery = surroundings.table(rng, *panel.shape[1::-1])
        panel[:] = cv2.addWeighted(panel, 0.6, scenery, 0.4, 0)


def _numbered(card: Image, rng: Random) -> None:
    """One large figure in an oval, and again in two corners."""
    _panel(card, rng)
    white: Colour = (245, 245, 245)
    radii = (rng.randint(45, 65), rng.randint(55, 88))
    cv2.ellipse(card, (75, 105), radii, rng.uniform(0, 35), 0, 360, white, rng.choice((-1, -1, 4)))
    figure = glyphs.typeset(rng.choice([*"0123456789", "+2", "+4"]), glyphs.any_font(rng), 2)
    stamp(card, sized(figure, 45, 70), *MIDDLE, any_colour(rng, 0, 220))
    both_ends(card, sized(figure, 15, 22), 24, 28, white)


def _shapes(card: Image, rng: Random) -> None:
    count, ink = rng.randint(1, 3), any_colour(rng, 0, 200)
    shape = sized(rng.choice((art.clip(rng)[..., 3].copy(), glyphs.pip("D", rng))), 100, 44)
    if rng.random() < 0.5:
        shape = as_image(cv2.morphologyEx(np.pad(shape, 3), cv2.MORPH_GRADIENT, np.ones((4, 4))))
    for place in range(count):
        stamp(card, shape, MIDDLE[0], MIDDLE[1] + (place - (count - 1) / 2) * 58, ink)


def _pictured(card: Image, rng: Random) -> None:
    if rng.random() < 0.65:
        _panel(card, rng)
    elif rng.random() < 0.5:
        frame(card, rng.uniform(3, 12), rng.uniform(3, 12), any_colour(rng), rng.randint(1, 5))
    for _ in range(rng.randint(1, 2)):
        stamp_clip(card, rng, *MIDDLE, (rng.uniform(70, 130), rng.uniform(100, 180)))
    if rng.random() < 0.4:
        writing(card, rng, MIDDLE[0], rng.choice((20, 190)), 80, any_colour(rng, 0, 90))


def _borderless(card: Image, rng: Random) -> None:
    card[:] = any_colour(rng, 0, rng.choice((70, 130, 255)))
    for _ in range(rng.randint(1, 3)):
        stamp_clip(card, rng, *MIDDLE, (rng.uniform(60, 130), rng.uniform(80, 180)))


def draw_other_face(rng: Random, mix: Mix) -> Face:
    card = flat(LENGTH_PX, WIDTH_PX, paper_colour(rng))
    draw = rng.choices((_regional, _pictured, _numbered, _shapes, _borderless), mix)[0]
    draw(card, rng)
    aspect = rng.uniform(0.53, 0.72)
    if draw in (_pictured, _borderless):
        aspect = rng.choice((1, 1, rng.uniform(0.5, 0.85), 0.7))
    corner_px = rng.choice((1, 8, 8, 12, 30)) if draw is _pictured else rng.randint(4, 14)
    return Face(card, None, corner_px=corner_px, other_pack=True, aspect=aspect)
