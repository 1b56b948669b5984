"""The networks. The locator finds uncovered cards in a photo, the table's network finds cards and
arms in play, the hands' network tells arms apart, and the reader names a card.
 ``models/README.md`` describes them.
"""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.core.cards import SUITS, Kind, Rank
from referee.vision import framing
from referee.vision.framing import (
    CARD_IN_CROP,
    NEIGHBOURS,
    Corners,
    Floats,
    Image,
    Points,
    as_floats,
    as_image,
)
from referee.vision.network import Network
from referee.vision.overhead import Cells

LEAST_RANK_CHANCE = 0.97
LEAST_CLEAN_CHANCE = 0.8
"""A card is named only above both of these, in photos and in play alike."""
MAYBE_CLEAN_CHANCE, LEAST_CHANCE_OF_A_CARD = 0.6, 0.2
A_LIKELY_SUIT = 0.2
MOST_SOFTNESS = 2.5
"""A sharp card gives about 1.1. From 2.6 or so, the reader can be certain and wrong."""

CLEAR_VIEW = 0.15
"""The share of a card that may be hidden: about two fingertips."""
MOST_HIDDEN = 0.6
"""Training says nothing of whether an end is clean once more than this is under a hand."""

MOST_HIDDEN_COURT = 0.3
"""Fingers on a plain card can pass for a court's picture."""
_COURTS = (Rank.JACK, Rank.QUEEN, Rank.KING)

CLOSE_CARD_PX, CLOSE_VIEW_PX, CLOSE_HEAT = 62, 112, 0.15
SETTLED_NUDGE_PX = 5.0
_RANKS = list(Rank)
_SUITS = len(Rank) + 1
"""Where the suits start in the reader's answer: after the ranks, and "another pack"."""
_CLEAN = _SUITS + len(SUITS)


@dataclass(frozen=True, slots=True)
class Sighting:
    """Where the locator thinks an uncovered face is."""

    corners: Corners
    heat: float


@dataclass(frozen=True)
class Found:
    """What the table's network makes of a view."""

    sightings: list[Sighting]
    arms: Cells
    faces: Cells
    """The squares of 4 px that are mostly arm, and those that are mostly a card's face."""
    arm_ways: Floats
    """For each square of 8 px, x and y of the way to the shoulder."""


@dataclass(frozen=True)
class ArmCells:
    """What the hands' network says of each square of 8 px that is an arm."""

    centres: Points
    tips: Points
    """Where that arm's fingertips are, even if another hand hides them."""
    moved_mm: Floats
    way_chances: Floats
    """For each of ``ARM_WAYS`` directions, that the shoulder is that way."""


def _softness(crop: Image) -> float:
    """How high the print's edges are, over how much of that they climb in three pixels."""
    print_ = cv2.extractChannel(crop[12:-12, 12:-12], 1)
    height, climb = (
        int(cv2.morphologyEx(print_, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)).max())
        for side in (11, 3)
    )
    return height / max(climb, 1)


@dataclass(frozen=True)
class Reading:
    rank: Kind
    rank_chance: float
    ends_agree: bool
    """Each end alone gives this rank, as it may not with a finger on one."""
    suit_chances: Floats
    clean_chance: float
    """That this is one card, with no other card on it."""
    hidden: float
    """The share of it that is under hands."""
    corners: Corners
    crop: Image
    in_part: bool = False
    """A picture that was named from what showed of it, though the rest may be unlike any yet learnt."""

    @property
    def maybe_a_card(self) -> bool:
        return self.clean_chance >= MAYBE_CLEAN_CHANCE

    @property
    def in_clear_view(self) -> bool:
        return self.clean_chance >= LEAST_CLEAN_CHANCE and self.hidden < CLEAR_VIEW

    @property
    def sure(self) -> bool:
        return self.clean_chance >= LEAST_CLEAN_CHANCE and self.names_a_card

    def may_be(self, rank: Kind, suit_chances: Floats) -> bool:
        """A doubtful reading seldom has both the rank and the suit wrong."""
        return self.rank is rank or bool(self.suit_chances @ suit_chances > A_LIKELY_SUIT)

    def has_plain_ends(self, least_chance: float = LEAST_RANK_CHANCE) -> bool:
        """With no hand near, though it may not pass for one clean card."""
        plain = self.ends_agree and self.rank_chance >= least_chance
        return plain and self.hidden < CLEAR_VIEW and self.softness <= MOST_SOFTNESS

    @cached_property
    def softness(self) -> float:
        return _softness(self.crop)

    @cached_property
    def names_a_card(self) -> bool:
        """The rank is plain, though the card may be badly framed or have another on it."""
        return (
            self.clean_chance >= LEAST_CHANCE_OF_A_CARD
            and self.rank_chance >= LEAST_RANK_CHANCE
            and not (self.rank in _COURTS and self.hidden > MOST_HIDDEN_COURT)
            and self.softness <= MOST_SOFTNESS
        )

    @property
    def confidence(self) -> float:
        return self.rank_chance * self.clean_chance


