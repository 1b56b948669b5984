"""Views of a table in play, for the network that finds cards and arms on it."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from models.training import surroundings
from models.training.art import any_colour, blend, stamp
from models.training.faces import Face, writing
from models.training.scenes import CARD_MM, OVERSAMPLING, Dealer, Laid, lay, locator_answer
from referee.vision import framing
from referee.vision.framing import Corners, Floats, Image, as_floats, as_image

VIEW_PX = 112
CELLS = VIEW_PX // framing.LOCATOR_STRIDE_PX
TALLEST_PILE = 20
MOST_HANDLED = 0.68
"""A card is still to be found with this much of it under hands."""


def _by_quarter_cells(mask: Image) -> Floats:
    shares = cv2.resize(mask, (2 * CELLS, 2 * CELLS), interpolation=cv2.INTER_AREA) / 255
    return as_floats([shares[row::2, column::2] for row in (0, 1) for column in (0, 1)])


class Play:
    """Each scene adds a card to the last one's pile, so a deep pile costs no more to draw."""

    view_px = VIEW_PX

    def __init__(self, dealer: Dealer, rng: Random, strangers: float = 0.07) -> None:
        """``strangers`` is the share of piles that are not French-suited."""
        self._dealer, self._rng, self._strangers = dealer, rng, strangers
        self._side_px = round(self.view_px * OVERSAMPLING)
        self._clear_the_table()

    def _anywhere(self, margin: float) -> Floats:
        return as_floats([self._rng.uniform(margin, 1 - margin) * self._side_px for _ in range(2)])

    def _print_a_mat(self) -> None:
        rng, sheet = self._rng, self._sheet
        if rng.random() < 0.7:
            sheet[:] = rng.uniform(190, 250)
        for at in (self._centre, self._anywhere(-0.3)):
            radius_px, ink = round(self._length_px * rng.uniform(0.5, 1.7)), any_colour(rng, 40)
            tint = [rng.uniform(130, 170) + 0.38 * part for part in ink]
            cv2.circle(sheet, at.astype(int).tolist(), radius_px, tint, -1, cv2.LINE_AA)
            cv2.circle(sheet, at.astype(int).tolist(), radius_px, ink, rng.randint(1, 3))
            writing(sheet, rng, at[0], at[1], rng.uniform(15, 60), any_colour(rng, 0, 150))
        for _ in range(rng.randint(0, 2)):
            cells = np.array(rng.choices((0, 255), k=16), np.uint8).reshape(4, 4)
            marker = np.pad(cells, 1, constant_values=255).repeat(5, 0).repeat(5, 1)
            x_px, y_px = self._anywhere(0).tolist()
            stamp(sheet, marker, x_px, y_px, (25, 25, 25))

    def _clear_the_table(self) -> None:
        rng, dealer = self._rng, self._dealer
        self._sheet = surroundings.table(rng, self._side_px, self._side_px)
        self._faces = np.zeros((self._side_px, self._side_px), np.uint8)
        self._like = dealer.stranger() if rng.random() < self._strangers else dealer.face(fresh=1)
        self._length_px = framing.TABLE_CARD_PX * OVERSAMPLING * math.exp(rng.gauss(0, 0.08))
        self._aspect = self._like.aspect or rng.uniform(0.63, 0.74)
        if self._aspect == 1:  # Square cards are seldom as long as others.
            self._length_px *= rng.uniform(0.7, 1)
        slant = rng.choice((1, 1, 1, rng.uniform(0.7, 1)))
        self._slant = as_floats([slant**-0.5, slant**0.5])
        self._centre = self._anywhere(0.25)
        if rng.random() < 0.25:
            self._print_a_mat()
        self._shadow, self._spread = rng.uniform(0.05, 0.55), rng.choice((0.04, 0.12, 0.25, 0.5))
        self._turn, self._twist = rng.uniform(0, math.pi), rng.choice((0.05, 0.3, 2, 2))
        self._laid: list[Laid] = []
        self._earlier: list[Image] = []
        """The table before each of its cards."""
        self._to_come = rng.randint(1, rng.choice((5, TALLEST_PILE)))
        for _ in range(rng.choice((0, 0, 1, 2))):  # Stacks, phones and notes.
            pose = self._pose(self._anywhere(0), rng.uniform(0, math.pi))
            lay(self._sheet, dealer.other(), pose, self._shadow, rng)

    def _pose(
        self, centre: Floats, turn_rad: float, scale: float = 1, squash: float = 1
    ) -> Corners:
        size_px = [self._length_px * scale * side for side in (self._aspect, 1)]
        size_px[self._rng.random() < 0.6] *= squash
        flat = framing.rectangle((0, 0), size_px[0], size_px[1], turn_rad)
        return as_floats(flat * self._slant + centre)

    def _next_face(self) -> Face:
        (self._dealer.stranger if self._like.other_pack else self._dealer.face)(fresh=0.15)
        return self._dealer.under(self._like)

    def _fly(self, sheet: Image, face: Face, pose: Corners) -> Laid:
        """A card in the air is turned from the light, casts a shadow, and is smeared."""
        rng, layer = self._rng, sheet.copy()
        dimmed = as_image(cv2.convertScaleAbs(face.pixels, alpha=rng.uniform(0.65, 1.05)))
        mask = lay(layer, replace(face, pixels=dimmed), pose, self._shadow, rng)
        both = surroundings.smeared(as_image(cv2.merge([layer, mask])), rng, rng.uniform(1, 12))
        surroundings.cast_shadow(sheet, mask, rng, rng.uniform(2, 16))
        blend(sheet, both[..., :3].copy(), both[..., 3].copy())
        return face, pose, mask

    def _reaches(self, centre: Floats, way: float, *, holding: bool) -> list[tuple[Floats, float]]:
        """The fingertips and the direction of each arm: the player's, and any that hover or slap."""
        rng = self._rng
        reaches = [(way, rng.uniform(-0.3, 0.5))] * (holding or rng.random() < 0.5)
        for _ in range(rng.choices((0, 1, 2, 3), (10, 4, 3, 3))[0]):
            out = rng.uniform(0.1, 1.2) if rng.random() < 0.8 else rng.uniform(-2.5, 0.1)
            reaches.append((rng.uniform(0, 2 * math.pi), out))
        return [
            (
                as_floats(
                    centre
                    + np.array([math.cos(turn), math.sin(turn)]) * out * self._length_px
                    + [rng.gauss(0, 9), rng.gauss(0, 9)]
                ),
                turn + rng.gauss(0, 0.2),
            )
            for turn, out in reaches
        ]

    def _remembered(self, now: Image, *, just_laid: bool) -> Image:
        """The table as the tracker would have it, which is sometimes out of date or simply wrong."""
        rng, kind = self._rng, self._rng.random()
        if kind < 0.04:
            return now
        sheet = (self._earlier[-1] if just_laid and rng.random() < 0.72 else self._sheet).copy()
        anywhere = (self._anywhere(0.1), self._length_px / CARD_MM, rng.uniform(0, 2 * math.pi))
        if kind < 0.09:
            self._dealer.hands.lay(sheet, *anywhere)
        elif kind < 0.25 and self._earlier:  # A hand hid part of the last card, or of them all.
            stale = rng.choice((self._earlier[-1], rng.choice(self._earlier)))
            blend(sheet, stale, self._dealer.hands.lay(sheet.copy(), *anywhere))
        elif kind < 0.37:  # The cards have been pushed about, or picked up.
            sheet = rng.choice([*self._earlier[:1], sheet]).copy()
            for face, pose, _ in self._laid[-3:] or [
                (self._like, self._pose(self._centre, 0), sheet)
            ]:
                shift = as_floats([rng.gauss(0, 12), rng.gauss(0, 12)])
                lay(sheet, face, pose + shift, self._shadow, rng)
        return sheet

    def _filmed(self, now: Image, remembered: Image, *just_before: Image) -> Image:
        """All in nearly the same light, as three planes each."""
        rng, light_seed = self._rng, self._rng.getrandbits(32)
        jolt = as_floats([[1, 0, 0], [0, 1, 0]])
        jolt[:, 2] = [rng.gauss(0, rng.choice((0.1, 0.1, 0.1, 1.2))) for _ in range(2)]
        jolted = cv2.warpAffine(
            remembered, jolt, (self._side_px,) * 2, borderMode=cv2.BORDER_REPLICATE
        )
        drift = math.exp(rng.gauss(0, rng.choice((0.02, 0.02, 0.12))))
        pictures = []
        for sheet in (now, cv2.convertScaleAbs(jolted, alpha=drift), *just_before):
            light = Random(light_seed)
            seen = as_image(
                cv2.resize(sheet, (self.view_px, self.view_px), interpolation=cv2.INTER_AREA)
            )
            if light.random() < 0.7:
                seen = surroundings.lit(seen, light)
            pictures.append(surroundings.grainy(seen, rng, light.uniform(0, 2.3) ** 2))
        return as_image(cv2.GaussianBlur(cv2.merge(pictures), (3, 3), rng.uniform(0.1, 0.6)))

    def scene(self) -> tuple[Image, Floats]:
        """The pile at rest, under hands, or with a card on its way in, face up or face down."""
        rng = self._rng
        if len(self._laid) >= self._to_come:
            self._clear_the_table()
        bare = not self._laid and rng.random() < 0.45
        off = [rng.gauss(0, self._spread * self._length_px) for _ in range(2)]
        centre, turn = as_floats(self._centre + off), self._turn + rng.gauss(0, self._twist)
        way = turn + math.pi / 2 + rng.choice((0, math.pi)) + rng.gauss(0, rng.choice((0.3, 1.5)))
        kind = rng.random()
        if just_laid := kind < 0.68 and not bare:
            self._earlier.append(self._sheet.copy())
            face, pose = self._next_face(), self._pose(centre, turn)
            self._laid.append((face, pose, lay(self._sheet, face, pose, self._shadow, rng)))
            self._faces |= self._laid[-1][2]
        sheet, faces, laid = self._sheet.copy(), self._faces.copy(), self._laid[-8:]
        if rng.random() < 0.1:  # A stack has been put down, so not all that is new is a face.
            back, pose = (
                self._dealer.other(),
                self._pose(self._anywhere(0), rng.uniform(0, math.pi)),
            )
            laid.append((back, pose, lay(sheet, back, pose, self._shadow, rng)))
            faces &= ~laid[-1][2]
        if flying := kind > 0.68:
            face_up = kind < 0.92
            outwards = as_floats([math.cos(way), math.sin(way)]) * self._length_px
            centre = centre + outwards * rng.uniform(0.1 if face_up else 0.4, 1)
            squash = min(1, rng.uniform(0.4 if face_up else 0.1, 1.3))
            face = self._next_face() if face_up else self._dealer.other()
            laid = [
                *laid,
                self._fly(sheet, face, self._pose(centre, turn, rng.uniform(1, 1.15), squash)),
            ]
            faces = faces | laid[-1][2] if face_up else faces & ~laid[-1][2]
        arms, arm_way = np.zeros_like(faces), np.zeros((2, CELLS, CELLS), np.float32)
        for tip, arm_rad in self._reaches(centre, way, holding=flying):
            arm = self._dealer.hands.lay(sheet, tip, self._length_px / CARD_MM, arm_rad)
            cells = cv2.resize(arm, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
            arm_way[:, (cells > 100) | ((cells > 0) & ~arm_way.any(axis=0))] = as_floats(
                [[math.cos(arm_rad)], [math.sin(arm_rad)]]
            )
            arms |= arm
        seen = self._filmed(sheet, self._remembered(sheet, just_laid=just_laid))
        masks = [_by_quarter_cells(arms), _by_quarter_cells(faces & ~arms)]
        return seen, np.concatenate([locator_answer(laid, arms, MOST_HANDLED), *masks, arm_way])
