"""What is agreed before the first card."""

from dataclasses import dataclass, field

from referee.core.house_rules import HouseRules
from referee.core.words import ANIMALS

FEWEST_PLAYERS, MOST_PLAYERS = 2, 8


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

    @property
    def dealt(self) -> dict[str, int]:
        each, spare = divmod(self.rules.card_count, len(self.seats))
        stacks = self.stacks or [each + (place < spare) for place in range(len(self.seats))]
        return dict(zip(self.seats, stacks, strict=True))

    @property
    def given_spare_cards(self) -> tuple[str, ...]:
        """The seats that got one more than the rest, if that is how the cards were dealt."""
        dealt = self.dealt
        uneven = self.watched and max(dealt.values()) - min(dealt.values()) == 1
        return tuple(seat for seat in self.seats if uneven and dealt[seat] > min(dealt.values()))

    @property
    def animals(self) -> dict[str, str]:
        chosen = dict(self.rules.animal)
        spare = (animal for animal in ANIMALS if animal not in chosen.values())
        return {seat: chosen.get(seat) or next(spare) for seat in self.seats}
