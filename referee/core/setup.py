"""What is agreed before the first card."""

from dataclasses import dataclass, field

from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.verdicts import NO, NO_SNAP, PLAY_ON, WAS_SNAP, YES
from referee.core.words import ANIMALS
from referee.errors import RefereeError

FEWEST_PLAYERS, MOST_PLAYERS = 2, 8
RESERVED_NAMES = (MIDDLE, "pool", YES, NO, WAS_SNAP, NO_SNAP, PLAY_ON)


def check_seats(seats: tuple[str, ...]) -> None:
    if not FEWEST_PLAYERS <= len(seats) <= MOST_PLAYERS:
        raise RefereeError(f"A game needs 2 to 8 players, not {len(seats)}. Change the players.")
    for seat in seats:
        if seats.count(seat) > 1:
            raise RefereeError(f"'{seat}' is listed twice. Give each player their own name.")
        if seat in RESERVED_NAMES:
            raise RefereeError(f"'{seat}' has a meaning of its own here. Choose another name.")


@dataclass(frozen=True)
class Setup:
    game: str
    seats: tuple[str, ...]
    """In turn order. The first is dealt to first and plays first."""
    rules: HouseRules = field(default_factory=HouseRules)
    stacks: tuple[int, ...] = ()
    """Cards held at the start, if not an ordinary deal."""
    watched: bool = False
    """A camera reports pick-ups and take-backs. In a script they are implied by the next flip."""

    def __post_init__(self) -> None:
        check_seats(self.seats)
        if self.stacks and len(self.stacks) != len(self.seats):
            raise RefereeError(
                f"There are {len(self.seats)} players but {len(self.stacks)} stacks. Give one each."
            )
        if self.stacks and not any(self.stacks):
            raise RefereeError("Every stack is empty. Give someone a card.")
        chosen = [animal for _, animal in self.rules.animal]
        if len(set(chosen)) < len(chosen):
            raise RefereeError("Two seats have the same animal. Give each its own.")

    @property
    def dealt(self) -> dict[str, int]:
        each, spare = divmod(len(self.rules.pack.cards), len(self.seats))
        stacks = self.stacks or [each + (place < spare) for place in range(len(self.seats))]
        return dict(zip(self.seats, stacks, strict=True))

    @property
    def animals(self) -> dict[str, str]:
        chosen = dict(self.rules.animal)
        spare = (animal for animal in ANIMALS if animal not in chosen.values())
        return {seat: chosen.get(seat) or next(spare) for seat in self.seats}
