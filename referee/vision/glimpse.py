"""One sight of a face, and whether it is plainly one.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

from typing import NamedTuple

from referee.vision.pose import Pose

PLAIN_HEAT, PLAIN_PALENESS = 0.5, 0.85
"""Nineteen in twenty faces in flight are over both, and as many backs are under the second."""
UNMISTAKABLE_HEAT = 0.62
"""Backs and cloths stay under this. It is needed for a court, which is mostly ink too."""
PLAIN_NEWNESS = 0.22
"""A patterned cloth, or the corner of a card under a hand, gives less."""
NEW_FACE = 0.38
"""A card that lands squarely on another under a hand gives 0.4 to 0.6."""


class Glimpse(NamedTuple):
    """An uncovered face, in one frame."""

    at_ns: int
    pose: Pose
    heat: float
    hidden: float
    """The share of it that is under arms."""
    new: float
    """The share of it that is a face, and is not as remembered."""
    pale: float
    """How white its paler parts are, against the last card's. A back is mostly ink."""
    arm_way: complex
    """Towards the shoulder of whatever arm is on it."""

    @property
    def plain(self) -> bool:
        like_a_face = self.heat > PLAIN_HEAT and self.pale > PLAIN_PALENESS
        return self.new > PLAIN_NEWNESS and (like_a_face or self.heat > UNMISTAKABLE_HEAT)

    @property
    def is_new_where_it_shows(self) -> bool:
        return self.new > NEW_FACE * (1 - self.hidden)
