"""The parts together, and the changes that touch more than one of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Self

from referee.core.cards import Kind
from referee.core.facts import Move, Result, Stoppage
from referee.core.inputs import MIDDLE
from referee.core.setup import Setup
from referee.core.table.challenge import Challenge
from referee.core.table.count import Count
from referee.core.table.history import History, Turn
from referee.core.table.last_cards import LastCards
from referee.core.table.ledger import Card, Ledger
from referee.core.table.loose_ends import LooseEnds, PickUp
from referee.core.table.modes import Activity, Asking, Mode, Over, Paused, Playing, SlapOff
from referee.core.table.part import Part
from referee.core.table.present import Clock, Present, Senses
from referee.core.table.rota import Rota
from referee.core.table.tally import Tally
from referee.core.units import ms


@dataclass
class Table(Part):
    ledger: Ledger
    rota: Rota
    history: History
    count: Count
    present: Present
    tally: Tally
    last_cards: LastCards = field(default_factory=LastCards)
    loose_ends: LooseEnds = field(default_factory=LooseEnds)
    challenge: Challenge | None = None
    result: Result | None = None
    """Once the rules have found one. The mode is ``Over`` only when it has been announced."""
    mode: Mode = field(default_factory=Playing)

    @classmethod
    def dealt(cls, setup: Setup) -> Self:
        seats, rules = setup.seats, setup.rules
        table = cls(
            Ledger(setup.dealt, dict.fromkeys((*seats, MIDDLE), ()), spare=setup.given_spare_cards),
            Rota(seats, seats, seats[0]),
            History(ms(rules.longest_grace_ms)),
            Count(rules.pack.count),
            Present(
                Clock(ms(rules.last_card_ms)),
                Senses(blind=not rules.camera, aside=not rules.camera),
            ),
            Tally(dict.fromkeys(seats, 0)),
        )
        table.note_cardless()
        if not rules.size_is_known:
            table.ledger.doubt()
        return table

    # What is asked most often.

    @property
    def clock(self) -> Clock:
        return self.present.clock

    @property
    def senses(self) -> Senses:
        return self.present.senses

    @property
    def now_ns(self) -> int:
        return self.present.clock.now_ns

    @property
    def seats(self) -> tuple[str, ...]:
        return self.rota.seats

    @property
    def stacks(self) -> Mapping[str, int]:
        return self.ledger.stacks

    @property
    def piles(self) -> Mapping[str, tuple[Card, ...]]:
        return self.ledger.piles

    @property
    def turns(self) -> tuple[Turn, ...]:
        return self.history.turns

    def held(self, seat: str) -> int:
        return self.ledger.held(seat)

    @property
    def cards(self) -> dict[str, int]:
        return {seat: self.held(seat) for seat in self.stacks}

    @property
    def by_buttons_alone(self) -> bool:
        """No card of this game has been seen, so it is played for points."""
        return self.senses.blind and not self.history.turn_number

    @property
    def challenge_is_won(self) -> bool:
        """The middle pile has yet to be given to the challenger."""
        return self.challenge is not None and self.challenge.won_at is not None

    def first_with_cards(self, seat: str) -> str | None:
        return next((other for other in self.rota.round_from(seat) if self.held(other)), None)

    @property
    def next_player(self) -> str | None:
        """Who lays the next card, which in Irish Snap may be after some calls without one."""
        return self.first_with_cards(self.rota.due)

    def moves_to(self, other: "Table") -> tuple[Move, ...]:
        return self.ledger.moves_to(other.ledger)

    # The mode.

    @property
    def activity(self) -> Activity:
        """The mode, or in a pause, the one that will follow."""
        return self.mode.then if isinstance(self.mode, Paused) else self.mode

    @property
    def pause(self) -> Paused | None:
        return self.mode if isinstance(self.mode, Paused) else None

    @property
    def asking(self) -> Asking | None:
        return self.activity if isinstance(self.activity, Asking) else None

    @property
    def slap_off(self) -> SlapOff | None:
        return self.activity if isinstance(self.activity, SlapOff) else None

    @property
    def over(self) -> bool:
        return isinstance(self.mode, Over)

    def enter(self, activity: Activity) -> None:
        """A pause outlasts every change but the end of the game."""
        if self.pause and isinstance(activity, Over):
            self.resume()
        self.mode = replace(self.pause, then=activity) if self.pause else activity

    def stop_asking(self) -> None:
        if self.asking:
            self.enter(Playing())

    def stop(self, why: Stoppage) -> None:
        self.mode = Paused(self.pause.since_ns if self.pause else self.now_ns, why, self.activity)

    def resume(self) -> None:
        if pause := self.pause:
            self.clock.leave_out(self.now_ns - pause.since_ns)
            self.clock.restart()
            self.mode = pause.then

    def declare(self, result: Result | None) -> None:
        self.result = result

    def gone_back_to(self, earlier: "Table") -> "Table":
        """The earlier table, in the present."""
        table = replace(
            earlier.copy(), present=self.present, mode=self.pause or Playing(), result=None
        )
        table.enter(earlier.slap_off or Playing())
        if self.ledger.doubted:  # What has been missed since cannot be put back.
            table.ledger.doubt()
        table.clock.restart()
        table.history.wait_from(self.now_ns)
        return table

    def drop_what_is_under_way(self) -> None:
        """Keep only the cards, the turn and the count, which the table can check and correct."""
        self.enter(Playing())
        self.challenge, self.result, self.loose_ends = None, None, LooseEnds()
        self.last_cards.settled(list(self.last_cards.settling))
        self.history.forget()
        self.history.end_the_quiet()
        self.ledger.doubt()
        if self.clock.is_up(self.now_ns):
            self.clock.finish_at(None)

    # Cards.

    def start_from(self, seat: str) -> None:
        """Another seat went first. It was dealt to first, so the spare cards lie elsewhere too."""
        self.rota.pass_to(seat)
        self.ledger.move_spare_cards(self.rota.round_from(seat)[: len(self.ledger.spare)])

    def note_cardless(self) -> None:
        cardless = [seat for seat in self.seats if not self.held(seat)]
        self.last_cards.note(cardless, self.history.turn_number)

    def note_what_shows(self, at_ns: int) -> None:
        """The piles changed without anyone taking a turn."""
        self.history.add(Turn(self.history.turn_number, at_ns, dict(self.piles)))

    def _note_emptied(self, pile: str) -> None:
        self.loose_ends.set_swept(pile, swept=False)
        if pile == MIDDLE:
            self.challenge = None
            self.count.restart()

    def give(self, piles: Iterable[str], seat: str) -> int:
        count = 0
        for pile in piles:
            self.loose_ends.expect_to_go(pile, PickUp(seat, self.now_ns))
            count += self.ledger.give(pile, seat)
            self._note_emptied(pile)
        return count

    def to_pool(self, piles: Iterable[str]) -> None:
        moved = [pile for pile in piles if pile != MIDDLE and self.piles[pile]]
        self.ledger.to_pool(moved)
        for pile in moved:
            self.loose_ends.expect_to_go(pile, PickUp(MIDDLE, self.now_ns))
            self._note_emptied(pile)

    def turn_over(self, seat: str, at_ns: int) -> None:
        self.ledger.turn_over(seat, at_ns)
        self._note_emptied(seat)

    def lose_a_pile(self, pile: str, at_ns: int) -> None:
        """It went while the camera was away. An own pile is left to its seat, who may yet play."""
        if pile == MIDDLE:
            self.ledger.write_off(pile)
            self.challenge = None
        else:
            self.ledger.give(pile, pile)
        self.note_what_shows(at_ns)

    def write_off_swept_piles(self) -> None:
        for pile in self.loose_ends.swept:
            self.ledger.write_off(pile)
            self._note_emptied(pile)

    def rename_top(self, pile: str, rank: Kind | None, *, by_the_umpire: bool = False) -> None:
        """Change what the top card is, in every turn that it was part of."""
        old = self.piles[pile][-1]
        new = replace(old, rank=rank, misread_as=(*old.misread_as, old.rank) * by_the_umpire)
        self.ledger.change_top(pile, new)
        self.history.change_card(pile, old, new)

    def set_challenge(self, challenge: Challenge | None) -> None:
        self.challenge = challenge

    def finish(self, seat: str) -> None:
        self.put_out(seat)
        self.tally.finish(seat)
        self.rota.pass_over_those_who_are_out()

    def put_out(self, seat: str) -> None:
        """Any cards that it holds are dealt round, and whatever it was about to win lapses."""
        self.rota.put_out(seat)
        self.ledger.deal_out(seat, cycle(self.rota.round_from(seat)))
        self._note_emptied(seat)
        self.loose_ends.forget(seat)
        if self.challenge and self.challenge.by == seat:
            self.challenge = None
        if slap_off := self.slap_off:
            self.enter(replace(slap_off, seats=tuple(s for s in slap_off.seats if s != seat)))
