"""Follows one pile through time.

A card is new if it reads differently from the one before, in rank or in suit. One that reads the
same, as with two packs, must have been seen to fly in. So a nudge, a passing hand or
a squared-up pile, which leave the same card on top, report nothing.
"""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from referee.core.cards import Rank
from referee.core.inputs import Blocked, Cleared, Flip, Seen, Showing
from referee.core.units import ms
from referee.vision import framing, windows
from referee.vision.framing import Corners, Floats, Image, apart_px
from referee.vision.layout import Frame
from referee.vision.recogniser import Reading, Recogniser
from referee.vision.trail import (
    FLIGHT_PX,
    REACH_PX,
    SOONEST_NEXT_CARD_NS,
    Trail,
    centre_of,
    distance_px,
)
from referee.vision.windows import Window

LEAST_HEAT, PLAIN_HEAT = 0.27, 0.48
SAME_PICTURE = 0.86
LARGEST_FACE = 1.2
"""In card lengths. Anything larger is a card and a hand taken together."""
CALM_FRAMES = 3
MOST_SEARCHES = 4
RETRY_NS = ms(130)
IDLE_RETRY_NS = ms(500)
BLOCKED_AFTER_NS = ms(900)


@dataclass(frozen=True, slots=True)
class Report:
    seen: Seen
    crop: Image | None = None


@dataclass
class _Top:
    corners: Corners
    reading: Reading | None
    look: Floats | None
    at_ns: int
    hidden_ns: int | None = None
    """Since when it has been out of sight, so that it must be read again."""


def _same_card_chance(first: Reading, second: Reading | None) -> float:
    if second is None or first.rank is not second.rank:
        return 0
    chance = 0.5 if first.rank is Rank.JOKER else float(first.suit_chances @ second.suit_chances)
    if 0.05 < chance < 0.95:  # Spades and clubs are easily confused, so compare the pictures.
        middle = first.crop[22:-22, 18:-18, 1]
        ways = (np.ascontiguousarray(way) for way in (middle, middle[::-1, ::-1]))
        likeness = max(
            cv2.matchTemplate(
                second.crop[12:-12, 10:-10, 1].copy(), way, cv2.TM_CCOEFF_NORMED
            ).max()
            for way in ways
        )
        return chance if likeness > SAME_PICTURE else 0
    return chance


