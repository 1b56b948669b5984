"""Views of one pile as it is played onto, for the locator that follows piles."""

import math
from random import Random

import cv2
import numpy as np

from models.training import surroundings
from models.training.art import any_colour
from models.training.faces import Face, writing
from models.training.scenes import OVERSAMPLING, Dealer, Laid, lay, locator_answer
from referee.vision import framing
from referee.vision.framing import Corners, Floats, Image, as_floats, as_image
from referee.vision.windows import CARD_PX, WINDOW_PX

SIDE_PX = round(WINDOW_PX * OVERSAMPLING)
CENTRE = np.array([SIDE_PX / 2] * 2)
TALLEST_PILE = 22


class GrowingPile:
    """Each scene adds a card to the last one's pile, so a deep pile costs no more to draw."""

    def __init__(self, dealer: Dealer, rng: Random) -> None:
        self._dealer, self._rng = dealer, rng
        self._clear_the_table()

    def _clear_the_table(self) -> None:
        rng = self._rng
        self._sheet = surroundings.table(rng, SIDE_PX, SIDE_PX)
        self._length_px = CARD_PX * OVERSAMPLING * rng.uniform(0.9, 1.12)
        self._width = rng.uniform(0.63, 0.74)
        if rng.random() < 0.4:  # A printed place.
            radius_px = round(self._length_px * rng.uniform(0.5, 1))
            for line_px in (-1, rng.randint(1, 4)):
                cv2.circle(
                    self._sheet, (SIDE_PX // 2,) * 2, radius_px, any_colour(rng, 60), line_px
                )
        if rng.random() < 0.4:
            writing(
                self._sheet,
                rng,
                SIDE_PX / 2,
                SIDE_PX / 2,
                rng.uniform(15, 60),
                any_colour(rng, 0, 120),
            )
        self._shadow, self._spread = rng.uniform(0.03, 0.55), rng.choice((0.03, 0.08, 0.14, 0.2))
        self._turn, self._twist = rng.uniform(0, math.pi), rng.choice((0.05, 0.3, 0.3, 2, 2))
        self._like = self._dealer.face(fresh=1)
        self._laid: list[Laid] = []
        self._to_come = rng.randint(1, TALLEST_PILE)

    def _pose(
        self, centre: Floats, turn_rad: float, scale: float = 1, squash: float = 1
    ) -> Corners:
        size_px = [self._length_px * scale * side for side in (self._width, 1)]
        size_px[self._rng.random() < 0.7] *= squash
        return framing.rectangle(centre, size_px[0], size_px[1], turn_rad)

    def _card(self, sheet: Image, face: Face, pose: Corners) -> Laid:
        return face, pose, lay(sheet, face, pose, self._shadow, self._rng)

    def _next_face(self) -> Face:
        self._dealer.face(fresh=0.3)
        return self._dealer.under(self._like)

    def scene(self) -> tuple[Image, Floats]:
        """The pile at rest, under a hand, or with a card on its way in, face up or face down."""
        rng = self._rng
        if len(self._laid) >= self._to_come:
            self._clear_the_table()
        bare = not self._laid and rng.random() < 0.55
        off = [rng.gauss(0, self._spread * self._length_px) for _ in range(2)]
        centre, turn = as_floats(CENTRE + off), self._turn + rng.gauss(0, self._twist)
        way = turn + math.pi / 2 + rng.choice((0, math.pi)) + rng.gauss(0, rng.choice((0.3, 1.5)))
        outwards = as_floats([math.cos(way), math.sin(way)]) * self._length_px
        kind, hidden = rng.random(), np.zeros((SIDE_PX, SIDE_PX), np.uint8)
        if kind < 0.7 and not bare:
            self._laid.append(self._card(self._sheet, self._next_face(), self._pose(centre, turn)))
        sheet, laid = self._sheet.copy(), self._laid[-3:]
        if 0.7 < kind < 0.95:
            face_up = kind < 0.86
            centre = centre + outwards * rng.uniform(0.1 if face_up else 0.3, 0.6 if face_up else 1)
            squash = min(1, rng.uniform(0.6 if face_up else 0.1, 1.4))
            face = self._next_face() if face_up else self._dealer.other()
            laid = [
                *laid,
                self._card(sheet, face, self._pose(centre, turn, rng.uniform(1, 1.15), squash)),
            ]
        if kind > 0.4:
            reach = (
                rng.uniform(0.15, 0.6)
                if rng.random() < 0.75 and kind < 0.95
                else rng.uniform(-0.9, 0.2)
            )
            tip = centre + outwards * reach + [rng.gauss(0, 9), rng.gauss(0, 9)]
            hidden = surroundings.hand(
                sheet, rng, as_floats(tip), self._length_px, rng.randint(2, 4), way
            )
        seen = as_image(cv2.resize(sheet, (WINDOW_PX, WINDOW_PX), interpolation=cv2.INTER_AREA))
        if rng.random() < 0.1:
            seen = surroundings.smeared(seen, rng, rng.uniform(2, 5))
        seen = surroundings.photographed(surroundings.lit(seen, rng), rng, most_blur_px=0.7)
        return seen, locator_answer(laid, hidden)
