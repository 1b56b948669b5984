"""How the table looks now: its picture, and where there are arms and faces on it.

Running the network over the whole table for every frame would cost more than a Pi has. So a cheap
glance finds the cells that differ from when they were last looked at, and only boxes around those
go to the network. Everywhere else, the last answer still holds.

The network's answer is believed only for cells that differ from the table's memory. The memory takes
in each card as it is explained, and anything else that lies still and is not an arm.

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np

from referee.core.units import ms, seconds
from referee.vision.framing import NEIGHBOURS, Corners, Floats, Image, as_floats, as_image
from referee.vision.glimpse import UNMISTAKABLE_HEAT, Glimpse
from referee.vision.layout import Frame
from referee.vision.memory import TableMemory, colours_in, differs
from referee.vision.outline import Outline, changed_outline
from referee.vision.overhead import (
    BLOCK_PX,
    CARD_PX,
    CELL_PX,
    Box,
    Cells,
    Overhead,
    Patches,
    share,
    widened,
    without_holes,
    without_specks,
)
from referee.vision.pose import FLAT_AREA_PX, Pose
from referee.vision.recogniser import Recogniser

CHANGED, UNLIKE = (0.12, 8), (0.08, 5)
"""As ``differs`` takes them. The first is clear of a dim room's noise, and the second of a bright one's."""
FEWEST_CHANGED_CELLS = 3
"""In a block of sixteen. One or two are noise, or the edge of a shadow."""
CONTEXT_PX = 8
"""The rim of a box, where the network sees too little around to be believed."""
THUMP_PATCHES, THUMP_BLOCKS = 7, 125
"""More than arms and a card make, and more than a shared pile's whole view has: the table is shaking."""
LONGEST_SHAKE_NS = ms(400)
"""A card that lands on its like can hide in a shake, so none is believed for longer than a race's slaps."""
REMEMBERS_EVERY_NS, DOUBTS_ARMS_EVERY_NS = ms(90), ms(250)
SMALLEST_BOX_PX = 80
LEAST_HEAT, LEAST_FACE, LEAST_FLATNESS = 0.36, 0.22, 0.25
"""Fingers and backs give sightings too, but faint and thin ones with next to no face in them."""
TURNING_PALENESS, FIRST_FACE_CELLS = 0.7, 6
"""Nine faces in ten show this much by the time that the network can find them."""
_WHITE = np.full(3, 255.0)
AN_ACES_INK_PX = 10
"""Its one pip gives about twice this."""
CARD_CELLS = SMALLEST_HAND_CELLS = FLAT_AREA_PX / CELL_PX**2
STIRRED = 0.3
"""A hand's shadow changes less of a pile."""
RELIT = 0.2
"""A share of the view. If so much has changed, and is no arm, it is the light and not the cards."""
CROWD_CELLS = 500
"""An arm that reaches to a pile covers about 170."""
TABLE_STILL_NS, FACE_STILL_NS, ARM_STILL_NS = ms(250), seconds(1.2), seconds(4)
"""Before each is remembered. A face gets time to be read. No real arm stays so still for so long."""


def _grown(start_px: int, end_px: int, limit_px: int) -> tuple[int, int]:
    side_px = min(limit_px, max(SMALLEST_BOX_PX, end_px - start_px + 2 * CONTEXT_PX))
    start_px = (start_px + end_px - side_px) // 2 // CONTEXT_PX * CONTEXT_PX
    start_px = min(max(0, start_px), limit_px - side_px)
    return start_px, start_px + side_px


@lru_cache(maxsize=64)
def _blocks_under(pose: Pose) -> tuple[slice, slice]:
    x, y, width, height = cv2.boundingRect(pose.corners)
    left, top = max(0, x + CELL_PX), max(0, y + CELL_PX)
    right, bottom = (max(0, end + BLOCK_PX - CELL_PX - 1) for end in (x + width, y + height))
    return Box(left, top, right, bottom).part(BLOCK_PX)


