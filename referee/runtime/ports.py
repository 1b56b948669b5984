"""What the game loop needs from devices, and what they may send it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from referee.core.inputs import Sense
from referee.wording.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class Edge:
    button: str
    at_ns: int
    down: bool


@dataclass(frozen=True, slots=True)
class DownFromTheStart:
    """A button was already down when the box started, so nobody was seen to press it."""

    button: str
    at_ns: int


@dataclass
class Clock:
    """The time of the event in hand, which only the box sets."""

    now_ns: int


@dataclass(frozen=True, slots=True)
class SenseStatus:
    """A sense has started or stopped working."""

    sense: Sense
    trouble: str | None


class Speaker(Protocol):
    volume: float

    def say(self, phrases: Sequence[str], *, at_once: bool) -> None:
        """Returns at once. ``at_once`` cuts off whatever is being said."""

    def was_speaking(self, at_ns: int) -> bool: ...


class Silent:
    volume = 1.0

    def say(self, phrases: Sequence[str], *, at_once: bool) -> None:
        pass

    def was_speaking(self, at_ns: int) -> bool:
        return False


def _ignore(*_: object) -> None:
    pass


@dataclass
class Outputs:
    light: Callable[[frozenset[str]], None] = _ignore
    speaker: Speaker = field(default_factory=Silent)
    verdict_listeners: list[Callable[[Verdict], None]] = field(default_factory=list)
    on_foretold: Callable[[Verdict], None] = _ignore
    on_notice: Callable[[str], None] = _ignore
    shut_down: Callable[[], None] = _ignore
    start_again: Callable[[], None] | None = None
    """With the devices as they are now chosen. None where there are no real ones."""
