"""Cuts sound into bursts of speech.

Vosk's own end-pointer waits half a second or more, and never fires during a brisk count. Ending a
burst here, and making Vosk finish it, gets a word to the judge far sooner.

Its thresholds are set for the simulated room of ``bench voices``, and are untried in a real one.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from referee.hearing.levels import frames

OPENS_DB = 7.0
"""Above the room's level."""
FADED_DB = 24.0
"""Below the burst's peak."""
QUIET_FRAMES = frames(0.15)
SHORTEST_WORD_FRAMES = frames(0.42)
LONGEST_OPENING_FRAMES = frames(0.2)
"""From a word's start to its vowel. A dip before that, like the k of "six", is in the last word."""
LONGEST_FRAMES = frames(1.6)
VOWEL_DB, VALLEY_DB = 8.0, 14.0
"""Below the loudest vowel: still a vowel, and a dip deep enough to part two words."""
QUIETEST_ROOM_DB = -48.0


class Level(NamedTuple):
    """One frame's. Thumps neither open a burst nor hold it open, but the gap that is left where one
    was taken out is no gap between words.
    """

    all_db: float
    all_low_db: float
    voice_db: float
    vowel_db: float


@dataclass
class Burst:
    start: int
    levels: list[Level] = field(default_factory=list)
    last_vowel: int = 0
    last_loud: int = 0
    """Both counted from the start."""
    peak_db: float = -np.inf
    vowel_peak_db: float = -np.inf

    def add(self, level: Level) -> None:
        self.levels.append(level)
        self.peak_db = max(self.peak_db, level.voice_db)
        self.vowel_peak_db = max(self.vowel_peak_db, level.vowel_db)


class Bursts:
    def __init__(self) -> None:
        self.open: Burst | None = None
        self._recent_db = deque([QUIETEST_ROOM_DB] * frames(0.1), maxlen=frames(2.5))
        self._room_db = QUIETEST_ROOM_DB

    def add(self, frame: int, level: Level) -> range | None:
        """Take the next frame, and return the frames of a burst if this ends one."""
        self._recent_db.append(level.all_db)
        if frame % 20 == 0:
            self._room_db = max(QUIETEST_ROOM_DB, float(np.percentile(self._recent_db, 20)))
        if self.open is None and level.voice_db > self._room_db + OPENS_DB:
            self.open = Burst(frame)
        burst = self.open
        if burst is None:
            return None
        age, loudest_vowel_db = len(burst.levels), burst.vowel_peak_db
        burst.add(level)
        if level.vowel_db > loudest_vowel_db - VOWEL_DB:
            valley_db = min(each.all_low_db for each in burst.levels[burst.last_vowel :])
            if valley_db < loudest_vowel_db - VALLEY_DB and age > SHORTEST_WORD_FRAMES:
                return self._split(burst, max(burst.last_vowel, age - LONGEST_OPENING_FRAMES))
            burst.last_vowel = age
        if age > LONGEST_FRAMES:
            return self._split(burst, age // 2)
        if level.voice_db > max(self._room_db + OPENS_DB - 1, burst.peak_db - FADED_DB):
            burst.last_loud = age
        if age - burst.last_loud < QUIET_FRAMES:
            return None
        self.open = None
        return range(burst.start, frame)

    def _split(self, burst: Burst, after: int) -> range:
        """End the burst at its quietest moment, and open the next one there."""
        cut = after + int(np.argmin([each.all_db for each in burst.levels[after:]]))
        rest = len(burst.levels) - cut - 1
        self.open = Burst(burst.start + cut, last_vowel=rest, last_loud=rest)
        for level in burst.levels[cut:]:
            self.open.add(level)
        return range(burst.start, burst.start + cut)
