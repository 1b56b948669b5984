"""Loudness through time, in bands from vowels to hisses."""

from itertools import pairwise

import numpy as np

from referee.hearing.sound import RATE_HZ, Samples

HOP = 80
"""Samples between frames: 5 ms."""
WINDOW = 192
FRAMES_A_SECOND = RATE_HZ // HOP
_TAPER = np.hanning(WINDOW).astype(np.float32)
_HZ = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
SILENT_POWER = 1e-6


def bands_between(*edges_hz: int) -> Samples:
    return np.array([(low <= _HZ) & (high > _HZ) for low, high in pairwise(edges_hz)], np.float32).T


_BANDS = bands_between(150, 1000, 3500, 7800)


def frames(seconds: float) -> int:
    return round(seconds * FRAMES_A_SECOND)


def band_power(sound: Samples, bands: Samples = _BANDS) -> Samples:
    """Frames by bands. Frame n is centred on sample ``n * HOP + WINDOW / 2``."""
    windows = np.lib.stride_tricks.sliding_window_view(sound, WINDOW)[::HOP]
    return np.asarray(abs(np.fft.rfft(windows * _TAPER)) ** 2 @ bands + SILENT_POWER, np.float32)


def decibels(power: Samples) -> Samples:
    return np.asarray(10 * np.log10(power), np.float32)
