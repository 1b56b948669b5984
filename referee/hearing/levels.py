"""Loudness through time, in bands from vowels to hisses, and where a word began."""

from itertools import pairwise

import numpy as np

from referee.hearing.sound import RATE_HZ, Samples

HOP = 80
"""Samples between frames: 5 ms."""
WINDOW = 192
FRAMES_A_SECOND = RATE_HZ // HOP
STEP_FRAMES = 6
NOISY = 10**-2.8
_TAPER = np.hanning(WINDOW).astype(np.float32)
_HZ = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
SILENT_POWER = 1e-6


def _bands(*edges_hz: int) -> Samples:
    return np.array([(low <= _HZ) & (high > _HZ) for low, high in pairwise(edges_hz)], np.float32).T


_BANDS = _bands(150, 1000, 3500, 7800)
_FINE_BANDS = _bands(150, 600, 1200, 2200, 3400, 4800, 6200, 7800)


def frames(seconds: float) -> int:
    return round(seconds * FRAMES_A_SECOND)


def band_power(sound: Samples, bands: Samples = _BANDS) -> Samples:
    """Frames by bands. Frame n is centred on sample ``n * HOP + WINDOW / 2``."""
    windows = np.lib.stride_tricks.sliding_window_view(sound, WINDOW)[::HOP]
    return np.asarray(abs(np.fft.rfft(windows * _TAPER)) ** 2 @ bands + SILENT_POWER, np.float32)


def decibels(power: Samples) -> Samples:
    return np.asarray(10 * np.log10(power), np.float32)


def _rise_from_quiet(power: Samples, ground: Samples, vowel: int) -> int:
    """Walk back from the vowel for as long as anything stands above the ground."""
    above, start, quiet = np.count_nonzero(power > ground, axis=1), vowel, 0
    for frame in range(vowel, -1, -1):
        quiet = 0 if above[frame] else quiet + 1
        if not quiet:
            start = frame
        elif quiet > frames(0.025):
            break
    return start


def _steepest_step(sound: Samples, near: int) -> int:
    """In noise the ground cannot be trusted, so take the likeliest step up near Vosk's own guess."""
    first = near - frames(0.06) - STEP_FRAMES
    part = sound[first * HOP : (near + frames(0.07) + STEP_FRAMES) * HOP + WINDOW]
    running = np.cumsum(np.log(sum(band_power(channel, _FINE_BANDS) for channel in part.T)), axis=0)
    means = (running[STEP_FRAMES:] - running[:-STEP_FRAMES]) / STEP_FRAMES
    steps = (means[STEP_FRAMES:] - means[:-STEP_FRAMES]).clip(0, 2).sum(axis=1)
    places = first + STEP_FRAMES + 1 + np.arange(len(steps))
    return (
        int(places[np.argmax(steps * np.exp(-0.5 * ((places - near - 1) / frames(0.045)) ** 2))])
        - 1
    )


def onset_frame(sound: Samples, power: Samples, guess: int) -> int:
    """Where a word really began, given the frame at which Vosk says that it did."""
    earliest, latest = guess - frames(0.05), guess + frames(0.1)
    word = power[latest : latest + frames(0.2)].sum(axis=1)
    if not len(word):
        return guess
    before = np.lib.stride_tricks.sliding_window_view(
        power[earliest - frames(0.04) : latest], 6, axis=0
    )
    floor = before.mean(axis=-1).min(axis=0)
    if floor.sum() > word.max() * NOISY:
        return _steepest_step(sound, guess)
    ground = np.maximum(6 * floor, word.max() * 10**-3.3)
    return earliest + _rise_from_quiet(
        power[earliest:], ground, latest - earliest + int(word.argmax())
    )
