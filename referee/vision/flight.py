"""Follows a face backwards through the last few views, to see when and how it came.

The locator is unsure of a card that is in flight and in a hand. Once the card has been found, its
own print is a far better thing to look for.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from referee.vision.framing import (
    Corners,
    Floats,
    Image,
    as_floats,
    as_image,
    transformed,
    turn_of,
    twist_deg,
)
from referee.vision.recogniser import Sighting
from referee.vision.windows import CARD_PX, CENTRE, WINDOW_PX, Window, centre_of, distance_px

CALM_FRAMES = 3
PRINT_PX = (26, 38)
MIDDLE = (WINDOW_PX // 2, WINDOW_PX // 2)
TWIST_STEP_DEG, MOST_TWIST_DEG = 8, 40
FAINT, PLAIN, NEW_BY = 0.52, 0.68, 0.17
"""Correlations with the print, and how far one must beat what lay there before."""
FAINTEST_INK = 0.5
STEP_PX = 0.35 * CARD_PX
FLIGHT_PX = 0.12 * CARD_PX
SKIN_WARMTH = 1.33
"""Red over blue, against the same for the whitest thing in view."""
_BROADEST_INK = np.ones((9, 9), np.uint8)


@dataclass
class Moment:
    at_ns: int
    view: Image
    calm_frames: int = 0
    faces: list[Sighting] = field(default_factory=list)

    @property
    def calm(self) -> bool:
        return self.calm_frames >= CALM_FRAMES

    @cached_property
    def ink(self) -> Floats:
        """Small dark marks, without the hands, the shadows or the light."""
        blue, green, red = cv2.split(
            as_floats(cv2.morphologyEx(self.view, cv2.MORPH_CLOSE, _BROADEST_INK))
        )
        warmth = red / (blue + 4)
        paper_warmth = float(warmth[green > 0.85 * green.max()].mean()) if green.any() else 1
        not_skin = np.clip((SKIN_WARMTH - warmth / paper_warmth) / 0.12, 0, 1)
        marks = (green - self.view[..., 1]) / (green + green.mean() + 1) * not_skin
        return as_floats(cv2.GaussianBlur(as_floats(marks), (5, 5), 0.9))

    def seen_through(self, old: Window, new: Window) -> "Moment":
        warp = old.to(new)
        view = cv2.warpPerspective(
            self.view, warp, (WINDOW_PX,) * 2, borderMode=cv2.BORDER_REPLICATE
        )
        faces = [Sighting(transformed(face.corners, warp), face.heat) for face in self.faces]
        return Moment(self.at_ns, as_image(view), self.calm_frames, faces)


@dataclass(frozen=True)
class Flight:
    first_seen_ns: int
    half_turned: bool
    came_from: Floats
    """Where the face was first plain to see."""
    end: Floats

    def came_in(self, old_top: Floats | None) -> bool:
        """A pushed card keeps to the line from where it lay. A played one comes from off it."""
        start = self.end if old_top is None else old_top
        line = self.end - start
        along = np.clip((self.came_from - start) @ line / (line @ line + 1e-6), 0, 1)
        return distance_px(self.came_from, start + line * along) > FLIGHT_PX


class Shape(NamedTuple):
    """How a card in flight differs from the card at rest."""

    width: float = 1
    length: float = 1
    twist_deg: int = 0


FLAT, HALF_TURNED = Shape(), (Shape(length=0.7), Shape(width=0.7))


class Print:
    """A face as it shows in one view, and where else it fits."""

    def __init__(self, moment: Moment, corners: Corners) -> None:
        self._corners, centre, turn_deg = (
            corners,
            centre_of(corners),
            math.degrees(turn_of(corners)),
        )
        self._upright = as_floats(cv2.getRotationMatrix2D(centre.tolist(), turn_deg, 1))
        self._upright[:, 2] += CENTRE - centre
        self._marks = cv2.getRectSubPix(self._upright_ink(moment), PRINT_PX, CENTRE.tolist())

    def _upright_ink(self, moment: Moment) -> Floats:
        return as_floats(cv2.warpAffine(moment.ink, self._upright, (WINDOW_PX, WINDOW_PX)))

    def fits(self, moment: Moment, shape: Shape = FLAT) -> Floats:
        """For each place that its centre could be, with the view turned to stand it upright."""
        size_px = [
            2 * round(side * share / 2) for side, share in zip(PRINT_PX, shape, strict=False)
        ]
        marks = cv2.resize(self._marks, size_px, interpolation=cv2.INTER_AREA)
        if shape.twist_deg:
            twist = cv2.getRotationMatrix2D(
                [side / 2 - 0.5 for side in size_px], -shape.twist_deg, 1
            )
            marks = cv2.warpAffine(marks, twist, size_px)
        fits = np.zeros((WINDOW_PX + 1, WINDOW_PX + 1), np.float32)
        x, y = (side // 2 for side in size_px)
        ink = self._upright_ink(moment)
        fits[y:-y, x:-x] = cv2.matchTemplate(ink, marks, cv2.TM_CCOEFF_NORMED)
        # Correlation alone would match the print to faint marks of the same shape.
        spread = cv2.blur(ink * ink, size_px) - cv2.blur(ink, size_px) ** 2
        fits[:-1, :-1][spread < FAINTEST_INK**2 * marks.var()] = 0
        return fits

    def fit_in_place(self, moment: Moment) -> float:
        return float(_around(self.fits(moment), MIDDLE, 2).max())

    def twist_deg(self, moment: Moment) -> int:
        """How far the locator saw a face turned from this one, where that could be in flight."""
        twists = (twist_deg(face.corners, self._corners) for face in moment.faces)
        near = [twist for twist in twists if abs(twist) < MOST_TWIST_DEG]
        return TWIST_STEP_DEG * round(max(near, key=abs, default=0) / TWIST_STEP_DEG)

    def in_view(self, place: tuple[int, int]) -> Floats:
        return as_floats(
            cv2.invertAffineTransform(self._upright) @ (place[0] - 0.5, place[1] - 0.5, 1)
        )


def _around(fits: Floats, place: tuple[int, int], reach_px: int) -> Floats:
    near = np.zeros_like(fits)
    square = np.s_[
        max(0, place[1] - reach_px) : place[1] + reach_px + 1,
        max(0, place[0] - reach_px) : place[0] + reach_px + 1,
    ]
    near[square] = fits[square]
    return near


class _Link(NamedTuple):
    fit: float
    place: tuple[int, int]
    centre: Floats
    half_turned: bool
    moment: Moment


class _Tracer:
    def __init__(self, before: Moment, face: Print) -> None:
        self._face = face
        self._already = cache(lambda shape: cv2.dilate(face.fits(before, shape), np.ones((3, 3))))

    def best_link(self, moment: Moment, near: tuple[int, int], *, turning: bool) -> _Link:
        """Where the print fits best, of the places at which it did not fit before."""
        links, twisted_deg = [], self._face.twist_deg(moment)
        shapes = [shape._replace(twist_deg=twisted_deg) for shape in (FLAT, *HALF_TURNED * turning)]
        for shape in dict.fromkeys([FLAT, *shapes]):
            fits = _around(self._face.fits(moment, shape), near, round(STEP_PX))
            _, fit, _, at = cv2.minMaxLoc(fits * (fits > self._already(shape) + NEW_BY))
            place, half_turned = (at[0], at[1]), shape.width != shape.length
            links.append(_Link(fit, place, self._face.in_view(place), half_turned, moment))
            if fit > PLAIN + 0.1:
                break
        return max(links, key=lambda link: link.fit)


def _located(link: _Link) -> bool:
    """Fingers can pass for part of a print, so a place counts only if the locator agrees."""
    return any(
        distance_px(centre_of(face.corners), link.centre) < FLIGHT_PX for face in link.moment.faces
    )


def trace_back(before: Moment, since: Sequence[Moment], corners: Corners) -> Flight | None:
    """Trace the face at a pose in the last view. None if it has lain there all along."""
    tracer, end = _Tracer(before, Print(since[-1], corners)), centre_of(corners)
    links: list[_Link] = []
    lost_frames, farthest_px = 0, 0.0
    for moment in reversed(since):
        near = links[-1].place if links else MIDDLE
        link = tracer.best_link(moment, near, turning=not (links and lost_frames))
        following, away_px = links and lost_frames < 2, distance_px(link.centre, end)
        least_fit = FAINT + 0.08 * link.half_turned if following else PLAIN
        if link.fit >= least_fit and away_px > farthest_px - FLIGHT_PX / 2:
            links, lost_frames, farthest_px = [*links, link], 0, max(farthest_px, away_px)
            continue
        lost_frames += 1
        if farthest_px > FLIGHT_PX / 2 and (lost_frames > 1 or links[-1].half_turned):
            break  # It was on its way. Otherwise a hand may have been hiding it at rest.
    if not links:
        return None
    came_from = next((link.centre for link in reversed(links) if _located(link)), end)
    return Flight(links[-1].moment.at_ns, links[-1].half_turned, came_from, end)
