"""Opens a saved game, up to any damage, and judges it again."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from referee.core.inputs import Input, PowerCut, Recount
from referee.core.verdicts import RACE_OUTCOMES, Outcome, Verdict
from referee.errors import RefereeError
from referee.journal.format import Heading, parse_heading, parse_record
from referee.judge.step import State, begin, step

LARGEST_JOURNAL_MB = 128
_BAD_LINE = (ValueError, KeyError, TypeError, RecursionError)


@dataclass
class SavedGame:
    heading: Heading
    inputs: list[Input] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    whole_bytes: int = 0
    """How much of the file is sound."""
    damaged_line: int | None = None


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
        first, *lines = path.read_bytes().splitlines(keepends=True) or [b""]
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
            game.damaged_line = number
            break
        if isinstance(record, Verdict):
            game.verdicts.append(record)
        else:
            game.inputs += record
        game.whole_bytes += len(text)
    return game


def rejudge(game: SavedGame) -> tuple[State, list[Verdict]]:
    state, verdicts = begin(game.heading.setup), []
    for item in game.inputs:
        state, more = step(state, item)
        verdicts += more
    return state, verdicts


def ruling_of(verdict: Verdict) -> tuple[object, ...]:
    """What a verdict decides, leaving out how it is worded."""
    return verdict.outcome, verdict.player, dict(verdict.cards), verdict.middle, verdict.winners


def as_announced(game: SavedGame, at_ns: int) -> tuple[State, list[Input]]:
    """The state to resume from, and the inputs that make it stand by what the table was told."""
    state, today = rejudge(game)
    mends: list[Input] = [PowerCut(at_ns)]
    if list(map(ruling_of, today[: len(game.verdicts)])) != list(map(ruling_of, game.verdicts)):
        last = game.verdicts[-1]
        stacks = tuple(
            (seat, max(0, held - len(state.table.piles.get(seat, ()))))
            for seat, held in last.cards.items()
        )
        mends.append(Recount(at_ns, stacks))
    return state, mends


def standing(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The race verdicts that were not undone, overruled or answered."""
    races: list[Verdict] = []
    for verdict in verdicts:
        if (verdict.replaces or verdict.outcome is Outcome.UNDO) and verdict.evidence.presses_ns:
            races = [
                race for race in races if race.evidence.presses_ns != verdict.evidence.presses_ns
            ]
        if verdict.outcome in RACE_OUTCOMES:
            races.append(verdict)
    return races
