"""Faces that the networks get wrong: under fingers, or on a tight pile."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Blocked, Flip
from referee.core.units import FRAME_NS, ms
from referee.sim import motions
from referee.sim.motions import RealCard
from referee.vision import framing
from referee.vision.lying import LyingCard
from referee.vision.pack_size import READINGS_AGREEING
from referee.vision.pose import Pose
from referee.vision.prints import NO_PRINT, Print
from referee.vision.recogniser import Reading, Recogniser
from referee.vision.scene import Glimpse
from referee.vision.trail import Trail
from referee.vision.twins import BY_OLD_GROUND
from tests.vision.test_tracker import KING, SEVEN, Watched

HEARTS = np.eye(4, dtype=np.float32)[1]


def pose_at(x_px, flatness=1.0):
    return Pose.of(framing.rectangle((x_px, 80), 28 * flatness, 40, 0))


def reading_of(rank, hidden=0.0):
    sharp = np.zeros((128, 96, 3), np.uint8)
    return Reading(rank, 1, True, HEARTS, 1, hidden, pose_at(80).corners, sharp)


def turning_from(x_px, at_ns):
    """A narrow face that grows, and ends on the card at 80 px."""
    poses = (pose_at(x_px, 0.4), pose_at((x_px + 80) / 2, 0.6), pose_at(80))
    glimpses = [
        Glimpse(at_ns + step * FRAME_NS, pose, 0.7, 0, 0.6, 1, 0j)
        for step, pose in enumerate(poses)
    ]
    return Trail(glimpses, FRAME_NS, from_a_card=False, readings=[reading_of(Rank.NINE)])


NINE = LyingCard(Rank.NINE, HEARTS, None, 0, pose_at(80), NO_PRINT, 0, covered_ns=ms(2000))


@pytest.mark.parametrize(
    ("rank", "hidden", "named"),
    [(Rank.QUEEN, 0.36, False), (Rank.QUEEN, 0.2, True), (Rank.SIX, 0.36, True)],
)
def test_fingers_are_not_taken_for_a_court(rank, hidden, named):
    assert reading_of(rank, hidden).names_a_card is named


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
        "referee.vision.tracker.Trail", lambda *parts: replace(Trail(*parts), from_a_card=True)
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
    monkeypatch.setattr("referee.vision.table_model.HALF_HIDDEN", 0)
    with monkeypatch.context() as unreadable:
        unreadable.setattr("referee.vision.recogniser.vote", lambda _: (0, 0.1))
        unreadable.setattr(Reading, "maybe_a_card", False)
        assert watched.flip(KING, for_s=1.3, covered_until_ns=watched.now_ns + ms(2200)) == []
    assert watched.flip(RealCard(Rank.TWO, 2), seat="blue", for_s=2.5) == [("Flip", "2")]
    assert watched.last.gap


def test_a_top_card_that_went_unread_is_tried_again_though_nothing_moves(recogniser, monkeypatch):
    watched = Watched(recogniser)
    with monkeypatch.context() as unreadable:
        unreadable.setattr("referee.vision.recogniser.vote", lambda _: (0, 0.1))
        assert watched.flip(KING, for_s=6) == [("Flip", None)]
    assert watched.wait(3) == [("Showing", "K")]


def flight(*places_px, flatness=1.0, heat=0.7, new=0.7, from_a_card=False):
    glimpses = [
        Glimpse(ms(5000) + step * FRAME_NS, pose_at(x_px, flatness), heat, 0, new, 1, 0j)
        for step, x_px in enumerate(places_px)
    ]
    return Trail(glimpses, FRAME_NS, from_a_card, readings=[reading_of(Rank.NINE)])


@pytest.mark.parametrize(("seen_ms", "is_another"), [(1000, True), (4500, False)])
def test_a_twin_that_flies_over_a_long_buried_card_is_new(seen_ms, is_another):
    card = replace(NINE, in_view=False, seen_ns=ms(seen_ms))
    assert (card.odds_against(flight(80, 90, 100), 0) > 0) is is_another


@pytest.mark.parametrize(("new", "follows"), [(0.1, False), (0.5, True)])
def test_a_new_face_does_not_take_over_the_trail_of_an_old_card(new, follows):
    arriving = flight(80, 65).last
    assert flight(80, new=new, from_a_card=True).could_lead_to(arriving) is follows


@pytest.fixture
def pool(recogniser):
    watched = Watched(recogniser, ("red", "blue", MIDDLE))
    assert watched.flip(SEVEN) == [("Showing", "7")]
    model = watched.eyes._watching.tracker.model
    return watched, model, model.piles[MIDDLE]


def test_a_face_that_only_crossed_the_pool_is_not_its_top_card(pool):
    watched, model, pile = pool
    places = (pile.top.pose.centre + away for away in (60, 48, 36))
    model.trails.append(
        Trail(
            [
                Glimpse(watched.now_ns - (3 - step) * FRAME_NS, pose, 0.7, 0, 0.7, 1, 0j)
                for step, at in enumerate(places)
                for pose in [Pose.of(framing.rectangle((at.real, at.imag), 28, 40, 0))]
            ],
            FRAME_NS,
            from_a_card=False,
        )
    )
    model._give_up_on(model.trails[0], watched.now_ns + ms(500))
    assert [card.rank for card in pile.cards] == [Rank.SEVEN]


def test_an_unread_card_on_the_pool_gives_way_to_the_one_that_shows_there(pool):
    watched, _, pile = pool
    pile.cards.append(replace(pile.top, rank=None))
    pile.cards[0].print = NO_PRINT
    assert watched.wait(3) == [("Showing", "7")]
    assert [card.rank for card in pile.cards] == [Rank.SEVEN]


def test_an_unread_face_that_went_with_a_pile_is_forgotten(recogniser):
    watched = Watched(recogniser)
    watched.flip(SEVEN)
    model = watched.eyes._watching.tracker.model
    unread, read, in_view = flight(60, 70), flight(60, 70), flight(60, 70, 80)
    unread.readings = in_view.readings = []
    model.trails = [unread, read, in_view]
    model.forget_the_scraps_of(model.piles[MIDDLE], in_view.last.at_ns)
    assert model.trails == [read, in_view]


def test_so_is_one_of_its_own_cards_that_was_read_as_it_went(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].picked_up, model.trails = [NINE], [flight(80, 70, from_a_card=True)]
    model.forget_the_scraps_of(model.piles[MIDDLE], ms(5100))
    assert model.trails == []


def test_one_faint_glimpse_from_afar_and_a_doubtful_suit_make_no_new_card():
    trail = flight(52, 80, 81, new=0.25)
    trail.glimpses = [each._replace(heat=0.4, hidden=0.4) for each in trail.glimpses[:2]] + [
        trail.last._replace(hidden=0.35)
    ]
    card = replace(NINE, in_view=False, suit_chances=np.float32([0.5, 0.5, 0, 0]))
    assert trail.flew
    assert card.odds_against(trail) < -1


@pytest.mark.parametrize(("from_px", "same"), [(62, True), (30, False)])
def test_a_face_that_starts_where_an_unread_one_was_just_lost_is_that_card(
    recogniser, from_px, same
):
    model = Watched(recogniser).eyes._watching.tracker.model
    lost, found = flight(*range(150, 69, -10), 70), flight(from_px, 75, 88)
    lost.readings = []
    found.glimpses = [each._replace(at_ns=each.at_ns + 10 * FRAME_NS) for each in found.glimpses]
    assert model._same_flight(lost, found) is same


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


@pytest.mark.parametrize(("cleans", "no_card"), [([0.5], True), ([0.7], False), ([0.3] * 2, False)])
def test_one_faint_hint_does_not_make_a_sleeve_a_card(cleans, no_card):
    sleeve = flight(50, 65, 80)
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


@pytest.mark.parametrize(("first_heat", "is_another"), [(0.39, False), (0.55, True)])
def test_one_faint_scrap_is_not_the_flight_of_a_twin(first_heat, is_another):
    face = flight(58, 79, 84, heat=0.52, new=0.39)
    face.glimpses[0] = face.first._replace(heat=first_heat, hidden=0.4)
    assert (replace(NINE, in_view=False).odds_against(face, 0) > 0) is is_another


def test_a_face_that_stays_unexplained_on_a_blocked_pile_is_reported_once(recogniser):
    pile = Watched(recogniser).eyes._watching.tracker.model.piles[MIDDLE]
    pile.lose_sight(ms(4900))
    reports = [pile.wait_for_a_face(ms(5000), ms(now_ms)) for now_ms in range(5100, 5500, 100)]
    assert [each.seen for news in reports for each in news] == [Blocked(ms(5200), MIDDLE)]


def test_a_card_that_will_not_read_is_framed_at_its_packs_size(recogniser):
    tracker = Watched(recogniser).eyes._watching.tracker
    whole = tracker.overhead.in_frame(pose_at(80).corners)
    for _ in range(READINGS_AGREEING):
        tracker._size.note_a_reading(whole)
    face, border = flight(80, 80), Pose.of(framing.rectangle((80, 80), 24, 35, 0))
    face.add_reading(replace(reading_of(Rank.NINE), clean_chance=0), border, face.last.at_ns)
    framed = tracker._framing_of(face, SimpleNamespace(at_ns=face.last.at_ns))
    assert face.pose is border
    assert framing.length_of(framed) == pytest.approx(framing.length_of(whole), rel=0.01)


@pytest.mark.parametrize(("seen_ms", "is_another"), [(4900, False), (1000, True)])
def test_a_card_that_a_hand_drags_across_the_pile_is_not_its_own_pair(seen_ms, is_another):
    suits = np.float32([0, 0.97, 0.03, 0])
    card = replace(NINE, suit_chances=suits, pose=pose_at(110), in_view=False, seen_ns=ms(seen_ms))
    assert (card.odds_against(turning_from(55, ms(5000))) > 0) is is_another


@pytest.mark.parametrize(
    ("frames", "chance", "same"), [(10, 1, False), (1, 1, True), (10, 0.2, True)]
)
def test_a_face_that_lay_elsewhere_is_not_the_flight_of_the_next(recogniser, frames, chance, same):
    model = Watched(recogniser).eyes._watching.tracker.model
    seven, two = flight(125, 115, *[105] * frames), flight(80, 80, 80)
    seven.readings = [replace(reading_of(Rank.SEVEN), rank_chance=chance, clean_chance=0.1)]
    two.readings = [reading_of(Rank.TWO)] * 2
    assert model._same_flight(seven, two) is same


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


def test_what_passed_for_scenery_does_not_hide_the_cards_that_are_laid_there(recogniser):
    watched = Watched(recogniser)
    pile = watched.eyes._watching.tracker.model.piles[MIDDLE]
    pile._scenery[:] = True
    assert watched.flip(SEVEN) == [("Flip", "7")]
    assert watched.flip(KING) == [("Flip", "K")]
    assert not pile._scenery[pile._scene.overhead.cells_under(pile.top.pose.corners)].any()
