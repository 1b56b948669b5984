"""A first game's lesson: the rules, a few guided turns, and a practice slap."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice

from referee.core.house_rules import ClaimBy
from referee.core.inputs import Flip, Input
from referee.core.setup import Setup
from referee.core.units import seconds
from referee.rules import GAMES
from referee.runtime.announcer import Announcer
from referee.runtime.phases.phase import Phase, Request, ToLobby
from referee.runtime.ports import Clock
from referee.runtime.senses import Senses
from referee.runtime.setups import piles_of
from referee.wording.lessons import LESSONS, Guide
from referee.wording.phrases import Say, ToSeat

GUIDED_TURNS, PRACTICE_TRIES = 3, 2
BREATH_NS, FINDING_CARDS_NS, A_TURN_NS, A_SLAP_NS = seconds(1), seconds(5), seconds(4), seconds(3)
"""Each is counted from when the box stops talking."""

Wait = tuple[int, Callable[[], bool]]
"""How long at most, and what ends it sooner."""


def _never() -> bool:
    return False


class Lesson(Phase):
    name = "lesson"

    def __init__(self, setup: Setup, clock: Clock, announcer: Announcer, senses: Senses) -> None:
        self._setup, self._clock, self._announcer, self._senses = setup, clock, announcer, senses
        self._game = GAMES[setup.game]
        self._cards_seen, self._presses_ns = 0, dict[str, int]()
        self._steps = self._teach()
        self._wait: Wait | None = None
        self._quiet_ns = clock.now_ns

    def _guided_turns(self) -> Iterator[Wait]:
        say, game = self._announcer.say, self._game
        calls = self._setup.rules.pack.count
        for turn, seat in enumerate(islice(cycle(self._setup.seats), GUIDED_TURNS)):
            seen = self._cards_seen
            self._announcer.light([seat])
            call = [Guide.AND_SAY, calls[turn % len(calls)].word] * game.counted
            say((ToSeat.TRY_YOUR_OWN if game.own_piles else ToSeat.TRY_A_CARD).of(seat), *call)
            yield A_TURN_NS, lambda seen=seen: self._cards_seen > seen  # type: ignore[misc]
            if self._cards_seen > seen:
                say(Guide.THATS_IT)
        self._announcer.light([])

    def _practice_slap(self) -> Iterator[Wait]:
        say, seats, last = self._announcer.say, self._setup.seats, self._game.last_collects
        say(Guide.PRACTISE)
        for tries_left in reversed(range(PRACTICE_TRIES)):
            yield 2 * BREATH_NS, _never
            self._presses_ns.clear()
            self._announcer.light(seats)
            say(Say.SNAP)
            yield A_SLAP_NS, lambda: len(self._presses_ns) == len(seats)
            self._announcer.light([])
            if self._presses_ns:
                never_ns = self._clock.now_ns
                seat = (max if last else min)(
                    seats, key=lambda each: self._presses_ns.get(each, never_ns)
                )
                self._announcer.light([seat], 2000)
                was = ToSeat.WAS_LAST if last else ToSeat.WAS_FIRST
                say(was.of(seat), Guide.WOULD_PICK_UP if last else Guide.WOULD_TAKE)
                return
            say(*[Guide.NOBODY] * bool(tries_left))

    def _teach(self) -> Iterator[Wait]:
        say = self._announcer.say
        say(*LESSONS[self._setup.game], at_once=True)
        yield BREATH_NS, _never
        say(Guide.LETS_TRY)
        yield FINDING_CARDS_NS, _never
        yield from self._guided_turns()
        yield from self._practice_slap()
        yield BREATH_NS, _never
        say(*[Guide.ON_THE_PILE] * (self._setup.rules.claim is ClaimBy.HANDS), Guide.READY)
        yield BREATH_NS, _never

    def enter(self) -> None:
        if self._senses.eyes and self._setup.rules.camera:
            self._senses.eyes.watch(piles_of(self._setup))
        self._announcer.light([])
        self._wait = next(self._steps)

    def leave(self) -> None:
        if self._senses.eyes:
            self._senses.eyes.watch(None)

    def on_input(self, item: Input) -> None:
        self._cards_seen += isinstance(item, Flip)

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        if seat in self._setup.seats:
            self._presses_ns.setdefault(seat, at_ns)

    def on_umpire_tap(self) -> Request:
        return ToLobby()

    on_umpire_hold = on_umpire_tap

    def on_tick(self) -> Request | None:
        now_ns = self._clock.now_ns
        if self._announcer.was_speaking(now_ns):
            self._quiet_ns = now_ns
        elif self._wait and (now_ns > self._quiet_ns + self._wait[0] or self._wait[1]()):
            self._wait, self._quiet_ns = next(self._steps, None), now_ns
        return None if self._wait else ToLobby()
