from pathlib import Path
from typing import Annotated

import typer

from referee.cli.model import fetched_model
from referee.cli.output import AsJson, notice, show_figures


def score(
    folder: Annotated[Path, typer.Argument(help="Photos or recordings, with a labels.csv.")],
    children: Annotated[
        str, typer.Option(help="Count recordings under this sub-folder as children's.")
    ] = "",
    mistakes: Annotated[
        bool, typer.Option("--mistakes", help="List each file that was not right.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Score the recogniser or the hearing on a labelled folder."""
    from referee.bench import labelled

    column, labels = labelled.read_labels(folder)
    report = notice if mistakes else lambda _: None
    if column == "ranks":
        show_figures("photos", labelled.score_photos(folder, labels, report), as_json=as_json)
    else:
        show_figures(
            "speech",
            labelled.score_speech(fetched_model(), folder, labels, children, report),
            as_json=as_json,
        )
