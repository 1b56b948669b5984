"""Reads text as people save it, and writes files so that a pulled plug leaves the old or the new."""

import os
from pathlib import Path

from charset_normalizer import from_bytes

from referee.errors import RefereeError

LARGEST_TEXT_MB = 16
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def must_be_a_file(path: Path) -> None:
    if path.is_dir():
        raise RefereeError(f"{path}: this is a folder. Name the files in it.")
    if not path.is_file():
        raise RefereeError(f"{path}: there is no such file. Check the name.")


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows' own encoding, with any line ends."""
    not_text = RefereeError(f"{path}: this is not a text file. Save it as plain text, in UTF-8.")
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST_TEXT_MB * 2**20 + 1)
        if len(raw) > LARGEST_TEXT_MB * 2**20:
            raise RefereeError(
                f"{path}: this is over {LARGEST_TEXT_MB} MB. Check that it is the right file."
            )
    except OSError as error:
        raise RefereeError(
            f"{path}: {error.strerror}. Check the name, and that you may read it."
        ) from error
    decoded = from_bytes(raw, cp_isolation=ENCODINGS).best()
    text = str(decoded).rstrip("\x1a")
    if decoded is None or "\0" in text:
        raise not_text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def sync_folder(folder: Path) -> None:
    """Make a new or renamed file's name survive a power cut. Windows has no way to."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def replace_file(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)
