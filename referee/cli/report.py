from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit
from referee.errors import RefereeError


def report(
    file: Annotated[
        Path | None, typer.Argument(help="Where to save it. The default is snap-report.zip, here.")
    ] = None,
    names: Annotated[bool, typer.Option("--names", help="Leave the players' names in.")] = False,
    pictures: Annotated[
        bool, typer.Option("--pictures", help="Add the last game's pictures of cards.")
    ] = False,
    recording: Annotated[
        Path | None, typer.Option(help="Add this recorded game, with its video and sound.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Save one file to send with a fault. It has no names, pictures or sound unless you add them."""
    from referee.checkup import unattended
    from referee.home import Home
    from referee.report import FILE_NAME, Consent, must_be_a_recording, write_report

    home, path = Home.find(), file or Path()
    path = path / FILE_NAME if path.is_dir() else path
    if path.suffix.lower() != ".zip":
        raise RefereeError(f"{path}: a report is a zip file. End its name with .zip.")
    if recording:
        must_be_a_recording(recording)
        if path.resolve().is_relative_to(recording.resolve()):
            raise RefereeError(f"{path}: this is inside the recording. Save the report elsewhere.")
    try:
        with path.open("wb") as out:
            holds = write_report(out, home, unattended(home), Consent(names, pictures, recording))
    except OSError as error:
        raise RefereeError(
            f"{error.filename or path}: {error.strerror}. Name a place where you may write."
        ) from error
    listed = ", ".join(dict.fromkeys(name.partition("/")[0] for name in holds))
    emit(
        {"report": str(path), "holds": holds},
        f"Saved {path}, which holds: {listed}.\nNothing has been sent. Look inside before you send it.",
        as_json=as_json,
    )
