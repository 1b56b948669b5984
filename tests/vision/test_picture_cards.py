"""A picture card in play: its outline, its size, the hand on it, and whether it is a twin."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Blocked, Flip, InView
from referee.core.units import FRAME_NS, in_ms, ms
from referee.sim.pictures import picture
from referee.vision.album import Album, Entry, is_plain
from referee.vision.flights import with_flights_joined
from referee.vision.framing import CARD_IN_CROP, apart_px, length_of, rectangle, with_margin
from referee.vision.layout import Frame, Layout
from referee.vision.likeness import Face
from referee.vision.outline import Outline, changed_outline
from referee.vision.overhead import Box, Overhead
from referee.vision.pack_size import PackSize
from referee.vision.packs import Lie, OpenPack
from referee.vision.pose import Pose
from referee.vision.prints import NO_PRINT
from referee.vision.reframing import trimmed
from referee.vision.table_model import Piles
from referee.vision.twins import by_the_table
from tests.vision.faces import NINE, flight, pose_at, reading_of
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


@pytest.fixture
def model(recogniser):
    model = Watched(recogniser, twins=True).eyes._watching.tracker.model
    seen_whole = replace(NO_PRINT, showing=~NO_PRINT.showing)
    model.piles[MIDDLE].cards = [replace(NINE, in_view=False, let_go_ns=ms(200), print=seen_whole)]
    return model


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


def test_a_face_that_is_nearly_a_twin_leaves_its_pile_in_doubt(model):
    pile, face = model.piles[MIDDLE], flight(96, 95, new=0.45, from_a_card=True)
    model.trails.append(face)
    reports = model._found_again(pile.top, face, pile, face.last.at_ns)
    reports += pile.review(face.last.at_ns + ms(900), face_waiting=False)
    assert [type(report.seen) for report in reports] == [Blocked]
    assert pile.may_lack_a_card_before(face.last.at_ns + ms(1000))


@pytest.mark.parametrize(("covered_ms", "in_doubt"), [(0, False), (5000, True)])
def test_a_card_that_never_left_the_view_has_had_no_twin_laid_on_it(model, covered_ms, in_doubt):
    top, face = model.piles[MIDDLE].top, flight(96, 95, new=0.45, from_a_card=True)
    top.in_view, top.covered_ns, top.seen_ns = True, ms(covered_ms), face.last.at_ns
    assert model._may_be_its_twin(top, face) is in_doubt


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


@pytest.mark.parametrize(("places_px", "twin"), [((50, 62, 72, 80), True), ((68, 80), False)])
def test_a_twin_that_plainly_flew_counts_though_it_lands_squarely(model, places_px, twin):
    face = replace(flight(*places_px, heat=0.58), any_shape=True)
    face.glimpses[-1] = face.last._replace(new=0.15)
    assert is_a_twin(model, face) is twin


def picture_flight(*places_px, **seen):
    return replace(flight(*places_px, **seen), any_shape=True)


def stir_the_pile(model):
    scene = model._scene
    scene._unlike_memory |= scene.overhead.cells_under(pose_at(80).corners)
    scene._memory.faces |= scene._unlike_memory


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


def test_a_picture_that_turns_up_as_its_whole_pile_shakes_is_not_read(model):
    face = picture_flight(110, 110, new=0.6)
    assert not model.may_be_scenery(face)
    stir_the_pile(model)
    assert model.may_be_scenery(face)


@pytest.mark.parametrize(("new_at_last", "flips"), [(0.7, 1), (0.03, 0)])
def test_an_unread_picture_is_no_card_if_it_leaves_the_table_as_it_was(model, new_at_last, flips):
    face = replace(picture_flight(150, 135, 120, 106, 105, new=0.7), readings=[])
    face.glimpses[-1] = face.last._replace(new=new_at_last)
    model.trails.append(face)
    reports = model._give_up_on(face, face.last.at_ns)
    assert sum(isinstance(report.seen, Flip) for report in reports) == flips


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


@pytest.mark.parametrize(("covered_by", "twin"), [(1, False), (2, True)])
def test_a_new_face_is_not_a_card_that_lies_under_several_others(model, covered_by, twin):
    later = [replace(NINE, rank=Rank.TWO, played_ns=ms(1000 + n)) for n in range(covered_by)]
    model.piles[MIDDLE].cards += later
    assert is_a_twin(model, picture_flight(82, 82, new=0.55, from_a_card=True)) is twin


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


def test_a_still_picture_keeps_its_trail_however_the_network_turns_it():
    face = picture_flight(*[80] * 10)
    crosswise = Pose.of(rectangle((81, 80), 28, 40, np.pi / 3))
    assert face.could_lead_to(face.last._replace(pose=crosswise, at_ns=face.last.at_ns + ms(33)))


def test_a_clean_new_picture_that_slid_in_over_a_card_counts_though_it_was_never_learnt(model):
    model.piles[MIDDLE].cards = []
    face = picture_flight(116, 109, 103, 97, 97, from_a_card=True)
    face.readings = [replace(reading_of(Rank.JOKER, hidden=0.08), rank_chance=0)] * 3
    model.trails.append(face)
    assert [type(each.seen) for each in model._give_up_on(face, ms(5900))] == [Flip]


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


def test_a_twin_that_slides_onto_its_like_counts_by_the_ground_that_it_came_over(model):
    face = picture_flight(73, 77, 83, 86, from_a_card=True)
    face.glimpses[-1] = face.last._replace(new=0.58)
    assert is_a_twin(model, face)


def test_a_still_picture_whose_print_fits_is_no_twin_though_its_spot_looks_new(model):
    face, top = picture_flight(80, 80, 80, from_a_card=True), model.piles[MIDDLE].top
    top.in_view, top.seen_ns, top.covered_ns = True, face.last.at_ns, face.first.at_ns
    assert not is_a_twin(model, face)


@pytest.mark.parametrize(("new_at_last", "flips"), [(0.7, [Flip]), (0.25, [])])
def test_a_clean_picture_with_no_name_that_covers_the_top_is_a_card_if_it_stays_new(
    model, new_at_last, flips
):
    face = picture_flight(*[86] * 4)
    face.glimpses[-1] = face.last._replace(new=new_at_last)
    face.readings = [replace(reading_of(Rank.JOKER), rank_chance=0)] * 3
    model.trails.append(face)
    assert [type(each.seen) for each in model._give_up_on(face, ms(5900))] == flips


def picture_on(model, pile):
    at = model._scene.overhead.places[pile]
    face = picture_flight(0, 0, 0, from_a_card=True)
    pose = Pose.of(rectangle((at.real, at.imag), 28, 40, 0))
    face.glimpses = [each._replace(pose=pose) for each in face.glimpses]
    return face


@pytest.fixture
def own_piles(recogniser):
    return Watched(recogniser, ("red", "blue", MIDDLE), twins=True).eyes._watching.tracker.model


def test_on_an_own_pile_fresh_ground_with_no_flight_gives_only_a_doubt(own_piles):
    face, seen_whole = picture_on(own_piles, "red"), replace(NO_PRINT, showing=~NO_PRINT.showing)
    laid = replace(NINE, pose=face.pose, print=seen_whole, in_view=False, let_go_ns=ms(200))
    own_piles.piles["red"].cards = [laid]
    assert not is_a_twin(own_piles, face)
    assert own_piles._may_be_its_twin(laid, face)


@pytest.mark.parametrize(("played", "stranger"), [(Rank.NINE, False), (None, True)])
def test_no_picture_is_learnt_on_the_pool_unless_one_was_played_unread(own_piles, played, stranger):
    own_piles.piles["red"].cards = [replace(NINE, rank=played)]
    assert own_piles.may_be_a_stranger(picture_on(own_piles, MIDDLE)) is stranger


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
