"""How unlike two pictures of cards are, whatever the light and however each was framed.

A face is kept as log brightness and two opponent colours, band-passed to take out the lighting. To
compare, the known face is warped onto the new one by Lucas-Kanade steps, coarsely and then finely. The
score is that of the worst small window, because a mean would hide the one pip that differs. Whichever
end is worse is left out, since a thumb may be on it, and so is any part that a hand is known to cover.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from referee.vision.framing import CARD_IN_CROP, CROP_SIZE_PX, Floats, Image, as_floats, transformed

FINE_PX, COARSE_PX, THUMB_PX = (56, 76), (28, 38), (12, 16)
INSET = 0.06
"""Of a card's width, left out all round: the edge, the rounded corners, and what lies beyond."""
WINDOW_PX, THUMB_END = 11, 0.16
FINGER_PX, UNSEEN_TIP_PX, LEAST_SHOWING = 10, 16, 0.55
"""Around each point of a hand, the first is left out. The network often misses a fingertip on a picture,
so up to the second is left out as well, while that share of the card remains."""
FAINTEST = 0.008
"""A window with less in it than this is blank paper, and can differ little."""
NO_RIVAL = 0.3
"""A thumbnail that correlates this much less than the best is not worth aligning."""
SETTLED = 0.002
"""A step that changes a warp by less moves no point by a fifth of a pixel."""
_UNMOVED = np.eye(3, dtype=np.float32)
_OPPONENTS = as_floats([[0.2, 0.5, 0.3], [0, -1.5, 1.5], [-1.1, 0.55, 0.55]])
_SHIFTS_PX = [(across, down) for across in (0, -1, 1) for down in (0, -1, 1)]


def _from_the_card(size_px: tuple[int, int], share: float) -> Floats:
    """From the card as a square of side 2 about the origin, to a picture of which it fills this share."""
    width, height = size_px
    return as_floats(
        [
            [width * share / 2, 0, width / 2 - 0.5],
            [0, height * share / 2, height / 2 - 0.5],
            [0, 0, 1],
        ]
    )


_CARD_SHARE = np.ptp(CARD_IN_CROP, axis=0) / CROP_SIZE_PX
_KEPT_SHARE = 0.86
"""Of a kept picture, the part that is card. The margin lets it be shifted."""
_KEPT_PX = (round(FINE_PX[0] / _KEPT_SHARE), round(FINE_PX[1] / _KEPT_SHARE))
_TO_THE_KEPT = _from_the_card(_KEPT_PX, _KEPT_SHARE)


