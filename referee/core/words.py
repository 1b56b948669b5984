"""What is said at the table, and small helpers for the referee's own sentences."""

from collections.abc import Iterable

from referee.core.cards import RANK_OF_WORD

SNAP = "snap"
SNAP_POOL = "snap pool"
ANIMALS = ("bird", "cat", "chicken", "cow", "dog", "duck", "frog", "goat", "pig", "snake")
CALLS = (*RANK_OF_WORD, SNAP, SNAP_POOL, *ANIMALS)
SEAT_COLOURS = ("red", "blue", "green", "yellow", "white", "orange", "purple", "pink")


def named(seat: str) -> str:
    return seat[:1].upper() + seat[1:]


def listed(parts: Iterable[str]) -> str:
    *others, last = list(parts) or ["nobody"]
    return f"{', '.join(others)} and {last}" if others else last


def names(seats: Iterable[str]) -> str:
    return listed(map(named, seats))


def cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
