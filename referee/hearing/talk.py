"""Tells a call from the same word in the middle of talk, by the words around it.

A due call stands at once. Any other stands if it is alone in its breath, or among as many calls of
its own kind as other words. Adults run their words together, so one burst shows that. A child
leaves gaps, so a child's number waits to see what follows it. "Snap" may wait too, for "pool".

Its thresholds are set for the read speech that ``referee score`` measures.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from referee.core.cards import RANK_OF_WORD
from referee.core.words import SNAP, SNAP_POOL
from referee.hearing.levels import frames

BACKGROUND_DB = 14.0
"""A word this much quieter than a call is someone else's."""
SAME_BREATH_FRAMES = frames(0.5)
WORDS_BEFORE, WORDS_AWAITED = 5, 2
LONGEST_WAIT_FRAMES = frames(1.5)
"""Two of a child's words. The judge waits too."""
POOL_WAIT_FRAMES = frames(0.3)
POOL = ("pool", "pull", "cool")
"""As Vosk may hear it."""


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    start: int
    end: int
    level_db: float
    due: bool
    coaxed: bool
    """Only a second listen found it."""
    by_a_child: bool


@dataclass(frozen=True, slots=True)
class Called:
    word: str
    said: Said
    clear: bool
    """The first listen heard it, with no talk in the same breath."""


def _in_one_breath(word: Said, outwards: Iterable[Said]) -> list[Said]:
    breath = [word]
    for other in outwards:
        if max(other.start - breath[-1].end, breath[-1].start - other.end) > SAME_BREATH_FRAMES:
            break
        if other.level_db > word.level_db - BACKGROUND_DB and other.text != "pool":
            breath.append(other)
    return breath[1:]


class Transcript:
    """The last few words, of which those from ``_settled`` on are still to be judged."""

    def __init__(self, calls: Collection[str]) -> None:
        self._calls = calls
        self._said: list[Said] = []
        self._settled = 0

    @property
    def waiting(self) -> Said | None:
        return next(iter(self._said[self._settled :]), None)

    def is_mid_count(self, frame: int) -> bool:
        """Whether a number was the last thing said, and in the same breath as this frame."""
        return any(
            last.text in RANK_OF_WORD and frame - last.end < SAME_BREATH_FRAMES
            for last in self._said[-1:]
        )

    def add(self, said: Iterable[Said]) -> None:
        spare = max(0, self._settled - WORDS_BEFORE)
        self._said, self._settled = [*self._said[spare:], *said], self._settled - spare

    def settle(self, known_until: float, now: float) -> list[Called]:
        """The calls that need wait no longer. No word to come begins before ``known_until``."""
        called = []
        while word := self.waiting:
            if word.text in self._calls:
                if now < word.end + LONGEST_WAIT_FRAMES and self._waits(word, known_until):
                    break
                called += self._as_a_call(word)
            self._settled += 1
        return called

    @property
    def _after(self) -> list[Said]:
        return self._said[self._settled + 1 :]

    def _company(self, call: Said) -> tuple[int, int]:
        """How many other words in the waiting call's breath are of its own kind, and are not."""
        before = self._said[: self._settled][::-1][:WORDS_BEFORE]
        others = _in_one_breath(call, before) + _in_one_breath(call, self._after)
        alike = sum(
            each.text in self._calls and (each.text in RANK_OF_WORD) == (call.text in RANK_OF_WORD)
            for each in others
        )
        return alike, len(others) - alike

    def _waits(self, call: Said, known_until: float) -> bool:
        quiet, after = known_until - self._said[-1].end, self._after
        if call.text == SNAP:
            return SNAP_POOL in self._calls and not after and quiet < POOL_WAIT_FRAMES
        alike, unlike = self._company(call)
        if call.due or alike >= max(1, unlike) or any(each.due for each in after):
            return False
        is_a_childs_number = call.by_a_child and call.text in RANK_OF_WORD
        return is_a_childs_number and len(after) < WORDS_AWAITED and quiet < SAME_BREATH_FRAMES

    def _as_a_call(self, call: Said) -> list[Called]:
        alike, unlike = self._company(call)
        clear = not (unlike or call.coaxed)
        if not (call.due or clear or (alike and alike + 1 >= unlike)):
            return []
        then_pool = any(each.text in POOL for each in self._after[:1])
        for_the_pool = call.text == SNAP and SNAP_POOL in self._calls and then_pool
        return [Called(SNAP_POOL if for_the_pool else call.text, call, clear)]
