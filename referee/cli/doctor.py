import sys
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, notice
from referee.cli.table_options import seats_of
from referee.core.words import SEAT_COLOURS


def doctor(
    guided: Annotated[
        bool | None,
        typer.Option(help="Test each button and lamp by hand. The default in a terminal."),
    ] = None,
    players: Annotated[
        str | None,
        typer.Option(help="How many seats have buttons, or their colours. All, if left out."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the box, and say how to mend each fault."""
    from referee.checkup import checkup
    from referee.home import Home

    all_well, seats = True, seats_of(players) if players else SEAT_COLOURS
    by_hand = (sys.stdin.isatty() and not as_json) if guided is None else guided
    for finding in checkup(Home.find(), notice if by_hand else None, seats):
        all_well &= finding.ok
        emit(vars(finding), str(finding), as_json=as_json)
    if not all_well:
        raise typer.Exit(1)
