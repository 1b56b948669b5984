"""The real networks, on rendered tables."""

from random import Random

import cv2
import numpy as np
import pytest

from referee.bench import vision
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Flip
from referee.core.units import ms, seconds
from referee.runtime.eyes import Eyes, View
from referee.sim.film import Film
from referee.sim.motions import RealCard
from referee.sim.tabletop import Tabletop
from referee.vision import mat
from referee.vision.layout import Fault, Frame, Layout
from referee.vision.pile import Report
from referee.vision.tracker import Piles

SEVEN, KING = RealCard(Rank.SEVEN, 1), RealCard(Rank.KING, 0)


class Watched:
    def __init__(self, recogniser, piles=(MIDDLE,), *, twins=False):
        self.table = Tabletop(Film((1280, 720), "english", Random(1)), ["red", "blue"], Random(1))
        self.eyes, self.now_ns, self.views = Eyes(recogniser, None), 0, []
        self.eyes.watch(Piles(piles, twins=twins))
        self.light = lambda pixels: pixels
        assert self.wait(0.6) == []

    def wait(self, for_s):
        end_ns, seen = self.now_ns + seconds(for_s), []
        while self.now_ns < end_ns:
            self.now_ns += vision.FRAME_NS
            sights = self.eyes.see(Frame(self.now_ns, self.light(self.table.frame(self.now_ns))))
            seen += [sight.seen for sight in sights if isinstance(sight, Report)]
            self.views += [sight for sight in sights if isinstance(sight, View)]
        return [
            (type(each).__name__, getattr(each, "rank", None)) for each in seen if self.keep(each)
        ]

    def keep(self, seen):
        self.last = seen
        return True

    def flip(self, card, pile=MIDDLE, for_s=1.0, **how):
        self.turned_ns = self.now_ns + ms(150)
        self.table.flip(card, "red", pile, self.turned_ns, **how)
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


@pytest.mark.parametrize("suit", [0, 2, 3])
def test_a_card_landing_squarely_on_its_own_rank_is_new(watched, suit):
    assert watched.flip(RealCard(Rank.SEVEN, suit), squarely=True) == [("Flip", "7")]


def test_with_two_packs_so_is_its_identical_twin(recogniser):
    watched = Watched(recogniser, twins=True)
    assert watched.flip(SEVEN) + watched.flip(SEVEN, squarely=True) == [("Flip", "7")] * 2


@pytest.mark.parametrize("fidget", ["nudge", "square_up", "wave_over"])
def test_fidgeting_is_not_a_card(watched, fidget):
    watched.flip(KING)
    getattr(watched.table, fidget)(MIDDLE, "blue", watched.now_ns + ms(200))
    assert watched.wait(1.6) == []


def test_a_pick_up_clears_the_pile_and_the_same_card_can_come_again(watched):
    watched.table.sweep(MIDDLE, "blue", watched.now_ns + ms(200))
    assert watched.wait(1.2) + watched.flip(SEVEN) == [("Cleared", None), ("Flip", "7")]


def test_a_card_covered_before_it_could_be_read_is_unknown(watched):
    seen = watched.flip(KING, for_s=0.7, covered_until_ns=watched.now_ns + ms(800)) + watched.flip(
        RealCard(Rank.TWO, 2)
    )
    assert seen == [("Flip", None), ("Flip", "2")]


def test_a_thump_a_knock_and_a_change_of_light_are_not_cards(watched):
    watched.table.thump(watched.now_ns)
    watched.table.film.shift_mm = 20 + 10j
    seen = watched.wait(1.5)
    watched.light = lambda pixels: cv2.convertScaleAbs(pixels, alpha=0.55)
    assert seen + watched.wait(1) + watched.flip(KING) == [("Flip", "K")]
    first, last = (
        view.layout.places[MIDDLE].mean(axis=0) for view in (watched.views[0], watched.views[-1])
    )
    assert first - last == pytest.approx(np.array([20, 10]) * watched.table.film.px_per_mm, abs=3)


def test_a_card_on_the_pool_is_shown_and_not_played(recogniser):
    watched = Watched(recogniser, ("red", "blue", MIDDLE))
    assert watched.flip(SEVEN, "red") == [("Flip", "7")]
    watched.table.sweep("red", "red", watched.now_ns + ms(200), to_pool=True)
    assert sorted(watched.wait(1.5), key=str) == [("Cleared", None), ("Showing", "7")]


def test_a_messy_game_has_no_misread_card_and_next_to_no_miscounted_ones():
    figures = vision.accuracy(100, (1280, 720), seed=1)
    assert figures["wrong"] == 0
    assert sum(figures[name] for name in ("missed", "twice", "invented")) <= 2
    assert figures["read_right"] >= 0.97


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
