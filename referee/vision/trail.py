"""A face that no card on the table explains, followed from frame to frame until something does.

Its trail says whether it flew in and when it first showed, and its readings say what it is (``naming``).

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from referee.core.units import FRAME_NS, ms
from referee.vision.glimpse import PLAIN_HEAT, PLAIN_NEWNESS, UNMISTAKABLE_HEAT, Glimpse
from referee.vision.naming import ReadFace
from referee.vision.overhead import CARD_PX
from referee.vision.pose import Pose
from referee.vision.recogniser import CLEAR_VIEW, Reading

FASTEST_PX, SLOW_PX = 0.42 * CARD_PX, 0.1 * CARD_PX
"""In a frame's time. The first is 1.1 m/s, and under the second a card is sharp enough to read."""
UNMOVED_PX = 0.06 * CARD_PX
LOST_AFTER_NS = ms(150)
"""Four frames, or two in a dim room."""
LANDED_BY_NS = ms(450)
"""Twice an ordinary flight."""
FLIGHT_PX = 0.22 * CARD_PX
"""More than a pose wanders as fingers cross a card, or than a slap shifts it."""
TILTED, HALF_HELD = 0.82, 0.35
"""A flat card's area is seldom misjudged to below the first, unless more than the second is hidden."""
UNHINDERED, SLIVER = HALF_HELD / 3, 0.6
"""A share that is hidden, and a flatness."""
TURNED_BY_PX = 0.6 * CARD_PX
"""From where it will rest. A card that is nearer than this is already face up."""
DARK_BACK = 0.8
"""A back's paleness over its face's. Shadow alone does not darken a face so much."""
DISPROVING_READINGS = 7
NEW_FACE = 0.38
"""A card that lands squarely on another under a hand gives 0.4 to 0.6."""
TURNING_NS = ms(105)
"""From edge-on to flat. The face then slides for about as long again."""
SHOWN_IF_TILTED_NS, SHOWN_IF_FLYING_NS, SHOWN_IF_LANDED_NS = ms(32), ms(52), ms(90)
"""How long a face has usually shown for when it is first found."""


