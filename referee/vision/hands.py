"""Groups the cells that the hands' network marks into hands.

Cells of one hand agree on the way to its shoulder and on where its fingertips are. Neither needs the
cells to touch, so a hand that lies under others is still found from what shows of its arm.
"""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median, median_high

import cv2
import numpy as np

from referee.vision.framing import ARM_WAYS, LOCATOR_STRIDE_PX, Floats, Points, as_floats, as_image
from referee.vision.mat import CARD_MM
from referee.vision.overhead import CARD_PX
from referee.vision.recogniser import ArmCells

PX_PER_MM = CARD_PX / CARD_MM[1]
SAME_WAY_RAD, SAME_TIP_PX = np.radians(14), 60 * PX_PER_MM
"""Each is about twice the network's usual error."""
LEAST_AGREEMENT = 0.85
"""The length of a cell's mean way. One that may be either of two arms has less."""
FEWEST_CELLS = 6
"""Four fingers have about this many."""
HAND_MM, HALF_WIDTH_MM = (15, 190), 33
"""From the fingertips to the wrist, less the gaps between the fingers; and to either side."""

_WAYS = np.exp(2j * np.pi * np.arange(ARM_WAYS) / ARM_WAYS)


@dataclass(frozen=True)
class Hand:
    tip: complex
    way: complex
    """Towards the shoulder, of length 1."""
    moved_mm: float
    """Since the frame before."""
    cells: Points

    def past_mm(self, point: complex) -> complex:
        """How far its fingertips have gone past a point, and (the imaginary part) to one side of it."""
        return (point - self.tip) / self.way / PX_PER_MM


def _middling(points: Points) -> complex:
    return complex(median_high(points.real.tolist()), median_high(points.imag.tolist()))


def hands_among(cells: ArmCells) -> list[Hand]:
    """The largest first."""
    all_ways = cells.way_chances @ _WAYS
    free = np.flatnonzero(abs(all_ways) > LEAST_AGREEMENT)
    all_ways /= abs(all_ways) + 1e-9
    hands, least_cos = [], np.cos(SAME_WAY_RAD)
    while len(free) >= FEWEST_CELLS:
        ways, tips, centres = all_ways[free], cells.tips[free], cells.centres[free]
        some = np.s_[:: 1 + len(free) // 8, None]
        alike = ((ways * ways[some].conj()).real > least_cos) & (
            abs(tips - tips[some]) < SAME_TIP_PX
        )
        mine = alike[alike.sum(axis=1).argmax()]
        if np.count_nonzero(mine) < FEWEST_CELLS:
            break
        way, tip = cmath.rect(1, cmath.phase(ways[mine].sum())), _middling(tips[mine])
        hands.append(Hand(tip, way, median(cells.moved_mm[free[mine]].tolist()), centres[mine]))
        # The rest of its own arm may misjudge the fingertips, and would pass for a second hand.
        in_line = abs(((centres - tip) / way).imag) < 1.3 * HALF_WIDTH_MM * PX_PER_MM
        free = free[~(mine | (in_line & ((ways / way).real > least_cos)))]
    return hands


def showing_where_they_cross(cells: ArmCells, hands: Sequence[Hand]) -> Floats:
    """Of the cells that a row's hand and a column's should both cover, how many look like the row's."""
    tips, ways = np.array([(hand.tip, hand.way) for hand in hands]).T[..., None]
    along_mm = (cells.centres - tips) * (ways.conj() / PX_PER_MM)
    lengthwise = (along_mm.real > HAND_MM[0]) & (along_mm.real < HAND_MM[1])
    covers = lengthwise & (abs(along_mm.imag) < HALF_WIDTH_MM)
    chances = as_floats(covers[:, None] & covers) @ cells.way_chances
    nearness = (_WAYS / ways).real
    the_rows = nearness[:, None] > np.maximum(nearness, np.cos(2 * np.pi / ARM_WAYS))
    return as_floats((chances * the_rows).sum(axis=2))


def outline_of(hand: Hand, size_px: tuple[int, ...]) -> list[Floats]:
    """Around each part of it that shows."""
    cells = np.zeros([side // LOCATOR_STRIDE_PX for side in size_px[::-1]], np.float32)
    at = hand.cells / LOCATOR_STRIDE_PX
    cells[at.imag.astype(int), at.real.astype(int)] = 1
    smooth = cv2.GaussianBlur(cv2.resize(cells, size_px), (0, 0), LOCATOR_STRIDE_PX / 2)
    parts, _ = cv2.findContours(as_image(smooth > 0.4), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = (part for part in parts if cv2.contourArea(part) > 3 * LOCATOR_STRIDE_PX**2)
    return [as_floats(cv2.approxPolyDP(part, 0.7, closed=True)).reshape(-1, 2) for part in large]
