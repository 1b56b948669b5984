"""Tells which seat a shout came from, by when its first sound reached each microphone.

Only parts of the spectrum that have just leapt up are used: those came straight from a mouth,
before the echoes and before anyone else joined in. No geometry is needed, as each seat's pattern
of delays is learnt at the roll call.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from referee.core.units import ms
from referee.hearing.listener import SOUND_BEFORE_S
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Samples

FEWEST_CHANNELS = 3
WINDOW, HOP, FINER = 256, 64, 8
LONGEST_DELAY = 96
"""In samples: two metres."""
LOWEST_BIN = 1200 * WINDOW // RATE_HZ
LEAP = 8.0
SPAN_FRAMES = 5
SEARCH_NS = (ms(-150), ms(70))
CLEAR_BINS, FAINT_BINS = 45, 14
LEAST_FIT, LEAST_LEAD = 0.45, 0.15
HEAD_MOVEMENT = 0.1
"""How far a delay may stray from the roll call, as a share of the largest between that pair."""

Pattern = Samples
"""A delay for each pair of microphones, in eighths of a sample."""


@dataclass(frozen=True, slots=True)
class Shout:
    seat: str | None
    after_onset_ns: int


def _first_sounds(sound: Samples) -> tuple[list[int], Samples, Samples]:
    """For each moment near the onset: its time, how many bins leapt, and each pair's correlation."""
    windows = np.lib.stride_tricks.sliding_window_view(sound, WINDOW, axis=0)[::HOP]
    spectra = np.fft.rfft(windows * np.hanning(WINDOW))
    power = (abs(spectra) ** 2).mean(axis=1)
    times_ns = (np.arange(len(power)) * HOP + WINDOW // 2 - round(SOUND_BEFORE_S * RATE_HZ)) * NS_PER_SAMPLE
    frames = np.flatnonzero((times_ns >= SEARCH_NS[0]) & (times_ns <= SEARCH_NS[1] + ms(20)))
    floor = 1e-5 * power.max()
    leapt = np.array([power[frame] > LEAP * power[max(0, frame - 30) : frame - 4].mean(axis=0) + floor for frame in frames])
    leapt[:, :LOWEST_BIN] = False
    phases = spectra[frames] / (abs(spectra[frames]) + 1e-12) * leapt[:, None]
    pairs = np.stack([phases[:, a] * phases[:, b].conj() for a, b in combinations(range(sound.shape[1]), 2)], axis=1)
    pairs = np.lib.stride_tricks.sliding_window_view(pairs, SPAN_FRAMES, axis=0).sum(axis=-1)
    counts = np.convolve(leapt.sum(axis=1), np.ones(SPAN_FRAMES), "valid")
    correlation = np.fft.irfft(pairs, WINDOW * FINER) * (WINDOW * FINER / 2) / np.maximum(counts, 1)[:, None, None]
    reach = LONGEST_DELAY * FINER
    return times_ns[frames[SPAN_FRAMES - 1 :]].tolist(), counts.astype(np.float32), np.roll(correlation, reach, axis=-1)[..., : 2 * reach + 1]


def learn_pattern(sound: Samples) -> Pattern | None:
    """From one shout by one player. None if it was too faint or too muddled."""
    _, counts, correlation = _first_sounds(sound)
    clear = np.flatnonzero(counts >= CLEAR_BINS)
    if not len(clear):
        return None
    early = clear[clear < clear[0] + 2 * SPAN_FRAMES]
    mean = np.average(correlation[early], axis=0, weights=counts[early])
    if mean.max(axis=1).mean() < LEAST_FIT:
        return None
    return np.asarray(mean.argmax(axis=1) - LONGEST_DELAY * FINER, np.float32)


def _fits(correlation: Samples, patterns: Mapping[str, Pattern]) -> Samples:
    """Moments by seats."""
    slack = 1 + (HEAD_MOVEMENT * abs(np.array(list(patterns.values()))).max(axis=0)).astype(int)
    fits = np.zeros((len(correlation), len(patterns)), np.float32)
    for seat, pattern in enumerate(patterns.values()):
        for pair, lag in enumerate(pattern.astype(int) + LONGEST_DELAY * FINER):
            fits[:, seat] += correlation[:, pair, max(0, lag - slack[pair]) : lag + slack[pair] + 1].max(axis=1)
    return fits / correlation.shape[1]


def place(sound: Samples, patterns: Mapping[str, Pattern]) -> list[Shout]:
    """The first shouter, and any others who began just after. The first has no seat if in doubt."""
    times_ns, counts, correlation = _first_sounds(sound)
    seats, fits = list(patterns), _fits(correlation, patterns)
    best, runner_up = np.sort(fits, axis=1)[:, ::-1][:, :2].T
    who = fits.argmax(axis=1)
    placed = (best >= LEAST_FIT) & (best - runner_up >= LEAST_LEAD)
    clear = np.flatnonzero(placed & (counts >= CLEAR_BINS))
    if not len(clear):
        return [Shout(None, 0)]
    first = clear[0]
    earlier = (counts[:first] >= FAINT_BINS) & (best[:first] >= LEAST_FIT) & (who[:first] != who[first])
    if earlier.sum() >= 2:
        return [Shout(None, 0)]
    shouts: dict[str, Shout] = {}
    for moment in clear:
        if who[moment] == who[first] or (who[clear] == who[moment]).sum() >= 2:
            shouts.setdefault(seats[who[moment]], Shout(seats[who[moment]], times_ns[moment]))
    return list(shouts.values())
