"""A card that turns up as the hands lift."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import (
    MIDDLE,
    Answer,
    Blocked,
    Call,
    Cleared,
    Flip,
    Press,
    Showing,
)
from referee.core.setup import Setup
from referee.core.units import ms
from referee.core.units import seconds as s
from referee.notation.house_rules import house_rules
from tests.judge.test_camera_reports import IRISH, NINE
from tests.judge.test_properties import judged


def test_a_card_that_was_under_the_slaps_does_not_answer_the_question_about_it():
    race = NINE, Blocked(s(2), MIDDLE), Press(s(2.3), "red"), Press(s(2.4), "blue")
    uncovered = Flip(s(3), MIDDLE, Rank.TWO, blur_ns=ms(260))
    assert judged(IRISH, [*race, uncovered])[0].table.asking
    assert not judged(IRISH, [*race, replace(uncovered, blur_ns=ms(66))])[0].table.asking
    _, (_, verdict) = judged(IRISH, [*race, uncovered, Answer(s(5), "snap")])
    assert (verdict.player, verdict.cards) == ("blue", {"red": 25, "blue": 27})


@pytest.mark.parametrize(("rank", "doubted"), [(Rank.TWO, False), (Rank.NINE, True)])
def test_a_new_card_that_turns_up_while_the_table_is_asked_was_the_missed_one(rank, doubted):
    race = NINE, Blocked(s(2), MIDDLE), Press(s(2.3), "red"), Press(s(2.4), "blue")
    uncovered = Flip(s(3), MIDDLE, rank, blur_ns=ms(260))
    assert (
        judged(IRISH, [*race, uncovered, Answer(s(5), "snap")])[0].table.ledger.doubted is doubted
    )


@pytest.mark.parametrize(
    ("answers", "doubted"), [(["snap"], True), (["no-snap"], False), (["no-snap", "snap"], True)]
)
def test_a_snap_on_a_card_that_was_never_seen_puts_the_counts_in_doubt(answers, doubted):
    race = NINE, Blocked(s(2), MIDDLE), Press(s(2.3), "red"), Press(s(2.4), "blue")
    said = [Answer(s(at_s), answer) for at_s, answer in enumerate(answers, 5)]
    assert judged(IRISH, [*race, *said])[0].table.ledger.doubted is doubted


def test_an_unread_card_that_the_lifting_hands_shift_is_not_the_table_playing_on():
    unread = replace(NINE, rank=None)
    race = unread, Blocked(s(1.3), MIDDLE), Press(s(1.4), "red"), Press(s(1.5), "blue")
    shifted = Flip(s(1.9), MIDDLE, Rank.ACE, blur_ns=ms(66))
    table = judged(IRISH, [*race, shifted])[0].table
    assert table.asking
    assert table.ledger.doubted
    assert not judged(IRISH, [*race, replace(shifted, arm="blue")])[0].table.asking


RED_IS_LAST = Flip(s(1), MIDDLE, Rank.ACE), Press(s(1.4), "blue"), Press(s(1.5), "red")


def test_a_new_card_from_under_the_slaps_was_the_next_players_and_goes_with_the_pile():
    late = Flip(s(1.8), MIDDLE, Rank.NINE, blur_ns=ms(230))
    table = judged(IRISH, [*RED_IS_LAST, late, Cleared(s(3), MIDDLE)])[0].table
    assert (table.stacks, table.ledger.doubted) == ({"red": 27, "blue": 25}, False)
    assert (table.next_player, table.count.due()) == ("red", Rank.ACE)


@pytest.mark.parametrize(("packs", "doubted"), [(1, False), (2, True)])
def test_with_twins_any_card_of_the_pile_may_come_up_as_it_is_gathered(packs, doubted):
    setup = replace(IRISH, rules=replace(IRISH.rules, packs=packs))
    ranks = enumerate((Rank.NINE, Rank.SEVEN, Rank.KING, Rank.FOUR), 1)
    played = [Flip(s(at_s), MIDDLE, rank) for at_s, rank in ranks]
    race = Press(s(4.4), "blue"), Press(s(4.5), "red")
    from_below = Flip(s(5), MIDDLE, Rank.NINE, blur_ns=ms(230))
    assert judged(setup, [*played, *race, from_below])[0].table.ledger.doubted is doubted


@pytest.mark.parametrize("rank", [None, Rank.ACE])
def test_a_card_from_under_the_slaps_that_may_have_been_counted_is_doubted(rank):
    late = Flip(s(1.8), MIDDLE, rank, blur_ns=ms(230))
    assert judged(IRISH, [*RED_IS_LAST, late])[0].table.ledger.doubted


@pytest.mark.parametrize(
    ("call", "doubted"),
    [
        (Call(s(1.45), "two"), False),
        (Call(s(1.45), "two", "blue"), False),
        (Call(s(1.45), "two", "red"), True),
        (Call(s(1.45), "six"), True),
        (Call(s(1.7), "two"), True),
    ],
)
def test_the_next_call_during_the_race_shows_that_a_like_card_was_played(call, doubted):
    late = Flip(s(1.8), MIDDLE, Rank.ACE, blur_ns=ms(230))
    race = *RED_IS_LAST, Call(s(1.05), "ace"), call
    table = judged(IRISH, [*race, late, Cleared(s(3), MIDDLE)])[0].table
    assert table.ledger.doubted is doubted
    assert doubted or table.stacks == {"red": 27, "blue": 25}


def test_a_like_card_of_another_suit_was_played_into_the_race_though_no_call_was_heard():
    late = Flip(s(1.8), MIDDLE, Rank.ACE, blur_ns=ms(230), other_suit=True)
    table = judged(IRISH, [*RED_IS_LAST, late, Cleared(s(3), MIDDLE)])[0].table
    assert not table.ledger.doubted
    assert table.stacks == {"red": 27, "blue": 25}


@pytest.mark.parametrize(("shows_s", "doubted"), [(2.3, False), (4, True)])
def test_a_pile_that_shows_again_as_the_hands_lift_only_seemed_to_go(shows_s, doubted):
    sights = Cleared(s(2), MIDDLE), Showing(s(shows_s), MIDDLE, Rank.ACE), Cleared(s(5), MIDDLE)
    assert judged(IRISH, [*RED_IS_LAST, *sights])[0].table.ledger.doubted is doubted


@pytest.mark.parametrize("blues_cards", [1, 2])
def test_a_call_in_the_race_counts_no_like_card_for_a_player_with_one_or_none(blues_cards):
    seats, stacks = ("red", "blue", "green"), (5, blues_cards, 5)
    setup = Setup("irish", seats, house_rules(["ending play-to-end"]), stacks=stacks, watched=True)
    ranks = enumerate((Rank.NINE, Rank.SEVEN, Rank.KING, Rank.FOUR), 1)
    played = [Flip(s(at_s), MIDDLE, rank) for at_s, rank in ranks]
    race = [Press(s(4.4 + place / 10), seat) for place, seat in enumerate(reversed(seats))]
    shifted = Flip(s(4.9), MIDDLE, Rank.FOUR, blur_ns=ms(230))
    table = judged(setup, [*played, *race, Call(s(4.45), "five"), shifted])[0].table
    assert (table.ledger.doubted, table.stacks["green"]) == (True, 4)


@pytest.mark.parametrize(
    "late",
    [
        [
            Flip(s(1.8), MIDDLE, Rank.NINE, None, ms(230)),
            Flip(s(2.1), MIDDLE, Rank.FIVE, None, ms(230)),
        ],
        [Flip(s(1.8), MIDDLE, Rank.NINE, None, ms(230), arm="red")],
    ],
)
def test_a_second_card_from_under_the_slaps_or_another_seats_arm_is_doubted(late):
    assert judged(IRISH, [*RED_IS_LAST, *late])[0].table.ledger.doubted


@pytest.mark.parametrize(
    ("at_s", "arm", "stacks"),
    [(1.8, None, (27, 25)), (1.8, "red", (26, 26)), (2.3, None, (26, 26))],
)
def test_a_card_that_comes_before_the_verdict_can_be_heard_was_the_next_players(at_s, arm, stacks):
    late = Flip(s(at_s), MIDDLE, Rank.NINE, blur_ns=ms(66), arm=arm)
    table = judged(IRISH, [*RED_IS_LAST, late, Cleared(s(3), MIDDLE)])[0].table
    assert tuple(table.stacks.values()) == stacks


@pytest.mark.parametrize(("rank", "verdict"), [(None, "unsure"), (Rank.NINE, "false-snap")])
def test_an_unread_card_among_a_crowds_presses_does_not_leave_the_first_to_pay(rank, verdict):
    setup = replace(IRISH, seats=("red", "blue", "green", "yellow"))
    presses = [Press(s(2 + place / 10), seat) for place, seat in enumerate(setup.seats)]
    late = Flip(s(2.32 if rank is None else 2.2), MIDDLE, rank, blur_ns=ms(200 * (rank is None)))
    inputs = sorted([NINE, *presses, late], key=lambda each: each.at_ns)
    assert judged(setup, inputs)[1][0].outcome.value == verdict


def test_a_card_just_after_a_warning_was_not_under_any_slaps():
    first = Flip(s(1.4), MIDDLE, Rank.NINE, blur_ns=ms(66))
    assert not judged(IRISH, [Press(s(1), "red"), first])[0].table.ledger.doubted
