"""Keeps track of where the piles' places are in the picture, and of what is wrong with it."""

import cmath
from dataclasses import dataclass

from referee.core.inputs import MIDDLE
from referee.core.units import ms, seconds
from referee.vision import mat
from referee.vision.bumps import BumpWatch
from referee.vision.framing import Corners, apart_px, as_floats, rectangle
from referee.vision.layout import Fault, Frame, Layout
from referee.vision.overhead import CARD_PX, Overhead
from referee.vision.recogniser import Recogniser
from referee.vision.slaps import SlapWatch
from referee.vision.stills import cards_of_any_pack, shrunk

BUMP_CHECK_NS = ms(400)
"""A thump is over by the next check, and a bump is not."""
LONGEST_CROWD_NS = seconds(1.5)
"""A heap of arms looks like a bump, and telling them apart would hold up a race. It is waited out."""
SEARCH_NS, SEARCH_WIDTH_PX = seconds(1), 960
HEALTH_CHECK_NS = seconds(30)
AT_REST_NS, AT_REST_PX = ms(250), 4
REACHED_IN_NS, CLOSEST_SEATS_RAD = ms(400), 0.4
"""An arm that is any closer to a known seat is that player's, who has yet to draw back."""
SEAT_OUT_PX = 2.2 * CARD_PX
"""About 20 cm, where an own pile would go."""


@dataclass(frozen=True)
class View:
    """What the camera knows about the table."""

    layout: Layout
    faults: tuple[Fault, ...]


class Places:
    """Each method that takes a frame gives the view, if it has changed."""

    def __init__(self, recogniser: Recogniser, remembered: Layout | None) -> None:
        self._recogniser, self.layout = recogniser, remembered
        self.learning: str | None = None
        """The pile whose place is to be marked next."""
        self._being_laid: Corners | None = None
        self._bumps = BumpWatch()
        self._due_ns = dict.fromkeys(("search", "bump", "health"), -1)
        self._faults: tuple[Fault, ...] | None = None

    def _is_due(self, chore: str, at_ns: int, every_ns: int) -> bool:
        if at_ns < self._due_ns[chore]:
            return False
        self._due_ns[chore] = at_ns + every_ns
        return True

    def _settle(self, layout: Layout, frame: Frame) -> View:
        self.layout, self._faults = layout, tuple(layout.faults(frame.pixels))
        self._due_ns["health"] = frame.at_ns + HEALTH_CHECK_NS
        return View(layout, self._faults)

    def forget(self, frame: Frame) -> View:
        return self._settle(Layout(frame.size_px, {}), frame)

    def _look_for_a_taught_card(self, layout: Layout, frame: Frame, pile: str) -> View | None:
        scale = min(1.0, SEARCH_WIDTH_PX / frame.size_px[0])
        last, self._being_laid = self._being_laid, None
        for card in cards_of_any_pack(self._recogniser, shrunk(frame.pixels, scale)):
            corners = as_floats(card.corners / scale)
            if layout.pile_at(corners.mean(axis=0)) is not None:
                continue
            if last is not None and apart_px(last, corners) * scale < AT_REST_PX:
                self.learning = None
                return self._settle(layout.with_place(pile, corners), frame)
            self._being_laid, self._due_ns["search"] = corners, frame.at_ns + AT_REST_NS
            break
        return None

    def look_for_a_reaching_arm(
        self, frame: Frame, overhead: Overhead, slaps: SlapWatch
    ) -> View | None:
        seat, middle = self.learning, overhead.places[MIDDLE]
        if not (seat and self.layout and (way := slaps.way_of_a_lone_hand(middle, REACHED_IN_NS))):
            return None
        taken = (overhead.places[each] - middle for each in overhead.places if each != MIDDLE)
        if any(abs(cmath.phase(way / other)) < CLOSEST_SEATS_RAD for other in taken):
            return None
        place = middle + way * SEAT_OUT_PX
        overhead.places[seat], self.learning = place, None
        square = overhead.in_frame(rectangle((place.real, place.imag), CARD_PX, CARD_PX, 0))
        return self._settle(self.layout.with_place(seat, square), frame)

    def check(self, frame: Frame, *, in_play: bool, crowded: bool) -> View | None:
        at_ns, layout = frame.at_ns, self.layout or Layout(frame.size_px, {})
        if layout.size_px != frame.size_px:
            layout = layout.for_frames_of(frame.size_px)
        put_off = crowded and at_ns < self._due_ns["bump"] + LONGEST_CROWD_NS
        bump_due = not put_off and self._is_due("bump", at_ns, BUMP_CHECK_NS)
        bump = self._bumps.bump(frame.pixels) if bump_due else None
        searching = not in_play and self._is_due("search", at_ns, SEARCH_NS)
        found = layout if bump is None else layout.moved(bump)
        # Finding the mat takes several frames' time on a Pi, so in play it waits for a bump.
        if searching or (layout.on_mat and bump is not None):
            to_frame = mat.find_mat(frame.pixels)
            found = found if to_frame is None else Layout.of_mat(to_frame, frame.size_px)
        if found is not layout and not layout.is_like(found):
            return self._settle(found, frame)
        if (
            searching
            and self.learning
            and (taught := self._look_for_a_taught_card(layout, frame, self.learning))
        ):
            return taught
        if layout is not self.layout or self._faults is None:
            return self._settle(layout, frame)
        health_due = self._is_due("health", at_ns, HEALTH_CHECK_NS if in_play else 2 * SEARCH_NS)
        if health_due and tuple(layout.faults(frame.pixels)) != self._faults:
            return self._settle(layout, frame)
        return None
