"""What a game does when the ears say that they cannot be trusted.

In a room too noisy for the count, it says so, once. When the seats' directions no longer hold, it
pauses, calls the roll again and resumes. Players who resume first are not asked twice, and every
shout is then put to the table.
"""

from collections.abc import Callable

from referee.core.inputs import Input, Pause, Resume, Sense
from referee.core.units import seconds
from referee.runtime.announcer import Announcer
from referee.runtime.ears import Placed
from referee.runtime.live_game import LiveGame
from referee.runtime.ports import Clock
from referee.runtime.roll_caller import RollCaller
from referee.runtime.senses import Senses
from referee.runtime.setups import voices_claim
from referee.wording.phrases import Say

STALE = "The shouts do not fit the roll call. Has the microphone moved?"
SETTLES_NS = seconds(1)
"""For the judge to rule on the shout that showed the trouble, which a pause would void."""


class Earshot:
    def __init__(
        self, game: LiveGame, clock: Clock, announcer: Announcer, senses: Senses, *, live: bool
    ) -> None:
        """A recording is not ``live``, and cannot answer a roll call."""
        self._game, self._clock, self._announcer, self._senses = game, clock, announcer, senses
        self._live = live
        self._said_too_noisy = False
        self._roll_due_ns: int | None = None
        self._roll: RollCaller | None = None
        self._pause_asked = self._declined = False

    @property
    def _seats_are_lost(self) -> bool:
        state, listening = self._game.state, self._senses.listening
        return (
            voices_claim(state.setup)
            and self._senses.works(Sense.MICROPHONE)
            and listening.is_an_array
            and not set(state.table.seats) <= listening.seats
        )

    def check(self, tell_the_judge: Callable[[Input], None]) -> None:
        too_noisy, lost = self._senses.listening.too_noisy, self._seats_are_lost
        phrases = [] if self._said_too_noisy else [Say.TOO_NOISY]
        self._announcer.warn("noise", Say.TOO_NOISY if too_noisy else None, *phrases)
        self._said_too_noisy |= too_noisy
        self._announcer.warn("seats", STALE if lost else None)
        table, now_ns = self._game.table, self._clock.now_ns
        if self._roll:
            if table.pause:
                self._roll.ask_again_if_due()
            else:
                self._declined = True
                self._listen_to_the_game()
        elif not lost:
            self._roll_due_ns, self._pause_asked, self._declined = None, False, False
        elif not self._live or self._declined or table.over or table.asking:
            self._roll_due_ns = None
        elif table.pause:
            self._roll = RollCaller(table.seats, self._clock, self._announcer, self._senses)
            self._roll.begin()
        elif self._roll_due_ns is None:
            self._roll_due_ns = now_ns + SETTLES_NS
        elif now_ns > self._roll_due_ns and not (
            self._pause_asked or self._announcer.was_speaking(now_ns)
        ):
            self._pause_asked = True
            tell_the_judge(Pause(now_ns))

    def on_placed(self, placed: Placed) -> Resume | None:
        """Play resumes after the last seat, unless it was the table that paused it."""
        if self._roll:
            self._roll.on_placed(placed)
        if not (self._roll and self._roll.done):
            return None
        self._listen_to_the_game()
        return Resume(self._clock.now_ns) if self._pause_asked else None

    def _listen_to_the_game(self) -> None:
        self._roll = None
        self._announcer.light([])
        if self._senses.ears:
            self._senses.ears.follow(self._game.state.setup)
