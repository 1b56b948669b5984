"""Who has joined the table, and the game that they will play next."""

from collections.abc import Sequence

from referee.core.setup import Setup
from referee.core.words import SEAT_COLOURS
from referee.home.remembered import Memory


class Joined:
    def __init__(self, memory: Memory, standing_rules: tuple[str, ...]) -> None:
        self._memory, self._standing_rules = memory, standing_rules
        self.seats: list[str] = []

    def join(self, seat: str) -> bool:
        """False if they already had."""
        is_new = seat not in self.seats
        self.seats += [seat] * is_new
        return is_new

    def replace_with(self, seats: Sequence[str]) -> None:
        self.seats = list(seats)

    def next_setup(self, seats: Sequence[str] = ()) -> Setup:
        """Unless the seats are given, the starting one moves on each game."""
        starter = self._memory.starter
        after = SEAT_COLOURS.index(starter) + 1 if starter in SEAT_COLOURS else 0
        in_turn = [
            seat for seat in SEAT_COLOURS[after:] + SEAT_COLOURS[:after] if seat in self.seats
        ]
        return self._memory.last.setup(tuple(seats or in_turn), self._standing_rules)
