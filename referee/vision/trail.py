"""A face that no card on the table explains, followed from frame to frame until something does.

Its trail says whether it flew in and when it first showed, and its readings say what it is.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from referee.core.units import ms
from referee.vision.framing import Floats, as_floats
from referee.vision.overhead import CARD_PX
from referee.vision.pose import Pose
from referee.vision.recogniser import Reading

FRAME_NS = ms(33)
FASTEST_PX, SLOW_PX = 0.42 * CARD_PX, 0.1 * CARD_PX
"""In a frame's time. The first is 1.1 m/s, and under the second a card is sharp enough to read."""
LOST_AFTER_NS = ms(150)
LANDED_BY_NS = ms(450)
FLIGHT_PX = 0.22 * CARD_PX
"""More than a pose wanders as fingers cross a card, or than a slap shifts it."""
TILTED = 0.82
TURNING_NS = ms(105)
"""From edge-on to flat. The face then slides for about as long again."""
PLAIN_HEAT = 0.5


class Glimpse(NamedTuple):
    at_ns: int
    pose: Pose
    heat: float


@dataclass(eq=False)
class Trail:
    glimpses: list[Glimpse]
    unseen_ns: int
    """For how long before the first glimpse nobody was looking."""
    from_a_card: bool
    """It began where a known card lay, so that card may just have been pushed."""
    there_at_the_start: bool = False
    readings: list[Reading] = field(default_factory=list)
    read_ns: int = 0
    read_pose: Pose | None = None
    """Where the reader last put it, which is truer than the network's pose."""
    holders: Counter[str] = field(default_factory=Counter)
    """The seats whose arms were at it as it came."""

    @property
    def first(self) -> Glimpse:
        return self.glimpses[0]

    @property
    def last(self) -> Glimpse:
        return self.glimpses[-1]

    @property
    def pose(self) -> Pose:
        close = self.read_pose and self.read_pose.is_near(self.last.pose)
        return self.read_pose if self.read_pose and close else self.last.pose

    @property
    def speed_px(self) -> float:
        """In a frame's time. A face that has been seen only once may be going at any speed."""
        if len(self.glimpses) < 2:
            return FASTEST_PX
        before, last = self.glimpses[-2:]
        return last.pose.distance_px(before.pose) * FRAME_NS / (last.at_ns - before.at_ns)

    @property
    def at_rest(self) -> bool:
        return self.speed_px < SLOW_PX

    def is_on_its_way(self, now_ns: int) -> bool:
        return now_ns - self.last.at_ns < LOST_AFTER_NS and (
            not self.at_rest or now_ns - self.first.at_ns < LANDED_BY_NS / 2
        )

    def could_lead_to(self, glimpse: Glimpse) -> bool:
        last = self.last
        if not self.is_on_its_way(glimpse.at_ns):
            return last.pose.is_near(glimpse.pose, slack=1.5)
        frames = min(2.2, (glimpse.at_ns - last.at_ns) / FRAME_NS)
        # A tilted card can look wider than it is long, so its turn says nothing.
        turned = last.pose.flatness > TILTED and last.pose.twist_deg(glimpse.pose) > 40
        return not turned and last.pose.distance_px(glimpse.pose) < FASTEST_PX * (frames + 0.3)

    @property
    def way_in(self) -> complex:
        """From where it is back to where it first showed."""
        return self.first.pose.centre - self.last.pose.centre

    @property
    def moved(self) -> bool:
        return abs(self.way_in) > FLIGHT_PX

    @property
    def turned_over(self) -> bool:
        """It was tilted, and then flatter. No card that is only pushed does that."""
        flattest = max(each.pose.flatness for each in self.glimpses)
        return abs(self.way_in) > FLIGHT_PX / 2 and self.first.pose.flatness < TILTED * min(
            1.1, flattest
        )

    @property
    def flew(self) -> bool:
        return self.turned_over or (self.moved and not self.from_a_card)

    @property
    def plain_glimpses(self) -> int:
        return sum(each.heat > PLAIN_HEAT for each in self.glimpses)

    @property
    def reveal_ns(self) -> int:
        """The face showed before the network could find it: the flatter it was by then, the longer."""
        if self.first.pose.flatness < TILTED:
            return self.first.at_ns - round(TURNING_NS * self.first.pose.flatness * 0.7)
        return self.first.at_ns - (TURNING_NS * 3 // 4 if self.moved else TURNING_NS * 5 // 4)

    @property
    def blur_ns(self) -> int:
        return self.unseen_ns + FRAME_NS * (1 if self.flew else 5)

    @property
    def sure_readings(self) -> list[Reading]:
        """Those of the rank that it has read as, unless another rank is nearly as well supported."""
        sure = [reading for reading in self.readings if reading.sure]
        if not sure:
            return []
        ((rank, count),) = Counter(reading.rank for reading in sure).most_common(1)
        return (
            [each for each in sure if each.rank is rank] if count > 3 * (len(sure) - count) else []
        )

    @property
    def suit_chances(self) -> Floats:
        return as_floats(np.mean([reading.suit_chances for reading in self.sure_readings], axis=0))
