"""Cards that leave their pile: picked up, taken back, or pushed to the pool."""

from dataclasses import replace

import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE
from referee.core.units import FRAME_NS, ms
from referee.vision import framing
from referee.vision.glimpse import Glimpse
from referee.vision.pick_ups import PickUpWatch
from referee.vision.pose import Pose
from referee.vision.prints import NO_PRINT
from referee.vision.trail import Trail
from tests.vision.faces import NINE, flight, reading_of
from tests.vision.test_tracker import SEVEN, Watched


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


@pytest.mark.parametrize("from_a_card", [True, False])
def test_so_is_one_of_its_own_cards_that_was_read_as_it_went(recogniser, from_a_card):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].picked_up, model.trails = [NINE], [flight(80, 70, from_a_card=from_a_card)]
    model.trails[0].glimpses[0] = model.trails[0].first._replace(arm_way=-1 + 0j)
    model.forget_the_scraps_of(model.piles[MIDDLE], ms(5100))
    assert model.trails == []


def test_an_unread_card_that_came_to_the_pool_with_its_top_card_lies_beneath(pool):
    _, model, pile = pool
    at = pile.top.pose.centre
    poses = (
        Pose.of(framing.rectangle((at.real - 26, at.imag + off), 28, 40, 0))
        for off in (40, 20, 0, 0)
    )
    glimpses = [
        Glimpse(ms(5000) + n * FRAME_NS, pose, 0.7, 0, 0.7, 1, 0j) for n, pose in enumerate(poses)
    ]
    model.trails.append(Trail(glimpses, FRAME_NS, from_a_card=False))
    pile.top.played_ns, pile.top.moved_ns = ms(4900), ms(5100)
    model._give_up_on(model.trails[0], glimpses[-1].at_ns)
    assert [card.rank for card in pile.cards] == [Rank.SEVEN]


def test_a_pool_whose_top_lies_another_way_than_was_thought_is_not_blocked_for_good(pool):
    watched, _, pile = pool
    at = pile.top.pose.centre
    turn_rad = np.radians(pile.top.pose.turn_deg + 90)
    pile.top.pose = Pose.of(framing.rectangle((at.real + 5, at.imag), 28, 40, turn_rad))
    pile.top.in_view = False
    pile.lose_sight(watched.now_ns)
    watched.vouched = False
    watched.wait(3)
    assert (watched.vouched, pile.top.rank) == (True, Rank.SEVEN)


def test_a_lower_picture_of_a_pile_that_is_pushed_to_the_pool_is_no_new_card(recogniser):
    model = Watched(recogniser, ("red", MIDDLE), twins=True).eyes._watching.tracker.model
    places = model._scene.overhead.places

    def at(point):
        return Pose.of(framing.rectangle((point.real, point.imag), 28, 40, 0))

    lower = replace(NINE, pose=at(places["red"] + 20), in_view=False)
    model.piles["red"].cards = [lower, replace(lower, rank=Rank.KING, pose=at(places["red"]))]
    face = flight(0, 0, 0)
    poses = (at(places[MIDDLE] + away) for away in (30j, 15j, 0))
    face.glimpses = [each._replace(pose=next(poses)) for each in face.glimpses]
    assert model._known_as(face, Rank.NINE, face.last.at_ns) is lower


@pytest.mark.parametrize(("new", "report"), [(0.05, "Showing"), (0.7, "Flip")])
def test_a_pile_that_only_seemed_to_go_is_not_played_by_another_that_crosses_it(
    recogniser, new, report
):
    model = Watched(recogniser).eyes._watching.tracker.model
    model.piles[MIDDLE].picked_up = [
        replace(NINE, in_view=False, seen_ns=ms(2500), let_go_ns=ms(200))
    ]
    face = flight(55, 80, 80)
    face.glimpses[1:] = [each._replace(new=new) for each in face.glimpses[1:]]
    face.readings *= 2
    model.trails.append(face)
    assert [type(each.seen).__name__ for each in model.explain(face.last.at_ns)] == [report]


@pytest.mark.parametrize(("found_ms", "taken_back"), [(0, False), (5200, True)])
def test_a_card_in_the_top_ones_place_must_be_read_to_show_a_take_back(
    recogniser, found_ms, taken_back
):
    pile = Watched(recogniser).eyes._watching.tracker.model.piles[MIDDLE]
    top = replace(NINE, rank=Rank.EIGHT, in_view=False, seen_ns=ms(5000), missing_ns=ms(5100))
    pile.cards = [replace(NINE, found_ns=ms(found_ms)), top]
    assert bool(pile._take_back_if_gone(ms(5600), top)) is taken_back


@pytest.mark.parametrize(("away_px", "cleared"), [(60, True), (10, False)])
def test_an_own_pile_that_was_carried_off_has_gone_though_a_scrap_is_left(
    recogniser, away_px, cleared
):
    model = Watched(recogniser, ("red", "blue", MIDDLE)).eyes._watching.tracker.model
    pile, scene = model.piles["red"], model._scene
    at = scene.overhead.places["red"] + away_px
    pose = Pose.of(framing.rectangle((at.real, at.imag), 28, 40, 0))
    pile.cards = [replace(NINE, pose=pose, in_view=False, moved_ns=ms(1000))]
    scrap = np.zeros_like(scene.faces)
    scrap[:4, :4], scene.bare[:4, :4] = True, False
    watch = PickUpWatch("red", scene)
    gone = [watch.has_gone(pile.cards, scrap, ms(at_ms)) for at_ms in (1100, 1900)]
    assert gone == [False, cleared]


def test_what_still_shows_as_a_pile_goes_is_not_named_from_readings_of_that_pile(recogniser):
    model = Watched(recogniser).eyes._watching.tracker.model
    face = replace(flight(*[94] * 4, from_a_card=True), readings=[reading_of(Rank.NINE)] * 2)
    model.piles[MIDDLE].picked_up, model.trails = [NINE], [face]
    model.forget_the_scraps_of(model.piles[MIDDLE], face.last.at_ns)
    assert model.explain(face.last.at_ns) == []
