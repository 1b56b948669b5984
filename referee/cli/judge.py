from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, notice, show_verdict
from referee.files import read_text
from referee.notation.script import judge_script, parse_script


def judge(script: Annotated[Path, typer.Argument(readable=False)], as_json: AsJson = False) -> None:
    """Rule on a game that is written down."""
    verdicts = judge_script(parse_script(read_text(script), str(script)))
    for verdict in verdicts:
        show_verdict(verdict, as_json=as_json)
    if not verdicts and not as_json:
        notice("There is nothing to rule on.")