def _planes(crop: Image) -> Floats:
    to_crop = _from_the_card(CROP_SIZE_PX, 1) @ np.diag([*_CARD_SHARE, 1])
    warp = to_crop @ np.linalg.inv(_TO_THE_KEPT)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    smooth = cv2.GaussianBlur(crop, (0, 0), 0.9)
    card = as_floats(
        cv2.warpAffine(smooth, warp[:2], _KEPT_PX, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    )
    # The light is judged from the card alone, so that the table around it plays no part.
    margin = round(_KEPT_PX[0] * ((1 - _KEPT_SHARE) / 2 + INSET))
    inside = card[margin:-margin, margin:-margin]
    planes = cv2.transform(
        cv2.log(card + 0.18 * float(np.percentile(inside[::3, ::3], 95))), _OPPONENTS
    )
    small = cv2.resize(
        planes[margin:-margin, margin:-margin], THUMB_PX, interpolation=cv2.INTER_AREA
    )
    light = cv2.resize(cv2.GaussianBlur(small, (0, 0), 2), inside.shape[1::-1])
    return as_floats(
        planes - cv2.copyMakeBorder(light, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    )


def _clear_of(fingers: Floats) -> Floats:
    """For each pixel of a kept picture, from 0 under a hand to 1 well away from it."""
    no_hand = np.ones(_KEPT_PX[::-1], np.uint8)
    for point in transformed(fingers, _TO_THE_KEPT).round().astype(int).tolist():
        cv2.circle(no_hand, point, FINGER_PX, 0, cv2.FILLED)
    away_px = cv2.distanceTransform(no_hand, cv2.DIST_L2, 3)
    margin_px = min(UNSEEN_TIP_PX, float(np.quantile(away_px[::4, ::4], 1 - LEAST_SHOWING)))
    showing = as_floats(np.clip((away_px - margin_px) / 4 + 0.5 * bool(margin_px), 0, 1))
    return as_floats(cv2.merge([showing] * 3))


def _warped(kept: Floats, size_px: tuple[int, int], warp: Floats) -> Floats:
    whole = _TO_THE_KEPT @ warp @ _TO_THE_CARD[size_px]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return as_floats(
        cv2.warpPerspective(kept, whole, size_px, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    )


def _turn(quarters: int) -> Floats:
    cos, sin = [(1, 0), (0, 1), (-1, 0), (0, -1)][quarters]
    return as_floats([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


@dataclass(frozen=True)
class _Target:
    """A new face at one size, with what Lucas-Kanade needs to move another onto it."""

    planes: Floats
    solver: Floats
    """From the difference between the two faces, to a change of the warp."""

    @classmethod
    def of(cls, planes: Floats, freedoms: int) -> Self:
        height, width = planes.shape[:2]
        reach = 1 - 2 * INSET
        x, y = (as_floats(np.linspace(-reach, reach, side)) for side in (width, height))
        x, y = x[None, :, None], y[:, None, None]
        dx, dy = (
            as_floats(cv2.Sobel(planes, -1, *way)) * np.float32(side / 16 / reach)
            for way, side in (((1, 0), width), ((0, 1), height))
        )
        outwards = -(dx * x + dy * y)
        parts = [dx * x, dx * y, dx, dy * x, dy * y, dy, outwards * x, outwards * y][:freedoms]
        steepest = as_floats(parts).reshape(freedoms, -1)
        hessian = steepest @ steepest.T
        damping = np.eye(freedoms) * (1e-3 * np.trace(hessian) / freedoms + 1e-6)
        return cls(planes, as_floats(1.3 * np.linalg.inv(hessian + damping)) @ steepest)

    def bettered(self, warp: Floats, theirs: Floats) -> Floats | None:
        """For the warp that gave ``theirs``. None if it is as good as it will get."""
        # What differs greatly is a finger or another picture, and must not pull the rest out of line.
        error = np.minimum(np.maximum(theirs - self.planes, -0.35), 0.35)
        change = [min(0.15, max(-0.15, each)) for each in (self.solver @ error.ravel()).tolist()]
        if max(map(abs, change)) < SETTLED:
            return None
        step = _UNMOVED + as_floats(change + [0] * (9 - len(change))).reshape(3, 3)
        return warp @ as_floats(cv2.invert(step)[1])


class Face:
    def __init__(self, crop: Image, fingers: Floats | None = None) -> None:
        """``fingers`` are points under a hand, on the card as a square of side 2 about the origin."""
        self._fine = _planes(crop)
        self._showing: dict[tuple[int, int], Floats] = {}
        self._share_showing = 1.0
        if fingers is not None:
            showing = _clear_of(fingers)
            self._fine *= showing
            self._share_showing = float(showing.mean())
            self._showing = {size: _warped(showing, size, _UNMOVED) for size in _TO_THE_CARD}
        self._coarse = as_floats(cv2.GaussianBlur(self._fine, (0, 0), 1.6))

    @property
    def shows_enough(self) -> bool:
        return self._share_showing > LEAST_SHOWING - 0.05

    def _seen(self, size_px: tuple[int, int], warp: Floats) -> Floats:
        return _warped(self._fine if size_px == FINE_PX else self._coarse, size_px, warp)

    def _thumb(self, warp: Floats) -> Floats:
        thumb = cv2.resize(
            self._seen(COARSE_PX, warp), THUMB_PX, interpolation=cv2.INTER_AREA
        ).ravel()
        return as_floats(thumb / (np.linalg.norm(thumb) + 1e-6))

    @cached_property
    def thumbs(self) -> Floats:
        """For each quarter turn."""
        return as_floats([self._thumb(_turn(quarters)) for quarters in range(4)])

    @cached_property
    def _shifted_thumbs(self) -> Floats:
        return as_floats([self._thumb(_shift(*by_px)) for by_px in _SHIFTS_PX])

    @cached_property
    def _targets(self) -> dict[tuple[int, int], _Target]:
        return {
            size: _Target.of(self._seen(size, _UNMOVED), freedoms)
            for size, freedoms in ((COARSE_PX, 6), (FINE_PX, 8))
        }

    def _correlations(self, thumbs: Floats) -> Floats:
        """A row for each face's each turn, and a column for each shift."""
        return thumbs.reshape(-1, thumbs.shape[-1]) @ self._shifted_thumbs.T

    def best_glance(self, thumbs: Floats) -> float:
        return float(self._correlations(thumbs).max()) / self._share_showing

    def shortlist(self, thumbs: Floats, most: int) -> list[tuple[int, Floats]]:
        """Of many faces' ``thumbs``, the likeliest to be this one, each with its turn and shift."""
        fits = self._correlations(thumbs)
        each_best = fits.max(axis=1)
        best = np.argsort(-each_best)[:most]
        best = best[each_best[best] >= each_best.max() - NO_RIVAL].tolist()
        return [
            (each // 4, _turn(each % 4) @ np.linalg.inv(_shift(*_SHIFTS_PX[fits[each].argmax()])))
            for each in best
        ]

    def aligned(
        self, known: "Face", warp: Floats, size_px: tuple[int, int], steps: int
    ) -> tuple[Floats, Floats]:
        """A better warp, and the known face as it gives it, at this face's contrast."""
        target = self._targets[size_px]
        size = cv2.norm(target.planes)
        while True:
            theirs = known._seen(size_px, warp)
            if self._showing:
                theirs *= self._showing[size_px]
            theirs *= min(1.7, max(0.6, size / (cv2.norm(theirs) + 1e-6)))
            if not steps or (better := target.bettered(warp, theirs)) is None:
                return warp, theirs
            warp, steps = better, steps - 1

    def roughly_unlike(self, known: "Face", warp: Floats, steps: int) -> tuple[float, Floats]:
        warp, theirs = self.aligned(known, warp, COARSE_PX, steps)
        mine = self._targets[COARSE_PX].planes
        return (cv2.norm(theirs, mine) / (cv2.norm(mine) + 1e-3)) ** 2, warp

    def unlike(self, known: "Face", warp: Floats) -> float:
        """0 for the same picture, and about 1 where a window has nothing in common."""
        _, theirs = self.aligned(known, warp, FINE_PX, 5)
        mine, summed = self._targets[FINE_PX].planes, np.ones((1, 3), np.float32)
        apart, in_all = (
            cv2.blur(cv2.transform(each, summed), (WINDOW_PX, WINDOW_PX))
            for each in (np.square(theirs - mine), np.square(theirs) + np.square(mine))
        )
        rim = WINDOW_PX // 2
        by_row = (apart / (in_all + FAINTEST + 0.15 * in_all.mean()))[rim:-rim, rim:-rim].max(
            axis=1
        )
        end = round(THUMB_END * len(by_row))
        return float(min(by_row[end:].max(), by_row[:-end].max()))


def _shift(across_px: int, down_px: int) -> Floats:
    return as_floats(
        [[1, 0, 1.4 * across_px / THUMB_PX[0]], [0, 1, 1.4 * down_px / THUMB_PX[1]], [0, 0, 1]]
    )


_TO_THE_CARD = {
    size: as_floats(np.linalg.inv(_from_the_card(size, 1 / (1 - 2 * INSET))))
    for size in (FINE_PX, COARSE_PX)
}
