"""Finds a new card's edges from what it has changed on the table, whatever is printed on it.

The networks learnt most from white cards. They add a white border to a dark one, or take in its neighbours.
"""

from typing import NamedTuple

import cv2
import numpy as np

from referee.vision.framing import Image, as_floats, as_image, rectangle_around
from referee.vision.overhead import CARD_PX, Box
from referee.vision.pose import FLAT_AREA_PX, Pose

FINER = 2
"""The view is enlarged by this, so that an edge can be put between two of its pixels."""
FAINTEST_LEVELS = 14
FILLED = 0.93
"""Of the rectangle around it. Fingers, a shadow, or a card of the same colour beneath give less."""
SPECK_PX, SMALLEST, LARGEST = 12, 0.45, 1.8
"""The last two are areas, against an ordinary card's."""
_AN_EDGE = np.ones((3 * FINER + 1,) * 2, np.uint8)


class Outline(NamedTuple):
    pose: Pose
    whole: bool
    """The change fills it, so it is one card even if the pack's size is not known."""


def changed_outline(now: Image, before: Image, box: Box, near: complex) -> Outline | None:
    """Around the change at a point, between two views of a box."""
    change = cv2.resize(cv2.absdiff(now, before).max(axis=2), None, fx=FINER, fy=FINER)
    # An edge lies where the change is half of what it is just inside.
    changed = (change > FAINTEST_LEVELS) & (change > cv2.dilate(change, _AN_EDGE) // 2)
    joined = cv2.morphologyEx(as_image(changed), cv2.MORPH_CLOSE, _AN_EDGE)
    contours, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    in_view = (as_floats((each[:, 0] + 0.5) / FINER - 0.5 + box[:2]) for each in contours)
    parts = [
        part
        for part in in_view
        if cv2.contourArea(part) > SPECK_PX
        and abs(complex(*part.mean(axis=0)) - near) < 0.6 * CARD_PX
    ]
    if not parts:
        return None
    pose = Pose.of(rectangle_around(np.concatenate(parts)))
    if not (SMALLEST < pose.flatness < LARGEST and abs(pose.centre - near) < CARD_PX / 3):
        return None
    return Outline(pose, sum(map(cv2.contourArea, parts)) > FILLED * pose.flatness * FLAT_AREA_PX)
