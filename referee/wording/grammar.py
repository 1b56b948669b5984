"""Names, lists and plurals."""

from collections.abc import Iterable, Mapping

from referee.core.cards import Kind, Rank


def named(seat: str) -> str:
    return seat[:1].upper() + seat[1:]


def listed(parts: Iterable[str], joined_by: str = "and") -> str:
    *others, last = list(parts) or ["nobody"]
    return f"{', '.join(others)} {joined_by} {last}" if others else last


def names(seats: Iterable[str]) -> str:
    return listed(map(named, seats))


def counted(count: float, thing: str) -> str:
    return f"1 {thing}" if round(count) == 1 else f"{count:.0f} {thing}s"


def cards(count: int) -> str:
    return counted(count, "card")


def a_card(rank: Kind) -> str:
    return f"{'an' if rank in (Rank.ACE, Rank.EIGHT) else 'a'} {rank.word}"


def plural(rank: Kind) -> str:
    return rank.word + ("es" if rank is Rank.SIX else "s")


class Names:
    """What the players are called: the names that they typed, or else their seats."""

    def __init__(self, typed: Mapping[str, str]) -> None:
        self._typed = typed

    def __call__(self, *seats: str) -> str:
        return listed(self._typed.get(seat) or named(seat) for seat in seats)
