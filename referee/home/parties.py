"""Parties, version 1: one file each, replaced whole after every change."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from referee.errors import RefereeError
from referee.files import replace_file
from referee.home import Home
from referee.home.remembered import Choices
from referee.journal.spreadsheets import csv_of
from referee.party.party import Party
from referee.party.scores import POINTS

COLUMNS = ("game", "stage", "name", "team", "place", "points", "fastest_ms", "journal")
Forfeits = Annotated[
    list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]],
    Field(max_length=24),
]


class SavedParty(BaseModel):
    version: Literal[1] = 1
    party: Party
    choices: Choices
    forfeits: Forfeits = []
    stage: Literal["gathering", "playing", "podium", "closed"] = "gathering"
    journal: int | None = None
    """Of the game that is up, once it has begun."""

    def as_csv(self) -> str:
        """A row for each player of each game."""
        people = self.party.people
        rows = (
            (
                number,
                game.fixture.stage,
                people[who].name,
                people[who].team,
                place,
                POINTS.get(place, 0),
                dict(game.fastest_ms).get(who),
                game.journal,
            )
            for number, game in enumerate(self.party.played, start=1)
            for who, place in zip(game.fixture.players, game.places, strict=False)
        )
        return csv_of(COLUMNS, rows)


class Parties:
    def __init__(self, home: Home) -> None:
        self._folder = home.folder / "parties"

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]" * 6 + ".json"))

    def last(self, warn: Callable[[str], None]) -> SavedParty | None:
        for path in self._paths()[-1:]:
            try:
                return SavedParty.model_validate_json(path.read_bytes())
            except (ValidationError, RefereeError, OSError):
                warn(f"{path} is damaged, or a newer referee saved it. I have left it as it is.")
        return None

    def save(self, saved: SavedParty, *, as_new: bool = False) -> None:
        number = max((int(path.stem) for path in self._paths()), default=0) + as_new
        replace_file(self._folder / f"{number or 1:06}.json", saved.model_dump_json(indent=1))

    def wipe(self) -> None:
        for path in self._paths():
            path.unlink()
