"""Which lamps are lit at any moment. A press looks the same whether or not it was on a match."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from referee.core.facts import Outcome
from referee.core.units import ms
from referee.wording.verdicts import Verdict

PRESS_NS = ms(150)
CHASE_NS, CHASE_STEP_NS = ms(1500), ms(100)
FOR_GOOD_NS = 2**62


@dataclass(frozen=True)
class _Show:
    seats: frozenset[str]
    from_ns: int
    until_ns: int
    blink_ns: int
    chased: tuple[str, ...] = ()
    """First a light runs round these seats."""


class LampCues:
    def __init__(self) -> None:
        self._pressed_ns: dict[str, int] = {}
        self._show = _Show(frozenset(), 0, 0, 0)

    def press(self, seat: str, now_ns: int) -> None:
        self._pressed_ns[seat] = now_ns

    def show(
        self, seats: Collection[str], now_ns: int, for_ms: float | None = None, blink_ms: float = 0
    ) -> None:
        self._show = _Show(
            frozenset(seats),
            now_ns,
            now_ns + (FOR_GOOD_NS if for_ms is None else ms(for_ms)),
            ms(blink_ms),
        )

    def verdict(self, verdict: Verdict, everyone: Collection[str], now_ns: int) -> None:
        match verdict.outcome:
            case Outcome.SNAP | Outcome.TAKES | Outcome.ORDER if verdict.player:
                self.show([verdict.player], now_ns, for_ms=2000)
            case Outcome.FALSE_SNAP if verdict.player:
                payers = self._show.seats if self._show.from_ns == now_ns else frozenset()
                self.show(payers | {verdict.player}, now_ns, for_ms=2000, blink_ms=170)
            case Outcome.TIE:
                self.show(verdict.seats, now_ns, for_ms=600)
            case Outcome.UNSURE:
                self.show(everyone, now_ns, for_ms=4000, blink_ms=500)
            case Outcome.GAME_OVER:
                self.show(verdict.winners, now_ns, for_ms=7500, blink_ms=300)
                self._show = replace(
                    self._show, chased=tuple(verdict.cards) * bool(verdict.winners)
                )
            case Outcome.PAUSED:
                self.show(verdict.seats or everyone, now_ns, blink_ms=1000)
            case Outcome.RESUMED | Outcome.UNDO | Outcome.CORRECTION:
                self.show([], now_ns)

    def lit(self, now_ns: int) -> frozenset[str]:
        show = self._show
        if show.chased and now_ns < show.from_ns + CHASE_NS:
            return frozenset(
                [show.chased[(now_ns - show.from_ns) // CHASE_STEP_NS % len(show.chased)]]
            )
        on = now_ns < show.until_ns and (
            not show.blink_ns or (now_ns - show.from_ns) // show.blink_ns % 2 == 0
        )
        pressed = {
            seat
            for seat, at_ns in self._pressed_ns.items()
            if show.from_ns < at_ns > now_ns - PRESS_NS
        }
        return frozenset(pressed | (show.seats if on else set()))
