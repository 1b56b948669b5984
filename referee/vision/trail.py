"""A face that no card on the table explains, followed from frame to frame until something does.

Its ``course`` says whether it flew in and when it first showed, and its readings say what it is
(``naming``). Here the two are gathered, and weighed together.

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import takewhile

from referee.core.units import FRAME_NS
from referee.vision.course import (
    FASTEST_PX,
    FLIGHT_PX,
    LOST_AFTER_NS,
    TILTED,
    TURNED_BY_PX,
    UNMOVED_PX,
    Course,
)
from referee.vision.glimpse import NEW_FACE, PLAIN_NEWNESS, Glimpse
from referee.vision.naming import FINGERS_ON_IT, ReadFace
from referee.vision.pose import Pose
from referee.vision.recogniser import CLEAR_VIEW, Reading

SLIVER, DISPROVING_READINGS = 0.6, 7
"""The first is a flatness."""


@dataclass(eq=False)
class Trail(Course, ReadFace):
    there_at_the_start: bool = False
    read_ns: int = 0
    clear_readings: int = 0
    """How many were made with the face at rest, and no hand in the way."""
    told_from_ns: set[int] = field(default_factory=set)
    """When each known card was played that it has been told from for good."""
    _read_at: tuple[Pose, Pose] | None = None
    """Where the network had it when it was last read, and where the reader put it."""
    _before_it_was_lost: tuple[int, int] | None = None
    """How many glimpses and readings it had, when it was last lost for long enough for a card to come."""
    holders: Counter[str] = field(default_factory=Counter)
    """The seats whose arms were at it as it came."""

    @property
    def pose(self) -> Pose:
        """The reader's, if it had a card in its frame and the card has not moved since."""
        last = self.last.pose
        if self._read_at and self._read_at[0].distance_px(last) < UNMOVED_PX:
            return self._read_at[1]
        return last if self.any_shape else last.lying_flat

    def add_glimpse(self, glimpse: Glimpse) -> None:
        if glimpse.at_ns - self.last.at_ns > 2 * LOST_AFTER_NS:
            self._before_it_was_lost = len(self.glimpses), len(self.readings)
        self.glimpses.append(glimpse)

    def begin_with(self, lead: "Trail") -> None:
        """In place of its faint glimpses, which were of the card beneath."""
        self.glimpses = lead.glimpses + [each for each in self.glimpses if each.plain]
        self.from_a_card, self._before_it_was_lost = False, None

    def forget_its_readings(self) -> None:
        self.readings, self._before_it_was_lost = [], None

    def part_from_the_next_card(self) -> "Trail | None":
        """Takes off and gives its end, if another card came to its spot while hands hid it."""
        if self._before_it_was_lost is None:
            return None
        glimpses, readings = self._before_it_was_lost
        before = ReadFace(any_shape=self.any_shape, readings=self.readings[:readings])
        later = Trail(
            self.glimpses[glimpses:],
            self.unseen_ns,
            from_a_card=False,
            any_shape=self.any_shape,
            readings=self.readings[readings:],
            read_ns=self.read_ns,
        )
        if not before.is_plainly_not(later):
            return None
        del self.glimpses[glimpses:], self.readings[readings:]
        later._read_at, self._read_at, self._before_it_was_lost = self._read_at, None, None
        return later

    def add_reading(self, reading: Reading, pose: Pose, at_ns: int) -> None:
        """If the network has lost a card that the reader finds in clear view, that is a glimpse too."""
        self.readings.append(reading)
        self.read_ns = at_ns
        self.clear_readings += self.at_rest and self.last.hidden < FINGERS_ON_IT
        if self.is_no_card and not any(each.has_plain_ends() for each in self.readings):
            self.disproved_ns = at_ns
        card_sized = abs(pose.flatness - 1) < (0.7 if self.any_shape else 0.4)
        # The network can be wrong by a quarter turn, and a clean reading cannot.
        only_turned = reading.sure and pose.distance_px(self.last.pose) < TURNED_BY_PX / 2
        believable = (pose.is_near(self.last.pose, slack=2.5) or only_turned) and card_sized
        if believable and reading.in_clear_view and self.last.at_ns < at_ns:
            self.glimpses.append(self.last._replace(at_ns=at_ns, pose=pose, hidden=reading.hidden))
        wandering = len(self.readings) % 3 == 0 and not reading.maybe_a_card
        self._read_at = (self.last.pose, pose) if believable and not wandering else None

    def is_badly_framed(self, now_ns: int) -> bool:
        """It has stopped, with no hand in the way, and yet the reader finds no one card there."""
        stopped = self.at_rest or self.last.at_ns < now_ns
        unclean = len(self.readings) > 1 and not self.readings[-1].maybe_a_card
        return stopped and unclean and self.last.hidden < CLEAR_VIEW and not self.any_shape

    def after(self, earlier: "Trail") -> "Trail":
        """This, as the end of an earlier trail, which may since have strayed to an old card."""
        until = [each for each in earlier.glimpses if each.at_ns <= self.first.at_ns]
        since = [each for each in self.glimpses if each.at_ns > until[-1].at_ns]
        return replace(
            earlier,
            glimpses=until + since,
            readings=self.readings,
            _read_at=self._read_at,
            holders=earlier.holders + self.holders,
        )

    @property
    def _is_an_old_card_left_alone(self) -> bool:
        """It cannot jump, so a new face near it is another card, which must not seem to have left here."""
        return self.from_a_card and all(
            each.new < PLAIN_NEWNESS and each.hidden < CLEAR_VIEW for each in self.glimpses
        )

    def could_lead_to(self, glimpse: Glimpse) -> bool:
        last = self.last
        # The network often misplaces a new picture's edges, so the turn that it gives one says nothing.
        any_turn = self.any_shape and all(each.is_new_where_it_shows for each in (last, glimpse))
        if not self.is_on_its_way(glimpse.at_ns):
            in_its_place = last.pose.distance_px(glimpse.pose) < FLIGHT_PX
            return last.pose.is_near(glimpse.pose, slack=1.5) or (any_turn and in_its_place)
        if self._is_an_old_card_left_alone and glimpse.is_new_where_it_shows:
            return last.pose.distance_px(glimpse.pose) < FLIGHT_PX
        frames = min(2.2, (glimpse.at_ns - last.at_ns) / FRAME_NS)
        any_turn |= last.pose.flatness <= TILTED  # It can look wider than it is long.
        turned = not any_turn and last.pose.twist_deg(glimpse.pose) > 40
        return not turned and last.pose.distance_px(glimpse.pose) < FASTEST_PX * (frames + 0.3)

    def would_stray_to(self, glimpse: Glimpse) -> bool:
        """A face that had moved there would have changed that spot."""
        unchanged = glimpse.new < PLAIN_NEWNESS / 2 and glimpse.hidden < CLEAR_VIEW
        return unchanged and self.last.pose.distance_px(glimpse.pose) > FLIGHT_PX

    @property
    def seems_a_scrap(self) -> bool:
        """Of an old card, which a slap has shifted or fingers have crossed."""
        return self.from_a_card and not (self.flew or self.looks_new or self.sure_readings)

    @property
    def may_be_a_new_card(self) -> bool:
        """Until it is explained, the camera cannot vouch for its pile."""
        return self.plain_glimpses > 0 and not (self.seems_a_scrap and self.left_its_spot_as_it_was)

    def was_a_scrap_of(self, pose: Pose, now_ns: int) -> bool:
        """Of a card that now shows there. What shows between fingers can start several trails."""
        in_its_place = self.last.pose.distance_px(pose) < FLIGHT_PX
        return self.seems_a_scrap and in_its_place and self.last.at_ns < now_ns

    def set_off_from(self, pose: Pose) -> bool:
        """A card that was already plainly on its way has only passed over that spot."""
        before = list(takewhile(lambda each: not pose.is_near(each.pose), self.glimpses))
        # The network is seldom sure of a picture as it turns.
        faintly = self.any_shape and len(before) > 1 and any(each.new > NEW_FACE for each in before)
        on_its_way = self.flew and (faintly or any(each.plain for each in before))
        return len(before) < len(self.glimpses) and not on_its_way

    @property
    def is_from_nowhere(self) -> bool:
        """It was not seen to fly, did not begin on a card, and was not lying there at the start."""
        return not (self.flew or self.from_a_card or self.there_at_the_start)

    @property
    def left_no_mark(self) -> bool:
        """A picture that lands changes the table, and for good."""
        return (
            self.any_shape and self.last.new < PLAIN_NEWNESS / 2 and self.last.hidden < CLEAR_VIEW
        )

    @property
    def faded_away(self) -> bool:
        """It never read as a card, and where it ended has since been in view, with little that is new."""
        since_plain = takewhile(lambda each: not each.plain, reversed(self.glimpses))
        as_it_was = sum(
            each.new < PLAIN_NEWNESS and each.hidden < CLEAR_VIEW for each in since_plain
        )
        return as_it_was > 1 and not any(each.maybe_a_card for each in self.readings)

    @property
    def is_no_card(self) -> bool:
        """The reader has looked again and again, with nothing in the way, and had one faint hint at most.

        A sliver, such as a pale cuff, may have had more.
        """
        looks = len(self.readings) if self.last.hidden < FINGERS_ON_IT else self.clear_readings
        hints = [each for each in self.readings if each.clean_chance >= 0.1]
        sliver = all(each.pose.flatness < SLIVER for each in self.glimpses if each.plain)
        hinted = len(hints) > 1 and (self.any_shape or not sliver)
        card_like = hinted or any(each.maybe_a_card or each.names_a_card for each in hints)
        return looks >= DISPROVING_READINGS and not card_like
