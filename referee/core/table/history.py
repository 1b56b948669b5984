"""What was on show in the last few turns, which is what a press is judged against."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from referee.core.cards import Rank
from referee.core.table.ledger import Card
from referee.core.table.part import Part
from referee.core.units import seconds

REMEMBERED_NS = seconds(5)
"""Beyond Grace. It outlasts the longest race, after which a card may still be corrected."""


@dataclass(frozen=True, slots=True)
class Turn:
    """What was on show from one moment until the next turn covered it."""

    number: int
    at_ns: int
    piles: Mapping[str, tuple[Card, ...]]
    seat: str | None = None
    """None where nobody played: this is what a verdict or a turn-over left."""
    blur_ns: int = 0
    call: Rank | None = None
    other_calls: tuple[Rank, ...] = ()
    """What the call is if the referee's count is wrong."""
    heard_ns: int | None = None
    cardless: bool = False
    gap: bool = False
    """A card may have been missed just under the top one."""


@dataclass
class History(Part):
    grace_ns: int
    turns: tuple[Turn, ...] = ()
    """Oldest first."""
    turn_number: int = 0
    waiting_since_ns: int = 0
    """For the next turn."""
    verdict_ns: int | None = None
    quiet_turns: int = 0
    """Turns since the last match, or cardless calls since the last card."""

    def add(self, turn: Turn) -> None:
        turns, since_ns = (*self.turns, turn), turn.at_ns - REMEMBERED_NS - self.grace_ns
        covered_long_ago = sum(later.at_ns < since_ns for later in turns[1:])
        self.turns, self.turn_number = turns[covered_long_ago:], turn.number
        if turn.seat:
            self.waiting_since_ns = turn.at_ns

    def amend_the_last(self, turn: Turn) -> None:
        self.turns = (*self.turns[:-1], turn)

    def change_card(self, pile: str, old: Card, new: Card) -> None:
        def mended(turn: Turn) -> Turn:
            cards = tuple(new if card is old else card for card in turn.piles[pile])
            return replace(turn, piles={**turn.piles, pile: cards})

        self.turns = tuple(map(mended, self.turns))

    def forget(self) -> None:
        self.turns = ()

    def wait_from(self, at_ns: int) -> None:
        self.waiting_since_ns = max(self.waiting_since_ns, at_ns)

    def note_a_verdict(self, at_ns: int) -> None:
        self.verdict_ns = at_ns

    def note_a_quiet_turn(self) -> None:
        self.quiet_turns += 1

    def end_the_quiet(self) -> None:
        self.quiet_turns = 0

    def close(self, piles: Mapping[str, tuple[Card, ...]], at_ns: int) -> None:
        """Keep only what a verdict leaves on show, as a turn that nobody took."""
        self.verdict_ns = self.waiting_since_ns = at_ns
        last = [turn for turn in self.turns[-1:] if turn.piles == piles]
        self.turns = tuple(replace(turn, seat=None, blur_ns=0) for turn in last) or (
            Turn(self.turn_number, at_ns, dict(piles)),
        )
