from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, notice, show_verdict, verdict_record

MOST_DAMAGE_SHOWN = 5


def replay(
    journal: Annotated[
        str, typer.Argument(help="A journal file, or a number from 'referee games'.")
    ],
    rejudge: Annotated[
        bool, typer.Option("--rejudge", help="Show where today's rules differ.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show the verdicts of a saved game, as they were announced."""
    from referee.home import Home
    from referee.journal import replay as saved

    path = Home.find().games.journal(int(journal)) if journal.isdecimal() else Path(journal)
    game = saved.open_journal(path)
    for line in game.damaged_lines[:MOST_DAMAGE_SHOWN]:
        notice(f"{path}, line {line}: the file is damaged here, so that line is left out.")
    if game.torn_line:
        notice(
            f"{path}, line {game.torn_line}: "
            "the file is damaged here, so this is the game up to that point."
        )
    if not rejudge:
        for verdict in game.verdicts:
            show_verdict(verdict, as_json=as_json)
        return
    differences = 0
    for then, today in zip_longest(game.verdicts, saved.rejudge(game)[1]):
        if then and today and saved.ruling_of(then) == saved.ruling_of(today):
            show_verdict(today, as_json=as_json)
            continue
        differences += 1
        record = (verdict_record(today) if today else {"outcome": None}) | {
            "announced": then and verdict_record(then)
        }
        words = (
            f"DIFFERS     then:  {then.reason if then else 'nothing'}\n            today: "
            f"{today.reason if today else 'nothing'}"
        )
        emit(record, words, as_json=as_json)
    notice(
        f"Today's rules differ on {differences} of the verdicts."
        if differences
        else "Today's rules give the same verdicts."
    )
