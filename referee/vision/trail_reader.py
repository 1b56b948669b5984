"""Chooses which unexplained face to read in a frame, and how to frame it for the reader.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

from dataclasses import replace

import cv2

from referee.core.units import ms
from referee.vision.course import HALF_HELD, LANDED_BY_NS, SLOW_PX
from referee.vision.framing import Corners, scaled
from referee.vision.known_cards import KnownCards
from referee.vision.layout import Frame
from referee.vision.pack_size import PackSize
from referee.vision.packs import Lie, Pack
from referee.vision.pile import Report
from referee.vision.pose import Pose
from referee.vision.ration import Ration
from referee.vision.recogniser import CLEAR_VIEW, LEAST_CLEAN_CHANCE, Reading, Recogniser
from referee.vision.scene import Scene
from referee.vision.trail import Trail

EAGER_READINGS, REREAD_NS = 6, ms(130)
"""A face is read in every frame at first. If that fails, hands must move before it can succeed."""
MOST_TRIES = 4
"""In one frame. They frame about two in three of the new cards that one try does not."""
OTHER_SIZES = (0.94, 1.05, 0.9)


class TrailReader:
    def __init__(
        self, recogniser: Recogniser, pack: Pack, scene: Scene, model: KnownCards, ration: Ration
    ) -> None:
        self._recogniser, self._pack, self._scene = recogniser, pack, scene
        self._model, self._ration = model, ration
        self.size = PackSize(scene.overhead, pack.last_size)

    @staticmethod
    def is_due(trail: Trail, now_ns: int) -> bool:
        if len(trail.readings) < EAGER_READINGS or now_ns - trail.read_ns >= REREAD_NS:
            return True
        last = trail.readings[-1]
        untried = trail.plain_glimpses and trail.clear_readings < EAGER_READINGS
        let_go = (untried or last.hidden >= CLEAR_VIEW) and not trail.last.hidden
        return (
            last.sure
            or (last.names_a_card and not trail.last.hidden)
            or let_go
            or (trail.any_shape and last.maybe_a_card)
            or trail.has_just_landed
        )

    def _can_be_read(self, trail: Trail, frame: Frame) -> bool:
        now_ns = frame.at_ns
        if trail.last.at_ns < now_ns:  # The network can lose a card that the reader would know.
            lost_ns = now_ns - trail.last.at_ns
            in_view = lost_ns < LANDED_BY_NS and self._scene.shows_a_face_at(trail.last.pose)
            named_there = trail.at_rest and trail.looks_new and bool(trail.sure_readings)
            if named_there or self._model.came_in(trail):
                return in_view and trail.plain_glimpses > 0
            return in_view and trail.plain_glimpses > 1 and trail.any_shape and trail.looks_new
        faint = not (
            trail.plain_glimpses or trail.sure_readings or self._model.may_be_a_lost_top(trail.last)
        )
        if faint and len(trail.glimpses) % 3:
            return False
        if self._model.may_be_scenery(trail):
            return False
        # A picture is dear to read, so with frames waiting it is not tried until it has stopped.
        slow_px = SLOW_PX if trail.any_shape and frame.waiting else 2.5 * SLOW_PX
        return trail.speed_px < slow_px or (trail.from_a_card and len(trail.glimpses) == 1)

    @staticmethod
    def _urgency(trail: Trail) -> tuple[int, bool, float]:
        last = trail.last
        return last.at_ns, not trail.there_at_the_start, last.heat + last.new + trail.flew / 2

    def _outline_of(self, trail: Trail) -> Pose | None:
        """Of a picture card, if the change on the table shows its edges. They also size its pack."""
        lies_clear = trail.any_shape and trail.at_rest and trail.last.hidden < CLEAR_VIEW
        if not (lies_clear and (outline := self._scene.outline_at(trail.last.pose))):
            return None
        self.size.note_an_outline(outline)
        played = trail.flew or trail.from_a_card  # A stack has an outline too.
        return outline.pose if played and self.size.is_one_card(outline) else None

    def _framing_of(self, trail: Trail, frame: Frame) -> Corners:
        """A French card that will not read is tried at its pack's size and looked at closer, by turns.

        The reader can shrink its frame onto a printed border. But from a slant, no one size fits.
        """
        corners = self._scene.overhead.in_frame(trail.pose.corners)
        if trail.is_badly_framed(frame.at_ns) and len(trail.readings) % 2:
            self._ration.pay_for_a_closer_look()
            return self._recogniser.look_closer(frame.pixels, corners)
        if trail.any_shape or not trail.readings or trail.readings[-1].sure:
            return corners
        corners = self.size.fitted(corners)
        if trail.clear_readings > EAGER_READINGS / 2 and trail.readings[-1].in_clear_view:
            # It is framed well enough, so the same frame would only give the same doubt.
            return scaled(corners, OTHER_SIZES[len(trail.readings) % len(OTHER_SIZES)])
        return corners

    def _tries_for(self, trail: Trail, frame: Frame) -> int:
        """A new French card may be slapped at any moment, so its framing is not left to later frames."""
        pile = self._model.pile_of(trail)
        hides_the_top = trail.last.plain and pile and pile.top and not pile.top.in_view
        new = trail.looks_new or hides_the_top
        urgent = new and trail.clear_readings < EAGER_READINGS and not trail.any_shape
        readable = trail.speed_px < 1.25 * SLOW_PX and trail.last.hidden < HALF_HELD
        named = any(each.sure for each in trail.readings[-1:])
        return max(1, MOST_TRIES - frame.waiting) if urgent and readable and not named else 1

    def _best_of(self, tries: int, frame: Frame, lie: Lie) -> Reading:
        """On a tight pile the reader finds the top card's edges by steps, and may shrink its frame."""
        readings: list[Reading] = []
        for step in range(tries):
            reading = self._pack.read(self._recogniser, frame.pixels, lie, self.size)
            self._ration.pay_for_a_reading()
            readings.append(reading)
            if reading.clean_chance >= LEAST_CLEAN_CHANCE or not cv2.isContourConvex(
                reading.corners
            ):
                break
            lie = lie._replace(
                corners=self.size.fitted(reading.corners) if step else reading.corners
            )
        return max(reversed(readings), key=lambda each: round(each.clean_chance, 1))

    def _read_a_top_again(self, frame: Frame) -> list[Report]:
        for pile in () if self._pack.any_shape else self._model.piles.values():
            if (top := pile.top) and top.needs_reading_again(frame.at_ns):
                corners, rank = self._scene.overhead.in_frame(top.pose.corners), top.rank
                lie = Lie(corners, True, 0, 0, outlined=False, stranger=False, hand=None)
                top.read_again(self._best_of(1, frame, lie))
                return [] if top.rank is rank else pile.say_the_tops_new_name(frame.at_ns)
        return []

    def read_one(self, frame: Frame) -> list[Report]:
        """The most pressing trail, or else a top card. Only the second can bring news at once."""
        readable = [
            trail
            for trail in self._model.trails
            if self.is_due(trail, frame.at_ns) and self._can_be_read(trail, frame)
        ]
        if not readable:
            return self._read_a_top_again(frame)
        self._read(max(readable, key=self._urgency), frame)
        return []

    def _read(self, trail: Trail, frame: Frame) -> None:
        corners, outline = self._framing_of(trail, frame), self._outline_of(trail)
        hand = self._scene.hand_by(trail.pose) if trail.any_shape else None
        lie = Lie(
            self._scene.overhead.in_frame(outline.corners) if outline else corners,
            trail.at_rest,
            trail.rested_ns + trail.at_rest * (frame.at_ns - trail.last.at_ns),
            trail.last.hidden,
            outlined=outline is not None,
            stranger=self._model.may_be_a_stranger(trail),
            hand=None if hand is None else self._scene.overhead.in_frame(hand),
            passed_for_another=any(each.in_part for each in trail.readings),
        )
        reading = self._best_of(self._tries_for(trail, frame), frame, lie)
        if trail.at_rest and reading.in_clear_view:
            self.size.note_a_reading(reading.corners)
            if trail.any_shape:
                self._pack.last_size = self.size.size
        pose = Pose.of(self._scene.overhead.from_frame(reading.corners))
        if self._model.strayed_onto_a_card(trail, pose, reading.rank):
            reading = replace(reading, rank_chance=0, clean_chance=0)
        trail.add_reading(reading, pose, frame.at_ns)
        if next_card := trail.part_from_the_next_card():
            self._model.trails.append(next_card)
