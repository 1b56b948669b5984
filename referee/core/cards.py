"""Ranks, suits and the pack."""

from dataclasses import dataclass
from enum import StrEnum


class Rank(StrEnum):
    ACE = "A"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "10"
    JACK = "J"
    QUEEN = "Q"
    KING = "K"
    JOKER = "JOKER"

    @property
    def word(self) -> str:
        """The rank as it is called aloud: ``ace``, ``two`` ... ``king``."""
        return self.name.lower()

    @property
    def with_article(self) -> str:
        return f"{'an' if self in (Rank.ACE, Rank.EIGHT) else 'a'} {self.word}"


COUNT: tuple[Rank, ...] = tuple(rank for rank in Rank if rank is not Rank.JOKER)
"""Ace to King, in calling order."""

PLACE_IN_COUNT = {rank: place for place, rank in enumerate(COUNT, start=1)}
RANK_OF_WORD = {rank.word: rank for rank in COUNT} | {"one": Rank.ACE}
SUITS = "SHDC"


def parse_rank(text: str) -> Rank:
    """Read ``7``, ``7H``, ``10♠``, ``q`` or ``queen``. The suit never matters, so it is dropped."""
    word = text.strip().lower()
    if word in RANK_OF_WORD:
        return RANK_OF_WORD[word]
    for candidate in (word, word[:-1] if word[-1:] in tuple("shdc♠♥♦♣") else word):
        if candidate.upper() in _RANK_NAMES:
            return Rank(candidate.upper())
    raise ValueError(f"'{text}' is not a card. Write A, 2 to 10, J, Q, K or JOKER")


_RANK_NAMES = frozenset(rank.value for rank in Rank)


@dataclass(frozen=True, slots=True)
class Pack:
    """The cards in play: one or more packs, less any ranks left out, plus jokers."""

    packs: int = 1
    without: tuple[Rank, ...] = ()
    jokers: int = 0

    @property
    def count(self) -> tuple[Rank, ...]:
        """The calls of Irish Snap. Absent ranks are not called."""
        return tuple(rank for rank in COUNT if rank not in self.without)

    @property
    def ranks(self) -> tuple[Rank, ...]:
        return self.count + ((Rank.JOKER,) if self.jokers else ())

    @property
    def cards(self) -> list[Rank]:
        return list(self.count) * len(SUITS) * self.packs + [Rank.JOKER] * self.jokers
