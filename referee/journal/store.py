"""The folder of saved games. They are numbered, because a Pi with no network has no true date."""

import json
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from referee.errors import RefereeError
from referee.journal.format import Heading, Json
from referee.journal.replay import SavedGame, open_journal, read_heading

TAIL_BYTES = 8192
"""A finished game's last verdict is nearly always within this much of the end."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Summary:
    number: int
    heading: Heading
    winners: tuple[str, ...] | None
    """None if the game was not finished."""


def _deciding_verdict(text: bytes) -> Json | None:
    """The last that shows whether the game is over. Warnings and small corrections can follow a win."""
    for line in reversed(text.splitlines()):
        with suppress(ValueError, KeyError, TypeError):
            record: Json = json.loads(line) if b'"outcome"' in line else {}
            if record["outcome"] not in ("warning", "correction") or record["replaces"]:
                return record
    return None


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def journal(self, number: int) -> Path:
        return self.folder / f"{number:06}.jsonl"

    def picture(self, number: int, at_ns: int) -> Path:
        return self.folder / f"{number:06}" / f"{at_ns}.jpg"

    def kept_replay(self, number: int, case_ns: int) -> Path:
        """Its description. They lie apart from the pictures, which the storage cap may delete."""
        return self.folder / f"{number:06}.replays" / f"{case_ns}.json"

    def numbers(self) -> list[int]:
        """Newest first."""
        try:
            names = [path.stem for path in self.folder.glob("*.jsonl")]
        except OSError:
            return []
        return sorted(
            (int(name) for name in names if name.isascii() and name.isdigit()), reverse=True
        )

    def summary(self, number: int) -> Summary:
        """From the two ends of the file where it can, so that a long history lists quickly."""
        path = self.journal(number)
        try:
            with path.open("rb") as file:
                heading = read_heading(file.readline(65_536), path)
                file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
                last = _deciding_verdict(file.read()) or _deciding_verdict(path.read_bytes()) or {}
        except OSError as error:
            raise RefereeError(f"{path}: {error.strerror}. Check that you may read it.") from error
        won = last.get("outcome") == "game-over"
        return Summary(number, heading, tuple(last.get("winners", ())) if won else None)

    def summaries(
        self, skip: int = 0, most: int | None = None, unreadable: Callable[[str], None] = log.info
    ) -> list[Summary]:
        """``unreadable`` is told why, for each game that cannot be listed."""
        summaries = []
        for number in self.numbers()[skip:][:most]:
            try:
                summaries.append(self.summary(number))
            except RefereeError as error:
                unreadable(str(error))
        return summaries

    def original(self, number: int) -> Path:
        return self.journal(number).with_suffix(".original")

    def open_to_carry_on(self, number: int) -> SavedGame:
        """Carrying on cuts off a torn end, so a journal with any damage is copied first."""
        saved = open_journal(self.journal(number))
        if (saved.damaged_lines or saved.torn_line) and not self.original(number).exists():
            with suppress(OSError):  # The damaged lines stay in the journal in any case.
                shutil.copy(self.journal(number), self.original(number))
        return saved

    def save_picture(self, number: int, at_ns: int, jpeg: bytes) -> None:
        with suppress(OSError):
            path = self.picture(number, at_ns)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(jpeg)

    def delete(self, number: int) -> None:
        self.journal(number).unlink()
        self.original(number).unlink(missing_ok=True)
        shutil.rmtree(self.picture(number, 0).parent, ignore_errors=True)
        shutil.rmtree(self.kept_replay(number, 0).parent, ignore_errors=True)

    def make_room(self, cap_bytes: int) -> bool:
        """Delete pictures, oldest first, to get under the cap.

        False if the games alone exceed it.
        """
        used_bytes, over = 0, False
        with suppress(OSError):
            numbers = self.numbers()
            used_bytes = sum(self.journal(number).stat().st_size for number in numbers)
            over = used_bytes > cap_bytes
            for folder in (self.picture(number, 0).parent for number in numbers):
                if used_bytes <= cap_bytes:
                    used_bytes += sum(picture.stat().st_size for picture in folder.glob("*.jpg"))
                if used_bytes > cap_bytes:
                    shutil.rmtree(folder, ignore_errors=True)
        return not over
