"""Tells a call from the same word in the middle of talk, by the words around it.

Its thresholds are set for the read speech that ``referee score`` measures.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from referee.core.cards import RANK_OF_WORD
from referee.hearing.levels import frames

AS_LOUD_DB = 7.0
JOINED_FRAMES = frames(0.15)
SAME_BREATH_FRAMES = frames(0.5)
WORDS_EACH_SIDE = 5


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    start: int
    end: int
    level_db: float


def _gap(first: Said, second: Said) -> int:
    return max(first.start - second.end, second.start - first.end)


def runs_into_talk(word: Said, neighbour: Said | None, calls: Collection[str]) -> bool:
    """For live play, which cannot wait for the end of a sentence."""
    if neighbour is None or neighbour.text in calls or neighbour.text in ("pool", "[unk]"):
        return False
    return _gap(word, neighbour) < JOINED_FRAMES and neighbour.level_db > word.level_db - AS_LOUD_DB


def is_in_a_sentence(place: int, said: Sequence[Said], calls: Collection[str]) -> bool:
    """For a recording: a call stands if most of what is said in the same breath is its own kind."""
    word, breath = said[place], [said[place]]
    for side in (
        said[max(0, place - WORDS_EACH_SIDE) : place][::-1],
        said[place + 1 : place + 1 + WORDS_EACH_SIDE],
    ):
        last = word
        for other in side:
            if _gap(last, other) > SAME_BREATH_FRAMES:
                break
            if other.level_db > word.level_db - 2 * AS_LOUD_DB and other.text != "pool":
                breath.append(last := other)
    alike = [
        each
        for each in breath
        if each.text in calls and (each.text in RANK_OF_WORD) == (word.text in RANK_OF_WORD)
    ]
    return 2 * len(alike) <= len(breath)
