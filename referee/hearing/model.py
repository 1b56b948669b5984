"""Finds the Vosk model, downloading the official one on first use."""

import hashlib
import os
import shutil
import tempfile
import urllib.request
import zipfile
from collections.abc import Callable
from concurrent.futures import Future
from http.client import HTTPException
from pathlib import Path
from threading import Thread
from typing import Any

import vosk

from referee.errors import RefereeError

NAME = "vosk-model-small-en-us-0.15"
ADDRESS = f"https://alphacephei.com/vosk/models/{NAME}.zip"
SIZE_BYTES = 41_205_931
SHA256 = "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498"
CONNECT_S = 4
Download = Callable[[Path], None]
MEND = "Run 'referee model' with a network, or set REFEREE_SPEECH_MODEL to a Vosk model folder."


def _connect(address: str) -> Any:
    """A name look-up ignores socket time-outs, so it is made on a thread that can be left behind."""
    answer: Future[Any] = Future()

    def ask() -> None:
        try:
            answer.set_result(urllib.request.urlopen(address, timeout=5 * CONNECT_S))  # noqa: S310
        except (OSError, HTTPException) as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    return answer.result(CONNECT_S)


def download(
    folder: Path, on_progress: Callable[[int], None], address: str = ADDRESS, sha256: str = SHA256
) -> None:
    """The folder appears only once it is whole."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _connect(address) as reply, tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            archive, digest = Path(scratch) / "model.zip", hashlib.sha256()
            with archive.open("wb") as file:
                while (chunk := reply.read(65_536)) and file.tell() <= SIZE_BYTES:
                    file.write(chunk)
                    digest.update(chunk)
                    on_progress(file.tell())
            if digest.hexdigest() != sha256:
                raise RefereeError(
                    f"The speech model's download does not match its checksum. {MEND}"
                )
            with zipfile.ZipFile(archive) as packed:
                packed.extractall(scratch)
            shutil.move(Path(scratch) / NAME, folder)
    except (OSError, HTTPException) as error:
        raise RefereeError(
            f"There is no speech model, and it could not be downloaded. {MEND}"
        ) from error


def find(named: str, usual: Path, fetch: Download | None) -> vosk.Model:
    """A folder named by the environment or the settings, or else the usual one, fetched if need be."""
    if named := os.environ.get("REFEREE_SPEECH_MODEL") or named:
        return _load(Path(named).expanduser())
    if not usual.exists():
        if fetch is None:
            raise RefereeError(f"There is no speech model. {MEND}")
        fetch(usual)
    return _load(usual)


def _load(folder: Path) -> vosk.Model:
    # Vosk reads a model with a fixed graph too, but then ignores the vocabulary.
    if not (folder / "graph" / "HCLr.fst").is_file():
        raise RefereeError(f"{folder} is not a small Vosk model. Name the unzipped {NAME} folder.")
    vosk.SetLogLevel(-1)
    try:
        return vosk.Model(str(folder))
    except Exception as error:  # Vosk raises nothing narrower.
        raise RefereeError(
            f"The speech model in {folder} is damaged. Delete that folder. {MEND}"
        ) from error
