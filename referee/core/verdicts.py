"""What the referee announces."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from referee.core.cards import Rank


class Outcome(StrEnum):
    SNAP = "snap"
    FALSE_SNAP = "false-snap"
    TIE = "tie"
    UNSURE = "unsure"
    GAME_OVER = "game-over"
    ORDER = "order"
    """Who pressed when, with no camera to say whether it was a snap."""
    TAKES = "takes"
    """Cards change hands without a race."""
    CALL = "call"
    """The referee calls for a player who has no cards."""
    OUT = "out"
    TAKE_BACK = "take-back"
    WARNING = "warning"
    SHUFFLE = "shuffle"
    CLOCK_OFFER = "clock-offer"
    CORRECTION = "correction"
    UNDO = "undo"
    PAUSED = "paused"
    RESUMED = "resumed"


RACE_OUTCOMES = frozenset(
    {Outcome.SNAP, Outcome.FALSE_SNAP, Outcome.TIE, Outcome.UNSURE, Outcome.ORDER}
)

YES, NO = "yes", "no"
WAS_SNAP, NO_SNAP, PLAY_ON = "snap", "no-snap", "play-on"
"""Answers, besides a seat. ``yes`` and ``no`` stand for the natural one of a question's choices."""


@dataclass(frozen=True)
class Move:
    """Real cards that go from one place to another."""

    count: int
    source: str
    target: str


@dataclass(frozen=True)
class ShownCard:
    pile: str
    rank: Rank | None
    at_ns: int


@dataclass(frozen=True)
class Evidence:
    """What a photo finish shows. Press times are as captured, before handicaps."""

    presses_ns: Mapping[str, int] = field(default_factory=dict)
    reveal_ns: int | None = None
    call: Rank | None = None
    call_ns: int | None = None
    cards: tuple[ShownCard, ...] = ()
    slap_off: bool = False


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    at_ns: int
    cards: Mapping[str, int]
    middle: int
    player: str | None = None
    order: tuple[str, ...] = ()
    margin_ms: float | None = None
    seats: tuple[str, ...] = ()
    """Who it concerns, where nobody wins or pays: those in a tie, or the seat that is out."""
    winners: tuple[str, ...] = ()
    losers: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    choices: Mapping[str, str] = field(default_factory=dict)
    """The answers that an ``unsure`` takes, each with its meaning."""
    topic: str = ""
    """A short fixed name for the question or the warning, or the word that the referee calls."""
    replaces: bool = False
    """Whether this overrules the race before it."""
    evidence: Evidence = field(default_factory=Evidence)
