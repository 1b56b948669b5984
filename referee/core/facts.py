"""Why the judge rules as it does. Each ruling carries one of these facts, and ``wording`` says it.

A fact holds only what is particular to its kind. Who it concerns, the margin and the cards to move
are in the ruling itself.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import ClassVar

from referee.core.cards import Kind, Rank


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


class Spot(Enum):
    MIDDLE = auto()
    ASTRAY = auto()
    """With whoever picked them up, unseen."""
    STACK = auto()
    PILE = auto()


@dataclass(frozen=True, slots=True)
class Place:
    spot: Spot
    seat: str = ""


@dataclass(frozen=True, slots=True)
class Move:
    """Real cards that go from one place to another."""

    count: int
    source: Place
    target: Place


class Likeness(StrEnum):
    ON_ITS_CALL = auto()
    PAIR = auto()
    SANDWICH = auto()
    TOP_BOTTOM = auto()
    TENS = auto()
    RUN = auto()
    MARRIAGE = auto()
    ALWAYS = auto()
    JACK = auto()
    EQUAL_TOPS = auto()


@dataclass(frozen=True, slots=True)
class Pattern:
    """What makes a match, with the ranks in it from the lowest card up."""

    likeness: Likeness
    ranks: tuple[Kind, ...]


@dataclass(frozen=True)
class Fact:
    outcome: ClassVar[Outcome]


class How(Enum):
    """How a race came to pick its player."""

    FIRST = auto()
    SHOUTED_FIRST = auto()
    LAST = auto()
    NEVER_SLAPPED = auto()
    NAMED_BY_THE_TABLE = auto()
    BEFORE_THE_LAMPS = auto()
    WAITED_FOR_THE_LAMPS = auto()
    SLOWEST = auto()
    FASTEST = auto()
    FEWEST_CARDS = auto()
    ALONE_IN_THE_SLAP_OFF = auto()


@dataclass(frozen=True)
class Snap(Fact):
    outcome = Outcome.SNAP
    how: How
    collects: bool
    """The cards are a penalty, and not a prize."""
    count: int | None
    """None where the camera missed the match, so that only the players know the piles."""
    pattern: Pattern | None


class Mistake(Enum):
    CALLED = auto()
    SLAPPED = auto()
    FLINCHED = auto()
    NAMED_BY_THE_TABLE = auto()


class Forfeit(Enum):
    PICKS_UP = auto()
    PILE_TO_POOL = auto()
    CARD_TO_POOL = auto()
    CARD_UNDER_PILE = auto()
    CARD_TO_PLAYER = auto()
    NO_CARD = auto()
    UNSEEN_PILE = auto()
    UNSEEN_FORFEIT = auto()
    NOBODY_TO_PAY = auto()


@dataclass(frozen=True, slots=True)
class Cost:
    forfeit: Forfeit
    count: int = 0
    to: str = ""


@dataclass(frozen=True)
class FalseSnap(Fact):
    outcome = Outcome.FALSE_SNAP
    mistake: Mistake
    cost: Cost


class AfterATie(Enum):
    SLAP_OFF = auto()
    POOL = auto()
    PILE_STAYS = auto()


@dataclass(frozen=True)
class Tie(Fact):
    outcome = Outcome.TIE
    then: AfterATie
    pressed: bool
    """False where they tie by all failing to."""


class Doubt(Enum):
    WHO_SHOUTED_FIRST = auto()
    SHOUT_WITHOUT_A_PRESS = auto()
    WHO_SLAPPED_FIRST = auto()
    WHOSE_HAND_WAS_FIRST = auto()
    WHOSE_HAND_WAS_LAST = auto()
    FLINCH = auto()
    WHO_PICKED_UP = auto()
    WHO_WON_THE_CHALLENGE = auto()
    BUTTON_HELD_DOWN = auto()
    HELD_DOWN_MAY_BE_FIRST = auto()
    WHICH_PILE = auto()
    COUNT = auto()
    UNCLEAR_CARD = auto()
    ALIKE = auto()
    MISSED_CARD = auto()
    MOST_OF_THE_TABLE = auto()
    FEW_SLAPPED = auto()
    WHO_WON = auto()
    FALSE_SHOUT = auto()
    WORD_NOT_HEARD = auto()
    WRONG_CALL = auto()
    WRONG_TURN = auto()
    GAME_OVER = auto()

    @property
    def asks_who(self) -> bool:
        return self in _ANSWERED_BY_A_SEAT


_ANSWERED_BY_A_SEAT = frozenset(
    {
        Doubt.WHO_SHOUTED_FIRST,
        Doubt.SHOUT_WITHOUT_A_PRESS,
        Doubt.WHO_SLAPPED_FIRST,
        Doubt.WHOSE_HAND_WAS_FIRST,
        Doubt.WHOSE_HAND_WAS_LAST,
        Doubt.WHO_PICKED_UP,
        Doubt.WHO_WON_THE_CHALLENGE,
        Doubt.BUTTON_HELD_DOWN,
        Doubt.HELD_DOWN_MAY_BE_FIRST,
        Doubt.WHICH_PILE,
        Doubt.WHO_WON,
    }
)


@dataclass(frozen=True)
class Question(Fact):
    outcome = Outcome.UNSURE
    doubt: Doubt
    about: tuple[str, ...] = ()
    expected: str | None = None
    heard: str | None = None
    """Calls, where the doubt is over one."""


class EndedBy(Enum):
    LAST_ONE_IN = auto()
    OUT_TOGETHER = auto()
    TIME = auto()
    TIME_ON_POINTS = auto()
    POINTS = auto()
    NAMED_BY_THE_TABLE = auto()
    DRAW = auto()
    FIRST_OUT = auto()
    ONE_MORE_SNAP = auto()
    LAST_LEFT = auto()
    LOSER_HAS_THE_PACK = auto()
    WINNER_HAS_THE_PACK = auto()


@dataclass(frozen=True)
class Result(Fact):
    outcome = Outcome.GAME_OVER
    winners: tuple[str, ...]
    by: EndedBy


@dataclass(frozen=True)
class PressOrder(Fact):
    """A race with no camera, which is worth a point."""

    outcome = Outcome.ORDER
    last: bool
    how: How


@dataclass(frozen=True)
class Takes(Fact):
    outcome = Outcome.TAKES
    count: int
    won_the_challenge: bool


@dataclass(frozen=True)
class CardlessCall(Fact):
    outcome = Outcome.CALL
    call: Rank | None
    """None in a silent game."""


@dataclass(frozen=True)
class Out(Fact):
    outcome = Outcome.OUT


class TooLate(Enum):
    TIME_IS_UP = auto()
    AFTER_A_FALSE_SNAP = auto()


@dataclass(frozen=True)
class LateCard(Fact):
    outcome = Outcome.TAKE_BACK
    why: TooLate


@dataclass(frozen=True)
class OutOfTurn(Fact):
    outcome = Outcome.TAKE_BACK
    due: str


class Caution(Enum):
    NO_CARDS_YET = auto()
    EARLY_FLINCH = auto()
    CARD_FROM_AN_EMPTY_STACK = auto()
    FORGIVEN = auto()


@dataclass(frozen=True)
class Warned(Fact):
    outcome = Outcome.WARNING
    caution: Caution


class Obstacle(Enum):
    NOTHING_TO_UNDO = auto()
    NOTHING_TO_ANSWER = auto()
    NOT_A_CHOICE = auto()
    NO_CARD_THERE = auto()
    GAME_IS_OVER = auto()
    NOT_PLAYING = auto()
    LAST_PLAYER = auto()
    PLAY_MOVED_ON = auto()


@dataclass(frozen=True)
class Refused(Fact):
    outcome = Outcome.WARNING
    obstacle: Obstacle
    about: tuple[str, ...] = ()
    """The seat that is not playing, or the answers that would do."""


@dataclass(frozen=True)
class Shuffle(Fact):
    outcome = Outcome.SHUFFLE


@dataclass(frozen=True)
class ClockOffer(Fact):
    outcome = Outcome.CLOCK_OFFER


@dataclass(frozen=True)
class Corrected(Fact):
    outcome = Outcome.CORRECTION


@dataclass(frozen=True)
class PlayOn(Corrected):
    pass


@dataclass(frozen=True)
class Overruled(Corrected):
    pass


@dataclass(frozen=True)
class CardCorrected(Corrected):
    rank: Rank


@dataclass(frozen=True)
class Recounted(Corrected):
    new_total: int | None
    """None if the pack is the size that it was."""


@dataclass(frozen=True)
class Left(Corrected):
    seat: str
    counted: bool
    """The referee could see, and so knows how many cards they held."""


@dataclass(frozen=True)
class CameraPutAside(Corrected):
    pass


@dataclass(frozen=True)
class ClockStarted(Corrected):
    clock_s: float


@dataclass(frozen=True)
class Undone(Fact):
    outcome = Outcome.UNDO
    of_a_correction: bool
    verdict: Fact | None = None
    """None for a correction, and where nothing had been decided, as with an open question."""
    about: tuple[str, ...] = ()
    """The seats that won, paid or tied by that verdict."""


class Stoppage(Enum):
    ASKED_FOR = auto()
    TIDYING = auto()
    STUCK_BUTTON = auto()
    NO_BUTTONS = auto()
    POWER_CUT = auto()
    JUDGE_FAILED = auto()

    @property
    def moves_cards(self) -> bool:
        """Whether people are asked to put the cards right, so that what the camera sees is not play."""
        return self in (Stoppage.TIDYING, Stoppage.POWER_CUT, Stoppage.JUDGE_FAILED)


@dataclass(frozen=True)
class Stopped(Fact):
    outcome = Outcome.PAUSED
    why: Stoppage


@dataclass(frozen=True)
class Resumed(Fact):
    outcome = Outcome.RESUMED
    still_asking: Question | None = None
