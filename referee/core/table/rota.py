"""Who is still in, and whose turn it is."""

from collections.abc import Collection
from dataclasses import dataclass

from referee.core.table.part import Part


@dataclass
class Rota(Part):
    everyone: tuple[str, ...]
    seats: tuple[str, ...]
    """Those still in, in turn order."""
    due: str
    direction: int = 1

    def round_from(self, seat: str) -> list[str]:
        """The seats still in, in order of play, beginning with this one if it is among them."""
        place, count = self.everyone.index(seat), len(self.everyone)
        ring = (self.everyone[(place + step * self.direction) % count] for step in range(count))
        return [other for other in ring if other in self.seats]

    def after(self, seat: str) -> str:
        return next((other for other in self.round_from(seat) if other != seat), seat)

    def is_most_of_the_table(self, seats: Collection[str]) -> bool:
        return 2 * len(seats) > len(self.seats)

    def pass_to(self, seat: str) -> None:
        self.due = seat

    def pass_on_from(self, seat: str) -> None:
        self.due = self.after(seat)

    def pass_over_those_who_are_out(self) -> None:
        self.due = self.round_from(self.due)[0]

    def reverse(self) -> None:
        self.direction *= -1

    def put_out(self, seat: str) -> None:
        self.seats = tuple(other for other in self.seats if other != seat)

    def put_back_in(self, seats: Collection[str]) -> None:
        self.seats = tuple(seat for seat in self.everyone if seat in self.seats or seat in seats)
