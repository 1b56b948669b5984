"""Between games: joining, choosing a game, and the offer of one that was cut short."""

from referee.core.setup import FEWEST_PLAYERS
from referee.core.units import seconds
from referee.rules import GAMES
from referee.runtime.announcer import Announcer
from referee.runtime.joined import Joined
from referee.runtime.phases.phase import CarryOn, GetReady, Phase, Request, ToLobby, ToWarmUp
from referee.runtime.ports import Clock
from referee.runtime.storage import Storage
from referee.wording.phrases import Say, ToSeat, lets_play

ALL_IN_NS = seconds(2.5)
"""Since the last to join."""


def has_enough_players(joined: Joined, announcer: Announcer) -> bool:
    if len(joined.seats) < FEWEST_PLAYERS:
        announcer.say(Say.NEED_TWO, at_once=True)
    return len(joined.seats) >= FEWEST_PLAYERS


class Lobby(Phase):
    name = "lobby"
    has_a_menu = True

    def __init__(
        self, clock: Clock, announcer: Announcer, joined: Joined, storage: Storage
    ) -> None:
        self._clock, self._announcer = clock, announcer
        self._joined, self._storage = joined, storage
        self._dealer = ""
        self._joined_ns = clock.now_ns

    def enter(self) -> None:
        self._announcer.light(self._joined.seats)
        first_time = [Say.NEWCOMERS] * (self._storage.last_game is None and not self._joined.seats)
        to_join = [Say.JOIN, *first_time] * (len(self._joined.seats) < FEWEST_PLAYERS)
        self._announcer.say(lets_play(GAMES[self._storage.memory.last.game]), *to_join)

    def on_tick(self) -> None:
        """The deal comes before the start, so the dealer is named once everyone seems to be in."""
        if (
            len(self._joined.seats) >= FEWEST_PLAYERS
            and self._clock.now_ns > self._joined_ns + ALL_IN_NS
        ):
            dealer = self._joined.in_turn[-1]
            if dealer != self._dealer:
                self._dealer = dealer
                self._announcer.say(ToSeat.DEALS.of(dealer), Say.THEN_HOLD)

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        if self._joined.join(seat):
            self._joined_ns = self._clock.now_ns
            self._announcer.light(self._joined.seats)
            self._announcer.say(ToSeat.JOINS.of(seat), at_once=True)

    def on_hold(self, seat: str, pressed_ns: int) -> Request | None:
        ready = has_enough_players(self._joined, self._announcer)
        return GetReady(self._joined.next_setup()) if ready else None

    def on_stuck(self, seat: str, at_ns: int) -> None:
        self._announcer.say(ToSeat.STUCK.of(seat))

    def on_umpire_tap(self) -> None:
        choices, games = self._storage.memory.last, list(GAMES)
        choices.game = games[(games.index(choices.game) + 1) % len(games)]
        self._storage.remember()
        self._announcer.say(lets_play(GAMES[choices.game]), at_once=True)

    def on_umpire_double_tap(self) -> Request | None:
        return ToWarmUp() if has_enough_players(self._joined, self._announcer) else None

    def on_umpire_hold(self) -> Request:
        self._joined.replace_with([])
        return ToLobby()


class Unfinished(Phase):
    name = "unfinished"

    def __init__(self, game_number: int, announcer: Announcer, storage: Storage) -> None:
        self._number, self._announcer, self._storage = game_number, announcer, storage

    def enter(self) -> None:
        self._announcer.say(Say.UNFINISHED)

    def on_hold(self, seat: str, pressed_ns: int) -> Request:
        return CarryOn(self._number)

    def on_umpire_tap(self) -> Request:
        self._storage.give_up(self._number)
        return ToLobby()
