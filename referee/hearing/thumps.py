"""Takes slammed cards and buttons out of the sound.

A thump is a low ring, with a crack that is over in a few hundredths of a second, and then the room's
echo of it. Speech lies higher and holds its level for longer.

Its thresholds are set in simulated rooms, and are untried in a real one.
"""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from referee.hearing.levels import FRAMES_A_SECOND, HOP, SILENT_POWER, frames
from referee.hearing.sound import RATE_HZ, Samples

RING_HZ = (150, 260)
"""A table rings below the first. Vosk needs nothing below the second."""
HELD_FRAMES = frames(0.09)
"""Twice as long as a crack."""
STANDS_OUT = 2.2
"""Over the loudest level that is held. A clean word peaks at under twice that."""
HEADROOM = 1.5
"""Over the level that a sound holds, which leaves the bursts of "k" and "t" their bite."""

CRACK_FRAMES = frames(0.035)
ATTACK_FRAMES = frames(0.015)
ATTACK, COLLAPSE = 10 ** (10 / 10), 10 ** (8 / 10)
"""A crack rises by 10 dB in its attack, and is 8 dB down again by its end."""
ECHO_FADES = 10 ** (-80 / 10 / FRAMES_A_SECOND)
"""80 dB a second, as in a bare living room."""
ECHO_MARGIN = 2.5
"""An echo's level flutters by about 4 dB."""


def _levels(sound: Samples) -> tuple[Samples, Samples]:
    """Each frame's own level, and the level that is held around it."""
    levels = np.pad(sound, (0, -len(sound) % HOP)).reshape(-1, HOP).std(axis=1) + 1e-6
    around = sliding_window_view(np.pad(levels, HELD_FRAMES // 2, "edge"), HELD_FRAMES + 1)
    return levels, np.median(around, axis=1)


def without_thumps(sound: Samples) -> Samples:
    """One channel, through a high-pass and a limiter that follows the level of the speech.

    Sound with no thump is left alone, as Vosk hears it a little better so.
    """
    levels, held = _levels(sound)
    if levels.max() < STANDS_OUT * held.max():
        return sound
    size = 1 << (len(sound) + HOP * HELD_FRAMES).bit_length()
    passes = np.interp(np.fft.rfftfreq(size, 1 / RATE_HZ), RING_HZ, (0, 1))
    sound = np.asarray(np.fft.irfft(np.fft.rfft(sound, size) * passes)[: len(sound)], np.float32)
    levels, held = _levels(sound)
    gains = (HEADROOM * held / levels).clip(max=1)
    # A gain that only fell as the crack began would let its first edge through.
    gains = sliding_window_view(np.pad(gains, (0, 1), "edge"), 2).min(axis=1)
    by_sample = np.interp(np.arange(len(sound)), (np.arange(len(gains)) + 0.5) * HOP, gains)
    return np.asarray(sound * by_sample, np.float32)


class Dethumper:
    """Takes thumps and their echoes out of a stream of levels, so that they hold no burst open.

    What it gives is ``CRACK_FRAMES`` late, as a crack shows only once it is over.
    """

    def __init__(self) -> None:
        span = ATTACK_FRAMES + CRACK_FRAMES + 1
        self._powers = deque([SILENT_POWER] * span, maxlen=span)
        self._echo = 0.0
        self._cracking_frames, self._under_the_crack = 0, 0.0

    def voice_share(self, power: float) -> float:
        """Take the newest frame, and give the share that is no thump in the one that is now due."""
        self._powers.append(power)
        recent = list(self._powers)
        before, due = max(recent[0], self._echo), recent[ATTACK_FRAMES]
        peak = max(recent[ATTACK_FRAMES : 2 * ATTACK_FRAMES])
        self._echo *= ECHO_FADES
        if not self._cracking_frames and peak > max(ATTACK * before, COLLAPSE * power):
            self._cracking_frames = CRACK_FRAMES
            self._under_the_crack = max(0, recent[0] - ECHO_MARGIN * self._echo)
            self._echo = max(self._echo, power - self._under_the_crack)
        if self._cracking_frames:
            self._cracking_frames -= 1
            return min(1, self._under_the_crack / due)
        return max(0, 1 - ECHO_MARGIN * self._echo / due)
