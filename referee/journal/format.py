"""The lines of a journal. ``docs/formats.md`` describes them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from referee.core import inputs
from referee.core.inputs import Input, Progress, Sense
from referee.core.setup import Setup
from referee.errors import RefereeError
from referee.notation.house_rules import as_settings, house_rules
from referee.notation.setups import checked, game_named
from referee.wording.verdicts import Verdict

VERSION = 2
"""Version 2 only adds kinds of input, fields and rules, so version 1 is read as it is."""
INPUT_NAMES: dict[str, type[Input]] = {
    "flip": inputs.Flip,
    "showing": inputs.Showing,
    "cleared": inputs.Cleared,
    "blocked": inputs.Blocked,
    "in-view": inputs.InView,
    "press": inputs.Press,
    "slap": inputs.Slap,
    "dart": inputs.Dart,
    "held": inputs.Held,
    "released": inputs.Released,
    "stuck": inputs.Stuck,
    "call": inputs.Call,
    "cue": inputs.Cue,
    "undo": inputs.Undo,
    "answer": inputs.Answer,
    "correct": inputs.CorrectCard,
    "flinch": inputs.Flinch,
    "recount": inputs.Recount,
    "leave": inputs.Leave,
    "pause": inputs.Pause,
    "resume": inputs.Resume,
    "start-clock": inputs.StartClock,
    "winner": inputs.NameWinner,
    "camera-aside": inputs.PutCameraAside,
    "begin": inputs.Begin,
    "sense-lost": inputs.SenseLost,
    "sense-back": inputs.SenseBack,
    "power-cut": inputs.PowerCut,
    "judge-failed": inputs.JudgeFailed,
}
_NAME_OF = {kind: name for name, kind in INPUT_NAMES.items()}
Json = dict[str, Any]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Heading:
    setup: Setup
    started: str
    """The date and time by the box's clock, which may be wrong."""
    boot: str
    names: dict[str, str] = field(default_factory=dict)
    simulated: bool = False
    date_is_sure: bool = True
    """False on a Pi that no network had told the time."""


def line(record: Json) -> str:
    return json.dumps(record, separators=(",", ":")) + "\n"


def heading_json(heading: Heading) -> Json:
    setup = heading.setup
    return {
        "journal": VERSION,
        "game": setup.game,
        "seats": setup.seats,
        "stacks": list(setup.dealt.values()),
        "watched": setup.watched,
        "rules": as_settings(setup.rules),
        "names": heading.names,
        "started": heading.started,
        "boot": heading.boot,
        "simulated": heading.simulated,
        "date_is_sure": heading.date_is_sure,
    }


def parse_heading(record: Json) -> Heading:
    if record["journal"] not in (1, VERSION):
        raise RefereeError("A newer referee saved this game. Upgrade to open it.")
    seats = _adapter(tuple[str, ...]).validate_python(record["seats"])
    rules = house_rules(_adapter(list[str]).validate_python(record["rules"]), seats)
    stacks = _adapter(tuple[int, ...]).validate_python(record["stacks"])
    setup = checked(
        Setup(game_named(str(record["game"])).name, seats, rules, stacks, bool(record["watched"]))
    )
    names = _adapter(dict[str, str]).validate_python(record["names"])
    started, boot, simulated = str(record["started"]), str(record["boot"]), record["simulated"]
    return Heading(
        setup, started, boot, names, bool(simulated), bool(record.get("date_is_sure", True))
    )


def input_json(item: Input) -> Json:
    return {"input": _NAME_OF[type(item)], **_adapter(type(item)).dump_python(item, mode="json")}


def parse_input(record: Json) -> Input:
    item: Input = _adapter(INPUT_NAMES[record["input"]]).validate_python(record)
    return item


def verdict_json(verdict: Verdict) -> Json:
    record: Json = _adapter(Verdict).dump_python(verdict, mode="json")
    return record


def parse_record(record: Json) -> list[Input] | Verdict:
    """Any line after the first."""
    if "outcome" in record:
        verdict: Verdict = _adapter(Verdict).validate_python(record)
        return verdict
    if "reported_ns" in record:
        reported = _adapter(dict[Sense, int]).validate_python(record["reported_ns"])
        return [Progress(at_ns, sense) for sense, at_ns in reported.items()]
    return [] if "boot" in record else [parse_input(record)]
