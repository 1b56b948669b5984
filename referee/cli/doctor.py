import sys
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, notice


def doctor(
    guided: Annotated[
        bool | None,
        typer.Option(help="Test each button and lamp by hand. The default in a terminal."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the box, and say how to mend each fault."""
    from referee.checkup import checkup
    from referee.home import Home

    all_well = True
    by_hand = (sys.stdin.isatty() and not as_json) if guided is None else guided
    for finding in checkup(Home.find(), notice if by_hand else None):
        all_well &= finding.ok
        emit(
            vars(finding),
            f"{'ok  ' if finding.ok else 'FAIL'}  {finding.check:<16} {finding.detail}",
            as_json=as_json,
        )
    if not all_well:
        raise typer.Exit(1)
