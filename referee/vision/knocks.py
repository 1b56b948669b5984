"""Notices that the whole picture has moved and stayed moved."""

import cv2
import numpy as np

from referee.vision.framing import Floats, Image, as_floats

THUMBNAIL_PX = (160, 96)
LEAST_SHIFT_PX = 0.6
LEAST_AGREEMENT = 0.2
_TAPER = as_floats(np.outer(*(np.hanning(side) ** 0.5 for side in THUMBNAIL_PX[::-1])))


class KnockWatch:
    def __init__(self) -> None:
        self._steady: Floats | None = None
        self._last_shift: Floats | None = None

    def shift_px(self, pixels: Image) -> Floats | None:
        """Call a few times a second.

        A thump shakes the picture once; a knock shows twice running.
        """
        thumbnail = as_floats(
            cv2.resize(pixels, THUMBNAIL_PX, interpolation=cv2.INTER_NEAREST)[..., 1]
        )
        thumbnail = (thumbnail - thumbnail.mean()) * _TAPER
        found, agreement = cv2.phaseCorrelate(
            thumbnail if self._steady is None else self._steady, thumbnail
        )
        shift, last, self._last_shift = as_floats(found), self._last_shift, None
        moved = agreement > LEAST_AGREEMENT and np.linalg.norm(shift) > LEAST_SHIFT_PX
        if moved and (last is None or np.linalg.norm(shift - last) > LEAST_SHIFT_PX):
            self._last_shift = shift
            return None
        self._steady = thumbnail
        return as_floats(shift * pixels.shape[1::-1] / THUMBNAIL_PX) if moved else None
