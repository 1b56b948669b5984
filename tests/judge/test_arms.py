"""What the arm that laid a card says of the turn and the count."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import (
    MIDDLE,
    Call,
    Flip,
    Press,
)
from referee.core.setup import Setup
from referee.core.units import ms
from referee.core.units import seconds as s
from tests.judge.test_camera_reports import SNAP, outcomes, own
from tests.judge.test_properties import judged

FOUR_SEATS = Setup("irish", ("red", "blue", "green", "yellow"), watched=True)


def laid_by(*arms, gap_at=None):
    ranks = (Rank.KING, Rank.QUEEN)
    return [
        Flip(s(n + 1), MIDDLE, ranks[n % 2], arm=arm, gap=n == gap_at) for n, arm in enumerate(arms)
    ]


def test_an_arm_catches_a_card_out_of_turn_on_a_shared_pile():
    (verdict,) = judged(FOUR_SEATS, laid_by(*FOUR_SEATS.seats, "green"))[1]
    assert verdict.reason == "It is Red's turn, so Green takes that card back."


def test_the_arm_at_a_card_that_was_not_seen_to_come_accuses_nobody():
    *a_round, vague = laid_by(*FOUR_SEATS.seats, "green")
    state, verdicts = judged(FOUR_SEATS, [*a_round, replace(vague, blur_ns=ms(200))])
    assert (verdicts, state.table.rota.due) == ([], "blue")


def test_the_counts_are_doubted_if_a_card_stays_that_only_an_arm_put_out_of_turn():
    *accused, next_card = laid_by(*FOUR_SEATS.seats, "green", "blue")
    assert not judged(FOUR_SEATS, accused)[0].table.ledger.doubted
    assert judged(FOUR_SEATS, [*accused, next_card])[0].table.ledger.doubted


@pytest.mark.parametrize("rank", [None, Rank.TWO])
def test_the_counts_are_doubted_if_what_stays_out_of_turn_was_never_read(rank):
    flips = [own(1, "red", Rank.NINE), own(2, "green", rank), own(3, "red", Rank.FIVE)]
    assert judged(SNAP, flips)[0].table.ledger.doubted is (rank is None)


def test_the_counts_are_doubted_if_something_unread_lands_out_of_turn_during_a_race():
    match = [own(1, "red", Rank.NINE), own(2, "blue", Rank.NINE)]
    race = [Press(s(2.4), "red"), own(2.45, "blue", None), Press(s(2.5), "blue")]
    state, (verdict,) = judged(SNAP, [*match, *race])
    assert (verdict.player, state.table.ledger.doubted) == ("red", True)


def test_people_who_do_not_sit_at_their_colours_are_never_accused():
    assert outcomes(FOUR_SEATS, *laid_by(*["blue", "green", "yellow", "red"] * 3)) == []


def test_an_arm_shows_that_a_glimpse_was_a_card_and_so_mends_the_count():
    state, verdicts = judged(FOUR_SEATS, laid_by(*FOUR_SEATS.seats, "blue", gap_at=4))
    table = state.table
    assert (verdicts, table.count.made, table.rota.due, table.ledger.doubted) == (
        [],
        6,
        "green",
        False,
    )


def test_an_arm_shows_that_a_glimpse_was_no_card():
    table = judged(FOUR_SEATS, laid_by(*FOUR_SEATS.seats, "red", gap_at=4))[0].table
    assert (table.count.made, table.count.rival, table.ledger.doubted) == (5, 0, False)


def test_nobody_is_accused_after_a_card_from_nobody_that_may_be_an_unread_one_again():
    *a_round, unread, after, again, in_turn = laid_by(
        *FOUR_SEATS.seats, "red", "blue", None, "green"
    )
    flips = [*a_round, replace(unread, rank=None), after, again, in_turn]
    assert "take-back" not in [outcome for outcome, _ in outcomes(FOUR_SEATS, *flips)]


def test_a_card_that_only_the_count_says_was_missed_accuses_nobody():
    a_round = laid_by(*FOUR_SEATS.seats)
    words = ("ace", "two", "three", "four", "five", "six")
    calls = [Call(s(at_s + 0.05), word) for at_s, word in enumerate(words, 1)]
    reds_seen_late, blues = (
        Flip(s(5.9), MIDDLE, Rank.NINE),
        Flip(s(6.3), MIDDLE, Rank.TEN, arm="blue"),
    )
    inputs = sorted([*a_round, *calls, reds_seen_late, blues], key=lambda each: each.at_ns)
    state, verdicts = judged(FOUR_SEATS, inputs)
    assert (verdicts, state.table.ledger.doubted) == ([], True)


@pytest.mark.parametrize(
    ("blur_ms", "gap", "rival"), [(300, False, 0), (66, False, 1), (300, True, 1)]
)
def test_a_card_that_turns_up_unseen_after_a_call_with_no_card_is_that_calls(blur_ms, gap, rival):
    calls = Call(s(1.05), "ace"), Call(s(2.05), "two")
    late = Flip(s(2.8), MIDDLE, Rank.NINE, blur_ns=ms(blur_ms), gap=gap)
    assert judged(FOUR_SEATS, [*laid_by("red"), *calls, late])[0].table.count.rival == rival
