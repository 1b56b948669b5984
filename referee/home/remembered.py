"""What the box works out or is told at the table, and keeps: ``table.json`` and
``calibration.json``.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, ValidationError, model_validator

from referee.core.house_rules import HouseRules
from referee.core.setup import Setup
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.files import read_text, replace_file
from referee.home.settings import Talk
from referee.notation.house_rules import USUAL, house_rules, parse_rule
from referee.notation.rosters import LONGEST_NAME
from referee.notation.setups import checked, game_named, rules_that_hold
from referee.vision.framing import as_floats
from referee.vision.layout import Layout

MOST_SAVED_RULES = 50
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME)]
Point = tuple[float, float]


class Stored(BaseModel):
    version: Literal[1] = 1

    @classmethod
    def load(cls, path: Path, warn: Callable[[str], None]) -> Self:
        """A file that cannot be read is set aside, not overwritten, and the box starts afresh."""
        try:
            return cls.model_validate_json(read_text(path)) if path.exists() else cls()
        except (ValidationError, RefereeError, OSError):
            aside = next(
                p
                for n in range(1, 1000)
                if not (p := path.with_suffix(f".unreadable-{n}")).exists()
            )
            with suppress(OSError):
                path.replace(aside)
            warn(f"{path} could not be read, so I have kept it as {aside.name} and started afresh.")
            return cls()

    def save(self, path: Path) -> None:
        replace_file(path, self.model_dump_json(indent=1, exclude_none=True) + "\n")


class Choices(BaseModel):
    """A game and its house rules."""

    game: str = "snap"
    rules: list[Annotated[str, StringConstraints(max_length=100)]] = Field(
        default=[], max_length=100
    )

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        self.game = game_named(self.game).name
        house_rules(self.rules, SEAT_COLOURS)
        return self

    def setup(self, seats: tuple[str, ...], always: tuple[str, ...] = ()) -> Setup:
        return checked(Setup(self.game, seats, self.in_force(seats, always), watched=True))

    def set_rule(self, name: str, *values: str) -> None:
        """In place of any that it had, or that the settings give."""
        others = [rule for rule in self.rules if parse_rule(rule).name != name]
        self.rules = [*others, f"{name} {USUAL}", *[" ".join((name, *values))] * bool(values)]

    def in_force(self, seats: tuple[str, ...], always: tuple[str, ...]) -> HouseRules:
        holding = rules_that_hold([*always, *self.rules], game_named(self.game), seats)
        return house_rules(map(str, holding), seats)


class Memory(Stored):
    last: Choices = Choices()
    names: dict[str, Name] = {}
    starter: str = ""
    """Who started the last game."""
    put_away: int = 0
    """The number of an unfinished game that nobody wants back."""
    saved_rules: dict[Name, Choices] = {}
    volume: float | None = Field(default=None, ge=0, le=1)
    talk: Talk | None = None
    """As chosen at the table. None leaves it to the settings."""

    def save_rules(self, name: str, choices: Choices) -> None:
        if not 0 < len(name.strip()) <= LONGEST_NAME:
            raise RefereeError(f"Give these rules a name of 1 to {LONGEST_NAME} letters.")
        if len(self.saved_rules) >= MOST_SAVED_RULES and name not in self.saved_rules:
            raise RefereeError(
                f"There are already {MOST_SAVED_RULES} saved sets of rules. Forget one first."
            )
        self.saved_rules[name.strip()] = choices.model_copy(deep=True)


class Calibration(Stored):
    frame_px: tuple[int, int] = (0, 0)
    places: dict[str, tuple[Point, Point, Point, Point]] = {}
    on_mat: bool = False

    @classmethod
    def of(cls, layout: Layout) -> Self:
        places = {
            pile: corners.astype(float).round(1).tolist() for pile, corners in layout.places.items()
        }
        return cls(frame_px=layout.size_px, places=places, on_mat=layout.on_mat)

    @property
    def layout(self) -> Layout:
        return Layout(
            self.frame_px, {pile: as_floats(at) for pile, at in self.places.items()}, self.on_mat
        )
