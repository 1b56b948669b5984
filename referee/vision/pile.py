"""Follows one pile through time.

The pile is left alone until its top card is disturbed. From then its views are kept until a card is
read again, and only then is it decided what happened. So a nudge, a passing hand or a squared-up
pile, which leave the same card on top, report nothing.
"""

from collections import deque
from dataclasses import dataclass, replace

from referee.core.cards import Rank
from referee.core.inputs import Blocked, Cleared, Flip, Seen, Showing
from referee.core.units import ms
from referee.vision import windows
from referee.vision.bare_table import BareTable, is_reached_into
from referee.vision.flight import CALM_FRAMES, PLAIN, Flight, Moment, Print, trace_back
from referee.vision.framing import Corners, Image
from referee.vision.glimpses import unread_card
from referee.vision.layout import Frame
from referee.vision.recogniser import Reading, Recogniser, Sighting
from referee.vision.second_look import RETRY_NS, SecondLook
from referee.vision.top_card import SOONEST_NEXT_CARD_NS, Top, is_uncovered
from referee.vision.windows import CARD_PX, CENTRE, Window, centre_of, distance_px

LEAST_HEAT, PLAIN_HEAT = 0.25, 0.55
REACH_PX = 0.72 * CARD_PX
"""How far from its place's centre a card can rest and still be on the pile."""
AT_REST_PX = 0.06 * CARD_PX
KEPT_VIEWS = 60
UNSEEN_FRAMES = 3
"""A face can show for this long before the locator finds it."""
IDLE_RETRY_NS = ms(500)
HAND_LEAVES_NS = ms(450)
BLOCKED_AFTER_NS = ms(900)


@dataclass(frozen=True, slots=True)
class Report:
    seen: Seen
    crop: Image | None = None


