"""A pile that has gone, and one that is only hidden. The real networks, on rendered tables."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.core.inputs import MIDDLE
from referee.core.units import ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.sim.brushes import SKINS
from referee.sim.motions import Hand, Motion
from referee.vision.memory import TableMemory
from referee.vision.overhead import Box
from referee.vision.pick_ups import PickUpWatch
from referee.vision.table_model import Piles
from tests.vision.test_tracker import KING, SEVEN, Watched


@pytest.fixture
def watched(recogniser):
    watched = Watched(recogniser)
    assert watched.flip(SEVEN) == [("Flip", "7")]
    return watched


def pixels_changed(before, after):
    return np.count_nonzero(cv2.absdiff(before, after).max(axis=-1) > 40)


def test_the_back_of_the_next_card_over_a_lone_card_is_no_pick_up(recogniser):
    watched = Watched(recogniser)
    watched.table.middle_spread_mm = 42
    assert watched.flip(SEVEN) == [("Flip", "7")]
    back, far_off = replace(watched.table.piles[MIDDLE][0], card=None), Hand(400, 1, "red")
    passing = Motion(watched.now_ns, watched.now_ns + ms(200), lambda _: [back], lambda _: far_off)
    watched.table._motions.append(passing)
    assert watched.wait(1) == []


@pytest.mark.parametrize(("seat", "past_mm"), [("pink", 50), ("orange", 70), ("yellow", 100)])
def test_a_resting_hand_whose_sleeve_is_the_colour_of_the_mat_is_no_pick_up(watched, seat, past_mm):
    watched.table.film.brushes.sleeves[seat] = (226, 228, 230)
    watched.table.film.brushes.skins[seat] = SKINS[0]
    watched.table.wave_over(MIDDLE, seat, watched.now_ns, rest_ns=seconds(1.5), past_mm=past_mm)
    assert watched.wait(2.4) == []


def test_a_pick_up_clears_the_pile_and_the_same_card_can_come_again(watched):
    watched.table.sweep(MIDDLE, "blue", watched.now_ns + ms(200))
    assert watched.wait(1.2) + watched.flip(SEVEN) == [("Cleared", None), ("Flip", "7")]


@pytest.mark.parametrize("seen_bare", [True, False])
@pytest.mark.parametrize("past_mm", [10, 40, 80])
def test_a_resting_hand_is_neither_a_card_nor_a_pick_up(watched, seen_bare, past_mm):
    if not seen_bare:
        watched.eyes.watch(Piles((MIDDLE,)))
        assert watched.wait(0.7) == [("Showing", "7")]
    watched.table.wave_over(MIDDLE, "blue", watched.now_ns, rest_ns=seconds(2), past_mm=past_mm)
    assert watched.wait(3.2) == []
    assert watched.vouched
    assert watched.flip(KING) == [("Flip", "K")]


@pytest.mark.parametrize("past_mm", [60, 80, 100])
def test_a_hand_the_colour_of_its_place_is_not_the_bare_table(recogniser, past_mm):
    watched = Watched(recogniser, ("orange", MIDDLE), seats=SEAT_COLOURS)
    assert watched.flip(SEVEN, "orange", seat="orange") == [("Flip", "7")]
    watched.table.wave_over("orange", "orange", watched.now_ns, rest_ns=ms(500), past_mm=past_mm)
    assert watched.wait(1.6) == []


def test_a_card_that_only_seemed_to_be_picked_up_is_not_played_again(watched, recogniser):
    bare = Watched(recogniser).table.frame(0).copy()
    watched.light = lambda _: bare
    seen = watched.wait(0.5)
    watched.light = lambda pixels: pixels
    assert seen + watched.wait(1) == [("Cleared", None), ("Showing", "7")]


@pytest.mark.parametrize("gains", [(0.5, 0.5, 0.5, 0), (0.7, 0.88, 1, 0)])
def test_a_pick_up_is_seen_in_other_light_than_the_bare_table_was(watched, gains):
    watched.light = lambda pixels: cv2.multiply(pixels, gains)
    seen = watched.wait(1)
    watched.table.sweep(MIDDLE, "blue", watched.now_ns + ms(200))
    assert seen + watched.wait(2) == [("Cleared", None)]


def test_a_forearm_that_the_network_loses_is_not_taken_into_the_tables_memory(watched, monkeypatch):
    scene = watched.eyes._watching.tracker.scene
    survey, before = scene._recogniser.survey, scene.remembered()

    def only_the_fingers(*arguments, **options):
        found = survey(*arguments, **options)
        rows = np.flatnonzero(found.arms.any(axis=1))
        found.arms[rows[12:]] = False
        return found

    monkeypatch.setattr(scene._recogniser, "survey", only_the_fingers)
    watched.table.wave_over(MIDDLE, "red", watched.now_ns, rest_ns=seconds(2), past_mm=140)
    assert watched.wait(1.8) == []
    assert pixels_changed(before, scene.remembered()) < 100


def test_the_back_of_the_next_card_is_not_remembered_with_the_card_beneath(watched):
    tracker = watched.eyes._watching.tracker
    before, card = tracker.scene.remembered(), watched.table.piles[MIDDLE][0]
    back = replace(card, card=None, at_mm=card.at_mm + 45)
    hand = Hand(card.at_mm + 65, 1, "red")
    coming = Motion(watched.now_ns, watched.now_ns + ms(200), lambda _: [back], lambda _: hand)
    watched.table._motions.append(coming)
    watched.wait(0.1)
    tracker.scene.remember_card(tracker.model.piles[MIDDLE].top.pose.corners)
    assert pixels_changed(before, tracker.scene.remembered()) < 150  # Of the 550 that it hides.


def test_the_grain_that_a_pile_was_hiding_is_not_the_ink_of_a_new_card():
    memory, box, light = TableMemory(4, 4), Box(0, 0, 16, 16), np.ones((4, 4), np.float32)
    everywhere, colours = np.ones((4, 4), np.bool_), np.zeros((4, 4, 3), np.float32)
    card = np.full((16, 16, 3), 150, np.uint8)
    wood, ace = card.copy(), card.copy()
    wood[3:5], ace[10:14, 6:10] = 40, 40
    memory.keep(everywhere, wood, colours, light, faces=~everywhere)
    memory.keep(everywhere, card, colours, light, faces=everywhere)
    assert [memory.ink_px(view, box, 1, everywhere) for view in (wood, ace)] == [0, 16]
    memory.lay_bare(everywhere)
    assert np.array_equal(memory.picture_of(box, 1), wood)


def test_a_pile_that_has_gone_leaves_no_trace_in_the_tables_memory(recogniser):
    watched = Watched(recogniser)
    scene = watched.eyes._watching.tracker.scene
    before = scene.remembered()
    for card in (SEVEN, KING):
        watched.flip(card)
    watched.table.sweep(MIDDLE, "blue", watched.now_ns + ms(200))
    assert watched.wait(2) == [("Cleared", None)]
    middle = np.s_[48:128, 48:128]
    assert pixels_changed(before[middle], scene.remembered()[middle]) < 10


def test_a_card_as_white_as_the_table_has_not_gone_while_its_ink_shows(watched):
    tracker = watched.eyes._watching.tracker
    scene, cards = tracker.scene, [replace(tracker.model.piles[MIDDLE].top, in_view=False)]
    scene.bare[:] = True
    watch = PickUpWatch(MIDDLE, scene)
    assert not any(watch.has_gone(cards, scene.faces, seconds(at_s)) for at_s in (2, 3))


@pytest.mark.parametrize(
    ("since", "joined"), [("nothing", True), ("a bump", False), ("5 s", False)]
)
def test_a_changed_table_is_not_taken_for_part_of_the_hand_beside_it(watched, since, joined):
    scene, beside = watched.eyes._watching.tracker.scene, np.s_[4:12, 12:30]
    scene.arms[4:12, 4:12] = True
    scene._unlike_memory[beside], scene.bare[beside] = True, False
    scene._changed_ns[4:12, 4:12] = watched.now_ns + seconds(5 * (since == "5 s"))
    if since == "a bump":
        scene.doubt_the_bare_table()
    assert scene.whole_arms()[beside].all() == joined


def test_the_table_under_a_pile_is_expected_in_the_lights_new_colour(watched):
    scene = watched.eyes._watching.tracker.scene
    before = scene._memory.bare_colours[22, 22].copy()
    watched.light = lambda pixels: cv2.multiply(pixels, (0.7, 1, 1, 0))
    watched.wait(1)
    assert scene._memory.bare_colours[22, 22] / before == pytest.approx((0.7, 1, 1), abs=0.06)


def test_the_table_beside_a_stain_that_passes_for_a_face_is_known_bare_from_the_first_look():
    memory, everywhere = TableMemory(4, 4), np.ones((4, 4), np.bool_)
    picture, light = np.full((16, 16, 3), 150, np.uint8), np.ones((4, 4), np.float32)
    stain = np.zeros_like(everywhere)
    stain[1, 1] = True
    for level in (150, 90):
        memory.keep(everywhere, picture, np.full((4, 4, 3), level, np.float32), light, stain)
    assert memory.bare_colours[1, :, 0].tolist() == [150, 0, 150, 90]
