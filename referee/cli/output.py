"""Printing, for a person or as JSON. With ``--json``, everything else goes to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from referee.errors import RefereeError
from referee.runtime.ports import Outputs
from referee.wording.verdicts import Verdict

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar='"NAME VALUE"', help="A house rule. Repeat for more."),
]
VERDICT_KEYS = ("outcome", "player", "order", "margin_ms", "cards", "middle", "reason")


def plain(text: str) -> str:
    """A name in a file must not be able to steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)


def emit(record: Mapping[str, object], words: str, *, as_json: bool) -> None:
    print(json.dumps(record) if as_json else plain(words), flush=True)


def notice(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def verdict_record(verdict: Verdict) -> dict[str, object]:
    record = {key: getattr(verdict, key) for key in VERDICT_KEYS}
    if verdict.outcome == "game-over":
        record |= {"winners": verdict.winners, "losers": verdict.losers}
    extras = {
        "seats": verdict.seats,
        "moves": [vars(move) for move in verdict.moves],
        "choices": verdict.choices,
        "points": verdict.points,
    }
    return record | {key: value for key, value in extras.items() if value}


def show_verdict(verdict: Verdict, *, as_json: bool) -> None:
    emit(
        verdict_record(verdict), f"{verdict.outcome.upper():<11} {verdict.reason}", as_json=as_json
    )


def to_the_terminal(*, as_json: bool) -> Outputs:
    return Outputs(verdict_listeners=[partial(show_verdict, as_json=as_json)], on_notice=notice)


def show_figures(name: str, figures: Mapping[str, object], *, as_json: bool) -> None:
    lines = [f"  {key.replace('_', ' '):<34} {value}" for key, value in figures.items()]
    emit({"name": name, **figures}, "\n".join([name, *lines]), as_json=as_json)


def for_each_file(paths: Iterable[Path], work: Callable[[Path], None]) -> None:
    """One bad file does not stop the rest, but the command still fails."""
    failed = False
    for path in paths:
        try:
            work(path)
        except RefereeError as error:
            notice(str(error))
            failed = True
    if failed:
        raise typer.Exit(2)
