from pathlib import Path
from typing import TYPE_CHECKING

from referee.cli.output import notice

if TYPE_CHECKING:
    import vosk


def download_with_a_bar(folder: Path) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    from referee.hearing import model as speech

    console = Console(stderr=True)
    columns = ("Downloading the speech model", BarColumn(), DownloadColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        task = progress.add_task("", total=speech.SIZE_BYTES)
        speech.download(folder, lambda done_bytes: progress.update(task, completed=done_bytes))


def fetched_model() -> "vosk.Model":
    from referee.hearing.model import find
    from referee.home import Home
    from referee.home.settings import load_settings

    home = Home.find()
    return find(
        load_settings(home.settings).sound.speech_model, home.speech_model, download_with_a_bar
    )


def model() -> None:
    """Download the speech model, if it is not here already."""
    fetched_model()
    notice("The speech model is ready.")
