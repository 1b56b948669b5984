"""Finds the directions that voices come from, by when their sound reaches each microphone.

A direction is only a list of delays, so there is no geometry to set. Over a few hundredths of a
second one voice usually has the array to itself, and every pair of microphones agrees on it. Echoes
and mixtures agree on nothing.

Its thresholds are set in simulated rooms, and are untried in a real one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from referee.hearing.levels import Spectra
from referee.hearing.sound import RATE_HZ, Samples

Direction = Samples
"""Each microphone's delay in samples, with a mean of zero."""

FEWEST_IN_AN_ARRAY = 3
WINDOW, HOP = 256, 64
GLANCE_FRAMES = 8
"""32 ms: long enough to outlast a click, and short enough to fit before a second shout."""
FINER = 8
"""Delays are found to an eighth of a sample."""
LOWEST_HZ, HIGHEST_HZ = 1000, 7600
"""Lower down, a small array hears every direction alike."""
PLAIN_FIT = 0.33
"""Of a glance's phases to one direction. A voice alone gives 0.4 to 0.9, and echoes under 0.25."""
SAME_VOICE = 0.13
"""In radians. Glances at one still head scatter by about half of this."""


@dataclass(frozen=True)
class Sighting:
    direction: Direction
    weight: float
    """The summed fit of the glances that found it."""


def frames(seconds: float) -> int:
    return round(seconds * RATE_HZ / HOP)


def bins_between(low_hz: int, high_hz: int) -> slice:
    return slice(low_hz * WINDOW // RATE_HZ, high_hz * WINDOW // RATE_HZ)


def spectra(sound: Samples) -> Spectra:
    """Frames by bins by channels. Frame n is centred on sample ``n * HOP + WINDOW / 2``."""
    windows = sliding_window_view(sound, WINDOW, axis=0)[::HOP]
    tapered = windows * np.hanning(WINDOW).astype(np.float32)
    return np.asarray(np.fft.rfft(tapered).transpose(0, 2, 1), np.complex64)


def steering(directions: Samples) -> Spectra:
    """Directions by bins by channels: the phases that each gives, as a vector of length one."""
    turns = np.fft.rfftfreq(WINDOW)[:, None] * directions[:, None, :]
    return np.asarray(np.exp(-2j * np.pi * turns) / np.sqrt(directions.shape[1]), np.complex64)


def angle_between(one: Direction, other: Direction) -> float:
    """About the angle in radians, for a ring of microphones and voices level with it."""
    size = max(float(np.linalg.norm(one)), float(np.linalg.norm(other)), 1e-3)
    return float(np.linalg.norm(one - other) / size)


def _glances(heard: Spectra, background: Samples) -> tuple[Samples, Samples]:
    """The likeliest direction in each glance, and how well the phases fit it."""
    count, channels = len(heard) // GLANCE_FRAMES, heard.shape[2]
    heard = heard[: count * GLANCE_FRAMES]
    power = (abs(heard) ** 2).mean(axis=2)
    # A bin counts as far as it stands above its own background.
    worth = np.zeros_like(power)
    useful = bins_between(LOWEST_HZ, HIGHEST_HZ)
    worth[:, useful] = (power / (power + 4 * background + 1e-12))[:, useful]
    by_glance = (count, GLANCE_FRAMES, *heard.shape[1:])
    phases = (heard / (abs(heard) + 1e-12) * np.sqrt(worth)[..., None]).reshape(by_glance)
    crossed = phases.transpose(0, 2, 3, 1) @ phases.conj().transpose(0, 2, 1, 3)
    firsts, seconds = np.triu_indices(channels, 1)
    pairs, size = crossed[:, :, firsts, seconds], WINDOW * FINER
    lags = np.zeros((count, channels, channels), np.float32)
    peaks = np.fft.irfft(pairs, size, axis=1).argmax(axis=1)
    lags[:, firsts, seconds] = ((peaks + size // 2) % size - size // 2) / FINER
    directions = (lags - lags.transpose(0, 2, 1)).mean(axis=2)
    ways = steering(directions) * np.sqrt(channels)
    agreed = (pairs * ways[..., firsts].conj() * ways[..., seconds]).real.mean(axis=2).sum(axis=1)
    return directions, agreed / worth.reshape(count, -1).sum(axis=1).clip(1)


def sightings(heard: Spectra, during: slice) -> list[Sighting]:
    """Each direction from which a voice was plain for a moment, the most heard first."""
    if len(heard[during]) < GLANCE_FRAMES:
        return []
    background = np.percentile((abs(heard[::4]) ** 2).mean(axis=2), 10, axis=0)
    directions, fits = _glances(heard[during], background)
    found: list[Sighting] = []
    for glance in np.argsort(-fits)[: (fits >= PLAIN_FIT).sum()]:
        direction, fit = directions[glance], float(fits[glance])
        for place, known in enumerate(found):
            if angle_between(known.direction, direction) < SAME_VOICE:
                weight = known.weight + fit
                mean = (known.direction * known.weight + direction * fit) / weight
                found[place] = Sighting(np.asarray(mean, np.float32), weight)
                break
        else:
            found.append(Sighting(direction, fit))
    return sorted(found, key=lambda each: -each.weight)
