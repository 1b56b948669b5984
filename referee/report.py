"""One zip file that tells the project how a box is and what it last did.

It holds no names, pictures or sound unless its owner asks for them.
"""

import json
import platform
import re
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from referee.checkup import Finding
from referee.errors import RefereeError
from referee.files import read_text
from referee.home import Home, board, log_file
from referee.home.parties import Parties
from referee.journal.format import Json, line
from referee.runtime.recorder import PRESSES

FILE_NAME = "snap-report.zip"
PACKAGES = (
    "snap-referee", "numpy", "opencv-python-headless", "picamera2", "gpiozero", "lgpio",
    "sounddevice", "vosk", "pydantic", "fastapi",
)  # fmt: skip
SOMEONE = "someone"


@dataclass(frozen=True)
class Consent:
    """What the owner has chosen to add."""

    names: bool = False
    pictures: bool = False
    recording: Path | None = None


def _without(names: Iterable[str], text: str) -> str:
    longest_first = sorted({name.strip() for name in names} - {""}, key=len, reverse=True)
    pattern = "|".join(map(re.escape, longest_first))
    return re.sub(rf"(?<!\w)({pattern})(?!\w)", SOMEONE, text, flags=re.I) if pattern else text


def _known_names(home: Home) -> set[str]:
    """The players', and the computer's and the user's folder's, which are often a person's too."""
    names = {f"{socket.gethostname().partition('.')[0]}.local", str(Path.home())}
    for summary in home.games.summaries():
        names.update(summary.heading.names.values())
    if last := Parties(home).last(lambda _: None):
        names.update(person.name for person in last.party.people)
    with suppress(RefereeError, ValueError, LookupError, TypeError, AttributeError):
        names.update(map(str, json.loads(read_text(home.memory))["names"].values()))
    return names - {str(home.folder), "/"}


def _unnamed_journal(journal: bytes) -> Iterator[Json]:
    """A line that cannot be read cannot be cleared of names, so it is left out."""
    names: list[str] = []
    for number, text in enumerate(journal.splitlines()):
        try:
            record = json.loads(text)
            if number == 0:
                names, record["names"] = list(record["names"].values()), {}
            elif "outcome" in record:
                record["reason"] = _without(names, record["reason"])
                for answer, meaning in record.get("choices", {}).items():
                    record["choices"][answer] = _without(names, meaning)
        except (ValueError, LookupError, TypeError, AttributeError):
            if number == 0:  # Without the heading, no name is known.
                return
        else:
            yield record


def _versions() -> str:
    lines = [board.pi_model() or "Not a Raspberry Pi", platform.platform()]
    with suppress(OSError):
        lines.append(platform.freedesktop_os_release()["PRETTY_NAME"])
    lines.append(f"Python {platform.python_version()}")
    for package in PACKAGES:
        try:
            lines.append(f"{package} {metadata.version(package)}")
        except metadata.PackageNotFoundError:
            lines.append(f"{package} is not installed")
    return "\n".join(lines) + "\n"


def _texts(home: Home, findings: Iterable[Finding]) -> Iterator[tuple[str, str]]:
    yield "doctor.txt", "".join(f"{finding}\n" for finding in findings)
    yield "log.txt", log_file.read(home.log)
    for path in (home.settings, home.devices):
        with suppress(RefereeError):
            yield path.name, read_text(path)


def _add_the_last_game(packed: ZipFile, home: Home, consent: Consent) -> None:
    for number in home.games.numbers()[:1]:
        with suppress(OSError):
            journal = home.games.journal(number).read_bytes()
            unnamed = "".join(map(line, _unnamed_journal(journal)))
            packed.writestr("last-game.jsonl", journal if consent.names else unnamed)
            pictures = home.games.picture(number, 0).parent.glob("*.jpg")
            for picture in sorted(pictures) if consent.pictures else ():
                packed.write(picture, f"cards/{picture.name}")


def must_be_a_recording(folder: Path) -> None:
    if not (folder / PRESSES).is_file():
        raise RefereeError(
            f"{folder}: this has no {PRESSES}, so it is not a recording. "
            "Name one game's folder, such as game-1, from 'referee play --record'."
        )


def write_report(
    file: IO[bytes], home: Home, findings: Iterable[Finding], consent: Consent
) -> list[str]:
    """Gives the names of what is in it."""
    hidden = () if consent.names else _known_names(home)
    # A Pi that has never been told the date may date its files before any that zip can hold.
    with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as packed:
        packed.writestr("versions.txt", _versions())
        for name, text in _texts(home, findings):
            packed.writestr(name, _without(hidden, text))
        _add_the_last_game(packed, home, consent)
        if folder := consent.recording:
            for path in sorted(filter(Path.is_file, folder.rglob("*"))):
                packed.write(path, Path("recording") / path.relative_to(folder), ZIP_STORED)
        return packed.namelist()
