"""Whether a face is a card that is already on the table."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Flip
from referee.core.units import FRAME_NS, ms
from referee.vision import framing
from referee.vision.glimpse import Glimpse
from referee.vision.lying import SAME_PRINT
from referee.vision.pose import Pose
from referee.vision.prints import NO_PRINT, Print
from referee.vision.trail import Trail
from referee.vision.twins import BY_A_STIR, BY_FRESH_GROUND, BY_OLD_GROUND
from tests.vision.faces import HEARTS, NINE, flight, pose_at, reading_of, turning_from
from tests.vision.test_tracker import KING, SEVEN, Watched


@pytest.mark.parametrize(
    ("let_go_ns", "trail", "is_another"),
    [
        (None, turning_from(70, ms(330)), False),
        (ms(400), turning_from(70, ms(330)), False),
        (ms(200), turning_from(70, ms(330)), True),
        (None, turning_from(70, ms(900)), True),
        (None, turning_from(55, ms(330)), True),
    ],
)
def test_a_card_is_not_counted_again_as_its_hand_leaves(let_go_ns, trail, is_another):
    card = replace(NINE, let_go_ns=let_go_ns)
    assert (card.odds_against(trail) > 0) is is_another


def test_a_card_of_the_other_colour_is_new_though_a_hand_was_still_on_the_last():
    spades = np.eye(4, dtype=np.float32)[0]
    assert replace(NINE, suit_chances=spades).odds_against(turning_from(70, ms(330))) > 0


@pytest.mark.parametrize("twins", [False, True])
def test_only_a_twin_can_land_and_leave_the_spot_as_it_was(twins):
    trail = turning_from(55, ms(900))
    trail.glimpses[-1] = trail.last._replace(new=0.1)
    assert (NINE.odds_against(trail, BY_OLD_GROUND if twins else None) > 0) is twins


@pytest.mark.parametrize(("covered_ns", "is_another"), [(ms(100), False), (ms(950), True)])
def test_nothing_landed_on_a_card_whose_print_stayed_in_view(covered_ns, is_another):
    card = replace(NINE, covered_ns=covered_ns)
    assert (card.odds_against(turning_from(55, ms(900))) > 0) is is_another


@pytest.mark.parametrize(("suit", "is_another"), [(1, False), (2, True)])
def test_a_hand_that_squares_up_a_card_does_not_play_it_again(suit, is_another):
    trail = turning_from(65, ms(900))
    trail.glimpses[:2] = [each._replace(pale=0.7, hidden=0.5) for each in trail.glimpses[:2]]
    card = replace(NINE, pose=pose_at(84), suit_chances=np.eye(4, dtype=np.float32)[suit])
    assert trail.turned_over
    assert (card.odds_against(trail) > 0) is is_another


@pytest.mark.parametrize(("x_px", "is_another"), [(66, False), (50, True)])
def test_part_of_a_card_in_view_is_not_another_though_it_is_framed_crosswise(x_px, is_another):
    crosswise = Pose.of(framing.rectangle((x_px, 80), 28, 40, np.pi / 2))
    glimpse = Glimpse(ms(900), crosswise, 0.7, 0, 0.4, 1, 0j)
    trail = Trail([glimpse], FRAME_NS, from_a_card=False, readings=[reading_of(Rank.NINE)])
    card = replace(NINE, seen_ns=ms(900))
    assert (card.odds_against(trail) > 0) is is_another


@pytest.mark.parametrize(
    ("differing", "new", "in_view"), [(0.09, 0.7, False), (0.09, 0.3, True), (0.02, 0.7, True)]
)
def test_a_court_does_not_pass_for_the_one_beneath_if_its_colours_are_new(
    monkeypatch, differing, new, in_view
):
    monkeypatch.setattr(Print, "at", lambda *_: NO_PRINT)
    monkeypatch.setattr(Print, "against", lambda *_: (1, differing))
    card = replace(NINE, rank=Rank.QUEEN)
    scene = SimpleNamespace(pictures=False)
    card.check(scene, ms(900), sighted=Glimpse(ms(900), card.pose, 0.6, 0, new, 1, 0j))
    assert card.in_view is in_view


@pytest.mark.parametrize(("seen_ms", "is_another"), [(1000, True), (4500, False)])
def test_a_twin_that_flies_over_a_long_buried_card_is_new(seen_ms, is_another):
    card = replace(NINE, in_view=False, seen_ns=ms(seen_ms))
    assert (card.odds_against(flight(80, 90, 100), 0) > 0) is is_another


def test_one_faint_glimpse_from_afar_and_a_doubtful_suit_make_no_new_card():
    trail = flight(52, 80, 81, new=0.25)
    trail.glimpses = [each._replace(heat=0.4, hidden=0.4) for each in trail.glimpses[:2]] + [
        trail.last._replace(hidden=0.35)
    ]
    card = replace(NINE, in_view=False, suit_chances=np.float32([0.5, 0.5, 0, 0]))
    assert trail.flew
    assert card.odds_against(trail) < -1


@pytest.mark.parametrize(("first_heat", "is_another"), [(0.39, False), (0.55, True)])
def test_one_faint_scrap_is_not_the_flight_of_a_twin(first_heat, is_another):
    face = flight(58, 79, 84, heat=0.52, new=0.39)
    face.glimpses[0] = face.first._replace(heat=first_heat, hidden=0.4)
    assert (replace(NINE, in_view=False).odds_against(face, 0) > 0) is is_another


@pytest.mark.parametrize(("seen_ms", "is_another"), [(4900, False), (1000, True)])
def test_a_card_that_a_hand_drags_across_the_pile_is_not_its_own_pair(seen_ms, is_another):
    suits = np.float32([0, 0.97, 0.03, 0])
    card = replace(NINE, suit_chances=suits, pose=pose_at(110), in_view=False, seen_ns=ms(seen_ms))
    assert (card.odds_against(turning_from(55, ms(5000))) > 0) is is_another


def test_what_passed_for_scenery_does_not_hide_the_cards_that_are_laid_there(recogniser):
    watched = Watched(recogniser)
    pile = watched.eyes._watching.tracker.model.piles[MIDDLE]
    pile._scenery[:] = True
    assert watched.flip(SEVEN) == [("Flip", "7")]
    assert watched.flip(KING) == [("Flip", "K")]
    assert not pile._scenery[pile._scene.overhead.cells_under(pile.top.pose.corners)].any()


@pytest.mark.parametrize(("scrap_px", "strayed"), [(64, True), (78, False)])
def test_a_scrap_is_not_named_for_the_card_beside_it(recogniser, scrap_px, strayed):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [NINE]
    assert model.strayed_onto_a_card(flight(scrap_px), pose_at(80), Rank.NINE) is strayed


def test_a_twin_that_plainly_landed_stays_new_when_slaps_stir_the_pile(recogniser, monkeypatch):
    model = Watched(recogniser, twins=True).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, in_view=False, seen_ns=ms(4900))]
    twin = flight(40, 55, 70, 70, heat=0.55)
    twin.readings = [replace(reading_of(Rank.NINE), in_part=True)] * 2
    for by_the_table in (BY_FRESH_GROUND, BY_A_STIR - 1):
        monkeypatch.setattr(
            "referee.vision.known_cards.by_the_table", lambda *_, odds=by_the_table: odds
        )
        assert model._known_as(twin, Rank.NINE, twin.last.at_ns) is None
    assert model._odds_against(model.cards()[0], twin) < 0
    laid_since = replace(NINE, pose=twin.pose, played_ns=ms(4950))
    model.piles[MIDDLE].cards.append(laid_since)
    assert model._known_as(twin, Rank.NINE, twin.last.at_ns) is laid_since


def test_a_flight_counts_though_the_card_changes_little_by_landing_on_its_like():
    clubs = np.float32([0.1, 0, 0, 0.9])
    face = flight(63, 73, 80, 80, heat=0.55, new=0.26)
    face.readings = [replace(reading_of(Rank.NINE), suit_chances=clubs)]
    spade = replace(NINE, suit_chances=np.float32([1, 0, 0, 0]), in_view=False)
    assert spade.odds_against(face) > 0


@pytest.mark.parametrize(("piles", "doubted"), [(("red", MIDDLE), True), ((MIDDLE,), False)])
def test_a_card_found_again_on_an_own_pile_leaves_the_turn_in_doubt(recogniser, piles, doubted):
    model = Watched(recogniser, piles).eyes._watching.tracker.model
    face = flight(80, 80, new=0.3, from_a_card=True)
    assert model._may_be_its_twin(replace(NINE, let_go_ns=ms(200)), face) is doubted


@pytest.mark.parametrize(
    ("rank", "suit", "same"), [(Rank.FIVE, 3, False), (Rank.FIVE, 1, True), (Rank.SEVEN, 3, True)]
)
def test_a_face_unlike_all_that_an_unread_card_seemed_is_another_card(rank, suit, same):
    unread = replace(NINE, rank=None, hints=(replace(reading_of(Rank.SEVEN), rank_chance=0.5),) * 2)
    face = replace(NINE, rank=rank, suit_chances=np.eye(4, dtype=np.float32)[suit])
    assert unread.may_turn_out_to_be(face) is same


@pytest.mark.parametrize(("hidden", "settled"), [(0.3, False), (0, True)])
def test_a_close_call_is_not_settled_until_the_hand_has_gone(recogniser, hidden, settled):
    model = Watched(recogniser).eyes._watching.tracker.model
    pile, face = model.piles[MIDDLE], flight(80, 80, heat=0.55, new=0.3, from_a_card=True)
    pile.cards = [replace(NINE, suit_chances=np.float32([0.85, 0.15, 0, 0]), let_go_ns=ms(200))]
    face.glimpses[-1] = face.last._replace(hidden=hidden)
    model.trails.append(face)
    model.explain(face.last.at_ns)
    assert (model.trails == []) is settled


def test_a_suit_that_is_read_clear_of_fingers_overrules_one_under_them():
    face, clubs = flight(80, 80), np.float32([0, 0, 0, 1])
    face.readings = [replace(reading_of(Rank.NINE, 0.3), suit_chances=clubs), reading_of(Rank.NINE)]
    assert face.suit_chances.tolist() == HEARTS.tolist()


@pytest.mark.parametrize(
    ("suit", "from_px", "is_another"),
    [(0, 76, True), (2, 76, False), (2, 68, True), (1, 68, False)],
)
def test_a_faint_face_is_new_if_it_is_the_other_colour_or_flew_in_as_another_suit(
    suit, from_px, is_another
):
    card = replace(NINE, suit_chances=np.eye(4, dtype=np.float32)[suit], let_go_ns=ms(200))
    assert (card.odds_against(flight(from_px, 78, 80, heat=0.6, new=0.18)) > 0) is is_another


def test_an_arm_that_drifts_over_a_card_does_not_play_it_again_on_a_doubtful_suit(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    suits = np.float32([0.13, 0.87, 0, 0])
    model.piles[MIDDLE].cards = [
        replace(NINE, suit_chances=suits, in_view=False, let_go_ns=ms(200))
    ]
    face = flight(68, 70, 74, 78, 80, heat=0.55, new=0.42)
    face.glimpses = [each._replace(hidden=0.4) for each in face.glimpses]
    face.readings = [reading_of(Rank.NINE, 0.26)] * 2
    model.trails.append(face)
    assert model._odds_against(model.cards()[0], face) > 0
    assert model.explain(face.last.at_ns) == []


@pytest.mark.parametrize(("seen_ms", "is_another"), [(1000, True), (4900, False)])
def test_a_long_buried_card_does_not_claim_a_faint_face_that_flew_to_its_place(seen_ms, is_another):
    suits = np.float32([0.9, 0.1, 0, 0])
    card = replace(NINE, suit_chances=suits, in_view=False, seen_ns=ms(seen_ms), let_go_ns=ms(200))
    face = flight(55, 68, 78, 80, heat=0.6, new=0.23)
    face.glimpses[-1] = face.last._replace(new=0.14)
    assert (card.odds_against(face) > 0) is is_another


@pytest.mark.parametrize(("moved_ms", "is_another"), [(0, True), (5040, False)])
def test_a_card_that_is_being_gathered_is_not_played_by_a_scrap_that_follows_it(
    moved_ms, is_another
):
    card = replace(NINE, moved_ns=ms(moved_ms), let_go_ns=ms(200), in_view=False, seen_ns=ms(5040))
    assert (card.odds_against(turning_from(55, ms(5000))) > 0) is is_another


@pytest.mark.parametrize(("glimpses", "followed"), [(2, True), (1, False)])
def test_a_face_that_was_plainly_there_is_followed_though_it_passes_for_the_top(
    recogniser, glimpses, followed
):
    tracker = Watched(recogniser).eyes._watching.tracker
    face = replace(flight(*[78] * glimpses, new=0.25, from_a_card=True), readings=[])
    tracker.model.trails.append(face)
    tracker._follow([], [face.last._replace(at_ns=face.last.at_ns + FRAME_NS, new=0.1)])
    assert (len(face.glimpses) > glimpses) is followed


def test_a_face_that_was_seen_beside_its_like_stays_another_card_when_a_hand_hides_that(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    face = flight(125, 118, 110, from_a_card=True)
    old = replace(NINE, seen_ns=face.last.at_ns)
    model.piles[MIDDLE].cards = [old]
    assert model._known_as(face, Rank.NINE, face.last.at_ns) is None
    old.in_view = False
    assert old.odds_against(face) < 0
    assert model._known_as(face, Rank.NINE, face.last.at_ns) is None


@pytest.mark.parametrize(("ink", "same"), [((40, 40, 220), True), ((30, 30, 30), False)])
def test_a_black_card_does_not_pass_for_a_red_one_with_its_pips_in_the_same_places(ink, same):
    def print_in(colour):
        picture = np.full((160, 160, 3), 230, np.uint8)
        for y_px in (70, 80, 90):
            picture[y_px - 2 : y_px + 3, 78:83] = colour
        return Print.at(
            SimpleNamespace(picture=picture, arms=np.zeros((40, 40), np.bool_)), NINE.pose
        )

    assert (print_in((35, 35, 225)).against(print_in(ink))[1] < SAME_PRINT) is same


@pytest.mark.parametrize(("suit", "flips"), [(1, 0), (3, 1)])
def test_a_nine_that_fingers_shift_and_half_cover_is_not_a_five(recogniser, suit, flips):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, in_view=False)]
    five = replace(
        reading_of(Rank.FIVE, hidden=0.3), suit_chances=np.eye(4, dtype=np.float32)[suit]
    )
    model.trails.append(replace(flight(92, 92, 92, from_a_card=True), readings=[five] * 2))
    reports = model.explain(model.trails[0].last.at_ns)
    assert sum(isinstance(each.seen, Flip) for each in reports) == flips


@pytest.mark.parametrize(("covered_by", "is_another"), [(1, False), (2, True)])
def test_a_face_that_flies_in_is_not_a_card_under_two_others_though_its_suit_is_misread(
    recogniser, covered_by, is_another
):
    model = Watched(recogniser).eyes._watching.tracker.model
    later = [replace(NINE, rank=Rank.TWO, played_ns=ms(1000))] * covered_by
    model.piles[MIDDLE].cards = [replace(NINE, in_view=False), *later]
    face = flight(66, 76, 86, 88, heat=0.58)
    assert (model._known_as(face, Rank.NINE, face.last.at_ns) is None) is is_another


@pytest.mark.parametrize(("suit", "waited_for"), [(1, False), (2, True)])
def test_the_judge_waits_for_a_half_held_face_of_another_suit_than_the_top(
    recogniser, suit, waited_for
):
    tracker = Watched(recogniser).eyes._watching.tracker
    tracker.model.piles[MIDDLE].cards = [replace(NINE, in_view=False)]
    doubtful = replace(
        reading_of(Rank.SEVEN, 0.4), rank_chance=0.4, suit_chances=np.eye(4, dtype=np.float32)[suit]
    )
    face = replace(flight(84, 82, new=0.3, from_a_card=True), readings=[doubtful])
    assert tracker._may_be_a_flip(face) is waited_for


@pytest.mark.parametrize(("first_heat", "is_another"), [(0.7, True), (0.4, False)])
def test_a_card_that_turns_over_and_flies_across_its_like_is_new_though_its_suit_is_misread(
    first_heat, is_another
):
    face = flight(62, 72, 88, 95, 95)
    face.glimpses[0] = face.first._replace(pose=pose_at(62, 0.6), heat=first_heat)
    face.glimpses[1] = face.glimpses[1]._replace(pose=pose_at(72, 0.7))
    assert (replace(NINE, in_view=False).odds_against(face) > 0) is is_another


@pytest.mark.parametrize(("played_ms", "doubted"), [(4650, False), (4000, True)])
def test_a_card_that_seems_to_move_as_it_settles_is_not_doubted_for_its_like(
    recogniser, played_ms, doubted
):
    model = Watched(recogniser).eyes._watching.tracker.model
    card = replace(NINE, played_ns=ms(played_ms), let_go_ns=ms(played_ms), in_view=False)
    model.piles[MIDDLE].cards = [card]
    assert model._may_be_its_twin(card, flight(68, 72, 80, 80, heat=0.55)) is doubted


@pytest.mark.parametrize(("from_a_card", "is_another"), [(True, False), (False, True)])
def test_one_scrap_of_a_lower_card_does_not_turn_the_top_one_over_again(from_a_card, is_another):
    face = flight(66, 80, 80, from_a_card=from_a_card)
    face.glimpses[0] = face.first._replace(pose=pose_at(66, 0.7))
    assert (replace(NINE, in_view=False).odds_against(face) > 0) is is_another
