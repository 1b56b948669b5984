"""Ranks, suits and the pack."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar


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


class Picture(str):
    """What a card with no rank matches by, written ``#7``. As with ranks, equal ones are one object."""

    word = "picture"
    _all: ClassVar[dict[str, "Picture"]] = {}

    def __new__(cls, text: str) -> "Picture":
        if not re.fullmatch("#[0-9]{1,4}", text):
            raise ValueError(text)
        return cls._all.setdefault(text, super().__new__(cls, text))

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, schema_of: Callable[[type], object]) -> object:
        function = {"type": "no-info", "function": cls}
        return {"type": "function-after", "function": function, "schema": schema_of(str)}


Kind = Rank | Picture
"""What a card matches by."""
PICTURES = "pictures"
"""In place of a pack's name: one that is learnt as it is played."""
MOST_CARDS = 216

COUNT: tuple[Rank, ...] = tuple(rank for rank in Rank if rank is not Rank.JOKER)
"""Ace to King, in calling order."""

PLACE_IN_COUNT: dict[Kind, int] = {rank: place for place, rank in enumerate(COUNT, start=1)}
RANK_OF_WORD = {rank.word: rank for rank in COUNT} | {"one": Rank.ACE}
SUITS = "SHDC"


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
