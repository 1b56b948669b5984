"""The referee's ledger: who holds how many cards, and what lies face up.

Cards are only ever moved, so stacks, piles, ``buried`` and ``astray`` always add up to the pack.
The order of face-down cards is never kept. The judge changes only its own copy of a table.
"""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Self

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Flip
from referee.core.setup import Setup
from referee.core.verdicts import Move
from referee.core.words import named


@dataclass(frozen=True, slots=True)
class Card:
    rank: Rank | None
    at_ns: int
    by: str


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


@dataclass(frozen=True, slots=True)
class Challenge:
    by: str
    flips_left: int


@dataclass(frozen=True, slots=True)
class Award:
    """The middle pile goes to this seat at this time, unless a slap comes first."""

    seat: str
    at_ns: int
    sure: bool


@dataclass(frozen=True, slots=True)
class SlapOff:
    seats: tuple[str, ...]
    opened_ns: int
    match_turn: int


@dataclass(frozen=True, slots=True)
class PickUp:
    """Cards that a verdict moved, and that the camera has yet to see go."""

    target: str
    at_ns: int


@dataclass(frozen=True, slots=True)
class Result:
    winners: tuple[str, ...]
    reason: str


@dataclass
class Table:
    seats: tuple[str, ...]
    """Those still in, in turn order."""
    stacks: dict[str, int]
    piles: dict[str, tuple[Card, ...]]
    due: str
    """Whose turn it is."""
    direction: int = 1
    buried: int = 0
    """Forfeits, face down under the middle pile."""
    astray: int = 0
    """Cards that were picked up without a verdict."""
    counts_doubted: bool = False

    now_ns: int = 0
    turns: tuple[Turn, ...] = ()
    """The last few, oldest first."""
    turn_number: int = 0
    waiting_since_ns: int = 0
    verdict_ns: int | None = None
    turned_over_ns: dict[str, int] = field(default_factory=dict)
    quiet_turns: int = 0
    """Turns since the last match, or cardless calls since the last card."""

    calls_made: int = 0
    rival_count: int = 0
    """How far the last heard call was ahead of the due one."""
    count_lost: bool = False
    unseen_call_ns: int | None = None
    """The next call was heard, but no card was seen with it."""

    ran_out: dict[str, int] = field(default_factory=dict)
    """Cardless seats, first out first, with the number of the turn on which each ran out."""
    settling_ns: dict[str, int] = field(default_factory=dict)
    """When each last card will be settled."""
    challenge: Challenge | None = None
    award: Award | None = None
    slap_off: SlapOff | None = None

    extras: tuple[Flip, ...] = ()
    """Cards that should be taken back."""
    pick_ups: dict[str, PickUp] = field(default_factory=dict)
    unseen_snap: PickUp | None = None
    """The table vouched for a snap that the camera missed, so the piles that go next are won."""
    swept: frozenset[str] = frozenset()
    blocked: frozenset[str] = frozenset()
    """Piles that the camera cannot vouch for."""
    unaccounted: frozenset[str] = frozenset()
    """Piles that show a card which the ledger does not have."""
    arms_agreed: int = 0
    """Cards running that were laid by the arm of the seat that was due."""
    blind: bool = False
    deaf: bool = False
    asking: bool = False

    started_ns: int | None = None
    time_up_ns: int | None = None
    clock_offered: bool = False
    paused_ns: int | None = None
    result: Result | None = None
    over: bool = False

    @classmethod
    def dealt(cls, setup: Setup) -> Self:
        piles: dict[str, tuple[Card, ...]] = dict.fromkeys((*setup.seats, MIDDLE), ())
        table = cls(setup.seats, setup.dealt, piles, setup.seats[0])
        table.note_cardless()
        return table

    def copy(self) -> Self:
        twin = copy(self)
        vars(twin).update(
            {name: dict(value) for name, value in vars(self).items() if isinstance(value, dict)}
        )
        return twin

    def held(self, seat: str) -> int:
        return self.stacks[seat] + len(self.piles[seat])

    @property
    def cards(self) -> dict[str, int]:
        return {seat: self.held(seat) for seat in self.stacks}

    @property
    def middle(self) -> int:
        return len(self.piles[MIDDLE]) + self.buried

    @property
    def total(self) -> int:
        return sum(self.cards.values()) + self.middle + self.astray

    def round_from(self, seat: str) -> list[str]:
        """The seats still in, in order of play, beginning with this one if it is among them."""
        everyone = list(self.stacks)
        place = everyone.index(seat)
        ring = (
            everyone[(place + step * self.direction) % len(everyone)]
            for step in range(len(everyone))
        )
        return [other for other in ring if other in self.seats]

    def after(self, seat: str) -> str:
        return next((other for other in self.round_from(seat) if other != seat), seat)

    def first_with_cards(self, seat: str) -> str | None:
        return next((other for other in self.round_from(seat) if self.held(other)), None)

    def note_cardless(self) -> None:
        for seat in self.stacks:
            if seat in self.seats and not self.held(seat):
                self.ran_out.setdefault(seat, self.turn_number)
            else:
                self.ran_out.pop(seat, None)
                self.settling_ns.pop(seat, None)

    def lift(self, pile: str) -> int:
        """Empty a pile, and say how many cards the caller must now put somewhere."""
        count, self.piles[pile] = len(self.piles[pile]), ()
        if pile == MIDDLE:
            count, self.buried, self.challenge, self.award = count + self.buried, 0, None, None
            self.calls_made, self.rival_count, self.count_lost = 0, 0, False
            self.unseen_call_ns = None
        self.swept -= {pile}
        return count

    def give(self, piles: Iterable[str], seat: str) -> int:
        count = 0
        for pile in piles:
            self.pick_ups[pile] = PickUp(seat, self.now_ns)
            count += self.lift(pile)
        self.stacks[seat] += count
        return count

    def to_pool(self, piles: Iterable[str]) -> None:
        moved = [pile for pile in piles if pile != MIDDLE and self.piles[pile]]
        tops = {self.piles[pile][-1].rank for pile in moved}
        for pile in moved:
            self.pick_ups[pile] = PickUp(MIDDLE, self.now_ns)
            self.piles[MIDDLE] += self.piles[pile]
            self.lift(pile)
        if len(tops) > 1:  # Nobody can say which pile the players will put on last.
            *under, top = self.piles[MIDDLE]
            self.piles[MIDDLE] = (*under, replace(top, rank=None))

    def turn_over(self, seat: str, at_ns: int) -> None:
        if not self.stacks[seat]:
            self.turned_over_ns[seat] = at_ns
        self.stacks[seat] += self.lift(seat)

    def knock_out(self, seat: str) -> None:
        self.seats = tuple(other for other in self.seats if other != seat)

    def rename_top(self, pile: str, rank: Rank | None) -> None:
        """Change what the top card is, in every turn that it was part of."""
        old = self.piles[pile][-1]

        def mended(cards: tuple[Card, ...]) -> tuple[Card, ...]:
            return tuple(replace(card, rank=rank) if card is old else card for card in cards)

        self.piles[pile] = mended(self.piles[pile])
        self.turns = tuple(
            replace(turn, piles={**turn.piles, pile: mended(turn.piles[pile])})
            for turn in self.turns
        )

    def _places(self) -> dict[str, int]:
        places = {"the middle": self.middle, "whoever picked up": self.astray}
        for seat, count in self.stacks.items():
            places[f"{named(seat)}'s stack"] = count
            places[f"{named(seat)}'s pile"] = len(self.piles[seat])
        return places

    def moves_to(self, other: "Table") -> tuple[Move, ...]:
        """The real cards to move so that this table becomes the other."""
        wanted = other._places()
        spare = {place: count - wanted[place] for place, count in self._places().items()}
        moves = []
        for source, target in permutations(spare, 2):
            if (count := min(spare[source], -spare[target])) > 0:
                spare[source] -= count
                spare[target] += count
                moves.append(Move(count, source, target))
        return tuple(moves)
