"""Rat Screw's challenges, when cards are read late, corrected or missed."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import (
    MIDDLE,
    CorrectCard,
    Flip,
    Recount,
    Showing,
)
from referee.core.setup import Setup
from referee.core.units import seconds as s
from tests.judge.test_camera_reports import outcomes
from tests.judge.test_properties import judged

RAT_SCREW = Setup("rat-screw", ("red", "blue", "green"), watched=True)


def in_the_middle(*ranks):
    return [Flip(s(n + 1), MIDDLE, rank) for n, rank in enumerate(ranks)]


def awards(*items):
    return [each for each in outcomes(RAT_SCREW, *items) if each[0] in ("takes", "unsure")]


@pytest.mark.parametrize("first_read", [None, Rank.NINE, Rank.ACE])
@pytest.mark.parametrize(
    "mend", [Showing(s(2.3), MIDDLE, Rank.JACK), CorrectCard(s(2.3), MIDDLE, Rank.JACK)]
)
def test_a_jack_that_is_named_late_takes_over_the_challenge(first_read, mend):
    king, jack, two, three = in_the_middle(Rank.KING, first_read, Rank.TWO, Rank.THREE)
    seen = [replace(king, seat="red"), replace(jack, seat="blue"), mend, two]
    assert awards(*seen, replace(three, at_ns=s(9))) == [("takes", "blue")]


def test_a_court_card_that_was_really_a_number_pays_the_challenge():
    jack, misread = in_the_middle(Rank.JACK, Rank.QUEEN)
    mend = CorrectCard(s(4), MIDDLE, Rank.TWO)
    assert awards(jack, misread, mend) == [("takes", "red")]


def test_a_card_that_is_taken_back_takes_its_challenge_with_it():
    taken_back = [*in_the_middle(Rank.QUEEN, Rank.TWO, Rank.ACE), Showing(s(4), MIDDLE, Rank.TWO)]
    assert awards(*taken_back, Flip(s(5), MIDDLE, Rank.FIVE)) == [("takes", "red")]


def test_a_challenge_in_which_a_card_may_have_been_missed_is_asked_about():
    queen, two, five = in_the_middle(Rank.QUEEN, Rank.TWO, Rank.FIVE)
    assert awards(queen, two, five) == [("takes", "red")]
    assert awards(queen, replace(two, gap=True), five) == [("unsure", None)]


def test_a_recount_does_not_say_who_plays_on_after_an_unread_card():
    recount = Recount(s(1.5), tuple(dict.fromkeys(RAT_SCREW.seats, 17).items()))
    unread, two = in_the_middle(None, Rank.TWO)
    assert not judged(RAT_SCREW, [unread, recount])[0].table.ledger.doubted
    assert judged(RAT_SCREW, [unread, recount, two])[0].table.ledger.doubted
