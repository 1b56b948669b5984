"""What is known of a pile's top card, and whether a card just read is that one or another."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from referee.core.cards import Rank
from referee.core.units import ms
from referee.vision import windows
from referee.vision.flight import Flight
from referee.vision.framing import Corners, Floats, Image, apart_px, as_floats, twist_deg
from referee.vision.recogniser import Reading
from referee.vision.windows import CARD_PX, centre_of, distance_px

SAME_PLACE_PX, BESIDE_PX = 0.12 * CARD_PX, 0.2 * CARD_PX
ANOTHER_SUIT, SAME_SUIT = 0.05, 0.995
ROUGHLY_ALIKE, EXACTLY_ALIKE = 0.9, 0.968
TILE_PX, LAST_TWIST_DEG = 36, 22
SOONEST_NEXT_CARD_NS = ms(330)


@dataclass
class Top:
    corners: Corners
    reading: Reading | None
    look: Floats
    played_ns: int
    checked: bool
    """Seen with nothing moving, so most likely with no finger on it."""
    hidden_ns: int | None = None
    """Since when it has been out of sight, so that it must be read again."""

    @property
    def centre(self) -> Floats:
        return centre_of(self.corners)

    def compare(self, view: Image) -> tuple[bool, bool]:
        return windows.compare(view, self.corners, self.look)

    def is_near(self, corners: Corners) -> bool:
        return distance_px(centre_of(corners), self.centre) < BESIDE_PX

    def shares_a_centre_with(self, corners: Corners) -> bool:
        return distance_px(centre_of(corners), self.centre) < SAME_PLACE_PX

    def is_turned_like(self, corners: Corners) -> bool:
        """Within the little that a card twists at the end of its flight."""
        return abs(twist_deg(corners, self.corners)) < LAST_TWIST_DEG

    def lies_at(self, corners: Corners) -> bool:
        return apart_px(self.corners, corners) < SAME_PLACE_PX

    @property
    def resting_place(self) -> Floats | None:
        """None for a card that was only glimpsed in flight."""
        return self.centre if self.reading or self.checked else None

    def is_plainly(self, fresh: "Top", *, twins: bool) -> bool:
        """Whether this is the card just read, however that came. ``twins``: the pack repeats cards."""
        if self.hidden_ns is None and self.lies_at(fresh.corners):
            return True
        chance = _same_card_chance(fresh.reading, self.reading)
        if not fresh.checked:  # It is weighed again when the hand has gone.
            return chance >= 0.5
        return chance > SAME_SUIT and not twins and not self._looks_unlike(fresh, ROUGHLY_ALIKE)

    def is_covered_by(self, fresh: "Top", flight: Flight | None) -> bool:
        """Whether the card just read is another, given how it came."""
        if flight and flight.came_in(self.resting_place):
            return (
                flight.first_seen_ns > self.played_ns + SOONEST_NEXT_CARD_NS
                or not self._reads_as(fresh)
            )
        if self.reading is None or fresh.reading is None:
            return self.checked and flight is not None and not windows.alike(fresh.look, self.look)
        if not self._reads_as(fresh):
            # With the same print in the same place, a card read through fingers was misread.
            return self.checked or flight is not None
        chance = _same_card_chance(fresh.reading, self.reading)
        return chance < ANOTHER_SUIT and self._looks_unlike(fresh, EXACTLY_ALIKE)

    def _looks_unlike(self, fresh: "Top", likeness: float) -> bool:
        """An ornate ace can read as either black suit, so the pictures have the last word."""
        old, new = self.reading, fresh.reading
        return bool(
            old
            and new
            and self.checked
            and fresh.checked
            and _likeness(old.crop, new.crop) < likeness
        )

    def _reads_as(self, fresh: "Top") -> bool:
        """In rank and colour, which are surer than the suit."""
        old, new = self.reading, fresh.reading
        if old is None or new is None:
            return True
        return old.rank is new.rank and (old.is_red == new.is_red or old.rank is Rank.JOKER)


def _likeness(first: Image, second: Image) -> float:
    """The correlation of two crops, either way up, with each tile free to shift a little."""
    print_, other = (
        as_floats(cv2.GaussianBlur(crop[..., 1], (3, 3), 0)) for crop in (first, second)
    )

    def one_way(way_up: Floats) -> float:
        fits, weights = [], []
        for y, x in product((10, 46, 82), (11, 49)):
            tile = np.ascontiguousarray(way_up[y : y + TILE_PX, x : x + TILE_PX])
            room = other[y - 5 : y + TILE_PX + 5, x - 5 : x + TILE_PX + 5]
            fits.append(cv2.matchTemplate(room, tile, cv2.TM_CCOEFF_NORMED).max())
            weights.append(tile.var() + 1)
        return float(np.average(fits, weights=weights))

    return max(one_way(print_), one_way(print_[::-1, ::-1]))


def _same_card_chance(first: Reading | None, second: Reading | None) -> float:
    if first is None or second is None or first.rank is not second.rank:
        return 0
    return 0.5 if first.rank is Rank.JOKER else float(first.suit_chances @ second.suit_chances)


def is_uncovered(fresh: Top, under: Iterable[Top]) -> bool:
    """Whether it is an earlier card, still where it was played."""
    return any(
        _same_card_chance(fresh.reading, earlier.reading) > ANOTHER_SUIT
        and earlier.lies_at(fresh.corners)
        for earlier in under
    )
