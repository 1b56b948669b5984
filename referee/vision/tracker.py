"""Watches every pile of a game. A cheap glance at each decides which are worth a proper look."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.core.inputs import MIDDLE, Flip, Seen, Showing
from referee.core.units import ms
from referee.vision.framing import Floats, as_floats
from referee.vision.layout import Frame, Layout
from referee.vision.pile import PileWatch, Report
from referee.vision.recogniser import Recogniser
from referee.vision.windows import GLANCE_PX, Window, sampled

CHANGED = 0.13
"""The change in a cell, as a share of its place's brightness, that counts as movement."""
FEWEST_CHANGED_CELLS = 3
EDGE_CELLS = 2
LONGEST_GAP_NS = ms(400)


@dataclass(frozen=True)
class Piles:
    """What to watch in one game."""

    names: tuple[str, ...]
    unreadable_ns: int = ms(1000)
    twins: bool = False
    """The pack has more than one of a card."""

    @property
    def own(self) -> bool:
        return len(self.names) > 1


class Tracker:
    def __init__(self, recogniser: Recogniser, layout: Layout, piles: Piles) -> None:
        self._piles = piles
        self._watches = [
            PileWatch(
                name,
                Window(layout.places[name]),
                recogniser,
                piles.unreadable_ns,
                twins=piles.twins,
            )
            for name in piles.names
        ]
        self._aim()
        self._last_ns: int | None = None
        self._frame_ns = ms(33)
        self.reported_ns = -1

    def _aim(self) -> None:
        self._points = np.concatenate(
            [watch.window.sampling_points(2 * GLANCE_PX) for watch in self._watches]
        )
        self._last_looked: Floats = np.zeros((len(self._watches), GLANCE_PX, GLANCE_PX), np.float32)

    def relocate(self, layout: Layout) -> None:
        for watch in self._watches:
            watch.moved_to(Window(layout.places[watch.pile]))
        self._aim()

    def on_show(self, at_ns: int) -> list[Seen]:
        """What is on top of every pile now, for checking the ledger after a pause."""
        return [watch.on_show(at_ns) for watch in self._watches]

    def _time_frame(self, at_ns: int) -> list[Report]:
        gap_ns, self._last_ns = at_ns - (self._last_ns or at_ns), at_ns
        if gap_ns > LONGEST_GAP_NS:  # Anything could have happened.
            self._last_looked[:] = 0
            return [report for watch in self._watches for report in watch.lose_sight(at_ns)]
        if gap_ns > 0:
            self._frame_ns += (min(gap_ns, 3 * self._frame_ns // 2) - self._frame_ns) // 16
        return []

    def see(self, frame: Frame) -> list[Report]:
        reports = self._time_frame(frame.at_ns)
        points = sampled(frame.pixels, self._points)
        glances = as_floats(cv2.resize(points, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        glances = glances.reshape(-1, GLANCE_PX, GLANCE_PX, 3)
        levelled = glances[..., 1] / (glances[..., 1].mean(axis=(1, 2), keepdims=True) + 10)
        inner = np.s_[:, EDGE_CELLS:-EDGE_CELLS, EDGE_CELLS:-EDGE_CELLS]
        changed = (abs(levelled - self._last_looked)[inner] > CHANGED).sum(
            axis=(1, 2)
        ) >= FEWEST_CHANGED_CELLS
        for place, (watch, moving) in enumerate(zip(self._watches, changed.tolist(), strict=True)):
            if moving or watch.needs_a_look(frame.at_ns):
                self._last_looked[place] = levelled[place]
                reports += watch.look(frame, self._frame_ns, moving=moving)
        reports = [self._for_the_judge(report, frame.at_ns) for report in reports]
        open_ns = [watch.unreported_from_ns for watch in self._watches]
        self.reported_ns = max(
            self.reported_ns, min([frame.at_ns - self._frame_ns, *filter(None, open_ns)]) - 1
        )
        return reports

    def _for_the_judge(self, report: Report, now_ns: int) -> Report:
        seen = report.seen
        if isinstance(seen, Flip) and self._piles.own and seen.pile == MIDDLE:
            return replace(
                report, seen=Showing(now_ns, MIDDLE, seen.rank)
            )  # Nobody plays onto the pool.
        if isinstance(seen, Flip):
            seat = seen.pile if self._piles.own else None
            late_ns = max(0, self.reported_ns + 1 - seen.at_ns)  # The judge has gone past it.
            flip = replace(
                seen, at_ns=seen.at_ns + late_ns, seat=seat, blur_ns=seen.blur_ns + late_ns
            )
            return replace(report, seen=flip)
        return report
