"""Appends to a journal. A disk that is full or read-only never stops the game."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from referee.core.inputs import Input, Sense
from referee.files import sync_folder
from referee.journal.format import Json, input_json, line, verdict_json
from referee.wording.verdicts import Verdict

MOST_UNSAVED_BYTES = 32 * 2**20


class JournalWriter:
    """Lines that the disk refuses are kept and tried again, so the file never has a hole in it."""

    def __init__(
        self,
        path: Path,
        first: Json,
        on_trouble: Callable[[OSError | None], None],
        sound_bytes: int = 0,
    ) -> None:
        self.path, self._on_trouble = path, on_trouble
        self._saved_bytes, self._unsaved = sound_bytes, bytearray()
        self._handle: int | None = None
        self._in_trouble = False
        self._reported_ns: Mapping[Sense, int] = {}
        self._unsaved += b"\n" * bool(sound_bytes)  # The last sound line may have lost its end.
        self._append([first], durably=True)

    def _progress(self, reported_ns: Mapping[Sense, int]) -> list[Json]:
        changed, self._reported_ns = reported_ns != self._reported_ns, reported_ns
        return [{"reported_ns": dict(reported_ns)}] * changed

    def write_input(self, item: Input, reported_ns: Mapping[Sense, int]) -> None:
        self._append([*self._progress(reported_ns), input_json(item)], durably=False)

    def write_verdicts(self, verdicts: Sequence[Verdict], reported_ns: Mapping[Sense, int]) -> None:
        """Returns once they are on the disk itself, or the disk has refused them."""
        self._append([*self._progress(reported_ns), *map(verdict_json, verdicts)], durably=True)

    def _open(self) -> int:
        if self._handle is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._handle = os.open(
                self.path,
                os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0),
                0o666,
            )
            os.ftruncate(self._handle, self._saved_bytes)
            sync_folder(self.path.parent)
        return self._handle

    def _append(self, records: Sequence[Json], *, durably: bool) -> None:
        if len(self._unsaved) > MOST_UNSAVED_BYTES:
            return
        self._unsaved += "".join(map(line, records)).encode()
        try:
            handle = self._open()
            while self._unsaved:
                written = os.write(handle, self._unsaved)
                self._saved_bytes += written
                del self._unsaved[:written]
            if durably:
                os.fsync(handle)
        except OSError as error:
            self.close()
            if not self._in_trouble:
                self._on_trouble(error)
            self._in_trouble = True
        else:
            if self._in_trouble:
                self._on_trouble(None)
            self._in_trouble = False

    @property
    def all_saved(self) -> bool:
        return not (self._unsaved or self._in_trouble)

    def finish(self) -> None:
        """Give the disk a last chance to take what it refused."""
        self._append([], durably=True)
        self.close()

    def close(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            with suppress(OSError):
                os.close(handle)
