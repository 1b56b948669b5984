"""Opens a saved game, leaving out any damaged lines, and judges it again."""

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

from referee.core.facts import RACE_OUTCOMES, Outcome
from referee.core.inputs import Input, PowerCut, Recount
from referee.errors import RefereeError
from referee.journal.format import Heading, parse_heading, parse_record
from referee.judge.step import State, begin, step
from referee.wording.grammar import Names
from referee.wording.verdicts import UNDONE_CORRECTION, Verdict, written

LARGEST_JOURNAL_MB = 128
_BAD_LINE = (ValueError, KeyError, TypeError, RecursionError)
log = logging.getLogger(__name__)


@dataclass
class SavedGame:
    heading: Heading
    inputs: list[Input] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    whole_bytes: int = 0
    """The length of the file without a torn end, which is all that a power cut leaves."""
    torn_line: int | None = None
    damaged_lines: list[int] = field(default_factory=list)
    """Lines that were written whole, and cannot be read now."""
    inputs_by_the_last_verdict: int = 0


def read_heading(first_line: bytes, path: Path) -> Heading:
    try:
        return parse_heading(json.loads(first_line))
    except RefereeError as error:
        raise RefereeError(f"{path}, line 1: {error}") from None
    except _BAD_LINE:
        raise RefereeError(
            f"{path}, line 1: this is not a saved game. 'referee games' lists yours."
        ) from None


def open_journal(path: Path, *, verdicts_only: bool = False) -> SavedGame:
    try:
        if path.stat().st_size > LARGEST_JOURNAL_MB * 2**20:
            raise RefereeError(
                f"{path}: this is over {LARGEST_JOURNAL_MB} MB. Check that it is the right file."
            )
        first, *lines = BytesIO(path.read_bytes()).readlines() or [b""]
    except OSError as error:
        raise RefereeError(
            f"{path}: {error.strerror}. 'referee games' lists your saved games."
        ) from error
    game = SavedGame(read_heading(first, path), whole_bytes=len(first))
    for number, text in enumerate(lines, start=2):
        try:
            wanted = text.strip() and (b'"outcome"' in text or not verdicts_only)
            record = parse_record(json.loads(text)) if wanted else []
        except _BAD_LINE:
            if not text.endswith(b"\n"):
                game.torn_line = number
                break
            game.damaged_lines.append(number)
            record = []
        if isinstance(record, Verdict):
            game.verdicts.append(record)
            game.inputs_by_the_last_verdict = len(game.inputs)
        else:
            game.inputs += record
        game.whole_bytes += len(text)
    return game


def _judged(state: State, items: Iterable[Input], names: Names) -> tuple[State, list[Verdict]]:
    verdicts: list[Verdict] = []
    for item in items:
        try:
            state, rulings = step(state, item)
        except Exception:  # It failed here in play too, and the next line says so.
            log.exception("The judge failed on %s", item)
        else:
            verdicts += (written(ruling, names) for ruling in rulings)
    return state, verdicts


def rejudge(game: SavedGame) -> tuple[State, list[Verdict]]:
    return _judged(begin(game.heading.setup), game.inputs, Names(game.heading.names))


def ruling_of(verdict: Verdict) -> tuple[object, ...]:
    """What a verdict decides, leaving out how it is worded."""
    return verdict.outcome, verdict.player, dict(verdict.cards), verdict.middle, verdict.winners


def as_announced(game: SavedGame, at_ns: int) -> tuple[State, list[Input]]:
    """The state to resume from, and the inputs that make it stand by what the table was told."""
    names, told = Names(game.heading.names), game.inputs_by_the_last_verdict
    then, today = _judged(begin(game.heading.setup), game.inputs[:told], names)
    state, _ = _judged(then, game.inputs[told:], names)
    mends: list[Input] = [PowerCut(at_ns)]
    if game.verdicts and [*map(ruling_of, today[-1:])] != [ruling_of(game.verdicts[-1])]:
        announced = game.verdicts[-1].cards
        stacks = tuple(
            (seat, max(0, count + announced.get(seat, 0) - then.table.held(seat)))
            for seat, count in state.table.stacks.items()
        )
        mends.append(Recount(at_ns, stacks))
    return state, mends


def standing(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The race verdicts that were not undone, overruled or answered."""
    cases: dict[object, list[list[Verdict]]] = {}
    """Each case's rulings, and then those of every correction to it."""
    for place, verdict in enumerate(verdicts):
        evidence = verdict.evidence
        # Older journals do not number their cases.
        case = evidence.case_ns or tuple(evidence.presses_ns.items()) or place
        if verdict.outcome is Outcome.UNDO:
            cases[case] = cases.get(case, [])[:-1] if verdict.topic == UNDONE_CORRECTION else []
        elif verdict.replaces or (verdict.outcome in RACE_OUTCOMES and not cases.get(case)):
            cases.setdefault(case, []).append([verdict])
        elif verdict.outcome in RACE_OUTCOMES:
            cases[case][-1].append(verdict)
    latest = (verdict for versions in cases.values() for each in versions[-1:] for verdict in each)
    return [verdict for verdict in latest if verdict.outcome in RACE_OUTCOMES]
