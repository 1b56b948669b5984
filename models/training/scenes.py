"""Piles on tables, with the answers that each network should give."""

import math
from collections import deque
from dataclasses import replace
from functools import cache, partial
from random import Random

import cv2
import numpy as np

from models.training import backs, faces, surroundings
from models.training.art import any_colour, blend, darken
from models.training.faces import LENGTH_PX, WIDTH_PX, Face
from models.training.hands import Hands
from models.training.other_packs import Mix, draw_other_face
from referee.core.cards import SUITS, Rank
from referee.vision import framing
from referee.vision.framing import Corners, Floats, Image, as_floats, as_image, transformed

SCENE_PX = 128
OVERSAMPLING = 1.5
WELL_FRAMED_PX, BADLY_FRAMED_PX, OUT_OF_REACH_PX = 9.0, 15.0, 30.0
"""The worst corner's error: clean up to the first, unclean past the second, lost past the third."""
IGNORE = -1
OTHER_PACK = len(Rank)
"""The reader's answer, after the ranks, for a card that is not French-suited."""
CARD_MM = 88
LOCATOR_PLANES, SQUARE = 9, 8
ARMS, FACES, ARM_WAY = slice(9, 13), slice(13, 17), slice(17, 19)
"""The further planes of an answer for the table's network."""
SHADOW_PX = 7
"""Room around a card for the softest shadow."""
_UNIT = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


@cache
def _outline(corner_px: int, width_px: int, length_px: int) -> Image:
    mask = np.zeros((LENGTH_PX, WIDTH_PX), np.uint8)
    far = (WIDTH_PX - 1 - corner_px, LENGTH_PX - 1 - corner_px)
    cv2.rectangle(mask, (corner_px, corner_px), far, 255, -1)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * corner_px + 1,) * 2)
    return as_image(
        cv2.resize(cv2.dilate(mask, disc), (width_px, length_px), interpolation=cv2.INTER_AREA)
    )


Laid = tuple[Face, Corners, Image]
"""A card, its pose and what it covers."""


