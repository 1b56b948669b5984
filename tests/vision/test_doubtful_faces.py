"""Naming faces that the networks get wrong: under fingers, or on a tight pile."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Flip
from referee.core.units import FRAME_NS, ms
from referee.vision import framing
from referee.vision.glimpse import Glimpse
from referee.vision.layout import Frame
from referee.vision.pack_size import READINGS_AGREEING
from referee.vision.pose import Pose
from referee.vision.recogniser import Recogniser
from tests.vision.faces import NINE, flight, pose_at, reading_of
from tests.vision.test_tracker import KING, SEVEN, Watched


@pytest.mark.parametrize(
    ("rank", "hidden", "named"),
    [(Rank.QUEEN, 0.36, False), (Rank.QUEEN, 0.2, True), (Rank.SIX, 0.36, True)],
)
def test_fingers_are_not_taken_for_a_court(rank, hidden, named):
    assert reading_of(rank, hidden).names_a_card is named


def test_a_card_is_read_though_the_tables_network_has_it_a_quarter_turn_out(
    recogniser, monkeypatch
):
    watched, survey = Watched(recogniser), Recogniser.survey
    watched.flip(KING)

    def crosswise(*arguments, **options):
        found = survey(*arguments, **options)
        for each in found.sightings:
            turn_rad = framing.turn_of(each.corners) + np.pi / 2
            each.corners[:] = framing.rectangle(each.corners.mean(axis=0), 28, 40, turn_rad)
        return found

    monkeypatch.setattr(Recogniser, "survey", crosswise)
    assert watched.flip(SEVEN, for_s=1.5) == [("Flip", "7")]


def test_a_top_card_that_went_unread_is_tried_again_though_nothing_moves(recogniser, monkeypatch):
    watched = Watched(recogniser)
    with monkeypatch.context() as unreadable:
        unreadable.setattr("referee.vision.recogniser.vote", lambda _: (0, 0.1))
        assert watched.flip(KING, for_s=6) == [("Flip", None)]
    assert watched.wait(3) == [("Showing", "K")]


@pytest.mark.parametrize(
    ("cleans", "flatness", "no_card"),
    [([0.5], 1, True), ([0.7], 1, False), ([0.3] * 2, 1, False), ([0.3] * 2, 0.4, True)],
)
def test_faint_hints_do_not_make_a_sleeve_a_card(cleans, flatness, no_card):
    sleeve = flight(50, 65, 80, flatness=flatness)
    unread = replace(reading_of(Rank.ACE), rank_chance=0.2)
    sleeve.readings = [replace(unread, clean_chance=chance) for chance in [0] * 7 + cleans]
    assert sleeve.is_no_card is no_card


@pytest.mark.parametrize(("ends_agree", "flips"), [(True, [Rank.SEVEN]), (False, [])])
def test_a_card_that_lies_too_squarely_to_seem_clean_is_read_by_its_steadiness(
    recogniser, ends_agree, flips
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, in_view=False)]
    face = flight(80, 80, 80, 80, from_a_card=True)
    face.readings = [replace(reading_of(Rank.SEVEN), clean_chance=0.3, ends_agree=ends_agree)] * 4
    model.trails.append(face)
    assert [report.seen.rank for report in model.explain(face.last.at_ns)] == flips


def flips_of(recogniser, face, after_ms=0, *, top_shows=False):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].cards = [replace(NINE, in_view=top_shows)]
    model.trails.append(face)
    face.glimpses.append(face.last._replace(at_ns=face.last.at_ns + FRAME_NS + ms(after_ms)))
    return [each.seen.rank for each in model.explain(face.last.at_ns) if type(each.seen) is Flip]


@pytest.mark.parametrize(
    ("rank", "doubts", "flips"),
    [
        (Rank.SEVEN, {"clean_chance": 0.02}, [Rank.SEVEN]),
        (Rank.JACK, {"rank_chance": 0.88}, [Rank.JACK]),
        (Rank.JACK, {"rank_chance": 0.88, "clean_chance": 0.02}, []),
        (Rank.NINE, {"clean_chance": 0.02}, []),
    ],
    ids=["never clean", "an odd court", "neither", "it may be the card beneath"],
)
def test_a_steady_face_is_named_without_one_sure_reading(recogniser, rank, doubts, flips):
    face = flight(50, 65, 80, 80)
    face.readings = [replace(reading_of(rank), **doubts)] * 4
    assert flips_of(recogniser, face) == flips


@pytest.mark.parametrize(("rank", "flips"), [(Rank.JACK, [None]), (Rank.NINE, [])])
def test_an_unproven_face_of_another_rank_over_the_top_card_is_a_card(recogniser, rank, flips):
    face = flight(80, 80, 80, from_a_card=True)
    doubted = replace(reading_of(rank), rank_chance=0.4, ends_agree=False)
    face.readings = [replace(reading_of(rank), clean_chance=0.1), *[doubted] * 4]
    assert flips_of(recogniser, face, after_ms=1000) == flips


@pytest.mark.parametrize(("hidden", "named"), [(0.3, False), (0.05, True)])
def test_doubtful_readings_may_object_to_what_was_read_under_fingers(hidden, named):
    face, jack = flight(50, 65, 80), replace(reading_of(Rank.JACK, 0.25), rank_chance=0.4)
    face.readings = [jack] * 3 + [reading_of(Rank.ACE, hidden)] * 2
    assert bool(face.sure_readings) is named


def test_a_card_that_will_not_read_is_framed_at_its_packs_size(recogniser):
    tracker = Watched(recogniser).eyes._watching.tracker
    whole = tracker.overhead.in_frame(pose_at(80).corners)
    for _ in range(READINGS_AGREEING):
        tracker._reader.size.note_a_reading(whole)
    face, border = flight(80, 80), Pose.of(framing.rectangle((80, 80), 24, 35, 0))
    face.add_reading(replace(reading_of(Rank.NINE), clean_chance=0), border, face.last.at_ns)
    framed = tracker._reader._framing_of(face, SimpleNamespace(at_ns=face.last.at_ns))
    assert face.pose is border
    assert framing.length_of(framed) == pytest.approx(framing.length_of(whole), rel=0.01)


def test_a_clear_reading_of_another_rank_does_not_silence_the_objections():
    face, jack = flight(50, 65, 80), replace(reading_of(Rank.JACK, 0.25), rank_chance=0.4)
    clear = replace(reading_of(Rank.JACK), clean_chance=0.7)
    face.readings = [*[jack] * 3, *[reading_of(Rank.ACE, 0.3)] * 2, clear]
    assert face.sure_readings == []


@pytest.mark.parametrize(
    ("before", "top_shows"), [([], True), ([Rank.KING, Rank.KING, Rank.JACK], False)]
)
def test_steadiness_does_not_outweigh_a_print_or_a_sure_reading(recogniser, before, top_shows):
    face, unclean = flight(80, 80, 80), replace(reading_of(Rank.SIX), clean_chance=0.02)
    face.readings = [*map(reading_of, before), *[unclean] * 4]
    assert flips_of(recogniser, face, top_shows=top_shows) == []


@pytest.mark.parametrize(
    ("new", "waiting", "named"), [(0.7, 0, True), (0.1, 0, False), (0.7, 3, False)]
)
def test_a_new_card_is_framed_by_steps_within_one_frame(
    recogniser, monkeypatch, new, waiting, named
):
    tracker, face = Watched(recogniser).eyes._watching.tracker, flight(80, 80, new=new)
    face.readings, cleans = [], iter((0, 0.1, 0.95))
    monkeypatch.setattr(
        Recogniser,
        "read",
        lambda _, __, corners, tries: replace(
            reading_of(Rank.NINE), corners=corners, clean_chance=next(cleans)
        ),
    )
    monkeypatch.setattr(Glimpse, "plain", True)
    tracker.model.trails.append(face)
    tracker._reader.read_one(Frame(face.last.at_ns, None, waiting))
    assert [each.sure for each in face.readings] == [named]


@pytest.mark.parametrize(("others", "flips"), [(Rank.SEVEN, [Rank.SEVEN]), (Rank.EIGHT, [])])
def test_one_sure_reading_will_do_if_unclean_ones_bear_it_out(recogniser, others, flips):
    face = flight(50, 65, 80, 80)
    face.readings = [*[replace(reading_of(others), clean_chance=0)] * 2, reading_of(Rank.SEVEN)]
    assert flips_of(recogniser, face) == flips


@pytest.mark.parametrize(("first_px", "flips"), [(68, [Rank.SIX]), (80, [])])
def test_a_card_held_on_the_top_one_is_new_if_it_was_named_on_its_way(recogniser, first_px, flips):
    face, held = flight(68, 74, 80, 80, from_a_card=True), reading_of(Rank.SIX, 0.25)
    face.readings = [replace(held, corners=pose_at(first_px).corners), held]
    assert flips_of(recogniser, face) == flips


def test_a_gap_that_was_looked_at_well_is_no_card_though_an_arm_then_comes():
    gap = flight(50, 65, 80, 80)
    gap.readings = []
    for _ in range(7):
        nothing = replace(reading_of(Rank.ACE), rank_chance=0.1, clean_chance=0)
        gap.add_reading(nothing, pose_at(80), gap.last.at_ns)
    gap.glimpses.append(gap.last._replace(at_ns=gap.last.at_ns + FRAME_NS, hidden=0.4))
    assert gap.is_no_card


def test_a_still_face_is_looked_at_again_though_its_last_glimpse_jumped(recogniser):
    tracker = Watched(recogniser).eyes._watching.tracker
    assert tracker._may_still_lie_there(flight(80, 86))
    tracker.scene._changed_ns[:] = ms(6000)
    assert not tracker._may_still_lie_there(flight(80, 86))


@pytest.mark.parametrize(("suit", "named"), [(1, False), (0, True)])
def test_an_eight_with_fingers_on_two_pips_is_not_named_a_six(suit, named):
    suits = np.eye(4, dtype=np.float32)[suit]
    face, six = flight(50, 65, 80), reading_of(Rank.SIX, 0.14)
    eight = replace(reading_of(Rank.EIGHT, 0.18), clean_chance=0.1, suit_chances=suits)
    face.readings = [eight, six, replace(six, clean_chance=0.44)]
    assert bool(face.sure_readings) is named


@pytest.mark.parametrize(("fair_readings", "flips"), [(3, [Rank.ACE]), (2, [])])
def test_a_new_card_under_a_hovering_hand_is_named_by_enough_fair_readings(
    recogniser, fair_readings, flips
):
    face, held = flight(50, 50, 50, new=0.45), reading_of(Rank.ACE, 0.3)
    face.readings = [held, *[replace(held, clean_chance=0.6)] * fair_readings]
    assert flips_of(recogniser, face, top_shows=True) == flips


@pytest.mark.parametrize(
    ("doubts", "hidden", "flips"), [(2, 0.2, [Rank.ACE]), (3, 0.2, []), (3, 0, [Rank.ACE])]
)
def test_no_number_of_readings_under_fingers_outvotes_three_clean_ones_of_another_rank(
    recogniser, doubts, hidden, flips
):
    face, jack = flight(50, 65, 80, 80), replace(reading_of(Rank.JACK, 0.2), rank_chance=0.3)
    face.readings = [*[jack] * doubts, *[reading_of(Rank.ACE, hidden)] * 9]
    assert flips_of(recogniser, face) == flips


@pytest.mark.parametrize(("readings", "read_again"), [([reading_of(Rank.KING)], True), ([], False)])
def test_a_new_face_that_was_named_once_is_read_again_though_the_network_loses_it(
    recogniser, readings, read_again
):
    tracker = Watched(recogniser).eyes._watching.tracker
    tracker.scene.faces[:] = True
    face = replace(flight(80, 81, from_a_card=True), readings=readings)
    assert tracker._reader._can_be_read(face, Frame(face.last.at_ns + ms(33), None)) is read_again


@pytest.mark.parametrize(("new", "flips"), [(0.08, []), (0.3, [Rank.ACE])])
def test_a_top_card_that_has_not_changed_and_reads_two_ways_is_not_a_new_one(
    recogniser, new, flips
):
    face = flight(80, 80, 80, new=new, from_a_card=True)
    face.readings = [replace(reading_of(Rank.NINE), rank_chance=0.3), *[reading_of(Rank.ACE)] * 2]
    assert flips_of(recogniser, face) == flips
