"""Which frames the tracker looks at."""

from itertools import pairwise

import numpy as np
import pytest

from referee.core.units import FRAME_NS, ms
from referee.vision.layout import Frame
from referee.vision.ration import Ration

PIXELS = np.zeros((2, 2, 3), np.uint8)


@pytest.mark.parametrize(
    ("turn_ms", "one_pile", "card_coming", "skipped"),
    [(900, False, False, 3), (350, False, False, 0), (900, True, False, 0), (900, False, True, 0)],
    ids=["lull", "rapid play", "shared pile", "another card"],
)
def test_frames_are_skipped_only_while_a_hand_leaves_its_own_pile(
    turn_ms, one_pile, card_coming, skipped
):
    ration = Ration(one_pile=one_pile)
    for reveal_ns in (ms(1000 - turn_ms), ms(1000)):
        ration.note_a_flip(reveal_ns, reveal_ns + ms(200))
    frames = (Frame(ms(1200) + number * FRAME_NS, PIXELS) for number in range(20))
    looks = [ration.allows_a_look(each, FRAME_NS, card_coming=card_coming) for each in frames]
    assert looks.count(False) == skipped
    assert all(this or that for this, that in pairwise(looks))
