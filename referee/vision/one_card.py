"""Finds cards of any pack in a photo, by their outline alone."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.vision.edges import snapped
from referee.vision.framing import (
    Corners,
    Image,
    apart_px,
    as_floats,
    aspect_of,
    length_of,
    rectangle,
    rectangle_around,
    scaled,
)
from referee.vision.photos import open_photo
from referee.vision.recogniser import Reading, Recogniser, straightened
from referee.vision.stills import TOUCHING, candidates_in, overlap, shrunk

SEARCH_SIDE_PX = 900
MOST_TRIED, LEAST_CLEAN_CHANCE = 16, 0.03
SMALLEST_SHARE = 0.03
"""Of a teaching photo. Anything smaller is part of a picture."""
HALF = (0.35, 0.62)
"""The share of a card that the framing of one end covers."""
WHOLE, OVERSHOT = 0.9, 0.75
"""Shares of a framing that are in the photo. Between them, it is cut back to the photo's edge."""
BORDER = 0.1
"""How much larger a card is than its print."""
SOFTEST = 2.0
"""Sharp photos give 1.0 to 1.4."""
CARD_SHAPED, BUSY = 1.52, 45
"""A scan is longer than a camera's picture, and has more contrast than a table."""
WIDESCREEN = 1.7
FILLS_A_SCAN, LARGEST_PIP = 0.6, 0.18
"""Shares of a scan."""


def _four_sided_shapes(picture: Image) -> list[Corners]:
    """For cards that the locator is unsure how to turn, as it is of square ones.

    A white border on a white table has no edge, so the first shape is all the large print together.
    """
    small = shrunk(picture, scale := min(1.0, 320 / max(picture.shape[:2])))
    edges = cv2.dilate(
        cv2.Canny(cv2.GaussianBlur(small, (0, 0), 1.2), 30, 80), np.ones((2, 2), np.uint8)
    )
    large = [
        as_floats(contour / scale)
        for contour in cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        if cv2.contourArea(contour) > SMALLEST_SHARE * edges.size
    ]
    if not large:
        return []
    printed = rectangle_around(np.concatenate(large))
    shapes = [scaled(printed, 1 + BORDER)]
    for contour in large:
        around = rectangle_around(contour)
        if cv2.contourArea(contour) > 0.85 * cv2.contourArea(around):
            shapes.append(around)
    return shapes


def halves_joined(framings: list[Corners]) -> list[Corners]:
    """The line across a double-ended card can make each end pass for a card. The best filled go first."""
    wholes = []
    for pair in combinations(framings, 2):
        whole = rectangle_around(np.concatenate(pair))
        shares = [cv2.contourArea(half) / max(1.0, cv2.contourArea(whole)) for half in pair]
        if all(HALF[0] < share < HALF[1] for share in shares):
            wholes.append((sum(shares) - min(shares) * overlap(*pair), whole))
    return [whole for _, whole in sorted(wholes, key=lambda each: -each[0])[:MOST_TRIED]]


def _the_whole_of(picture: Image) -> Corners:
    height, width = picture.shape[:2]
    on_its_side = np.pi / 2 * (width > height)
    return rectangle((width / 2, height / 2), min(height, width), max(height, width), on_its_side)


def _share_in(picture: Image, corners: Corners) -> float:
    if not cv2.isContourConvex(corners):
        return 0
    shared_px, _ = cv2.intersectConvexConvex(corners, _the_whole_of(picture))
    return shared_px / max(1.0, cv2.contourArea(corners))


def _cut_back(picture: Image, card: Reading) -> Reading:
    """Where a card runs off the photo, the reader takes the smeared edge for more of it."""
    if _share_in(picture, card.corners) > WHOLE:
        return card
    corners = as_floats(np.clip(card.corners, 0, picture.shape[1::-1]))
    return replace(card, corners=corners, crop=straightened(picture, corners))


