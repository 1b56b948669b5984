"""A reaction test against the lamps, which ends with an offer of handicaps."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from referee.core.units import in_ms, ms, seconds
from referee.notation.house_rules import parse_rule
from referee.runtime import handicaps
from referee.runtime.announcer import Announcer
from referee.runtime.phases.phase import Phase, Request, ToLobby
from referee.runtime.ports import Clock
from referee.runtime.storage import Storage
from referee.wording.phrases import Say, ToSeat, number

BRIEFING_NS = seconds(4.5)
"""As long as it takes to say."""
GAPS_MS, LIT_MS = (1700, 3200), 700
"""The shortest gap outlasts the slowest reaction that counts, and the rest cannot be foreseen."""


class WarmUp(Phase):
    name = "warm-up"

    def __init__(
        self,
        seats: Sequence[str],
        clock: Clock,
        announcer: Announcer,
        storage: Storage,
        rng: Random,
    ) -> None:
        self._seats, self._clock, self._announcer = tuple(seats), clock, announcer
        self._storage, self._rng = storage, rng
        self._reactions_ms: dict[str, dict[int, float]] = defaultdict(dict)
        self._round, self._cue_ns, self._next_ns = 0, 0, clock.now_ns + BRIEFING_NS

    def enter(self) -> None:
        self._announcer.light([])
        self._announcer.say(Say.WARM_UP, at_once=True)

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        if self._round and seat in self._seats and at_ns > self._cue_ns:
            self._reactions_ms[seat].setdefault(self._round, in_ms(at_ns - self._cue_ns))

    def _offer(self) -> None:
        reactions_ms = {seat: [*each.values()] for seat, each in self._reactions_ms.items()}
        self.handicaps_on_offer = handicaps.handicaps_ms(reactions_ms)
        given = [
            part
            for seat, each in self.handicaps_on_offer.items()
            if each
            for part in (ToSeat.NAME.of(seat), *number(each), Say.MILLISECONDS)
        ]
        self._announcer.say(*given, Say.WARMED_UP)

    def on_tick(self) -> None:
        now_ns = self._clock.now_ns
        if self.handicaps_on_offer is not None or now_ns < self._next_ns:
            return
        if self._round == handicaps.ROUNDS:
            self._offer()
            return
        self._round, self._cue_ns = self._round + 1, now_ns
        self._next_ns = now_ns + ms(self._rng.uniform(*GAPS_MS))
        self._announcer.light(self._seats, LIT_MS)

    def _use(self, handicaps_ms: dict[str, int]) -> Request:
        choices = self._storage.memory.last
        others = [rule for rule in choices.rules if parse_rule(rule).name != "handicap"]
        choices.rules = others + [
            f"handicap {seat} {each}" for seat, each in handicaps_ms.items() if each
        ]
        self._storage.remember()
        return ToLobby()

    def on_hold(self, seat: str, pressed_ns: int) -> Request | None:
        return None if self.handicaps_on_offer is None else self._use(self.handicaps_on_offer)

    def on_umpire_tap(self) -> Request:
        return ToLobby() if self.handicaps_on_offer is None else self._use({})
