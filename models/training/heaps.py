"""Hands over a pile and heaped on it, in two frames running, for the network that follows them."""

import cmath
import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from models.training import surroundings
from models.training.art import blend
from models.training.hands import Hand
from models.training.piles import Play
from models.training.scenes import CARD_MM, OVERSAMPLING, lay
from referee.vision import framing
from referee.vision.framing import Floats, Image, as_floats, as_image

ON_AN_ARM, WAY, TO_THE_TIP, MOVED, PLANES = 0, slice(1, 3), slice(3, 5), 5, 6
CLOSEST_ARMS_RAD = math.radians(24)
FURTHEST_MOVE_MM = 120
"""In a frame: 3.6 m/s."""


@dataclass(frozen=True)
class Reach:
    hand: Hand
    tip_px: complex
    way: complex
    moved_px: complex
    """Since the frame before."""


def _point(at: complex) -> Floats:
    return as_floats([at.real, at.imag])


def _blurred_along(layer: Image, smear_px: complex) -> Image:
    dx, dy = round(smear_px.real / 2), round(smear_px.imag / 2)
    if not (dx or dy):
        return layer
    kernel = np.zeros((2 * abs(dy) + 1, 2 * abs(dx) + 1), np.float32)
    cv2.line(kernel, (abs(dx) - dx, abs(dy) - dy), (abs(dx) + dx, abs(dy) + dy), 1.0)
    return as_image(cv2.filter2D(layer, -1, kernel / kernel.sum()))


