"""The camera's side of the box: finding the places, following the piles, and saying what is wrong.

``see`` runs on the camera's thread. The other methods only leave a request for it to pick up,
and what the loop needs to know goes back as events.
"""

import cmath
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

import cv2

from referee.core.inputs import MIDDLE, Dart, Progress, Sense, Slap
from referee.core.units import ms, seconds
from referee.vision import mat
from referee.vision.bumps import BumpWatch
from referee.vision.framing import Corners, Image, apart_px, as_floats, as_image, rectangle
from referee.vision.layout import Fault, Frame, Layout
from referee.vision.overhead import CARD_PX
from referee.vision.pile import Report
from referee.vision.recogniser import Recogniser
from referee.vision.stills import cards_of_any_pack
from referee.vision.table_model import Piles
from referee.vision.watch import Footage, Watch

BUMP_CHECK_NS = ms(400)
"""A thump is over by the next check, and a bump is not."""
SEARCH_NS = seconds(1)
HEALTH_CHECK_NS = seconds(30)
AT_REST_NS, AT_REST_PX = ms(250), 4
REACHED_IN_NS, CLOSEST_SEATS_RAD = ms(400), 0.4
"""An arm that is any closer to a known seat is that player's, who has yet to draw back."""
SEAT_OUT_PX = 2.2 * CARD_PX
"""About 20 cm, where an own pile would go."""
PREVIEWS_AN_ASKING = 2
"""The page asks again as each arrives, so the camera spends nothing once nobody is looking."""
PREVIEW_WIDTH_PX = 960


@dataclass(frozen=True)
class View:
    """What the camera knows about the table."""

    layout: Layout
    faults: tuple[Fault, ...]


@dataclass(frozen=True)
class Preview:
    """A small copy of a frame, for the page."""

    pixels: Image


@dataclass(frozen=True)
class ArmIn:
    """A seat's hand has come to the middle, in place of a press to check in."""

    seat: str
    at_ns: int


Sight = ArmIn | Report | Slap | Dart | Progress | View | Preview | Footage


