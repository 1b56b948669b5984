"""The real networks, on rendered tables."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from referee.bench import vision
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Blocked, Flip, InView
from referee.core.units import ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.runtime.eyes import Eyes
from referee.runtime.places import View
from referee.sim import motions
from referee.sim.film import Film
from referee.sim.motions import RealCard
from referee.sim.tabletop import Tabletop
from referee.vision import mat
from referee.vision.framing import length_of
from referee.vision.glimpse import Glimpse
from referee.vision.layout import Fault, Frame, Layout
from referee.vision.mat_drawing import draw_mat
from referee.vision.overhead import without_specks
from referee.vision.pile import Report
from referee.vision.recogniser import LEAST_RANK_CHANCE, Recogniser, vote
from referee.vision.table_model import Piles
from referee.vision.tracker import Tracker

SEVEN, KING = RealCard(Rank.SEVEN, 1), RealCard(Rank.KING, 0)


class Watched:
    def __init__(self, recogniser, piles=(MIDDLE,), *, twins=False, seats=("red", "blue")):
        self.table = Tabletop(Film((1280, 720), "english", Random(1)), seats, Random(1))
        self.eyes, self.now_ns, self.views = Eyes(recogniser, None), 0, []
        self.eyes.watch(Piles(piles, twins=twins, seats=seats))
        self.vouched, self.frames_waiting, self.skipped = True, 0, []
        self.light = lambda pixels: pixels
        assert self.wait(0.6) == []

    def wait(self, for_s):
        end_ns, seen = self.now_ns + seconds(for_s), []
        while self.now_ns < end_ns:
            self.now_ns += vision.FRAME_NS
            pixels = self.light(self.table.frame(self.now_ns))
            sights = self.eyes.see(Frame(self.now_ns, pixels, self.frames_waiting))
            self.skipped.append(self.eyes.skipped_the_last_frame)
            seen += [sight.seen for sight in sights if isinstance(sight, Report)]
            self.views += [sight for sight in sights if isinstance(sight, View)]
        for each in seen:
            if isinstance(each, Blocked | InView):
                self.vouched = isinstance(each, InView)
        cards = [each for each in seen if not isinstance(each, Blocked | InView)]
        self.last = cards[-1] if cards else None
        return [(type(each).__name__, getattr(each, "rank", None)) for each in cards]

    def flip(self, card, pile=MIDDLE, for_s=1.0, seat="red", **how):
        self.turned_ns = self.now_ns + ms(150)
        self.table.flip(card, seat, pile, self.turned_ns, **how)
        return self.wait(for_s)


@pytest.fixture
def watched(recogniser):
    watched = Watched(recogniser)
    assert watched.flip(SEVEN) == [("Flip", "7")]
    return watched


def test_a_card_is_reported_once_with_its_reveal_time(watched):
    assert isinstance(watched.last, Flip)
    assert abs(watched.last.at_ns - watched.turned_ns) <= 3 * vision.FRAME_NS
    assert watched.wait(2) == []


@pytest.mark.parametrize(("waiting", "skipped"), [(0, 0), (1, 0), (2, 6), (11, 8)])
def test_a_queue_of_frames_thins_the_looks_and_loses_no_card(watched, waiting, skipped):
    watched.frames_waiting = waiting
    assert watched.flip(KING) == [("Flip", "K")]
    assert abs(watched.last.at_ns - watched.turned_ns) <= watched.last.blur_ns
    watched.wait(1)
    assert sum(watched.skipped[-12:]) == skipped


@pytest.mark.parametrize("suit", [0, 2, 3])
def test_a_card_landing_squarely_on_its_own_rank_is_new(watched, suit):
    assert watched.flip(RealCard(Rank.SEVEN, suit), for_s=2, squarely=True) == [("Flip", "7")]


def test_with_two_packs_so_is_its_identical_twin(recogniser):
    watched = Watched(recogniser, twins=True)
    assert watched.flip(SEVEN) + watched.flip(SEVEN, squarely=True) == [("Flip", "7")] * 2


@pytest.mark.parametrize("off_mm", [30, -30, 30j, -30j, 110, -105j, -80 + 75j])
def test_a_card_that_lands_beside_the_last_one_or_apart_from_it_is_new(
    watched, monkeypatch, off_mm
):
    beside = replace(
        watched.table.piles[MIDDLE][-1],
        card=RealCard(Rank.SEVEN, 3),
        at_mm=motions.place_mm(MIDDLE) + off_mm,
    )
    monkeypatch.setattr(motions, "landing", lambda *_: beside)
    assert watched.flip(beside.card, for_s=2) == [("Flip", "7")]


def test_an_end_under_fingers_cannot_outvote_the_end_that_shows():
    ace, seven = np.eye(len(Rank) + 1, dtype=np.float32)[[0, 6]]
    showing, blank = 0.8 * seven + 0.2 * ace, np.full(len(ace), 1 / len(ace))
    assert vote(np.stack([ace, showing]))[1] < LEAST_RANK_CHANCE
    assert vote(np.stack([blank, seven])) == (6, pytest.approx(1, abs=1 - LEAST_RANK_CHANCE))


@pytest.mark.parametrize("fidget", ["nudge", "square_up", "wave_over"])
def test_fidgeting_is_not_a_card(watched, fidget):
    watched.flip(KING)
    getattr(watched.table, fidget)(MIDDLE, "blue", watched.now_ns + ms(200))
    assert watched.wait(1.6) == []


def test_the_camera_does_not_vouch_for_a_pile_under_a_hand(watched):
    watched.table.middle_spread_mm = 0
    watched.flip(KING)
    watched.table.wave_over(MIDDLE, "blue", watched.now_ns, rest_ns=seconds(1), past_mm=90)
    assert (watched.wait(1), watched.vouched) == ([], False)
    assert (watched.wait(1.5), watched.vouched) == ([], True)


def test_hovering_and_slapping_hands_invent_and_hide_nothing(recogniser):
    watched = Watched(recogniser, seats=SEAT_COLOURS)
    for card in (SEVEN, KING, RealCard(Rank.KING, 2)):
        for seat in SEAT_COLOURS[1::3]:
            watched.table.hover(seat, watched.now_ns, seconds(1.6))
            watched.table.slap(seat, watched.now_ns + ms(700))
        assert watched.flip(card, for_s=1.8) == [("Flip", card.rank)]


def test_a_card_names_the_seat_whose_arm_laid_it_or_nobody(recogniser):
    watched, arms = Watched(recogniser, seats=SEAT_COLOURS), {}
    for seat, rank in zip(SEAT_COLOURS, Rank, strict=False):
        watched.flip(RealCard(rank, 0), seat=seat)
        arms[seat] = watched.last.arm
    assert all(arm in (seat, None) for seat, arm in arms.items())
    assert sum(map(bool, arms.values())) >= len(arms) / 2


def test_a_card_that_is_taken_back_shows_the_one_beneath(watched):
    watched.flip(KING)
    watched.table.take_back(MIDDLE, "red", watched.now_ns + ms(200))
    assert watched.wait(2) == [("Showing", "7")]


def test_a_glimpse_of_a_card_like_the_one_beneath_is_no_take_back(watched):
    with_a_seven_on_top = watched.table.frame(watched.now_ns).copy()
    watched.flip(KING, for_s=2, squarely=True)
    watched.light = lambda _: with_a_seven_on_top
    assert watched.wait(0.3) == []


def test_the_mat_with_only_its_first_eight_markers_is_found(monkeypatch):
    monkeypatch.setattr(mat, "MARKERS_MM", mat.MARKERS_MM[:8])
    printed = draw_mat(2)
    monkeypatch.undo()
    places = Layout.of_mat(mat.find_mat(printed), printed.shape[1::-1]).places
    assert places[MIDDLE].mean(axis=0) == pytest.approx(mat.SIZE_MM, abs=2)


def test_a_faint_face_that_never_reads_cannot_keep_the_judge_waiting(recogniser, monkeypatch):
    monkeypatch.setattr(Glimpse, "plain", False)
    monkeypatch.setattr("referee.vision.recogniser.vote", lambda _: (0, 0.1))
    watched = Watched(recogniser)
    watched.flip(SEVEN, for_s=4)
    frame = Frame(watched.now_ns + 1, watched.table.frame(watched.now_ns))
    assert watched.eyes.see(frame)[-1].at_ns > watched.now_ns - seconds(1.2)


@pytest.mark.parametrize("next_card", [RealCard(Rank.TWO, 2), RealCard(Rank.KING, 3)])
def test_a_card_that_is_covered_as_it_lands_still_counts(watched, next_card):
    seen = watched.flip(KING, for_s=0.7, covered_until_ns=watched.now_ns + ms(800))
    covered, following = seen + watched.flip(next_card)
    assert covered in (("Flip", None), ("Flip", "K"))
    assert following == ("Flip", next_card.rank)


def test_a_thump_a_bump_and_a_change_of_light_are_not_cards(watched):
    watched.table.thump(watched.now_ns)
    watched.table.film.shift_mm = 20 + 10j
    seen = watched.wait(1.5)
    watched.light = lambda pixels: cv2.convertScaleAbs(pixels, alpha=0.55)
    assert seen + watched.wait(1) + watched.flip(KING) == [("Flip", "K")]
    first, last = (
        view.layout.places[MIDDLE].mean(axis=0) for view in (watched.views[0], watched.views[-1])
    )
    assert first - last == pytest.approx(np.array([20, 10]) * watched.table.film.px_per_mm, abs=3)


def test_a_heap_of_eight_hands_does_not_set_off_a_search_for_the_mat(recogniser, monkeypatch):
    watched, searches = Watched(recogniser, seats=SEAT_COLOURS), []
    watched.flip(SEVEN)
    monkeypatch.setattr(mat, "find_mat", searches.append)
    for seat in SEAT_COLOURS:
        watched.table.wave_over(MIDDLE, seat, watched.now_ns + ms(300), rest_ns=ms(900))
    watched.wait(2.5)
    assert searches == []


@pytest.mark.parametrize("on_mat", [True, False])
@pytest.mark.parametrize("turn_deg", [5, 20])
def test_a_bump_that_turns_the_camera_is_followed(recogniser, monkeypatch, on_mat, turn_deg):
    watched = Watched(recogniser, ("red", "blue", MIDDLE))
    assert watched.flip(SEVEN, "red") == [("Flip", "7")]
    if not on_mat:
        monkeypatch.setattr(mat, "find_mat", lambda _: None)
    bump = cv2.getRotationMatrix2D((600, 400), turn_deg, 1)
    watched.light = lambda pixels: cv2.warpAffine(pixels, bump, (1280, 720), borderMode=1)
    seen = watched.wait(2) + watched.flip(KING, "red")
    assert [each for each in seen if each[0] in ("Flip", "Cleared")] == [("Flip", "K")]
    first, last = (
        view.layout.places["blue"].mean(axis=0) for view in (watched.views[0], watched.views[-1])
    )
    assert last == pytest.approx(bump @ (*first, 1), abs=8)


def test_a_clean_card_whose_rank_is_in_doubt_is_tried_in_other_frames(watched, monkeypatch):
    read = Recogniser.read

    def sure_only_from_a_tight_frame(recogniser, picture, corners, **options):
        reading = read(recogniser, picture, corners, **options)
        tight = length_of(corners) < 0.95 * length_of(reading.corners)
        still = watched.now_ns > watched.turned_ns + ms(350)
        return reading if tight and still else replace(reading, rank_chance=0.6)

    monkeypatch.setattr(Recogniser, "read", sure_only_from_a_tight_frame)
    assert watched.flip(KING, for_s=1.6) == [("Flip", "K")]


def test_a_card_too_blurred_to_trust_is_not_named_or_passed_over(watched):
    watched.light = lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 4)
    seen = watched.wait(0.2) + watched.flip(RealCard(Rank.SEVEN, 0), for_s=2)
    assert seen == [("Flip", None)] or (seen, watched.vouched) == ([], False)


def test_a_place_is_taught_by_a_card_at_rest_and_not_by_one_on_its_way(recogniser, monkeypatch):
    monkeypatch.setattr(mat, "find_mat", lambda _: None)
    watched = Watched(recogniser)
    watched.eyes.learn(MIDDLE)
    for step in range(8):
        watched.table.set_out({MIDDLE: [KING]})
        watched.table.film.shift_mm = 12.0 * step
        watched.wait(0.25)
    assert watched.views[-1].layout.places == {}
    watched.wait(1.3)
    assert list(watched.views[-1].layout.places) == [MIDDLE]


def test_a_card_on_the_pool_is_shown_and_not_played(recogniser):
    watched = Watched(recogniser, ("red", "blue", MIDDLE))
    assert watched.flip(SEVEN, "red") == [("Flip", "7")]
    watched.table.sweep("red", "red", watched.now_ns + ms(200), to_pool=True)
    assert sorted(watched.wait(1.5), key=str) == [("Cleared", None), ("Showing", "7")]


def test_a_messy_game_has_no_misread_missed_or_invented_card():
    figures = vision.accuracy(100, (1280, 720), seed=1)
    assert [figures[name] for name in ("wrong", "unknown", "missed", "twice", "invented")] == [
        0
    ] * 5


def test_the_camera_says_what_is_wrong_with_its_view():
    pixels = Tabletop(Film((1280, 720), "white", Random(0)), ["red"], Random(0)).frame(0)
    layout = Layout.of_mat(mat.find_mat(pixels), (1280, 720))
    far = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    assert layout.faults(pixels) == layout.out_of_view(layout.places) == []
    assert layout.faults(pixels // 6) == [Fault.TOO_DARK]
    assert layout.faults(cv2.GaussianBlur(pixels, (0, 0), 3.5)) == [Fault.BLURRED]
    assert Layout.of_mat(mat.find_mat(far), (640, 360)).faults(far) == [Fault.TOO_FAR]
    cropped = pixels[:, 400:]
    assert Layout.of_mat(mat.find_mat(cropped), (880, 720)).out_of_view(["red", "green"]) == [
        "green"
    ]


def test_a_card_lying_there_at_the_start_is_shown_and_later_ones_are_played(watched):
    watched.eyes.watch(Piles((MIDDLE,)))
    assert watched.wait(0.7) == [("Showing", "7")]
    watched.table.set_out({MIDDLE: [SEVEN, KING]})
    assert watched.wait(1) == [("Flip", "K")]


def test_every_pile_is_read_before_the_tops_are_reported_and_none_is_played_later(recogniser):
    watched = Watched(recogniser, SEAT_COLOURS, seats=SEAT_COLOURS)
    ranks = dict(zip(SEAT_COLOURS, Rank, strict=False))
    watched.table.set_out({seat: [KING, RealCard(rank, 1)] for seat, rank in ranks.items()})
    watched.eyes.watch(Piles(SEAT_COLOURS, seats=SEAT_COLOURS))
    watched.eyes.report_tops()
    seen = watched.wait(3)
    assert seen[-len(ranks) :] == [("Showing", rank) for rank in ranks.values()]
    assert {kind for kind, _ in seen} == {"Showing"}


def test_an_ace_on_a_table_as_white_as_itself_is_played_once_though_it_is_nudged(recogniser):
    table = Tabletop(Film((1280, 720), "english", Random(1)), ["red"], Random(1))
    bare = table.frame(0).copy()
    table.set_out({MIDDLE: [RealCard(Rank.ACE, 3)]})
    ace = table.frame(ms(50)).copy()
    changed = without_specks(cv2.absdiff(ace, bare).max(axis=2) > 25).view(np.uint8)
    card = cv2.fillConvexPoly(0 * changed, cv2.convexHull(cv2.findNonZero(changed)), 1) > 0
    white = np.full_like(ace, np.median(ace[card], axis=0))
    laid = np.where(card[..., None], ace, white)
    layout = Layout.of_mat(mat.find_mat(bare), (1280, 720))
    tracker = Tracker(recogniser, layout, Piles((MIDDLE,), twins=True))
    film = [white] * 4 + [laid] * 40 + [np.roll(laid, 17, axis=1)] * 25
    frames = (Frame(number * vision.FRAME_NS, pixels) for number, pixels in enumerate(film, 1))
    seen = [report.seen for frame in frames for report in tracker.see(frame)]
    assert [each.rank for each in seen if not isinstance(each, Blocked | InView)] == [Rank.ACE]


def test_on_own_piles_a_hand_alone_gets_few_looks_and_the_next_card_is_timed_well(recogniser):
    watched = Watched(recogniser, ("red", "blue", MIDDLE))
    watched.flip(SEVEN, "red")
    watched.table.wave_over("blue", "blue", watched.now_ns)
    assert watched.wait(0.5) == []
    assert 5 <= sum(watched.skipped[-15:]) <= 12
    watched.wait(1)
    assert watched.flip(KING, "blue", seat="blue") == [("Flip", "K")]
    assert abs(watched.last.at_ns - watched.turned_ns) <= 2 * vision.FRAME_NS
