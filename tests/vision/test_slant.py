"""Places that were taught under a slanting camera."""

import math

import cv2
import numpy as np
import pytest

from referee.core.inputs import MIDDLE
from referee.vision.framing import as_floats, rectangle, transformed
from referee.vision.layout import Layout
from referee.vision.overhead import Overhead

PLACES_MM = {"red": (160, 90), "blue": (-160, 90), "green": (-160, -90), MIDDLE: (0, 0)}
SIZE_PX, CARD_MM = (768, 480), 88


def camera(tilt_deg):
    """From the table to the frame, at 800 mm."""
    sine, cosine = math.sin(math.radians(tilt_deg)), math.cos(math.radians(tilt_deg))
    lens = np.array([[1000, 0, SIZE_PX[0] / 2], [0, 1000, SIZE_PX[1] / 2], [0, 0, 1]])
    return lens @ [[1, 0, 0], [0, cosine, 0], [0, -sine, 800]]


def card_at(at_mm, to_frame):
    return transformed(rectangle(at_mm, CARD_MM, CARD_MM, 0), to_frame)


def taught(to_frame):
    places = {}
    for pile, at_mm in PLACES_MM.items():
        card = card_at(at_mm, to_frame)
        side_px = cv2.contourArea(card) ** 0.5
        places[pile] = rectangle(card.mean(axis=0), side_px, side_px, 0)
    return Layout(SIZE_PX, places)


@pytest.mark.parametrize("tilt_deg", [0, 20, 40])
def test_near_and_far_cards_are_one_size_in_the_overhead_view(tilt_deg):
    to_frame = camera(tilt_deg)
    overhead = Overhead(taught(to_frame), list(PLACES_MM))
    cards = [overhead.from_frame(card_at(at_mm, to_frame)) for at_mm in PLACES_MM.values()]
    assert [cv2.contourArea(card) ** 0.5 for card in cards] == pytest.approx([40] * 4, rel=0.03)


@pytest.mark.parametrize("sizes_px", [(100,), (100, 104), (100, 400, 30)])
def test_places_that_are_few_in_a_row_or_badly_taught_still_give_a_sound_view(sizes_px):
    piles = (MIDDLE, "red", "blue")[: len(sizes_px)]
    places = {
        pile: rectangle((200 + 150 * number, 240 + number**2), side_px, side_px, 0)
        for number, (pile, side_px) in enumerate(zip(piles, sizes_px, strict=True))
    }
    quad = Layout(SIZE_PX, places).in_perspective(MIDDLE)
    assert abs(quad - as_floats(places[MIDDLE])).max() < 4