class PileWatch:
    def __init__(
        self, pile: str, window: Window, recogniser: Recogniser, unreadable_ns: int
    ) -> None:
        self.pile, self.window = pile, window
        self._recogniser, self._unreadable_ns = recogniser, unreadable_ns
        self._top: _Top | None = None
        self._under: deque[_Top] = deque(maxlen=4)
        self._just_cleared: _Top | None = None
        self._bare: deque[Floats] = deque(maxlen=3)
        self._trail: Trail | None = None
        self._candidate: Reading | None = None
        """A sure reading of a new card, waiting for the next frame to agree."""
        self._doubtful: Reading | None = None
        self._tried_ns = self._looked_ns = 0
        self._calm_frames = self._bare_frames = self._searches = 0
        self._blocked, self._starting = False, True
        self._frame_ns = ms(33)

    @property
    def unreported_from_ns(self) -> int | None:
        return self._trail.reveal_ns if self._trail else None

    @property
    def _calm(self) -> bool:
        return self._calm_frames >= CALM_FRAMES

    def on_show(self, at_ns: int) -> Seen:
        if self._top is None:
            return Cleared(at_ns, self.pile)
        return Showing(at_ns, self.pile, self._top.reading.rank if self._top.reading else None)

    def needs_a_look(self, at_ns: int) -> bool:
        """Whether to look again although nothing has moved."""
        if not self._calm or self._trail or self._candidate or self._bare_frames:
            return True
        top = self._top
        if top is None or (top.reading and top.hidden_ns is None):
            return False
        return at_ns - self._looked_ns > (
            RETRY_NS if top.reading and not self._blocked else IDLE_RETRY_NS
        )

    def moved_to(self, window: Window) -> None:
        for top in filter(None, (self._top, self._just_cleared)):
            top.look = None
        if self._trail:  # The jump in the picture is not a card flying in.
            self._trail.first, self._trail.strange_steps = None, 0
            self._trail.corners = window.from_frame(self.window.in_frame(self._trail.corners))
        self.window, self._calm_frames, self._bare_frames = window, 0, 0

    def lose_sight(self, at_ns: int) -> list[Report]:
        """Frames were lost, so anything could have happened."""
        self._trail, self._calm_frames = None, 0
        if self._top:
            self._top.hidden_ns = at_ns
        return self._block(at_ns) if self._top else []

    def look(self, frame: Frame, glance: Floats, frame_ns: int, *, moving: bool) -> list[Report]:
        at_ns, top = frame.at_ns, self._top
        self._frame_ns, self._looked_ns = frame_ns, at_ns
        self._calm_frames = 0 if moving else self._calm_frames + 1
        view = self.window.view(frame.pixels)
        intact, untouched = (
            windows.compare(view, top.corners, top.look)
            if top and top.look is not None
            else (False, False)
        )
        if top and not intact and top.hidden_ns is None:
            top.hidden_ns = at_ns
        if top and top.hidden_ns is None and not self._trail and not self._candidate:
            if self._calm and not (
                untouched and top.reading
            ):  # The hand has gone: check what was read with it there.
                reports = self._read(frame, view, top.corners)
                if self._top is top and top.reading and not self._candidate:
                    top.hidden_ns = at_ns
                return reports
            if not moving or at_ns - top.at_ns < SOONEST_NEXT_CARD_NS // 2:
                return []
        found = self._recogniser.locate(view, LEAST_HEAT)
        faces = [each.corners for each in found]
        reports = self._follow(at_ns, faces, intact=intact)
        trail = self._trail
        if trail and trail.at_ns == at_ns:
            plain = any(each.corners is trail.corners and each.heat > PLAIN_HEAT for each in found)
            trail.look = windows.look_of(view, trail.corners) if plain else trail.look
            known = top.look if top and not self._calm else None
            alike = None if known is None else windows.resembles(view, trail.corners, known)
            trail.weigh(
                plain=plain and windows.size_of(trail.corners) < LARGEST_FACE, like_old_top=alike
            )
        if trail and trail.at_ns == at_ns and trail.on_the_pile:
            if trail.at_rest or self._candidate or not moving:
                reports += self._read(frame, view, trail.corners)
        elif top and intact:
            if top.hidden_ns is not None and not trail:
                reports += self._read(frame, view, top.corners)
        elif not trail or trail.at_ns < at_ns:
            self._candidate = None
            reports += self._nothing_to_read(at_ns, glance, view)
        self._starting = self._starting and not (self._calm and not self._trail)
        return reports + self._give_up_if_late(at_ns, view)

    def _follow(self, at_ns: int, faces: list[Corners], *, intact: bool) -> list[Report]:
        """Start or extend the trail.

        A second card on its way ends the first one's chance of being read.
        """
        top, trail = self._top, self._trail
        away = [
            face
            for face in faces
            if not top or distance_px(centre_of(face), centre_of(top.corners)) > FLIGHT_PX
        ]
        if (
            trail
            and not trail.landed
            and (trail.is_broken(at_ns) or (self._calm and not trail.on_the_pile))
        ):
            trail = self._trail = None
        if top and intact and not (trail and (trail.flew_in or top.hidden_ns is not None)):
            faces = away
        if not faces:
            return []
        reports = []
        near = trail.centre if trail else centre_of((away or faces)[0])
        face = min(faces, key=lambda at: distance_px(centre_of(at), near))
        if trail and trail.is_overtaken_by(face, at_ns):
            reports, trail = self._unread_card(trail) if self._holds_a_new_card(trail) else [], None
        if trail:
            trail.extend(face, at_ns)
        elif not self._calm or distance_px(centre_of(face), windows.CENTRE) < REACH_PX:
            # A face shows edge-on for a frame before it can be found, and for two before it hides
            # another.
            late_frames = 1 if reports or any(face is each for each in away) else 2
            old_top = centre_of(self._top.corners) if self._top else None
            self._trail = Trail(at_ns - self._frame_ns * late_frames, face, at_ns, old_top)
        return reports

    def _read(self, frame: Frame, view: Image, corners: Corners) -> list[Report]:
        """Read the card at a pose. A new card counts once two frames running agree."""
        earlier, self._candidate, corners = self._candidate, None, windows.card_sized(corners)
        if not earlier and frame.at_ns - self._tried_ns < (
            RETRY_NS
            if self._searches >= MOST_SEARCHES
            else self._frame_ns // 2
            if self._calm_frames
            else self._frame_ns * 3 // 2
        ):
            return []
        again = earlier or self._doubtful
        near = again and apart_px(self.window.from_frame(again.corners), corners) < (
            REACH_PX if earlier and self._calm_frames else FLIGHT_PX / 2
        )
        reading = self._recogniser.read(
            frame.pixels,
            again.corners if again and near else self.window.in_frame(corners),
            tries=3 if self._calm else 2,
        )
        if self._calm_frames and not reading.sure and self._searches < MOST_SEARCHES:
            self._searches += 1
            other_poses = framing.poses_near(self.window.in_frame(corners))
            tried = (
                self._recogniser.read(frame.pixels, pose)
                for pose in other_poses[self._searches % 2 :: 2]
            )
            reading = next((other for other in tried if other.sure), reading)
        if not reading.sure or not (reading.ends_agree or self._calm_frames):
            self._tried_ns, self._doubtful = (
                frame.at_ns,
                reading if reading.clean else self._doubtful,
            )
            return []
        known = (
            self._top
            and _same_card_chance(reading, self._top.reading) > 0.9
            and not (self._trail and self._trail.flew_in)
        )
        if known and self._trail and not self._calm_frames:  # It may yet turn out to be flying in.
            self._tried_ns = frame.at_ns
            return []
        if not known and (earlier is None or earlier.rank is not reading.rank):
            self._candidate = reading
            return []
        return self._accept(frame.at_ns, reading, view)

    def _is_the_same(self, reading: Reading, top: _Top | None) -> bool:
        chance = _same_card_chance(reading, top.reading) if top else 0
        if self._trail and self._trail.flew_in:
            return False
        if top and top.reading and not (self._trail and self._trail.plain_early):
            # With no sign of a card arriving, a spade that now reads as a club is still the spade.
            return (
                reading.rank is top.reading.rank and reading.is_red == top.reading.is_red
            ) or chance > 0.05
        return chance > 0.05

    def _was_already_there(self, reading: Reading, corners: Corners, view: Image) -> bool:
        """A card that is newly read, but that nobody has just played."""
        top, gone = self._top, self._just_cleared
        if self._trail and self._trail.flew_in:
            return False
        return bool(
            self._starting
            or (top and top.hidden_ns is None and apart_px(corners, top.corners) < FLIGHT_PX)
            or (
                top
                and top.reading is None
                and apart_px(corners, top.corners) < FLIGHT_PX
                and (top.look is None or windows.resembles(view, corners, top.look))
            )
            or (
                gone
                and self._is_the_same(reading, gone)
                and apart_px(corners, gone.corners) < FLIGHT_PX / 3
            )
            or any(
                self._is_the_same(reading, earlier)
                and apart_px(corners, earlier.corners) < FLIGHT_PX / 2
                for earlier in self._under
            )
        )

    def _accept(self, at_ns: int, reading: Reading, view: Image) -> list[Report]:
        corners, top = self.window.from_frame(reading.corners), self._top
        seen: Seen | None = Showing(at_ns, self.pile, reading.rank)
        began_ns = self._trail.reveal_ns if self._trail else at_ns
        too_soon = bool(top and top.reading and began_ns - top.at_ns < SOONEST_NEXT_CARD_NS // 2)
        if self._is_the_same(reading, top) or (
            too_soon and top and top.reading and top.reading.rank is reading.rank
        ):
            seen = seen if self._blocked else None
        elif not (too_soon or self._was_already_there(reading, corners, view)):
            seen = self._flip(reading.rank, at_ns)
        played_ns = at_ns if isinstance(seen, Flip) or top is None else top.at_ns
        self._settle_on(_Top(corners, reading, windows.look_of(view, corners), played_ns))
        return [Report(seen, reading.crop)] if seen else []

    def _flip(self, rank: Rank | None, now_ns: int) -> Flip:
        top, trail = self._top, self._trail
        if top and top.reading:
            self._under.append(top)
        hidden_ns = top.hidden_ns if top and top.hidden_ns is not None else now_ns
        reveal_ns = trail.reveal_ns if trail else hidden_ns
        seen_to_come = trail and (trail.flew_in or hidden_ns >= reveal_ns)
        return Flip(reveal_ns, self.pile, rank, blur_ns=self._frame_ns * (2 if seen_to_come else 6))

    def _settle_on(self, top: _Top | None) -> None:
        self._starting = False
        self._top, self._just_cleared, self._trail, self._candidate, self._doubtful = (
            top,
            None,
            None,
            None,
            None,
        )
        self._blocked, self._bare_frames, self._searches = False, 0, 0

    def _holds_a_new_card(self, trail: Trail) -> bool:
        """For a card that could not be read: it flew in, or it is plainly not the one that was
        there.
        """
        doubtful, top = self._doubtful, self._top
        if top and top.reading and trail.reveal_ns - top.at_ns < SOONEST_NEXT_CARD_NS // 2:
            return False
        if trail.landed or not (trail.on_the_pile and doubtful) or self._starting:
            return trail.landed
        return top is None or (top.reading is not None and doubtful.rank is not top.reading.rank)

    def _unread_card(self, trail: Trail, view: Image | None = None) -> list[Report]:
        report = Report(
            self._flip(None, trail.at_ns), self._doubtful.crop if self._doubtful else None
        )
        self._settle_on(
            _Top(
                trail.corners,
                None,
                trail.look if view is None else windows.look_of(view, trail.corners),
                trail.at_ns,
            )
        )
        return [report]

    def _nothing_to_read(self, at_ns: int, glance: Floats, view: Image) -> list[Report]:
        top = self._top
        if top is None:
            if (
                self._calm
                and not self._trail
                and all(abs(glance - bare).max() > 20 for bare in self._bare)
            ):
                self._bare.append(glance)
            return []
        bare = any(windows.is_bare(glance, bare, top.corners) for bare in self._bare)
        never_seen_bare = (
            not self._bare and self._calm and not self._recogniser.locate(view, LEAST_HEAT / 3)
        )
        self._bare_frames = self._bare_frames + 1 if bare or never_seen_bare else 0
        if self._bare_frames < 2:
            return []
        self._settle_on(None)
        self._under.clear()
        self._just_cleared, self._calm_frames = top, 0
        return [Report(Cleared(at_ns, self.pile))]

    def _give_up_if_late(self, at_ns: int, view: Image) -> list[Report]:
        trail, top = self._trail, self._top
        if self._candidate:
            return []
        if trail and at_ns - trail.reveal_ns > self._unreadable_ns - self._frame_ns:
            if self._holds_a_new_card(trail):
                return self._unread_card(trail, view if trail.at_ns == at_ns else None)
            self._trail = None
            if trail.on_the_pile and trail.at_ns == at_ns and not (top and top.hidden_ns is None):
                # Something unreadable lies here. Taking it as the top stops it stalling the judge.
                self._settle_on(
                    _Top(
                        trail.corners,
                        top.reading if top else None,
                        windows.look_of(view, trail.corners),
                        at_ns,
                        at_ns,
                    )
                )
                return self._block(at_ns)
        hidden = (
            top
            and top.reading
            and top.hidden_ns is not None
            and at_ns - top.hidden_ns > BLOCKED_AFTER_NS
        )
        return self._block(at_ns) if hidden and not self._trail else []

    def _block(self, at_ns: int) -> list[Report]:
        was_blocked, self._blocked = self._blocked, True
        return [Report(Blocked(at_ns, self.pile))] * (not was_blocked)
