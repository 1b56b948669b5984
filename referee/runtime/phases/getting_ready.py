"""What the senses must learn before a game: where the piles go, and where each voice comes from."""

from collections.abc import Sequence

from referee.core.inputs import MIDDLE, Sense
from referee.core.setup import Setup
from referee.core.units import seconds
from referee.runtime.announcer import Announcer
from referee.runtime.ears import Placed
from referee.runtime.phases.phase import GetReady, Phase, Request, ToLobby
from referee.runtime.ports import Clock
from referee.runtime.roll_caller import RollCaller
from referee.runtime.senses import Senses
from referee.runtime.setups import by_buttons
from referee.vision.table_model import Piles
from referee.wording.phrases import Say, ToSeat

FINDING_THE_MAT_NS = seconds(1.5)
"""The camera looks for it once a second."""
PICKING_UP_NS, REACH_AGAIN_NS = seconds(4), seconds(16)
"""Each is the time to hear the request and act on it, by a guess."""


class _GettingReady(Phase):
    def __init__(self, setup: Setup, clock: Clock, announcer: Announcer, senses: Senses) -> None:
        self._setup, self._clock, self._announcer, self._senses = setup, clock, announcer, senses
        self._since_ns = clock.now_ns

    def on_umpire_hold(self) -> Request:
        return ToLobby()


class LearningThePlaces(Phase):
    """With no mat, one card laid at each place in turn shows the camera where the piles go."""

    name = "teaching"
    _asked_for: str | None = None
    _done_ns: int | None = None

    def __init__(
        self,
        piles: Sequence[str],
        then: Request,
        clock: Clock,
        announcer: Announcer,
        senses: Senses,
    ) -> None:
        self._piles, self._then, self._since_ns = piles, then, clock.now_ns
        self._clock, self._announcer, self._senses = clock, announcer, senses

    def on_umpire_hold(self) -> Request:
        return ToLobby()

    def on_tick(self) -> Request | None:
        now_ns, eyes = self._clock.now_ns, self._senses.eyes
        missing = self._senses.places_to_learn(self._piles)
        if not missing:
            if self._asked_for and self._done_ns is None:
                self._done_ns = now_ns
                self._announcer.say(Say.PLACES_KNOWN, at_once=True)
            waited = self._done_ns is None or now_ns > self._done_ns + PICKING_UP_NS
            return self._then if waited else None
        pile = missing[0]
        if eyes and pile != self._asked_for and now_ns > self._since_ns + FINDING_THE_MAT_NS:
            self._asked_for = pile
            eyes.learn(pile)
            self._announcer.light([pile])
            self._announcer.say(
                Say.LAY_MIDDLE if pile == MIDDLE else ToSeat.LAY.of(pile), at_once=True
            )
        return None

    def leave(self) -> None:
        if self._senses.eyes:
            self._senses.eyes.learn(None)


class ReachingIn(_GettingReady):
    """With no mat, each player's arm shows the camera where they sit."""

    name = "reaching-in"
    _asked_for: str | None = None

    def enter(self) -> None:
        if self._senses.eyes:
            self._senses.eyes.watch(Piles((MIDDLE,), slaps=True))

    def on_tick(self) -> Request | None:
        missing, eyes = self._senses.places_to_learn(self._setup.seats), self._senses.eyes
        now_ns = self._clock.now_ns
        if not (missing and eyes):
            return GetReady(self._setup)
        again = now_ns > self._since_ns + REACH_AGAIN_NS
        if missing[0] != self._asked_for or again:
            thanks = [Say.THANK_YOU] * bool(self._asked_for and not again)
            self._asked_for, self._since_ns = missing[0], now_ns
            eyes.learn(missing[0])
            self._announcer.light(missing[:1])
            self._announcer.say(*thanks, ToSeat.REACH_IN.of(missing[0]), at_once=True)
        return None

    def on_umpire_tap(self) -> Request:
        return GetReady(by_buttons(self._setup))

    def leave(self) -> None:
        if self._senses.eyes:
            self._senses.eyes.learn(None)
            self._senses.eyes.watch(None)


class OpeningTheMicrophone(_GettingReady):
    """Until its first sound comes, there is no telling whether it is an array."""

    name = "roll-call"

    def on_tick(self) -> Request | None:
        known = self._senses.listening.channels or not self._senses.works(Sense.MICROPHONE)
        return GetReady(self._setup) if known else None


class RollCall(_GettingReady):
    name = "roll-call"

    def enter(self) -> None:
        self._roll = RollCaller(self._setup.seats, self._clock, self._announcer, self._senses)
        self._roll.begin()

    def leave(self) -> None:
        if self._senses.ears:
            self._senses.ears.listen_for(())

    def on_placed(self, placed: Placed) -> Request | None:
        self._roll.on_placed(placed)
        return GetReady(self._setup) if self._roll.done else None

    def on_umpire_tap(self) -> Request:
        return GetReady(by_buttons(self._setup))

    def on_tick(self) -> Request | None:
        if not self._senses.works(Sense.MICROPHONE):
            return GetReady(self._setup)
        self._roll.ask_again_if_due()
        return None
