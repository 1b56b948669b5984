"""Tells which seat a shout came from, by when its first sound reached each microphone.

Each seat's pattern of delays is learnt at the roll call, so there is no geometry to set. Echoes and
far-off talk fit no pattern well. A card's click fits one, but only for an instant. The first seat
whose pattern fits and goes on fitting is the first shouter.

Its thresholds are set for the simulated room of ``bench voices``, and are untried in a real one.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from referee.core.units import ms
from referee.hearing import rivals
from referee.hearing.listener import SOUND_BEFORE_S
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Samples

FEWEST_CHANNELS = 3
WINDOW, HOP, FINER = 256, 64, 8
LONGEST_LAG = 96 * FINER
"""In eighths of a sample: two metres."""
BINS = slice(1500 * WINDOW // RATE_HZ, 7600 * WINDOW // RATE_HZ)
OVER_BACKGROUND = 1.5
LASTS_FRAMES = 9
"""A shout's first 36 ms."""
DIPS = 20
"""The percentage of those frames that may fit badly."""
CLEAR_FIT, FAINT_FIT, LEARNT_FIT = 0.18, 0.11, 0.3
"""How well phases must fit a seat: to name it, to raise a doubt, and at the roll call."""
HEAD_MOVEMENT = 0.1
"""How far a delay may stray from the roll call, as a share of the largest between that pair."""
FAINT_MATTERS_NS = ms(260)
CLOSE_NS = ms(50)
"""The rule book's tie for voices."""


@dataclass(frozen=True)
class Pattern:
    lags: Samples
    """For each pair of microphones, in eighths of a sample."""
    delays: Samples
    """For each microphone, in samples."""
    echoes: rivals.LeftOver | None


@dataclass(frozen=True, slots=True)
class Shout:
    seat: str | None
    after_onset_ns: int


def _correlations(sound: Samples) -> Samples:
    """Frames by pairs by lags, from the phases alone, of what stands out from the background."""
    windows = np.lib.stride_tricks.sliding_window_view(sound, WINDOW, axis=0)[::HOP]
    spectra = np.fft.rfft(windows * np.hanning(WINDOW))
    power = (abs(spectra) ** 2).mean(axis=1)
    loud = np.zeros(power.shape, bool)
    loud[:, BINS] = (
        power > OVER_BACKGROUND * np.percentile(power, 30, axis=0) + 1e-5 * power.max()
    )[:, BINS]
    phases = (spectra / (abs(spectra) + 1e-12) * loud[:, None]).astype(np.complex64)
    pairs = np.stack(
        [phases[:, a] * phases[:, b].conj() for a, b in combinations(range(sound.shape[1]), 2)],
        axis=1,
    )
    correlation = np.fft.irfft(pairs, WINDOW * FINER) * (
        WINDOW * FINER / 2 / (BINS.stop - BINS.start)
    )
    return np.asarray(
        np.roll(correlation, LONGEST_LAG, axis=-1)[..., : 2 * LONGEST_LAG + 1], np.float32
    )


def learn_pattern(sound: Samples) -> Pattern | None:
    """From one shout by one player. None if it was too faint or too muddled."""
    onset = round(SOUND_BEFORE_S * RATE_HZ) // HOP
    running = np.cumsum(_correlations(sound)[onset - 20 :], axis=0)
    spans = (running[LASTS_FRAMES:] - running[:-LASTS_FRAMES]) / LASTS_FRAMES
    fits = spans.max(axis=2).mean(axis=1)
    if fits.max() < LEARNT_FIT:
        return None
    lags = np.asarray(
        spans[fits > 0.8 * fits.max()].sum(axis=0).argmax(axis=1) - LONGEST_LAG, np.float32
    )
    delays = np.array([0, *lags[: sound.shape[1] - 1] / FINER], np.float32)
    own_fits = spans[:, np.arange(len(lags)), lags.astype(int) + LONGEST_LAG].mean(axis=1)
    start = (onset - 20 + int(np.argmax(own_fits > 0.6 * own_fits.max())) + 2) * HOP
    return Pattern(lags, delays, rivals.left_over(sound, delays, start))


