"""The box listens for its own voice, which is the only way to know that a speaker is really there."""

from collections.abc import Sequence

import numpy as np

from referee.core.units import ms
from referee.hearing.sound import Block

LOUDER_BY_DB = 6
"""A guess. A speaker on the same table is usually far more than this above a quiet room."""
LATE_BY_NS = ms(150)


def rose(blocks: Sequence[Block], from_ns: int, until_ns: int) -> bool:
    """Whether it was plainly louder between these times than it had been before them."""
    before = [block.level_db for block in blocks if block.end_ns <= from_ns]
    during = [block.level_db for block in blocks if from_ns <= block.at_ns <= until_ns + LATE_BY_NS]
    return bool(
        before and during and np.percentile(during, 85) > np.percentile(before, 85) + LOUDER_BY_DB
    )
