"""Finds shouts that began just before or after the plainest one, and that it drowns.

The plainest voice is cancelled by its own delays. What is left over holds its echoes and any other
voice. Echoes come from other seats' directions too, so the roll call's are taken off.

Its thresholds are set for the simulated room of ``bench voices``, and are untried in a real one.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
from numpy.lib.stride_tricks import sliding_window_view

from referee.hearing.sound import RATE_HZ, Samples

Phases = npt.NDArray[np.complex64]

WINDOW, HOP = 128, 32
BINS = slice(2000 * WINDOW // RATE_HZ, 7700 * WINDOW // RATE_HZ)
_TURNS_A_SAMPLE = np.arange(BINS.start, BINS.stop) / WINDOW
WIDEST_ARRAY = 16
"""In samples of delay. Across a wider one, a moving head cannot be cancelled."""
FRAMES_BEFORE, FRAMES_AFTER = 50, 80
OPENING_FRAMES, LASTS_FRAMES, REACH_FRAMES = 14, 16, 28
OWN_FIT, CLEAR_FIT, FAINT_FIT = 0.13, 0.17, 0.115
"""How well what is left must fit a seat's delays."""
HEAD_LEANS, HEAD_RISES = 0.15, 0.1
"""As shares of the way to the next seat, and of the delays."""


@dataclass(frozen=True)
class LeftOver:
    """Where the rest of the sound came from. It has no loudness or waveform, so it is not sound."""

    cancelled: Phases
    """Bins by channels."""
    directions: Phases
    """Frames by bins by channels, shorter where there was little to hear."""
    onset: int
    """The frame in which the cancelled voice began."""
    first_sample: int

    def sample_of(self, frame: int) -> int:
        return self.first_sample + frame * HOP + WINDOW // 2


@dataclass(frozen=True, slots=True)
class Rival:
    seat: str
    sample: int
    clear: bool


def _beams(delays: Samples) -> Phases:
    turns = _TURNS_A_SAMPLE[:, None] * delays[..., None, :]
    return np.asarray(np.exp(2j * np.pi * turns) / np.sqrt(delays.shape[-1]), np.complex64)


def _retuned(opening: Phases, delays: Samples) -> Samples:
    """The delays of this very shout, as its head is not quite where it was."""
    size = np.linalg.norm(opening, axis=-1, keepdims=True) + 1e-9
    phases = opening / (abs(opening) + 1e-9) * np.sqrt(size / (size + np.median(size)))
    nudges, delays = np.linspace(-0.8, 0.8, 33), delays.copy()
    for channel in [*range(len(delays))] * 2:
        aligned = phases * _beams(delays).conj()
        mine = aligned[..., channel]
        against_the_rest = (mine * (aligned.sum(axis=-1) - mine).conj()).sum(axis=0)
        fits = np.exp(-2j * np.pi * np.outer(nudges, _TURNS_A_SAMPLE)) @ against_the_rest
        delays[channel] += nudges[fits.real.argmax()]
    return delays


def _worth(power: Samples, background: Samples) -> Samples:
    floor = 4 * background + 0.1 * power.mean(axis=-1, keepdims=True)
    return np.asarray(power / (power + floor), np.float32)


def _beyond_chance(share: Samples, worth: Samples, ways: int) -> Samples:
    """Zero for sound from everywhere, and one for sound from just this direction."""
    return np.asarray((share * ways - worth).mean(axis=-1) / (ways - 1), np.float32)


def _start_of(fit: Samples, least: float) -> int:
    """The frame from which a fit stays, on the whole, above a level."""
    return int(np.cumsum((fit - least)[::-1])[::-1].argmax())


