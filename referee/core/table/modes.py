"""What a table is doing. It is always in exactly one of these modes."""

from dataclasses import dataclass

from referee.core.facts import Doubt, Question, Stoppage


@dataclass(frozen=True, slots=True)
class Playing:
    pass


@dataclass(frozen=True, slots=True)
class Asking:
    """No card moves until the table answers, or plays on."""

    question: Question

    @property
    def doubt(self) -> Doubt:
        return self.question.doubt


@dataclass(frozen=True, slots=True)
class SlapOff:
    seats: tuple[str, ...]
    opened_ns: int
    match_turn: int
    late_until_ns: int = 0
    """Where these seats never pressed: until when a press is a slow slap, and not an early one."""


@dataclass(frozen=True, slots=True)
class Over:
    pass


Activity = Playing | Asking | SlapOff | Over


@dataclass(frozen=True, slots=True)
class Paused:
    since_ns: int
    why: Stoppage
    then: Activity
    """What carries on afterwards."""


Mode = Activity | Paused
