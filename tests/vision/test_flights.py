"""Which glimpses are one card on its way, and who laid it."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Blocked, Flip
from referee.core.units import FRAME_NS, ms
from referee.sim import motions
from referee.sim.motions import RealCard
from referee.vision import framing
from referee.vision.course import SHOWN_IF_LANDED_NS
from referee.vision.flights import is_one_flight
from referee.vision.pose import Pose
from referee.vision.recogniser import Reading
from referee.vision.trail import Trail
from tests.vision.faces import NINE, flight, pose_at, reading_of
from tests.vision.test_tracker import KING, SEVEN, Watched


@pytest.mark.parametrize(
    ("holders", "arm"),
    [(Counter(red=8), "red"), (Counter(red=8, blue=4), None), (Counter(red=2), None)],
)
def test_no_seat_is_named_for_a_scrap_of_an_arm_or_with_a_neighbours_at_the_card_too(
    recogniser, monkeypatch, holders, arm
):
    watched = Watched(recogniser)
    monkeypatch.setattr("referee.vision.arms.Seating.arms_at", lambda *_: holders)
    assert (watched.flip(SEVEN), watched.last.arm) == ([("Flip", "7")], arm)


def test_no_seat_is_named_for_a_flight_that_seemed_to_start_on_an_old_card(recogniser, monkeypatch):
    watched = Watched(recogniser)
    monkeypatch.setattr(
        "referee.vision.tracker.Trail",
        lambda *parts, **named: replace(Trail(*parts, **named), from_a_card=True),
    )
    assert (watched.flip(SEVEN), watched.last.arm) == ([("Flip", "7")], None)


def test_a_card_that_a_hand_hid_until_after_the_next_is_not_taken_for_the_top(
    recogniser, monkeypatch
):
    watched = Watched(recogniser)
    watched.flip(SEVEN)
    first = watched.table.piles[MIDDLE][-1]
    spots_mm = iter(motions.place_mm(MIDDLE) + off_mm for off_mm in (-70, 70))
    monkeypatch.setattr(
        motions, "landing", lambda card, *_: replace(first, card=card, at_mm=next(spots_mm))
    )
    monkeypatch.setattr("referee.vision.unread.HALF_HIDDEN", 0)
    with monkeypatch.context() as unreadable:
        unreadable.setattr("referee.vision.recogniser.vote", lambda _: (0, 0.1))
        unreadable.setattr(Reading, "maybe_a_card", False)
        unreadable.setattr("referee.vision.naming.LEAST_CLEAN_CHANCE", 2)
        assert watched.flip(KING, for_s=1.3, covered_until_ns=watched.now_ns + ms(2200)) == []
    assert watched.flip(RealCard(Rank.TWO, 2), seat="blue", for_s=2.5) == [("Flip", "2")]
    assert watched.last.gap


@pytest.mark.parametrize(("new", "follows"), [(0.1, False), (0.5, True)])
def test_a_new_face_does_not_take_over_the_trail_of_an_old_card(new, follows):
    arriving = flight(80, 65).last
    assert flight(80, new=new, from_a_card=True).could_lead_to(arriving) is follows


@pytest.mark.parametrize(("from_px", "same"), [(62, True), (30, False)])
def test_a_face_that_starts_where_an_unread_one_was_just_lost_is_that_card(from_px, same):
    lost, found = flight(*range(150, 69, -10), 70), flight(from_px, 75, 88)
    lost.readings = []
    found.glimpses = [each._replace(at_ns=each.at_ns + 10 * FRAME_NS) for each in found.glimpses]
    assert is_one_flight(lost, found) is same


def test_a_card_that_was_never_quite_named_is_not_the_flight_of_the_next(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    jack, three = flight(50, 65, *[80] * 8), flight(82, 82, 82, from_a_card=True)
    doubted = replace(reading_of(Rank.JACK), rank_chance=0.3)
    jack.readings = [replace(reading_of(Rank.JACK), clean_chance=0.1), *[doubted] * 3]
    three.glimpses = [each._replace(at_ns=each.at_ns + ms(350)) for each in three.glimpses]
    three.readings = [reading_of(Rank.THREE)] * 2
    model.trails += [jack, three]
    flips = [each.seen for each in model.explain(three.last.at_ns) if isinstance(each.seen, Flip)]
    assert [flip.rank for flip in flips] == [None, Rank.THREE]


def test_a_face_that_stays_unexplained_on_a_blocked_pile_is_reported_once(recogniser):
    pile = Watched(recogniser).eyes._watching.tracker.model.piles[MIDDLE]
    pile.lose_sight(ms(4900))
    reports = [pile.wait_for_a_face(ms(5000), ms(now_ms)) for now_ms in range(5100, 5500, 100)]
    assert [each.seen for news in reports for each in news] == [Blocked(ms(5200), MIDDLE)]


@pytest.mark.parametrize(
    ("frames", "chance", "same"), [(10, 1, False), (1, 1, True), (10, 0.2, True)]
)
def test_a_face_that_lay_elsewhere_is_not_the_flight_of_the_next(frames, chance, same):
    seven, two = flight(125, 115, *[105] * frames), flight(80, 80, 80)
    seven.readings = [replace(reading_of(Rank.SEVEN), rank_chance=chance, clean_chance=0.1)]
    two.readings = [reading_of(Rank.TWO)] * 2
    assert is_one_flight(seven, two) is same


def test_the_start_of_a_flight_waits_for_the_rest_of_it(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    start, rest = flight(50, 61), flight(68, 80, *[95] * 30)
    rest.glimpses = [each._replace(at_ns=each.at_ns + 2 * FRAME_NS) for each in rest.glimpses]
    start.readings, rest.readings = [], [replace(reading_of(Rank.NINE), in_part=True)] * 2
    model.trails += [start, rest]
    model._scene.faces[:] = True
    reports = model.explain(start.first.at_ns + ms(970)) + model.explain(rest.last.at_ns)
    flips = [(each.seen.rank, each.seen.at_ns) for each in reports if isinstance(each.seen, Flip)]
    assert flips == [(Rank.NINE, start.reveal_ns)]


def test_a_half_held_face_does_not_take_over_the_trail_of_an_old_card():
    arriving = flight(80, 65).last._replace(new=0.33, hidden=0.3)
    assert not flight(80, new=0.1, from_a_card=True).could_lead_to(arriving)


def test_a_face_that_lay_there_before_does_not_date_a_card_that_came_from_elsewhere(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    sleeve, card = replace(flight(*[84] * 8), readings=[]), flight(94, 88, 80, 80, from_a_card=True)
    card.glimpses = [each._replace(at_ns=each.at_ns + ms(300)) for each in card.glimpses]
    model.trails += [sleeve, card]
    report, *_ = model._arrive(card, model.piles[MIDDLE], card.readings[0], card.last.at_ns)
    assert report.seen.at_ns == card.reveal_ns


@pytest.mark.parametrize("any_shape", [True, False])
def test_only_a_picture_may_seem_to_turn_sharply_in_flight(any_shape):
    crosswise = Pose.of(framing.rectangle((72, 80), 28, 40, np.pi / 2))
    onward = flight(50, 60, 72).last._replace(pose=crosswise)
    assert replace(flight(50, 60), any_shape=any_shape).could_lead_to(onward) is any_shape


def test_a_card_that_lands_on_a_scrap_is_not_dated_by_it():
    face = flight(*[80] * 9)
    later, face.glimpses, face.readings = face.glimpses[-2:], face.glimpses[:7], []
    for glimpse in face.glimpses:
        nothing = replace(reading_of(Rank.ACE), rank_chance=0.1, clean_chance=0)
        face.add_reading(nothing, glimpse.pose, glimpse.at_ns)
    face.glimpses += later
    assert face.reveal_ns == later[0].at_ns - SHOWN_IF_LANDED_NS


def test_a_scrap_that_is_disproved_again_and_again_is_given_up_in_time(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    scrap, nothing = flight(80), replace(reading_of(Rank.ACE), rank_chance=0.1, clean_chance=0)
    scrap.readings = []
    model.trails.append(scrap)
    for _ in range(ms(1000) // FRAME_NS):
        scrap.glimpses.append(scrap.last._replace(at_ns=scrap.last.at_ns + FRAME_NS))
        scrap.add_reading(nothing, scrap.last.pose, scrap.last.at_ns)
        assert not any(isinstance(each.seen, Flip) for each in model.explain(scrap.last.at_ns))
    assert model.trails == []


@pytest.mark.parametrize(("suit", "ranks"), [(3, [None, Rank.FIVE]), (1, [Rank.FIVE])])
def test_a_card_that_lands_where_a_hand_hid_an_unread_one_does_not_take_its_place(
    recogniser, suit, ranks
):
    model = Watched(recogniser).eyes._watching.tracker.model
    face = flight(50, 65, 80, 80)
    face.readings = [replace(reading_of(Rank.SEVEN), clean_chance=0.7)]
    five = replace(reading_of(Rank.FIVE), suit_chances=np.eye(4, dtype=np.float32)[suit])
    for after_ns in (ms(600), FRAME_NS):
        face.add_glimpse(face.last._replace(at_ns=face.last.at_ns + after_ns))
        face.add_reading(five, face.last.pose, face.last.at_ns)
    now_ns = face.last.at_ns
    model.trails += filter(None, [face, face.part_from_the_next_card()])
    model._scene.faces[:] = True
    assert [
        each.seen.rank for each in model.explain(now_ns) if isinstance(each.seen, Flip)
    ] == ranks


@pytest.mark.parametrize(("new", "forgotten"), [(0.25, True), (0.6, False)])
def test_a_card_that_is_found_again_explains_its_other_scraps(recogniser, new, forgotten):
    model = Watched(recogniser).eyes._watching.tracker.model
    pile, card = model.piles[MIDDLE], replace(NINE)
    scrap, face = replace(flight(82, new=new, from_a_card=True), readings=[]), flight(80, 80, 80)
    pile.cards, model.trails = [card], [scrap, face]
    model._found_again(card, face, pile, face.last.at_ns)
    assert (scrap not in model.trails) is forgotten


@pytest.mark.parametrize(("hidden", "in_doubt"), [(0, False), (0.4, True)])
def test_a_scrap_keeps_no_pile_in_doubt_once_its_spot_shows_unchanged(hidden, in_doubt):
    scrap = replace(flight(80, 80, new=0.27, from_a_card=True), readings=[])
    scrap.glimpses[-1] = scrap.last._replace(new=0.01, hidden=hidden)
    assert scrap.may_be_a_new_card is in_doubt


@pytest.mark.parametrize(
    ("places_px", "same_card"), [((68, 86, 86), True), ((56, 68, 86, 86), False)]
)
def test_a_card_that_slides_on_is_not_its_own_pair_though_its_suit_was_misread(
    recogniser, places_px, same_card
):
    model = Watched(recogniser).eyes._watching.tracker.model
    card = replace(NINE, pose=pose_at(86), played_ns=ms(210))
    assert model._is_a_better_look_at(NINE, card, flight(*places_px)) is same_card


def test_a_flight_ends_at_its_card_though_its_first_trail_strays_to_an_old_one():
    strayed, rest = flight(20, 35, 40, 10, 10), flight(0, 0, 60, 75, 80)
    del rest.glimpses[:2]
    assert rest.after(strayed).way_in == pytest.approx(-60)


@pytest.mark.parametrize(("from_px", "flips"), [(105, 1), (120, 0)])
def test_a_faint_card_that_slides_in_beside_the_top_one_is_a_flip(recogniser, from_px, flips):
    model = Watched(recogniser).eyes._watching.tracker.model
    pile, face = model.piles[MIDDLE], flight(from_px, 120, 120, heat=0.45, from_a_card=True)
    pile.cards, model.trails = [replace(NINE, rank=Rank.TWO)], [face]
    reports = model._arrive(face, pile, face.readings[0], face.last.at_ns)
    assert sum(isinstance(each.seen, Flip) for each in reports) == flips


@pytest.mark.parametrize(("new", "followed"), [(0.02, False), (0.4, True)])
def test_a_trail_does_not_jump_to_a_face_that_has_not_changed(recogniser, new, followed):
    tracker = Watched(recogniser).eyes._watching.tracker
    face, elsewhere = flight(80, 80), flight(95, 95, 95, new=new).last
    tracker.model.trails = [face]
    tracker._follow([elsewhere], [])
    assert (face.last is elsewhere) is followed


@pytest.mark.parametrize(("suit", "one_flight"), [(0, False), (1, True)])
def test_a_card_that_was_covered_unread_is_not_the_flight_of_one_of_another_rank_and_suit(
    suit, one_flight
):
    hint = replace(reading_of(Rank.SEVEN), rank_chance=0.9, suit_chances=np.eye(4)[suit])
    covered = replace(flight(100, 92, 84, 80), readings=[hint] * 2)
    assert is_one_flight(covered, flight(84, 80, from_a_card=True)) is one_flight


def test_a_card_that_flew_in_under_a_hand_is_timed_from_then_though_it_shows_better_later():
    face = flight(60, 70, 76, 80, new=0.3)
    face.glimpses[:2] = [each._replace(heat=0.4) for each in face.glimpses[:2]]
    face.glimpses[3] = face.last._replace(at_ns=ms(6000), new=0.6)
    assert face.reveal_ns < ms(5100)


def test_the_pieces_of_a_flight_are_joined_in_whatever_order_they_were_noted(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model

    def piece(from_ms, *places_px):
        trail = replace(flight(*places_px), readings=[])
        trail.glimpses = [each._replace(at_ns=each.at_ns + ms(from_ms)) for each in trail.glimpses]
        return trail

    landed = replace(piece(180, 80, 80), readings=[reading_of(Rank.NINE)])
    model.trails = [piece(66, 55, 70), piece(0, 35, 50), landed]
    (report,) = model._arrive(landed, model.piles[MIDDLE], landed.readings[0], landed.last.at_ns)
    assert report.seen.at_ns < ms(5000)


@pytest.mark.parametrize(("from_px", "arm"), [(64, None), (54, "green")])
def test_a_short_flight_from_under_a_hovering_hand_names_no_seat(recogniser, from_px, arm):
    model = Watched(recogniser, seats=("green", "yellow")).eyes._watching.tracker.model
    face = replace(flight(from_px, 72, 80), holders=Counter(green=48, yellow=6))
    assert model._laid_by(face) == arm
