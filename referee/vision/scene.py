"""How the table looks now: its picture, and where there are arms and faces on it.

Running the network over the whole table for every frame would cost more than a Pi has. So a cheap
glance finds the cells that differ from when they were last looked at, and only boxes around those
go to the network. Everywhere else, the last answer still holds.

The network is also shown the table as it is remembered, without hands or unexplained cards. That
parts an arm from a table of its own colour, and a new card from the white ones beneath it. The
memory takes in each card as it is explained, and anything else that lies still and is not an arm.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from referee.core.units import ms
from referee.vision.framing import Corners, Image, as_floats, as_image
from referee.vision.layout import Frame
from referee.vision.overhead import BLOCK_PX, CELL_PX, Box, Cells, Overhead, widened
from referee.vision.recogniser import Recogniser, Sighting

CHANGED_SHARE, CHANGED_LEVELS = 0.12, 8
"""A cell has changed by more than this share of its brightness, plus this much for sensor noise."""
FEWEST_CHANGED_CELLS = 3
"""In a block of sixteen. One or two are noise, or the edge of a shadow."""
CONTEXT_PX = 8
"""The rim of a box, where the network sees too little around to be believed."""
SMALLEST_BOX_PX = 64
LEAST_HEAT = 0.3
STILL_FOR_NS = ms(300)


def _grown(start_px: int, end_px: int, limit_px: int) -> tuple[int, int]:
    side_px = min(limit_px, max(SMALLEST_BOX_PX, end_px - start_px + 2 * CONTEXT_PX))
    start_px = (start_px + end_px - side_px) // 2 // CONTEXT_PX * CONTEXT_PX
    start_px = min(max(0, start_px), limit_px - side_px)
    return start_px, start_px + side_px


class Scene:
    def __init__(self, overhead: Overhead, recogniser: Recogniser) -> None:
        self.overhead, self._recogniser = overhead, recogniser
        rows, columns = overhead.watched.shape
        self.picture: Image = np.zeros((rows * CELL_PX, columns * CELL_PX, 3), np.uint8)
        self.arms: Cells = np.zeros((rows, columns), np.bool_)
        self.faces: Cells = np.zeros((rows, columns), np.bool_)
        self.arm_ways = np.zeros((rows // 2, columns // 2), np.complex64)
        self.glance: Image = np.zeros((rows, columns, 3), np.uint8)
        self._looked_at = self.glance.copy()
        """Each cell's colour when the network last saw it."""
        self._looked_light = np.ones((rows, columns), np.float32)
        self._changed: Cells = np.zeros((rows, columns), np.bool_)
        self._remembered_glance = np.zeros((rows, columns), np.float32)
        self._remembered: Image = self.picture.copy()
        self._remembered_light = np.zeros((rows, columns), np.float32)
        """The light in which each cell was remembered. It is 0 for one that never has been."""
        self._light = 1.0
        self._changed_ns = np.zeros((rows, columns), np.int64)
        self._fresh: Cells = np.zeros((rows, columns), np.bool_)
        """Cells that have changed since they were remembered."""

    def forget(self) -> None:
        """Look at everything afresh."""
        self._looked_at[:] = self._remembered_light[:] = 0

    def _remember(self, cells: Cells) -> None:
        x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
        if not width:
            return
        box = Box(*(CELL_PX * edge for edge in (x, y, x + width, y + height)))
        mask = cv2.resize(
            cells[box.part(CELL_PX)].view(np.uint8),
            None,
            fx=CELL_PX,
            fy=CELL_PX,
            interpolation=cv2.INTER_NEAREST,
        )
        cv2.copyTo(self.picture[box.part()], mask, self._remembered[box.part()])
        self._remembered_light[cells], self._fresh[cells] = self._looked_light[cells], False
        self._remembered_glance[cells] = self._looked_at[cells][:, 1] + np.float32(4)

    def remember_card(self, corners: Corners) -> None:
        self._remember(widened(self.overhead.cells_under(corners)) & ~widened(self.arms))

    def remember_what_is_still(self, now_ns: int, unexplained: Iterable[Corners]) -> None:
        still = self._fresh & (self._changed_ns < now_ns - STILL_FOR_NS) & ~widened(self.arms)
        if still.any():
            self._remember(still & ~widened(self.overhead.cells_under(*unexplained)))

    def _as_remembered(self, box: Box) -> Image:
        """In today's light."""
        then = self._remembered_light[box.part(CELL_PX)]
        if not then.all():
            never = np.zeros_like(self._fresh)
            never[box.part(CELL_PX)] = then == 0
            self._remember(never)
        gain = cv2.resize(
            self._light / then, None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST
        )
        return as_image(
            cv2.multiply(self._remembered[box.part()], cv2.merge([gain] * 3), dtype=cv2.CV_8U)
        )

    def _follow_the_light(self) -> None:
        """The exposure and the mains' flicker change every cell alike, and most of the view is table."""
        some = np.s_[::3, ::3]
        known = (self._remembered_light[some] > 0) & ~self.arms[some]
        if known.any():
            then = self._remembered_glance[some][known] / self._remembered_light[some][known]
            ratios = (self.glance[some][known][:, 1] + np.float32(4)) / then
            self._light = float(np.partition(ratios, ratios.size // 2)[ratios.size // 2])

    def _changed_blocks(self) -> Image:
        gain = cv2.merge([self._light / self._looked_light] * 3)
        expected = cv2.multiply(self._looked_at, gain, dtype=cv2.CV_8U)
        allowed = cv2.convertScaleAbs(expected, alpha=CHANGED_SHARE, beta=CHANGED_LEVELS)
        excess = cv2.subtract(cv2.absdiff(self.glance, expected), allowed)
        changed = self._changed = (
            cv2.transform(excess, np.ones((1, 3))) > 0
        ) & self.overhead.watched
        side = BLOCK_PX // CELL_PX
        counts = cv2.resize(
            changed * np.uint8(side**2),
            None,
            fx=1 / side,
            fy=1 / side,
            interpolation=cv2.INTER_AREA,
        )
        return as_image(counts >= FEWEST_CHANGED_CELLS)

    def boxes_to_look_at(
        self, pixels: Image, cards: Iterable[Corners], wanted: Iterable[Corners]
    ) -> list[Box]:
        """Around what has changed, and around ``wanted``. None cuts through one of ``cards``."""
        self.glance = self.overhead.glance(pixels)
        self._follow_the_light()
        blocks = self._changed_blocks()

        def blocks_of(corners: Corners) -> tuple[slice, slice]:
            x, y, width, height = cv2.boundingRect(corners)
            left, top = max(0, x + CELL_PX), max(0, y + CELL_PX)
            right, bottom = (max(0, end + BLOCK_PX - CELL_PX) for end in (x + width, y + height))
            return Box(left, top, right, bottom).part(BLOCK_PX)

        touched = (
            [part for part in map(blocks_of, cards) if blocks[part].any()] if blocks.any() else []
        )
        for part in (*touched, *map(blocks_of, wanted)):
            blocks[part] = 1
        if not blocks.any():
            return []
        boxes = [
            self._around(*patch[:4])
            for patch in cv2.connectedComponentsWithStats(blocks)[2][1:].tolist()
        ]
        around_all = self._around(*cv2.boundingRect(blocks))
        return boxes if sum(box.area_px for box in boxes) < around_all.area_px else [around_all]

    def _around(self, column: int, row: int, columns: int, rows: int) -> Box:
        """The box to give the network for these blocks."""
        whole = self.overhead.whole
        left, right = _grown(column * BLOCK_PX, (column + columns) * BLOCK_PX, whole.right)
        top, bottom = _grown(row * BLOCK_PX, (row + rows) * BLOCK_PX, whole.bottom)
        return Box(left, top, right, bottom)

    def within(self, box: Box, rim_px: int) -> Box:
        """The box less its rim, except where it meets the edge of the view."""
        whole = self.overhead.whole
        return Box(
            *(
                edge + way * rim_px * (edge != end)
                for edge, end, way in zip(box, whole, (1, 1, -1, -1), strict=True)
            )
        )

    def look(self, frame: Frame, box: Box) -> list[Sighting]:
        """Bring a box up to date, and give the uncovered faces that are centred well inside it."""
        view = self.picture[box.part()] = self.overhead.view(frame.pixels, box)
        cells = box.part(CELL_PX)
        self._changed_ns[cells][self._changed[cells]] = frame.at_ns
        self._looked_at[cells], self._looked_light[cells], self._fresh[cells] = (
            self.glance[cells],
            self._light,
            True,
        )
        found = self._recogniser.survey(view, self._as_remembered(box), LEAST_HEAT)
        self.arms[cells], self.faces[cells] = found.arms > 0.5, found.faces > 0.5
        self.arm_ways[box.part(2 * CELL_PX)] = found.arm_ways[0] + 1j * found.arm_ways[1]
        moved = [Sighting(each.corners + as_floats(box[:2]), each.heat) for each in found.sightings]
        centred = self.within(box, 2 * CONTEXT_PX)
        return [each for each in moved if centred.holds(complex(*each.corners.mean(axis=0)))]
