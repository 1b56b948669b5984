"""Places that were taught under a slanting camera."""

import math
from itertools import product

import cv2
import numpy as np
import pytest

from referee.core.inputs import MIDDLE
from referee.vision.framing import as_floats, rectangle, transformed
from referee.vision.layout import Layout
from referee.vision.overhead import Overhead

PLACES_MM = {
    "red": (160, 90),
    "blue": (-160, 90),
    "green": (-160, -90),
    "yellow": (160, -90),
    MIDDLE: (0, 0),
}
SIZE_PX, CARD_MM = (768, 480), 88


def camera(tilt_deg):
    """From the table to the frame, at 800 mm."""
    sine, cosine = math.sin(math.radians(tilt_deg)), math.cos(math.radians(tilt_deg))
    lens = np.array([[1000, 0, SIZE_PX[0] / 2], [0, 1000, SIZE_PX[1] / 2], [0, 0, 1]])
    return lens @ [[1, 0, 0], [0, cosine, 0], [0, -sine, 800]]


def card_at(at_mm, to_frame):
    return transformed(rectangle(at_mm, CARD_MM, CARD_MM, 0), to_frame)


def taught(to_frame, turns_deg):
    layout = Layout(SIZE_PX, {})
    for (pile, at_mm), turn_deg in zip(PLACES_MM.items(), turns_deg, strict=True):
        card = rectangle(at_mm, 63, CARD_MM, math.radians(turn_deg))
        layout = layout.with_place(pile, transformed(card, to_frame))
    return layout


def spread_of_sizes(to_frame, to_view):
    cards = [to_view(card_at(at_mm, to_frame)) for at_mm in PLACES_MM.values()]
    sizes = [cv2.contourArea(card) ** 0.5 for card in cards]
    return max(sizes) / min(sizes)


@pytest.mark.parametrize("turn_deg", [0, 90])
@pytest.mark.parametrize("tilt_deg", [0, 20, 40])
def test_near_and_far_cards_are_nearly_one_size_in_the_overhead_view(tilt_deg, turn_deg):
    to_frame = camera(tilt_deg)
    overhead = Overhead(taught(to_frame, [turn_deg] * 5), list(PLACES_MM))
    assert spread_of_sizes(to_frame, overhead.from_frame) < 1.1


@pytest.mark.parametrize("turns_deg", list(product((0, 90), repeat=5)))
def test_cards_that_were_laid_different_ways_make_the_view_no_worse(turns_deg):
    to_frame = camera(30)
    overhead = Overhead(taught(to_frame, turns_deg), list(PLACES_MM))
    as_filmed = spread_of_sizes(to_frame, lambda card: card)
    assert spread_of_sizes(to_frame, overhead.from_frame) < as_filmed + 0.01


@pytest.mark.parametrize("sizes_px", [(100,), (100, 120, 140), (100, 400, 30, 100)])
def test_places_that_are_few_in_a_row_or_badly_taught_still_give_a_sound_view(sizes_px):
    piles = (MIDDLE, "red", "blue", "green")[: len(sizes_px)]
    places = {
        pile: rectangle((200 + 150 * number, 240 + number**2), side_px, side_px, 0)
        for number, (pile, side_px) in enumerate(zip(piles, sizes_px, strict=True))
    }
    quad = Layout(SIZE_PX, places).in_perspective(MIDDLE)
    assert abs(quad - as_floats(places[MIDDLE])).max() < 4