class Scene:
    def __init__(
        self, overhead: Overhead, recogniser: Recogniser, *, pictures: bool = False
    ) -> None:
        """``pictures``: the cards may be of any pack, so that a face may be as dark as a back."""
        self.pictures = pictures
        self.overhead, self._recogniser = overhead, recogniser
        rows, columns = overhead.watched.shape
        self._memory = TableMemory(rows, columns)
        self.picture: Image = np.zeros((rows * CELL_PX, columns * CELL_PX, 3), np.uint8)
        self.arms: Cells = np.zeros((rows, columns), np.bool_)
        self.faces: Cells = self.arms.copy()
        self.bare: Cells = self.arms.copy()
        """Cells that look as they did with no card on them."""
        self.arm_ways = np.zeros((rows // 2, columns // 2), np.complex64)
        self._glance: Image = np.zeros((rows, columns, 3), np.uint8)
        self._light = 1.0
        self._remembered_ns, self._arms_doubted_ns, self._steady_ns = 0, 0, -LONGEST_SHAKE_NS
        self._paper: float | None = None
        """How white the last few cards were."""
        self._seen_colours = np.zeros((rows, columns, 3), np.float32)
        self._seen_light = np.ones((rows, columns), np.float32)
        """Each cell's colour in a light of 1, and the light, when the network last saw it."""
        self._changed: Cells = self.arms.copy()
        self._changed_ns = np.zeros((rows, columns), np.int64)
        self._unlike_memory: Cells = self.arms.copy()

    @property
    def is_crowded(self) -> bool:
        return int(np.count_nonzero(self.arms)) > CROWD_CELLS

    def whole_arms(self) -> Cells:
        """With all that joins them and is neither card nor table.

        The network can lose a forearm of the table's colour, and specks of such skin pass for the table.
        But a change of light or a bump joins any hand too, so what stays so for long is left out.
        """
        hands = without_specks(self.arms)
        if not np.count_nonzero(hands):
            return self.arms
        lately = self._changed_ns > self._changed_ns.max() - ARM_STILL_NS
        strange = self.arms | (self._unlike_memory & lately & ~(self.faces | self.bare))
        strange &= self._memory.seen_bare
        with_a_hand = Patches(strange).total(hands) > SMALLEST_HAND_CELLS / 2
        return self.arms | without_holes(strange & with_a_hand)

    def doubt_the_bare_table(self) -> None:
        """The camera has moved, and no new aim puts every line of the grain back in its own cell."""
        self._memory.seen_bare[:] = False

    def look_at_everything_again(self) -> None:
        self._seen_colours[:] = 0
        self._steady_ns = -LONGEST_SHAKE_NS

    def remembered(self) -> Image:
        """The whole table without hands, in the light of now."""
        return self._memory.picture_of(self.overhead.whole, self._light)

    def _remember(self, cells: Cells) -> None:
        self._memory.keep(cells, self.picture, self._seen_colours, self._seen_light, self.faces)
        self._unlike_memory &= ~cells

    def remember_card(self, corners: Corners) -> None:
        # The next card's back may be over it already. A dark picture can seem part of an arm too.
        arms = self.arms if self.pictures else self.whole_arms()
        under = self.overhead.cells_under(corners) & ~arms
        self.faces |= under
        if not self.pictures and (paleness := self._paleness(under)):
            self._paper = (2 * (self._paper or paleness) + paleness) / 3
        self._remember(widened(under) & ~widened(arms))

    def remember_what_is_still(self, now_ns: int, unexplained: Iterable[Corners]) -> None:
        if now_ns < self._remembered_ns + REMEMBERS_EVERY_NS:
            return
        self._remembered_ns = now_ns
        still = self._unlike_memory & (self._changed_ns < now_ns - TABLE_STILL_NS)
        if not still.any():
            return
        relit = still & ~(self.arms | self.faces | self._memory.faces)
        if share(relit, self.overhead.watched) > RELIT:
            self._memory.relight_the_bare_table(self._seen_colours, relit)
        if now_ns >= self._arms_doubted_ns + DOUBTS_ARMS_EVERY_NS and (still & self.arms).any():
            self._arms_doubted_ns = now_ns
            self.arms &= ~(still & self._no_real_arms(now_ns))
        had_time = self._changed_ns < now_ns - FACE_STILL_NS
        still &= ~widened(self.arms) & (had_time | ~widened(self.faces))
        if still.any():
            unsettled = self.whole_arms() | self.overhead.cells_under(*unexplained)
            self._remember(still & ~widened(unsettled))

    def _no_real_arms(self, now_ns: int) -> Cells:
        """A real arm moves a little, stands out from the table, and reaches in from the edge."""
        memory, patches = self._memory, Patches(self.arms)
        moving = self.arms & (self._changed_ns > now_ns - ARM_STILL_NS)
        stock_still = patches.total(moving) < FEWEST_CHANGED_CELLS
        reaching = self.arms | ~self.overhead.watched
        scraps = Patches(reaching).total(reaching) < SMALLEST_HAND_CELLS
        table = memory.known & ~(self._unlike_memory | self.faces)
        ghosts = memory.ghosts(self._seen_colours, self.arms, table, patches)
        # An arm of the table's colour passes for a ghost. But had these cards gone, their spot would be bare.
        on_cards = patches.total(self.arms & memory.faces & memory.seen_bare) > CARD_CELLS / 4
        return scraps | (stock_still & ~memory.faces) | (ghosts & (stock_still | ~on_cards))

    def take_for_bare(self, cells: Cells) -> None:
        """Whatever passes for a face there is the cloth."""
        self._memory.take_for_bare(cells & ~self._unlike_memory)

    def forget_faces(self, cells: Cells) -> None:
        self._memory.lay_bare(cells & self.bare)

    def shows_ink_in(self, cells: Cells) -> bool:
        """On a table as white as the cards, nothing else may show that one lies there."""
        cells = cells & self.faces & ~widened(self.arms)
        whole = self.overhead.whole
        return bool(cells.any()) and (
            self._memory.ink_px(self.picture, whole, self._light, cells) >= AN_ACES_INK_PX
        )

    def _paleness(self, cells: Cells) -> float:
        whites = np.sort(colours_in(self._seen_colours, cells).min(axis=1))
        return float(whites[len(whites) * 4 // 5]) if whites.size else 0

    def shows_a_face_at(self, pose: Pose) -> bool:
        return share(self.faces, self.overhead.cells_under(pose.corners)) > 2 * LEAST_FACE

    def outline_at(self, pose: Pose) -> Outline | None:
        """Of a card that has yet to be remembered."""
        column, row = (int(part) // BLOCK_PX for part in (pose.centre.real, pose.centre.imag))
        box = self._around(column, row, 1, 1)
        remembered = self._memory.picture_of(box, self._light)
        return changed_outline(self.picture[box.part()], remembered, box, pose.centre)

    def hand_by(self, pose: Pose) -> Floats | None:
        """Its points. The network often misses fingertips on a picture, but seldom all of their hand."""
        around = widened(widened(self.overhead.cells_under(pose.corners)))
        cells = np.argwhere(self.arms & around)[:, ::-1]
        enough = len(cells) >= FEWEST_CHANGED_CELLS
        return as_floats((cells + 0.5) * CELL_PX - 0.5) if enough else None

    def faces_as_remembered(self, pile: str) -> Cells:
        return self._memory.faces & self.overhead.zones[pile]

    def is_stirred(self, cells: Cells, *, beside: Pose) -> bool:
        """Whether much has changed in these cells, leaving out one card and any arms."""
        showing = cells & ~widened(self.overhead.cells_under(beside.corners) | self.arms)
        changed = np.count_nonzero(showing & self._unlike_memory)
        return bool(changed > max(FEWEST_CHANGED_CELLS, STIRRED * np.count_nonzero(showing)))

    def has_a_heap_on(self, pose: Pose) -> bool:
        return self.is_crowded and share(self.arms, self.overhead.cells_under(pose.corners)) > 0.5

    def has_gone(self, pose: Pose) -> bool:
        """Whether a spot is in view, and has no face on it."""
        under = self.overhead.cells_under(pose.corners)
        return max(share(self.faces, under), share(self.arms, under)) < LEAST_FACE

    def is_unchanged_since(self, glimpse: Glimpse) -> bool:
        changed_ns = self._changed_ns[self.overhead.cells_under(glimpse.pose.corners)]
        return int(np.count_nonzero(changed_ns > glimpse.at_ns)) < FEWEST_CHANGED_CELLS

    def _changed_blocks(self, *, shaking: bool = False) -> Image:
        """While the table shakes, a cell has not changed if it looks as any of its neighbours did."""
        seen = self._seen_colours
        if shaking:
            darkest, palest = (each(seen, NEIGHBOURS) for each in (cv2.erode, cv2.dilate))
            seen = as_floats(np.clip(self._glance / np.float32(self._light), darkest, palest))
        self._changed = differs(self._glance, seen, self._light, *CHANGED) & self.overhead.watched
        side = BLOCK_PX // CELL_PX
        counts = cv2.resize(
            self._changed * np.uint8(side**2),
            None,
            fx=1 / side,
            fy=1 / side,
            interpolation=cv2.INTER_AREA,
        )
        return as_image(counts >= FEWEST_CHANGED_CELLS)

    def only_hands_move(self, frame: Frame) -> bool:
        """Something has changed since the last look, but not on a card, and nothing new is as pale."""
        if self._paper is None:
            return False
        glance, light = self.overhead.glance(frame), self._light
        changed = differs(glance, self._seen_colours, light, *CHANGED) & self.overhead.watched
        on_cards = np.count_nonzero(changed & self._memory.faces)
        if on_cards > CARD_CELLS / 3 or np.count_nonzero(changed) < FIRST_FACE_CELLS:
            return False
        darkest = np.full(3, TURNING_PALENESS * self._paper * light)
        pale = changed & (cv2.inRange(glance, darkest, _WHITE) > 0)
        if np.count_nonzero(pale) >= FIRST_FACE_CELLS:
            pale &= differs(glance, self._memory.colours, light, *UNLIKE)
        return bool(np.count_nonzero(pale) < FIRST_FACE_CELLS)

    def boxes_to_look_at(
        self, frame: Frame, cards: Iterable[Pose], wanted: Iterable[Pose]
    ) -> list[Box]:
        """Around what has changed, and around ``wanted``. None cuts through one of ``cards``."""
        self._glance = self.overhead.glance(frame)
        self._light = self._memory.light_in(self._glance, self.arms) or self._light
        blocks = self._changed_blocks()
        patches = cv2.connectedComponents(blocks)[0] - 1
        scattered = patches >= THUMP_PATCHES or cv2.countNonZero(blocks) > THUMP_BLOCKS
        if scattered and frame.at_ns < self._steady_ns + LONGEST_SHAKE_NS:
            blocks = self._changed_blocks(shaking=True)
        else:
            self._steady_ns = frame.at_ns
        # A shadow can pass for an arm, and then fade too gently to be a change.
        if np.count_nonzero(self.arms):
            self.arms &= differs(self._glance, self._memory.colours, self._light, *UNLIKE)
        touched = [part for part in map(_blocks_under, cards) if np.count_nonzero(blocks[part])]
        for part in (*touched, *map(_blocks_under, wanted)):
            blocks[part] = 1
        if not np.count_nonzero(blocks):
            return []
        patches = cv2.connectedComponentsWithStats(blocks)[2][1:].tolist()
        boxes = [self._around(*patch[:4]) for patch in patches]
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
        edges = zip(box, self.overhead.whole, (1, 1, -1, -1), strict=True)
        return Box(*(edge + way * rim_px * (edge != end) for edge, end, way in edges))

    def _take_in(self, frame: Frame, box: Box) -> tuple[Cells, Cells]:
        """Gives which of its cells are unlike the memory, and which had no memory until now."""
        memory, cells = self._memory, box.part(CELL_PX)
        glance = self._glance[cells]
        self.picture[box.part()] = self.overhead.view(frame.pixels, box)
        self._changed_ns[cells][self._changed[cells]] = frame.at_ns
        self._seen_colours[cells], self._seen_light[cells] = (
            glance / np.float32(self._light),
            self._light,
        )
        unknown = ~memory.known[cells]
        unlike = differs(glance, memory.colours[cells], self._light, *UNLIKE)
        self.bare[cells] = ~differs(glance, memory.bare_colours[cells], self._light, *UNLIKE)
        memory.seen_bare[cells] |= self.bare[cells] & ~memory.faces[cells]
        self._unlike_memory[cells] = unlike
        return unlike, unknown

    def look(self, frame: Frame, box: Box) -> list[Glimpse]:
        """Bring a box up to date, and give the uncovered faces that are centred well inside it."""
        memory, cells = self._memory, box.part(CELL_PX)
        unlike, unknown = self._take_in(frame, box)
        view = self.picture[box.part()]
        first_look = np.count_nonzero(unknown)
        remembered = view if first_look else memory.picture_of(box, self._light)
        found = self._recogniser.survey(view, remembered, LEAST_HEAT, pictures=self.pictures)
        arms, faces = found.arms, found.faces
        # Blank paper is as remembered whether it is the old card's or a new one's.
        still_there = memory.faces[cells] & ~unlike & (faces | ~self.bare[cells])
        self.faces[cells] = faces & widened(unlike) | still_there
        self.arms[cells] = arms & unlike & ~self.bare[cells] & ~unknown
        self.arm_ways[box.part(2 * CELL_PX)] = found.arm_ways[0] + 1j * found.arm_ways[1]
        if first_look:
            first_seen = np.zeros_like(self.arms)
            first_seen[cells] = unknown
            self._remember(first_seen)
            self._unlike_memory |= first_seen & self.faces
        centred, glimpses = self.within(box, 2 * CONTEXT_PX), []
        for sighting in found.sightings:
            pose = Pose.of(sighting.corners + as_floats(box[:2]))
            if centred.holds(pose.centre) and pose.flatness > LEAST_FLATNESS:
                self._notice_white_on_white(pose, box, faces)
                glimpses += self._glimpse_if_a_face(frame.at_ns, pose, sighting.heat)
        return glimpses

    def _notice_white_on_white(self, pose: Pose, box: Box, faces: Cells) -> None:
        """An ace on a white table changes the colour of hardly any cell, but its ink is new."""
        cells = box.part(CELL_PX)
        under = self.overhead.cells_under(pose.corners)[cells] & ~widened(self.arms[cells])
        if share(self.bare[cells] & faces, under) < 0.5:
            return
        if self._memory.ink_px(self.picture[box.part()], box, self._light, under) >= AN_ACES_INK_PX:
            face = under & faces
            self.faces[cells] |= face
            # A known card that is nudged has ink in new places too, and must not look new.
            self._unlike_memory[cells] |= face & ~self._memory.faces[cells]
            self.bare[cells] &= ~face

    def _glimpse_if_a_face(self, at_ns: int, pose: Pose, heat: float) -> list[Glimpse]:
        under = self.overhead.cells_under(pose.corners)
        if share(self.faces, under) < LEAST_FACE:
            return []
        if heat < UNMISTAKABLE_HEAT and share(self.bare, under) > 0.8:
            return []
        reach = CARD_PX // (2 * CELL_PX) * 3 // 4
        column, row = (int(part) // (2 * CELL_PX) for part in (pose.centre.real, pose.centre.imag))
        near = np.s_[
            max(0, row - reach) : row + reach + 1, max(0, column - reach) : column + reach + 1
        ]
        arm_way = complex(self.arm_ways[near][self.arms[::2, ::2][near]].sum())
        new = share(self.faces & self._unlike_memory, under)
        pale = self._paleness(under & self.faces) / self._paper if self._paper else 1
        return [Glimpse(at_ns, pose, heat, share(self.arms, under), new, pale, arm_way)]
