"""What is said of a face that has had its time."""

from dataclasses import replace

import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Blocked, Flip
from referee.core.units import ms
from referee.vision.naming import ReadFace
from tests.vision.faces import NINE, flight, picture_flight, pose_at, reading_of
from tests.vision.test_tracker import Watched

A_NINE, A_TWO = reading_of(Rank.NINE), reading_of(Rank.TWO)
A_BLUR = replace(A_TWO, rank_chance=0.4)
A_BLACK_BLUR = replace(A_BLUR, suit_chances=np.eye(4)[0])


@pytest.mark.parametrize("flight_was_lost", [True, False])
def test_a_face_that_lay_unread_is_where_a_lost_flight_ended(recogniser, flight_was_lost):
    model = Watched(recogniser).eyes._watching.tracker.model
    pile, face = model.piles[MIDDLE], replace(flight(*[120] * 4, new=0.5), readings=[])
    pile.cards, pile.may_lack_a_card = [replace(NINE, in_view=True)], flight_was_lost
    model.trails.append(face)
    assert model._give_up_on(face, ms(5300)) == []
    pile.cards.append(replace(NINE, played_ns=ms(5600), in_view=True))
    assert pile.lost_a_face_before_the_top(pose_at(120)) is flight_was_lost


def test_a_face_lost_on_a_blocked_pile_is_reported_all_the_same(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    pile, face = model.piles[MIDDLE], replace(flight(*[120] * 4, new=0.5), readings=[])
    pile.lose_sight(ms(4900))
    model.trails.append(face)
    assert [each.seen for each in model._give_up_on(face, ms(5800))] == [Blocked(ms(5800), MIDDLE)]


@pytest.mark.parametrize(("arm_way", "doubted"), [(1, False), (0, True)])
def test_a_won_pile_that_is_drawn_across_an_empty_place_leaves_no_doubt(
    recogniser, arm_way, doubted
):
    model = Watched(recogniser).eyes._watching.tracker.model
    face = replace(flight(80, 95, 110, 112, from_a_card=True), readings=[])
    face.glimpses = [each._replace(arm_way=arm_way + 0j) for each in face.glimpses]
    model.trails.append(face)
    model._give_up_on(face, ms(5900))
    assert model.piles[MIDDLE].may_lack_a_card is doubted


@pytest.mark.parametrize(("seen_ms", "flips"), [(4900, 1), (5700, 0)])
def test_nothing_unread_landed_on_a_top_card_that_showed_afterwards(recogniser, seen_ms, flips):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, in_view=False, seen_ns=ms(seen_ms))]
    model.trails.append(replace(flight(55, 70, 80, 80), readings=[]))
    reports = model._give_up_on(model.trails[0], ms(5900))
    assert sum(isinstance(each.seen, Flip) for each in reports) == flips


