"""Asks each seat in turn to shout, until the ears know where they all are."""

from collections.abc import Sequence

from referee.core.units import seconds
from referee.runtime.announcer import Announcer
from referee.runtime.ears import Placed
from referee.runtime.ports import Clock
from referee.runtime.senses import Senses
from referee.wording.phrases import Say, ToSeat

ASK_AGAIN_NS = seconds(8)
"""The time to hear the request and act on it, by a guess."""


class RollCaller:
    def __init__(
        self, seats: Sequence[str], clock: Clock, announcer: Announcer, senses: Senses
    ) -> None:
        self._clock, self._announcer, self._senses = clock, announcer, senses
        self._waiting_for, self._asked_ns = list(seats), clock.now_ns

    @property
    def done(self) -> bool:
        return not self._waiting_for

    def begin(self) -> None:
        if self._senses.ears:
            self._senses.ears.forget_the_seats()
        self._announcer.say(Say.ROLL_CALL, at_once=True)
        self._ask()

    def _listen(self) -> None:
        if self._senses.ears:
            self._senses.ears.learn(self._waiting_for[0])

    def _ask(self) -> None:
        self._asked_ns = self._clock.now_ns
        self._announcer.light(self._waiting_for[:1])
        self._announcer.say(ToSeat.SHOUT.of(self._waiting_for[0]))
        self._listen()

    def on_placed(self, placed: Placed) -> None:
        """If this is the shout that was asked for, the next seat is asked."""
        if [placed.seat] != self._waiting_for[:1]:
            return
        if self._announcer.was_speaking(placed.at_ns):  # It was the box's own "snap".
            self._listen()
            return
        if self._senses.recorder:
            self._senses.recorder.keep_shout(placed.seat, placed.shout)
        del self._waiting_for[0]
        if self._waiting_for:
            self._ask()

    def ask_again_if_due(self) -> None:
        now_ns = self._clock.now_ns
        if now_ns > self._asked_ns + ASK_AGAIN_NS and not self._announcer.was_speaking(now_ns):
            self._ask()
