"""The camera's view of the simulated table. Only what moves is redrawn."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from referee.core.units import NS_PER_S, ms
from referee.sim.brushes import Bounds, Brushes, box_around
from referee.sim.motions import Motion, Placed
from referee.vision import mat
from referee.vision.framing import Image, as_floats, as_image, rectangle

VIEW_HEIGHT_MM = 570
EXPOSURE_NS = ms(6)
FLICKER = (1.0, 0.95, 1.04)
"""A buffer for each, used in turn and each with its own sensor noise."""
NOISE_LEVELS = 3.0
STRIPS = 48
DAYLIGHT_PERIOD_S = 180


def _merged(boxes: Sequence[Bounds]) -> list[Bounds]:
    """With those that overlap made one, so that no pixel is drawn twice."""
    apart: list[Bounds] = []
    for left, top, right, bottom in boxes:
        touching = [
            b for b in apart if b[0] < right and left < b[2] and b[1] < bottom and top < b[3]
        ]
        lefts, tops, rights, bottoms = zip((left, top, right, bottom), *touching, strict=True)
        apart = [box for box in apart if box not in touching]
        apart.append((min(lefts), min(tops), max(rights), max(bottoms)))
    return apart


class Film:
    def __init__(
        self, size_px: tuple[int, int], pack: str, rng: Random, *, with_mat: bool = True
    ) -> None:
        self._view_px, self.px_per_mm = size_px, size_px[1] / VIEW_HEIGHT_MM
        self._margin_px = round(24 * self.px_per_mm)
        self._size_px = (size_px[0] + 2 * self._margin_px, size_px[1] + 2 * self._margin_px)
        on_mat = rectangle((0, 0), *mat.SIZE_MM, 0)
        tilted = rectangle(
            np.array(self._size_px) / 2,
            mat.SIZE_MM[0] * self.px_per_mm,
            mat.SIZE_MM[1] * self.px_per_mm,
            rng.gauss(0, 0.015),
        )
        tilted += as_floats(
            [[rng.uniform(-9, 9) * self.px_per_mm for _ in range(2)] for _ in range(4)]
        )
        self.brushes = Brushes(
            pack, as_floats(cv2.getPerspectiveTransform(on_mat, tilted)), self.px_per_mm, rng
        )
        self._bare = self.brushes.table(self._size_px, rng, with_mat=with_mat)
        self._still = self._bare.copy()
        noise = np.random.default_rng(rng.getrandbits(32))
        self._noise = as_image(
            noise.normal(12, NOISE_LEVELS, (self._size_px[1] + 8, 512, 3)).clip(0, 24)
        )
        self._noise = np.tile(self._noise, (1, self._size_px[0] // 512 + 1, 1))[
            :, : self._size_px[0]
        ].copy()
        self._days_at_first = noise.random()
        """The light goes by the seed and not by the computer's clock, so that a seed repeats its game."""
        self._tint = [rng.uniform(0.86, 1.04) for _ in range(3)]
        self._buffers = [self._bare.copy() for _ in FLICKER]
        self._stale: list[list[Bounds]] = [[(0, 0, *self._size_px)] for _ in FLICKER]
        self._count, self._first_ns = 0, 0
        self.shift_mm = 0j
        """How far the camera has been bumped."""

    def _box_of(self, cards: Sequence[Placed], margin_px: int = 3) -> Bounds:
        return box_around(
            np.concatenate([self.brushes.outline(card) for card in cards]),
            margin_px,
            self._size_px,
        )

    def _changed(self, box: Bounds) -> None:
        for stale in self._stale:
            stale.append(box)

    def put_down(self, placed: Placed) -> None:
        self.brushes.card(self._still, (0, 0), placed)
        self._changed(self._box_of([placed]))

    def take_away(self, gone: Sequence[Placed], left_lying: Sequence[Placed]) -> None:
        left, top, right, bottom = box = self._box_of(gone)
        patch = self._still[top:bottom, left:right]
        patch[:] = self._bare[top:bottom, left:right]
        for placed in left_lying:
            self.brushes.card(patch, (left, top), placed)
        self._changed(box)

    def _develop(self, turn: int, box: Bounds, patch: Image, at_ns: int) -> None:
        left, top, right, bottom = box
        if patch.size:
            days = self._days_at_first + (at_ns - self._first_ns) / NS_PER_S / DAYLIGHT_PERIOD_S
            daylight = 0.86 + 0.16 * math.sin(2 * math.pi * days)
            gains = np.diag(self._tint) * daylight * FLICKER[turn]
            noise = self._noise[top + 3 * turn : bottom + 3 * turn, left:right]
            cv2.addWeighted(
                cv2.transform(patch, gains),
                1,
                noise,
                1,
                -12,
                self._buffers[turn][top:bottom, left:right],
            )

    def _moving_box(self, motion: Motion, at_ns: int) -> Bounds:
        bones = self.brushes.hand_bones(motion.hand(at_ns))
        points = [ends for ends, _ in bones] + [
            self.brushes.outline(card) for card in motion.cards(at_ns)
        ]
        return box_around(np.concatenate(points), round(48 * self.px_per_mm), self._size_px)

    def frame(self, at_ns: int, motions: Sequence[Motion], shake_mm: complex = 0) -> Image:
        """The pixels are good until the next call but two."""
        self._count, self._first_ns = self._count + 1, self._first_ns or at_ns
        turn, strip = self._count % len(FLICKER), self._count // len(FLICKER) % STRIPS
        width_px, height_px = self._size_px
        stale = [
            *self._stale[turn],
            (0, height_px * strip // STRIPS, width_px, height_px * (strip + 1) // STRIPS),
        ]
        for left, top, right, bottom in stale:
            self._develop(
                turn, (left, top, right, bottom), self._still[top:bottom, left:right], at_ns
            )
        self._stale[turn] = _merged([self._moving_box(motion, at_ns) for motion in motions])
        for left, top, right, bottom in self._stale[turn]:
            patch = self._still[top:bottom, left:right].copy()
            for motion in motions if patch.size else ():
                later = motion.cards(at_ns + EXPOSURE_NS)
                for place, card in enumerate(motion.cards(at_ns)):
                    self.brushes.card(
                        patch, (left, top), card, later[place].at_mm - card.at_mm if later else 0
                    )
            for motion in sorted(motions, key=lambda each: each.layer) if patch.size else ():
                self.brushes.hand(patch, (left, top), motion.hand(at_ns))
            self._develop(turn, (left, top, right, bottom), patch, at_ns)
        shift_px = (self.shift_mm + shake_mm) * self.px_per_mm
        x, y = (
            int(np.clip(self._margin_px + part, 0, 2 * self._margin_px))
            for part in (shift_px.real, shift_px.imag)
        )
        return self._buffers[turn][y : y + self._view_px[1], x : x + self._view_px[0]]
