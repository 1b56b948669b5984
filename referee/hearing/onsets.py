"""Finds where a word really began.

Vosk's start can be 60 ms out, and it hands the last hiss of "six" to "seven". The vowel is always
plain, so the onset is the likeliest step at a fitting distance before it: a step up in the share of
sound from the speaker's direction, or with one microphone, in level. Where noise hides a soft first
sound, that distance is all there is to go by.

Its thresholds are set for the simulated room of ``bench voices``, and are untried in a real one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from referee.hearing.beam import beam_towards
from referee.hearing.levels import (
    HOP,
    SILENT_POWER,
    WINDOW,
    Spectra,
    bands_between,
    decibels,
    frames,
    spectra,
)
from referee.hearing.sound import Samples

BANDS = bands_between(100, 500, 1000, 1700, 2600, 3600, 4800, 6200, 7800)
VOWEL_BANDS = slice(0, 3)
STEP_FRAMES, FLOOR_FRAMES = frames(0.03), frames(0.12)
EARLIEST_FRAMES = frames(0.12)
"""Before Vosk's start."""
VOWEL_BY_FRAMES = frames(0.35)
"""After Vosk's start. Anything louder that comes later is a slap, or another voice."""
BACKGROUND_FRAMES = frames(0.4)
NEAR_DB, STANDS_OUT_DB = 8.0, 2.0
VOWEL_DB, LARGEST_STEP_DB, INAUDIBLE_DB = 9.0, 8.0, 50.0
DB_A_NAT = 2.0
"""How large a step it takes to outweigh a less likely place."""
VOSK_SPREAD_S, VOSK_EARLY_FRAMES = 0.025, frames(0.03)


@dataclass(frozen=True)
class Opening:
    """A kind of first sound."""

    before_vowel_s: float
    spread_s: float
    after_vosk_s: float
    bands: slice


HISS = Opening(0.13, 0.035, 0.01, slice(4, 8))
BREATH = Opening(0.055, 0.035, 0.03, slice(2, 8))
BURST = Opening(0.075, 0.035, 0.015, slice(1, 8))
VOICE = Opening(0.02, 0.02, 0, slice(0, 5))
HUM = Opening(0.045, 0.03, 0, slice(0, 5))
OPENINGS = (
    (("s",), HISS),
    (("f", "th"), BREATH),
    (("c", "j", "k", "p", "q", "t"), BURST),
    (("m", "n"), HUM),
)


def _opening_of(word: str) -> Opening:
    return next((kind for letters, kind in OPENINGS if word.startswith(letters)), VOICE)


def _ahead(levels_db: Samples, count: int) -> Samples:
    """For each frame, itself and those that follow, along a new last axis."""
    return sliding_window_view(np.pad(levels_db, ((0, count - 1), (0, 0)), "edge"), count, axis=0)


def _behind(levels_db: Samples, count: int) -> Samples:
    return sliding_window_view(np.pad(levels_db, ((count, 0), (0, 0)), "edge"), count, axis=0)[:-1]


def _vowel_start(power: Samples, word: slice) -> int:
    level_db = _ahead(10 * np.log10(power[:, VOWEL_BANDS].sum(axis=1, keepdims=True)), STEP_FRAMES)
    level_db = level_db.mean(axis=(1, 2))
    peak = word.start + int(level_db[word].argmax())
    softer = np.flatnonzero(level_db[:peak] < level_db[peak] - VOWEL_DB)
    return int(softer.max(initial=word.start - STEP_FRAMES)) + STEP_FRAMES // 2


def _by_band(heard: Spectra, word: slice) -> tuple[Samples, Samples]:
    """The voice's power, and the levels in which its start shows best."""
    power = abs(heard) ** 2 @ BANDS + SILENT_POWER
    channels_db = decibels(power[word].sum(axis=(0, 2)))
    near = channels_db > channels_db.max() - NEAR_DB
    if near.sum() > 1:
        beam = beam_towards(heard[:, near], word.start + VOSK_EARLY_FRAMES)
        share = (beam.share @ BANDS / BANDS.sum(axis=0)).clip(1e-3, 1 - 1e-3)
        levels_db = decibels(share / (1 - share))
        overall_db = _ahead(levels_db, STEP_FRAMES).mean(axis=(1, 2))
        # It does not if the channels are copies of one microphone.
        if overall_db[word].max() > np.median(overall_db[: word.start]) + STANDS_OUT_DB:
            return beam.power @ BANDS + SILENT_POWER, levels_db
    power = power.sum(axis=1)
    return power, decibels(power + power.max() * 10 ** (-INAUDIBLE_DB / 10))


def _steps_db(levels_db: Samples) -> Samples:
    """How far the level rises at each frame, less any rise that has already come."""
    after, before = (side(levels_db, STEP_FRAMES).mean(axis=-1) for side in (_ahead, _behind))
    risen = before - _behind(before, FLOOR_FRAMES).min(axis=-1)
    steps = (after - before).clip(0, LARGEST_STEP_DB) - risen.clip(0, LARGEST_STEP_DB)
    return np.asarray(steps.mean(axis=1), np.float32)


def onset_frame(sound: Samples, word: str, by_vosk: range) -> int:
    """``sound`` is samples by channels, and ``by_vosk`` the frames of it that Vosk gave the word."""
    first = max(0, by_vosk.start - BACKGROUND_FRAMES)
    start, part = by_vosk.start - first, sound[first * HOP : by_vosk.stop * HOP + WINDOW]
    if not by_vosk or len(part) < start * HOP + WINDOW:
        return by_vosk.start
    power, levels_db = _by_band(spectra(part), slice(start, None))
    kind, vowel = _opening_of(word), _vowel_start(power, slice(start, start + VOWEL_BY_FRAMES))
    places = np.arange(len(power))
    from_vowel = (places - vowel + frames(kind.before_vowel_s)) / frames(kind.spread_s)
    from_vosk = (places - start - frames(kind.after_vosk_s)) / frames(VOSK_SPREAD_S)
    nats = (
        _steps_db(levels_db[:, kind.bands]) / DB_A_NAT - from_vowel**2 / 2 - np.log1p(from_vosk**2)
    )
    nats[: max(0, start - EARLIEST_FRAMES)] = -np.inf
    chances = np.convolve(np.exp(nats - nats.max()), np.hanning(11), "same")
    return first + int(chances.argmax())
