"""``referee.log``: the box's warnings and faults, kept where its own user can read them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

LARGEST_BYTES = 256 * 1024


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """The box has its own warning for a disk that refuses."""


@contextmanager
def kept_in(path: Path) -> Iterator[Callable[[str], None]]:
    """Gives a way to add a line that is not to be printed too."""
    file = _LogFile(path, maxBytes=LARGEST_BYTES, backupCount=1, encoding="utf-8", delay=True)
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.root.addHandler(file)

    def add(line: str) -> None:
        file.handle(logging.makeLogRecord({"msg": line}))

    try:
        yield add
    finally:
        logging.root.removeHandler(file)
        with suppress(OSError):
            file.close()


def read(path: Path) -> str:
    text = ""
    for part in (path.with_name(f"{path.name}.1"), path):
        with suppress(OSError):
            text += part.read_text(encoding="utf-8", errors="replace")
    return text
