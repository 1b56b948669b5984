"""The settings of one game, and how people write them: ``always Q``, ``grace 400``."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any, TypeVar

from referee.core.cards import Pack, Rank, parse_rank
from referee.core.words import ANIMALS
from referee.errors import RefereeError, suggestion


class Ending(StrEnum):
    FIRST_OUT = "first-out"
    ONE_MORE_SNAP = "one-more-snap"
    PLAY_TO_END = "play-to-end"
    CLOCK = "clock"


class ClaimBy(StrEnum):
    BUTTON = "button"
    BUTTON_AND_VOICE = "button-and-voice"
    VOICE = "voice"


class Restart(StrEnum):
    COLLECTOR = "collector"
    NEXT = "next"


@dataclass(frozen=True)
class HouseRules:
    """None means that the game's own default holds."""

    ending: Ending | None = None
    claim: ClaimBy | None = None
    clock_s: float | None = None
    strict_calls: bool = False

    packs: int = 1
    without: tuple[Rank, ...] = ()
    jokers: int = 0

    always: tuple[Rank, ...] = ()
    pairs: bool = True
    restart: Restart = Restart.COLLECTOR
    sandwich: bool = False
    top_bottom: bool = False
    tens: bool = False
    run: bool = False
    reverse: tuple[Rank, ...] = ()
    silent: bool = False
    strict: bool = False

    handicap_ms: tuple[tuple[str, float], ...] = ()
    animal: tuple[tuple[str, str], ...] = ()

    lead_ms: float = 150
    grace_ms: float = 500
    tie_ms: float | None = None
    voice_tie_ms: float = 50
    first_wins_ms: float = 400
    last_hand_ms: float = 1000
    longest_race_ms: float = 3000
    false_calls_ms: float = 500
    word_wait_ms: float = 1000
    after_verdict_ms: float = 1000
    last_card_ms: float = 3000
    slap_off_ms: float = 3000
    cue_soonest_ms: float = 1000
    cue_latest_ms: float = 3000
    cardless_call_ms: float = 2000
    implied_call_ms: float = 600
    unreadable_ms: float = 1000
    stuck_ms: float = 5000
    clock_offer_ms: float = 600_000

    @property
    def pack(self) -> Pack:
        return Pack(self.packs, self.without, self.jokers)


_FIELDS = {re.sub("_m?s$", "", f.name).replace("_", "-"): f.name for f in fields(HouseRules)}
SETTING_NAMES = (*_FIELDS, "animals")
_SWITCHES = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_Choice = TypeVar("_Choice", bound=str)


def words_of(text: str) -> list[str]:
    """Split typed text. A comma between digits is a decimal comma; any other parts two words."""
    plain = re.sub(r"""["“”„‘’'«»=:;]|(?<!\d),|,(?!\d)""", " ", text.lower())  # noqa: RUF001
    return re.sub("[\u2010-\u2015]", "-", plain).split()


