"""Who has run out of cards, and when it will be settled that the last one brought them nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from referee.core.table.part import Part
from referee.core.table.present import Deadline


@dataclass
class LastCards(Part):
    ran_out: dict[str, int] = field(default_factory=dict)
    """Cardless seats, first out first, with the number of the turn on which each ran out."""
    settling: dict[str, Deadline] = field(default_factory=dict)

    def note(self, cardless: list[str], turn_number: int) -> None:
        self.ran_out = {seat: turn for seat, turn in self.ran_out.items() if seat in cardless}
        self.settling = {seat: when for seat, when in self.settling.items() if seat in cardless}
        for seat in cardless:
            self.ran_out.setdefault(seat, turn_number)

    def settle_at(self, seats: Iterable[str], deadline: Deadline) -> None:
        self.settling |= dict.fromkeys(seats, deadline)

    def settled(self, seats: Iterable[str]) -> None:
        for seat in seats:
            self.settling.pop(seat, None)
