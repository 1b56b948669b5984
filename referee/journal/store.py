"""The folder of saved games. They are numbered, because a Pi with no network has no true date."""

import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from referee.errors import RefereeError
from referee.journal.format import Heading
from referee.journal.replay import read_heading

TAIL_BYTES = 4096


@dataclass(frozen=True)
class Summary:
    number: int
    heading: Heading
    winners: tuple[str, ...] | None
    """None if the game was not finished."""


def _winners(tail: bytes) -> tuple[str, ...] | None:
    for text in reversed(tail.splitlines()):
        with suppress(ValueError, KeyError, TypeError):
            record = json.loads(text)
            if record["outcome"] == "game-over":
                return tuple(record["winners"])
            if record["outcome"] != "warning":
                return None
    return None


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def journal(self, number: int) -> Path:
        return self.folder / f"{number:06}.jsonl"

    def picture(self, number: int, at_ns: int) -> Path:
        return self.folder / f"{number:06}" / f"{at_ns}.jpg"

    def numbers(self) -> list[int]:
        """Newest first."""
        try:
            names = [path.stem for path in self.folder.glob("*.jsonl")]
        except OSError:
            return []
        return sorted(
            (int(name) for name in names if name.isascii() and name.isdigit()), reverse=True
        )

    def summary(self, number: int) -> Summary | None:
        """From the two ends of the file alone, so that a long history lists quickly."""
        path = self.journal(number)
        try:
            with path.open("rb") as file:
                heading = read_heading(file.readline(65_536), path)
                file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
                return Summary(number, heading, _winners(file.read()))
        except (OSError, RefereeError):
            return None

    def summaries(self, skip: int = 0, most: int | None = None) -> list[Summary]:
        return list(filter(None, map(self.summary, self.numbers()[skip:][:most])))

    def save_picture(self, number: int, at_ns: int, jpeg: bytes) -> None:
        with suppress(OSError):
            path = self.picture(number, at_ns)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(jpeg)

    def delete(self, number: int) -> None:
        self.journal(number).unlink()
        shutil.rmtree(self.picture(number, 0).parent, ignore_errors=True)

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