class Heaps(Play):
    view_px = 144

    def _ways(self, count: int) -> list[complex]:
        ways: list[complex] = []
        while len(ways) < count:
            way = cmath.rect(1, self._rng.uniform(0, 2 * math.pi))
            if all(abs(cmath.phase(way / other)) > CLOSEST_ARMS_RAD for other in ways):
                ways.append(way)
        return ways

    def _hands_at(self, card_px: complex) -> list[Reach]:
        """From the bottom of the heap up. Some lie on the card, and the rest hover or come and go."""
        rng, px_per_mm = self._rng, self._length_px / CARD_MM
        count = rng.choices(range(9), (2, 7, 10, 9, 10, 4, 3, 2, 2))[0]
        landed, restless = rng.choice((0.15, 0.6, 1, 1)), rng.choice((0.15, 0.5, 0.9))
        # A family's hands are much alike, and that is when a heap is hardest to see into.
        hands = [self._dealer.hands.any() for _ in range(rng.choice((1, 2, 8, 8, 8)))]
        reaches = []
        for way in self._ways(count):
            out_mm = rng.gauss(-68, 20) if rng.random() < landed else rng.uniform(-40, 170)
            aside_mm = rng.gauss(0, rng.choice((12, 12, 35)))
            moved_mm = 0.6 * (FURTHEST_MOVE_MM / 0.6) ** rng.random() * (rng.random() < restless)
            heading = way * cmath.rect(rng.choice((-1, -1, 1)), rng.gauss(0, 0.25))
            tip_px = card_px + way * complex(out_mm, aside_mm) * px_per_mm
            reaches.append(Reach(rng.choice(hands), tip_px, way, heading * moved_mm * px_per_mm))
        if rng.random() < 0.6:
            reaches.sort(key=lambda reach: abs(reach.moved_px))
        return reaches

    def _lay_a_hand(self, now: Image, before: Image, reach: Reach) -> tuple[Image, Image]:
        """Gives its mask, and the same with the gaps between its fingers filled."""
        rng, px_per_mm = self._rng, self._length_px / CARD_MM
        tip, arm_rad = _point(reach.tip_px), cmath.phase(reach.way)
        hand, warp = reach.hand.pixels, self._dealer.hands.pose(tip, px_per_mm, arm_rad)
        spread = cv2.transform(reach.hand.spread[None], warp)[0].round().astype(np.int32)
        shadow_seed, shadow_px = rng.getrandbits(32), rng.uniform(3, 40) * px_per_mm
        layer = as_image(cv2.warpAffine(hand, warp, now.shape[1::-1]))
        earlier = layer
        if reach.moved_px:
            warp[:, 2] -= _point(reach.moved_px)
            smear_px = reach.moved_px * rng.uniform(0.1, 0.5)
            earlier = _blurred_along(
                as_image(cv2.warpAffine(hand, warp, now.shape[1::-1])), smear_px
            )
            layer = _blurred_along(layer, smear_px * rng.choice((1, 1, rng.random(), 0)))
        for sheet, laid in ((before, earlier), (now, layer)):
            mask = as_image(cv2.extractChannel(laid, 3))
            surroundings.cast_shadow(sheet, mask, Random(shadow_seed), shadow_px)
            blend(sheet, as_image(cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR)), mask)
        return mask, as_image(cv2.fillConvexPoly(mask.copy(), spread, 255))

    def _answer(self, reaches: list[Reach], masks: list[tuple[Image, Image]]) -> Floats:
        """Each cell is given to the arm that shows most in it.

        What shows between a hand's fingers counts as that hand. Otherwise one that is spread wide on
        top of another would share their crossing with it, and neither would be seen to be on top.
        """
        cell_px = round(framing.LOCATOR_STRIDE_PX * OVERSAMPLING)
        cells = self._side_px // cell_px
        answer = np.zeros((PLANES, cells, cells), np.float32)
        centres = (np.arange(cells) + 0.5) * cell_px
        most = np.zeros((cells, cells), np.float32)
        above = arms = np.zeros((self._side_px,) * 2, np.uint8)

        def shares_of(mask: object) -> Floats:
            small = cv2.resize(as_image(mask), (cells, cells), interpolation=cv2.INTER_AREA)
            return as_floats(small / 255)

        for reach, (mask, mitten) in zip(reversed(reaches), reversed(masks), strict=True):
            share = shares_of(cv2.subtract(mitten, above))
            above, arms = np.maximum(above, mitten), np.maximum(arms, mask)
            mine, most = share > most, np.maximum(most, share)
            to_the_tip = (reach.tip_px - centres - 1j * centres[:, None])[mine] / self._length_px
            moved_mm = abs(reach.moved_px) * CARD_MM / self._length_px
            answer[WAY, mine] = _point(reach.way)[:, None]
            answer[TO_THE_TIP, mine] = to_the_tip.real, to_the_tip.imag
            answer[MOVED, mine] = math.log1p(moved_mm)
        answer[ON_AN_ARM] = shares_of(arms)
        return answer

    def scene(self) -> tuple[Image, Floats]:
        rng = self._rng
        if len(self._laid) >= min(6, self._to_come):
            self._clear_the_table()
        centre = self._centre + [rng.gauss(0, self._spread * self._length_px) for _ in range(2)]
        self._earlier.append(self._sheet.copy())
        face, pose = self._next_face(), self._pose(as_floats(centre), rng.uniform(0, math.pi))
        self._laid.append((face, pose, lay(self._sheet, face, pose, self._shadow, rng)))
        now, before = self._sheet.copy(), self._sheet.copy()
        if rng.random() < 0.25:
            face = rng.choice((self._next_face(), self._dealer.other()))
            pose = self._pose(
                self._anywhere(0.1), rng.uniform(0, math.pi), 1.1, rng.uniform(0.3, 1)
            )
            self._fly(now, face, pose)
            self._fly(before, face, pose + as_floats([rng.gauss(0, 12), rng.gauss(0, 12)]))
        reaches = self._hands_at(complex(*centre))
        masks = [self._lay_a_hand(now, before, reach) for reach in reaches]
        if rng.random() < 0.2:  # The exposure is following the hands.
            before = as_image(cv2.convertScaleAbs(before, alpha=math.exp(rng.gauss(0, 0.04))))
        seen = self._filmed(now, self._remembered(now, just_laid=True), before)
        return seen, self._answer(reaches, masks)
