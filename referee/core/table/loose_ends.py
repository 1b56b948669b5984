"""Where the real cards and the ledger have yet to catch up with each other."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from referee.core.inputs import Flip
from referee.core.table.part import Part

MOST_EXTRAS = 9
"""More than a round of eight. Players who lay more than that are not going to take them back."""


@dataclass(frozen=True, slots=True)
class PickUp:
    """Cards that a verdict moved, and that the camera has yet to see go."""

    target: str
    at_ns: int


@dataclass
class LooseEnds(Part):
    extras: tuple[Flip, ...] = ()
    """Cards that should be taken back."""
    pick_ups: dict[str, PickUp] = field(default_factory=dict)
    seen_to_go: dict[str, PickUp] = field(default_factory=dict)
    """The latest of those for each pile that the camera has reported."""
    unseen_snap: PickUp | None = None
    """The table vouched for a snap that the camera missed, so the piles that go next are won."""
    swept: frozenset[str] = frozenset()
    """Piles that went with no verdict."""
    unaccounted: frozenset[str] = frozenset()
    """Piles that show, or may show, a card which the ledger does not have."""
    out_of_touch: bool = False
    """The camera has come back, and has yet to see a card played. A match may be lying there."""
    unchecked: frozenset[str] = frozenset()
    """Piles that the camera has not reported on since it came back."""
    turn_in_doubt: bool = False
    """A card may have been played unseen, or an old one counted again, so another seat may be due."""
    arms_agreed: int = 0
    """Cards running that were laid by the arm of the seat that was due."""

    def add_extra(self, flip: Flip) -> None:
        self.extras = (*self.extras[1 - MOST_EXTRAS :], flip)

    def drop_extras(self, *piles: str) -> tuple[Flip, ...]:
        """Forget those on these piles, and say which they were."""
        dropped = tuple(flip for flip in self.extras if flip.pile in piles)
        self.extras = tuple(flip for flip in self.extras if flip.pile not in piles)
        return dropped

    def expect_to_go(self, pile: str, pick_up: PickUp) -> None:
        self.pick_ups[pile] = pick_up

    def stop_expecting(self, pile: str) -> PickUp | None:
        return self.pick_ups.pop(pile, None)

    def note_it_gone(self, pile: str) -> PickUp | None:
        """Gives the pick-up that was expected, if one was."""
        if pick_up := self.stop_expecting(pile):
            self.seen_to_go[pile] = pick_up
        return pick_up

    def expect_a_win(self, pick_up: PickUp | None) -> None:
        self.unseen_snap = pick_up

    def set_swept(self, pile: str, *, swept: bool) -> None:
        self.swept = self.swept | {pile} if swept else self.swept - {pile}

    def set_unaccounted(self, pile: str, *, unaccounted: bool) -> None:
        self.unaccounted = self.unaccounted | {pile} if unaccounted else self.unaccounted - {pile}

    def lose_touch(self, piles: Iterable[str]) -> None:
        self.tie_up()
        self.out_of_touch, self.unchecked, self.turn_in_doubt = True, frozenset(piles), True

    def get_back_in_touch(self) -> None:
        self.out_of_touch = False

    def check_off(self, pile: str) -> None:
        self.unchecked -= {pile}

    def set_turn_in_doubt(self, *, in_doubt: bool) -> None:
        self.turn_in_doubt = in_doubt

    @property
    def may_show_a_match(self) -> bool:
        """One that the ledger knows nothing of."""
        return bool(self.unaccounted) or self.out_of_touch

    def note_an_arm(self, *, agreed: bool) -> None:
        self.arms_agreed = self.arms_agreed + 1 if agreed else 0

    def forget(self, seat: str) -> None:
        """A seat that is out will pick nothing up."""
        self.pick_ups = {pile: to for pile, to in self.pick_ups.items() if to.target != seat}
        if self.unseen_snap and self.unseen_snap.target == seat:
            self.unseen_snap = None

    def tie_up(self) -> None:
        """The table has said that the cards are as they should be."""
        self.pick_ups, self.extras, self.unaccounted = {}, (), frozenset()
