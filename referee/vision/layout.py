"""Where each pile lies in the camera's frame."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

import cv2
import numpy as np

from referee.vision import mat
from referee.vision.framing import (
    Corners,
    Floats,
    Image,
    as_floats,
    length_of,
    rectangle,
    transformed,
)

SMALLEST_CARD_PX, SAME_PLACE_PX = 70, 4
SAME_SHAPE = 0.01
SHRINKS_BY = 1.5
"""The power of its nearness that a card's size goes by: 1 across the picture, and 2 up it."""
FEWEST_FOR_A_SLANT, MOST_UNEXPLAINED = 4, 1 / 3
"""Any three places fit one. The second is a share of the spread of their sizes."""
STEEPEST = 0.1
"""The change of nearness over a card's length: a slant of 45 degrees from 60 cm. More is a bad place."""
DARKEST_LEVEL = 55
"""Of 255. A guess at where noise starts to cost readings."""
SOFTEST_EDGE_CARDS = 0.045
"""The widest that a printed edge may be smeared, in card lengths."""


@dataclass(frozen=True, slots=True)
class Frame:
    at_ns: int
    """The middle of the exposure."""
    pixels: Image
    waiting: int = 0
    """How many later frames are already queued behind it."""

    @property
    def size_px(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


class Fault(Enum):
    TOO_FAR = "The camera is too far away. Lower it until the table fills the picture."
    TOO_DARK = "The table is too dark. Add a lamp."
    BLURRED = "The picture is blurred. Clean the lens, and check the focus or camera.height_m."


@dataclass(frozen=True)
class Layout:
    size_px: tuple[int, int]
    places: Mapping[str, Corners]
    """For each pile, a square on the table around its centre, one card length a side."""
    on_mat: bool = False

    @classmethod
    def of_mat(cls, to_frame: Floats, size_px: tuple[int, int]) -> "Layout":
        side_mm = mat.CARD_MM[1]
        places = {
            pile: transformed(rectangle(at, side_mm, side_mm, 0), to_frame)
            for pile, at in mat.PLACES_MM.items()
        }
        return cls(size_px, places, on_mat=True)

    def with_place(self, pile: str, card: Corners) -> "Layout":
        length_px = length_of(card)
        return Layout(
            self.size_px,
            {**self.places, pile: rectangle(card.mean(axis=0), length_px, length_px, 0)},
        )

    def moved(self, homography: Floats) -> "Layout":
        return Layout(
            self.size_px,
            {pile: transformed(at, homography) for pile, at in self.places.items()},
            self.on_mat,
        )

    def for_frames_of(self, size_px: tuple[int, int]) -> "Layout":
        """The same view at another size keeps its places. A picture of another shape has none."""
        across, down = (new / max(1, old) for new, old in zip(size_px, self.size_px, strict=True))
        if abs(across - down) > SAME_SHAPE * across:
            return Layout(size_px, {})
        places = {pile: as_floats(at * across) for pile, at in self.places.items()}
        return Layout(size_px, places, self.on_mat)

    def is_like(self, other: "Layout") -> bool:
        return self.on_mat == other.on_mat and all(
            pile in other.places and abs(other.places[pile] - at).max() <= SAME_PLACE_PX
            for pile, at in self.places.items()
        )

    def card_px(self, pile: str) -> float:
        return float(cv2.contourArea(self.places[pile]) ** 0.5)

    def in_perspective(self, pile: str) -> Corners:
        """A place as the camera sees a square there. A taught one is kept as a plain square of its size.

        Cards look smaller in step with how near they are to the horizon, so the sizes of all the places
        give the slant. Cards stay squashed by it, but alike all over the table. A card's length also
        depends on how it was turned, so sizes that fit no one slant are not believed.
        """
        square = self.places[pile]
        if self.on_mat or len(self.places) < FEWEST_FOR_A_SLANT:
            return square
        centre = square.mean(axis=0)
        away_px = np.array([each.mean(axis=0) - centre for each in self.places.values()])
        nearness = np.array([self.card_px(each) for each in self.places]) ** (1 / SHRINKS_BY)
        # Places that lie almost in a row say nothing of a slant across it.
        spread_px = away_px - away_px.mean(axis=0)
        steadied = spread_px.T @ spread_px + np.eye(2) * (self.card_px(pile) / 2) ** 2
        nearer_by = nearness / nearness.mean() - 1
        slant = np.linalg.solve(steadied, spread_px.T @ nearer_by)
        if np.std(nearer_by - spread_px @ slant) >= MOST_UNEXPLAINED * np.std(nearer_by):
            return square
        slant *= STEEPEST / max(STEEPEST, np.hypot(*slant) * self.card_px(pile))
        corners_px = square - centre
        return as_floats(centre + corners_px / (1 - corners_px @ slant)[:, None])

    def pile_at(self, point_px: Floats) -> str | None:
        """The pile that a card centred here would touch."""
        for pile, square in self.places.items():
            if np.linalg.norm(square.mean(axis=0) - point_px) < self.card_px(pile):
                return pile
        return None

    def out_of_view(self, piles: Iterable[str]) -> list[str]:
        return [
            pile
            for pile in piles
            if pile not in self.places
            or (self.places[pile] < 0).any()
            or (self.places[pile] > self.size_px).any()
        ]

    def faults(self, pixels: Image) -> list[Fault]:
        if not self.places:
            return [Fault.TOO_DARK] * bool(np.percentile(pixels[::16, ::16], 98) < DARKEST_LEVEL)
        card_px = min(map(self.card_px, self.places))
        x, y, width, height = cv2.boundingRect(np.concatenate(list(self.places.values())).clip(0))
        grey = pixels[y : y + height, x : x + width, 1]
        if card_px < SMALLEST_CARD_PX or not grey.size:
            return [Fault.TOO_FAR]
        scale = SMALLEST_CARD_PX / card_px
        small = as_floats(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        if np.percentile(small, 99.5) < DARKEST_LEVEL:
            return [Fault.TOO_DARK]
        # The height of the strongest edges over their slope is their width.
        height_of_edges = np.percentile(
            cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((9, 9))), 99.8
        )
        slope = np.percentile(
            np.maximum(abs(np.diff(small, axis=0))[:, 1:], abs(np.diff(small))[1:]), 99.9
        )
        blurred = (
            height_of_edges > 40 and height_of_edges > slope * SOFTEST_EDGE_CARDS * SMALLEST_CARD_PX
        )
        return [Fault.BLURRED] * bool(blurred)