def _fits(correlation: Samples, patterns: Mapping[str, Pattern]) -> Samples:
    """Frames by seats."""
    lags = np.array([pattern.lags for pattern in patterns.values()])
    slack = (HEAD_MOVEMENT * abs(lags).max(axis=0)).round().astype(int)
    fits = np.zeros((len(correlation), len(patterns)), np.float32)
    for seat, by_pair in enumerate(lags):
        for pair, lag in enumerate(by_pair.astype(int) + LONGEST_LAG):
            fits[:, seat] += correlation[
                :, pair, max(0, lag - slack[pair]) : lag + slack[pair] + 1
            ].max(axis=1)
    fits /= correlation.shape[1]
    return fits


def _plain_starts(sound: Samples, patterns: Mapping[str, Pattern]) -> dict[str, int]:
    """The sample at which each seat first stands out, earliest first. Empty if that is in doubt."""
    fits = _fits(_correlations(sound), patterns)
    fits -= np.median(fits, axis=1, keepdims=True).clip(0) * (len(patterns) > 3)
    lasting = np.percentile(
        np.lib.stride_tricks.sliding_window_view(fits, LASTS_FRAMES, axis=0), DIPS, axis=-1
    )
    leads = lasting * (lasting == lasting.max(axis=1, keepdims=True))
    starts = {
        seat: int(np.argmax(leads[:, seat] >= CLEAR_FIT))
        for seat in range(len(patterns))
        if leads[:, seat].max() >= CLEAR_FIT
    }
    if not starts:
        return {}
    first = min(starts, key=starts.__getitem__)
    before = leads[
        max(0, starts[first] - FAINT_MATTERS_NS // (HOP * NS_PER_SAMPLE)) : max(
            0, starts[first] - 4
        )
    ]
    if np.delete(before, first, axis=1).max(initial=0) >= FAINT_FIT:
        return {}
    # A voice that is drowned within its first few frames still began in the same instant.
    opening = fits[max(0, starts[first] - LASTS_FRAMES) : starts[first] + 3]
    for frame in opening[opening.max(axis=1) >= CLEAR_FIT]:
        starts[int(frame.argmax())] = starts[first]
    seats = list(patterns)
    return {
        seats[seat]: starts[seat] * HOP + WINDOW for seat in sorted(starts, key=starts.__getitem__)
    }


def _with_the_drowned(
    sound: Samples, patterns: Mapping[str, Pattern], starts: dict[str, int]
) -> dict[str, int]:
    """Add the shouts that the first plain one hides. Empty if a faint one might tie with it."""
    plainest = next(iter(starts))
    pattern = patterns[plainest]
    rest = rivals.left_over(sound, pattern.delays, starts[plainest] - WINDOW)
    if rest is None or pattern.echoes is None:
        return starts
    delays = {seat: each.delays for seat, each in patterns.items()}
    found = rivals.rivals_in(rest, pattern.echoes, delays, plainest)
    began = {plainest: rest.sample_of(rest.onset)}
    began |= {rival.seat: rival.sample for rival in found if rival.clear}
    close = began[plainest] + CLOSE_NS // NS_PER_SAMPLE
    if sum(at < close for at in began.values()) == 1 and any(
        rival.sample < close for rival in found
    ):
        return {}
    # The rest were too late to be looked for here, however the coarser search timed them.
    return {seat: max(at, close) for seat, at in starts.items()} | began


def place(sound: Samples, patterns: Mapping[str, Pattern]) -> list[Shout]:
    """The shouters in order. There is only one, with no seat, if the first is in doubt."""
    plain = _plain_starts(sound, patterns)
    starts = _with_the_drowned(sound, patterns, plain) if plain else {}
    onset = round(SOUND_BEFORE_S * RATE_HZ)
    return [
        Shout(seat, (starts[seat] - onset) * NS_PER_SAMPLE)
        for seat in sorted(starts, key=starts.__getitem__)
    ] or [Shout(None, 0)]
