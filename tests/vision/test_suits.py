"""Only its suit tells a card from another of its rank."""

from dataclasses import replace

import numpy as np
import pytest

from referee.core.cards import SUITS, Rank
from referee.core.inputs import MIDDLE, Flip, Showing
from referee.core.units import ms
from referee.sim.motions import RealCard
from referee.vision.flights import is_one_flight
from referee.vision.prints import NO_PRINT
from referee.vision.table_model import TableModel
from tests.vision.faces import NINE, flight, picture_on, reading_of
from tests.vision.test_tracker import SEVEN, Watched


def chances(**of):
    return np.array([of.get(suit, 0) for suit in SUITS], np.float32)


def test_a_suit_that_was_in_doubt_as_its_card_came_is_read_again_once_it_lies_clear(recogniser):
    watched = Watched(recogniser)
    watched.flip(SEVEN, for_s=0.45)
    top = watched.eyes._watching.tracker.model.piles[MIDDLE].top
    top.suit_chances, top.read_clear = chances(S=0.6, H=0.4), False
    watched.wait(1)
    assert top.suit_chances[SEVEN.suit] > 0.95


def test_a_reading_of_another_rank_says_nothing_of_a_cards_suit():
    card = replace(NINE, suit_chances=chances(S=0.6, C=0.4))
    card.read_again(reading_of(Rank.TWO))
    assert card.suit_chances.tolist() == chances(S=0.6, C=0.4).tolist()


@pytest.mark.parametrize(
    ("lying", "hidden", "other_suit"),
    [
        ([chances(S=1)], 0, True),
        ([chances(S=1)], 0.3, False),
        ([chances(D=1)], 0, False),
        ([chances(S=0.8, H=0.2)], 0, False),
        ([chances(S=1), chances(D=1)], 0, False),
        ([], 0, False),
    ],
)
def test_a_red_ace_in_their_place_is_none_of_the_others_only_if_they_are_surely_black(
    recogniser, lying, hidden, other_suit
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, rank=Rank.ACE, suit_chances=each) for each in lying]
    face = replace(flight(80, 80), readings=[reading_of(Rank.ACE, hidden)])
    assert model.is_of_another_suit(face, Rank.ACE) is other_suit


def test_a_flip_says_that_it_is_of_another_suit(recogniser):
    watched = Watched(recogniser)
    watched.flip(RealCard(Rank.SEVEN, SUITS.index("H")))
    assert not watched.last.other_suit
    watched.flip(RealCard(Rank.SEVEN, SUITS.index("S")))
    assert watched.last.other_suit


@pytest.mark.parametrize(
    ("suits", "doubted"), [(chances(D=0.77, H=0.23), True), (chances(H=1), False)]
)
def test_a_new_look_at_a_card_that_may_be_of_another_suit_leaves_a_doubt(
    recogniser, suits, doubted
):
    model = Watched(recogniser).eyes._watching.tracker.model
    card = replace(NINE, suit_chances=suits, let_go_ns=1, in_view=False)
    model.piles[MIDDLE].cards = [card]
    assert model._may_be_its_twin(card, flight(80, 80, 80, from_a_card=True)) is doubted


@pytest.mark.parametrize(("hidden", "read_again"), [(0.3, True), (0, False)])
def test_one_more_reading_does_not_overrule_clear_ones_that_disagreed(
    recogniser, hidden, read_again
):
    model = Watched(recogniser).eyes._watching.tracker.model
    torn = replace(reading_of(Rank.ACE, hidden), suit_chances=chances(S=0.5, C=0.5))
    face = replace(flight(80, 80), readings=[torn])
    seen_whole = replace(NO_PRINT, showing=~NO_PRINT.showing)
    card = replace(model._lay(face, torn, 0, face.last.at_ns), let_go_ns=1, print=seen_whole)
    assert card.needs_reading_again(face.last.at_ns) is read_again


@pytest.mark.parametrize(
    ("rank", "suit", "x_px", "other_suit"),
    [(Rank.ACE, "D", 110, True), (Rank.ACE, "H", 110, False), (Rank.NINE, "D", 80, True)],
)
def test_a_heart_is_not_a_diamond_that_lies_apart_or_has_many_pips(rank, suit, x_px, other_suit):
    card = replace(NINE, rank=rank, suit_chances=chances(**{suit: 1}))
    assert card.is_surely_not(flight(x_px, x_px)) is other_suit


@pytest.mark.parametrize(("suit", "report"), [("D", Flip), ("H", Showing)])
def test_a_card_that_comes_just_after_its_like_was_uncovered_is_a_flip(recogniser, suit, report):
    model = Watched(recogniser).eyes._watching.tracker.model
    pile, face = model.piles[MIDDLE], flight(100, 90, 84, 84)
    just_before = replace(NINE, suit_chances=chances(**{suit: 1}), played_ns=ms(4850))
    pile.cards, model.trails = [just_before], [face]
    assert type(model._arrive(face, pile, face.readings[0], face.last.at_ns)[0].seen) is report


@pytest.mark.parametrize(
    ("suits", "is_new"), [(chances(S=0.78, H=0.22), True), (chances(H=1), False)]
)
def test_a_face_on_an_own_pile_is_the_card_beneath_the_top_only_if_its_suit_fits(
    recogniser, suits, is_new
):
    model = Watched(recogniser, ("red", "blue", MIDDLE)).eyes._watching.tracker.model
    face = replace(picture_on(model, "red"), any_shape=False)
    beneath = replace(NINE, pose=face.pose, suit_chances=suits, in_view=False, let_go_ns=1)
    model.piles["red"].cards = [beneath, replace(beneath, rank=Rank.TWO, played_ns=1)]
    assert (model._known_as(face, Rank.NINE, face.last.at_ns) is None) is is_new


@pytest.mark.parametrize(
    ("named", "seen"), [(Rank.FIVE, [("Showing", None), ("Showing", "7")]), (Rank.JACK, [])]
)
def test_a_card_whose_pips_were_miscounted_under_fingers_is_named_again(recogniser, named, seen):
    watched = Watched(recogniser)
    watched.flip(SEVEN, for_s=0.45)
    top = watched.eyes._watching.tracker.model.piles[MIDDLE].top
    top.rank, top.read_clear = named, False
    assert watched.wait(1) == seen


@pytest.mark.parametrize(("suit", "one_flight"), [("C", False), ("H", True)])
def test_two_faces_of_one_rank_are_one_flight_only_if_their_suits_agree(suit, one_flight):
    named = replace(reading_of(Rank.NINE), suit_chances=chances(**{suit: 1}))
    earlier = replace(flight(60, 70), readings=[named] * 2)
    later = replace(flight(75, 85), readings=[reading_of(Rank.NINE)] * 2)
    assert is_one_flight(earlier, later) is one_flight


@pytest.mark.parametrize(("suit", "settled"), [("D", False), ("H", True)])
def test_a_faint_face_that_flew_in_as_another_suit_waits_for_its_fingers_to_go(suit, settled):
    card = replace(NINE, suit_chances=chances(**{suit: 1}))
    face = replace(flight(95, 85, 80, 80, new=0.19), readings=[reading_of(Rank.NINE, 0.25)] * 2)
    assert TableModel._is_settled_as(card, face, None) is settled
