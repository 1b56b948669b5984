"""The lamp need not wait for a call or a card that cannot change the verdict."""

from dataclasses import replace

import pytest

from referee.core.cards import COUNT, Rank
from referee.core.inputs import MIDDLE, Call, Flip, Press, Progress, Sense, Slap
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


HANDS = replace(IRISH, rules=house_rules(["claim hands"]))


@pytest.mark.parametrize("said", [Rank.ACE, Rank.TWO, Rank.NINE])
@pytest.mark.parametrize(
    ("resolution_s", "ruled"), [(0.03, ("snap", "red")), (0.08, ("unsure", None))]
)
def test_bare_hands_are_foreseen_without_the_microphone(said, resolution_s, ruled):
    hands = [Slap(press.at_ns, press.seat, s(resolution_s)) for press in RACE]
    state, foreseen = waiting_for_the_call(HANDS, Rank.ACE, hands)
    state, _ = step(state, Call(s(1.03), said.word))
    (ruling,) = step(state, Progress(s(4), Sense.MICROPHONE))[1]
    assert (foreseen.outcome, foreseen.player) == (ruling.outcome, ruling.player) == ruled


def test_bare_hands_are_not_foreseen_while_another_may_land():
    state, foresight = begin(HANDS), Foresight()
    hands = [Slap(press.at_ns, press.seat, s(0.03), away=("red",)) for press in RACE[:2]]
    caught_up = [Progress(s(4), Sense.BUTTONS), Progress(s(1.6), Sense.CAMERA)]
    for item in (Flip(s(1), MIDDLE, Rank.ACE), *hands, *caught_up):
        state, _ = step(state, item)
        foresight = look_ahead(foresight, state, item)
    assert (foresight.ruling, foresight.again[0]) == (None, Sense.CAMERA)


def test_hands_that_follow_one_onto_a_hidden_card_are_asked_about_as_soon_as_all_have_landed():
    state = begin(replace(HANDS, game="slapjack"))
    hands = [Slap(s(2 + n / 10), seat, s(0.03)) for n, seat in enumerate(("blue", "green", "red"))]
    caught_up = [Progress(s(4), Sense.BUTTONS), Progress(s(4), Sense.MICROPHONE)]
    for item in (Flip(s(1), MIDDLE, Rank.FIVE), *hands, *caught_up):
        state, _ = step(state, item)
    (ruling,) = step(state, Progress(s(2.45), Sense.CAMERA))[1]
    assert ruling.outcome == "unsure"
