"""What is counted besides cards: points where no camera sees them, and slips that were let off."""

from dataclasses import dataclass

from referee.core.table.part import Part


@dataclass
class Tally(Part):
    points: dict[str, int]
    """Races won, or in Irish Snap, piles picked up."""
    forgiven: frozenset[str] = frozenset()
    finished: tuple[str, ...] = ()
    """Those who have got rid of their cards and left, in that order."""
    race_ends_ns: int = 0
    """Until then, with no camera, a press is only a late part of the last race."""

    def score(self, seat: str) -> None:
        self.points[seat] += 1

    def finish(self, seat: str) -> None:
        self.finished += (seat,)

    def forgive(self, seat: str) -> None:
        self.forgiven |= {seat}

    def note_a_race(self, ends_ns: int) -> None:
        self.race_ends_ns = ends_ns
