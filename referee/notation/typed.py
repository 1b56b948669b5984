"""Words, numbers and cards, as people type them."""

import math
import re
from collections.abc import Iterable
from typing import TypeVar

from referee.core.cards import RANK_OF_WORD, Rank
from referee.errors import RefereeError, suggestion

_Choice = TypeVar("_Choice", bound=str)


def words_of(text: str) -> list[str]:
    """Split typed text. A comma between digits, or an apostrophe between letters, is part of its word."""
    straight = text.lower().replace("\u2019", "'")
    plain = re.sub(r"""["“”„‘«»=:;]|(?<!\d),|,(?!\d)|(?<!\w)'|'(?!\w)""", " ", straight)  # noqa: RUF001
    return re.sub("[\u2010-\u2015]", "-", plain).split()


def number(word: str, most: float, unit: str = "") -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", word.removesuffix(unit)):
        raise RefereeError(f"'{word}' could be a decimal or thousands. Write it without the comma.")
    try:
        value = float(word.removesuffix(unit).replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value <= most:
        raise RefereeError(f"'{word}' is not a number from 0 to {most:,.0f}. Write it in digits.")
    return value


def whole_number(word: str, least: int, most: int) -> int:
    if not (word.isascii() and word.isdigit() and len(word) < 9 and least <= int(word) <= most):
        raise RefereeError(
            f"'{word}' does not fit here. Write a whole number from {least} to {most}."
        )
    return int(word)


def one_of(word: str, choices: Iterable[_Choice], what: str) -> _Choice:
    known = list(choices)
    if word not in known:
        raise RefereeError(f"'{word}' is not {what}. {suggestion(word, known)}")
    return known[known.index(word)]


def rank_of(text: str) -> Rank:
    """Read ``7``, ``7H``, ``10♠``, ``q`` or ``queen``. The suit never matters, so it is dropped."""
    word, known = text.strip().lower(), RANK_OF_WORD | {rank.lower(): rank for rank in Rank}
    suitless = word[:-1] if word[-1:] in tuple("shdc♠♥♦♣") else word
    if rank := known.get(word) or known.get(suitless):
        return rank
    raise RefereeError(f"'{text}' is not a card. Write A, 2 to 10, J, Q, K or JOKER.")


_OTHER_RANKS = {
    **dict.fromkeys(("daus", "sau", "ass", "as"), Rank.ACE),
    **dict.fromkeys(("unter", "bube", "sota", "fante"), Rank.JACK),
    **dict.fromkeys(("ober", "dame", "caballo", "cavallo"), Rank.QUEEN),
    **dict.fromkeys(("könig", "koenig", "rey", "re"), Rank.KING),
}


def any_packs_rank(text: str) -> Rank:
    """German, Spanish and Italian names stand for the French ranks that they play as."""
    return _OTHER_RANKS.get(text.strip().lower()) or rank_of(text)
