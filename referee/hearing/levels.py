"""Loudness through time, in a low band for vowels and a high one for hisses."""

import numpy as np

from referee.hearing.sound import RATE_HZ, Samples

HOP = 80
"""Samples between frames: 5 ms."""
WINDOW = 192
FRAMES_A_SECOND = RATE_HZ // HOP
BANDS_HZ = ((150, 1000), (1000, 3500), (3500, 7800))
_TAPER = np.hanning(WINDOW).astype(np.float32)
_HZ = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
_BANDS = np.array([(low <= _HZ) & (high > _HZ) for low, high in BANDS_HZ], np.float32).T
SILENT_POWER = 1e-6


def frames(seconds: float) -> int:
    return round(seconds * FRAMES_A_SECOND)


def band_power(sound: Samples) -> Samples:
    """Frames by bands. Frame n is centred on sample ``n * HOP + WINDOW / 2``."""
    windows = np.lib.stride_tricks.sliding_window_view(sound, WINDOW)[::HOP]
    return np.asarray(abs(np.fft.rfft(windows * _TAPER)) ** 2 @ _BANDS + SILENT_POWER, np.float32)


def decibels(power: Samples) -> Samples:
    return np.asarray(10 * np.log10(power), np.float32)


def onset_frame(power: Samples, earliest: int, latest: int) -> int:
    """Where the sound that is loudest just after ``latest`` rose out of what came before it."""
    word = power[latest : latest + frames(0.2)]
    before = power[max(0, earliest - frames(0.04)) : latest + 1]
    if not len(word) or len(before) < 8:
        return earliest
    smooth = np.lib.stride_tricks.sliding_window_view(before, 6, axis=0).mean(axis=-1)
    ground = np.maximum(smooth.min(axis=0) * 6, word.sum(axis=1).max() * 10**-3.3)
    above = (power[earliest : latest + frames(0.2)] > ground).any(axis=1)
    start = min(latest - earliest + int(word.sum(axis=1).argmax()), len(above) - 1)
    quiet = 0
    for frame in range(start, -1, -1):
        quiet = 0 if above[frame] else quiet + 1
        if not quiet:
            start = frame
        elif quiet > frames(0.025):
            break
    return earliest + start
