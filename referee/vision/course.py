"""What a face's glimpses, taken together, say of how it moved, how new it is, and when it first showed.

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

from dataclasses import KW_ONLY, dataclass
from itertools import pairwise, takewhile

from referee.core.units import FRAME_NS, ms
from referee.vision.glimpse import NEW_FACE, PLAIN_HEAT, PLAIN_NEWNESS, UNMISTAKABLE_HEAT, Glimpse
from referee.vision.overhead import CARD_PX
from referee.vision.recogniser import CLEAR_VIEW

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
TURNED_BY_PX = 0.6 * CARD_PX
"""From where it will rest. A card that is nearer than this is already face up."""
DARK_BACK = 0.8
"""A back's paleness over its face's. Shadow alone does not darken a face so much."""
TURNING_NS = ms(105)
"""From edge-on to flat. The face then slides for about as long again."""
SHOWN_IF_TILTED_NS, SHOWN_IF_FLYING_NS, SHOWN_IF_LANDED_NS = ms(32), ms(52), ms(90)
"""How long a face has usually shown for when it is first found."""


@dataclass(eq=False)
class Course:
    glimpses: list[Glimpse]
    unseen_ns: int
    """For how long before the first glimpse nobody was looking."""
    from_a_card: bool
    """It began where a known card lay, so that card may just have been pushed."""
    _: KW_ONLY
    disproved_ns: int = -1
    """When it was last plainly no card. One that it turns out to be came since."""

    @property
    def first(self) -> Glimpse:
        return self.glimpses[0]

    @property
    def last(self) -> Glimpse:
        return self.glimpses[-1]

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
    def keeps_looking_new(self) -> bool:
        """Where it shows. With a hand over half of it, no face can look new as a whole."""
        return sum(each.plain and each.new > (1 - each.hidden) / 2 for each in self.glimpses) > 2

    @property
    def left_its_spot_as_it_was(self) -> bool:
        return self.last.new < PLAIN_NEWNESS and self.last.hidden < CLEAR_VIEW

    @property
    def plain_glimpses(self) -> int:
        return sum(each.plain for each in self.glimpses)

    @property
    def made_itself_noticed(self) -> bool:
        """A card with few pips is never plain on a white pile, but it still brings a change as it moves."""
        return self.plain_glimpses > 0 or (self.moved and self.looks_new and not self.drawn_in)

    @property
    def _first_of_the_face(self) -> Glimpse:
        """A back can pass for a face. It comes in flat, and is lost as it turns, short of the pile."""
        plain = [each for each in self.glimpses if each.plain and each.at_ns > self.disproved_ns]
        plain = plain or [self.last]
        flew_in = not self.from_a_card and any(
            each.pose.distance_px(self.first.pose) > FLIGHT_PX
            for each in self.glimpses
            if each.at_ns < plain[0].at_ns + LOST_AFTER_NS
        )
        # Fingers on an old card can start a trail, which a new card takes over much later.
        while (
            plain[1:]
            and not (flew_in and plain[0].pose.distance_px(plain[1].pose) < CARD_PX / 3)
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
