from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, notice


def keep(
    recording: Annotated[Path, typer.Argument(help="One game's folder, from 'play --record'.")],
    name: Annotated[str, typer.Argument(help="A name for the test, such as glare-on-a-queen.")],
    into: Annotated[Path, typer.Option(help="Where the test suite looks.")] = Path(
        "tests/recorded"
    ),
    as_json: AsJson = False,
) -> None:
    """Keep a recorded game as a regression test, with the table's corrections as the truth."""
    from referee.bench import recorded

    for race in recorded.keep(recording, into, name).races:
        note = "  (the referee gets this wrong)" * race.known_wrong
        emit(race.model_dump(), f"{race.at_s:8.1f} s  {race.verdict}{note}", as_json=as_json)
    notice(
        f"Kept as {into / name}. Check that these are the verdicts that the table agreed, and "
        "commit it only if everyone who is seen or heard in it consents."
    )
