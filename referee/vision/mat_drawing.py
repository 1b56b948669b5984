"""Draws the mat, for printing and for the simulator's table."""

import cv2
import numpy as np

from referee.core.inputs import MIDDLE
from referee.vision import mat
from referee.vision.framing import Image

INKS = {
    "red": (50, 50, 215),
    "blue": (205, 105, 30),
    "green": (70, 150, 40),
    "yellow": (20, 190, 235),
    "white": (150, 150, 150),
    "orange": (20, 125, 245),
    "purple": (165, 60, 125),
    "pink": (175, 115, 240),
    MIDDLE: (70, 70, 70),
}
RING_MM = 64
SPREAD_TINT = (212, 218, 208)
QUIET_MM = 7
"""A marker needs white around it, one of its cells wide."""


def draw_mat(px_per_mm: float) -> Image:
    width_px, height_px = (round(side * px_per_mm) for side in mat.SIZE_MM)
    sheet = np.full((height_px, width_px, 3), 255, np.uint8)

    def at(x_mm: float, y_mm: float) -> tuple[int, int]:
        return round(width_px / 2 + x_mm * px_per_mm), round(height_px / 2 + y_mm * px_per_mm)

    spread_px = round(mat.SPREAD_MM / 2 * px_per_mm)
    cv2.circle(sheet, at(0, 0), spread_px, SPREAD_TINT, -1, cv2.LINE_AA)
    cv2.circle(sheet, at(0, 0), spread_px, INKS[MIDDLE], round(px_per_mm), cv2.LINE_AA)
    for pile, (x_mm, y_mm) in mat.PLACES_MM.items():
        ring_px, ink = round(RING_MM * px_per_mm), INKS[pile]
        # The tint gives a white card an outline.
        cv2.circle(
            sheet,
            at(x_mm, y_mm),
            ring_px,
            [0.62 * 255 + 0.38 * part for part in ink],
            -1,
            cv2.LINE_AA,
        )
        cv2.circle(sheet, at(x_mm, y_mm), ring_px, ink, round(2.5 * px_per_mm), cv2.LINE_AA)
        if pile != MIDDLE:  # An arrow to where its player sits.
            place = complex(x_mm, y_mm)
            way = place / abs(place)
            points = (place + way * step for step in (RING_MM + 16, RING_MM + 12j, RING_MM - 12j))
            arrow = np.array([at(point.real, point.imag) for point in points], np.int32)
            cv2.fillConvexPoly(sheet, arrow, ink, cv2.LINE_AA)
        font, scale, line_px = (
            cv2.FONT_HERSHEY_SIMPLEX,
            0.42 * px_per_mm,
            max(1, round(0.9 * px_per_mm)),
        )
        (text_px, _), _ = cv2.getTextSize(pile.upper(), font, scale, line_px)
        x_px, y_px = at(x_mm, y_mm + 4)
        cv2.putText(
            sheet,
            pile.upper(),
            (x_px - text_px // 2, y_px),
            font,
            scale,
            [0.7 * part for part in ink],
            line_px,
            cv2.LINE_AA,
        )
    for number in range(len(mat.MARKERS_MM)):
        (left, top), _, (right, bottom), _ = (
            at(*corner) for corner in mat.marker_corners_mm(number)
        )
        rim_px = round(QUIET_MM * px_per_mm)
        sheet[top - rim_px : bottom + rim_px, left - rim_px : right + rim_px] = 255
        cells = cv2.resize(
            mat.marker_cells(number),
            (right - left, bottom - top),
            interpolation=cv2.INTER_NEAREST_EXACT,
        )
        sheet[top:bottom, left:right] = cells[..., None]
    return sheet
