"""A picture card in play: its outline, its size, the hand on it, and when it is learnt."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Blocked, InView
from referee.core.units import in_ms, ms
from referee.sim.pictures import picture
from referee.vision.album import Album, Entry, is_plain
from referee.vision.framing import CARD_IN_CROP, apart_px, length_of, rectangle, with_margin
from referee.vision.layout import Frame, Layout
from referee.vision.likeness import Face
from referee.vision.outline import Outline, changed_outline
from referee.vision.overhead import Box, Overhead
from referee.vision.pack_size import PackSize
from referee.vision.packs import Lie, OpenPack
from referee.vision.pose import Pose
from referee.vision.reframing import trimmed
from referee.vision.table_model import Piles
from tests.vision.faces import (
    NINE,
    flight,
    picture_flight,
    picture_on,
    pose_at,
    reading_of,
    stir_the_pile,
)
from tests.vision.test_tracker import Watched

BOX, CARD = Box(16, 32, 96, 112), rectangle((56, 72), 28, 40, 0.4)


def view_with(*cards):
    view = np.full((640, 640, 3), 200, np.uint8)
    for corners, colour in cards:
        cv2.fillConvexPoly(view, ((corners - BOX[:2] + 0.5) * 8).astype(np.int32), colour)
    return cv2.resize(view, (80, 80), interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize(("beneath", "whole"), [((90, 30, 30), True), ((30, 30, 90), False)])
def test_a_dark_card_is_outlined_on_a_dark_pile(beneath, whole):
    pile = (rectangle((68, 86), 28, 40, 0), beneath)
    outline = changed_outline(view_with(pile, (CARD, (30, 30, 90))), view_with(pile), BOX, 54 + 70j)
    assert apart_px(outline.pose.corners, CARD) < 1.5
    assert outline.whole is whole


def test_no_outline_is_made_of_a_scrap():
    scrap = (rectangle((56, 72), 10, 14, 0), (30, 30, 90))
    assert changed_outline(view_with(scrap), view_with(), BOX, 56 + 72j) is None


@pytest.fixture
def overhead():
    layout = Layout.of_mat(np.array([[1.5, 0, 640], [0, 1.5, 360], [0, 0, 1]]), (1280, 720))
    return Overhead(layout, [MIDDLE])


def framed(length_px):
    return rectangle((640, 360), 94, length_px, 0)


def test_one_tilted_card_does_not_fix_the_packs_size(overhead):
    size, lengths_px = PackSize(overhead, None), []
    for length_px in (100, 132, 132):
        size.note_an_outline(Outline(Pose.of(overhead.from_frame(framed(length_px))), whole=True))
        lengths_px.append(length_of(size.fitted(framed(120))))
    assert lengths_px == pytest.approx([120, 120, 132], abs=1)


def test_the_reader_sizes_a_pack_only_until_its_outlines_do(overhead):
    size = PackSize(overhead, None)
    for _ in range(4):
        size.note_a_reading(framed(150))
    assert length_of(size.fitted(framed(120))) == pytest.approx(150, abs=1)
    for _ in range(2):
        size.note_an_outline(Outline(Pose.of(overhead.from_frame(framed(132))), whole=True))
        size.note_a_reading(framed(150))
    assert length_of(size.fitted(framed(120))) == pytest.approx(132, abs=1)


@pytest.mark.parametrize("pack", ["animals", "tiles", "night"])
def test_a_held_card_is_named_by_what_shows_and_a_stranger_is_not(pack):
    crops = [with_margin(picture(pack, number, (80, 112)), 8) for number in range(9)]
    album = Album(Entry(str(number), Rank.ACE, crop) for number, crop in enumerate(crops[1:], 1))
    fingers = np.float32([(x, y) for x in (-0.5, -0.2, 0.1) for y in (0.6, 0.8, 1)])
    held = [cv2.rectangle(crop.copy(), (24, 84), (56, 128), (120, 150, 210), -1) for crop in crops]
    assert not is_plain(album.fits(Face(held[3])))
    fits = album.fits(Face(held[3], fingers))
    assert (is_plain(fits), fits[0].entry.name) == (True, "3")
    assert not is_plain(album.fits(Face(held[0], fingers)))


def test_a_card_that_is_mostly_under_a_hand_is_not_compared():
    hand = np.float32([(x, y) for x in np.linspace(-1, 1, 8) for y in np.linspace(-0.2, 1, 7)])
    assert not Face(with_margin(picture("night", 0, (80, 112)), 8), hand).shows_enough


def test_a_face_that_is_nearly_a_twin_leaves_its_pile_in_doubt(model):
    pile, face = model.piles[MIDDLE], flight(96, 95, new=0.45, from_a_card=True)
    model.trails.append(face)
    reports = model._found_again(pile.top, face, pile, face.last.at_ns)
    reports += pile.review(face.last.at_ns + ms(900), face_waiting=False)
    assert [type(report.seen) for report in reports] == [Blocked]
    assert pile.may_lack_a_card_before(face.last.at_ns + ms(1000))


@pytest.mark.parametrize(
    ("new", "played_ms", "rank", "stranger"),
    [
        (0.7, 0, Rank.NINE, True),
        (0.7, 4800, Rank.NINE, False),
        (0, 0, Rank.NINE, False),
        (0, 0, None, True),
    ],
)
def test_only_a_new_or_unread_face_may_be_learnt(model, new, played_ms, rank, stranger):
    model.piles[MIDDLE].cards = [replace(NINE, rank=rank, played_ns=ms(played_ms))]
    assert model.may_be_a_stranger(flight(82, 82, new=new, from_a_card=True)) is stranger


@pytest.mark.parametrize(("outlined_px", "length_px"), [(132, 132), (100, 150)])
def test_the_last_games_size_is_dropped_unless_an_outline_bears_it_out(
    overhead, outlined_px, length_px
):
    last_game = PackSize(overhead, None)
    for _ in range(4):
        last_game.note_a_reading(framed(132))
    size = PackSize(overhead, last_game.size)
    size.note_an_outline(Outline(Pose.of(overhead.from_frame(framed(outlined_px))), whole=False))
    for _ in range(30):
        size.note_a_reading(framed(150))
    assert length_of(size.fitted(framed(120))) == pytest.approx(length_px, abs=1)


@pytest.mark.parametrize(("away_px", "stack"), [(10, False), (50, True)])
def test_a_picture_that_never_came_and_lies_beside_an_own_pile_is_its_stack(
    recogniser, away_px, stack
):
    model = Watched(recogniser, ("red", "blue", MIDDLE)).eyes._watching.tracker.model
    places = model._scene.overhead.places
    outwards = (places["red"] - places[MIDDLE]) / abs(places["red"] - places[MIDDLE])
    at = places["red"] + away_px * outwards
    face = replace(flight(0, 0), any_shape=True)
    face.glimpses = [
        each._replace(pose=Pose.of(rectangle((at.real, at.imag), 28, 40, 0)))
        for each in face.glimpses
    ]
    assert model.may_be_scenery(face) is stack


@pytest.mark.parametrize(("top_differs", "kind"), [(True, Rank.ACE), (False, None)])
def test_a_hand_over_all_that_parts_two_pictures_names_neither_and_joins_nothing(top_differs, kind):
    one, other = (with_margin(picture("animals", 1, (80, 112)), 8) for _ in range(2))
    cv2.circle(other, (48, 45 if top_differs else 100), 12, (0, 0, 0), -1)
    pack = OpenPack(Album([Entry("", Rank.ACE, one), Entry("", Rank.TWO, other)]))
    corners = rectangle((0, 0), 2, 2, 0)
    hand = np.float32([(x, y) for x in (-0.3, 0, 0.3) for y in (0.6, 0.8, 1)])
    lie = Lie(corners, True, 0, 0.2, outlined=False, stranger=True, hand=hand)
    assert pack._held_as(replace(reading_of(Rank.NINE), crop=one, corners=corners), lie) is kind
    assert [entry.kind for entry in pack.album.entries] == [Rank.ACE, Rank.TWO]
    assert pack.album.like(Rank.ACE) == ()


def test_a_picture_that_turns_up_as_its_whole_pile_shakes_is_not_read(model):
    face = picture_flight(110, 110, new=0.6)
    assert not model.may_be_scenery(face)
    stir_the_pile(model)
    assert model.may_be_scenery(face)


WHOLE_NINE, PART_TWO = reading_of(Rank.NINE), replace(reading_of(Rank.TWO), in_part=True)


@pytest.mark.parametrize(
    ("readings", "kind"),
    [([WHOLE_NINE, *[PART_TWO] * 5], Rank.TWO), ([*[PART_TWO] * 5, WHOLE_NINE], Rank.NINE)],
)
def test_a_whole_picture_outweighs_only_the_parts_that_were_seen_before_it(readings, kind):
    assert replace(picture_flight(80, 80), readings=readings).sure_readings[-1].rank is kind


def test_parts_of_a_picture_that_a_whole_view_bears_out_still_count():
    readings = [PART_TWO, replace(WHOLE_NINE, in_part=True), WHOLE_NINE]
    sure = replace(picture_flight(80, 80), readings=readings).sure_readings
    assert [(each.rank, each.in_part) for each in sure] == [(Rank.NINE, True), (Rank.NINE, False)]


def test_a_picture_is_alike_to_the_one_that_it_passed_for_under_a_hand(model):
    face = replace(picture_flight(150, 130, 110, 110), readings=[*[PART_TWO] * 3, WHOLE_NINE])
    model.trails.append(face)
    report, *_ = model._arrive(face, model.piles[MIDDLE], WHOLE_NINE, face.last.at_ns)
    assert report.seen.like == (Rank.TWO,)


@pytest.mark.parametrize(("after_ms", "same_card"), [(220, True), (290, False)])
def test_an_unread_picture_just_before_a_face_was_its_back(model, after_ms, same_card):
    back, face = replace(NINE, rank=None), replace(NINE, played_ns=NINE.played_ns + ms(after_ms))
    assert model._is_a_better_look_at(back, face, picture_flight(150, 130, 110)) is same_card


@pytest.mark.parametrize(("hidden", "in_view_ms"), [(0.1, 5201), (0.6, 5333)])
def test_a_card_that_showed_all_the_while_it_was_being_read_hid_nothing(model, hidden, in_view_ms):
    pile, face = model.piles[MIDDLE], picture_flight(150, 130, *[110] * 10)
    face.glimpses[9] = face.glimpses[9]._replace(hidden=hidden)
    model.trails.append(face)
    pile.lose_sight(ms(5201))
    _, report = model._arrive(face, pile, WHOLE_NINE, face.last.at_ns)
    assert (type(report.seen), round(in_ms(report.seen.at_ns))) == (InView, in_view_ms)


@pytest.mark.parametrize(("stranger", "kind"), [(True, "#1"), (False, None)])
def test_a_new_card_that_is_held_is_compared_though_the_reader_finds_no_edges(
    overhead, stranger, kind
):
    table, corners = with_margin(picture("night", 0, (80, 112)), 8), CARD_IN_CROP
    edgeless = replace(reading_of(Rank.JOKER, 0.2), corners=corners, clean_chance=0, crop=table)
    pack = OpenPack(Album([Entry("", "#1", trimmed(table, corners))]))
    lie = Lie(corners, True, 0, 0.2, outlined=False, stranger=stranger, hand=None)
    reader = SimpleNamespace(read=lambda *_, **__: edgeless)
    reading = pack.read(reader, table, lie, PackSize(overhead, None))
    assert (reading.rank if reading.names_a_card else None) == kind


@pytest.mark.parametrize(("still_frames", "just_landed"), [(0, False), (2, True), (10, False)])
def test_a_card_has_just_landed_for_a_few_frames_after_it_stops(still_frames, just_landed):
    assert flight(50, 65, 80, *[80] * still_frames).has_just_landed is just_landed


@pytest.mark.parametrize(("heat", "kept"), [(0.48, 0), (0.6, 1)])
def test_a_faint_stack_that_is_seen_alone_before_play_is_not_a_picture(recogniser, heat, kept):
    watched = Watched(recogniser)
    watched.eyes.watch(Piles((MIDDLE,), twins=True, pack=OpenPack(), just_dealt=True))
    watched.wait(0.1)
    frame = Frame(watched.now_ns, watched.table.frame(watched.now_ns))
    tracker = watched.eyes._watching.tracker
    assert len(tracker._without_the_stacks(frame, [flight(80, heat=heat).last])) == kept


def read_as(pack, table, lie, overhead):
    clean = replace(reading_of(Rank.JOKER), corners=CARD_IN_CROP, crop=table)
    reading = pack.read(
        SimpleNamespace(read=lambda *_, **__: clean), table, lie, PackSize(overhead, None)
    )
    return reading.rank if reading.names_a_card else None


@pytest.fixture
def fingered():
    """A pack that knows one picture, and that picture with a fingertip on its side."""
    table = with_margin(picture("tiles", 0, (80, 112)), 8)
    pack = OpenPack(Album([Entry("", "#0", trimmed(table, CARD_IN_CROP))]))
    return pack, cv2.circle(table, (80, 64), 12, (20, 30, 50), -1)


@pytest.mark.parametrize(("hidden", "rested_ms"), [(0, 100), (0.2, 900)])
def test_a_fingertip_that_the_reader_misses_neither_hides_a_picture_nor_makes_a_new_one(
    overhead, fingered, hidden, rested_ms
):
    hand = np.float32([(90, 60), (90, 68), (98, 64)])
    lie = Lie(CARD_IN_CROP, True, ms(rested_ms), hidden, outlined=False, stranger=True, hand=hand)
    assert read_as(*fingered, lie, overhead) == "#0"


@pytest.mark.parametrize(("rested_ms", "kind"), [(300, None), (600, "#1")])
def test_a_face_that_passed_for_a_known_picture_is_not_learnt_until_any_hand_has_gone(
    overhead, fingered, rested_ms, kind
):
    lie = Lie(
        CARD_IN_CROP,
        True,
        ms(rested_ms),
        0,
        outlined=False,
        stranger=True,
        hand=None,
        passed_for_another=True,
    )
    assert read_as(*fingered, lie, overhead) == kind


@pytest.mark.parametrize(("top_px", "stranger"), [(107, False), (84, True)])
def test_a_half_buried_picture_is_not_learnt_as_a_new_one(model, top_px, stranger):
    model.piles[MIDDLE].cards.append(replace(NINE, rank=Rank.TWO, pose=pose_at(top_px)))
    assert model.may_be_a_stranger(picture_flight(81, 81, from_a_card=True)) is stranger


@pytest.mark.parametrize(("new", "hidden"), [(0.7, 0), (0.33, 0.5)])
def test_a_still_picture_keeps_its_trail_however_the_network_turns_it(new, hidden):
    face = picture_flight(*[80] * 10, new=new)
    face.glimpses[-1] = face.last._replace(hidden=hidden)
    crosswise = Pose.of(rectangle((81, 80), 28, 40, np.pi / 3))
    assert face.could_lead_to(face.last._replace(pose=crosswise, at_ns=face.last.at_ns + ms(33)))


@pytest.mark.parametrize(("named_at_px", "kind"), [(80, Rank.NINE), (60, None)])
def test_one_look_names_a_picture_at_the_last_only_if_it_had_landed(named_at_px, kind):
    face, named = picture_flight(50, 60, 80, 80), reading_of(Rank.NINE)
    face.readings = [
        replace(named, corners=pose_at(named_at_px).corners),
        replace(named, rank_chance=0),
    ]
    assert getattr(face.reading_at_the_last, "rank", None) is kind


@pytest.mark.parametrize(
    ("places_px", "same_card"), [((72, 76, 80), True), ((72, 84, 96, 106), False)]
)
def test_a_picture_that_slid_on_past_an_unread_one_is_another_card(model, places_px, same_card):
    face = picture_flight(*places_px, from_a_card=True)
    card = replace(NINE, pose=face.pose, played_ns=ms(5000))
    assert model._is_a_better_look_at(replace(NINE, rank=None), card, face) is same_card


@pytest.mark.parametrize(("played", "stranger"), [(Rank.NINE, False), (None, True)])
def test_no_picture_is_learnt_on_the_pool_unless_one_was_played_unread(own_piles, played, stranger):
    own_piles.piles["red"].cards = [replace(NINE, rank=played)]
    assert own_piles.may_be_a_stranger(picture_on(own_piles, MIDDLE)) is stranger


def test_another_name_for_a_picture_that_has_not_changed_replaces_the_first(model):
    face = replace(
        picture_flight(80, 80, new=0.02, from_a_card=True), readings=[reading_of(Rank.TWO)]
    )
    model.trails.append(face)
    said = model._arrive(face, model.piles[MIDDLE], face.readings[0], face.last.at_ns)
    assert [(type(each.seen).__name__, each.seen.rank) for each in said] == [
        ("Showing", None),
        ("Showing", Rank.TWO),
    ]


def test_a_picture_that_slid_past_too_soon_to_be_the_next_is_the_unread_one(model):
    face = picture_flight(72, 84, 96, 106, from_a_card=True)
    card = replace(NINE, pose=face.pose, played_ns=ms(80))
    assert model._is_a_better_look_at(replace(NINE, rank=None), card, face)
