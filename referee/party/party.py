"""A party as it stands: who is there, and what has been played. People go by their numbers."""

from dataclasses import dataclass, replace
from enum import StrEnum

from referee.errors import RefereeError

FEWEST_PEOPLE, MOST_PEOPLE, MOST_WAITING = 3, 60, 30
SHORTEST_MINUTES, LONGEST_MINUTES = 5, 240
TEAMS = ("Lions", "Tigers", "Bears")


class Style(StrEnum):
    HEATS = "heats"
    TEAMS = "teams"
    WINNER_STAYS = "winner-stays"


class Stage(StrEnum):
    HEAT = "heat"
    FINAL = "final"


@dataclass(frozen=True)
class Person:
    name: str
    approved: bool = True
    """False for one who asked from a phone, until the leader says yes."""
    here: bool = True
    team: str = ""
    missed: int = 0
    """The games that everyone else had played when they came."""
    phone: str = ""
    """A digest of their phone's cookie."""


@dataclass(frozen=True)
class Fixture:
    stage: Stage
    players: tuple[int, ...]
    """In seat order. Empty until earlier games decide them."""
    clock_s: int


@dataclass(frozen=True)
class Played:
    fixture: Fixture
    places: tuple[int, ...] = ()
    """For each player, from 1. Empty if the game was skipped."""
    journal: int | None = None
    fastest_ms: tuple[tuple[int, float], ...] = ()
    closest: tuple[int, float] | None = None
    """Who came out best of the closest race, and its margin in milliseconds."""
    forfeit: str = ""

    def in_place(self, place: int) -> tuple[int, ...]:
        return tuple(
            who for who, own in zip(self.fixture.players, self.places, strict=False) if own == place
        )


@dataclass(frozen=True)
class Party:
    minutes: int
    seats: int
    style: Style = Style.HEATS
    people: tuple[Person, ...] = ()
    played: tuple[Played, ...] = ()
    up: Fixture | None = None
    """The game that is being played or got ready for. None once the party is over."""
    used_s: float = 0

    @property
    def present(self) -> list[int]:
        return [who for who, person in enumerate(self.people) if person.approved and person.here]

    @property
    def teams(self) -> tuple[str, ...]:
        """As many as can be seated evenly."""
        if self.style is not Style.TEAMS:
            return ()
        return TEAMS[: 3 if self.seats % 3 == 0 and self.seats % 2 else 2]

    def turns_of(self, who: int) -> int:
        heats = (each for each in self.played if each.fixture.stage is Stage.HEAT)
        return self.people[who].missed + sum(who in each.fixture.players for each in heats)

    def _refuse_a_namesake(self, name: str, but_for: int | None = None) -> None:
        for who, person in enumerate(self.people):
            if person.here and who != but_for and person.name.casefold() == name.casefold():
                raise RefereeError(
                    f"There is already someone called {person.name}. Add an initial."
                )

    def with_change(self, who: int, **changes: str | bool | int) -> "Party":
        if not 0 <= who < len(self.people):
            raise RefereeError("That person is not at this party. Reload the page.")
        if isinstance(name := changes.get("name"), str):
            self._refuse_a_namesake(name, but_for=who)
        person = replace(self.people[who], **changes)  # type: ignore[arg-type]
        return replace(self, people=(*self.people[:who], person, *self.people[who + 1 :]))

    def with_a_request(self, name: str, phone: str = "") -> "Party":
        self._refuse_a_namesake(name)
        waiting = sum(person.here and not person.approved for person in self.people)
        if waiting >= MOST_WAITING or len(self.people) >= 5 * MOST_PEOPLE:
            raise RefereeError("Too many are waiting to be let in. Ask the leader.")
        return replace(self, people=(*self.people, Person(name, approved=False, phone=phone)))

    def letting_in(self, who: int) -> "Party":
        """A latecomer joins the round in hand, and the smallest team."""
        if who in self.present:
            return self
        if len(self.present) >= MOST_PEOPLE:
            raise RefereeError(f"A party has at most {MOST_PEOPLE} people. Remove someone first.")
        teams = [self.people[each].team for each in self.present]
        team = min(self.teams, key=teams.count, default="")
        played = self.with_change(who, missed=0).turns_of(who)
        missed = max(0, min(map(self.turns_of, self.present), default=0) - played)
        return self.with_change(who, approved=True, here=True, team=team, missed=missed)

    def with_a_guest(self, name: str) -> "Party":
        return self.with_a_request(name).letting_in(len(self.people))
