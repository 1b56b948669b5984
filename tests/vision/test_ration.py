"""Which frames the tracker looks at."""

import numpy as np
import pytest

from referee.core.units import FRAME_NS, ms
from referee.vision.layout import Frame
from referee.vision.ration import Ration

PIXELS = np.zeros((2, 2, 3), np.uint8)


def looks_of(ration, *, card_coming=False, only_hands=False):
    frames = (Frame(ms(1200) + number * FRAME_NS, PIXELS) for number in range(12))
    allowed = (
        ration.allows_a_look(
            frame, FRAME_NS, card_coming=card_coming, only_hands_move=lambda: only_hands
        )
        for frame in frames
    )
    return "".join("L" if each else "." for each in allowed)


@pytest.mark.parametrize(
    ("turn_ms", "one_pile", "card_coming", "looks"),
    [
        (900, False, False, "L..L..L.LLLL"),
        (350, False, False, "L." + "L" * 10),
        (900, True, False, "L" * 12),
        (900, False, True, "L" * 12),
    ],
    ids=["lull", "rapid play", "shared pile", "another card"],
)
def test_frames_are_skipped_unseen_only_while_a_hand_leaves_its_own_pile(
    turn_ms, one_pile, card_coming, looks
):
    ration = Ration(one_pile=one_pile)
    for reveal_ns in (ms(1000 - turn_ms), ms(1000)):
        ration.note_a_flip(reveal_ns, reveal_ns + ms(200))
    assert looks_of(ration, card_coming=card_coming) == looks


@pytest.mark.parametrize(("one_pile", "looks"), [(False, "L......L...."), (True, "L" * 12)])
def test_hands_alone_are_still_looked_at_now_and_then(one_pile, looks):
    assert looks_of(Ration(one_pile=one_pile), only_hands=True) == looks
