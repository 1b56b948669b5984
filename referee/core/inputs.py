"""Everything that the judge can be told. Each input carries the time at which it happened."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from referee.core.cards import Kind, Rank

MIDDLE = "middle"
"""The name of the shared pile, or of the pool. Every other pile has its seat's name."""


class Sense(StrEnum):
    BUTTONS = "buttons"
    CAMERA = "camera"
    MICROPHONE = "microphone"


@dataclass(frozen=True)
class Input:
    at_ns: int
    source: ClassVar[Sense] = Sense.BUTTONS
    """The sense whose progress vouches for this kind. The table's own commands go with buttons."""


@dataclass(frozen=True)
class Progress(Input):
    """A sense has reported all that happened up to this time."""

    sense: Sense


@dataclass(frozen=True)
class SenseLost(Input):
    sense: Sense


@dataclass(frozen=True)
class SenseBack(Input):
    sense: Sense


@dataclass(frozen=True)
class Seen(Input):
    source: ClassVar[Sense] = Sense.CAMERA
    pile: str


@dataclass(frozen=True)
class Flip(Seen):
    """A card is played. The time is its reveal."""

    rank: Kind | None
    """None if it could not be read."""
    seat: str | None = None
    """None if the camera cannot tell, as on a shared pile."""
    blur_ns: int = 0
    """How far out the reveal time may be."""
    arm: str | None = None
    """On a shared pile, the seat in whose direction the arm that laid it leads."""
    gap: bool = False
    """Something came just before it that may have been another card."""
    like: tuple[Kind, ...] = ()
    """The pictures that the camera cannot tell from this one."""
    other_suit: bool = False
    """Cards of its rank lie on the table, and by its suit it is surely none of them."""


@dataclass(frozen=True)
class Showing(Seen):
    """This card is on top, though nobody has just played it."""

    rank: Kind | None


@dataclass(frozen=True)
class Cleared(Seen):
    """The pile's place is empty."""


@dataclass(frozen=True)
class Blocked(Seen):
    """The camera cannot vouch for the pile, until the next report about it."""


@dataclass(frozen=True)
class InView(Seen):
    """The camera can vouch for the pile again, and its top card is the one that it was."""


@dataclass(frozen=True)
class Press(Input):
    seat: str
    resolution_ns: int = 0
    """The smallest gap between presses that this input can tell apart."""


MOST_SEATS_APART = 5
"""At a fuller table, a hand can pass for its neighbour's, and its sleeve for the table."""


@dataclass(frozen=True)
class Slap(Press):
    """A bare hand lands on the shared pile. It has no seat if its arm could lead to either of two."""

    source: ClassVar[Sense] = Sense.CAMERA
    on: tuple[str, ...] = ()
    under: tuple[str, ...] = ()
    """The seats whose hands it plainly lies on, and under."""
    plain: bool = True
    """False if it came gently or only reached the pile's edge, so that it may be no slap at all."""
    away: tuple[str, ...] = ()
    """The seats that plainly had no arm out just then."""


@dataclass(frozen=True)
class Dart(Input):
    """A bare hand shot towards the shared pile, and was pulled back."""

    source: ClassVar[Sense] = Sense.CAMERA
    seat: str


@dataclass(frozen=True)
class Held(Input):
    """A button has stayed down, so its seat cannot press until it is released."""

    seat: str


@dataclass(frozen=True)
class Released(Input):
    """A button that was held has come up."""

    seat: str


@dataclass(frozen=True)
class Stuck(Input):
    """A button has been held for too long, or is chattering."""

    seat: str


@dataclass(frozen=True)
class Call(Input):
    source: ClassVar[Sense] = Sense.MICROPHONE
    word: str
    seat: str | None = None


@dataclass(frozen=True)
class Cue(Input):
    """The lamps light for a slap-off."""


@dataclass(frozen=True)
class Correction(Input):
    """The table tells the referee something."""

    about: str = field(default="", kw_only=True)
    """What the umpire was looking at, as ``judge.subjects`` names it. Empty means whatever is newest."""


@dataclass(frozen=True)
class Undo(Correction):
    pass


@dataclass(frozen=True)
class Answer(Correction):
    """Settles an ``unsure``, or overrules the last verdict: a seat, or one of its choices."""

    choice: str


@dataclass(frozen=True)
class CorrectCard(Correction):
    pile: str
    rank: Rank


@dataclass(frozen=True)
class Flinch(Correction):
    seat: str


@dataclass(frozen=True)
class Recount(Correction):
    stacks: tuple[tuple[str, int], ...]
    """Seats with the face-down cards that each really holds."""
    due: str | None = None
    """Whose turn it really is."""


@dataclass(frozen=True)
class Leave(Correction):
    seat: str


@dataclass(frozen=True)
class Pause(Correction):
    tidying: bool = False
    """The cards are about to be laid out again, so what the camera sees is not play."""


@dataclass(frozen=True)
class Resume(Correction):
    pass


@dataclass(frozen=True)
class StartClock(Correction):
    """The table agrees to finish against the clock."""


@dataclass(frozen=True)
class NameWinner(Correction):
    """The table ends the game."""

    seat: str


@dataclass(frozen=True)
class PutCameraAside(Correction):
    """For the rest of the game."""


@dataclass(frozen=True)
class Begin(Input):
    """The table has been told to start. With no camera, the clock runs from here."""


@dataclass(frozen=True)
class PowerCut(Input):
    """The referee stopped here without warning, so what was still open cannot be judged."""


@dataclass(frozen=True)
class JudgeFailed(Input):
    """The judge raised an error here. All that was under way is dropped, so that it cannot again."""
