"""Whether a picture is a known card or its twin."""

from dataclasses import replace

import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE
from referee.core.units import FRAME_NS, ms
from referee.vision.flights import with_flights_joined
from referee.vision.prints import NO_PRINT
from referee.vision.twins import by_the_table
from tests.vision.faces import NINE, flight, picture_flight, picture_on, pose_at, stir_the_pile


def is_a_twin(model, face):
    return model._known_as(face, Rank.NINE, face.last.at_ns) is None


@pytest.mark.parametrize(("new", "twin"), [(0.8, True), (0.4, False), (0.1, False)])
def test_a_face_with_no_flight_is_a_twin_if_it_covers_fresh_ground(model, new, twin):
    assert is_a_twin(model, flight(86, 85, new=new, from_a_card=True)) is twin


def test_a_card_that_has_left_its_spot_has_no_twin(model):
    face = flight(96, 95, new=0.8, from_a_card=True)
    assert is_a_twin(model, face)
    model._scene._unlike_memory |= model._scene.overhead.cells_under(pose_at(80).corners)
    assert not is_a_twin(model, face)


def test_a_card_that_was_read_before_it_stopped_is_not_its_own_twin(model):
    model.piles[MIDDLE].top.played_ns = ms(4800)
    assert not is_a_twin(model, flight(70, 78, 86, new=0.8))


@pytest.mark.parametrize(("covered_ms", "in_doubt"), [(0, False), (5000, True)])
def test_a_card_that_never_left_the_view_has_had_no_twin_laid_on_it(model, covered_ms, in_doubt):
    top, face = model.piles[MIDDLE].top, flight(96, 95, new=0.45, from_a_card=True)
    top.in_view, top.covered_ns, top.seen_ns = True, ms(covered_ms), face.last.at_ns
    assert model._may_be_its_twin(top, face) is in_doubt


@pytest.mark.parametrize(("places_px", "twin"), [((50, 62, 72, 80), True), ((68, 80), False)])
def test_a_twin_that_plainly_flew_counts_though_it_lands_squarely(model, places_px, twin):
    face = replace(flight(*places_px, heat=0.58), any_shape=True)
    face.glimpses[-1] = face.last._replace(new=0.15)
    assert is_a_twin(model, face) is twin


def test_a_twin_that_flies_in_from_outside_counts_though_shadows_stir_the_pile(model):
    stir_the_pile(model)
    assert is_a_twin(model, picture_flight(150, 135, 120, 106, 105, heat=0.58, new=0.8))


def test_a_card_that_was_covered_before_it_was_remembered_is_not_its_own_twin(model):
    model.piles[MIDDLE].top.print = NO_PRINT
    assert not is_a_twin(model, picture_flight(86, 85, new=0.8, from_a_card=True))


@pytest.mark.parametrize(("seen_ms", "twin"), [(5050, True), (4900, False)])
def test_a_picture_that_lay_still_while_its_like_showed_elsewhere_is_a_twin(model, seen_ms, twin):
    top = model.piles[MIDDLE].top
    top.seen_ns, top.in_view = ms(seen_ms), False
    assert is_a_twin(model, picture_flight(*[110] * 4, new=0.2, from_a_card=True)) is twin


@pytest.mark.parametrize(("covered_by", "twin"), [(1, False), (2, True)])
def test_a_new_face_is_not_a_card_that_lies_under_several_others(model, covered_by, twin):
    later = [replace(NINE, rank=Rank.TWO, played_ns=ms(1000 + n)) for n in range(covered_by)]
    model.piles[MIDDLE].cards += later
    assert is_a_twin(model, picture_flight(82, 82, new=0.55, from_a_card=True)) is twin


def test_a_twin_that_flies_right_across_the_pile_counts_though_shadows_stir_it(model):
    stir_the_pile(model)
    place_px = model._scene.overhead.places[MIDDLE].real
    face = picture_flight(place_px - 22, place_px - 10, place_px + 10, place_px + 30, heat=0.55)
    assert by_the_table(model._scene, model.piles[MIDDLE].top, face, model.piles[MIDDLE]) > 0


@pytest.mark.parametrize(("first_new", "set_off"), [(0.6, False), (0.2, True)])
def test_a_faint_picture_that_was_on_its_way_only_passed_over_its_twin(first_new, set_off):
    face = picture_flight(66, 68, 79, 90, 97)
    face.glimpses[:2] = [each._replace(heat=0.45, new=first_new) for each in face.glimpses[:2]]
    assert face.set_off_from(NINE.pose) is set_off


def test_a_twin_that_slides_onto_its_like_counts_by_the_ground_that_it_came_over(model):
    face = picture_flight(73, 77, 83, 86, from_a_card=True)
    face.glimpses[-1] = face.last._replace(new=0.58)
    assert is_a_twin(model, face)


def test_a_still_picture_whose_print_fits_is_no_twin_though_its_spot_looks_new(model):
    face, top = picture_flight(80, 80, 80, from_a_card=True), model.piles[MIDDLE].top
    top.in_view, top.seen_ns, top.covered_ns = True, face.last.at_ns, face.first.at_ns
    assert not is_a_twin(model, face)


def test_on_an_own_pile_fresh_ground_with_no_flight_gives_only_a_doubt(own_piles):
    face, seen_whole = picture_on(own_piles, "red"), replace(NO_PRINT, showing=~NO_PRINT.showing)
    laid = replace(NINE, pose=face.pose, print=seen_whole, in_view=False, let_go_ns=ms(200))
    own_piles.piles["red"].cards = [laid]
    assert not is_a_twin(own_piles, face)
    assert own_piles._may_be_its_twin(laid, face)


@pytest.mark.parametrize(
    ("from_px", "lost_frames", "joined"), [(50, 4, True), (50, 9, False), (55, 4, False)]
)
def test_a_twins_flight_is_joined_to_the_trail_that_took_over_as_it_landed(
    from_px, lost_frames, joined
):
    lead, landed = (
        replace(picture_flight(from_px, 55), readings=[]),
        picture_flight(78, 80, from_a_card=True),
    )
    after_ns = (1 + lost_frames) * FRAME_NS
    landed.glimpses = [each._replace(at_ns=each.at_ns + after_ns) for each in landed.glimpses]
    assert (with_flights_joined([lead, landed]) == [landed], landed.flew) == (joined, joined)


def test_a_trail_that_ends_on_a_lower_card_and_changes_nothing_is_that_card(model):
    model.piles[MIDDLE].cards.append(replace(NINE, rank=Rank.TWO, pose=pose_at(110)))
    face = picture_flight(50, 62, 72, 80, heat=0.58)
    face.glimpses[-4:] = [each._replace(new=0.25) for each in face.glimpses]
    assert not is_a_twin(model, face)


def test_a_held_picture_that_is_then_drawn_off_was_only_being_gathered(model):
    face = picture_flight(80, 80, 66, 52, from_a_card=True)
    face.glimpses = [each._replace(arm_way=-1 + 0j) for each in face.glimpses]
    face.told_from_ns = {NINE.played_ns}
    stir_the_pile(model)
    assert not is_a_twin(model, face)
