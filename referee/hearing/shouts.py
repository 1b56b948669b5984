"""Finds, in one voice's share of the sound, the moments at which it may have begun a shout.

Being heard first is not enough, as a player may only be talking. A shout follows a breath, opens as
its word does, which for "Snap!" is a hiss, and goes on to a vowel while the word is being heard. A
voice that shows only part of that may still have shouted, under the others.

Its thresholds are set in simulated rooms, and are untried in a real one.
"""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import numpy.typing as npt
from numpy.lib.stride_tricks import sliding_window_view

from referee.hearing.directions import frames
from referee.hearing.shares import HISS, VOWEL, Shares
from referee.hearing.sound import Samples

Flags = npt.NDArray[np.bool_]

FAINT_SHARE, PLAIN_SHARE = 0.1, 0.25
"""Of a band's bins. Another seat's echoes seldom reach the first, and a voice alone has 0.6."""
UNCOVERED_SHARE = 0.4
"""Of what is left when the first shout is cancelled. Its echoes seldom reach 0.3."""
LASTS_FRAMES = frames(0.028)
"""A click or an echo fits a direction for less than this."""
DROPOUT_FRAMES = frames(0.04)
"""A voice may be drowned for this long in the middle of one sound."""
EARLIEST_FRAMES, LATEST_FRAMES = frames(0.4), frames(0.35)
"""How far a start may lie from the word's onset, which may be any one shouter's."""
BREATH_FRAMES, WORD_FRAMES = frames(0.25), frames(0.5)
SHORTEST_VOWEL_FRAMES = frames(0.04)
QUIETEST_VOWEL_DB = 22.0
"""Below the loudest voice. Shouts differ by up to 15 dB."""
VOWEL_DB = 12.0
"""Below a voice's own peak, where its vowel is taken to begin."""
CLICK_FRAMES, CLICK_DB = frames(0.016), 10.0
"""A click falls further than this in that time, and the opening of a word does not."""
DULL_DB = 3.0
"""A sound whose vowel band is this much its loudest is no hiss."""


@dataclass(frozen=True)
class WordShape:
    """The frames from a word's start to its vowel."""

    hisses: bool
    soonest_vowel: int
    usual_vowel: int
    latest_vowel: int


HISSED = WordShape(True, frames(0.08), frames(0.17), frames(0.26))
"""Recorded voices take 120 to 240 ms over the "sn" of "snap". Talk mostly takes under 80."""
UNHISSED = WordShape(False, 0, frames(0.05), frames(0.2))


class Shows(Enum):
    """How much of a shout a voice shows."""

    ALL = auto()
    FAINTLY = auto()
    ROUGHLY = auto()
    """An opening and then a vowel, but hurried, or with no breath before them."""
    OPENING = auto()
    """Its vowel is missing or late."""
    VOWEL = auto()
    """Its start is only a guess."""


@dataclass(frozen=True, slots=True)
class Start:
    frame: int
    shows: Shows


def _lasting(shares: Samples, least: float) -> Flags:
    """The frames of every stretch in which a share stays above a level for long enough."""
    starts = sliding_window_view(shares >= least, LASTS_FRAMES).all(axis=1)
    return np.asarray(np.convolve(starts, np.ones(LASTS_FRAMES)) > 0)


def _runs(flags: Flags) -> list[slice]:
    """Stretches that are true but for short dropouts."""
    places = np.flatnonzero(flags)
    parts = np.split(places, np.flatnonzero(np.diff(places) > DROPOUT_FRAMES) + 1)
    return [slice(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def drowned_start(uncovered: Samples, seen: int) -> int:
    """When a voice that showed at frame ``seen`` really began, by its shares under a louder one."""
    runs = _runs(_lasting(uncovered[HISS].max(axis=0), UNCOVERED_SHARE))
    return next((run.start for run in runs if run.start < seen < run.stop + DROPOUT_FRAMES), seen)


def _dying_away(level_db: Samples) -> Flags:
    """The frames of a card's click, which would pass for the start of a hiss in a quiet room."""
    later_db = np.pad(level_db, (0, CLICK_FRAMES), "edge")[CLICK_FRAMES:]
    return np.asarray(later_db < level_db - CLICK_DB)


def starts_of(voices: Shares, number: int, onset: int, shape: WordShape) -> list[Start]:
    """Those of one voice, around the frame at which the word was heard to begin."""
    shares, power_db = voices.of_bins[number], voices.power_db[number]
    loudest_db = voices.power_db[:, VOWEL, onset:].max(initial=-np.inf)
    loud = power_db[VOWEL] > loudest_db - QUIETEST_VOWEL_DB
    bright = power_db[HISS].max(axis=0) > power_db[VOWEL] - DULL_DB
    voiced = _lasting(shares[:-1].max(axis=0) * loud, FAINT_SHARE)
    opening = shares[HISS].max(axis=0) * bright if shape.hisses else shares.max(axis=0)
    opening *= ~_dying_away(voices.level_db)
    opens_plainly = _lasting(opening, PLAIN_SHARE)
    sounding = _lasting(shares.max(axis=0), PLAIN_SHARE)
    starts = []
    for run in _runs(_lasting(opening, FAINT_SHARE)):
        if not onset - EARLIEST_FRAMES <= run.start <= onset + LATEST_FRAMES:
            continue
        end = run.start + WORD_FRAMES
        in_the_word = voiced[max(run.start + shape.soonest_vowel, onset + LASTS_FRAMES) : end]
        vowel_db = power_db[VOWEL, run.start : end]
        to_vowel = int(np.argmax(vowel_db > vowel_db.max() - VOWEL_DB))
        breath = slice(max(0, run.start - BREATH_FRAMES), max(0, run.start - DROPOUT_FRAMES))
        plain = opens_plainly[run].any()
        if in_the_word.sum() >= SHORTEST_VOWEL_FRAMES and to_vowel <= shape.latest_vowel:
            rough = to_vowel < shape.soonest_vowel or sounding[breath].any()
            shows = Shows.ROUGHLY if rough else Shows.ALL if plain else Shows.FAINTLY
            starts.append(Start(run.start, shows))
        elif plain or in_the_word.any():
            starts.append(Start(run.start, Shows.OPENING))
    for run in _runs(voiced & ~bright):
        if run.stop - max(run.start, onset + shape.soonest_vowel) >= SHORTEST_VOWEL_FRAMES:
            guess = max(run.start - shape.usual_vowel, onset - EARLIEST_FRAMES, 0)
            return [*starts, Start(guess, Shows.VOWEL)]
    return starts
