"""Reads every uncovered card in one picture, whatever their size."""

from collections.abc import Iterator
from dataclasses import replace

import cv2

from referee.core.cards import Rank
from referee.vision import framing
from referee.vision.framing import Corners, Image, as_floats, as_image
from referee.vision.recogniser import Reading, Recogniser

LONGEST_SIDE_PX = 2000
"""Larger pictures are shrunk to this, where a card 2% of the picture's length can still be found."""
PYRAMID_STEP = 1.4
"""The locator's sizes span 1.9 times, so every card fits a level with room to spare."""
MARGIN_PX = 16
TOUCHING = 0.2
"""Two uncovered cards cannot overlap, so readings that share more than this are rivals."""
SEARCHED_HEAT, MOST_SEARCHES = 0.45, 40
MOST_SIGHTINGS_A_LEVEL = 80
UNNAMED_HEAT, UNNAMED_CLEAN_CHANCE = 0.55, 0.95
"""A back or a phone stays under these."""


def shrunk(picture: Image, scale: float) -> Image:
    size_px = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return as_image(cv2.resize(picture, size_px, interpolation=smoothing))


def candidates_in(recogniser: Recogniser, picture: Image) -> Iterator[tuple[float, Corners]]:
    level = picture
    while max(level.shape[:2]) >= framing.LOCATOR_CARD_PX[0] + 8:
        padded = framing.with_margin(level, MARGIN_PX)
        back = as_floats(picture.shape[1::-1]) / as_floats(level.shape[1::-1])
        for sighting in recogniser.locate(padded, least_heat=0.15)[:MOST_SIGHTINGS_A_LEVEL]:
            yield sighting.heat, as_floats((sighting.corners - MARGIN_PX + 0.5) * back - 0.5)
        level = shrunk(level, 1 / PYRAMID_STEP)


def overlap(first: Corners, second: Corners) -> float:
    """The share of the smaller card that the two have in common."""
    shared, _ = cv2.intersectConvexConvex(first, second)
    return shared / max(1.0, min(cv2.contourArea(first), cv2.contourArea(second)))


def _beyond_doubt(card: Reading) -> bool:
    """A photo has no next frame to agree with, so its card's two ends must."""
    return card.sure and card.ends_agree


def _merit(card: Reading) -> float:
    """A picture printed on a card can pass for a small card, so the outer one goes first."""
    doubt = 1 if _beyond_doubt(card) else 0.85
    return float(doubt * card.confidence * cv2.contourArea(card.corners) ** 0.25)


def _one_card_each(readings: list[Reading]) -> list[Reading]:
    """Of the readings in one spot, the best stands, unless another as sure names a different rank."""
    kept: list[Reading] = []
    for reading in sorted(readings, key=_merit, reverse=True):
        if all(overlap(reading.corners, other.corners) < TOUCHING for other in kept):
            kept.append(reading)

    def disputed(card: Reading) -> bool:
        # Some of a card's pips can pass for a much smaller card.
        rivals = (
            other
            for other in readings
            if other.sure
            and other.rank is not card.rank
            and cv2.contourArea(other.corners) > cv2.contourArea(card.corners) / 2
        )
        return any(
            overlap(card.corners, other.corners) > TOUCHING
            and other.confidence > card.confidence - 0.02
            for other in rivals
        )

    named = [card for card in kept if _beyond_doubt(card) and not disputed(card)]
    # A joker is any picture in a white frame, so one far smaller than the other cards is a label.
    # Any other rank is a scrap of pattern if it is a fifth of their length.
    largest = max((cv2.contourArea(card.corners) for card in named), default=0)
    return [
        card
        for card in named
        if cv2.contourArea(card.corners) > largest / (4 if card.rank is Rank.JOKER else 25)
    ]


def read_cards(recogniser: Recogniser, picture: Image) -> list[Reading]:
    """The cards that the recogniser is sure of, from left to right."""
    scale = min(1.0, LONGEST_SIDE_PX / max(picture.shape[:2]))
    picture = shrunk(picture, scale)
    candidates = sorted(candidates_in(recogniser, picture), key=lambda candidate: -candidate[0])
    # Any scrap of a picture on white can pass for a joker, so the locator must see a card there too.
    readings = [
        reading
        for heat, at in candidates
        if (reading := recogniser.read(picture, at)).maybe_a_card
        and (heat > SEARCHED_HEAT or reading.rank is not Rank.JOKER)
    ]
    for heat, at in candidates[:MOST_SEARCHES]:
        if heat > SEARCHED_HEAT and all(
            overlap(at, card.corners) < 0.6 for card in readings if _beyond_doubt(card)
        ):
            readings += [
                card
                for pose in framing.poses_near(at)
                if (card := recogniser.read(picture, pose)).sure
            ]
    found = [
        replace(card, corners=as_floats(card.corners / scale)) for card in _one_card_each(readings)
    ]
    return sorted(found, key=lambda card: float(card.corners[:, 0].mean()))


def cards_of_any_pack(recogniser: Recogniser, picture: Image) -> list[Reading]:
    """Those that can be named, or if there are none, whatever is plainly one clean card."""
    likely = (at for heat, at in candidates_in(recogniser, picture) if heat > UNNAMED_HEAT)
    return read_cards(recogniser, picture) or [
        card
        for at in likely
        if (card := recogniser.read(picture, at)).clean_chance > UNNAMED_CLEAN_CHANCE
    ]