def test_one_faint_glimpse_from_afar_makes_no_unknown_card(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    scrap = replace(flight(105, 80, 80, 80), readings=[])
    scrap.glimpses[0] = scrap.first._replace(heat=0.4)
    model.trails.append(scrap)
    assert not any(isinstance(each.seen, Flip) for each in model._give_up_on(scrap, ms(5900)))
    assert model.piles[MIDDLE].may_lack_a_card


@pytest.mark.parametrize(("seen_ms", "doubted"), [(5500, False), (4900, True)])
def test_a_buried_card_leaves_no_doubt_though_the_next_one_has_covered_the_top(
    recogniser, seen_ms, doubted
):
    model = Watched(recogniser).eyes._watching.tracker.model
    queen = replace(NINE, rank=Rank.QUEEN, pose=pose_at(105), in_view=False, seen_ns=ms(seen_ms))
    model.piles[MIDDLE].cards = [NINE, queen]
    corner = flight(78, 78, 78, 78, from_a_card=True)
    corner.readings = [replace(reading_of(Rank.NINE), clean_chance=0)]
    model.trails.append(corner)
    model._give_up_on(corner, ms(5600))
    assert model.piles[MIDDLE].may_lack_a_card is doubted


@pytest.mark.parametrize(("readings", "flips"), [([], 0), ([reading_of(Rank.NINE)], 1)])
def test_a_trail_that_jumped_from_a_scrap_and_was_never_read_makes_no_unknown_card(
    recogniser, readings, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    jumped = flight(45, 73, 95, 80)
    jumped.readings = [replace(each, rank_chance=0.1) for each in readings]
    for faint in (0, 2):
        jumped.glimpses[faint] = jumped.glimpses[faint]._replace(heat=0.4)
    model.trails.append(jumped)
    assert sum(isinstance(each.seen, Flip) for each in model._give_up_on(jumped, ms(5900))) == flips


@pytest.mark.parametrize(
    ("rank", "new", "flips"), [(Rank.JACK, 0.3, 1), (Rank.NINE, 0.3, 0), (Rank.JACK, 0.23, 0)]
)
def test_a_half_hidden_face_that_keeps_hinting_at_a_new_rank_is_a_card(
    recogniser, rank, new, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [NINE]
    face = flight(*[125] * 6, heat=0.55, new=new)
    face.glimpses = [each._replace(hidden=0.5) for each in face.glimpses]
    face.readings = [replace(reading_of(rank, hidden=0.25), clean_chance=0)] * 3
    model.trails.append(face)
    assert sum(isinstance(each.seen, Flip) for each in model._give_up_on(face, ms(5900))) == flips


@pytest.mark.parametrize(("top_in_view", "flips"), [(True, 1), (False, 0)])
def test_an_unread_face_that_crosses_a_pile_which_stays_put_is_a_card(
    recogniser, top_in_view, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, pose=pose_at(50), in_view=top_in_view)]
    model.trails.append(replace(flight(76, 88, 100, 110, from_a_card=True), readings=[]))
    reports = model._give_up_on(model.trails[0], ms(5900))
    assert sum(isinstance(each.seen, Flip) for each in reports) == flips


@pytest.mark.parametrize(("hidden", "ranks"), [(0.05, [Rank.FOUR]), (0.2, [])])
def test_one_flawless_reading_names_a_new_face_that_the_next_card_covers(recogniser, hidden, ranks):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.trails.append(replace(flight(76, 82, new=0.47), readings=[reading_of(Rank.FOUR, hidden)]))
    assert [each.seen.rank for each in model._give_up_on(model.trails[0], ms(5500))] == ranks


@pytest.mark.parametrize(("hidden", "flips"), [(0, 0), (0.5, 1)])
def test_a_pattern_that_seemed_to_fly_and_left_the_cloth_as_it_was_is_no_card(
    recogniser, hidden, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    face = replace(flight(110, 100, 80, 80, 80), readings=[])
    face.glimpses[2:] = [each._replace(new=0.1, hidden=hidden) for each in face.glimpses[2:]]
    model.trails.append(face)
    assert sum(isinstance(each.seen, Flip) for each in model._give_up_on(face, ms(5900))) == flips


@pytest.mark.parametrize(
    ("places_px", "played_ms", "flips"),
    [((62, 80, 80), 4600, 0), ((50, 62, 80, 80), 4600, 1), ((62, 80, 80), 3000, 1)],
)
def test_a_scraps_trail_that_jumps_to_an_unread_card_does_not_bring_it_again(
    recogniser, places_px, played_ms, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, rank=None, in_view=False, played_ns=ms(played_ms))]
    face = flight(*places_px)
    face.readings = [replace(reading_of(Rank.EIGHT, hidden=0.3), rank_chance=0.1)]
    model.trails.append(face)
    assert sum(isinstance(each.seen, Flip) for each in model._give_up_on(face, ms(5900))) == flips


def test_one_flawless_reading_does_not_make_a_nudged_top_card_another(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [NINE]
    nudged = flight(84, 84, new=0.45, from_a_card=True)
    model.trails.append(replace(nudged, readings=[reading_of(Rank.EIGHT, 0.13)]))
    assert not any(
        isinstance(each.seen, Flip) for each in model._give_up_on(model.trails[0], ms(5900))
    )


@pytest.mark.parametrize(("new_at_last", "flips"), [(0.7, 1), (0.03, 0)])
def test_an_unread_picture_is_no_card_if_it_leaves_the_table_as_it_was(model, new_at_last, flips):
    face = replace(picture_flight(150, 135, 120, 106, 105, new=0.7), readings=[])
    face.glimpses[-1] = face.last._replace(new=new_at_last)
    model.trails.append(face)
    reports = model._give_up_on(face, face.last.at_ns)
    assert sum(isinstance(report.seen, Flip) for report in reports) == flips


def test_a_clean_new_picture_that_slid_in_over_a_card_counts_though_it_was_never_learnt(model):
    model.piles[MIDDLE].cards = []
    face = picture_flight(116, 109, 103, 97, 97, from_a_card=True)
    face.readings = [replace(reading_of(Rank.JOKER, hidden=0.08), rank_chance=0)] * 3
    model.trails.append(face)
    assert [type(each.seen) for each in model._give_up_on(face, ms(5900))] == [Flip]


@pytest.mark.parametrize(("new_at_last", "flips"), [(0.7, [Flip]), (0.25, [])])
def test_a_clean_picture_with_no_name_that_covers_the_top_is_a_card_if_it_stays_new(
    model, new_at_last, flips
):
    face = picture_flight(*[86] * 4)
    face.glimpses[-1] = face.last._replace(new=new_at_last)
    face.readings = [replace(reading_of(Rank.JOKER), rank_chance=0)] * 3
    model.trails.append(face)
    assert [type(each.seen) for each in model._give_up_on(face, ms(5900))] == flips


@pytest.mark.parametrize(("seen_ms", "flips"), [(4900, [Flip]), (5600, [])])
def test_a_clean_picture_that_the_top_card_overlaps_and_outlasts_lies_beneath(
    model, seen_ms, flips
):
    model.piles[MIDDLE].top.seen_ns, face = ms(seen_ms), picture_flight(*[100] * 4)
    face.readings = [replace(reading_of(Rank.JOKER), rank_chance=0)] * 3
    model.trails.append(face)
    assert [type(each.seen) for each in model._give_up_on(face, ms(5900))] == flips


@pytest.mark.parametrize(("covered", "reports"), [(True, []), (False, ["Showing"])])
def test_a_trail_that_ends_on_an_unread_card_and_changes_nothing_is_that_card(
    model, covered, reports
):
    pile, face = model.piles[MIDDLE], picture_flight(55, 68, 80, 80)
    later = replace(NINE, rank=Rank.TWO, pose=pose_at(110), in_view=False)
    pile.cards = [replace(NINE, rank=None), *[later] * covered]
    face.glimpses[-1] = face.last._replace(new=0.05)
    model.trails.append(face)
    said = model._arrive(face, pile, face.readings[0], face.last.at_ns)
    assert ([type(each.seen).__name__ for each in said], pile.cards[0].rank) == (reports, Rank.NINE)


def test_a_face_that_is_first_named_as_its_time_runs_out_gets_one_more_frame(model):
    face = replace(picture_flight(*[120] * 30), readings=[])
    model.trails.append(face)
    said = []
    for _ in range(2):
        face.add_glimpse(face.last._replace(at_ns=face.last.at_ns + ms(33)))
        face.add_reading(reading_of(Rank.TWO), face.last.pose, face.last.at_ns)
        said += model.explain(face.last.at_ns)
    assert [each.seen.rank for each in said if isinstance(each.seen, Flip)] == [Rank.TWO]


@pytest.mark.parametrize(
    ("lost", "gap"),
    [
        ([(82, [A_NINE]), (86, [])], False),
        ([(82, [A_TWO])], True),
        ([(82, [replace(A_NINE, suit_chances=A_BLACK_BLUR.suit_chances)])], True),
        ([(82, [A_NINE]), (120, [])], True),
        ([(82, [A_TWO] * 2)], True),
        ([(82, [A_BLUR] * 2)], False),
        ([(82, [A_BLACK_BLUR, A_BLUR])], True),
    ],
)
def test_a_face_that_was_given_up_and_then_read_in_the_same_place_leaves_no_gap(
    recogniser, lost, gap
):
    model = Watched(recogniser).eyes._watching.tracker.model
    pile, face = model.piles[MIDDLE], flight(80, 80)
    for x_px, readings in lost:
        pile.lose_a_face(flight(x_px).last, ReadFace(readings=readings), ms(4900))
    model.trails.append(face)
    assert model._arrive(face, pile, face.readings[0], face.last.at_ns)[0].seen.gap is gap


@pytest.mark.parametrize(("to_px", "hidden", "flips"), [(96, 0, 0), (96, 0.3, 1), (106, 0, 1)])
def test_nothing_unread_landed_half_over_a_top_card_that_showed_afterwards(
    recogniser, to_px, hidden, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, seen_ns=ms(5700))]
    face = replace(flight(to_px + 25, to_px + 10, to_px, to_px), readings=[])
    face.glimpses[-1] = face.last._replace(hidden=hidden)
    model.trails.append(face)
    assert sum(isinstance(each.seen, Flip) for each in model._give_up_on(face, ms(5900))) == flips


@pytest.mark.parametrize(("blocked_ms", "gap"), [(3500, True), (4400, False)])
def test_a_card_may_have_been_slid_under_a_hand_that_hovered_for_a_whole_turn(
    recogniser, blocked_ms, gap
):
    pile = Watched(recogniser).eyes._watching.tracker.model.piles[MIDDLE]
    pile.cards = [replace(NINE, in_view=False)]
    for at_ms in (blocked_ms - 200, blocked_ms):
        pile._say_if_vouched(ms(at_ms), vouched=False)
    pile.wait_for_a_face(ms(5050), ms(5300))
    assert pile.may_lack_a_card_before(ms(5000)) is gap


@pytest.mark.parametrize(("from_px", "doubted"), [(65, True), (80, False)])
def test_a_face_that_slid_in_and_was_fairly_read_once_leaves_a_doubt(recogniser, from_px, doubted):
    model = Watched(recogniser).eyes._watching.tracker.model
    face = flight(from_px, (from_px + 80) / 2, 80, new=0.3, from_a_card=True)
    face.readings, model.trails = [replace(A_TWO, clean_chance=0.7)], [face]
    model._give_up_on(face, ms(5900))
    assert model.piles[MIDDLE].may_lack_a_card is doubted


@pytest.mark.parametrize(("clean_chance", "flips"), [(0.95, [None]), (0.3, [])])
def test_a_new_face_that_lies_clean_under_a_hovering_hand_is_a_card(
    recogniser, clean_chance, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards, face = [replace(NINE)], flight(*[125] * 5, new=0.28)
    face.glimpses = [each._replace(hidden=0.55) for each in face.glimpses]
    face.readings = [replace(A_BLUR, hidden=0.4, clean_chance=clean_chance)] * 4
    model.trails.append(face)
    assert [each.seen.rank for each in model._give_up_on(face, ms(5900))] == flips
