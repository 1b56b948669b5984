"""Where a face is, in the overhead view."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2

from referee.vision.framing import Corners, as_floats, length_of, rectangle, turn_of
from referee.vision.overhead import CARD_PX

ASPECT, SHAPELESS, SQUARE = 0.7, 0.85, 0.9
FLAT_AREA_PX = ASPECT * CARD_PX**2
SAME_PLACE_PX, SAME_TURN_DEG = 0.13 * CARD_PX, 12
"""A little more than the network's error for a card that is half under a hand."""


@dataclass(frozen=True, eq=False)
class Pose:
    corners: Corners
    centre: complex
    turn_deg: float
    flatness: float
    """Its area over that of a card lying flat. A card that is being turned over has less."""
    square: bool

    @classmethod
    def of(cls, corners: Corners) -> Self:
        centre = complex(*corners.sum(axis=0).tolist()) / 4
        turn_deg = math.degrees(turn_of(corners))
        area_px = cv2.contourArea(corners)
        square = area_px > SQUARE * length_of(corners) ** 2
        return cls(corners, centre, turn_deg, area_px / FLAT_AREA_PX, square)

    @cached_property
    def lying_flat(self) -> "Pose":
        """At a card's own size. The network draws one far too small when unsure how it is turned."""
        centre = as_floats([self.centre.real, self.centre.imag])
        if self.flatness > SHAPELESS:
            return Pose.of(as_floats(centre + (self.corners - centre) / self.flatness**0.5))
        return Pose.of(rectangle(centre, ASPECT * CARD_PX, CARD_PX, math.radians(self.turn_deg)))

    def moved_to(self, other: "Pose") -> "Pose":
        """With its own size and turn, which the reader gives better than the network does."""
        by = other.centre - self.centre
        return Pose.of(as_floats(self.corners + as_floats([by.real, by.imag])))

    def distance_px(self, other: "Pose") -> float:
        return abs(self.centre - other.centre)

    def twist_deg(self, other: "Pose") -> float:
        """A card is the same either way up, and a square one on its side too."""
        period_deg = 90 if self.square and other.square else 180
        return abs((self.turn_deg - other.turn_deg + period_deg / 2) % period_deg - period_deg / 2)

    def is_near(self, other: "Pose", slack: float = 1) -> bool:
        return (
            self.distance_px(other) < slack * SAME_PLACE_PX
            and self.twist_deg(other) < slack * SAME_TURN_DEG
        )
