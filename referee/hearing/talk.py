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
        """The calls that need wait no longer. No word still to come begins before ``known_until``."""
        called = []
        while word := self.waiting:
            before, after = self._said[: self._settled], self._said[self._settled + 1 :]
            if word.text in self._calls:
                others = _in_one_breath(word, before[::-1][:WORDS_BEFORE])
                others += _in_one_breath(word, after)
                alike = sum(self._are_alike(word, other) for other in others)
                in_a_count = 2 * alike >= max(1, len(others))
                if now < word.end + LONGEST_WAIT_FRAMES and self._waits(
                    word, after, known_until, in_a_count=in_a_count
                ):
                    break
                if (
                    word.due
                    or (alike and 2 * alike + 1 >= len(others))
                    or not (others or word.coaxed)
                ):
                    pool = (
                        word.text == SNAP
                        and SNAP_POOL in self._calls
                        and any(each.text in POOL for each in after[:1])
                    )
                    clear = alike == len(others) and not word.coaxed
                    called.append(Called(SNAP_POOL if pool else word.text, word, clear))
            self._settled += 1
        return called

    def _are_alike(self, call: Said, other: Said) -> bool:
        same_kind = (other.text in RANK_OF_WORD) == (call.text in RANK_OF_WORD)
        return other.text in self._calls and same_kind

    def _waits(
        self, word: Said, after: list[Said], known_until: float, *, in_a_count: bool
    ) -> bool:
        quiet = known_until - self._said[-1].end
        if word.text == SNAP:
            return SNAP_POOL in self._calls and not after and quiet < POOL_WAIT_FRAMES
        if word.due or in_a_count or any(each.due for each in after):
            return False
        is_a_childs_number = word.by_a_child and word.text in RANK_OF_WORD
        return is_a_childs_number and len(after) < WORDS_AWAITED and quiet < SAME_BREATH_FRAMES
