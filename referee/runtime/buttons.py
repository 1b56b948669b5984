"""From raw edges to presses and gestures.

A press is timed by its first edge after a quiet release, whichever way the driver says that edge
went, and is confirmed by how long the line then stays low. So bounce moves no time, and a spike on
a long lead is no press.

Every gesture starts with a press, so a button that is down from the start makes none until it has
come up.
"""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

from referee.core.house_rules import HouseRules
from referee.core.units import ms, seconds
from referee.home.pins import UMPIRE
from referee.runtime.ports import DownFromTheStart, Edge

LOW_TO_CONFIRM_NS = ms(3)
SPIKE_ENDS_NS = ms(10)
QUIET_RELEASE_NS = ms(20)
"""Microswitches bounce for up to about 5 ms, and the quickest tap is down for about 30."""
HOLD_NS = ms(900)
NEXT_TAP_NS = ms(350)
"""A slap is well under the first, and a double tap within the second."""
SHUT_DOWN_NS = seconds(5)
"""Far longer than a hold to pause, and apart from the ``stuck`` rule."""
CHATTER_PRESSES, CHATTER_EDGES = 14, 400
"""Either of these within a second is more than a hand can do."""


class Touch(Enum):
    PRESS = auto()
    TAP = auto()
    DOUBLE_TAP = auto()
    TRIPLE_TAP = auto()
    HOLD = auto()
    LONG_HOLD = auto()
    RELEASE = auto()
    """Of a button that was held."""
    JAMMED = auto()
    """It is chattering, or was down from the start."""


TAPS = (Touch.TAP, Touch.DOUBLE_TAP, Touch.TRIPLE_TAP)


@dataclass(frozen=True, slots=True)
class Gesture:
    button: str
    touch: Touch
    at_ns: int


@dataclass
class _Line:
    down: bool = False
    edge_ns: int = 0
    first_ns: int | None = None
    """The first edge of the press in hand, confirmed or not."""
    low_ns: int = 0
    stage: Touch | None = None
    taps: int = 0
    chattering: bool = False
    presses_ns: deque[int] = field(default_factory=lambda: deque(maxlen=CHATTER_PRESSES))
    edges_ns: deque[int] = field(default_factory=lambda: deque(maxlen=CHATTER_EDGES))


def _too_many(times_ns: deque[int]) -> bool:
    return len(times_ns) == times_ns.maxlen and times_ns[-1] - times_ns[0] < seconds(1)


class Debouncer:
    stuck_after_ns = ms(HouseRules.stuck_ms)
    """A seat's long hold. Each game sets its own."""

    def __init__(self) -> None:
        self._lines: dict[str, _Line] = {}

    @property
    def jammed(self) -> list[str]:
        return [
            name
            for name, line in self._lines.items()
            if line.stage in (Touch.LONG_HOLD, Touch.JAMMED) or line.chattering
        ]

    @property
    def held(self) -> list[str]:
        return [name for name, line in self._lines.items() if line.stage not in (None, Touch.PRESS)]

    def reported_ns(self, known_ns: int) -> int:
        """Every press that began by this time has been given."""
        open_ns = (
            line.first_ns - 1
            for line in self._lines.values()
            if line.first_ns is not None and not line.stage
        )
        return max(min([known_ns, *open_ns]), known_ns - 10 * QUIET_RELEASE_NS)

    def edge(self, edge: Edge | DownFromTheStart) -> list[Gesture]:
        if isinstance(edge, DownFromTheStart):
            self._lines[edge.button] = _Line(True, edge.at_ns, edge.at_ns, stage=Touch.JAMMED)
            return [Gesture(edge.button, Touch.JAMMED, edge.at_ns)]
        line = self._lines.setdefault(edge.button, _Line())
        gestures = self._catch_up(edge.button, line, edge.at_ns)
        if line.first_ns is None:
            line.first_ns, line.low_ns = edge.at_ns, 0
        elif line.down:
            line.low_ns += max(0, edge.at_ns - line.edge_ns)
        line.down, line.edge_ns = edge.down, edge.at_ns
        line.edges_ns.append(edge.at_ns)
        if not line.chattering and (_too_many(line.edges_ns) or _too_many(line.presses_ns)):
            line.chattering = True
            gestures.append(Gesture(edge.button, Touch.JAMMED, edge.at_ns))
        return gestures

    def until(self, known_ns: int) -> list[Gesture]:
        """No edge before this time is still to come."""
        return [
            gesture
            for name, line in self._lines.items()
            for gesture in self._catch_up(name, line, known_ns)
        ]

    def _catch_up(self, name: str, line: _Line, now_ns: int) -> list[Gesture]:
        steady_ns, touches = now_ns - line.edge_ns, []
        if line.first_ns is None:
            if line.taps and steady_ns > NEXT_TAP_NS:
                touches.append((TAPS[min(line.taps, len(TAPS)) - 1], now_ns))
                line.taps = 0
            if line.chattering and steady_ns > seconds(1):
                line.chattering = False
                line.presses_ns.clear()
        elif line.stage is None and line.low_ns + line.down * steady_ns >= LOW_TO_CONFIRM_NS:
            line.stage = Touch.PRESS
            line.presses_ns.append(line.first_ns)
            touches.append((Touch.PRESS, line.first_ns))
        if line.first_ns is not None and line.down:
            for stage, next_stage, held_ns in (
                (Touch.PRESS, Touch.HOLD, HOLD_NS),
                (
                    Touch.HOLD,
                    Touch.LONG_HOLD,
                    SHUT_DOWN_NS if name == UMPIRE else self.stuck_after_ns,
                ),
            ):
                if line.stage is stage and now_ns - line.first_ns >= held_ns:
                    line.stage, line.taps = next_stage, 0
                    touches.append((next_stage, now_ns))
        elif line.first_ns is not None and steady_ns >= (
            QUIET_RELEASE_NS if line.stage else SPIKE_ENDS_NS
        ):
            line.taps += line.stage is Touch.PRESS
            touches += [(Touch.RELEASE, now_ns)] * (line.stage not in (None, Touch.PRESS))
            line.first_ns = line.stage = None
        return [
            Gesture(name, touch, at_ns)
            for touch, at_ns in touches
            if touch is Touch.RELEASE or not line.chattering
        ]
