"""The box's dealings with its operating system: systemd, and being the only copy."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from referee.errors import RefereeError
from referee.files import replace_file
from referee.home import board

SHUTDOWN_REQUEST, PAGE_PORT = "shutdown", "port"


class AlreadyRunningError(RefereeError):
    pass


class Watchdog:
    """Fed from the game loop itself, so systemd restarts the box if that loop ever stops."""

    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        self._fed_s: float | None = None

    def feed(self) -> None:
        if not self._address or (self._fed_s is not None and time.monotonic() - self._fed_s < 1):
            return
        message = b"READY=1\nWATCHDOG=1" if self._fed_s is None else b"WATCHDOG=1"
        self._fed_s = time.monotonic()
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.setblocking(False)
            line.sendto(
                message, "\0" + self._address[1:] if self._address[0] == "@" else self._address
            )


def ask_to_power_off() -> None:
    """The service has no privileges. A path unit watches for this file, and does the rest."""
    if folder := os.environ.get("RUNTIME_DIRECTORY"):
        (Path(folder) / SHUTDOWN_REQUEST).touch()


def tell_the_screen(port: int) -> None:
    """The browser on the Pi's own screen runs as another user, who cannot read the settings."""
    if folder := os.environ.get("RUNTIME_DIRECTORY"):
        with suppress(OSError):
            replace_file(Path(folder) / PAGE_PORT, f"{port}\n")


def start_again() -> None:
    """Under systemd it is enough to return and exit, and the new start then has its full time."""
    if "NOTIFY_SOCKET" not in os.environ:
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])  # noqa: S606


def own_addresses() -> list[str]:
    """For phones that cannot find a ``.local`` name. Only Linux's ``hostname`` gives them."""
    try:
        listed = subprocess.run(
            ["hostname", "-I"], capture_output=True, text=True, timeout=2, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return [address for address in listed.stdout.split() if ":" not in address]


def for_any_phone(address: str) -> str:
    """In numbers on a Pi, as they are just now. A laptop has several, and only its name is sure."""
    numbers = own_addresses() if board.pi_model() else []
    return f"http://{numbers[0]}:{urlsplit(address).port}/" if numbers else address


@contextmanager
def only_copy(folder: Path) -> Iterator[None]:
    """Two copies must not share one folder of games. The lock dies with its process."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder if folder.is_dir() else tempfile.gettempdir(), os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AlreadyRunningError(
                f"Another referee is already running with {folder}. Close it, or on the box run "
                "'sudo systemctl stop snap-referee'."
            ) from None
        yield
    finally:
        os.close(handle)
