"""The table as if seen from straight above, at the scale that the table's network takes.

Everything in the tracker is measured in this view. It is fixed to the places and not to the frame,
so what is known of the cards still holds after the camera has been moved.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

from referee.vision.framing import (
    NEIGHBOURS,
    TABLE_CARD_PX,
    Corners,
    Floats,
    Image,
    as_floats,
    as_image,
    rectangle,
    transformed,
)
from referee.vision.layout import Frame, Layout

CARD_PX = TABLE_CARD_PX
CELL_PX = 4
"""Arms, faces and change are each kept for squares of this side: about 9 mm."""
BLOCK_PX = 16
"""The network takes views whose sides are multiples of this."""
REACH_PX = 1.75 * CARD_PX
"""How far from the nearest place a card's centre can rest: a pile may spread over 30 cm."""
WATCHED_PX = REACH_PX + 0.45 * CARD_PX
LONGEST_REPLAY_PX = 416

Cells = npt.NDArray[np.bool_]


def widened(cells: Cells) -> Cells:
    return cv2.dilate(cells.view(np.uint8), NEIGHBOURS).view(np.bool_)


def share(cells: Cells, of: Cells) -> float:
    return int(np.count_nonzero(cells & of)) / max(1, int(np.count_nonzero(of)))


def without_specks(cells: Cells) -> Cells:
    return cv2.morphologyEx(cells.view(np.uint8), cv2.MORPH_OPEN, NEIGHBOURS).view(np.bool_)


def without_holes(cells: Cells) -> Cells:
    return cv2.morphologyEx(cells.view(np.uint8), cv2.MORPH_CLOSE, NEIGHBOURS).view(np.bool_)