def left_over(sound: Samples, delays: Samples, near_sample: int) -> LeftOver | None:
    """Cancel the voice that begins about here. None where that cannot be done."""
    first = near_sample - FRAMES_BEFORE * HOP
    length = (FRAMES_BEFORE + FRAMES_AFTER - 1) * HOP + WINDOW
    if abs(delays).max() > WIDEST_ARRAY or first < 0 or first + length > len(sound):
        return None
    windows = sliding_window_view(sound[first : first + length], WINDOW, axis=0)[::HOP]
    spectra = (
        np.fft.rfft(windows * np.hanning(WINDOW))[..., BINS].transpose(0, 2, 1).astype(np.complex64)
    )
    beam = _beams(_retuned(spectra[FRAMES_BEFORE:][:OPENING_FRAMES], delays))
    voice = (spectra * beam.conj()).sum(axis=-1)
    rest = spectra - beam * voice[..., None]
    voice_power, rest_power = abs(voice) ** 2 + 1e-12, (abs(rest) ** 2).sum(axis=-1) + 1e-12
    background = np.percentile(rest_power[: FRAMES_BEFORE - 5], 40, axis=0)
    worth = _worth(voice_power, background)
    own = _beyond_chance(worth * voice_power / (voice_power + rest_power), worth, len(delays))
    scale = np.sqrt(_worth(rest_power, background) / rest_power) * np.exp(
        -1j * np.angle(rest[..., 0])
    )
    onset = _start_of(own[: FRAMES_BEFORE + OPENING_FRAMES], OWN_FIT)
    return LeftOver(beam, (rest * scale[..., None]).astype(np.complex64), onset, first)


def _poses(delays: Samples) -> Samples:
    """Seats by poses by channels: as at the roll call, higher, lower, and leaning either way."""
    delays = delays - delays.mean(axis=1, keepdims=True)
    apart = ((delays[:, None] - delays) ** 2).sum(axis=-1)
    leans = [HEAD_LEANS * (delays[near] - delays) for near in apart.argsort(axis=1).T[1:3]]
    moves = [0 * delays, HEAD_RISES * delays, -HEAD_RISES * delays, *leans]
    return np.asarray(delays[:, None] + np.stack(moves, axis=1), np.float32)


def _fits(rest: LeftOver, poses: Samples) -> Samples:
    """Seats by poses by frames."""
    beams = _beams(poses)
    beams -= rest.cancelled * (beams * rest.cancelled.conj()).sum(axis=-1, keepdims=True)
    beams /= np.linalg.norm(beams, axis=-1, keepdims=True) + 1e-3
    shares = abs(np.einsum("tfc,spfc->sptf", rest.directions, beams.conj(), optimize=True)) ** 2
    return _beyond_chance(shares, (abs(rest.directions) ** 2).sum(axis=-1), poses.shape[-1] - 1)


def _lasting(fits: Samples) -> Samples:
    """The mean of each frame and those that follow it."""
    return np.asarray(sliding_window_view(fits, LASTS_FRAMES, axis=-1).mean(axis=-1))


def rivals_in(
    rest: LeftOver, echoes: LeftOver, delays: Mapping[str, Samples], plainest: str
) -> list[Rival]:
    """``echoes`` is what was left over when the plainest seat shouted alone."""
    poses, onset = _poses(np.array(list(delays.values()))), rest.onset
    fits = _fits(rest, poses)
    echo_fits = _lasting(_fits(echoes, poses)).max(axis=1).clip(0)
    as_old = np.arange(fits.shape[-1]) - onset + echoes.onset - LASTS_FRAMES // 2
    echo_fits = echo_fits[:, as_old.clip(0, echo_fits.shape[1] - 1)]
    found: dict[str, tuple[int, float]] = {}
    earliest = max(0, onset - REACH_FRAMES)
    for seat, by_pose, echo in zip(delays, fits, echo_fits, strict=True):
        fit = by_pose[by_pose[:, onset:][:, : 2 * REACH_FRAMES].mean(axis=1).argmax()] - echo
        lasting = _lasting(fit)[earliest : onset + REACH_FRAMES]
        best = float(lasting.max())
        if seat != plainest and best >= FAINT_FIT:
            under_way = earliest + int(lasting.argmax()) + LASTS_FRAMES // 2
            start = _start_of(fit[:under_way], 0.45 * best) - 1
            found[seat] = rest.sample_of(start), best
    # A rival's own echoes fit other seats, though less well.
    clear_fit = max([CLEAR_FIT, *(0.8 * best for _, best in found.values())])
    return [Rival(seat, sample, best >= clear_fit) for seat, (sample, best) in found.items()]
