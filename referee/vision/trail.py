"""The path of a face that is not the known top card, from the first frame that showed it."""

from dataclasses import dataclass

import numpy as np

from referee.core.units import ms
from referee.vision.framing import Corners, Floats
from referee.vision.windows import CARD_PX, CENTRE

REACH_PX = 0.72 * CARD_PX
"""How far from its place's centre a card can rest and still be on the pile."""
AT_REST_PX = 0.05 * CARD_PX
FLIGHT_PX = 0.24 * CARD_PX
BREAKS_NS = ms(150)
SOONEST_NEXT_CARD_NS = ms(330)


def centre_of(corners: Corners) -> Floats:
    return np.asarray(corners.sum(axis=0) / 4)


def distance_px(first: Floats, second: Floats) -> float:
    return float(np.hypot(*(first - second)))


@dataclass
class Trail:
    reveal_ns: int
    corners: Corners
    at_ns: int
    old_top: Floats | None
    """The centre of the card that was on top."""
    first: Floats | None = None
    """Where it was first plain to see. A hand can look faintly like a face."""
    strange_steps: int = 0
    """How many more of its steps looked unlike that card than like it."""
    look: Floats | None = None
    """How it last looked when it was plain to see."""
    plain_early: bool = False
    """A played card is plain to see at once. A card being pushed starts under a hand."""
    changed: bool = False
    steps: int = 1
    moved_px: float = np.inf
    """In the last step."""

    @property
    def centre(self) -> Floats:
        return centre_of(self.corners)

    @property
    def on_the_pile(self) -> bool:
        return distance_px(self.centre, CENTRE) < REACH_PX

    @property
    def at_rest(self) -> bool:
        return self.moved_px < AT_REST_PX

    @property
    def flew_in(self) -> bool:
        """A pushed card moves away from where it lay. A played one comes towards it."""
        if self.first is None:
            return False
        target = CENTRE if self.old_top is None else self.old_top
        nearer_px = distance_px(self.first, target) - distance_px(self.centre, target)
        return nearer_px > 0.6 * FLIGHT_PX

    @property
    def landed(self) -> bool:
        return (
            (self.flew_in or self.strange_steps > 2)
            and self.steps > 1
            and self.on_the_pile
            and self.moved_px < FLIGHT_PX
        )

    def is_broken(self, at_ns: int) -> bool:
        return at_ns - self.at_ns > BREAKS_NS

    def is_overtaken_by(self, corners: Corners, at_ns: int) -> bool:
        """Whether a face that shows after a gap, or far from a card at rest, must be another card."""
        jumped = distance_px(centre_of(corners), self.centre) > FLIGHT_PX
        waited = at_ns - self.reveal_ns > SOONEST_NEXT_CARD_NS
        return waited and (
            jumped or self.landed if self.is_broken(at_ns) else jumped and self.at_rest
        )

    def weigh(self, *, plain: bool, like_old_top: bool | None) -> None:
        """Take what the newest step looked like as evidence of whether, and when, a card came."""
        moved = self.old_top is None or distance_px(self.centre, self.old_top) > FLIGHT_PX / 2
        if plain and self.first is None and (moved or not like_old_top):
            self.first, self.plain_early = self.centre, self.steps <= 4
        self.changed |= moved or not like_old_top
        if not self.changed and self.steps <= 3:  # Still the old card, half hidden.
            self.reveal_ns = self.at_ns
        if plain and like_old_top is not None:
            self.strange_steps += (
                -2 if like_old_top and self.first is not None else not like_old_top
            )

    def extend(self, corners: Corners, at_ns: int) -> None:
        self.moved_px = distance_px(centre_of(corners), self.centre)
        self.corners, self.at_ns, self.steps = corners, at_ns, self.steps + 1
