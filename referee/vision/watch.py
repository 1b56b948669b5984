"""All that the camera does with a frame in a game: the cards, bare hands, and footage for replays."""

import time
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from referee.core.inputs import MIDDLE, Dart, Slap
from referee.core.units import FRAME_NS, seconds
from referee.vision.arms import Seating
from referee.vision.framing import Image, as_image
from referee.vision.layout import Frame, Layout
from referee.vision.pile import Report
from referee.vision.recogniser import Recogniser
from referee.vision.slaps import SlapWatch
from referee.vision.table_model import Piles
from referee.vision.tracker import Tracker

KEPT_NS, MOST_KEPT = seconds(4.5), 150
"""The longest race and the card before it. The second holds a fast camera to about 60 MB."""
SHARED_PILE_PX = 176
CARDS_EVERY_NS = FRAME_NS * 3 // 4
"""Hands gain from a faster camera. Cards do not, so they skip its extra frames."""


@dataclass(frozen=True)
class Footage:
    """The table around the piles, from overhead. Frames in which nothing changed are left out."""

    case_ns: int
    frames: tuple[Frame, ...]
    remembered: Image
    """The same without hands, at the networks' size."""
    seating: Seating | None


class Watch:
    def __init__(self, recogniser: Recogniser, layout: Layout, piles: Piles) -> None:
        self.tracker, self._seats = Tracker(recogniser, layout, piles), piles.seats
        self.slaps = SlapWatch(recogniser, self.tracker.model.seating) if piles.slaps else None
        self._kept: deque[Frame] = deque(maxlen=MOST_KEPT)
        self._tracked_ns = self._seen_ns = -FRAME_NS

    @property
    def reported_ns(self) -> int:
        return min(self.tracker.reported_ns, (self.slaps or self.tracker).reported_ns)

    def see(self, frame: Frame) -> list[Report | Slap | Dart]:
        tracker, at_ns = self.tracker, frame.at_ns
        if at_ns <= self._seen_ns:
            return []
        self._seen_ns = at_ns
        reports: list[Report | Slap | Dart] = []
        if at_ns >= self._tracked_ns + CARDS_EVERY_NS:
            self._tracked_ns = at_ns
            reports += tracker.see(frame)
        if tracker.saw_no_change and not self.slaps:
            return reports
        picture = tracker.overhead.picture(frame.pixels)
        self._kept.append(Frame(at_ns, picture))
        while len(self._kept) > 1 and self._kept[1].at_ns < at_ns - KEPT_NS:
            self._kept.popleft()
        if self.slaps:
            view = cv2.resize(picture, tracker.overhead.whole[2:], interpolation=cv2.INTER_AREA)
            self.slaps.follow(at_ns, as_image(view), tracker.scene.remembered())
            pile = tracker.model.piles[MIDDLE]
            reports += self.slaps.report(at_ns, pile.cards, tracker.reported_ns)
        return reports

    def footage(self, case_ns: int, from_ns: int, until_ns: int) -> Footage:
        """It starts with how things stood at ``from_ns``."""
        before = [Frame(from_ns, each.pixels) for each in self._kept if each.at_ns <= from_ns][-1:]
        during = [each for each in self._kept if from_ns < each.at_ns <= until_ns]
        seating = Seating.of(self.tracker.overhead.places, self._seats)
        return Footage(case_ns, (*before, *during), self.tracker.scene.remembered(), seating)


def has_time_for_a_fast_camera(recogniser: Recogniser) -> bool:
    """Whether hands in two frames and cards in one take under half of a thirtieth of a second."""
    view, took_ns = np.zeros((SHARED_PILE_PX, SHARED_PILE_PX, 3), np.uint8), []
    for _ in range(3):
        started_ns = time.thread_time_ns()
        recogniser.survey(view, view, 1)
        for _ in range(2):
            recogniser.find_arms(view, view, view)
        took_ns.append(time.thread_time_ns() - started_ns)
    return min(took_ns) < FRAME_NS / 2