@dataclass(eq=False)
class Trail(ReadFace):
    glimpses: list[Glimpse]
    unseen_ns: int
    """For how long before the first glimpse nobody was looking."""
    from_a_card: bool
    """It began where a known card lay, so that card may just have been pushed."""
    there_at_the_start: bool = False
    read_ns: int = 0
    clear_readings: int = 0
    """How many were made with the face at rest, and no hand in the way."""
    disproved_ns: int = -1
    """When it was last plainly no card. One that it turns out to be came since."""
    told_from_ns: set[int] = field(default_factory=set)
    """When each known card was played that it has been told from for good."""
    _read_at: tuple[Pose, Pose] | None = None
    """Where the network had it when it was last read, and where the reader put it."""
    _before_it_was_lost: tuple[int, int] | None = None
    """How many glimpses and readings it had, when it was last lost for long enough for a card to come."""
    holders: Counter[str] = field(default_factory=Counter)
    """The seats whose arms were at it as it came."""

    @property
    def first(self) -> Glimpse:
        return self.glimpses[0]

    @property
    def last(self) -> Glimpse:
        return self.glimpses[-1]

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
        self.clear_readings += self.at_rest and self.last.hidden < UNHINDERED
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

    @property
    def speed_px(self) -> float:
        """In a frame's time. A face that has been seen only once may be going at any speed."""
        if len(self.glimpses) < 2:
            return FASTEST_PX
        before, last = self.glimpses[-2:]
        return last.pose.distance_px(before.pose) * FRAME_NS / (last.at_ns - before.at_ns)

    @property
    def at_rest(self) -> bool:
        return self.speed_px < SLOW_PX

    @property
    def rested_ns(self) -> int:
        here = takewhile(
            lambda each: each.pose.distance_px(self.last.pose) < UNMOVED_PX, reversed(self.glimpses)
        )
        return self.last.at_ns - min(each.at_ns for each in here)

    @property
    def has_just_landed(self) -> bool:
        """It came in and stopped a moment ago. If it is a match, slaps are about to hide it."""
        came = self.flew or (self.moved and self.looks_new)
        return came and self.at_rest and self.rested_ns < LANDED_BY_NS / 2

    @property
    def plainly_shown_ns(self) -> int:
        """Since when it has been seen, mostly clear of hands, with no gap in which a card could come."""
        since_ns = self.last.at_ns
        for each in reversed(self.glimpses):
            if each.hidden >= HALF_HELD or since_ns - each.at_ns > LOST_AFTER_NS:
                break
            since_ns = each.at_ns
        return since_ns

    def is_on_its_way(self, now_ns: int) -> bool:
        return now_ns - self.last.at_ns < LOST_AFTER_NS and (
            not self.at_rest or now_ns - self.first.at_ns < LANDED_BY_NS / 2
        )

    def after(self, earlier: "Trail") -> "Trail":
        """This, as the end of an earlier trail."""
        since = [each for each in self.glimpses if each.at_ns > earlier.last.at_ns]
        return replace(
            earlier,
            glimpses=earlier.glimpses + since,
            readings=self.readings,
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
        any_turn = self.any_shape and min(last.new, glimpse.new) > NEW_FACE
        if not self.is_on_its_way(glimpse.at_ns):
            in_its_place = last.pose.distance_px(glimpse.pose) < FLIGHT_PX
            return last.pose.is_near(glimpse.pose, slack=1.5) or (any_turn and in_its_place)
        if self._is_an_old_card_left_alone and glimpse.new > NEW_FACE * (1 - glimpse.hidden):
            return last.pose.distance_px(glimpse.pose) < FLIGHT_PX
        frames = min(2.2, (glimpse.at_ns - last.at_ns) / FRAME_NS)
        any_turn |= last.pose.flatness <= TILTED  # It can look wider than it is long.
        turned = not any_turn and last.pose.twist_deg(glimpse.pose) > 40
        return not turned and last.pose.distance_px(glimpse.pose) < FASTEST_PX * (frames + 0.3)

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
    def way_in(self) -> complex:
        """From where it is back to where it first showed."""
        return self.first.pose.centre - self.last.pose.centre

    @property
    def moved(self) -> bool:
        return abs(self.way_in) > FLIGHT_PX

    @property
    def drawn_in(self) -> bool:
        """It goes towards the shoulder of the arm that is on it, as no played card does."""
        arm_way = sum((each.arm_way for each in self.glimpses[:4]), 0j)
        return (self.way_in * arm_way.conjugate()).real < -0.3 * abs(self.way_in) * abs(arm_way)

    @property
    def turned_over(self) -> bool:
        """It was dark or tilted, and then a flat face. No card that is only pushed does that."""
        flattest = max(each.pose.flatness for each in self.glimpses)
        # A card that is half under a hand looks small too.
        grew = any(
            each.pose.flatness < TILTED * min(1, flattest) and each.hidden < HALF_HELD
            for each in (self.first, self._first_of_the_face)
        )
        back_first = self.first.pale < DARK_BACK * self.last.pale and self.first.heat > PLAIN_HEAT
        return (grew or back_first) and self.moved and not self.drawn_in

    @property
    def seen_in_the_air(self) -> bool:
        """By more than the faint glimpses that a hand gives, or a pile that is being gathered."""
        unmistakable = any(each.heat >= UNMISTAKABLE_HEAT for each in self.glimpses)
        return unmistakable and self.showed_beyond(FLIGHT_PX / 2)

    def showed_beyond(self, distance_px: float) -> bool:
        """From where it is now. One faint glimpse there may be a scrap of the pile, and not this face."""
        aloft = [g for g in self.glimpses if g.pose.distance_px(self.last.pose) > distance_px]
        return len(aloft) > 1 or any(each.plain for each in aloft)

    @property
    def flew(self) -> bool:
        return self.turned_over or (self.moved and not (self.from_a_card or self.drawn_in))

    @property
    def plainly_moved(self) -> bool:
        away_px = (each.pose.distance_px(self.last.pose) for each in self.glimpses if each.plain)
        return self.moved and sum(each > FLIGHT_PX / 2 for each in away_px) > 1

    @property
    def plainly_flew(self) -> bool:
        return self.flew and self.plainly_moved

    @property
    def looks_new(self) -> bool:
        """It differs from the remembered table by more than a card that has only been nudged."""
        newest = sorted(each.new for each in self.glimpses)[-2:]
        return sum(newest) > NEW_FACE * len(newest)

    @property
    def is_new_where_it_shows(self) -> bool:
        """Time after time. With a hand over half of it, no face can look new as a whole."""
        return sum(each.plain and each.new > (1 - each.hidden) / 2 for each in self.glimpses) > 2

    @property
    def is_from_nowhere(self) -> bool:
        """It was not seen to fly, did not begin on a card, and was not lying there at the start."""
        return not (self.flew or self.from_a_card or self.there_at_the_start)

    @property
    def left_its_spot_as_it_was(self) -> bool:
        return self.last.new < PLAIN_NEWNESS and self.last.hidden < CLEAR_VIEW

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
        looks = len(self.readings) if self.last.hidden < UNHINDERED else self.clear_readings
        hints = [each for each in self.readings if each.clean_chance >= 0.1]
        sliver = all(each.pose.flatness < SLIVER for each in self.glimpses if each.plain)
        hinted = len(hints) > 1 and (self.any_shape or not sliver)
        card_like = hinted or any(each.maybe_a_card or each.names_a_card for each in hints)
        return looks >= DISPROVING_READINGS and not card_like

    @property
    def plain_glimpses(self) -> int:
        return sum(each.plain for each in self.glimpses)

    @property
    def _first_of_the_face(self) -> Glimpse:
        """A back can pass for a face. It comes in flat, and is lost as it turns, short of the pile."""
        plain = [each for each in self.glimpses if each.plain and each.at_ns > self.disproved_ns]
        plain = plain or [self.last]
        # Fingers on an old card can start a trail, which a new card takes over much later.
        while (
            plain[1:]
            and plain[0].new < NEW_FACE
            and plain[1].at_ns - plain[0].at_ns > LANDED_BY_NS / 2
        ):
            del plain[0]
        # A card that seemed tilted may have been a face already, so it must be lost for longer.
        lost_frames = 1.5 if plain[0].pose.flatness > TILTED else 2.5
        for before, after in pairwise(plain):
            if before.pose.distance_px(self.last.pose) < TURNED_BY_PX:
                break
            if after.at_ns - before.at_ns > lost_frames * max(FRAME_NS, self.unseen_ns):
                return after
        return plain[0]

    @property
    def reveal_ns(self) -> int:
        """The face showed before the network could find it: the flatter it was by then, the longer."""
        shown = self._first_of_the_face
        if shown.pose.flatness < TILTED and shown.hidden < HALF_HELD:
            return shown.at_ns - SHOWN_IF_TILTED_NS
        on_its_way = shown.pose.distance_px(self.last.pose) > FLIGHT_PX / 2
        flying = on_its_way or shown is self.last
        return shown.at_ns - (SHOWN_IF_FLYING_NS if flying else SHOWN_IF_LANDED_NS)

    @property
    def blur_ns(self) -> int:
        return self.unseen_ns + FRAME_NS * (1 if self.flew else 5)
