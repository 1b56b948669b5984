"""The table as it was: without hands, and with only the cards that have been explained.

The network is shown this beside each view. That parts an arm from a table of its own colour, and a
new card from the white ones beneath it. Each cell is kept with the light that it was seen in, so
that a change of exposure is not a change to the table.
"""

import cv2
import numpy as np
from cv2.typing import MatLike

from referee.vision.framing import NEIGHBOURS, Floats, Image, as_floats, as_image
from referee.vision.overhead import CELL_PX, Box, Cells, Patches, widened

DARK_LEVEL = np.float32(4)
"""Added before dividing, so that black cells give no wild ratios."""
GHOSTLY = 0.6
"""A real arm gives well over 1, and one of the table's own colour about 1."""
INK = 0.6
BESIDE_CELLS = (5, 5)
_NO_EXCESS = np.zeros(3, np.uint8)


def differs(glance: Image, then: Floats, light: float, share: float, levels: float) -> Cells:
    """``then`` is in a light of 1. A cell may be off by a share of its brightness, plus sensor noise."""
    expected = cv2.convertScaleAbs(then, alpha=light)
    allowed = cv2.convertScaleAbs(expected, alpha=share, beta=levels)
    excess = cv2.subtract(cv2.absdiff(glance, expected), allowed)
    return np.asarray(cv2.inRange(excess, _NO_EXCESS, _NO_EXCESS) == 0)


def colours_in(colours: Floats, cells: Cells) -> Floats:
    """The same as ``colours[cells]``, and five times as quick."""
    return colours.reshape(-1, 3).take(np.flatnonzero(cells), axis=0)


def _in_pixels(cells: MatLike) -> MatLike:
    return cv2.resize(cells, None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST)


class _Patchwork:
    """A picture whose cells were each seen in their own light."""

    def __init__(self, rows: int, columns: int) -> None:
        self._picture: Image = np.zeros((rows * CELL_PX, columns * CELL_PX, 3), np.uint8)
        self._light = np.ones((rows, columns), np.float32)

    def patch(self, box: Box, chosen: Cells, picture: Image, light: Floats) -> None:
        """``chosen`` are cells of the box."""
        part = box.part(CELL_PX)
        cv2.copyTo(
            picture[box.part()], _in_pixels(chosen.view(np.uint8)), self._picture[box.part()]
        )
        np.copyto(self._light[part], light[part], where=chosen)

    def take_from(self, other: "_Patchwork", cells: Cells) -> None:
        height_px, width_px = self._picture.shape[:2]
        self.patch(Box(0, 0, width_px, height_px), cells, other._picture, other._light)

    def lit(self, box: Box, light: float) -> Image:
        gain = _in_pixels(cv2.merge([light / self._light[box.part(CELL_PX)]] * 3))
        return as_image(cv2.multiply(self._picture[box.part()], gain, dtype=cv2.CV_8U))


class TableMemory:
    def __init__(self, rows: int, columns: int) -> None:
        self._picture, self._bare_picture = _Patchwork(rows, columns), _Patchwork(rows, columns)
        self.known: Cells = np.zeros((rows, columns), np.bool_)
        self.faces: Cells = np.zeros((rows, columns), np.bool_)
        self.colours = np.zeros((rows, columns, 3), np.float32)
        self.bare_colours = self.colours.copy()
        """Of each cell when it last had no card on it. Black if it never has been seen so."""
        self.seen_bare: Cells = np.zeros_like(self.known)
        """Cells that have matched that colour since the camera last moved."""
        self._light_samples: Cells = np.zeros_like(self.known)
        self._light_samples[::3, ::3] = True

    def light_in(self, glance: Image, hidden: Cells) -> float | None:
        """Most of the view is as it was, so the middling ratio is the light's."""
        greens = 3 * np.flatnonzero(self._light_samples & self.known & ~hidden) + 1
        if not greens.size:
            return None
        then = self.colours.take(greens)
        ratios = (glance.take(greens) + DARK_LEVEL) / (then + DARK_LEVEL)
        ratios = ratios[then >= cv2.mean(then)[0] / 2]  # A black cloth is black in any light.
        return float(np.partition(ratios, ratios.size // 2)[ratios.size // 2])

    def keep(
        self, cells: Cells, picture: Image, colours: Floats, light: Floats, faces: Cells
    ) -> None:
        """``colours`` are in a light of 1, and ``light`` is what each cell of the picture was seen in."""
        x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
        if not width:
            return
        box = Box(*(CELL_PX * edge for edge in (x, y, x + width, y + height)))
        part = box.part(CELL_PX)
        chosen = np.ascontiguousarray(cells[part])
        # A cell beside a face may have its edge in it, which is still better than never being known.
        bare = chosen & ~(faces | (widened(faces) & self.known))[part]
        self.seen_bare[part] |= bare
        for kept, colours_kept, which in (
            (self._picture, self.colours, chosen),
            (self._bare_picture, self.bare_colours, bare),
        ):
            kept.patch(box, which, picture, light)
            cv2.copyTo(colours[part], which.view(np.uint8), colours_kept[part])
        np.copyto(self.faces[part], faces[part], where=chosen)
        self.known[part] |= chosen

    def relight_the_bare_table(self, colours: Floats, cells: Cells) -> None:
        """The light has changed colour in these cells, and so it will have under the piles too."""
        now, then = (colours_in(each, cells) + DARK_LEVEL for each in (colours, self.bare_colours))
        self.bare_colours *= np.median(now / then, axis=0)

    def take_for_bare(self, cells: Cells) -> None:
        if np.count_nonzero(cells):
            self._bare_picture.take_from(self._picture, cells)
            self.bare_colours[cells] = self.colours[cells]

    def lay_bare(self, cells: Cells) -> None:
        """Their cards have gone. White ones may have changed no colour, but their edges were kept."""
        self._picture.take_from(self._bare_picture, cells)
        self.colours[cells], self.faces[cells] = self.bare_colours[cells], False

    def ghosts(self, colours: Floats, arms: Cells, table: Cells, patches: Patches) -> Cells:
        """The patches of arm whose rims are more like the table beside them now than in the memory.

        Where a card or a hand has gone from the remembered table, the gap can pass for an arm.
        """
        nearby = as_floats(cv2.blur(table.astype(np.float32), BESIDE_CELLS))
        rims = arms & (nearby > 0.1)
        summed = as_floats(cv2.blur(cv2.copyTo(colours, table.view(np.uint8)), BESIDE_CELLS))
        beside = colours_in(summed, rims) / nearby[rims][:, None]
        now, then = (
            patches.total(rims, abs(colours_in(each, rims) - beside).sum(axis=1))
            for each in (colours, self.colours)
        )
        return now < GHOSTLY * then

    def picture_of(self, box: Box, light: float) -> Image:
        return self._picture.lit(box, light)

    def ink_px(self, view: Image, box: Box, light: float, cells: Cells) -> int:
        """Pixels far darker than the bare table near them, as no shadow or shake of it makes them."""
        darkest = cv2.erode(cv2.extractChannel(self._bare_picture.lit(box, light), 1), NEIGHBOURS)
        inked = cv2.extractChannel(view, 1) < INK * darkest
        return int(np.count_nonzero(inked & _in_pixels(cells.view(np.uint8)).view(np.bool_)))
