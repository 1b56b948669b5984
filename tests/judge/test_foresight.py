"""The lamp need not wait for a call or a card that cannot change the verdict."""

from dataclasses import replace

import pytest

from referee.core.cards import COUNT, Rank
from referee.core.inputs import MIDDLE, Call, Flip, Press, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import seconds as s
from referee.judge.foresight import Foresight, look_ahead
from referee.judge.step import begin, step
from referee.notation.house_rules import house_rules

IRISH = Setup("irish", ("red", "blue", "green"), watched=True)
RACE = [Press(s(1.4), "blue"), Press(s(1.45), "green"), Press(s(1.5), "red")]


def waiting_for_the_call(setup, rank, presses):
    state, foresight = begin(setup), Foresight()
    caught_up = [Progress(s(4), sense) for sense in (Sense.BUTTONS, Sense.CAMERA)]
    for item in (
        Progress(s(0.8), Sense.MICROPHONE),
        Flip(s(1), MIDDLE, rank),
        *presses,
        *caught_up,
    ):
        state, rulings = step(state, item)
        assert not rulings
        foresight = look_ahead(foresight, state, item)
    return state, foresight.ruling


@pytest.mark.parametrize("said", COUNT)
def test_what_is_foreseen_is_the_verdict_whatever_was_called(said):
    state, foreseen = waiting_for_the_call(IRISH, Rank.ACE, RACE)
    state, _ = step(state, Call(s(1.03), said.word))
    (ruling,) = step(state, Progress(s(4), Sense.MICROPHONE))[1]
    assert (foreseen.outcome, foreseen.player) == (ruling.outcome, ruling.player) == ("snap", "red")


@pytest.mark.parametrize("covering", [Rank.TWO, Rank.NINE])
def test_what_is_foreseen_is_the_verdict_whatever_card_was_laid_among_the_slaps(covering):
    state, foresight = begin(IRISH), Foresight()
    behind = [Progress(s(1.1), Sense.CAMERA), Progress(s(4), Sense.MICROPHONE)]
    for item in (Flip(s(1), MIDDLE, Rank.ACE), *behind, *RACE, Progress(s(4), Sense.BUTTONS)):
        state, rulings = step(state, item)
        assert not rulings
        foresight = look_ahead(foresight, state, item)
    state, _ = step(state, Flip(s(1.35), MIDDLE, covering))
    ruling, *_ = step(state, Progress(s(4), Sense.CAMERA))[1]
    assert foresight.ruling.player == ruling.player == "red"


@pytest.mark.parametrize(
    ("setup", "rank", "presses"),
    [
        (IRISH, Rank.ACE, RACE[:1]),
        (IRISH, Rank.NINE, RACE),
        (replace(IRISH, rules=house_rules(["strict on"])), Rank.ACE, RACE),
    ],
    ids=["few slaps", "no match", "strict"],
)
def test_nothing_is_foreseen_that_the_call_could_change(setup, rank, presses):
    assert waiting_for_the_call(setup, rank, presses)[1] is None
