"""Between a party's games: checking in, and at the end, the podium."""

from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE
from referee.core.units import seconds
from referee.party.party import Stage
from referee.runtime.announcer import Announcer
from referee.runtime.host import Host
from referee.runtime.phases.phase import GetReady, Phase, Request, ToLobby
from referee.runtime.ports import Clock
from referee.runtime.senses import Senses
from referee.vision.table_model import Piles
from referee.wording.phrases import Say, ToSeat

LAST_IN_NS = seconds(1.2)
"""Time to say who that was."""


class CheckIn(Phase):
    name = "check-in"

    def __init__(self, host: Host, clock: Clock, announcer: Announcer, senses: Senses) -> None:
        self._host, self._clock, self._announcer, self._eyes = host, clock, announcer, senses.eyes
        self._seated, self._pressed_ns = host.party.up, 0

    def enter(self) -> None:
        setup, up = self._host.setup(), self._host.party.up
        by_hands = setup.rules.claim is ClaimBy.HANDS
        if self._eyes and by_hands:
            self._eyes.watch(Piles((MIDDLE,), seats=setup.seats, slaps=True), for_arms=True)
        self._announcer.light(setup.seats)
        self._announcer.say(
            Say.THE_FINAL if up and up.stage is Stage.FINAL else Say.NEXT_PLAYERS,
            ToSeat.DEALS.of(setup.seats[-1]),
            Say.REACH_IN_WHEN_READY if by_hands else Say.PRESS_WHEN_READY,
            at_once=True,
        )

    def leave(self) -> None:
        if self._eyes:
            self._eyes.watch(None)

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        seats = self._host.names
        if seat in seats and seat not in self.checked_in:
            self.checked_in, self._pressed_ns = (*self.checked_in, seat), self._clock.now_ns
            self._announcer.light(set(seats) - set(self.checked_in))
            self._announcer.say(ToSeat.JOINS.of(seat), at_once=True)
        elif seat not in seats:
            self._announcer.say(Say.SEAT_IS_EMPTY, at_once=True)

    def on_umpire_tap(self) -> Request:
        return GetReady(self._host.setup())

    def on_umpire_hold(self) -> Request:
        return self._host.skip()

    def on_tick(self) -> Request | None:
        if self._host.party.up != self._seated:
            return self._host.begin()
        all_in = set(self.checked_in) >= set(self._host.names)
        ready = all_in and self._clock.now_ns > self._pressed_ns + LAST_IN_NS
        return GetReady(self._host.setup()) if ready else None


class Podium(Phase):
    name = "podium"

    def __init__(self, host: Host, announcer: Announcer) -> None:
        self._host, self._announcer = host, announcer

    def enter(self) -> None:
        self._announcer.light([])
        self._announcer.say(Say.FANFARE, Say.PARTY_OVER, Say.WELL_PLAYED, at_once=True)

    def on_umpire_hold(self) -> Request:
        self._host.close()
        return ToLobby()
