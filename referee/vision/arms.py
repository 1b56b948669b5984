"""The arms over the table, and the seat that each comes from.

The network says, for each cell of an arm, which way the shoulder is. Followed that way, the cell
leads to a point on a circle around the table, and the seat is the one whose place lies in that
direction. So arms that touch or cross are still told apart, and their colour plays no part.
"""

import cmath
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from referee.core.inputs import MIDDLE
from referee.vision.overhead import CARD_PX, CELL_PX
from referee.vision.scene import Scene

SHOULDER_PX = 4.7 * CARD_PX
"""About 41 cm from the middle: just beyond the stacks on the mat."""
PLAINLY_NEARER = 0.5
"""A seat is named only if it is at most this share as far off as the next."""
HOLDING_PX = 0.9 * CARD_PX
"""From a card's centre: its own half, and the fingers that hold it."""


class Seating:
    def __init__(self, middle: complex, places: Mapping[str, complex]) -> None:
        self._middle = middle
        self._ways = {seat: place - middle for seat, place in places.items()}

    @classmethod
    def of(cls, places: Mapping[str, complex], seats: Sequence[str]) -> "Seating | None":
        """None unless every seat's place is known."""
        known = len(seats) > 1 and all(seat in places for seat in seats)
        return cls(places[MIDDLE], {seat: places[seat] for seat in seats}) if known else None

    @staticmethod
    def shoulder(start: complex, way: complex) -> complex:
        """Where a line from a point on the table meets the circle. Both points are from the middle."""
        way /= abs(way) or 1
        ahead_px = (start * way.conjugate()).real
        length_px: float = max(0, ahead_px**2 + SHOULDER_PX**2 - abs(start) ** 2) ** 0.5 - ahead_px
        return start + way * length_px

    def ways_from(self, point: complex) -> dict[str, complex]:
        """Towards each seat's shoulder."""
        return {
            seat: self._middle + way / abs(way) * SHOULDER_PX - point
            for seat, way in self._ways.items()
        }

    def seat_along(self, start: complex, way: complex, taken: Collection[str] = ()) -> str | None:
        """The seat that a line from a point on the table leads to.

        Between two seats it is the nearer, if the other alone is ``taken`` by an arm of its own.
        """
        shoulder = self.shoulder(start - self._middle, way)
        (off_rad, seat), (next_rad, neighbour), *_ = sorted(
            (abs(cmath.phase(shoulder / towards)), seat) for seat, towards in self._ways.items()
        )
        left_over = neighbour in taken and seat not in taken
        return seat if off_rad < PLAINLY_NEARER * next_rad or left_over else None

    def arms_at(self, scene: Scene, point: complex) -> Counter[str]:
        """The seats whose arms are near enough to be holding a card here, with how much of each."""
        rows, columns = np.nonzero(scene.arms[::2, ::2])
        cells = (columns + 1j * rows + 0.25 + 0.25j) * 2 * CELL_PX
        near = abs(cells - point) < HOLDING_PX
        ways = scene.arm_ways[rows[near], columns[near]]
        seats = map(self.seat_along, cells[near].tolist(), ways.tolist())
        return Counter(filter(None, seats))
