"""House rules as people write them: ``always Q``, ``grace 400``.

The command line, scripts, the settings, the page and journals all come through ``parse_rule``.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from referee.core.cards import MOST_CARDS, Rank
from referee.core.house_rules import ClaimBy, Ending, HouseRules, Restart
from referee.core.words import ANIMALS
from referee.errors import RefereeError
from referee.notation.typed import number, one_of, rank_of, whole_number, words_of

_FIELDS = {re.sub("_m?s$|_name$", "", f.name).replace("_", "-"): f.name for f in fields(HouseRules)}
SETTING_NAMES = (*_FIELDS, "animals")
USUAL = "default"
"""As a value, it takes back whatever an earlier rule set."""
_SWITCHES = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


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
        "points": lambda word: 0 if word == "off" else whole_number(word, 1, 99),
        "cards": lambda word: whole_number(word, 2, MOST_CARDS),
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
    if values[1] == USUAL:
        return tuple(pair for pair in getattr(rules, _FIELDS[name]) if pair[0] != seat)
    value = (
        number(values[1], 2000, "ms")
        if name == "handicap"
        else one_of(values[1], ANIMALS, "an animal")
    )
    return tuple(sorted((dict(getattr(rules, _FIELDS[name])) | {seat: value}).items()))


@dataclass(frozen=True)
class Rule:
    """One ``NAME VALUE``, under the name that ``SETTING_NAMES`` has for it."""

    name: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join((self.name, *self.values))


def setting_name(typed: str) -> str:
    return typed.replace("_", "-").removesuffix("-ms")


def parse_rule(text: str) -> Rule:
    typed, *values = words_of(text) or [""]
    name = one_of(setting_name(typed), SETTING_NAMES, "a setting")
    if values[1:] and values[-1] in ("ms", "s"):
        values[-2:] = ["".join(values[-2:])]
    if not values:
        raise RefereeError(f"'{name}' has no value. Write the value after it, as in 'sandwich on'.")
    return Rule(name, tuple(values))


def seat_by_seat(rule: Rule, seats: Sequence[str]) -> list[Rule]:
    """``animals`` is short for an ``animal`` rule for each seat in turn, and ``little`` may name several."""
    if rule.name == "little":
        return [Rule("little", (seat,)) for seat in rule.values]
    if rule.name != "animals":
        return [rule]
    return [Rule("animal", pair) for pair in zip(seats, rule.values, strict=False)]


def with_setting(rules: HouseRules, text: str, seats: Sequence[str] = ()) -> HouseRules:
    rule = parse_rule(text)
    if rule.name == "animals" and len(rule.values) > len(seats):
        raise RefereeError(f"There are {len(seats)} seats. Name one animal for each.")
    for each in seat_by_seat(rule, seats):
        rules = _with_rule(rules, each.name, each.values, seats)
    return rules


def _with_rule(
    rules: HouseRules, name: str, values: Sequence[str], seats: Sequence[str]
) -> HouseRules:
    value: Any
    if name in ("handicap", "animal"):
        value = _for_seat(rules, name, values, seats)
    elif tuple(values) == (USUAL,):
        value = getattr(HouseRules(), _FIELDS[name])
    elif name in ("always", "reverse", "without"):
        value = _ranks(values)
        value = value and _ranks([*getattr(rules, name), *value])
    elif name == "pack":
        value = "" if values[0] == "off" else " ".join(values)
    elif name == "little":
        named = [one_of(seat, seats, "a seat in this game") for seat in values if seat != "off"]
        value = tuple(sorted({*rules.little, *named})) if named else ()
    elif len(values) > 1:
        raise RefereeError(f"'{name}' takes one value, not {len(values)}. Remove the others.")
    else:
        value = _parser(name, _FIELDS[name])(values[0])
    rules = replace(rules, **{_FIELDS[name]: value})
    if name == "slow":
        rules = rules.at_pace(slow=value)
    if len(rules.pack.count) < 2:
        raise RefereeError("That leaves fewer than two ranks in the pack. Leave out fewer.")
    return rules


def house_rules(settings: Iterable[str], seats: Sequence[str] = ()) -> HouseRules:
    rules = HouseRules()
    for text in settings:
        rules = with_setting(rules, text, seats)
    check_animals(rules)
    return rules


def check_animals(rules: HouseRules) -> None:
    chosen = [animal for _, animal in rules.animal]
    if len(set(chosen)) < len(chosen):
        raise RefereeError("Two seats have the same animal. Give each its own.")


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
        elif value not in (None, ""):
            lines.append(f"{name} {value}")
    return lines
