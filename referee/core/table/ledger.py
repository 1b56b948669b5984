"""Who holds how many cards, and what lies face up.

Cards are only ever moved, so stacks, piles, ``buried`` and ``astray`` add up to the pack until the
table recounts. The order of face-down cards is never kept, since children scramble them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from referee.core.cards import Kind
from referee.core.facts import Move, Place, Spot
from referee.core.inputs import MIDDLE
from referee.core.table.challenge import Challenge
from referee.core.table.part import Part


@dataclass(frozen=True, slots=True)
class Card:
    rank: Kind | None
    at_ns: int
    by: str
    misread_as: tuple[Kind | None, ...] = ()
    """What the camera made of it before the umpire corrected it, which it may well say again."""
    like: tuple[Kind, ...] = ()
    """The pictures that it may be the same as."""
    laid_during: Challenge | None = None
    """Kept so that the challenge can be worked out again if this card was misread."""

    def may_be(self, other: "Card") -> bool:
        return self.rank in other.like or other.rank in self.like


@dataclass
class Ledger(Part):
    stacks: dict[str, int]
    piles: dict[str, tuple[Card, ...]]
    buried: int = 0
    """Forfeits, face down under the middle pile."""
    astray: int = 0
    """Cards that were picked up without a verdict."""
    doubted: bool = False
    spare: tuple[str, ...] = ()
    """Those who are taken to have the spare cards of an uneven deal, which nobody saw."""
    unmeasured: frozenset[str] = frozenset()
    """Piles whose depth may be wrong. A recount mends only the stacks, so moving one renews the doubt."""
    turned_over_ns: dict[str, int] = field(default_factory=dict)
    gone_early: dict[str, tuple[Card, ...]] = field(default_factory=dict)
    """Own piles that went while their seats still had stacks, and so may only have been hidden.

    One whose depth was in doubt is kept with no cards, since it cannot be put back as it was.
    """

    def held(self, seat: str) -> int:
        return self.stacks[seat] + len(self.piles[seat])

    @property
    def middle(self) -> int:
        return len(self.piles[MIDDLE]) + self.buried

    @property
    def total(self) -> int:
        return sum(map(self.held, self.stacks)) + self.middle + self.astray

    def holds_the_pack(self, seat: str) -> bool:
        """Leaving aside what is astray, which that seat may well have too."""
        return self.held(seat) == self.total - self.astray

    @property
    def roughly_counted(self) -> frozenset[str]:
        """Seats whose stacks may have been recounted, but whose piles may not be as deep as they seem."""
        return frozenset(
            seat for seat in self.stacks if seat in self.unmeasured and self.piles[seat]
        )

    def doubt(self) -> None:
        self.doubted = True

    def doubt_a_card_on(self, pile: str) -> None:
        """It may have been missed, or be no card. A recount of the stacks will not settle that."""
        self.doubt()
        self.doubt_the_depth(pile)

    def doubt_the_depth(self, pile: str) -> None:
        self.unmeasured |= {pile}

    def lay(self, card: Card, pile: str, *, under: int = 0) -> None:
        """From its player's stack onto a pile, or beneath so many of that pile's cards."""
        cards = self.piles[pile]
        depth = len(cards) - under
        self.gone_early.pop(pile, None)
        self.stacks[card.by] -= 1
        self.piles[pile] = (*cards[:depth], card, *cards[depth:])

    def take_back(self, pile: str) -> Card:
        top, self.piles[pile] = self.piles[pile][-1], self.piles[pile][:-1]
        self.stacks[top.by] += 1
        return top

    def change_top(self, pile: str, card: Card) -> None:
        self.piles[pile] = (*self.piles[pile][:-1], card)

    def lose_track_of_the_piles(self) -> None:
        self.doubted, self.unmeasured = True, frozenset(self.piles)
        self.write_off_what_went_early()
        for pile, cards in self.piles.items():
            self.piles[pile] = tuple(replace(card, rank=None) for card in cards)

    def bury(self, seat: str) -> None:
        self.stacks[seat] -= 1
        self.buried += 1

    def pay(self, seat: str, other: str) -> None:
        self.stacks[seat] -= 1
        self.stacks[other] += 1

    def move_spare_cards(self, seats: Sequence[str]) -> None:
        for old, new in zip(self.spare, seats, strict=True):
            self.pay(old, new)
        self.spare = tuple(seats)

    def find_a_spare_card(self, seat: str) -> bool:
        """This seat has a card more than it was thought to. Says whether the deal explains that."""
        lender = next((each for each in reversed(self.spare) if self.stacks[each]), None)
        if lender is None or seat in self.spare:
            return False
        self.move_spare_cards([seat if each == lender else each for each in self.spare])
        return True

    def _lift(self, pile: str) -> int:
        count, self.piles[pile] = len(self.piles[pile]), ()
        self.doubted |= pile in self.unmeasured
        self.unmeasured -= {pile}
        if pile == MIDDLE:
            count, self.buried = count + self.buried, 0
        return count

    def give(self, pile: str, seat: str) -> int:
        count = self._lift(pile)
        self.stacks[seat] += count
        return count

    def write_off(self, pile: str) -> None:
        self.astray += self._lift(pile)
        self.doubt()

    def give_what_is_astray(self, seat: str, most: int) -> int:
        count = min(most, self.astray)
        self.stacks[seat], self.astray = self.stacks[seat] + count, self.astray - count
        return count

    def to_pool(self, piles: list[str]) -> None:
        tops = {self.piles[pile][-1].rank for pile in piles}
        for pile in piles:
            self.piles[MIDDLE], self.piles[pile] = self.piles[MIDDLE] + self.piles[pile], ()
        if self.unmeasured & set(piles):
            self.doubted, self.unmeasured = True, (self.unmeasured - set(piles)) | {MIDDLE}
        if len(tops) > 1:  # Nobody can say which pile the players will put on last.
            self.change_top(MIDDLE, replace(self.piles[MIDDLE][-1], rank=None))

    def turn_over(self, seat: str, at_ns: int) -> None:
        was_due, cards = not self.stacks[seat], self.piles[seat]
        was_measured = seat not in self.unmeasured
        self.give(seat, seat)
        if was_due:
            self.turned_over_ns[seat] = at_ns
        else:
            self.gone_early[seat] = cards if was_measured else ()
            self.doubt_the_depth(seat)

    def bring_back(self, seat: str, top: Kind | None) -> bool:
        """A pile that went early, if this is its top card showing again. Says whether it was."""
        cards = self.gone_early.pop(seat, ())
        if not (cards and top and cards[-1].rank is top and self.stacks[seat] >= len(cards)):
            return False
        self.piles[seat], self.stacks[seat] = cards, self.stacks[seat] - len(cards)
        self.unmeasured -= {seat}
        return True

    def write_off_what_went_early(self) -> None:
        """A verdict or a recount builds on the piles as they seem, so none can simply come back."""
        self.gone_early = {}

    def turn_back(self, seat: str, like: Card) -> None:
        """Undo a turn-over. Only the number of cards matters, since they are about to be won."""
        self.piles[seat], self.stacks[seat] = (like,) * self.stacks[seat] + self.piles[seat], 0

    def deal_out(self, seat: str, others: Iterable[str]) -> None:
        """``others`` must go round for as long as there are cards."""
        self.give(seat, seat)
        for _, other in zip(range(self.stacks[seat]), others, strict=False):
            self.pay(seat, other)

    def recount(self, stacks: Mapping[str, int]) -> None:
        self.stacks |= {seat: count for seat, count in stacks.items() if seat in self.stacks}
        self.astray, self.doubted, self.spare = 0, False, ()
        self.write_off_what_went_early()

    def _places(self) -> dict[Place, int]:
        places = {Place(Spot.MIDDLE): self.middle, Place(Spot.ASTRAY): self.astray}
        for seat, count in self.stacks.items():
            places[Place(Spot.STACK, seat)] = count
            places[Place(Spot.PILE, seat)] = len(self.piles[seat])
        return places

    def moves_to(self, other: "Ledger") -> tuple[Move, ...]:
        """The real cards to move so that this ledger becomes the other."""
        wanted = other._places()
        spare = {place: count - wanted[place] for place, count in self._places().items()}
        moves = []
        for source, target in permutations([place for place in spare if spare[place]], 2):
            if (count := min(spare[source], -spare[target])) > 0:
                spare[source] -= count
                spare[target] += count
                moves.append(Move(count, source, target))
        return tuple(moves)
