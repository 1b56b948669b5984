"""What the judge returns, and what the table may answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from referee.core.cards import Kind, Rank
from referee.core.facts import Fact, Move, Outcome, Pattern, Result
from referee.core.table import Card, Turn

YES, NO = "yes", "no"
WAS_SNAP, NO_SNAP, PLAY_ON = "snap", "no-snap", "play-on"
"""Answers, besides a seat. ``yes`` and ``no`` stand for the natural one of a question's choices."""


@dataclass(frozen=True)
class Match:
    piles: tuple[str, ...]
    pattern: Pattern | None
    """None unless it is sure."""
    turn: Turn
    made_by: Card
    """The newest card in it."""

    @property
    def sure(self) -> bool:
        return self.pattern is not None


class Means(Enum):
    WAS_A_SNAP = auto()
    ONLY_THE_READ_CARDS = auto()
    MATCHES_THAT_PILE = auto()
    TAKES_IT = auto()
    PICKS_UP = auto()
    TOOK_THEM = auto()
    SNAPPED_FALSELY = auto()
    SLAPPED_FIRST = auto()
    PAYS = auto()
    FLINCHED = auto()
    WINS = auto()
    GAME_IS_OVER = auto()
    GAME_GOES_ON = auto()
    PLAY_ON = auto()


@dataclass(frozen=True)
class Choice:
    """One answer that the table may give, with all that the judge needs to act on it."""

    means: Means
    seat: str = ""
    piles: tuple[str, ...] = ()
    match: Match | None = None
    result: Result | None = None


PLAY_ON_CHOICE = {PLAY_ON: Choice(Means.PLAY_ON)}


@dataclass(frozen=True)
class ShownCard:
    pile: str
    rank: Kind | None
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
    pattern: Pattern | None = None
    by_hands: bool = False
    """The camera timed these, to about a frame."""
    case_ns: int | None = None
    """When the matter arose. A verdict shares this with whatever later overrules or undoes it."""


@dataclass(frozen=True)
class Ruling:
    fact: Fact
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
    choices: Mapping[str, Choice] = field(default_factory=dict)
    replaces: bool = False
    """Whether this overrules the race before it."""
    evidence: Evidence = field(default_factory=Evidence)
    points: Mapping[str, int] = field(default_factory=dict)
    """Empty unless the game is played by buttons alone."""

    @property
    def outcome(self) -> Outcome:
        return self.fact.outcome