class Eyes:
    def __init__(self, recogniser: Recogniser, remembered: Layout | None) -> None:
        self._recogniser, self._layout = recogniser, remembered
        self._requests: SimpleQueue[Callable[[Frame], list[Sight] | None]] = SimpleQueue()
        self._piles: Piles | None = None
        self._watching: Watch | None = None
        self._learning: str | None = None
        self._being_laid: Corners | None = None
        self._bumps = BumpWatch()
        self._due_ns = dict.fromkeys(("search", "bump", "health"), -1)
        self._faults: tuple[Fault, ...] | None = None
        self._previews_wanted = 0
        self._arms_in: set[str] | None = None
        self._cuts: deque[tuple[int, int, int]] = deque(maxlen=4)

    def watch(self, piles: Piles | None, *, for_arms: bool = False) -> None:
        """Follow these piles from the next frame on, taking whatever lies there as already played."""
        self._requests.put(partial(self._watch, piles, for_arms))

    def learn(self, pile: str | None) -> None:
        """The next card to appear away from the known places marks this pile's place.

        While bare hands are being watched, it is marked by the next arm to lie in the middle.
        """
        self._requests.put(lambda _: setattr(self, "_learning", pile))

    def forget_places(self) -> None:
        self._requests.put(lambda frame: self._settle(Layout(frame.pixels.shape[1::-1], {}), frame))

    def report_tops(self) -> None:
        self._requests.put(
            lambda frame: (
                [*map(Report, self._watching.tracker.on_show(frame.at_ns))]
                if self._watching
                else None
            )
        )

    def between_frames(self, change: Callable[[], None]) -> None:
        """For changing a pack that the camera's thread is reading from."""
        self._requests.put(lambda _: change())

    def cut_footage(self, case_ns: int, from_ns: int, until_ns: int) -> None:
        """It is sent once the camera has got that far."""
        self._requests.put(lambda _: self._cuts.append((case_ns, from_ns, until_ns)))

    def want_preview(self) -> None:
        self._requests.put(lambda _: setattr(self, "_previews_wanted", PREVIEWS_AN_ASKING))

    def _watch(self, piles: Piles | None, for_arms: bool, _: Frame) -> None:
        self._arms_in = set[str]() if for_arms else None
        self._piles, self._watching = piles, None

    def _is_due(self, chore: str, at_ns: int, every_ns: int) -> bool:
        if at_ns < self._due_ns[chore]:
            return False
        self._due_ns[chore] = at_ns + every_ns
        return True

    def _settle(self, layout: Layout, frame: Frame) -> list[Sight]:
        self._layout, self._faults = layout, tuple(layout.faults(frame.pixels))
        self._due_ns["health"] = frame.at_ns + HEALTH_CHECK_NS
        if (
            self._watching
            and self._piles
            and all(pile in layout.places for pile in self._piles.names)
        ):
            self._watching.tracker.relocate(layout)
        return [View(layout, self._faults)]

    def _look_for_a_taught_card(self, layout: Layout, frame: Frame, pile: str) -> list[Sight]:
        scale = min(1.0, PREVIEW_WIDTH_PX / frame.pixels.shape[1])
        last, self._being_laid = self._being_laid, None
        for card in cards_of_any_pack(self._recogniser, _resized(frame.pixels, scale)):
            corners = as_floats(card.corners / scale)
            if layout.pile_at(corners.mean(axis=0)) is not None:
                continue
            if last is not None and apart_px(last, corners) * scale < AT_REST_PX:
                self._learning = None
                return self._settle(layout.with_place(pile, corners), frame)
            self._being_laid, self._due_ns["search"] = corners, frame.at_ns + AT_REST_NS
            break
        return []

    def _look_for_a_reaching_arm(
        self, layout: Layout, frame: Frame, watch: Watch, seat: str
    ) -> list[Sight]:
        overhead = watch.tracker.overhead
        middle = overhead.places[MIDDLE]
        way = watch.slaps and watch.slaps.way_of_a_lone_hand(middle, REACHED_IN_NS)
        taken = (overhead.places[each] - middle for each in overhead.places if each != MIDDLE)
        if not way or any(abs(cmath.phase(way / other)) < CLOSEST_SEATS_RAD for other in taken):
            return []
        place = middle + way * SEAT_OUT_PX
        overhead.places[seat], self._learning = place, None
        square = overhead.in_frame(rectangle((place.real, place.imag), CARD_PX, CARD_PX, 0))
        return self._settle(layout.with_place(seat, square), frame)

    def _keep_the_layout(self, frame: Frame) -> list[Sight]:
        size_px = (frame.pixels.shape[1], frame.pixels.shape[0])
        layout = self._layout or Layout(size_px, {})
        if layout.size_px != size_px:
            layout = layout.for_frames_of(size_px)
        bump = (
            self._bumps.bump(frame.pixels)
            if self._is_due("bump", frame.at_ns, BUMP_CHECK_NS)
            else None
        )
        searching = self._watching is None and self._is_due("search", frame.at_ns, SEARCH_NS)
        found = layout if bump is None else layout.moved(bump)
        # Finding the mat takes several frames' time on a Pi, so in play it waits for a bump.
        if searching or (layout.on_mat and bump is not None):
            to_frame = mat.find_mat(frame.pixels)
            found = found if to_frame is None else Layout.of_mat(to_frame, size_px)
        if found is not layout and not layout.is_like(found):
            return self._settle(found, frame)
        if (
            searching
            and self._learning
            and (taught := self._look_for_a_taught_card(layout, frame, self._learning))
        ):
            return taught
        if layout is not self._layout or self._faults is None:
            return self._settle(layout, frame)
        if self._is_due(
            "health", frame.at_ns, HEALTH_CHECK_NS if self._watching else 2 * SEARCH_NS
        ):
            faults = tuple(layout.faults(frame.pixels))
            return self._settle(layout, frame) if faults != self._faults else []
        return []

    def see(self, frame: Frame) -> list[Sight]:
        sights: list[Sight] = []
        while not self._requests.empty():
            sights += self._requests.get()(frame) or []
        sights += self._keep_the_layout(frame)
        layout, piles = self._layout, self._piles
        if (
            self._watching is None
            and layout
            and piles
            and all(pile in layout.places for pile in piles.names)
        ):
            self._watching = Watch(self._recogniser, layout, piles)
        if self._previews_wanted:
            self._previews_wanted -= 1
            scale = min(1.0, PREVIEW_WIDTH_PX / frame.pixels.shape[1])
            sights.append(Preview(_resized(frame.pixels, scale, cv2.INTER_LINEAR)))
        if self._watching is None:
            return [*sights, Progress(frame.at_ns, Sense.CAMERA)]
        # If it raises, it is not put back, and the next frame starts a new one.
        watch, self._watching = self._watching, None
        sights += watch.see(frame)
        self._watching = watch
        while self._cuts and self._cuts[0][-1] <= frame.at_ns:
            sights.append(watch.footage(*self._cuts.popleft()))
        if self._arms_in is not None and watch.slaps:
            new = watch.slaps.seats_at(watch.tracker.overhead.places[MIDDLE]) - self._arms_in
            sights += (ArmIn(seat, frame.at_ns) for seat in new)
            self._arms_in |= new
        if self._learning and layout and watch.slaps:
            sights += self._look_for_a_reaching_arm(layout, frame, watch, self._learning)
        return [*sights, Progress(watch.reported_ns, Sense.CAMERA)]


def _resized(pixels: Image, scale: float, how: int = cv2.INTER_AREA) -> Image:
    return as_image(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=how))
