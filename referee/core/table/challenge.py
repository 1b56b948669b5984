"""What a court card or an ace is owed in Rat Screw."""

from dataclasses import dataclass

from referee.core.table.present import Deadline


@dataclass(frozen=True, slots=True)
class Challenge:
    by: str
    flips_left: int
    won_at: Deadline | None = None
    """The middle pile goes to the challenger then, unless a slap comes first."""
    sure: bool = True
