"""Paints cards, hands and tables. None of it is shared with training."""

from functools import cache
from importlib.resources import files
from random import Random

import cv2
import numpy as np
import numpy.typing as npt

from referee.core.cards import Rank
from referee.core.words import SEAT_COLOURS
from referee.sim import pictures
from referee.sim.motions import Hand, Placed, RealCard
from referee.vision import mat
from referee.vision.framing import (
    Corners,
    Floats,
    Image,
    as_floats,
    as_image,
    rectangle,
    transformed,
    with_margin,
)
from referee.vision.mat_drawing import draw_mat

PACKS = ("white", "ornamental", "bordered", "english")
SPRITE_PX = (140, 196)
SHADOW_PX = 5
SKINS = ((150, 180, 228), (95, 130, 180), (52, 76, 116), (170, 196, 238), (38, 50, 74))
SLEEVES = (None, (48, 42, 40), (226, 228, 230), None, (60, 100, 150), (50, 50, 200), (70, 120, 50))
"""None is a bare arm. Some are the colour of a table, and one of a card."""
Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom."""


@cache
def _sheet(pack: str) -> Image:
    packed = (files("referee.sim") / "packs" / f"{pack}.webp").read_bytes()
    return as_image(cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_COLOR))


@cache
def _sprite(pack: str, card: RealCard | None, scale: float) -> Image:
    """Colour premultiplied by alpha, with a faint shadow round the edge."""
    column, row = (13, 2) if card is None else (list(Rank).index(card.rank), card.suit)
    row = row % 2 if card and card.rank is Rank.JOKER else row
    width, height = SPRITE_PX
    sheet = _sheet(pack if pack in PACKS else PACKS[0])
    face = sheet[row * height : (row + 1) * height, column * width : (column + 1) * width]
    if card and pack not in PACKS:
        face = pictures.picture(pack, column, SPRITE_PX)
    face = with_margin(face, SHADOW_PX)
    solid = np.zeros(face.shape[:2], np.uint8)
    solid[SHADOW_PX + 7 : -SHADOW_PX - 7, SHADOW_PX + 7 : -SHADOW_PX - 7] = 255
    cover = (
        as_floats(cv2.dilate(solid, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15)))) / 255
    )
    alpha = np.maximum(cover, 0.45 * cv2.GaussianBlur(cover, (0, 0), 1.6))
    sprite = np.dstack([face * cover[..., None] * 0.93, alpha * 255]).astype(np.uint8)
    return as_image(cv2.resize(sprite, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def box_around(points_px: Floats, margin_px: int, size_px: tuple[int, int]) -> Bounds:
    left, top = np.clip(points_px.min(axis=0) - margin_px, 0, size_px).astype(int).tolist()
    right, bottom = np.clip(points_px.max(axis=0) + margin_px, 0, size_px).astype(int).tolist()
    return left, top, right, bottom


class Brushes:
    def __init__(self, pack: str, to_frame: Floats, px_per_mm: float, rng: Random) -> None:
        self.skins = {seat: rng.choice(SKINS) for seat in SEAT_COLOURS}
        self.sleeves = {seat: rng.choice(SLEEVES) for seat in SEAT_COLOURS}
        self.pack, self._to_frame, self._px_per_mm = pack, to_frame, px_per_mm
        self._scale = min(1.0, round(px_per_mm * mat.CARD_MM[1] / SPRITE_PX[1], 1))

    def in_frame(self, *points_mm: complex) -> Floats:
        return transformed(
            as_floats([(point.real, point.imag) for point in points_mm]), self._to_frame
        )

    def outline(self, placed: Placed) -> Corners:
        width_mm, length_mm = (
            mm * (1 + 2 * SHADOW_PX / px)
            for mm, px in zip(pictures.SIZES_MM.get(self.pack, mat.CARD_MM), SPRITE_PX, strict=True)
        )
        centre = (placed.at_mm.real, placed.at_mm.imag)
        return transformed(
            rectangle(centre, width_mm, length_mm * placed.squash, placed.turn_rad), self._to_frame
        )

    def card(
        self, canvas: Image, origin_px: tuple[int, int], placed: Placed, smear_mm: complex = 0
    ) -> None:
        smear_px = smear_mm * self._px_per_mm
        outline = self.outline(placed) - as_floats(origin_px)
        left, top, right, bottom = box_around(outline, 2 + int(abs(smear_px)), canvas.shape[1::-1])
        if right <= left or bottom <= top:
            return
        sprite = _sprite(self.pack, placed.card, self._scale)
        height, width = sprite.shape[:2]
        corners = as_floats([(0, 0), (width, 0), (width, height), (0, height)]) - 0.5
        warp = cv2.getPerspectiveTransform(as_floats(corners), as_floats(outline - (left, top)))
        layer = cv2.warpPerspective(sprite, warp, (right - left, bottom - top))
        if abs(smear_px) > 2:
            layer = cv2.blur(
                layer, (max(1, round(abs(smear_px.real))), max(1, round(abs(smear_px.imag))))
            )
        under = canvas[top:bottom, left:right]
        clear = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)
        under[:] = cv2.add(
            cv2.multiply(under, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR)
        )

    def hand_bones(self, hand: Hand) -> list[tuple[Floats, float]]:
        """Two ends and a thickness in pixels, for the arm, the palm, four fingers and a thumb."""
        way, tip = hand.towards_player, hand.tip_mm
        bones = [(tip + way * 150, tip + way * 380, 58.0), (tip + way * 98, tip + way * 128, 80.0)]
        for side, short_mm in ((-27, 20), (-9, 6), (9, 0), (27, 12)):
            bones.append(
                (tip + way * (8 + short_mm + side * 1.1j), tip + way * (85 + side * 1j), 17)
            )
        bones.append((tip + way * (62 + 56j), tip + way * (120 + 28j), 20))
        return [
            (self.in_frame(start, end), thick_mm * self._px_per_mm)
            for start, end, thick_mm in bones
        ]

    def _shade(self, canvas: Image, bones: list[tuple[npt.NDArray[np.int64], float]]) -> None:
        points = as_floats([end for ends, _ in bones for end in ends])
        left, top, right, bottom = box_around(
            points, round(60 * self._px_per_mm), canvas.shape[1::-1]
        )
        under = canvas[top:bottom, left:right]
        if not under.size:
            return
        light = np.full((under.shape[0] // 8 + 1, under.shape[1] // 8 + 1), 255, np.uint8)
        for ends, thick in bones:
            start, end = ((ends - (left, top) + 9 * self._px_per_mm) // 8).astype(int).tolist()
            cv2.line(light, start, end, 175, max(1, int(thick / 8)))
        shade = cv2.resize(cv2.blur(light, (3, 3)), under.shape[1::-1])
        under[:] = cv2.multiply(under, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 255)

    def hand(self, canvas: Image, origin_px: tuple[int, int], hand: Hand) -> None:
        bones = [((ends - origin_px).astype(int), thick) for ends, thick in self.hand_bones(hand)]
        self._shade(canvas, bones)
        skin = self.skins[hand.seat]
        for tone, share in ((0.74, 1), (0.92, 0.78)):
            for ends, thick in bones:
                cv2.line(
                    canvas,
                    ends[0].tolist(),
                    ends[1].tolist(),
                    [part * tone for part in skin],
                    max(1, int(thick * share)),
                )
        if sleeve := self.sleeves[hand.seat]:
            (wrist, elbow), thick = bones[0]
            cuff = (wrist + (elbow - wrist) * 0.3).astype(int).tolist()
            for tone, share in ((0.8, 1.25), (1, 1)):
                colour = [part * tone for part in sleeve]
                cv2.line(canvas, cuff, elbow.tolist(), colour, int(thick * share))

    def table(self, size_px: tuple[int, int], rng: Random, *, with_mat: bool) -> Image:
        """Planks or cloth, the mat, a phone and some snacks."""
        noise = np.random.default_rng(rng.getrandbits(32))
        colour = rng.choice(
            ((62, 98, 146), (118, 160, 196), (64, 104, 48), (112, 70, 52), (190, 194, 198))
        )
        cells = (260, 7) if rng.random() < 0.6 else (240, 420)
        grain = cv2.resize(
            as_floats(noise.normal(1, 0.07, cells)), size_px, interpolation=cv2.INTER_CUBIC
        )
        canvas = (grain[..., None] * as_floats(colour)).clip(0, 255).astype(np.uint8)
        if with_mat:
            sheet = cv2.convertScaleAbs(draw_mat(self._px_per_mm), alpha=0.82, beta=12)
            to_mm = np.array(
                [[1, 0, -sheet.shape[1] / 2], [0, 1, -sheet.shape[0] / 2], [0, 0, self._px_per_mm]]
            )
            cv2.warpPerspective(
                sheet, self._to_frame @ to_mm, size_px, canvas, borderMode=cv2.BORDER_TRANSPARENT
            )
        phone = Placed(
            None, complex(rng.choice((-395, 395)), 85), rng.uniform(-0.3, 0.3), squash=1.5
        )
        cv2.fillConvexPoly(canvas, self.outline(phone).astype(np.int32), (34, 30, 28), cv2.LINE_AA)
        for _ in range(14):
            at_px = (
                self.in_frame(complex(rng.gauss(120, 12), rng.gauss(-150, 12)))[0]
                .astype(int)
                .tolist()
            )
            radii = [int(rng.uniform(5, 15) * self._px_per_mm) for _ in range(2)]
            cv2.ellipse(
                canvas,
                at_px,
                radii,
                rng.uniform(0, 180),
                0,
                360,
                (60, rng.randint(150, 200), 225),
                -1,
                cv2.LINE_AA,
            )
        return canvas
