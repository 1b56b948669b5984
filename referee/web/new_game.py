"""The New game form: what it will really play, and starting it."""

from dataclasses import asdict
from typing import Self

from pydantic import BaseModel, Field, model_validator

from referee.core.house_rules import HouseRules
from referee.core.words import SEAT_COLOURS
from referee.errors import FieldError, RefereeError
from referee.home.remembered import Choices, Name
from referee.journal.format import Json
from referee.notation.house_rules import as_settings, house_rules, parse_rule
from referee.notation.setups import check_seats
from referee.notation.typed import one_of
from referee.rules import GAMES
from referee.rules.irish import ending_of
from referee.runtime.box import Box
from referee.runtime.phases.phase import GetReady, ToLesson, ToWarmUp
from referee.shuffles import shuffled_odds
from referee.wording.grammar import Names, named
from referee.wording.house_rules import in_words

PAGE_SHUFFLES = 6000
"""Enough for the nearest whole per cent, and quick enough to follow each tick of a box."""
LABELS = {"clock": "Time limit", "claim": "Claim by"}


class FormChoices(Choices):
    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        """Takes the rules one more at a time, to find the field that is at fault."""
        for count, text in enumerate(self.rules, start=1):
            rule = parse_rule(text)
            try:
                house_rules(self.rules[:count], SEAT_COLOURS)
            except RefereeError as error:
                seat = rule.values[0] if rule.name in ("handicap", "animal") else ""
                label = (
                    f"{named(seat)}'s {rule.name}"
                    if seat
                    else LABELS.get(rule.name, named(rule.name))
                )
                raise FieldError(f"{rule.name} {seat}".strip(), label, str(error)) from None
        self.game = Choices(game=self.game).game
        return self

    @property
    def plain(self) -> Choices:
        return Choices(game=self.game, rules=self.rules)


class NewGame(BaseModel):
    choices: FormChoices
    seats: list[str] = Field(max_length=len(SEAT_COLOURS))
    names: dict[str, Name] = {}
    warm_up: bool = False
    lesson: bool = False


def odds_view(rules: HouseRules) -> Json:
    return asdict(shuffled_odds(rules, PAGE_SHUFFLES, PAGE_SHUFFLES // 6))


def in_force_view(choices: Choices, standing_rules: tuple[str, ...]) -> Json:
    """With the settings' own rules, and with what follows from rules that were left unsaid."""
    game, rules = GAMES[choices.game], choices.in_force(SEAT_COLOURS, standing_rules)
    values: dict[str, str] = {}
    for rule in map(parse_rule, as_settings(rules)):
        for_a_seat = rule.name in ("handicap", "animal")
        values[" ".join((rule.name, *rule.values[:for_a_seat]))] = " ".join(
            rule.values[for_a_seat:]
        )
    values |= {
        "ending": ending_of(rules),
        "claim": game.claim_by(rules),
        "clock": f"{game.clock_s(rules) or ''}",
    }
    return {
        "values": values,
        "words": in_words(game, rules, Names({})),
        "odds": odds_view(rules) if game.counted else None,
    }


def _check_names(seats: list[str], names: Names) -> None:
    taken: dict[str, str] = {}
    for seat in seats:
        if (other := taken.setdefault(names(seat).casefold(), seat)) != seat:
            message = (
                f"{named(other)} is already called {names(other)}. Add an initial to one of them."
            )
            raise FieldError(f"name {seat}", f"{named(seat)}'s name", message)


def start(new: NewGame, box: Box) -> None:
    if box.host.is_on:
        raise RefereeError("A party is on. End it on the Party screen first.")
    seats, memory = [one_of(seat, SEAT_COLOURS, "a seat") for seat in new.seats], box.storage.memory
    names = {seat: name for seat, name in new.names.items() if seat in SEAT_COLOURS and name}
    try:
        check_seats(tuple(seats))
    except RefereeError as error:
        raise FieldError("players", "Players", str(error)) from None
    _check_names(seats, Names(names))
    box.storage.packs.with_its_cards(new.choices.setup(tuple(seats), box.storage.settings.rules))
    box.joined.replace_with(seats)
    memory.last, memory.names = new.choices.plain, names
    box.storage.remember()
    box.go(
        ToLesson()
        if new.lesson
        else ToWarmUp()
        if new.warm_up
        else GetReady(box.joined.next_setup())
    )
