"""What the box says when play goes on."""

import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Dart, Flip, Pause, Resume, Slap
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.judge.step import begin, run_until, step
from referee.notation.house_rules import house_rules
from referee.wording.phrases import Say, ToSeat
from referee.wording.speech import announcement

TOO_CLOSE = [Slap(ms(1400), "red", ms(33)), Slap(ms(1410), "blue", ms(33))]


@pytest.mark.parametrize(
    ("rank", "hands", "phrase"),
    [
        (Rank.ACE, TOO_CLOSE, Say.THAT_WAS_A_SNAP),
        (Rank.FOUR, [Dart(ms(1500), "blue")], ToSeat.FLINCHED.of("blue")),
    ],
)
def test_an_open_question_is_asked_again_in_the_same_words(rank, hands, phrase):
    state = begin(Setup("irish", ("red", "blue"), house_rules(["claim hands"]), watched=True))
    for item in [Flip(seconds(1), MIDDLE, rank), *hands, Pause(seconds(5)), Resume(seconds(6))]:
        state, _ = step(state, item)
    asked, _, resumed = map(announcement, run_until(state, seconds(7))[1])
    assert phrase in asked
    assert resumed == asked