def lay(sheet: Image, face: Face, corners: Corners, shadow: float, rng: Random) -> Image:
    """Draw a card, with the faint shadow that is all that parts white from white."""
    mask = np.zeros(sheet.shape[:2], np.uint8)
    left, top = np.clip(corners.min(axis=0) - SHADOW_PX, 0, sheet.shape[1::-1]).astype(int).tolist()
    right, bottom = np.maximum(corners.max(axis=0) + SHADOW_PX, 0).astype(int).tolist()
    under, covered = sheet[top:bottom, left:right], mask[top:bottom, left:right]
    if not under.size:
        return mask
    pixels, length_px = face.pixels, float(np.linalg.norm(corners[3] - corners[0]))
    if length_px < 0.6 * LENGTH_PX:
        pixels = as_image(cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    height, width = pixels.shape[:2]
    warp = cv2.getPerspectiveTransform(
        as_floats(_UNIT * (width, height) - 0.5), as_floats(corners - (left, top))
    )
    size_px = under.shape[1::-1]
    covered[:] = cv2.warpPerspective(_outline(face.corner_px, width, height), warp, size_px)
    soft_px = 3 if length_px < 120 else rng.choice((3, 5))
    shade = cv2.blur(
        covered, (soft_px, soft_px), anchor=(rng.randrange(soft_px), rng.randrange(soft_px))
    )
    darken(under, as_image(cv2.convertScaleAbs(shade, alpha=shadow)))
    laid = cv2.warpPerspective(pixels, warp, size_px, borderMode=cv2.BORDER_REPLICATE)
    blend(under, as_image(laid), covered)
    return mask


def _paper_of(face: Face) -> Floats:
    """The colour of its border."""
    return as_floats(face.pixels[95:115, 6:10].max(axis=(0, 1)))


def _lay_paper(sheet: Image, face: Face, rng: Random) -> None:
    """A napkin or a page, so like the card's own paper that the card has next to no outline."""
    side_px = max(sheet.shape)
    centre = [rng.uniform(0.3, 0.7) * side_px for _ in range(2)]
    corners = framing.rectangle(
        centre, rng.uniform(0.6, 1.5) * side_px, rng.uniform(0.6, 1.5) * side_px, rng.uniform(0, 3)
    )
    colour = _paper_of(face) * rng.uniform(0.88, 1)
    cv2.fillConvexPoly(sheet, corners.astype(np.int32), colour.tolist(), cv2.LINE_AA)


def _lay_mount(sheet: Image, corners: Corners, rng: Random) -> None:
    """Something dark and a little larger, such as a sleeve or the pack's box."""
    mount = _shifted(corners, rng.gauss(0, 0.02), rng.gauss(0, 0.02), 0, rng.uniform(1.08, 1.25))
    cv2.fillConvexPoly(sheet, mount.astype(np.int32), any_colour(rng, 5, 40), cv2.LINE_AA)


def _shifted(
    corners: Corners, across: float, along: float, turn_rad: float, scale: float = 1
) -> Corners:
    """Another card on the same plane, placed in units of this card's width."""
    flat = framing.rectangle((0, 0), 1, 1.4, 0)
    moved = framing.rectangle((across, along), scale, 1.4 * scale, turn_rad)
    return transformed(moved, cv2.getPerspectiveTransform(flat, corners))


def _beneath(top: Corners, rng: Random) -> list[Corners]:
    """The cards under a top card, lowest first: a fan, a neat stack or a heap."""
    kind, count = rng.random(), rng.choice((1, 2, 3, 4, 6, 9))
    if kind < 0.27:
        twist = rng.choice((0.03, 0.15, 0.5))
        step = (
            rng.choice((-1, 1)) * rng.uniform(0.1, 0.65),
            rng.gauss(0, twist / 2),
            rng.gauss(0, twist),
        )
        return [
            _shifted(top, *(part * n for part in step)) for n in range(rng.randint(1, 3), 0, -1)
        ]
    spread = rng.choice((0.03, 0.08, 0.16, 0.3))
    twist = rng.choice((spread, spread * 2, 1.0))
    return [
        _shifted(top, rng.gauss(0, spread), rng.gauss(0, spread), rng.gauss(0, twist))
        for _ in range(count)
    ]


class Dealer:
    """An endless supply of training examples."""

    def __init__(self, seed: int, strangers: Mix) -> None:
        self._rng = rng = Random(seed)
        self._draw_a_stranger = partial(draw_other_face, rng, strangers)
        self._faces = deque((faces.draw_face(rng) for _ in range(100)), maxlen=2000)
        self._others = deque((self._fresh_other() for _ in range(60)), maxlen=600)
        self._strangers = deque((self._draw_a_stranger() for _ in range(60)), maxlen=600)
        self.hands = Hands(rng)

    def _fresh_other(self) -> Face:
        return self._rng.choice((backs.draw_back, backs.draw_back, backs.draw_lookalike))(self._rng)

    def face(self, fresh: float = 0) -> Face:
        if self._rng.random() >= fresh:
            return self._rng.choice(self._faces)
        self._faces.append(faces.draw_face(self._rng))
        return self._faces[-1]

    def other(self) -> Face:
        if self._rng.random() < 0.2:
            self._others.append(self._fresh_other())
        return self._rng.choice(self._others)

    def stranger(self, fresh: float = 0.3) -> Face:
        """A card from a pack that is not French-suited."""
        if self._rng.random() >= fresh:
            return self._rng.choice(self._strangers)
        self._strangers.append(self._draw_a_stranger())
        return self._strangers[-1]

    def under(self, top: Face) -> Face:
        """A card with the top one's paper and size of index, so that neither can part them."""
        if top.other_pack:
            others = [top] if self._rng.random() < 0.12 else [self.stranger(0) for _ in range(5)]
            like = min(others, key=lambda card: abs(_paper_of(card) - _paper_of(top)).sum())
            return replace(like, aspect=top.aspect, corner_px=top.corner_px)
        face = min((self.face() for _ in range(4)), key=lambda card: card.jumbo != top.jumbo)
        if top.rank is None:
            return top if self._rng.random() < 0.7 else face
        papers = [_paper_of(card).clip(150) for card in (top, face)]
        gain = papers[0] / papers[1] * self._rng.uniform(0.94, 1.02)
        return Face(
            as_image(cv2.transform(face.pixels, np.diag(gain))), face.rank, face.suit, top.corner_px
        )

    def _framed(self) -> Corners:
        """Where a card falls in a crop, given the locator's errors."""
        rng = self._rng
        error = rng.choices((0.012, 0.03, 0.06, 0.1), (10, 7, 3, 2))[0]
        scale = math.exp(rng.gauss(0, error))
        pose = _shifted(
            framing.CARD_IN_CROP,
            rng.gauss(0, error),
            rng.gauss(0, error),
            rng.gauss(0, error),
            scale,
        )
        centre = pose.mean(axis=0)
        pose = as_floats(centre + (pose - centre) * (math.exp(rng.gauss(0, error)), 1))
        return as_floats(pose + [[rng.gauss(0, error * 35) for _ in range(2)] for _ in range(4)])

    def _misframed(self) -> Corners:
        rng = self._rng
        scale = rng.choice((1, 1, rng.uniform(0.45, 0.72), rng.uniform(1.35, 3.5)))
        reach = 0.3 * max(1, scale)
        turn = rng.choice((0, rng.gauss(0, 0.5), math.pi / 2))
        return _shifted(
            framing.CARD_IN_CROP, rng.gauss(0, reach), rng.gauss(0, reach * 1.5), turn, scale
        )

    def crop(self) -> tuple[Image, Floats]:
        """A crop for the reader, and for each half: rank, suit, clean, hidden and two nudges."""
        rng, kind = self._rng, self._rng.random()
        width_px, height_px = (round(side * OVERSAMPLING) for side in framing.CROP_SIZE_PX)
        sheet = surroundings.table(rng, width_px, height_px)
        if kind < 0.06:
            face = self.other()
        else:
            face = self.stranger(0.8) if rng.random() < 0.15 else self.face(fresh=0.7)
        pose = self._misframed() if 0.09 < kind < 0.17 else self._framed()
        piled = rng.random() < 0.62
        pile = [(self.under(face), under) for under in (_beneath(pose, rng) if piled else [])]
        pile.append((face, pose))
        if 0.17 < kind < 0.33:
            reach, way = rng.uniform(0.1, 1.1), rng.uniform(0, 2 * math.pi)
            turn = rng.gauss(0, rng.choice((0.05, 0.3, 1.0)))
            pile.append(
                (
                    self.under(face),
                    _shifted(pose, reach * math.cos(way), 1.3 * reach * math.sin(way), turn),
                )
            )
        if kind > 0.975:
            pile = []
        elif rng.random() < 0.08:
            _lay_paper(sheet, face, rng)
        elif rng.random() < 0.04:
            _lay_mount(sheet, as_floats(pose * OVERSAMPLING), rng)
        shadow = rng.uniform(0.02, 0.5)
        masks = [
            lay(sheet, card, as_floats((at + 0.5) * OVERSAMPLING - 0.5), shadow, rng)
            for card, at in pile
        ]
        hidden = np.zeros_like(sheet[..., 0])
        for _ in range(rng.choices((0, 1, 2), (13, 6, 1))[0]):
            way = rng.choice((math.pi / 2, -math.pi / 2)) + rng.gauss(0, rng.choice((0.4, 2)))
            out = np.array([math.cos(way) * width_px, math.sin(way) * height_px])
            tip = (width_px / 2, height_px / 2) + out * rng.uniform(-0.15, 0.4)
            tip += [rng.gauss(0, 22), rng.gauss(0, 10)]
            hidden |= self.hands.lay(sheet, as_floats(tip), 112 * OVERSAMPLING / CARD_MM, way)
        if rng.random() < 0.08:  # The edge of the photo.
            edge = np.rot90(sheet, rng.randrange(4))
            cut_px = rng.randint(4, 24)
            edge[:cut_px] = edge[cut_px]
        answers = [
            self._half_answer(pile, masks, hidden, half, covered=0.17 < kind < 0.33)
            for half in (0, 1)
        ]
        return self._as_seen(surroundings.lit(sheet, rng)), as_floats(answers)

    def _as_seen(self, sheet: Image) -> Image:
        rng = self._rng
        scale = rng.choices((rng.uniform(0.36, 0.6), rng.uniform(0.6, 1), 1.0), (1.5, 3, 5))[0]
        size_px = [round(side * scale) for side in framing.CROP_SIZE_PX]
        if rng.random() < 0.2 and scale > 0.6:  # Seen at a slant.
            side = rng.randrange(2)
            size_px[side] = round(size_px[side] * rng.uniform(0.45, 0.9))
        seen = as_image(cv2.resize(sheet, size_px, interpolation=cv2.INTER_AREA))
        if rng.random() < 0.14:
            seen = surroundings.smeared(seen, rng, rng.uniform(2, 9) * scale)
        seen = surroundings.photographed(seen, rng, most_blur_px=0.2 + 1.3 * scale)
        return as_image(cv2.resize(seen, framing.CROP_SIZE_PX))

    @staticmethod
    def _half_answer(pile: list[tuple[Face, Corners]], masks: list[Image], hidden: Image, half: int,
                     *, covered: bool) -> list[float]:  # fmt: skip
        rows_px = round(framing.HALF_HEIGHT_PX * OVERSAMPLING)
        rows = np.s_[-rows_px:] if half else np.s_[:rows_px]
        handled = np.count_nonzero(hidden[rows]) / hidden[rows].size
        nothing: list[float] = [IGNORE, IGNORE, 0, handled, 0, 0, 0, 0]
        if not pile:
            return nothing
        top = -1
        if covered:
            share = np.count_nonzero(masks[-1][rows] & masks[-2][rows]) / masks[-1][rows].size
            if 0.005 < share < 0.04:
                return [IGNORE, IGNORE, IGNORE, handled, 0, 0, 0, 0]
            top = -2 if share <= 0.005 else -1
        face, pose = pile[top]
        if half:
            pose = as_floats(np.array(framing.CROP_SIZE_PX) - 1 - pose)
        pose = min(
            (pose, pose[[2, 3, 0, 1]]), key=lambda at: float(abs(at - framing.CARD_IN_CROP).sum())
        )
        error_px = framing.apart_px(pose, framing.CARD_IN_CROP)
        if not face.is_face or error_px > OUT_OF_REACH_PX:
            return nothing
        # An end under a hand keeps its true rank, so that the reader learns how little it can tell.
        clean = 1 if error_px < WELL_FRAMED_PX and handled < 0.6 else IGNORE
        if error_px > BADLY_FRAMED_PX:
            clean = 0
        nudges = (pose - framing.CARD_IN_CROP)[:2].ravel() / framing.NUDGE_UNIT_PX
        return [
            list(Rank).index(face.rank) if face.rank else OTHER_PACK,
            SUITS.index(face.suit) if face.suit else IGNORE,
            clean,
            handled,
            *nudges,
        ]

    def _pose(self, face: Face, length_px: float, side_px: int) -> Corners:
        rng = self._rng
        turn = (
            rng.uniform(0, math.pi)
            if rng.random() < 0.7
            else rng.gauss(rng.choice((0, 0, math.pi / 2)), 0.08)
        )
        aspect = face.aspect or rng.uniform(0.6, 0.75)
        pose = framing.rectangle((0, 0), length_px * aspect, length_px, turn)
        if rng.random() < 0.4:
            squash, lean = rng.uniform(0.45, 1), rng.uniform(0, 0.3) / length_px
            slant = np.array([[1, 0, 0], [0, squash, 0], [0, -lean, 1]])
            spin = np.vstack(
                [
                    cv2.getRotationMatrix2D((0, 0), rng.choice((0, rng.uniform(0, 360))), 1),
                    [0, 0, 1],
                ]
            )
            pose = transformed(pose, spin @ slant)
        return as_floats(pose + [rng.uniform(0.14, 0.86) * side_px for _ in range(2)])

    def scene(self) -> tuple[Image, Floats]:
        """A scene for the locator, and its planes: see ``locator_answer``."""
        rng, side_px = self._rng, round(SCENE_PX * OVERSAMPLING)
        sheet = surroundings.table(rng, side_px, side_px)
        shortest, longest = framing.LOCATOR_CARD_PX
        length_px = rng.uniform(shortest - 3, longest + 4) * OVERSAMPLING
        known_size = rng.random() > 0.08
        if not known_size:
            length_px = rng.uniform(1.6, 4) * longest * OVERSAMPLING
        laid: list[Laid] = []
        shadow = rng.uniform(0.02, 0.5)
        for place in range(rng.choices((1, 2, 3, 4), (2, 4, 3, 1))[0]):
            face = self.other() if rng.random() < 0.16 else self.face(fresh=0.1)
            face = self.stranger(0.1) if rng.random() < 0.14 else face
            if not place and rng.random() < 0.12:
                _lay_paper(sheet, face, rng)
            pose = self._pose(face, length_px, side_px)
            if not place and rng.random() < 0.06:
                _lay_mount(sheet, pose, rng)
            for under in _beneath(pose, rng) if rng.random() < 0.7 else []:
                card = self.under(face)
                laid.append((card, under, lay(sheet, card, under, shadow, rng)))
            laid.append((face, pose, lay(sheet, face, pose, shadow, rng)))
        hidden = np.zeros_like(sheet[..., 0])
        if rng.random() < 0.3:
            tip = as_floats(laid[-1][1][rng.randrange(4)] + [rng.gauss(0, 15), rng.gauss(0, 15)])
            outwards = tip - laid[-1][1].mean(axis=0)
            way = math.atan2(outwards[1], outwards[0]) + rng.gauss(0, 0.8)
            hidden = self.hands.lay(sheet, tip, min(length_px, 120) / CARD_MM, way)
        seen = as_image(cv2.resize(sheet, (SCENE_PX, SCENE_PX), interpolation=cv2.INTER_AREA))
        if rng.random() < 0.15:
            seen = surroundings.smeared(seen, rng, rng.uniform(2, 9))
        seen = surroundings.photographed(surroundings.lit(seen, rng), rng, most_blur_px=1.0)
        return seen, locator_answer(laid if known_size else [], hidden)


def _doubled(axis: Floats) -> list[float]:
    """A half-axis with its angle doubled, so that it and its opposite are the same answer."""
    length, turn = math.hypot(*axis) / 16, 2 * math.atan2(axis[1], axis[0])
    return [length * math.cos(turn), length * math.sin(turn)]


def locator_answer(laid: list[Laid], hidden: Image, most_handled: float = 0.4) -> Floats:
    """For each cell: heat, weight, the offset, two half-axes, and whether the card is square."""
    stride = framing.LOCATOR_STRIDE_PX
    cells = round(len(hidden) / OVERSAMPLING) // stride
    planes = np.zeros((LOCATOR_PLANES, cells, cells), np.float32)
    planes[1] = 1
    ys, xs = np.mgrid[:cells, :cells]
    above = np.zeros_like(hidden)
    for face, pose, mask in reversed(laid):
        area = max(1.0, cv2.contourArea(pose))
        covered, handled = (np.count_nonzero(mask & over) / area for over in (above, hidden))
        in_view = np.count_nonzero(mask) / area
        above |= mask
        if not face.is_face or covered > 0.15 or handled > most_handled + 0.2 or in_view < 0.55:
            continue
        corners = as_floats((pose + 0.5) / OVERSAMPLING - 0.5)
        dx, dy = corners[:, 0].mean() / stride - xs, corners[:, 1].mean() / stride - ys
        heat = np.exp(-(dx**2 + dy**2) / 1.6)
        if covered > 0.03 or handled > most_handled or in_view < 0.8:
            planes[1][(heat > 0.05) & (planes[0] < 0.2)] = 0
            continue
        mine = heat > planes[0]
        planes[0][mine] = heat[mine]
        planes[1][heat > 0.2] = 1
        planes[2][mine], planes[3][mine] = dx[mine], dy[mine]
        across, along = framing.half_axes(corners)
        planes[4:8, mine] = np.array(_doubled(across) + _doubled(along))[:, None]
        planes[SQUARE][mine] = face.aspect == 1
    return planes
