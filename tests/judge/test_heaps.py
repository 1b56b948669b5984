"""Bare hands, in the cases that a script cannot write."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.facts import Outcome
from referee.core.inputs import MIDDLE, Answer, Blocked, Flip, InView, Showing, Slap
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.judge.step import begin, run_until, step
from referee.notation.house_rules import house_rules

UNSURE = (Outcome.UNSURE, None)


def verdict_on(top, *, players=4, game="irish", rules=()):
    """Every seat but the last slaps plainly, 100 ms apart, and ``top`` comes after them."""
    seats = SEAT_COLOURS[:players]
    hands = [Slap(ms(2000 + 100 * n), seat, ms(40)) for n, seat in enumerate(seats[:-1])]
    state = begin(Setup(game, seats, house_rules(["claim hands", *rules], seats), watched=True))
    cards = [Flip(ms(at_ms), MIDDLE, Rank.NINE) for at_ms in (1000, 1600)]
    for item in [*cards, *hands, replace(top, at_ns=hands[-1].at_ns + top.at_ns)]:
        state, _ = step(state, item)
    (ruling,) = run_until(state, seconds(7))[1]
    return ruling.outcome, ruling.player


def hand(seat, on, after_ms=60):
    return Slap(ms(after_ms), seat, ms(40), on=on, plain=not seat)


@pytest.mark.parametrize("seat", ["yellow", ""], ids=["gentle", "anybody's"])
def test_a_vague_hand_on_top_of_all_the_others_is_the_last(seat):
    assert verdict_on(hand(seat, ("red", "green"))) == (Outcome.SNAP, "yellow")


@pytest.mark.parametrize("seat", ["yellow", ""], ids=["gentle", "anybody's"])
@pytest.mark.parametrize(
    ("on", "after_ms"), [((), 60), (("green",), 60), (("red", "blue"), 20)], ids=str
)
def test_it_must_be_seen_on_two_hands_and_come_after_every_one(seat, on, after_ms):
    assert verdict_on(hand(seat, on, after_ms)) == UNSURE


def test_at_a_full_table_it_may_be_a_neighbours():
    assert verdict_on(hand("", ("red", "green")), players=6) == UNSURE


def test_across_a_handicap_lying_on_top_says_nothing():
    top = hand("yellow", ("red", "green"))
    assert verdict_on(top, rules=["handicap yellow 100"]) == UNSURE


@pytest.mark.parametrize(
    ("shows_ms", "ruled_by_ms"), [(2600, 2700), (2300, 3100), (None, 3100)], ids=str
)
def test_a_false_slap_is_ruled_once_the_pile_is_seen_to_have_stayed(shows_ms, ruled_by_ms):
    state = begin(Setup("irish", ("red", "blue"), house_rules(["claim hands"]), watched=True))
    shows = [InView(ms(shows_ms), MIDDLE)] if shows_ms else []
    for item in [Flip(ms(1000), MIDDLE, Rank.NINE), Slap(ms(2000), "blue", ms(40)), *shows]:
        state, _ = step(state, item)
    assert run_until(state, ms(ruled_by_ms - 150))[1] == []
    assert [each.outcome for each in run_until(state, ms(ruled_by_ms))[1]] == [Outcome.FALSE_SNAP]


def rulings_on(*items):
    state = begin(Setup("irish", SEAT_COLOURS[:3], house_rules(["claim hands"]), watched=True))
    for item in items:
        state, _ = step(state, item)
    return [(each.outcome, each.player) for each in run_until(state, seconds(7))[1]]


@pytest.mark.parametrize(
    "shows",
    [Flip(ms(2700), MIDDLE, Rank.SIX, blur_ns=ms(200)), Showing(ms(2700), MIDDLE, Rank.SIX)],
)
@pytest.mark.parametrize(
    ("seat", "pays"), [("blue", False), ("green", True)], ids=["due", "not due"]
)
def test_a_card_that_shows_as_the_due_hand_lifts_was_laid_by_it(shows, seat, pays):
    rulings = rulings_on(Flip(ms(1000), MIDDLE, Rank.NINE), Slap(ms(2000), seat, ms(40)), shows)
    assert ((Outcome.FALSE_SNAP, seat) in rulings) is pays


@pytest.mark.parametrize(("on", "ruled"), [((), UNSURE), (("blue",), (Outcome.SNAP, "green"))])
def test_the_layers_vague_hand_that_lies_on_no_other_may_never_have_slapped(on, ruled):
    vague = Slap(ms(1550), "red", ms(40), on=on, plain=False)
    first, last = Slap(ms(1500), "blue", ms(40)), Slap(ms(1650), "green", ms(40))
    assert rulings_on(Flip(ms(1000), MIDDLE, Rank.ACE), first, vague, last) == [ruled]


@pytest.mark.parametrize(
    ("shows_ms", "ruled"), [(3400, (Outcome.FALSE_SNAP, "blue")), (None, UNSURE)]
)
def test_the_due_hand_pays_only_once_the_pile_shows_that_it_laid_nothing(shows_ms, ruled):
    shows = [InView(ms(shows_ms), MIDDLE)] if shows_ms else []
    hand = Slap(ms(2000), "blue", ms(40))
    assert rulings_on(
        Flip(ms(1000), MIDDLE, Rank.NINE), hand, Blocked(ms(2200), MIDDLE), *shows
    ) == [ruled]


@pytest.mark.parametrize(
    ("sights", "pays"),
    [
        ([Showing(ms(2700), MIDDLE, Rank.NINE)], True),
        ([Flip(ms(2800), MIDDLE, Rank.SIX, blur_ns=ms(200), arm="green")], True),
        (
            [Blocked(ms(2200), MIDDLE), InView(ms(2450), MIDDLE), Flip(ms(2950), MIDDLE, Rank.SIX)],
            True,
        ),
        ([Blocked(ms(2200), MIDDLE), Flip(ms(2950), MIDDLE, Rank.SIX)], False),
    ],
    ids=["the same card", "another's card", "seen unchanged", "never seen again"],
)
def test_the_due_hand_pays_unless_it_may_have_hidden_a_card(sights, pays):
    rulings = rulings_on(Flip(ms(1000), MIDDLE, Rank.NINE), Slap(ms(2000), "blue", ms(40)), *sights)
    assert ((Outcome.FALSE_SNAP, "blue") in rulings) is pays


def test_a_seat_that_never_slapped_is_not_last_if_the_laying_hand_may_not_have_either():
    laying = Slap(ms(1280), "red", ms(40), plain=False)
    only = Slap(ms(1500), "blue", ms(40), away=("green",))
    assert rulings_on(Flip(ms(1000), MIDDLE, Rank.ACE), laying, only) == [UNSURE]


def after_an_ace(*items):
    seats = SEAT_COLOURS[:3]
    state = begin(Setup("irish", seats, house_rules(["claim hands"], seats), watched=True))
    for item in (Flip(ms(1000), MIDDLE, Rank.ACE, None, ms(66), "red"), *items):
        state, _ = step(state, item)
    return run_until(state, seconds(7))


@pytest.mark.parametrize(("second_try_ms", "verdict"), [(1860, UNSURE), (1720, ("snap", "green"))])
def test_a_hand_that_came_on_again_after_the_top_one_may_be_the_last(second_try_ms, verdict):
    hands = [
        Slap(ms(1500), "red", ms(120)),
        Slap(ms(1650), "blue", ms(130), on=("red",), plain=False),
        Slap(ms(1790), "green", ms(120), on=("red", "blue")),
        Slap(ms(second_try_ms), "blue", ms(130), on=("red",), plain=False),
    ]
    (ruling,) = after_an_ace(*sorted(hands, key=lambda each: each.at_ns))[1]
    assert (ruling.outcome, ruling.player) == verdict


@pytest.mark.parametrize(("arm", "doubted"), [(None, True), ("blue", False)])
def test_the_top_cards_like_as_the_hands_lift_may_be_that_card(arm, doubted):
    heap = [Slap(ms(1400 + 5 * n), seat, ms(100)) for n, seat in enumerate(SEAT_COLOURS[:3])]
    again = Flip(ms(2500), MIDDLE, Rank.ACE, None, ms(66), arm)
    state, _ = after_an_ace(*heap, again, Answer(ms(4000), "green"))
    assert state.table.ledger.doubted is doubted
