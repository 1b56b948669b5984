"""What a watched game makes of pick-ups, take-backs, hidden piles and lost senses."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import (
    MIDDLE,
    Answer,
    Blocked,
    Call,
    Cleared,
    CorrectCard,
    Flip,
    InView,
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


def test_a_press_on_a_hidden_pile_is_never_false():
    assert outcomes(IRISH, NINE, Blocked(s(2), MIDDLE), Press(s(3), "red")) == [("unsure", None)]
    assert outcomes(
        IRISH, NINE, Blocked(s(2), MIDDLE), Showing(s(2.5), MIDDLE, Rank.NINE), Press(s(3), "red")
    ) == [("false-snap", "red")]


@pytest.mark.parametrize(
    ("hidden_s", "then", "verdict"),
    [
        (3.19, InView(s(3.45), MIDDLE), ("false-snap", "red")),
        (3.19, InView(s(3.6), MIDDLE), ("unsure", None)),
        (3.19, Showing(s(3.45), MIDDLE, None), ("unsure", None)),
        (2.95, InView(s(3.45), MIDDLE), ("unsure", None)),
    ],
    ids=["shows again", "shows too late", "shows something else", "hidden before the press"],
)
def test_a_pile_hidden_only_after_a_press_is_vouched_for_if_it_soon_shows(hidden_s, then, verdict):
    items = [NINE, Press(s(3), "red"), Blocked(s(hidden_s), MIDDLE), then]
    assert outcomes(IRISH, *sorted(items, key=lambda item: item.at_ns)) == [verdict]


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


def test_a_lone_press_is_false_only_while_the_camera_vouches_for_every_pile():
    start = [own(1, "red", Rank.NINE), Blocked(s(1.5), "green")]
    assert outcomes(SNAP, *start, Press(s(2), "blue")) == [("unsure", None)]
    assert outcomes(SNAP, *start, InView(s(1.8), "green"), Press(s(2), "blue")) == [
        ("false-snap", "blue")
    ]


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


def test_a_card_that_was_under_the_slaps_does_not_answer_the_question_about_it():
    race = NINE, Blocked(s(2), MIDDLE), Press(s(2.3), "red"), Press(s(2.4), "blue")
    uncovered = Flip(s(3), MIDDLE, Rank.TWO, blur_ns=ms(260))
    assert judged(IRISH, [*race, uncovered])[0].table.asking
    assert not judged(IRISH, [*race, replace(uncovered, blur_ns=ms(66))])[0].table.asking
    _, (_, verdict) = judged(IRISH, [*race, uncovered, Answer(s(5), "snap")])
    assert (verdict.player, verdict.cards) == ("blue", {"red": 25, "blue": 27})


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


def test_a_hand_just_before_a_match_that_nobody_was_seen_to_lay_may_have_been_first():
    setup = Setup("slapjack", ("red", "blue", "green"), house_rules(["claim hands"]), watched=True)
    early, jack = Slap(s(1.87), "green", ms(33)), Flip(s(2), MIDDLE, Rank.JACK)
    assert outcomes(setup, NINE, early, jack, Slap(s(2.4), "red", ms(33))) == [("unsure", None)]


def test_a_pile_hidden_before_a_press_stays_in_doubt_when_it_is_reported_again():
    hidden = Blocked(s(2.9), MIDDLE), Press(s(3), "red"), Blocked(s(3.1), MIDDLE)
    assert outcomes(IRISH, NINE, *hidden, InView(s(3.4), MIDDLE)) == [("unsure", None)]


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