def _chances(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return as_floats(weights / weights.sum(axis=-1, keepdims=True))


def vote(ranks: Floats) -> tuple[int, float]:
    """The rank that a card's two ends give together, and its chance against all other answers."""
    votes = (ranks + 1e-3).prod(axis=0)
    winner = int(votes[: len(Rank)].argmax())
    chance = float(votes[winner] / votes.sum())
    # An end under fingers can be certain and wrong, so it may not outvote one that says otherwise.
    objection = float(np.delete(ranks, winner, axis=1).max())
    return winner, min(chance, 1 - objection) if objection > 0.5 else chance


def _sigmoid(scores: Floats) -> Floats:
    return as_floats(0.5 + 0.5 * np.tanh(scores / 2))


def _half_axis(cosine: float, sine: float) -> complex:
    """The networks give twice its angle, as a card is the same either way up."""
    return cmath.rect(16 * math.hypot(cosine, sine), math.atan2(sine, cosine) / 2)


def _answer(network: Network, planes: Image) -> Floats:
    short_y, short_x = (-side % 16 for side in planes.shape[:2])
    if short_y or short_x:
        planes = np.pad(planes, ((0, short_y), (0, short_x), (0, 0)), mode="edge")
    return as_floats(network.answer(planes[None])[0])


def _sightings(planes: Floats, least_heat: float) -> list[Sighting]:
    odds = planes[0]
    peaks = odds >= np.maximum(
        cv2.dilate(odds, NEIGHBOURS), math.log(least_heat / (1 - least_heat))
    )
    sightings = []
    for row, column in zip(*(each.tolist() for each in peaks.nonzero()), strict=True):
        log_odds, x, y, *axes = planes[:7, row, column].tolist()
        centre = complex(column + x, row + y) * framing.LOCATOR_STRIDE_PX
        corners = framing.corners_around(centre, _half_axis(*axes[:2]), _half_axis(*axes[2:]))
        if cv2.contourArea(corners) > 100:
            sightings.append(Sighting(corners, 1 / (1 + math.exp(-log_odds))))
    return sorted(sightings, key=lambda sighting: -sighting.heat)


def _by_quarter_cells(planes: Floats) -> Cells:
    """Four planes of log odds, one for each quarter of a cell, as one plane of twice the size."""
    _, rows, columns = planes.shape
    return (planes > 0).reshape(2, 2, rows, columns).transpose(2, 0, 3, 1).reshape(2 * rows, -1)


def straightened(picture: Image, corners: Corners) -> Image:
    """Cut a card out for the reader, averaging pixels first where it is much larger than the crop."""
    length_px = framing.length_of(corners)
    factor = int(np.clip(round(length_px / 125), 1, 8))
    size_px = [side * factor for side in framing.CROP_SIZE_PX]
    warp = cv2.getPerspectiveTransform(corners, as_floats((CARD_IN_CROP + 0.5) * factor - 0.5))
    crop = cv2.warpPerspective(picture, warp, size_px, borderMode=cv2.BORDER_REPLICATE)
    return as_image(cv2.resize(crop, framing.CROP_SIZE_PX, interpolation=cv2.INTER_AREA))


class Recogniser:
    """It keeps no state between calls, so the threads that find hands can share it."""

    def __init__(self) -> None:
        self._locator, self._table = Network("locator"), Network("table")
        self._reader = Network("reader")

    @cached_property
    def _hands(self) -> Network:
        return Network("hands")

    def find_arms(self, view: Image, remembered: Image, just_before: Image) -> ArmCells:
        """For a view from overhead, the table as it was without hands, and the frame before."""
        planes = _answer(self._hands, framing.hands_input(view, remembered, just_before))
        rows, columns = np.nonzero(planes[0] > 0)
        cells = planes[:, rows, columns]
        centres = (columns + 1j * rows + 0.5 + 0.5j) * framing.LOCATOR_STRIDE_PX
        tips = centres + (cells[1] + 1j * cells[2]) * framing.TABLE_CARD_PX
        return ArmCells(centres, tips, np.expm1(cells[3]), _chances(cells[4:].T))

    def locate(self, picture: Image, least_heat: float = 0.25) -> list[Sighting]:
        """Faces 36 to 68 px long, likeliest first."""
        return _sightings(_answer(self._locator, framing.locator_input(picture)), least_heat)

    def look_closer(self, picture: Image, corners: Corners) -> Corners:
        """Where the locator and then the reader put the card that is about here, if they find one.

        The table's network sees a tight pile too coarsely to be sure which edges are the top card's.
        """
        scale, middle_px = CLOSE_CARD_PX / framing.length_of(corners), CLOSE_VIEW_PX / 2
        shift_px = middle_px - scale * corners.mean(axis=0)
        warp = np.column_stack([np.eye(2) * scale, shift_px])
        doubled = cv2.warpAffine(
            picture, 2 * warp, (2 * CLOSE_VIEW_PX,) * 2, borderMode=cv2.BORDER_REPLICATE
        )
        view = as_image(cv2.resize(doubled, (CLOSE_VIEW_PX,) * 2, interpolation=cv2.INTER_AREA))
        for sighting in self.locate(view, CLOSE_HEAT):
            if np.hypot(*(sighting.corners.mean(axis=0) - middle_px)) < 0.4 * CLOSE_CARD_PX:
                found = as_floats((sighting.corners - shift_px) / scale)
                return self._read_once(picture, found)[0].corners
        return corners

    @cached_property
    def _picture_table(self) -> Network:
        return Network("picture-table")

    def survey(
        self, view: Image, remembered: Image, least_heat: float, *, pictures: bool = False
    ) -> Found:
        """For a view from overhead, and the same part of the table as it was, in the same light."""
        planes = _answer(
            self._picture_table if pictures else self._table, framing.table_input(view, remembered)
        )
        arms, faces = _by_quarter_cells(planes[7:11]), _by_quarter_cells(planes[11:15])
        return Found(_sightings(planes, least_heat), arms, faces, planes[15:])

    def read(self, picture: Image, corners: Corners, tries: int = 3) -> Reading:
        """Read a card, moving the corners to where the reader says they are until it is content."""
        reading, nudge_px = self._read_once(picture, corners)
        for _ in range(tries - 1):
            settled = nudge_px < SETTLED_NUDGE_PX and (reading.sure or nudge_px < 1.5)
            if settled or not cv2.isContourConvex(reading.corners):
                break
            reading, nudge_px = self._read_once(picture, reading.corners)
        return reading

    def _read_once(self, picture: Image, corners: Corners) -> tuple[Reading, float]:
        crop = straightened(picture, corners)
        ends = self._reader.answer(framing.reader_input(crop))
        ranks = _chances(ends[:, :_SUITS])
        winner, rank_chance = vote(ranks)
        nudges = ends[:, _CLEAN + 2 :].reshape(4, 2) * framing.NUDGE_UNIT_PX
        nudges[2:] *= -1
        clean, hidden = _sigmoid(ends[:, _CLEAN : _CLEAN + 2]).T
        showing = hidden < MOST_HIDDEN
        from_crop = cv2.getPerspectiveTransform(CARD_IN_CROP, corners)
        reading = Reading(
            rank=_RANKS[winner],
            rank_chance=rank_chance,
            ends_agree=bool(ranks[:, winner].min() > 0.5),
            suit_chances=_chances(ends[:, _SUITS:_CLEAN].sum(axis=0)),
            clean_chance=float(clean[showing].min()) if showing.any() else 0,
            hidden=float(hidden.mean()),
            corners=framing.transformed(as_floats(CARD_IN_CROP + nudges), from_crop),
            crop=crop,
        )
        return reading, float(abs(nudges).max())
