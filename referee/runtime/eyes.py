"""The camera's side of the box: finding the places, following the piles, and saying what is wrong.

``see`` runs on the camera's thread. The other methods only leave a request for it to pick up,
and what the loop needs to know goes back as events.
"""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

import cv2

from referee.core.inputs import MIDDLE, Dart, Progress, Sense, Slap
from referee.runtime.places import Places, View
from referee.vision.framing import Image, as_image
from referee.vision.hand_search import SPARE_CORES
from referee.vision.layout import Frame, Layout
from referee.vision.pile import Report
from referee.vision.recogniser import Recogniser
from referee.vision.reel import Footage
from referee.vision.table_model import Piles
from referee.vision.watch import Watch

PREVIEWS_AN_ASKING = 2
"""The page asks again as each arrives, so the camera spends nothing once nobody is looking."""
PREVIEW_WIDTH_PX = 960


@dataclass(frozen=True)
class Pace:
    """Whether frames come often enough. It is sent when it changes."""

    too_slow_for_hands: bool = False


@dataclass(frozen=True)
class Preview:
    """A small copy of a frame, for the page."""

    pixels: Image


@dataclass(frozen=True)
class ArmIn:
    """A seat's hand has come to the middle, in place of a press to check in."""

    seat: str
    at_ns: int


Sight = ArmIn | Report | Slap | Dart | Progress | View | Pace | Preview | Footage


class Eyes:
    def __init__(self, recogniser: Recogniser, remembered: Layout | None) -> None:
        self._recogniser, self._places = recogniser, Places(recogniser, remembered)
        self._requests: SimpleQueue[Callable[[Frame], list[Sight] | None]] = SimpleQueue()
        self._piles: Piles | None = None
        self._watching: Watch | None = None
        self._previews_wanted, self._tops_wanted = 0, False
        self._arms_in: set[str] | None = None
        self._pace = Pace()
        self.spare_core: Executor = ThreadPoolExecutor(SPARE_CORES, "hands")
        """Its threads start only once bare hands are watched."""

    @property
    def skipped_the_last_frame(self) -> bool:
        """For benchmarks, which run on the camera's thread."""
        return self._watching is not None and self._watching.tracker.skipped_the_last_frame

    def watch(self, piles: Piles | None, *, for_arms: bool = False) -> None:
        """Follow these piles from the next frame on, taking whatever lies there as already played."""
        self._requests.put(partial(self._watch, piles, for_arms))

    def learn(self, pile: str | None) -> None:
        """The next card to appear away from the known places marks this pile's place.

        While bare hands are being watched, it is marked by the next arm to lie in the middle.
        """
        self._requests.put(lambda _: setattr(self._places, "learning", pile))

    def forget_places(self) -> None:
        self._requests.put(lambda frame: [self._places.forget(frame)])

    def report_tops(self) -> None:
        self._requests.put(lambda _: setattr(self, "_tops_wanted", True))

    def between_frames(self, change: Callable[[], None]) -> None:
        """For changing a pack that the camera's thread is reading from."""
        self._requests.put(lambda _: change())

    def cut_footage(self, case_ns: int, from_ns: int, until_ns: int) -> None:
        """It is sent once the camera has got that far."""
        self._requests.put(
            lambda _: (
                self._watching.cut_footage(case_ns, from_ns, until_ns) if self._watching else None
            )
        )

    def want_preview(self) -> None:
        self._requests.put(lambda _: setattr(self, "_previews_wanted", PREVIEWS_AN_ASKING))

    def _watch(self, piles: Piles | None, for_arms: bool, _: Frame) -> None:
        self._arms_in = set[str]() if for_arms else None
        self._piles, self._watching, self._tops_wanted = piles, None, False

    def _aim(self, *, moved: bool) -> None:
        layout, piles = self._places.layout, self._piles
        if not (layout and piles and all(pile in layout.places for pile in piles.names)):
            return
        if self._watching is None:
            self._watching = Watch(self._recogniser, layout, piles, self.spare_core)
        elif moved:
            self._watching.relocate(layout)

    def _preview(self, frame: Frame) -> list[Preview]:
        if not self._previews_wanted:
            return []
        self._previews_wanted -= 1
        scale = min(1.0, PREVIEW_WIDTH_PX / frame.size_px[0])
        return [Preview(as_image(cv2.resize(frame.pixels, None, fx=scale, fy=scale)))]

    def _pace_if_changed(self) -> list[Pace]:
        too_slow = self._watching is not None and self._watching.too_slow_for_hands
        was, self._pace = self._pace, Pace(too_slow)
        return [self._pace] * (self._pace != was)

    def _arms_reaching_in(self, watch: Watch, frame: Frame) -> list[Sight]:
        sights: list[Sight] = []
        slaps, overhead = watch.slaps, watch.tracker.overhead
        if slaps and self._arms_in is not None:
            new = slaps.seats_at(overhead.places[MIDDLE]) - self._arms_in
            sights += (ArmIn(seat, frame.at_ns) for seat in new)
            self._arms_in |= new
        if slaps and (view := self._places.look_for_a_reaching_arm(frame, overhead, slaps)):
            sights.append(view)
        return sights

    def see(self, frame: Frame) -> list[Sight]:
        sights: list[Sight] = []
        while not self._requests.empty():
            sights += self._requests.get()(frame) or []
        crowded = self._watching is not None and self._watching.tracker.scene.is_crowded
        view = self._places.check(frame, in_play=self._watching is not None, crowded=crowded)
        self._aim(moved=view is not None)
        sights += [*filter(None, [view]), *self._preview(frame), *self._pace_if_changed()]
        if self._watching is None:
            return [*sights, Progress(frame.at_ns, Sense.CAMERA)]
        if self._tops_wanted:
            self._tops_wanted = False
            self._watching.tracker.report_tops()
        # If it raises, it is not put back, and the next frame starts a new one.
        watch, self._watching = self._watching, None
        sights += watch.see(frame)
        self._watching = watch
        sights += self._arms_reaching_in(watch, frame)
        return [*sights, Progress(watch.reported_ns, Sense.CAMERA)]
