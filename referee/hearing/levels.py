"""Loudness through time, in bands from vowels to hisses."""

from itertools import pairwise

import numpy as np
import numpy.typing as npt

from referee.hearing.sound import RATE_HZ, Samples

Spectra = npt.NDArray[np.complex64]

HOP = 80
"""Samples between frames: 5 ms."""
WINDOW = 192
FRAMES_A_SECOND = RATE_HZ // HOP
_TAPER = np.hanning(WINDOW).astype(np.float32)
_HZ = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
SILENT_POWER = 1e-6


def bands_between(*edges_hz: int) -> Samples:
    return np.array([(low <= _HZ) & (high > _HZ) for low, high in pairwise(edges_hz)], np.float32).T


_BANDS = bands_between(240, 1000, 3500, 7800)
"""They start above the ring of a slammed table."""


def frames(seconds: float) -> int:
    return round(seconds * FRAMES_A_SECOND)


def spectra(sound: Samples) -> Spectra:
    """Frames, by any channels, by bins. Frame n is centred on sample ``n * HOP + WINDOW / 2``."""
    windows = np.lib.stride_tricks.sliding_window_view(sound, WINDOW, axis=0)[::HOP]
    return np.asarray(np.fft.rfft(windows * _TAPER), np.complex64)


def band_power(sound: Samples) -> Samples:
    """Frames by bands, averaged over the channels."""
    return np.asarray((abs(spectra(sound)) ** 2).mean(axis=1) @ _BANDS + SILENT_POWER, np.float32)


def decibels(power: Samples) -> Samples:
    return np.asarray(10 * np.log10(power), np.float32)