def possible_cards(recogniser: Recogniser, picture: Image) -> list[Reading]:
    """Every framing that may be a card, the cleanest first. Several may be of one card."""
    located = sorted(candidates_in(recogniser, picture), key=lambda each: -each[0])[:MOST_TRIED]
    poses = [
        *(at for _, at in located),
        *_four_sided_shapes(picture)[:MOST_TRIED],
        _the_whole_of(picture),
    ]

    def roughly(poses: list[Corners]) -> list[Reading]:
        read = (recogniser.read(picture, pose, tries=3) for pose in poses)
        return [each for each in read if cv2.isContourConvex(each.corners)]

    roughs = roughly(poses)
    # Half a card is seldom a clean one, so the unclean are joined too.
    roughs += roughly(halves_joined([each.corners for each in roughs]))
    readings: list[Reading] = []
    for rough in (each for each in roughs if each.clean_chance >= LEAST_CLEAN_CHANCE):
        corners, _ = snapped(picture, rough.corners)
        corners, plainness = snapped(picture, corners)
        if all(apart_px(corners, other.corners) > 0.04 * length_of(corners) for other in readings):
            card = recogniser.read(picture, corners, tries=1)
            likelihood = max(card.clean_chance, rough.clean_chance / 2) * (0.4 + 0.6 * plainness**2)
            readings.append(replace(card, corners=corners, clean_chance=likelihood))
    whole_cards = (
        _cut_back(picture, card) for card in readings if _share_in(picture, card.corners) > OVERSHOT
    )
    return sorted(whole_cards, key=lambda card: -card.clean_chance)


def _printed_frame_of_a_scan(picture: Image, framings: list[Reading]) -> list[Reading]:
    """The framing that fills it, if no clean one is more than a pip. With no edges, it seldom seems clean."""
    short_px, long_px = sorted(picture.shape[:2])
    shares = [(card, cv2.contourArea(card.corners) / (short_px * long_px)) for card in framings]
    filling = [card for card, share in shares if share > FILLS_A_SCAN]
    rivals = [card for card, share in shares if card.maybe_a_card and share > LARGEST_PIP]
    return filling[:1] if CARD_SHAPED < long_px / short_px < WIDESCREEN and not rivals else []


def search_size(pixels: Image) -> tuple[Image, float]:
    scale = min(1.0, SEARCH_SIDE_PX / max(pixels.shape[:2]))
    return shrunk(pixels, scale), scale


def the_card_in(recogniser: Recogniser, path: Path) -> tuple[Image, float]:
    """The one whole card in a teaching photo, straightened, and its true width over its length."""
    picture, _ = search_size(open_photo(path)[0])
    height, width = picture.shape[:2]
    frame = _the_whole_of(picture)

    def area(card: Reading) -> float:
        return float(cv2.contourArea(card.corners))

    def merit(card: Reading) -> float:
        """A picture's own frame can pass for a card, so the outer one goes first."""
        return float(card.clean_chance * area(card) ** 0.3)

    framings = possible_cards(recogniser, picture)
    cards = _printed_frame_of_a_scan(picture, framings) or [
        card
        for card in framings
        if card.clean_chance > 0.15 and area(card) > SMALLEST_SHARE * height * width
    ]
    cut_to_the_card = max(height, width) > CARD_SHAPED * min(height, width) and picture.std() > BUSY
    if cut_to_the_card and not any(area(card) > 0.1 * height * width for card in cards):
        return straightened(picture, frame), aspect_of(frame)
    if not cards or (card := max(cards, key=merit)).crop[16:-16, 16:-16].std(axis=(0, 1)).max() < 3:
        raise RefereeError(
            f"{path}: I cannot find a whole card here. Take it again, from above and closer."
        )
    if any(
        other.maybe_a_card
        and area(other) > 0.7 * area(card)
        and overlap(other.corners, card.corners) < TOUCHING
        and _share_in(picture, other.corners) > 0.99
        for other in cards
    ):
        raise RefereeError(f"{path}: there are two cards here. Take one card a photo.")
    if card.softness > SOFTEST:
        raise RefereeError(f"{path}: this is blurred. Take it again, with the camera still.")
    return card.crop, aspect_of(card.corners)