def number(word: str, most: float, unit: str = "") -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", word.removesuffix(unit)):
        raise RefereeError(f"'{word}' could be a decimal or thousands. Write it without the comma.")
    try:
        value = float(word.removesuffix(unit).replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value <= most:
        raise RefereeError(f"'{word}' is not a number from 0 to {most:,.0f}. Write it in digits.")
    return value


def whole_number(word: str, least: int, most: int) -> int:
    if not (word.isascii() and word.isdigit() and len(word) < 9 and least <= int(word) <= most):
        raise RefereeError(
            f"'{word}' does not fit here. Write a whole number from {least} to {most}."
        )
    return int(word)


def one_of(word: str, choices: Iterable[_Choice], what: str) -> _Choice:
    known = list(choices)
    if word not in known:
        raise RefereeError(f"'{word}' is not {what}. {suggestion(word, known)}")
    return known[known.index(word)]


def rank_of(word: str) -> Rank:
    try:
        return parse_rank(word)
    except ValueError as error:
        raise RefereeError(f"{error}.") from None


def _ranks(values: Sequence[str]) -> tuple[Rank, ...]:
    if values[0] in ("off", "none"):
        return ()
    chosen = {rank_of(word) for value in values for word in value.split(",")}
    return tuple(rank for rank in Rank if rank in chosen)


def _parser(name: str, field: str) -> Callable[[str], object]:
    special: dict[str, Callable[[str], object]] = {
        "ending": lambda word: one_of(word, Ending, "an ending"),
        "claim": lambda word: one_of(word, ClaimBy, "a way to claim"),
        "restart": lambda word: one_of(word, Restart, "a way to restart"),
        "clock": lambda word: None if word == "off" else number(word, 86_400, "s") or None,
        "packs": lambda word: whole_number(word, 1, 4),
        "jokers": lambda word: 0 if word == "off" else whole_number(word, 0, 8),
    }
    if name in special:
        return special[name]
    if field.endswith("_ms"):
        return lambda word: number(word, 86_400_000 if name == "clock-offer" else 60_000, "ms")
    return lambda word: _SWITCHES[one_of(word, _SWITCHES, f"a value for {name}")]


def _for_seat(rules: HouseRules, name: str, values: Sequence[str], seats: Sequence[str]) -> object:
    if len(values) != 2:
        example = "handicap blue 200" if name == "handicap" else "animal blue cat"
        raise RefereeError(f"'{name}' takes a seat and a value. Write it like '{example}'.")
    seat = one_of(values[0], seats, "a seat in this game")
    value = (
        number(values[1], 2000, "ms")
        if name == "handicap"
        else one_of(values[1], ANIMALS, "an animal")
    )
    return tuple(sorted((dict(getattr(rules, _FIELDS[name])) | {seat: value}).items()))


def with_setting(rules: HouseRules, text: str, seats: Sequence[str] = ()) -> HouseRules:
    """Apply one ``NAME VALUE``."""
    typed, *values = words_of(text) or [""]
    name = one_of(typed.replace("_", "-").removesuffix("-ms"), SETTING_NAMES, "a setting")
    if values[1:] and values[-1] in ("ms", "s"):
        values[-2:] = ["".join(values[-2:])]
    if not values:
        raise RefereeError(f"'{name}' has no value. Write the value after it, as in 'sandwich on'.")
    if name == "animals":
        if len(values) != len(seats):
            raise RefereeError(f"There are {len(seats)} seats. Name one animal for each.")
        for seat, animal in zip(seats, values, strict=True):
            rules = with_setting(rules, f"animal {seat} {animal}", seats)
        return rules
    value: Any
    if name in ("handicap", "animal"):
        value = _for_seat(rules, name, values, seats)
    elif name in ("always", "reverse", "without"):
        value = _ranks(values)
        value = value and _ranks([*getattr(rules, name), *value])
    elif len(values) > 1:
        raise RefereeError(f"'{name}' takes one value, not {len(values)}. Remove the others.")
    else:
        value = _parser(name, _FIELDS[name])(values[0])
    rules = replace(rules, **{_FIELDS[name]: value})
    if len(rules.pack.count) < 2:
        raise RefereeError("That leaves fewer than two ranks in the pack. Leave out fewer.")
    return rules


def house_rules(settings: Iterable[str], seats: Sequence[str] = ()) -> HouseRules:
    rules = HouseRules()
    for text in settings:
        rules = with_setting(rules, text, seats)
    return rules


def as_settings(rules: HouseRules) -> list[str]:
    """Every setting written out, so that a saved game does not depend on today's defaults."""
    lines = []
    for name, field in _FIELDS.items():
        value = getattr(rules, field)
        if name in ("handicap", "animal"):
            lines += [f"{name} {seat} {each}" for seat, each in value]
        elif isinstance(value, bool):
            lines.append(f"{name} {'on' if value else 'off'}")
        elif isinstance(value, tuple):
            lines.append(f"{name} {' '.join(value) or 'off'}")
        elif value is not None:
            lines.append(f"{name} {value}")
    return lines
