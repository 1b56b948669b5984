"""What a check found, and the test of time stamps that every device's check shares."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from referee.core.units import NS_PER_S, in_ms
from referee.errors import RefereeError


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str

    def __str__(self) -> str:
        return f"{'ok  ' if self.ok else 'FAIL'}  {self.check:<16} {self.detail}"


def found(check: str, test: Callable[[], str]) -> Finding:
    try:
        return Finding(check, True, test())
    except RefereeError as error:
        return Finding(check, False, str(error))
    except Exception as error:  # noqa: BLE001 - a driver's own failure is just what is being looked for
        return Finding(
            check, False, f"It failed with {error!r}. Check its cable, and run the installer again."
        )


def lateness_of(at_ns: int) -> str:
    late_ns = time.monotonic_ns() - at_ns
    if abs(late_ns) >= NS_PER_S:
        raise RefereeError(
            f"Its stamps are {late_ns / NS_PER_S:.1f} s from the clock. "
            "Close other programs, and try again."
        )
    return f"stamps {in_ms(late_ns):.0f} ms behind the clock"
