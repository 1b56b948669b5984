"""Bouncing switches on gpiozero's mock pins, stamped with the simulation's clock as a kernel would."""

import heapq
from collections.abc import Mapping
from random import Random

from gpiozero.pins.mock import MockFactory, MockPin

from referee.core.units import NS_PER_S, ms


class _StampedPin(MockPin):  # type: ignore[misc]
    def drive_at(self, at_ns: int, *, low: bool) -> None:
        if self._change_state(not low) and self.when_changed:
            self._last_change = at_ns / NS_PER_S
            self._call_when_changed()

    def _change_state(self, value: bool) -> bool:
        self.states.clear()  # The mock would otherwise remember every change for ever.
        return bool(super()._change_state(value))


class Switches:
    def __init__(self, buttons: Mapping[str, int], lamps: Mapping[str, int], rng: Random) -> None:
        self.factory = MockFactory(pin_class=_StampedPin)
        self._buttons = {name: self.factory.pin(bcm) for name, bcm in buttons.items()}
        self._lamps = {name: self.factory.pin(bcm) for name, bcm in lamps.items()}
        self._rng = rng
        self._edges: list[tuple[int, str, bool]] = []
        self._down_ns = dict.fromkeys(buttons, range(0))

    def _bounce(self, button: str, at_ns: int, *, low: bool) -> None:
        bounces = sorted(self._rng.uniform(0.3, 5) for _ in range(2 * self._rng.randint(0, 3)))
        for place, after_ms in enumerate([0, *bounces]):
            heapq.heappush(self._edges, (at_ns + ms(after_ms), button, low == (place % 2 == 0)))

    def press(self, button: str, at_ns: int, for_ms: float | None = None) -> None:
        if at_ns in self._down_ns[button]:  # A switch that is already closed gives no edge.
            return
        self._bounce(button, at_ns, low=True)
        released_ns = at_ns + ms(for_ms or self._rng.uniform(30, 220))
        self._bounce(button, released_ns, low=False)
        self._down_ns[button] = range(at_ns, released_ns)

    def until(self, now_ns: int) -> None:
        while self._edges and self._edges[0][0] <= now_ns:
            at_ns, button, low = heapq.heappop(self._edges)
            self._buttons[button].drive_at(at_ns, low=low)

    @property
    def lit(self) -> frozenset[str]:
        return frozenset(name for name, pin in self._lamps.items() if pin.state)
