"""What every phase can be told, and what it can ask for next.

A phase is given only what it uses, and knows of no other. To move on, a handler returns a request,
and ``Phases`` leaves the old phase and enters the new.
"""

from dataclasses import dataclass

from referee.core.inputs import Input, Seen
from referee.core.setup import Setup
from referee.runtime.ears import Placed
from referee.runtime.live_game import LiveGame
from referee.vision.framing import Image


@dataclass(frozen=True)
class ToLobby:
    pass


@dataclass(frozen=True)
class ToWarmUp:
    pass


@dataclass(frozen=True)
class ToLesson:
    pass


@dataclass(frozen=True)
class TeachAPack:
    name: str
    with_ranks: bool = False
    retake: int | None = None
    """The place in the pack of the one card to look at again."""


@dataclass(frozen=True)
class ToTheParty:
    """To whatever comes next in it."""


@dataclass(frozen=True)
class GetReady:
    """Start a game, or whatever must be learnt before it."""

    setup: Setup


@dataclass(frozen=True)
class Start:
    """Start a game at once, as a recording needs."""

    setup: Setup


@dataclass(frozen=True)
class Offer:
    game_number: int


@dataclass(frozen=True)
class CarryOn:
    game_number: int


Request = (
    ToLobby | ToWarmUp | ToLesson | TeachAPack | ToTheParty | GetReady | Start | Offer | CarryOn
)


class Phase:
    """This one does nothing, and is the box's phase before it wakes and after it closes."""

    name = ""
    has_a_menu = False
    checked_in: tuple[str, ...] = ()
    game: LiveGame | None = None
    handicaps_on_offer: dict[str, int] | None = None

    @property
    def has_more_ranks(self) -> bool:
        """Whether a pack is being dealt rank by rank, and this rank is not the last."""
        return False

    @property
    def unfinished_game(self) -> LiveGame | None:
        return self.game if self.game and not self.game.table.over else None

    def enter(self) -> None:
        pass

    def leave(self) -> None:
        pass

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        pass

    def on_hold(self, seat: str, pressed_ns: int) -> Request | None:
        return None

    def on_stuck(self, seat: str, at_ns: int) -> None:
        pass

    def on_umpire_tap(self) -> Request | None:
        return None

    def on_umpire_double_tap(self) -> Request | None:
        return None

    def on_umpire_hold(self) -> Request | None:
        return None

    def on_input(self, item: Input) -> None:
        pass

    def on_crop(self, seen: Seen, crop: Image) -> None:
        """A picture of the card that the next input is about."""

    def on_placed(self, placed: Placed) -> Request | None:
        return None

    def on_tick(self) -> Request | None:
        return None
