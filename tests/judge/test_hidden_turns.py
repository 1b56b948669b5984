"""A card that seems out of turn, and piles that changed, while the camera could not see."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import (
    MIDDLE,
    Answer,
    Blocked,
    Cleared,
    InView,
    Press,
    Recount,
    Sense,
    SenseBack,
    SenseLost,
    Showing,
    Undo,
)
from referee.core.units import ms
from referee.core.units import seconds as s
from tests.judge.test_arms import FOUR_SEATS, laid_by
from tests.judge.test_camera_reports import IRISH, NINE, SNAP, outcomes, own
from tests.judge.test_properties import judged

REDS_CARD, GREENS_CARD = own(1, "red", Rank.NINE), own(6, "green", Rank.TWO)
BLIND_SPELL = [SenseLost(s(2), Sense.CAMERA), SenseBack(s(5), Sense.CAMERA)]


@pytest.mark.parametrize(
    "meanwhile",
    [
        [],
        [Blocked(s(2), "red"), InView(s(3), "red")],
        [Blocked(s(1.2), "blue"), InView(s(1.4), "blue")],
    ],
)
def test_a_card_goes_back_if_the_pile_that_was_due_one_stayed_in_view(meanwhile):
    assert outcomes(SNAP, REDS_CARD, *meanwhile, GREENS_CARD) == [("take-back", None)]


@pytest.mark.parametrize(
    "since",
    [
        [Blocked(s(2), "blue"), InView(s(3), "blue"), GREENS_CARD],
        [*BLIND_SPELL, GREENS_CARD],
        [replace(GREENS_CARD, blur_ns=ms(200))],
        [replace(GREENS_CARD, gap=True)],
        [replace(GREENS_CARD, rank=None)],
    ],
)
def test_a_card_that_may_be_in_turn_stands_and_the_counts_are_doubted(since):
    state, verdicts = judged(SNAP, [REDS_CARD, *since])
    assert "take-back" not in [verdict.outcome for verdict in verdicts]
    assert (state.table.rota.due, state.table.ledger.doubted) == ("red", True)


def test_an_arm_accuses_nobody_after_the_shared_pile_was_hidden():
    *a_round, early = laid_by(*FOUR_SEATS.seats, "green")
    hidden = [Blocked(s(4.3), MIDDLE), InView(s(4.8), MIDDLE)]
    state, verdicts = judged(FOUR_SEATS, [*a_round, *hidden, early])
    assert (verdicts, state.table.ledger.doubted) == ([], True)


def test_a_recount_of_the_stacks_does_not_settle_a_pile_that_may_lack_a_card():
    stacks = (("red", 17), ("blue", 16), ("green", 16))
    items = [REDS_CARD, replace(GREENS_CARD, rank=None)]
    ledger = judged(SNAP, [*items, Recount(s(8), stacks)])[0].table.ledger
    assert ledger.roughly_counted == {"green"}


@pytest.mark.parametrize(("setup", "card"), [(IRISH, NINE), (SNAP, REDS_CARD)])
def test_a_pile_that_went_while_the_camera_was_away_leaves_the_ledger(setup, card):
    state, verdicts = judged(setup, [card, *BLIND_SPELL, Cleared(s(5.5), card.pile)])
    assert not state.table.piles[card.pile]
    assert state.table.ledger.doubted
    assert "unsure" not in [verdict.outcome for verdict in verdicts]


def test_a_pile_that_goes_after_the_camera_has_seen_it_again_is_asked_about():
    seen_again = Showing(s(5.5), MIDDLE, Rank.NINE)
    assert outcomes(IRISH, NINE, *BLIND_SPELL, seen_again, Cleared(s(8), MIDDLE))[-1][0] == "unsure"


def test_an_unread_card_that_seems_to_come_again_is_not_sent_back():
    unread, again = replace(REDS_CARD, rank=None), replace(REDS_CARD, at_ns=s(2))
    assert outcomes(SNAP, unread, again) == []
    assert outcomes(SNAP, own(1, "red", Rank.TWO), again) == [("take-back", None)]


@pytest.mark.parametrize(("arm_since", "verdicts"), [(None, []), ("blue", ["take-back"])])
def test_after_a_card_that_may_be_an_old_one_no_arm_accuses_until_one_has_agreed(
    arm_since, verdicts
):
    *a_round, vague, since, last = laid_by(*FOUR_SEATS.seats, None, arm_since, "blue")
    state, said = judged(FOUR_SEATS, [*a_round, replace(vague, blur_ns=ms(230)), since, last])
    assert [verdict.outcome for verdict in said] == verdicts
    assert state.table.ledger.doubted is not bool(verdicts)


def test_after_an_own_card_that_may_be_an_old_one_the_next_is_not_sent_back():
    assert outcomes(SNAP, replace(REDS_CARD, blur_ns=ms(230)), GREENS_CARD) == []


@pytest.mark.parametrize("rank", [None, Rank.THREE])
def test_a_card_from_nowhere_may_be_the_unread_one_beneath_the_top(rank):
    first, top, late = laid_by(None, None, None)
    flips = [replace(first, rank=rank), top, replace(late, blur_ns=ms(230))]
    assert judged(FOUR_SEATS, flips)[0].table.ledger.doubted is (rank is None)


def test_a_card_that_is_only_supposed_to_be_on_a_hidden_pile_is_doubted():
    table = judged(SNAP, [REDS_CARD, Blocked(s(2), "blue"), GREENS_CARD])[0].table
    assert (len(table.piles["blue"]), table.ledger.doubted) == (1, True)


@pytest.mark.parametrize(
    ("found", "doubted"), [(Showing(s(6), "red", Rank.TWO), True), (Cleared(s(6), "red"), False)]
)
def test_a_camera_lost_before_the_first_card_leaves_doubt_only_if_play_had_begun(found, doubted):
    assert judged(SNAP, [*BLIND_SPELL, found])[0].table.ledger.doubted is doubted


def test_undo_does_not_forget_that_the_camera_was_lost():
    false_slap = [NINE, Press(s(1.4), "red")]
    assert judged(IRISH, [*false_slap, *BLIND_SPELL, Undo(s(6))])[0].table.ledger.doubted


@pytest.mark.parametrize("hidden", [False, True])
def test_a_pile_that_goes_with_no_verdict_may_have_held_a_hidden_card(hidden):
    before = [Blocked(s(2), MIDDLE)] * hidden
    table = judged(IRISH, [NINE, *before, Cleared(s(4), MIDDLE), Answer(s(5), "red")])[0].table
    assert table.ledger.doubted is hidden
