"""All that the camera does with a frame in a game: the cards, bare hands, and footage for replays."""

import time
from collections import deque
from concurrent.futures import Executor

import numpy as np

from referee.core.inputs import MIDDLE, Dart, Slap
from referee.core.units import FRAME_NS, NS_PER_S
from referee.vision.arms import Seating
from referee.vision.glimpse import UNMISTAKABLE_HEAT
from referee.vision.hand_search import HandSearch
from referee.vision.layout import Frame, Layout
from referee.vision.pile import Report
from referee.vision.recogniser import Recogniser
from referee.vision.reel import Footage, Reel
from referee.vision.slaps import SlapWatch
from referee.vision.table_model import Piles
from referee.vision.tracker import Tracker

SHARED_PILE_PX = 176
CARDS_EVERY_NS = FRAME_NS * 3 // 4
"""Hands gain from a faster camera. Cards do not, so they skip its extra frames."""
PACE_FRAMES, SLOWEST_FPS, QUICK_ENOUGH_FPS = 120, 22, 26
"""Under the first rate, too many slaps fall between frames. The second keeps the warning from flapping."""


class Watch:
    def __init__(
        self, recogniser: Recogniser, layout: Layout, piles: Piles, spare_core: Executor
    ) -> None:
        self.tracker, self._seats = Tracker(recogniser, layout, piles), piles.seats
        places, seating = self.tracker.overhead.places, self.tracker.model.seating
        self.slaps = SlapWatch(places[MIDDLE], seating) if piles.slaps else None
        self._search = HandSearch(recogniser, self.tracker.overhead, spare_core)
        self._reel = Reel(self.tracker.overhead)
        self._cuts: deque[tuple[int, int, int]] = deque(maxlen=4)
        self._tracked_ns = -FRAME_NS
        self._last_ns: int | None = None
        self._times_ns: deque[int] = deque(maxlen=PACE_FRAMES)
        self.too_slow_for_hands = False

    @property
    def reported_ns(self) -> int:
        return min(self.tracker.reported_ns, (self.slaps or self.tracker).reported_ns)

    def relocate(self, layout: Layout) -> None:
        self.tracker.overhead.aim(layout)
        self.tracker.scene.doubt_the_bare_table()

    def cut_footage(self, case_ns: int, from_ns: int, until_ns: int) -> None:
        """It is given once the camera has got that far."""
        self._cuts.append((case_ns, from_ns, until_ns))

    def see(self, frame: Frame) -> list[Report | Slap | Dart | Footage]:
        tracker, slaps, at_ns = self.tracker, self.slaps, frame.at_ns
        if self._last_ns is not None and at_ns <= self._last_ns:
            return []
        self._last_ns = at_ns
        sights: list[Report | Slap | Dart | Footage] = []
        if slaps:
            self._check_the_pace(at_ns)
            remembered = tracker.scene.remembered()
            self._search.start(frame, remembered, even_if_still=slaps.is_busy)
            sights += self._follow_the_cards(frame)
            for seen_ns, hands in self._search.found(frame.waiting):
                slaps.follow(seen_ns, hands)
                cards = tracker.model.piles[MIDDLE].cards
                sights += slaps.report(seen_ns, cards, tracker.reported_ns)
        else:
            sights += self._follow_the_cards(frame)
        while self._cuts and self._cuts[0][-1] <= at_ns:
            sights.append(self._footage(*self._cuts.popleft()))
        return sights

    def _follow_the_cards(self, frame: Frame) -> list[Report]:
        reports = []
        if frame.at_ns >= self._tracked_ns + CARDS_EVERY_NS:
            self._tracked_ns = frame.at_ns
            reports = self.tracker.see(frame)
        if self.tracker.worth_replaying:
            self._reel.keep(frame)
        return reports

    def _check_the_pace(self, at_ns: int) -> None:
        self._times_ns.append(at_ns)
        if len(self._times_ns) == PACE_FRAMES:
            fps = (PACE_FRAMES - 1) * NS_PER_S / (at_ns - self._times_ns[0])
            needed_fps = QUICK_ENOUGH_FPS if self.too_slow_for_hands else SLOWEST_FPS
            self.too_slow_for_hands = fps < needed_fps

    def _footage(self, case_ns: int, from_ns: int, until_ns: int) -> Footage:
        seating = Seating.of(self.tracker.overhead.places, self._seats)
        snapshots = self._reel.between(from_ns, until_ns)
        return Footage(case_ns, snapshots, self.tracker.scene.remembered(), seating)


def has_time_for_a_fast_camera(recogniser: Recogniser) -> bool:
    """Whether hands in two frames and cards in one take under half of a thirtieth of a second."""
    view, took_ns = np.zeros((SHARED_PILE_PX, SHARED_PILE_PX, 3), np.uint8), []
    for _ in range(3):
        started_ns = time.thread_time_ns()
        recogniser.survey(view, view, UNMISTAKABLE_HEAT)
        for _ in range(2):
            recogniser.find_arms(view, view, view)
        took_ns.append(time.thread_time_ns() - started_ns)
    return min(took_ns) < FRAME_NS / 2
