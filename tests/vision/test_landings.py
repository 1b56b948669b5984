"""How finely a hand's landing is timed, and what the other hands of a heap say of it."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from referee.core.units import FRAME_NS, ms
from referee.vision.crossings import crossings_of
from referee.vision.hand_search import HandSearch
from referee.vision.hands import PX_PER_MM, Hand
from referee.vision.layout import Frame
from referee.vision.reaches import Reach
from referee.vision.slaps import SlapWatch

HARD, SLIDING = (90, 100, 60, 0, 0, 0), (50, 60, 40, 9, 8, 7)


def landing(moves_mm, from_frame=0, cells=40):
    reach, out_mm = Reach(), 300
    for frame, moved_mm in enumerate(moves_mm, from_frame):
        out_mm -= moved_mm
        reach.add(
            Hand(out_mm * PX_PER_MM + 0j, 1 + 0j, moved_mm, np.zeros(cells)),
            frame * FRAME_NS,
            FRAME_NS,
        )
    reach.landed = True
    return reach.arrived


def test_only_a_dead_stop_is_timed_within_a_frame():
    assert landing(HARD).resolution_ns < FRAME_NS < ms(50) < landing(SLIDING).resolution_ns


def test_a_slide_is_no_part_of_the_landing():
    assert 2 * FRAME_NS <= landing(SLIDING).at_ns <= 3 * FRAME_NS


@pytest.mark.parametrize(("cells", "scrap"), [(8, True), (14, False)])
def test_a_few_cells_between_two_hands_are_not_a_third(cells, scrap):
    assert landing(HARD, cells=cells).reach.is_a_scrap is scrap


@pytest.mark.parametrize(("moves_mm", "doubted"), [(SLIDING, True), (HARD, False)])
def test_a_hint_that_the_earlier_hand_is_on_top_outweighs_only_a_loose_time(moves_mm, doubted):
    earlier, later = landing(moves_mm), landing(moves_mm, from_frame=3)
    later.showing[earlier.reach] = 48 + 105j
    crossings = crossings_of(later)
    assert (crossings.on, crossings.under) == ([], [])
    assert (crossings.resolution_ns >= later.at_ns - earlier.at_ns) is doubted


def test_searches_overlap_only_while_frames_wait_and_keep_their_order(recogniser):
    view = np.zeros((64, 64, 3), np.uint8)
    overhead = SimpleNamespace(whole=None, view=lambda pixels, _: pixels)
    with ThreadPoolExecutor(2) as cores:
        search, given = HandSearch(recogniser, overhead, cores), []
        for number, waiting in enumerate((0, 5, 4, 3, 1, 0)):
            search.start(Frame(number, view), view, even_if_still=True)
            given.append([at_ns for at_ns, _ in search.found(waiting)])
    assert given == [[0], [], [], [1], [2, 3], [4, 5]]


@pytest.mark.parametrize(
    ("frames_later", "cells", "on_top"), [(1, 15, False), (2, 15, True), (1, 40, True)]
)
def test_a_faint_crossing_counts_only_with_the_clocks_support(frames_later, cells, on_top):
    earlier, later = landing(SLIDING), landing(SLIDING, frames_later)
    later.showing[earlier.reach] = cells + 3j
    assert bool(crossings_of(later).on) is on_top


@pytest.mark.parametrize(
    ("frames_later", "cells", "plain"), [(12, 0, False), (12, 60, True), (4, 0, True)], ids=str
)
def test_a_late_hand_is_a_plain_slap_only_if_it_shows_on_the_heap(frames_later, cells, plain):
    watch, heap = SlapWatch(0j, None), [landing(HARD), landing(HARD, 1)]
    assert all(watch._slap(each, plain=True).plain for each in heap)
    late = landing(HARD, frames_later)
    late.showing[heap[1].reach] = cells + 0j
    assert watch._slap(late, plain=True).plain is plain


@pytest.mark.parametrize(("after_ms", "plain"), [(180, False), (300, True)])
def test_no_hand_plainly_slaps_a_card_sooner_than_anyone_can_react(after_ms, plain):
    watch, slap = SlapWatch(0j, None), landing(HARD, from_frame=30)
    under_it = SimpleNamespace(centre=slap.stopped.hand.tip + 60 * PX_PER_MM)
    card = SimpleNamespace(played_ns=slap.at_ns - ms(after_ms), pose=under_it, laid_by="red")
    watch._laid = (card.played_ns, Reach(), "red")
    assert [each.plain for each in watch._explain(slap, card)] == [plain]
