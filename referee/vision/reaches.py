"""One hand, followed from frame to frame, and the moments at which it arrived somewhere.

A hand arrives when a movement towards the pile ends, whether it then rests or turns back. What it came
for is decided later. Thresholds were set by tracing simulated and photographic films, and are untried
at a real table.
"""

import cmath
from collections import deque
from dataclasses import dataclass, field
from itertools import pairwise

from referee.core.units import FRAME_NS, NS_PER_MS, ms
from referee.vision.hands import PX_PER_MM, Hand

SETTING_OFF_M_S, STILL_M_S, STILL_SHARE = 0.3, 0.1, 0.2
"""A hand has stopped when it is under the second, or under that share of its top speed: it may slide on."""
TURNED_BACK_MM, LEAVING_M_S = 12, 0.6
"""More than the fingertips of a still hand seem to wander."""
SAME_ARM_RAD, FASTEST_M_S = 0.3, 5.5
EASING = 0.6
"""What is left of a movement, to this power, falls evenly. It is 1 for a dead stop and 0.5 for a soft one."""
NEARLY_THERE_MM = 4
UNSEEN_NS = ms(35)
DEAD_STOP_M_S = (2.0, 0.05)
"""A hand that is over the first and then under the second has hit something, and is timed within a frame."""
DEAD_STOP_FRAMES, EASED_NS = 0.8, ms(70)
"""Any other may have eased in, slid or bounced, which makes its time less sure by the second."""
FEWEST_CELLS_EVER = 10
"""Where two hands meet, a few cells can agree on a way between theirs."""
LAST_STRETCH_NS = ms(180)
"""A slap is still fast this close to its end. A hand that tidies the pile has slowed down by then."""


@dataclass(frozen=True)
class Moment:
    at_ns: int
    hand: Hand
    speed_m_s: float


@dataclass(eq=False)
class Arrival:
    reach: "Reach"
    at_ns: int
    step_ns: int
    """Between the frames around it."""
    unsure_ns: int
    """For a landing that was crept up to, or was not seen."""
    stopped: Moment
    top_speed_m_s: float
    came_mm: float
    showing: dict["Reach", complex] = field(default_factory=dict)
    """Where it crosses each other hand: the cells seen of this one, and (imaginary) of the other."""

    @property
    def since(self) -> list[Moment]:
        return [each for each in self.reach.moments if each.at_ns >= self.stopped.at_ns]

    @property
    def stopped_dead(self) -> bool:
        after = self.since[1:3]
        still = len(after) == 2 and all(each.speed_m_s < DEAD_STOP_M_S[1] for each in after)
        return still and self.top_speed_m_s > DEAD_STOP_M_S[0] and self.unsure_ns < UNSEEN_NS

    @property
    def resolution_ns(self) -> int:
        if self.stopped_dead:
            return round(DEAD_STOP_FRAMES * self.step_ns)
        return self.step_ns + self.unsure_ns + EASED_NS


def _landing_ns(flight: list[Moment]) -> int:
    """Between two frames, from how much of the movement was left in those before."""
    left_mm = [sum(later.hand.moved_mm for later in flight[n + 1 :]) for n in range(len(flight))]
    last = max((n for n, each in enumerate(left_mm) if each > NEARLY_THERE_MM), default=None)
    if last is None:
        return flight[0].at_ns - FRAME_NS // 2
    left, before = left_mm[last] ** EASING, (left_mm[last] + flight[last].hand.moved_mm) ** EASING
    frames = min(1.0, left / max(before - left, 1e-6))
    return flight[last].at_ns + round(frames * (flight[last + 1].at_ns - flight[last].at_ns))


class Reach:
    def __init__(self) -> None:
        self.moments: deque[Moment] = deque(maxlen=40)
        self.way = 0j
        """To the shoulder. It is steadier than any one frame's."""
        self.flight: list[Moment] = []
        """The movement towards the pile that is under way."""
        self.landed = False
        """On the pile."""
        self.accounted_for = False
        """It has been reported, or has laid a card."""
        self.arrived: Arrival | None = None
        """Most lately."""
        self._frame_ns = FRAME_NS

    @property
    def last(self) -> Moment:
        return self.moments[-1]

    @property
    def is_a_scrap(self) -> bool:
        return all(len(each.hand.cells) < FEWEST_CELLS_EVER for each in self.moments)

    def misfit(self, hand: Hand, at_ns: int) -> float:
        """Under 1 if this can be where it has got to. Hands go along their arms far more than across."""
        last = self.last
        step_mm = (hand.tip - last.hand.tip) / hand.way / PX_PER_MM
        moving = max(hand.moved_mm, last.hand.moved_mm)
        along_mm = min(50 + 3 * moving, 50 + FASTEST_M_S * (at_ns - last.at_ns) / NS_PER_MS)
        return max(
            abs(cmath.phase(hand.way / self.way)) / SAME_ARM_RAD,
            abs(step_mm.real) / along_mm,
            abs(step_mm.imag) / (45 + moving / 2),
        )

    def add(self, hand: Hand, at_ns: int, frame_ns: int) -> Arrival | None:
        moment = Moment(at_ns, hand, hand.moved_mm * NS_PER_MS / frame_ns)
        forward_mm = hand.past_mm(self.last.hand.tip).real if self.moments else hand.moved_mm
        self.moments.append(moment)
        recent = (each.hand for each in list(self.moments)[-6:])
        self.way = cmath.rect(1, cmath.phase(sum(each.way * len(each.cells) for each in recent)))
        self._frame_ns = frame_ns
        if forward_mm < -TURNED_BACK_MM and moment.speed_m_s > LEAVING_M_S:
            self.landed = self.accounted_for = False
        if not self.flight:
            self.flight = [moment] * (moment.speed_m_s > SETTING_OFF_M_S and forward_mm > 0)
            return None
        top_speed_m_s = max(each.speed_m_s for each in self.flight)
        turned_back = forward_mm < -TURNED_BACK_MM
        if not turned_back:
            self.flight.append(moment)
            if moment.speed_m_s > max(STILL_M_S, STILL_SHARE * top_speed_m_s):
                return None
        return self.arrive()

    def arrive(self, *, unseen: bool = False) -> Arrival:
        """``unseen``: it went under other hands before it had stopped."""
        flight, self.flight = self.flight, []
        stopped = flight[-1]
        # A landing that fell in a gap, or that was eased into, is timed less finely.
        gaps_ns = [later.at_ns - earlier.at_ns for earlier, later in pairwise(flight[-3:])]
        ending = (each for each in flight if each.at_ns > stopped.at_ns - LAST_STRETCH_NS)
        top_speed_m_s = max(each.speed_m_s for each in ending)
        creeping = sum(each.speed_m_s < top_speed_m_s / 4 for each in flight[-4:-1])
        step_ns, unsure_ns = max([self._frame_ns, *gaps_ns]), ms(6) * creeping + UNSEEN_NS * unseen
        # A hand that others uncover seems to move too, but its fingertips get no further.
        advance_mm = stopped.hand.past_mm(flight[0].hand.tip).real + flight[0].hand.moved_mm
        came_mm = min(advance_mm, sum(each.hand.moved_mm for each in flight))
        at_ns = stopped.at_ns + self._frame_ns // 2 if unseen else _landing_ns(flight)
        self.arrived = Arrival(self, at_ns, step_ns, unsure_ns, stopped, top_speed_m_s, came_mm)
        return self.arrived