class Patches:
    """The groups of cells that touch, or nearly."""

    def __init__(self, cells: Cells) -> None:
        self._count, numbers = cv2.connectedComponents(widened(cells).view(np.uint8))
        self._numbers = np.asarray(numbers, np.int32)

    def total(self, cells: Cells, amounts: Floats | None = None) -> Floats:
        """For every cell, how many of ``cells`` its patch has, or the sum of their amounts."""
        return as_floats(np.bincount(self._numbers[cells], amounts, self._count)[self._numbers])


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def part(self, step_px: int = 1) -> tuple[slice, slice]:
        """Its rows and columns in a map with one entry every so many pixels."""
        left, top, right, bottom = self
        return slice(top // step_px, bottom // step_px), slice(left // step_px, right // step_px)

    @property
    def area_px(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, point: complex) -> bool:
        return self.left <= point.real < self.right and self.top <= point.imag < self.bottom


def _sampled(pixels: Image, points: Floats) -> Image:
    """Four of the frame's pixels for each of the result's: far cheaper than averaging them all."""
    no_second_map: Any = None
    dense = cv2.remap(pixels, points, no_second_map, cv2.INTER_NEAREST)
    return as_image(cv2.resize(dense, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


class Overhead:
    def __init__(self, layout: Layout, piles: Sequence[str]) -> None:
        self._anchor = piles[-1]
        anchor = layout.in_perspective(self._anchor)
        to_cards = cv2.getPerspectiveTransform(anchor, rectangle((0, 0), 1, 1, 0))
        # Taught places may still differ in size, so the scale suits their mean.
        sizes = [
            cv2.contourArea(transformed(layout.places[each], to_cards)) ** 0.5 for each in piles
        ]
        self._side_px = side_px = CARD_PX / float(np.mean(sizes))
        self._cards_px = {pile: size * side_px for pile, size in zip(piles, sizes, strict=True)}
        self._anchor_square = rectangle((0, 0), side_px, side_px, 0)
        to_view = cv2.getPerspectiveTransform(anchor, self._anchor_square)
        centres = {
            name: transformed(square, to_view).mean(axis=0)
            for name, square in layout.places.items()
        }
        watched = as_floats([centres[pile] for pile in piles])
        origin = watched.min(axis=0) - WATCHED_PX
        blocks = np.ceil((watched.max(axis=0) + WATCHED_PX - origin) / BLOCK_PX).astype(int)
        self.whole = Box(0, 0, int(blocks[0]) * BLOCK_PX, int(blocks[1]) * BLOCK_PX)
        self.replay_zoom = min(2, LONGEST_REPLAY_PX / max(self.whole))
        self._anchor_square -= origin
        self.places = {name: complex(*(centre - origin)) for name, centre in centres.items()}
        """Every place that is known, watched or not."""
        self._piles = piles
        # The same few cards and trails are asked about several times in every frame.
        self._nearest = lru_cache(maxsize=256)(self._find_the_nearest)
        self.aim(layout)
        cells = self._grid(CELL_PX) @ (1, 1j)
        away_px = np.array([abs(cells - self.places[pile]) for pile in piles])
        in_frame = transformed(self._grid(CELL_PX), self._to_frame)
        in_view = ((in_frame >= 0) & (in_frame < layout.size_px)).all(axis=-1)
        self.watched: Cells = (away_px.min(axis=0) < WATCHED_PX) & in_view
        self._zone_bits = (1 << away_px.argmin(axis=0)) * (away_px.min(axis=0) < REACH_PX)
        self.zones: dict[str, Cells] = {
            pile: self._zone_bits == 1 << number for number, pile in enumerate(piles)
        }
        self.spots: dict[str, Cells] = {
            pile: away_px[number] < CARD_PX / 2 for number, pile in enumerate(piles)
        }

    def _grid(self, step_px: float) -> Floats:
        across, down = (
            (np.arange(round(side / step_px)) + 0.5) * step_px - 0.5 for side in self.whole[2:]
        )
        return as_floats(np.stack(np.meshgrid(across, down), axis=-1))

    def aim(self, layout: Layout) -> None:
        self._to_frame = cv2.getPerspectiveTransform(
            self._anchor_square, layout.in_perspective(self._anchor)
        )
        self.to_view = np.linalg.inv(self._to_frame)
        # Points that are floats, and all inside the frame, take OpenCV's quickest path.
        last_px = as_floats(layout.size_px) - 1
        self._view_points = transformed(self._grid(0.5), self._to_frame).round().clip(0, last_px)
        corners = self._view_points[[0, 0, -1, -1], [0, -1, 0, -1]].astype(int)
        left, top = corners.min(axis=0).clip(0, np.array(layout.size_px) - BLOCK_PX).tolist()
        right, bottom = corners.max(axis=0).clip(BLOCK_PX, layout.size_px).tolist()
        self._part_of_the_frame = Box(left, top, right, bottom)
        frame_px_a_px = layout.card_px(self._anchor) / self._side_px
        self._thinning = scale = min(1.0, self.replay_zoom / frame_px_a_px)
        self.from_thinned = self.to_view @ [[1 / scale, 0, left], [0, 1 / scale, top], [0, 0, 1]]
        points = transformed(self._grid(CELL_PX / 2), np.linalg.inv(self.from_thinned))
        last_px = (as_floats([right - left, bottom - top]) * scale).round() - 1
        self._glance_points = as_floats(points.round().clip(0, last_px))
        self._thinned: Frame | None = None

    def thinned(self, frame: Frame) -> Image:
        """The part of a frame that has the piles in it, with as many pixels as a replay needs.

        A whole frame does not fit in a processor's cache, so the glance shares this one pass over it.
        """
        if self._thinned is None or self._thinned.at_ns != frame.at_ns:
            part, scale = frame.pixels[self._part_of_the_frame.part()], self._thinning
            pixels = cv2.resize(part, None, None, scale, scale, cv2.INTER_NEAREST)
            self._thinned = Frame(frame.at_ns, as_image(pixels))
        return self._thinned.pixels

    def glance(self, frame: Frame) -> Image:
        """A colour for each cell."""
        return _sampled(self.thinned(frame), self._glance_points)

    def view(self, pixels: Image, box: Box) -> Image:
        return _sampled(pixels, self._view_points[Box(*(2 * edge for edge in box)).part()])

    def in_frame(self, corners: Corners) -> Corners:
        return transformed(corners, self._to_frame)

    def from_frame(self, corners: Corners) -> Corners:
        return transformed(corners, self.to_view)

    def _find_the_nearest(self, point: complex) -> str:
        return min(self._piles, key=lambda pile: abs(self.places[pile] - point))

    def card_px_near(self, point: complex) -> float:
        """With taught places and a slanting camera, cards look longer at one than at another."""
        return float(self._cards_px[self._nearest(point)])

    def pile_at(self, point: complex) -> str | None:
        """A card belongs to the nearest place, if any is within reach."""
        pile = self._nearest(point)
        return pile if abs(self.places[pile] - point) < REACH_PX else None

    def piles_in(self, box: Box) -> list[str]:
        """Those whose part of the table it overlaps."""
        bits = int(np.bitwise_or.reduce(self._zone_bits[box.part(CELL_PX)], axis=None))
        return [pile for number, pile in enumerate(self._piles) if bits >> number & 1]

    def cells_under(self, *cards: Corners) -> Cells:
        cells = np.zeros(self.watched.shape, np.uint8)
        for corners in cards:
            in_sixteenths = (((corners + 0.5) / CELL_PX - 0.5) * 16).astype(np.int32)
            cv2.fillConvexPoly(cells, in_sixteenths, 1, shift=4)
        return cells.view(np.bool_)
