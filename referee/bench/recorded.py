"""Turns a recorded game into a regression test, with the table's corrections as the truth.

The recording is refereed twice. With its corrections, the verdicts that stand are what the table
agreed. Without them, they are what the referee makes of it unaided. The test repeats the second and
compares it with the first, race by race, so it still holds once a mistake has been mended. Answers
to "I'm not sure" stay in, because asking is no mistake.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from referee import app
from referee.core.facts import RACE_OUTCOMES, Outcome
from referee.core.inputs import Answer, CorrectCard, Input, Pause, Resume, Undo
from referee.core.units import NS_PER_S
from referee.errors import RefereeError
from referee.files import read_text
from referee.home import Home
from referee.journal.replay import standing
from referee.notation.script import parse_script
from referee.notation.script_writer import heading_lines, input_line
from referee.report import must_be_a_recording
from referee.runtime.ports import Outputs
from referee.runtime.recorder import PRESSES, SOUND, VIDEO
from referee.wording.verdicts import Verdict

EXPECTED, UNAIDED = "expected.json", "unaided.txt"
SAME_RACE_S = 0.25
"""A better tracker may time a hand or a shout differently, but races are seconds apart."""
NO_VERDICT = "no verdict"


class Race(BaseModel):
    at_s: float
    verdict: str
    """The outcome, and the seat that it names."""
    known_wrong: bool = False
    """The referee still needs the table's correction here."""


class Expected(BaseModel):
    version: Literal[1] = 1
    races: list[Race]

    @classmethod
    def of(cls, case: Path) -> "Expected":
        return cls.model_validate_json(read_text(case / EXPECTED))


def _play(case: Path, presses: str) -> list[Verdict]:
    """As ``referee play`` would, with the default settings and a home that is thrown away."""
    announced: list[Verdict] = []
    video, sound = (
        str(case / name) if (case / name).exists() else app.OFF for name in (VIDEO, SOUND)
    )
    sources = app.Sources(video, sound, str(case / presses))
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch), within=Home.find())
        box = app.new_box(home, Outputs(verdict_listeners=[announced.append]))
        app.Evening(box, sources).play(sources.logged_setup())
    if sound != app.OFF and box.senses.ears is None:
        raise RefereeError(
            f"{sound} cannot be heard without the speech model. Run 'referee model'."
        )
    return announced


def _races(announced: list[Verdict]) -> list[Race]:
    races = []
    for verdict in standing(announced):
        evidence = verdict.evidence
        at_ns = min(evidence.presses_ns.values(), default=evidence.case_ns or verdict.at_ns)
        words = " ".join(filter(None, (verdict.outcome, verdict.player)))
        races.append(Race(at_s=round(at_ns / NS_PER_S, 3), verdict=words))
    return races


def unaided(case: Path) -> list[Race]:
    return _races(_play(case, UNAIDED))


def verdict_at(at_s: float, races: list[Race]) -> str:
    near = [race.verdict for race in races if abs(race.at_s - at_s) <= SAME_RACE_S]
    return ", ".join(near) or NO_VERDICT


def _was_asked_for(answer: Answer, announced: list[Verdict]) -> bool:
    before = (each for each in reversed(announced) if each.at_ns < answer.at_ns)
    last = next((each for each in before if each.outcome in RACE_OUTCOMES or each.replaces), None)
    return last is not None and last.outcome is Outcome.UNSURE


def _without_corrections(inputs: list[Input], announced: list[Verdict]) -> Iterator[Input]:
    """A correction that stopped play leaves its pause, so that cards put back are not read as played."""
    for place, item in enumerate(inputs):
        overrules = isinstance(item, Answer) and not _was_asked_for(item, announced)
        if not (overrules or isinstance(item, Undo | CorrectCard)):
            yield item
            continue
        later = (each for each in inputs[place:] if isinstance(each, Pause | Resume))
        if isinstance(next(later, None), Resume):
            yield Pause(item.at_ns, tidying=True)


def _write_the_unaided_log(case: Path, announced: list[Verdict]) -> None:
    log = parse_script(read_text(case / PRESSES), str(case / PRESSES))
    inputs = _without_corrections(sorted(log.inputs, key=lambda item: item.at_ns), announced)
    lines = filter(None, (input_line(item, 0, log.setup.dealt) for item in inputs))
    (case / UNAIDED).write_text("\n".join([*heading_lines(log.setup), *lines, ""]), "utf-8")


def _compared(agreed: list[Race], alone: list[Race]) -> list[Race]:
    times_s: list[float] = []
    for at_s in sorted(race.at_s for race in (*agreed, *alone)):
        if not times_s or at_s - times_s[-1] > SAME_RACE_S:
            times_s.append(at_s)
    return [
        Race(
            at_s=at_s,
            verdict=verdict_at(at_s, agreed),
            known_wrong=verdict_at(at_s, agreed) != verdict_at(at_s, alone),
        )
        for at_s in times_s
    ]


def keep(recording: Path, tests: Path, name: str) -> Expected:
    must_be_a_recording(recording)
    if not re.fullmatch(r"[\w-]+", name):
        raise RefereeError(f"'{name}' cannot name a test. Use letters, digits and hyphens.")
    if not tests.is_dir():
        raise RefereeError(f"{tests}: there is no such folder. Run this in the project's folder.")
    if (case := tests / name).exists():
        raise RefereeError(f"{case} is already a test. Choose another name.")
    announced = _play(recording, PRESSES)
    try:
        shutil.copytree(recording, case)
        _write_the_unaided_log(case, announced)
        expected = Expected(races=_compared(_races(announced), unaided(case)))
        if not expected.races:
            raise RefereeError(f"{recording}: this has no race to test. Record a longer game.")
        (case / EXPECTED).write_text(expected.model_dump_json(indent=1) + "\n", "utf-8")
    except OSError as error:
        raise RefereeError(f"{case} could not be written ({error}). Free some space.") from error
    finally:
        if not (case / EXPECTED).exists():
            shutil.rmtree(case, ignore_errors=True)
    return expected
