"""What a watched game makes of pick-ups, take-backs, hidden piles and lost senses."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import (
    MIDDLE,
    Answer,
    Blocked,
    Cleared,
    CorrectCard,
    Flip,
    Pause,
    Press,
    Progress,
    Recount,
    Resume,
    Sense,
    SenseBack,
    SenseLost,
    Showing,
    Slap,
    Undo,
)
from referee.core.setup import Setup
from referee.core.units import ms
from referee.core.units import seconds as s
from referee.judge import subjects
from referee.judge.step import begin, step
from referee.notation.house_rules import house_rules
from tests.judge.test_properties import judged

IRISH = Setup("irish", ("red", "blue"), watched=True)
SNAP = Setup("snap", ("red", "blue", "green"), watched=True)
NINE = Flip(s(1), MIDDLE, Rank.NINE)


def outcomes(setup, *items):
    return [(verdict.outcome, verdict.player) for verdict in judged(setup, items)[1]]


def own(at_s, seat, rank):
    return Flip(s(at_s), seat, rank, seat)


def test_a_press_too_close_to_the_end_of_grace_for_the_camera_to_tell_is_unsure():
    ace, cover = Flip(s(1), MIDDLE, Rank.ACE), Flip(s(2), MIDDLE, Rank.NINE, blur_ns=ms(66))
    assert [outcomes(IRISH, ace, cover, Press(s(at), "red"))[0][0] for at in (2.4, 2.52, 2.6)] == [
        "snap",
        "unsure",
        "false-snap",
    ]


def test_a_pile_picked_up_with_no_verdict_is_asked_about():
    state, verdicts = judged(IRISH, [NINE, Cleared(s(3), MIDDLE), Answer(s(4), "blue")])
    assert [verdict.outcome for verdict in verdicts] == ["unsure", "takes"]
    assert state.table.cards == {"red": 25, "blue": 27}


def test_a_doubted_ledger_cannot_end_the_game_by_itself():
    setup = Setup("irish", ("red", "blue"), stacks=(5, 1), watched=True)
    lost_count = [NINE, Cleared(s(3), MIDDLE), Flip(s(5), MIDDLE, Rank.KING)]
    assert outcomes(setup, *lost_count) == [("unsure", None)] * 2
    assert outcomes(setup, *lost_count, Answer(s(9), "yes"))[-1] == ("game-over", None)


def test_an_extra_card_stands_unless_the_camera_sees_it_taken_back():
    start = [own(1, "red", Rank.NINE), own(2, "green", Rank.FOUR)]
    rest = [own(4, "blue", Rank.FOUR), Press(s(4.4), "red")]
    assert outcomes(SNAP, *start, *rest)[-1] == ("snap", "red")
    assert outcomes(SNAP, *start, Cleared(s(3), "green"), *rest)[-1] == ("false-snap", "red")


def test_a_card_played_before_the_pile_was_picked_up_goes_with_it():
    state, _ = judged(
        IRISH, [NINE, Press(s(1.4), "blue"), Flip(s(2.2), MIDDLE, Rank.KING), Cleared(s(3), MIDDLE)]
    )
    assert (state.table.cards, state.table.count.made) == ({"red": 25, "blue": 27}, 0)


def test_with_no_camera_there_is_only_the_order_and_then_doubt():
    blind = [NINE, SenseLost(s(2), Sense.CAMERA), Press(s(3), "red"), Press(s(3.1), "blue")]
    after = [SenseBack(s(5), Sense.CAMERA), Flip(s(6), MIDDLE, Rank.FIVE), Press(s(6.4), "red")]
    assert outcomes(IRISH, *blind, *after) == [("order", "blue"), ("unsure", None)]


def test_a_ruling_waits_only_for_the_senses_that_it_needs():
    state = begin(Setup("slapjack", ("red", "blue")))
    for item in (
        Flip(s(1), MIDDLE, Rank.JACK),
        Press(s(1.3), "red"),
        Press(s(1.4), "blue"),
        Progress(s(1.4), Sense.BUTTONS),
    ):
        state, verdicts = step(state, item)
    assert (verdicts, state.needs[0]) == ([], Sense.CAMERA)
    assert step(state, Progress(s(1.4), Sense.CAMERA))[1][0].player == "red"


def test_a_race_closes_as_soon_as_its_last_press_is_vouched_for():
    state = begin(Setup("slapjack", ("red", "blue")))
    opening = [Flip(s(1), MIDDLE, Rank.JACK), Press(s(1.3), "red"), Progress(s(2), Sense.CAMERA)]
    for item in (*opening, Progress(s(1.35), Sense.BUTTONS), Press(s(1.4), "blue")):
        state, _ = step(state, item)
    assert step(state, Progress(s(1.4), Sense.BUTTONS))[1][0].player == "red"


def test_a_match_that_is_on_show_when_the_camera_returns_can_be_claimed():
    gap = [SenseLost(s(3), Sense.CAMERA), SenseBack(s(5), Sense.CAMERA)]
    tops = [Showing(s(5.2), seat, Rank.KING) for seat in ("red", "blue")]
    start = [own(1, "red", Rank.NINE), own(2, "blue", Rank.FOUR)]
    assert outcomes(SNAP, *start, *gap, *tops, Press(s(7), "green")) == [("snap", "green")]


def test_an_extra_card_that_is_left_lying_can_be_claimed_later():
    left = [own(1, "red", Rank.NINE), own(2, "green", Rank.NINE), Press(s(2.4), "red")]
    assert outcomes(SNAP, *left, Press(s(6), "blue")) == [("take-back", None), ("snap", "blue")]


def test_when_most_of_the_table_sees_a_snap_the_camera_may_be_the_one_that_is_wrong():
    assert outcomes(IRISH, NINE, Press(s(1.4), "red"), Press(s(1.5), "blue")) == [("unsure", None)]


def test_a_card_that_shows_on_the_empty_pile_of_the_seat_that_is_due_was_played():
    unseen = [own(1, "red", Rank.NINE), Showing(s(3), "blue", Rank.KING)]
    assert outcomes(SNAP, *unseen, own(4, "green", Rank.KING), Press(s(4.4), "red")) == [
        ("snap", "red")
    ]


MISREAD = [own(1, "red", Rank.NINE), own(2, "blue", Rank.FOUR), own(3, "green", Rank.TWO)]


def test_the_table_can_vouch_for_a_snap_that_the_camera_missed():
    race = [Press(s(3.4), "red"), Press(s(3.5), "blue"), Answer(s(5), "yes")]
    taken = [Cleared(s(6), "blue"), Cleared(s(6.3), "green")]
    state, verdicts = judged(SNAP, [*MISREAD, *race, *taken])
    assert [verdict.reason for verdict in verdicts] == [
        "I saw no match, but most of you did: was it a snap?",
        "Red was first, by 100 ms, and takes the piles that match.",
    ]
    assert state.table.cards == {"red": 20, "blue": 16, "green": 16}


def test_a_tie_on_a_snap_that_the_camera_missed_goes_to_the_pool():
    race = [Press(s(3.4), "red"), Press(s(3.405), "blue"), Answer(s(5), "yes")]
    state, _ = judged(SNAP, [*MISREAD, *race, Cleared(s(6), "blue"), Cleared(s(6.3), "green")])
    assert (state.table.cards, state.table.ledger.middle) == (
        {"red": 18, "blue": 16, "green": 16},
        2,
    )


def test_a_block_outlasts_a_pause():
    paused = [NINE, Pause(s(2)), Blocked(s(3), MIDDLE), Resume(s(4)), Flip(s(5), MIDDLE, Rank.FOUR)]
    assert judged(IRISH, paused[:-1])[0].table.senses.blocked == {MIDDLE}


def test_after_what_may_have_been_a_card_a_press_that_it_would_explain_is_unsure():
    after_a_gap = Flip(s(3), MIDDLE, Rank.FIVE, gap=True)
    assert outcomes(IRISH, NINE, after_a_gap, Press(s(3.4), "red")) == [("unsure", None)]


def test_a_card_that_lands_as_play_is_paused_is_not_lost():
    table = judged(IRISH, [NINE, Pause(s(2)), Flip(s(2.1), MIDDLE, Rank.FOUR), Resume(s(5))])[
        0
    ].table
    assert (table.cards, table.rota.due) == ({"red": 25, "blue": 25}, "red")


def test_cards_that_are_being_put_back_are_not_played():
    tidying = [NINE, Pause(s(2), tidying=True), Flip(s(3), MIDDLE, Rank.FOUR), Resume(s(5))]
    assert judged(IRISH, tidying)[0].table.ledger.middle == 1


def test_the_camera_cannot_override_a_card_that_the_umpire_corrected():
    corrected = [NINE, Pause(s(2)), CorrectCard(s(3), MIDDLE, Rank.SIX), Resume(s(4))]
    table = judged(IRISH, [*corrected, Showing(s(4.1), MIDDLE, Rank.NINE)])[0].table
    assert table.piles[MIDDLE][-1].rank is Rank.SIX


def test_a_correction_of_something_that_has_since_changed_is_refused():
    first = [
        Flip(s(1), MIDDLE, Rank.ACE),
        Press(s(1.3), "red"),
        Press(s(1.4), "blue"),
        Cleared(s(2), MIDDLE),
    ]
    state, _ = judged(IRISH, first, s(2.5))
    verdict, cards = subjects.the_verdict(state.cases), subjects.the_cards(state.cases, state.table)
    played_on = [*first, Flip(s(3), MIDDLE, Rank.NINE)]
    assert outcomes(IRISH, *played_on, Recount(s(4), (), about=cards))[-1] == ("warning", None)
    twice = [Undo(s(4), about=verdict), Undo(s(4.1), about=verdict)]
    assert [outcome for outcome, _ in outcomes(IRISH, *played_on, *twice)] == [
        "snap",
        "undo",
        "warning",
    ]


def test_when_another_seat_starts_the_spare_card_is_taken_to_be_theirs():
    setup = Setup("snap", ("red", "blue", "green"), watched=True)
    state, rulings = judged(setup, [Flip(s(1), "blue", Rank.FOUR, "blue")])
    assert (rulings, state.table.cards) == ([], {"red": 17, "blue": 18, "green": 17})


def test_a_card_from_a_stack_that_seemed_empty_is_the_spare_one():
    setup = Setup("slapjack", ("red", "blue", "green"), stacks=(2, 1, 1), watched=True)
    seats = ("red", "blue", "green", "blue")
    flips = [Flip(s(1 + n / 9), MIDDLE, list(Rank)[n], seat) for n, seat in enumerate(seats)]
    state, _ = judged(setup, flips, s(1.4))
    assert (state.table.ledger.middle, state.table.ledger.doubted) == (4, False)


def test_a_race_that_starts_as_the_camera_comes_back_is_not_ignored():
    gap = [SenseLost(s(2), Sense.CAMERA), SenseBack(s(5), Sense.CAMERA)]
    race = [Showing(s(5.1), MIDDLE, Rank.NINE), Press(s(5.2), "red"), Press(s(5.3), "blue")]
    assert outcomes(IRISH, NINE, *gap, *race) == [("unsure", None)]


def test_a_hand_that_came_on_twice_and_plainly_slapped_neither_time_may_have_been_last():
    setup = replace(IRISH, rules=house_rules(["claim hands"]))
    first_try = Slap(s(1.4), "blue", ms(40), plain=False)
    race = Flip(s(1), MIDDLE, Rank.ACE), first_try, Slap(s(1.55), "red", ms(40))
    assert outcomes(setup, *race) == [("snap", "red")]
    assert outcomes(setup, *race, replace(first_try, at_ns=s(1.7))) == [("unsure", None)]


def everyone_presses(at_s):
    return [Press(s(at_s + 0.05 * place), seat) for place, seat in enumerate(SNAP.seats)]


def test_the_whole_table_pressing_on_a_hidden_pile_is_answered_though_no_card_was_seen():
    won = own(1, "red", Rank.TWO), own(2, "blue", Rank.TWO), *everyone_presses(2.4)
    gathered = Cleared(s(3), "red"), Cleared(s(3), "blue"), Blocked(s(5), "green")
    assert outcomes(SNAP, *won, *gathered, Press(s(6), "red")) == [("snap", "red")]
    assert outcomes(SNAP, *won, *gathered, *everyone_presses(6))[1:] == [("unsure", None)]


def test_a_recount_does_not_vouch_for_piles_that_were_played_on_unseen():
    back = SenseLost(s(2), Sense.CAMERA), SenseBack(s(9), Sense.CAMERA)
    counted = own(1, "red", Rank.TWO), *back, Recount(s(10), (("red", 9),), "red")
    assert not judged(SNAP, counted)[0].table.ledger.doubted
    race = own(11, "red", Rank.SIX), own(12, "blue", Rank.SIX), *everyone_presses(12.4)
    assert judged(SNAP, [*counted, *race])[0].table.ledger.doubted


def test_a_crowd_of_hands_that_were_badly_seen_is_asked_about_but_two_are_not():
    seats = ("red", "blue", "green", "yellow")
    setup = replace(IRISH, seats=seats, rules=house_rules(["claim hands"]))
    hands = [Slap(s(2 + 0.1 * n), seat, ms(400), plain=False) for n, seat in enumerate(seats)]
    assert outcomes(setup, NINE, *hands[:2]) == []
    assert outcomes(setup, NINE, *hands) == [("unsure", None)]


def test_a_hand_just_before_a_match_that_nobody_was_seen_to_lay_may_have_been_first():
    setup = Setup("slapjack", ("red", "blue", "green"), house_rules(["claim hands"]), watched=True)
    early, jack = Slap(s(1.87), "green", ms(33)), Flip(s(2), MIDDLE, Rank.JACK)
    assert outcomes(setup, NINE, early, jack, Slap(s(2.4), "red", ms(33))) == [("unsure", None)]


@pytest.mark.parametrize(("shows", "is_back"), [(Rank.TEN, True), (Rank.TWO, False)])
def test_an_own_pile_that_a_sleeve_hid_comes_back_whole(shows, is_back):
    cards = [own(1, "red", Rank.ACE), own(2, "blue", Rank.SIX), own(3, "green", Rank.KING)]
    hidden = [own(4, "red", Rank.TEN), Cleared(s(4.5), "red"), Showing(s(5), "red", shows)]
    table = judged(SNAP, [*cards, *hidden])[0].table
    assert table.ledger.doubted is not is_back
    assert [card.rank for card in table.piles["red"]] == [Rank.ACE, Rank.TEN] * is_back
    assert table.held("red") == 18


RED_IS_HIDDEN = [
    own(1, "red", Rank.TEN),
    Cleared(s(1.5), "red"),
    own(2, "blue", Rank.TEN),
    Press(s(2.5), "blue"),
]


def test_a_press_is_not_false_while_a_pile_may_only_seem_to_have_gone():
    assert outcomes(SNAP, *RED_IS_HIDDEN) == [("unsure", None)]


def test_a_pile_that_shows_again_after_a_ruling_leaves_the_counts_in_doubt():
    state, _ = judged(SNAP, [*RED_IS_HIDDEN, Showing(s(4), "red", Rank.TEN)])
    assert state.table.ledger.doubted


def test_a_pile_of_doubtful_depth_is_not_put_back_as_if_measured():
    ledger = judged(SNAP, [own(1, "red", Rank.TEN)])[0].table.ledger
    ledger.doubt_the_depth("red")
    ledger.turn_over("red", s(2))
    assert not ledger.bring_back("red", Rank.TEN)
    assert "red" in ledger.unmeasured