class PileWatch:
    def __init__(
        self, pile: str, window: Window, recogniser: Recogniser, unreadable_ns: int, *, twins: bool
    ) -> None:
        self.pile, self.window = pile, window
        self._recogniser, self._unreadable_ns, self._twins = recogniser, unreadable_ns, twins
        self._reader = SecondLook(recogniser)
        self._top: Top | None = None
        self._under: deque[Top] = deque(maxlen=4)
        self._bare = BareTable()
        self._before: Moment | None = None
        """The view when the top card was last settled."""
        self._since: list[Moment] = []
        self._explained_ns = self._given_up_ns = self._looked_ns = 0
        self._calm_frames = self._bare_frames = 0
        self._blocked, self._starting = False, True
        self._frame_ns = ms(33)

    @property
    def _calm(self) -> bool:
        return self._calm_frames >= CALM_FRAMES

    @property
    def _unexplained_ns(self) -> int | None:
        """When a face first showed that may be a new card."""
        if not self._since:  # As it is for most piles in most frames.
            return None
        from_ns = max(self._explained_ns, self._given_up_ns)
        moments = (each for each in self._since if each.at_ns > from_ns)
        return next(
            (each.at_ns for each in moments if each.faces and each.calm_frames <= CALM_FRAMES), None
        )

    @property
    def unreported_from_ns(self) -> int | None:
        from_ns = self._unexplained_ns or (None if self._calm else self._looked_ns)
        return from_ns and from_ns - UNSEEN_FRAMES * self._frame_ns

    def on_show(self, at_ns: int) -> Seen:
        if self._top is None:
            return Cleared(at_ns, self.pile)
        return Showing(at_ns, self.pile, self._top.reading.rank if self._top.reading else None)

    def needs_a_look(self, at_ns: int) -> bool:
        """Whether to look again although nothing has moved."""
        if not self._calm or self._unexplained_ns or self._reader.waiting or self._bare_frames:
            return True
        top = self._top
        if top is None or (top.reading and top.hidden_ns is None and not self._since):
            return False
        return at_ns - self._looked_ns > (
            RETRY_NS if top.reading and not self._blocked else IDLE_RETRY_NS
        )

    def moved_to(self, window: Window) -> None:
        """The camera was knocked. The views since then are redrawn as the new window would see."""
        if self._top and self._top.hidden_ns is None:
            self._top.hidden_ns = self._looked_ns
        self._since = [moment.seen_through(self.window, window) for moment in self._since]
        self.window, self._calm_frames, self._bare_frames = window, 0, 0

    def lose_sight(self, at_ns: int) -> list[Report]:
        """Frames were lost, so anything could have happened."""
        self._since, self._calm_frames = [], 0
        if self._top:
            self._top.hidden_ns = at_ns
        return self._block(at_ns) if self._top else []

    def look(self, frame: Frame, frame_ns: int, *, moving: bool) -> list[Report]:
        self._frame_ns, self._looked_ns = frame_ns, frame.at_ns
        self._calm_frames = 0 if moving else self._calm_frames + 1
        now = Moment(frame.at_ns, self.window.view(frame.pixels), self._calm_frames)
        self._before, self._since = self._before or now, [*self._since[1 - KEPT_VIEWS :], now]
        if self._top and not self._calm and now.at_ns < self._top.played_ns + HAND_LEAVES_NS:
            return []
        reports = self._examine(frame, now, self._before) + self._give_up_if_late(now)
        if self._calm and not self._unexplained_ns and not self._reader.waiting:
            self._starting = False
            if not self._top or self._top.hidden_ns is None:
                self._before, self._since = now, []
        return reports

    def _examine(self, frame: Frame, now: Moment, before: Moment) -> list[Report]:
        top = self._top
        intact, untouched = top.compare(now.view) if top else (False, False)
        if top and not intact and top.hidden_ns is None:
            top.hidden_ns = now.at_ns
        in_sight = top is not None and top.hidden_ns is None
        left_alone = in_sight and (untouched or not (top and top.checked))
        if not left_alone or self._calm_frames == CALM_FRAMES or self._unexplained_ns:
            now.faces = self._faces_in(now, before, top if intact else None)
        if intact:
            self._bare_frames = 0
        elif (reports := self._clear_if_bare(now, before)) or self._bare_frames:
            return reports
        if now.faces:
            poses = [face.corners for face in now.faces]
            still = self._calm_frames or self._reader.waiting or self._at_rest(poses[0])
            return self._read(frame, *poses) if still else []
        if not (top and intact):
            return self._read_where_last_seen(frame)
        in_doubt = not in_sight or (self._calm and not (untouched and top.checked))
        if not in_doubt:
            return []
        reports = self._read(frame, top.corners, *self._poses_seen(KEPT_VIEWS)[-1:])
        if self._calm and not untouched and self._top is top and not self._reader.waiting:
            # Most of its print shows, but it did not read, so something may lie across it.
            top.hidden_ns = top.hidden_ns or now.at_ns
        return reports

    def _poses_seen(self, in_last_views: int) -> list[Corners]:
        return [moment.faces[0].corners for moment in self._since[-in_last_views:] if moment.faces]

    def _faces_in(self, now: Moment, before: Moment, intact: Top | None) -> list[Sighting]:
        """A face that has just come is preferred. A faint one, or one beside the top, must have."""
        faces = [
            face
            for face in self._recogniser.locate_on_pile(now.view, LEAST_HEAT)
            if distance_px(centre_of(face.corners), CENTRE) < REACH_PX
            and not (intact and intact.is_near(face.corners))
        ]
        if not faces or (intact is None and len(faces) == 1 and faces[0].heat > PLAIN_HEAT):
            return faces
        new = [face for face in faces if Print(now, face.corners).fit_in_place(before) < PLAIN]
        if intact or not (self._top or self._starting):
            return new
        return new + [face for face in faces if not any(face is each for each in new)]

    def _read_where_last_seen(self, frame: Frame) -> list[Report]:
        """The locator can lose a card that the reader would know."""
        seen = self._poses_seen(CALM_FRAMES * 3)
        if self._calm_frames and (poses := seen or [top.corners for top in [self._top] if top]):
            return self._read(frame, poses[-1])
        self._reader.lose_the_card()
        return []

    def _at_rest(self, corners: Corners) -> bool:
        return any(
            distance_px(centre_of(corners), centre_of(face.corners)) < AT_REST_PX
            for earlier in self._since[-2:-1]
            for face in earlier.faces
        )

    def _read(self, frame: Frame, *poses: Corners) -> list[Report]:
        top, in_frame = self._top, [self.window.in_frame(windows.card_sized(at)) for at in poses]
        known = top.reading.rank if top and top.reading else None
        reading = self._reader.read(frame, in_frame, known, self._calm_frames, self._frame_ns)
        if reading is None or self._before is None:
            return []
        now, corners = self._since[-1], self.window.from_frame(reading.corners)
        fresh = Top(corners, reading, windows.look_of(now.view, corners), now.at_ns, self._calm)
        if top and top.is_plainly(fresh, twins=self._twins):
            return self._still_there(top, fresh, reading)
        flight = trace_back(self._before, self._since, corners)
        came_in = bool(flight and flight.came_in(top.resting_place if top else None))
        if top and not top.is_covered_by(fresh, flight):
            return self._still_there(top, fresh, reading)
        uncovered = not came_in and is_uncovered(fresh, self._under)
        if not came_in and self._may_be_a_hands_doing(reading, self._before, uncovered=uncovered):
            return []
        if uncovered or (self._starting and not came_in):
            self._settle_on(fresh)
            return [Report(Showing(now.at_ns, self.pile, reading.rank), reading.crop)]
        flip, reports = self._flip(reading.rank, flight), []
        earlier_ns = flip.at_ns - SOONEST_NEXT_CARD_NS // 2
        lay_there = self._at_rest(corners) and not (flight and flight.came_in(None))
        glimpsed = self._glimpsed(earlier_ns, flip.at_ns) if lay_there else None
        if glimpsed and glimpsed[0].is_turned_like(corners):
            # A hand has come off the card that was seen going under it.
            flip = self._flip(reading.rank, glimpsed[1])
        else:
            reports = self._unread_cards(earlier_ns, flip.at_ns)
        self._cover_with(replace(fresh, played_ns=flip.at_ns))
        return [*reports, Report(flip, reading.crop)]

    def _may_be_a_hands_doing(self, reading: Reading, before: Moment, *, uncovered: bool) -> bool:
        """Fingers can change how the top card reads, or hide it and leave a lower one in sight."""
        known = self._top.reading if self._top else None
        odd = uncovered or bool(known and (known.rank is reading.rank or not reading.ends_agree))
        return odd and self._bare.has_an_arm_over_it(self._since[-1].view, before.view)

    def _still_there(self, top: Top, fresh: Top, reading: Reading) -> list[Report]:
        """The card is the one that was there, though it may now read better."""
        faces = (face for moment in self._since for face in moment.faces)
        if self._calm or all(top.is_near(face.corners) for face in faces):
            self._explained_ns = self._looked_ns
        if not self._calm:
            self._reader.rest_until(self._looked_ns + RETRY_NS - self._frame_ns)
            if not self._blocked:
                return []
        news = self._blocked or not top.reading or top.reading.rank is not reading.rank
        self._settle_on(replace(fresh, played_ns=top.played_ns))
        return [Report(Showing(self._looked_ns, self.pile, reading.rank), reading.crop)] * news

    def _flip(self, rank: Rank | None, flight: Flight | None) -> Flip:
        top = self._top
        if flight is None:
            at_ns = self._unexplained_ns or (top and top.hidden_ns) or self._looked_ns
            return Flip(at_ns, self.pile, rank, blur_ns=6 * self._frame_ns)
        # A face shows edge-on for a frame or so before it can be matched.
        at_ns = flight.first_seen_ns - self._frame_ns * (3 if flight.half_turned else 5) // 4
        seen_to_come = flight.came_in(None) or not top or (top.hidden_ns or 0) >= at_ns
        return Flip(at_ns, self.pile, rank, blur_ns=self._frame_ns * (2 if seen_to_come else 6))

    def _cover_with(self, top: Top) -> None:
        if self._top and self._top.reading:
            self._under.append(self._top)
        self._settle_on(top)

    def _settle_on(self, top: Top | None) -> None:
        self._top, self._before, self._since = top, self._since[-1], []
        self._blocked = self._starting = False
        self._bare_frames = 0
        self._reader = SecondLook(self._recogniser)

    def _glimpsed(
        self, until_ns: int, hidden_ns: int | None, *, can_wait: bool = False
    ) -> tuple[Top, Flight | None] | None:
        if self._before is None or self._starting:
            return None
        when_ns = range(self._explained_ns + 1, until_ns)
        return unread_card(
            self._before, self._since, self._top, when_ns, hidden_ns, can_wait=can_wait
        )

    def _unread_cards(
        self, until_ns: int, hidden_ns: int | None, *, can_wait: bool = False
    ) -> list[Report]:
        """Report a card that showed by some time but was never read."""
        since, found = self._since, self._glimpsed(until_ns, hidden_ns, can_wait=can_wait)
        if not found:
            return []
        unread, flight = found
        flip, crop = self._flip(None, flight), self._reader.doubtful_crop
        self._since = [moment for moment in since if moment.at_ns <= until_ns]
        self._cover_with(replace(unread, played_ns=flip.at_ns))
        self._since = [moment for moment in since if moment.at_ns > until_ns]
        return [Report(flip, crop)]

    def _clear_if_bare(self, now: Moment, before: Moment) -> list[Report]:
        top = self._top
        if top is None:
            if self._calm and not self._unexplained_ns:
                self._bare.learn(now.view)
            return []
        if now.faces and now.faces[0].heat > PLAIN_HEAT:
            bare = False
        elif self._bare.known:
            bare = self._bare.shows(now.view, before.view, top.corners)
        else:
            bare = self._calm and not (now.faces or is_reached_into(now.view, before.view))
        self._bare_frames = self._bare_frames + 1 if bare else 0
        if self._bare_frames < 2:
            return []
        reports = self._unread_cards(now.at_ns - 1, None)
        self._settle_on(None)
        self._under.clear()
        self._under.append(top)  # It may only be hidden, by something that passes for the table.
        self._calm_frames = 0
        return [*reports, Report(Cleared(now.at_ns, self.pile))]

    def _give_up_if_late(self, now: Moment) -> list[Report]:
        reports, from_ns = [], self._unexplained_ns
        late_ns = max(self._frame_ns, self._unreadable_ns - (UNSEEN_FRAMES + 1) * self._frame_ns)
        if from_ns and now.at_ns - from_ns > late_ns and not self._reader.waiting:
            until_ns = now.at_ns if self._calm else from_ns + late_ns // 2
            reports = self._unread_cards(until_ns + 1, until_ns, can_wait=True)
            self._given_up_ns = until_ns
        top = self._top
        if top and top.reading and top.hidden_ns is not None and not self._unexplained_ns:
            seen_ns = max(top.hidden_ns, self._reader.sure_ns)
            reports += self._block(now.at_ns) if now.at_ns - seen_ns > BLOCKED_AFTER_NS else []
        return reports

    def _block(self, at_ns: int) -> list[Report]:
        was_blocked, self._blocked = self._blocked, True
        return [Report(Blocked(at_ns, self.pile))] * (not was_blocked)
