"""Groups the cells that the hands' network marks into hands.

Cells of one hand agree on the way to its shoulder and on where its fingertips are. Neither needs the
cells to touch, so a hand that lies under others is still found from what shows of its arm.
"""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np
import numpy.typing as npt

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

    def lies_over(self, points: Points) -> npt.NDArray[np.bool_]:
        along = (points - self.tip) / self.way / PX_PER_MM
        lengthwise = (along.real > HAND_MM[0]) & (along.real < HAND_MM[1])
        return lengthwise & (abs(along.imag) < HALF_WIDTH_MM)


def _middling(points: Points) -> complex:
    half = len(points) // 2
    return complex(np.partition(points.real, half)[half], np.partition(points.imag, half)[half])


def hands_among(cells: ArmCells) -> list[Hand]:
    """The largest first."""
    ways = cells.way_chances @ _WAYS
    free = abs(ways) > LEAST_AGREEMENT
    ways /= abs(ways) + 1e-9
    hands, least_cos = [], np.cos(SAME_WAY_RAD)
    while np.count_nonzero(free) >= FEWEST_CELLS:
        some = np.flatnonzero(free)[:: 1 + np.count_nonzero(free) // 8, None]
        alike = ((ways * ways[some].conj()).real > least_cos) & (
            abs(cells.tips - cells.tips[some]) < SAME_TIP_PX
        )
        mine = (alike & free)[np.count_nonzero(alike & free, axis=1).argmax()]
        if np.count_nonzero(mine) < FEWEST_CELLS:
            break
        way, tip = cmath.rect(1, cmath.phase(ways[mine].sum())), _middling(cells.tips[mine])
        hand = Hand(tip, way, float(np.median(cells.moved_mm[mine])), cells.centres[mine])
        # The rest of its own arm may misjudge the fingertips, and would pass for a second hand.
        in_line = abs(((cells.centres - tip) / way).imag) < 1.3 * HALF_WIDTH_MM * PX_PER_MM
        free &= ~(mine | (in_line & ((ways / way).real > least_cos)))
        hands.append(hand)
    return hands


def showing_where_they_cross(cells: ArmCells, hand: Hand, other: Hand) -> tuple[float, float]:
    """How many cells look like each, of those that both should be covering."""
    chances = cells.way_chances[hand.lies_over(cells.centres) & other.lies_over(cells.centres)]
    mine, theirs = ((_WAYS / each.way).real for each in (hand, other))
    near = np.cos(2 * np.pi / ARM_WAYS)
    return (
        float(chances[:, (mine > near) & (mine > theirs)].sum()),
        float(chances[:, (theirs > near) & (theirs > mine)].sum()),
    )


def outline_of(hand: Hand, size_px: tuple[int, ...]) -> list[Floats]:
    """Around each part of it that shows."""
    cells = np.zeros([side // LOCATOR_STRIDE_PX for side in size_px[::-1]], np.float32)
    at = hand.cells / LOCATOR_STRIDE_PX
    cells[at.imag.astype(int), at.real.astype(int)] = 1
    smooth = cv2.GaussianBlur(cv2.resize(cells, size_px), (0, 0), LOCATOR_STRIDE_PX / 2)
    parts, _ = cv2.findContours(as_image(smooth > 0.4), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = (part for part in parts if cv2.contourArea(part) > 3 * LOCATOR_STRIDE_PX**2)
    return [as_floats(cv2.approxPolyDP(part, 0.7, closed=True)).reshape(-1, 2) for part in large]
