"""Where every card really is, and what the players know the rules to be.

This keeps its own account, apart from the judge's, so that verdicts can be scored against it.
"""

from collections import deque
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from referee.core.cards import COUNT, Kind, Rank
from referee.core.inputs import MIDDLE
from referee.core.setup import Setup
from referee.core.table import Table
from referee.notation.setups import game_named
from referee.rules.matches import first_match
from referee.rules.rat_screw import FLIPS_OWED
from referee.sim.motions import RealCard

PICTURE_CARDS = 39
"""Three of each picture, where the referee has not been told how many."""


class RealCards:
    def __init__(self, setup: Setup, rng: Random) -> None:
        self.setup, self.game = setup, game_named(setup.game)
        ranks = setup.rules.pack.cards
        if setup.rules.pack_name:
            ranks = list(islice(cycle(ranks), setup.rules.cards or PICTURE_CARDS))
            setup = replace(setup, rules=replace(setup.rules, cards=len(ranks)), stacks=())
        self._pack = [
            RealCard(rank, ranks[:place].count(rank) % 4) for place, rank in enumerate(ranks)
        ]
        rng.shuffle(self._pack)
        dealing = iter(self._pack)
        self.stacks = {
            seat: deque(next(dealing) for _ in range(count)) for seat, count in setup.dealt.items()
        }
        self.piles: dict[str, list[RealCard]] = {pile: [] for pile in (*setup.seats, MIDDLE)}
        self.buried: list[RealCard] = []
        self.seats = list(setup.seats)
        self.due, self.last_player = setup.seats[0], setup.seats[0]
        self.calls, self._direction = 0, 1
        self.call: Rank | None = None
        self.challenge: tuple[str, int] | None = None

    def held(self, seat: str) -> int:
        return len(self.stacks[seat]) + len(self.piles[seat])

    def pile_of(self, seat: str) -> str:
        return seat if self.game.own_piles else MIDDLE

    def after(self, seat: str) -> str:
        return self.setup.seats[
            (self.setup.seats.index(seat) + self._direction) % len(self.setup.seats)
        ]

    def next_player(self) -> str | None:
        seat = self.due
        for _ in self.setup.seats:
            paying_themself = self.challenge and self.challenge[0] == seat
            if (
                seat in self.seats
                and (self.held(seat) or self.game.counted)
                and not paying_themself
            ):
                return seat
            seat = self.after(seat)
        return None

    def turn_over(self, seat: str) -> None:
        self.stacks[seat] += self.piles[seat]
        self.piles[seat] = []

    def take_turn(self, seat: str) -> RealCard | None:
        """None from a cardless seat, which only calls."""
        card = self.stacks[seat].popleft() if self.stacks[seat] else None
        if card:
            self.piles[self.pile_of(seat)].append(card)
            self.last_player = seat
        if self.game.counted:
            count = self.setup.rules.pack.count
            self.call, self.calls = count[self.calls % len(count)], self.calls + 1
            self._direction *= -1 if self.call in self.setup.rules.reverse else 1
        self.due = self.after(seat)
        if card and self.game.turn_follows_rank:
            if card.rank in FLIPS_OWED:
                self.challenge = (seat, FLIPS_OWED[card.rank])
            elif self.challenge:
                self.challenge, self.due = (self.challenge[0], self.challenge[1] - 1), seat
        return card

    @property
    def challenge_won_by(self) -> str | None:
        return (
            self.challenge[0]
            if self.challenge and not (self.challenge[1] and self.next_player())
            else None
        )

    def winners(self, *, time_is_up: bool) -> set[str]:
        """Who may rightly be named, if the game ends now."""
        if time_is_up:
            best = (min if self.game.last_collects else max)(map(self.held, self.seats))
            return {seat for seat in self.seats if self.held(seat) == best}
        if self.game.last_collects:
            return {seat for seat in self.seats if not self.held(seat)}
        return {seat for seat in self.seats if self.held(seat)} or set(self.seats)

    def matching_piles(self, *, cardless: bool = False) -> list[str]:
        if self.game.patterns is None:
            tops = {pile: cards[-1].rank for pile, cards in self.piles.items() if cards}
            groups = [
                [pile for pile in tops if tops[pile] is rank] for rank in (*COUNT, Rank.JOKER)
            ]
            return max(
                (group for group in groups if len(group) > 1),
                key=lambda group: self.last_player in group,
                default=[],
            )
        ranks, rules = [card.rank for card in self.piles[MIDDLE]], self.setup.rules
        if not ranks:
            return []
        snaps = (
            ranks[-1] is self.call
            if cardless
            else first_match(self.game.patterns(rules), ranks, self.call, rules)
        )
        return [MIDDLE] if snaps else []

    def collect(self, piles: list[str], seat: str) -> None:
        for pile in piles:
            self.stacks[seat] += self.piles[pile] + self.buried
            self.piles[pile], self.buried = [], []
        self.calls, self.challenge = 0, None
        if self.game.name == "slapjack" or self.setup.rules.restart == "next":
            self.due = self.after(seat)
        elif not self.game.claims:
            self.due = seat

    def to_pool(self, pile: str) -> None:
        self.piles[MIDDLE] += self.piles[pile]
        self.piles[pile] = []

    def arrange_as(self, table: Table) -> None:
        """Lay the pack out again to fit what the referee says, as after an undo."""
        spare = list(self._pack)

        def pick(rank: Kind | None) -> RealCard:
            return (
                spare.pop(
                    next((place for place, card in enumerate(spare) if card.rank is rank), -1)
                )
                if spare
                else self._pack[0]
            )

        self.piles = {
            pile: [pick(card.rank) for card in cards] for pile, cards in table.piles.items()
        }
        self.buried = [pick(None) for _ in range(table.ledger.buried)]
        self.stacks = {
            seat: deque(pick(None) for _ in range(count)) for seat, count in table.stacks.items()
        }
        self.stacks[table.seats[0]] += (pick(None) for _ in range(table.ledger.astray))
        self.seats, self.due, self.calls, self._direction = (
            list(table.seats),
            table.rota.due,
            table.count.made,
            table.rota.direction,
        )
        self.challenge = (
            (table.challenge.by, table.challenge.flips_left) if table.challenge else None
        )
