"""Finds the words in one burst, in at most two listens.

The first knows nothing of what is due, so a miscount is heard as what it is. If it misses the due
call, a second favours that call, though any other can still win. With nothing due, the second is for
the next number of a child's count, which Vosk is slow to recognise.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache

import vosk

from referee.core.words import SNAP
from referee.hearing.sound import Samples
from referee.hearing.thumps import without_thumps
from referee.hearing.vocabulary import EAGER, WARY, expecting, grammar, keen_on
from referee.hearing.words import LOUD_PEAK, Decoder, Word, pitch_hz

CHILD_HZ = 210
"""Many women are above it too, and lose nothing by it."""
CHILD_SPEED = 0.88
"""The model knows adults' voices. Played slower, a child's has an adult's formants: at 0.88, it
named 72 of 90 children's words in one listen, against 66 at full speed and 68 at 0.8.
"""
AGAIN_SPEED = 1.1
"""A count's second listen is faster than its first, so that it makes other mistakes."""


@dataclass(frozen=True)
class Reading:
    words: list[Word]
    by_a_child: bool
    coaxed: bool = False
    """Only the second listen found these."""


def _count(words: list[Word], among: Collection[str]) -> int:
    return sum(word.text in among for word in words)


class Reader:
    def __init__(self, model: vosk.Model, calls: frozenset[str]) -> None:
        self._calls = calls
        self._wary = Decoder(model, grammar(calls, WARY))
        self._eager = cache(lambda: Decoder(model, grammar(calls, EAGER)))
        self._expecting = lru_cache(32)(
            lambda due: Decoder(model, expecting(calls, due), LOUD_PEAK)
        )
        self._keen = cache(lambda: Decoder(model, keen_on(calls, calls)))

    def read(self, burst: Samples, due: frozenset[str], *, mid_count: bool) -> Reading:
        """``mid_count`` is when a number has only just been said."""
        by_a_child = pitch_hz(burst) > CHILD_HZ
        burst, speed = without_thumps(burst), CHILD_SPEED if by_a_child else 1
        words = self._wary.words(burst, speed)
        calls = _count(words, self._calls)
        if due and not _count(words, due):
            again = self._expecting(due).words(burst, speed * (1 if SNAP in due else AGAIN_SPEED))
            if _count(again, due if calls else self._calls):
                return Reading(again, by_a_child, coaxed=True)
        elif not due and mid_count and by_a_child and calls < max(1, len(words)):
            again = self._eager().words(burst, speed)
            if _count(again, self._calls) > calls:
                return Reading(again, by_a_child, coaxed=True)
        return Reading(words, by_a_child)

    def start_of_a_call(self, voice: Samples) -> int | None:
        """In one voice's sound, when somebody is known to have called."""
        words = self._keen().words(voice, CHILD_SPEED if pitch_hz(voice) > CHILD_HZ else 1)
        return next((word.start for word in words if word.text in self._calls), None)
