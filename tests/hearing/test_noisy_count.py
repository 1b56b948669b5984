"""The count of Irish Snap among slams and talk, and what the judge makes of a stray word."""

import pytest

from referee.core.cards import COUNT, RANK_OF_WORD, Rank
from referee.core.facts import Doubt, Question, Snap
from referee.core.inputs import MIDDLE, Call, Flip, Press
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.hearing.trust import Trust
from referee.judge.step import begin, run_until, step
from referee.runtime.ears import Listening
from referee.runtime.phases.phase import Start
from referee.wording.phrases import Say
from tests.hearing.ears_rig import Hearing
from tests.runtime.box_rig import Table

SEATS = ("red", "blue", "green", "yellow")


@pytest.fixture
def table(speech_model):
    table = Hearing(speech_model, 1)
    table.ears.follow(Setup("irish", SEATS))
    table.calls_in(1)
    return table


def count(table, turns, *, thump=0):
    """The ranks reported at each turn."""
    heard = []
    for turn in range(turns):
        seat, word, at_ns = SEATS[turn % 4], COUNT[turn % 13].word, table.now_ns + ms(100)
        table.ears.expect(word, at_ns)
        table.room.say(seat, word, at_ns)
        if thump:
            table.room.thump(seat, at_ns + ms(100), thump)
        heard += table.calls_in(1)
    return [RANK_OF_WORD[call.word] for call in heard + table.calls_in(1)]


def test_calls_are_heard_through_slammed_cards(table):
    heard = count(table, 13, thump=0.8)
    assert len(heard) >= 11
    assert heard == sorted(heard, key=COUNT.index)


def test_slaps_do_not_hold_up_the_microphone(table):
    at_ns = table.now_ns
    table.ears.expect("two", at_ns)
    table.room.say("red", "two", at_ns)
    for place, seat in enumerate(SEATS):
        table.room.thump(seat, at_ns + ms(450 + 100 * place), 0.3)
    assert [call.word for call in table.calls_in(0.8)] == ["two"]
    assert table.reported_ns > at_ns + ms(600)


def test_talk_as_loud_as_the_calls_is_too_noisy(table):
    table.room.talk("white", table.now_ns, 16, gain_db=0)
    heard = count(table, 13)
    assert table.listening.too_noisy
    assert len(heard) >= 7
    assert heard == sorted(heard, key=COUNT.index)


def test_a_quiet_room_is_not(table):
    assert count(table, 13) == list(COUNT)
    assert not table.listening.too_noisy


@pytest.mark.parametrize(("talk", "passed"), [(False, [True, True]), (True, [False, True])])
def test_in_talk_a_miscount_is_believed_once_it_carries_on(talk, passed):
    trust, told = Trust(COUNT), []
    if talk:
        trust.note_talk(seconds(1))
    for at_s, due, said in ((2, "ace", "five"), (3, "two", "six")):
        trust.expect(due, seconds(at_s))
        told.append(trust.passes(Call(seconds(at_s), said), clear=True))
    assert told == passed


def test_the_box_says_only_once_that_it_is_too_noisy(home):
    table = Table(home, camera=False)
    table.box.go(Start(Setup("irish", SEATS)))
    for too_noisy in (True, False, True):
        table.box.handle(Listening(1, too_noisy=too_noisy), table.world.now_ns)
        table.wait(0.2)
        assert ("noise" in table.box.announcer.warnings) == too_noisy
    assert table.said.count(Say.TOO_NOISY) == 1


@pytest.mark.parametrize(
    ("words", "slappers", "ruled"),
    [(["five"], 3, True), (["five", "ace"], 1, True), (["five"], 2, False)],
)
def test_a_stray_word_leaves_a_true_snap_in_doubt_only_if_nothing_answers_it(
    words, slappers, ruled
):
    state, inputs = begin(Setup("irish", SEATS)), [Flip(seconds(1), MIDDLE, Rank.ACE)]
    inputs += [Call(ms(1050 + 100 * place), word) for place, word in enumerate(words)]
    inputs += [Press(ms(1500 + 50 * place), seat) for place, seat in enumerate(SEATS[:slappers])]
    for item in inputs:
        state = step(state, item)[0]
    facts = [ruling.fact for ruling in run_until(state, seconds(6))[1]]
    assert (Question(Doubt.COUNT) not in facts) == ruled
    assert slappers < 3 or isinstance(facts[0], Snap)
