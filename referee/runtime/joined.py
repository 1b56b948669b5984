"""Who has joined the table, and the game that they will play next."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace

from referee.core.cards import PICTURES
from referee.core.setup import Setup
from referee.core.units import in_ms
from referee.core.words import SEAT_COLOURS
from referee.home.remembered import Memory
from referee.rules import GAMES
from referee.runtime.handicaps import fair_handicap_ms

REMEMBERED_RACES = 40
"""About three games, so that a handicap follows a child who warms up or tires."""


class Joined:
    def __init__(self, memory: Memory, standing_rules: tuple[str, ...]) -> None:
        self._memory, self._standing_rules = memory, standing_rules
        self.seats: list[str] = []
        self.at_a_party = False
        """The host then says who plays next."""
        self._races_ms: deque[dict[str, float]] = deque(maxlen=REMEMBERED_RACES)

    def note_a_race(self, presses_ns: Mapping[str, int]) -> None:
        self._races_ms.append({seat: in_ms(at_ns) for seat, at_ns in presses_ns.items()})

    def _with_fair_handicaps(self, setup: Setup) -> Setup:
        little, last = setup.rules.little, GAMES[setup.game].last_collects
        given_ms = {seat: each for seat, each in setup.rules.handicap_ms if seat not in little}
        rivals = [seat for seat in setup.seats if seat not in little]
        if not (rivals and little):
            return setup
        races_ms = [
            {seat: at_ms - given_ms.get(seat, 0) for seat, at_ms in race.items()}
            for race in self._races_ms
        ]
        given_ms |= {
            seat: fair_handicap_ms(seat, rivals, races_ms, last_collects=last) for seat in little
        }
        return replace(
            setup, rules=replace(setup.rules, handicap_ms=tuple(sorted(given_ms.items())))
        )

    def join(self, seat: str) -> bool:
        """False if they already had."""
        is_new = seat not in self.seats
        self.seats += [seat] * is_new
        return is_new

    def replace_with(self, seats: Sequence[str]) -> None:
        self.seats = list(seats)

    @property
    def in_turn(self) -> list[str]:
        """The starting seat moves on each game, and the last seat deals."""
        starter = self._memory.starter
        after = SEAT_COLOURS.index(starter) + 1 if starter in SEAT_COLOURS else 0
        return [seat for seat in SEAT_COLOURS[after:] + SEAT_COLOURS[:after] if seat in self.seats]

    def again_with_pictures(self, seats: Sequence[str]) -> Setup:
        self._memory.last.set_rule("pack", PICTURES)
        return self.next_setup(seats)

    def next_setup(self, seats: Sequence[str] = ()) -> Setup:
        return self._with_fair_handicaps(
            self._memory.last.setup(tuple(seats or self.in_turn), self._standing_rules)
        )
