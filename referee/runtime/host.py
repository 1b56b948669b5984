"""Runs a party on the box: it starts each game, takes its result, and saves every change at once."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from referee.core.setup import Setup
from referee.core.units import NS_PER_S, seconds
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.home.parties import Parties, SavedParty
from referee.home.remembered import Choices
from referee.journal.replay import SavedGame, open_journal
from referee.party import plan
from referee.party.party import Fixture, Party, Played, Stage, Style
from referee.runtime.announcer import Announcer
from referee.runtime.phases.phase import CarryOn, Phase, Request, ToTheParty
from referee.runtime.ports import Clock
from referee.runtime.results import result_of
from referee.runtime.storage import Storage
from referee.wording.phrases import Say

CHEERING_NS = seconds(8)
"""A win stays on the screen for this long, and can still be undone."""


class Host:
    def __init__(self, clock: Clock, announcer: Announcer, storage: Storage) -> None:
        self._clock, self._announcer, self._storage = clock, announcer, storage
        self._parties, self._rng = Parties(storage.home), Random()
        self.saved = self._parties.last(announcer.notice)
        """The last party, whose names are offered for the next."""
        self._timed_ns = clock.now_ns
        self._over_ns: int | None = None
        self._planned: tuple[Party, list[Fixture]] | None = None

    @property
    def is_on(self) -> bool:
        return self.saved is not None and self.saved.stage != "closed"

    @property
    def _now(self) -> SavedParty:
        if self.saved is None or not self.is_on:
            raise RefereeError("No party is on. Start one first.")
        return self.saved

    @property
    def party(self) -> Party:
        return self._now.party

    @property
    def later_games(self) -> list[Fixture]:
        """Those after the one that is up."""
        party = self.party
        if self._planned is None or self._planned[0] is not party:
            then = party
            if party.up:
                used_s = party.used_s + party.up.clock_s + plan.CHANGING_SEATS_S
                then = replace(party, played=(*party.played, Played(party.up)), used_s=used_s)
            self._planned = (party, plan.games_to_come(then))
        return self._planned[1]

    @property
    def names(self) -> dict[str, str]:
        """By seat, for the game that is up."""
        players = self.party.up.players if self.party.up else ()
        return {
            seat: self.party.people[who].name
            for seat, who in zip(SEAT_COLOURS, players, strict=False)
        }

    def setup(self) -> Setup:
        choices = self._now.choices.model_copy(deep=True)
        choices.set_rule("clock", str(self.party.up.clock_s if self.party.up else 0))
        return choices.setup(tuple(self.names), self._storage.settings.rules)

    def _keep(self, *, as_new: bool = False, **changes: object) -> None:
        self.saved = saved = self._now.model_copy(update=changes)
        self._storage.party_names = self.names if self.is_on else None
        try:
            self._parties.save(saved, as_new=as_new)
        except OSError as error:
            self._announcer.warn(
                "disk", f"I cannot save the party ({error.strerror}).", Say.NOT_SAVING
            )

    def _timed(self, party: Party, at_least_s: float = 0) -> Party:
        """A Pi with no network has no date, so only the time for which the box was on is counted."""
        since_s = (self._clock.now_ns - self._timed_ns) / NS_PER_S
        self._timed_ns = self._clock.now_ns
        return replace(party, used_s=party.used_s + max(since_s, at_least_s))

    def _move_on(self, party: Party, at_least_s: float = 0) -> None:
        party = plan.with_the_next_game(self._timed(party, at_least_s))
        self._keep(party=party, journal=None, stage="playing" if party.up else "podium")

    def gather(self, party: Party, choices: Choices, forfeits: Sequence[str]) -> None:
        self._storage.packs.with_its_cards(choices.setup(SEAT_COLOURS[: party.seats]))
        self.saved = SavedParty(party=party, choices=choices, forfeits=list(forfeits))
        self._keep(as_new=True)

    def begin(self) -> Request:
        if self._now.stage == "gathering":
            plan.check_that_it_fits(self.party)
            self._timed_ns = self._clock.now_ns
            self._move_on(self.party)
        return ToTheParty()

    def finish_now(self) -> Request:
        self._keep(party=replace(self.party, up=None), journal=None, stage="podium")
        return ToTheParty()

    def close(self) -> None:
        self._keep(stage="closed")

    def wipe(self) -> None:
        if self.is_on:
            raise RefereeError("A party is on. End it first.")
        self._parties.wipe()
        self.saved = None

    def change(self, party: Party) -> None:
        """To the people or the results. A game that has yet to begin is seated afresh if it must be."""
        waiting = self._now.stage == "playing" and self._now.journal is None
        lost_a_player = party.up and not set(party.up.players) <= set(party.present)
        earned = party.style is Style.WINNER_STAYS or (party.up and party.up.stage is Stage.FINAL)
        if waiting and (lost_a_player or (earned and party.played != self.party.played)):
            self._move_on(party)
        else:
            self._keep(party=party)

    def skip(self) -> Request:
        """Its players lose their turn, and nobody scores."""
        if up := self.party.up:
            self._move_on(replace(self.party, played=(*self.party.played, Played(up))))
        return ToTheParty()

    def replay(self) -> Request:
        """The game in hand if it has begun, and otherwise the last one."""
        party = self.party
        if self._now.journal is None and party.played:
            party = replace(party, played=party.played[:-1], up=party.played[-1].fixture)
        self._keep(party=party, journal=None, stage="playing" if party.up else self._now.stage)
        self.change(party)
        return ToTheParty()

    def swap(self, out: int, comes_in: int) -> Request:
        up = self.party.up
        if (
            up is None
            or self._now.journal
            or out not in up.players
            or comes_in not in self.party.present
        ):
            raise RefereeError("Only a player who is waiting to start can be swapped. Look again.")
        players = tuple({out: comes_in, comes_in: out}.get(who, who) for who in up.players)
        self._keep(party=replace(self.party, up=replace(up, players=players)))
        return ToTheParty()

    def correct(self, number: int, places: Sequence[int]) -> None:
        played = list(self.party.played)
        if not (0 <= number < len(played) and len(places) == len(played[number].fixture.players)):
            raise RefereeError("Give a place for each player of a game that has been played.")
        played[number] = replace(played[number], places=tuple(places))
        self.change(replace(self.party, played=tuple(played)))

    def _take_the_result(self, game: SavedGame, number: int) -> Request:
        if up := self.party.up:
            forfeit = self._rng.choice(self._now.forfeits or [""])
            played = replace(result_of(up, game, number), forfeit=forfeit)
            took_s = (game.verdicts[-1].at_ns - game.verdicts[0].at_ns) / NS_PER_S
            self._move_on(replace(self.party, played=(*self.party.played, played)), took_s)
        return ToTheParty()

    def wake(self) -> Request:
        """After a power cut, a game that was under way is carried on, and one that had ended is scored."""
        number, games = self._now.journal, self._storage.home.games
        self._timed_ns = self._clock.now_ns
        self._keep()
        if number is None or number not in games.numbers():
            self._keep(journal=None)
            return ToTheParty()
        if games.summary(number).winners is None:
            return CarryOn(number)
        return self._take_the_result(
            open_journal(games.journal(number), verdicts_only=True), number
        )

    def on_tick(self, phase: Phase) -> Request | None:
        game, now_ns = phase.game, self._clock.now_ns
        if not self.is_on or self._now.stage == "gathering":
            return None
        if game is None:
            if phase.name == "lobby":  # A game was given up, or a lesson has ended.
                self._keep(journal=None)
                return ToTheParty()
            return None
        if self._now.journal != game.number:
            self._keep(party=self._timed(self.party), journal=game.number)
        self._over_ns = (self._over_ns or now_ns) if game.table.over else None
        if self._over_ns is None or now_ns < self._over_ns + CHEERING_NS:
            return None
        self._over_ns = None
        return self._take_the_result(SavedGame(game.heading, verdicts=game.verdicts), game.number)
