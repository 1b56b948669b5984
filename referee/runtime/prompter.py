"""What the box says in a game when no verdict is due: whose turn it is, and that time is short."""

from referee.core.table import Playing, Table
from referee.core.units import seconds
from referee.wording.phrases import Say, ToSeat

LONG_SILENCE_NS = seconds(14)
"""Longer than it takes to pick up a pile and square it."""
LAST_SECONDS_NS = seconds(10)


class Prompter:
    def __init__(self, *, slow: bool) -> None:
        self._silence_ns = LONG_SILENCE_NS * (2 if slow else 1)
        self._quiet_since_ns: int | None = None
        self._prompted_turn = -1
        self._counted_down = False

    def note_a_sound(self, game_ns: int) -> None:
        self._quiet_since_ns = game_ns

    def whose_turn(self, table: Table, game_ns: int) -> list[str]:
        """Once a turn. It is the same whether or not a match is showing."""
        self._quiet_since_ns = self._quiet_since_ns or game_ns
        turn, since_ns = table.history.turn_number, table.history.waiting_since_ns
        waited = game_ns > max(since_ns, self._quiet_since_ns) + self._silence_ns
        seat = None if table.senses.blind else table.next_player
        if not (waited and seat and isinstance(table.mode, Playing)) or turn == self._prompted_turn:
            return []
        self._prompted_turn = turn
        return [ToSeat.TURN.of(seat)]

    def last_seconds(self, table: Table, game_ns: int) -> list[str]:
        left_ns = (table.clock.time_up_ns or 0) - game_ns
        due = LAST_SECONDS_NS * 0.9 < left_ns <= LAST_SECONDS_NS and isinstance(table.mode, Playing)
        if not due or self._counted_down:
            return []
        self._counted_down = True
        return [Say.TEN_SECONDS]
