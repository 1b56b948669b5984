"""A press on a pile that the camera cannot vouch for."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import (
    MIDDLE,
    Blocked,
    InView,
    Press,
    Progress,
    Sense,
    Showing,
)
from referee.core.units import ms
from referee.core.units import seconds as s
from referee.judge.step import begin, step
from tests.judge.test_camera_reports import IRISH, NINE, SNAP, outcomes, own
from tests.judge.test_properties import judged


def test_a_press_on_a_hidden_pile_is_never_false():
    assert outcomes(IRISH, NINE, Blocked(s(2), MIDDLE), Press(s(3), "red")) == [("unsure", None)]
    assert outcomes(
        IRISH, NINE, Blocked(s(2), MIDDLE), Showing(s(2.5), MIDDLE, Rank.NINE), Press(s(3), "red")
    ) == [("false-snap", "red")]


@pytest.mark.parametrize(
    ("hidden_s", "then", "verdict"),
    [
        (3.19, InView(s(3.45), MIDDLE), ("false-snap", "red")),
        (3.19, InView(s(3.9), MIDDLE), ("false-snap", "red")),
        (3.19, InView(s(4.1), MIDDLE), ("unsure", None)),
        (3.19, Showing(s(3.45), MIDDLE, None), ("unsure", None)),
        (2.95, InView(s(3.45), MIDDLE), ("unsure", None)),
    ],
    ids=[
        "shows again",
        "as the hand lifts",
        "shows too late",
        "shows something else",
        "hidden before the press",
    ],
)
def test_a_pile_hidden_only_after_a_press_is_vouched_for_if_it_soon_shows(hidden_s, then, verdict):
    items = [NINE, Press(s(3), "red"), Blocked(s(hidden_s), MIDDLE), then]
    assert outcomes(IRISH, *sorted(items, key=lambda item: item.at_ns)) == [verdict]


def test_a_lone_press_is_false_only_while_the_camera_vouches_for_every_pile():
    start = [own(1, "red", Rank.NINE), Blocked(s(1.5), "green")]
    assert outcomes(SNAP, *start, Press(s(2), "blue")) == [("unsure", None)]
    assert outcomes(SNAP, *start, InView(s(1.8), "green"), Press(s(2), "blue")) == [
        ("false-snap", "blue")
    ]


def test_a_pile_hidden_before_a_press_stays_in_doubt_when_it_is_reported_again():
    hidden = Blocked(s(2.9), MIDDLE), Press(s(3), "red"), Blocked(s(3.1), MIDDLE)
    assert outcomes(IRISH, NINE, *hidden, InView(s(3.4), MIDDLE)) == [("unsure", None)]


@pytest.mark.parametrize(
    ("pressed_s", "verdict"), [(1.4, ("false-snap", "red")), (1.6, ("unsure", None))]
)
def test_a_pile_hidden_just_after_its_card_came_can_have_had_no_other(pressed_s, verdict):
    hidden = Blocked(s(1.3), MIDDLE), Press(s(pressed_s), "red"), InView(s(1.88), MIDDLE)
    assert outcomes(IRISH, NINE, *hidden) == [verdict]


def test_a_pile_that_is_reported_hidden_twice_is_in_view_once_it_shows():
    hidden = Blocked(s(3.15), MIDDLE), Blocked(s(3.4), MIDDLE), InView(s(3.6), MIDDLE)
    state, verdicts = judged(IRISH, [NINE, Press(s(3), "red"), *hidden])
    assert ([each.outcome for each in verdicts], state.table.senses.blocked) == (
        ["false-snap"],
        set(),
    )


def test_a_crowd_is_asked_without_waiting_for_its_hands_to_lift():
    race = Press(s(3), "red"), Press(s(3.1), "blue"), Blocked(s(3.15), MIDDLE)
    state, verdicts = begin(IRISH), []
    for item in (NINE, *race, *(Progress(s(3.6), sense) for sense in Sense)):
        state, said = step(state, item)
        verdicts += said
    assert [each.outcome for each in verdicts] == ["unsure"]


def test_a_card_that_may_have_come_long_before_leaves_time_for_another():
    hidden = Blocked(s(1.3), MIDDLE), Press(s(1.4), "red"), InView(s(1.88), MIDDLE)
    assert outcomes(IRISH, replace(NINE, blur_ns=ms(300)), *hidden) == [("unsure", None)]


@pytest.mark.parametrize(("blue_plays_later", "verdict"), [(False, "unsure"), (True, "false-snap")])
def test_a_seat_that_seemed_to_miss_its_turn_may_show_a_match_until_it_plays_again(
    blue_plays_later, verdict
):
    cards = [own(1, "red", Rank.NINE), own(3, "green", Rank.TWO), own(4, "red", Rank.KING)]
    cards += [own(5, "blue", Rank.FOUR)] * blue_plays_later
    assert outcomes(SNAP, *cards, Press(s(5.5), "red"))[-1][0] == verdict


def test_a_seat_that_plays_late_after_a_card_out_of_turn_has_shown_its_top():
    cards = own(1, "red", Rank.NINE), own(2, "green", Rank.TWO), own(3, "blue", Rank.KING)
    assert "blue" not in judged(SNAP, cards)[0].table.loose_ends.unaccounted


def test_a_press_on_a_card_that_is_then_named_again_is_judged_by_its_new_name():
    cards = own(1, "red", Rank.EIGHT), own(2, "blue", Rank.SIX)
    named_again = Showing(s(2.45), "blue", None), Showing(s(2.45), "blue", Rank.EIGHT)
    assert outcomes(SNAP, *cards, Press(s(2.33), "red"), *named_again) == [("snap", "red")]
