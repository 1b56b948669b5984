"""Remembers how a pile's place looks with no cards on it."""

from collections import deque

import cv2
import numpy as np
import numpy.typing as npt

from referee.vision.framing import Corners, Floats, Image, as_floats
from referee.vision.windows import GLANCE_PX, WINDOW_PX

ARM_CELLS = 4
MOST_LIGHT_CHANGE = float(np.log(3))
_AROUND = np.ones((5, 5), np.uint8)


def _glance(view: Image) -> Floats:
    return as_floats(cv2.resize(view, (GLANCE_PX, GLANCE_PX), interpolation=cv2.INTER_AREA)) + 12


def is_reached_into(view: Image, before: Image) -> bool:
    """Whether something as wide as an arm now crosses the edge of the window."""
    return _rim_differs(np.log(_glance(view) / _glance(before)))


def _rim_differs(ratios: Floats) -> bool:
    rim = np.concatenate([ratios[0], ratios[-1], ratios[:, 0], ratios[:, -1]])
    return bool((abs(rim - np.median(rim, axis=0)).max(axis=1) > 0.2).sum() >= ARM_CELLS)


def _in_the_old_light(ratios: Floats) -> Floats:
    """The room's light may have changed since the place was bare. Most of a view is table."""
    light = np.median(ratios, axis=(0, 1)).clip(-MOST_LIGHT_CHANGE, MOST_LIGHT_CHANGE)
    return as_floats(ratios - light)


def _differs_only_in_light(ratios: Floats) -> bool:
    light = float(np.median(ratios))
    return abs(light) < 0.55 and float(np.percentile(abs(ratios - light).max(axis=1), 90)) < 0.14


class BareTable:
    def __init__(self) -> None:
        self._glances: deque[Floats] = deque(maxlen=3)

    @property
    def known(self) -> bool:
        return bool(self._glances)

    def learn(self, view: Image) -> None:
        glance = _glance(view)
        if all(abs(glance - bare).max() > 20 for bare in self._glances):
            self._glances.append(glance)

    def has_an_arm_over_it(self, view: Image, before: Image) -> bool:
        """An arm that was there before, and has gone, does not count."""
        now = _glance(view)
        return all(_rim_differs(np.log(now / then)) for then in (_glance(before), *self._glances))

    def shows(self, view: Image, before: Image, corners: Corners) -> bool:
        """Whether the spot where a card lay looks as it did with no card.

        A hand can be the colour of the spot, so with an arm in view the table around must show too.
        """
        spot = np.zeros((GLANCE_PX, GLANCE_PX), np.uint8)
        cv2.fillConvexPoly(
            spot, (corners * GLANCE_PX / WINDOW_PX - 0.5).round().astype(np.int32), 1
        )
        now = _glance(view)
        ratios = [_in_the_old_light(np.log(now / bare)) for bare in self._glances]

        def is_bare(cells: npt.NDArray[np.bool_]) -> bool:
            return bool(cells.any()) and any(_differs_only_in_light(each[cells]) for each in ratios)

        return is_bare(spot > 0) and (
            not self.has_an_arm_over_it(view, before) or is_bare(cv2.dilate(spot, _AROUND) > 0)
        )
