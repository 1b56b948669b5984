"""The count of Irish Snap: the next call, and how far it is in doubt."""

from dataclasses import dataclass

from referee.core.cards import Rank
from referee.core.table.part import Part


@dataclass
class Count(Part):
    calls: tuple[Rank, ...]
    made: int = 0
    rival: int = 0
    """How far the table's own count may be ahead of this one."""
    lost: bool = False
    unseen_call_ns: int | None = None
    """The next call was heard, but no card was seen with it."""

    def due(self, ahead: int = 0) -> Rank:
        return self.calls[(self.made + ahead) % len(self.calls)]

    def call(self) -> tuple[Rank, tuple[Rank, ...]]:
        """Make the next call. Also gives what else it may have been."""
        call, rival = self.due(), self.due(self.rival)
        self.made, self.unseen_call_ns = self.made + 1, None
        return call, self.calls if self.lost else (rival,) * (rival is not call)

    def ahead_of_the_last(self, said: Rank) -> int:
        return (self.calls.index(said) - (self.made - 1)) % len(self.calls)

    def agree(self, ahead: int = 0) -> None:
        self.made, self.rival, self.lost = self.made + ahead, 0, False

    def suspect(self, ahead: int) -> None:
        self.rival = ahead

    def hear_a_call_with_no_card(self, at_ns: int) -> None:
        self.unseen_call_ns, self.rival = at_ns, self.rival + 1

    def find_its_card(self) -> None:
        if self.unseen_call_ns is not None:
            self.unseen_call_ns, self.rival = None, self.rival - 1

    def take_back(self) -> None:
        self.made = max(0, self.made - 1)

    def lose(self) -> None:
        self.lost = True

    def restart(self) -> None:
        self.made, self.rival, self.lost, self.unseen_call_ns = 0, 0, False, None
