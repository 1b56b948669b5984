"""A card that lies on the table, and whether a face that has just been read is that card.

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

import math
from dataclasses import dataclass

from referee.core.cards import COUNT, SUITS, Kind, Rank
from referee.core.units import FRAME_NS, ms
from referee.vision.course import FLIGHT_PX, HALF_HELD, TURNED_BY_PX
from referee.vision.framing import Floats, Image, as_floats
from referee.vision.glimpse import Glimpse
from referee.vision.overhead import CARD_PX
from referee.vision.pose import Pose
from referee.vision.prints import Print
from referee.vision.recogniser import CLEAR_VIEW, Reading
from referee.vision.scene import Scene
from referee.vision.trail import Trail

THAT_VERY_PRINT, SAME_PRINT, OTHER_PRINT = 0.05, 0.12, 0.3
"""Shares of the ink that differ. An unmoved card gives under the first, and most others over the last."""
RECOLOURED = 0.6
"""The newness of a face at which a print must fit closely. One court can pass for another by its ink."""
FAIR_VIEW = 0.3
"""The share of a print that must show for it to be compared."""
LONGEST_HELD_NS = ms(700)
"""From its reveal. A hand that is over it after this may be another, with the next card."""
SETTLES_IN_NS, SLIDES_UNSEEN_NS = ms(450), ms(250)
"""From its reveal, if no hand stays on it; and for how long after that it is remembered afresh."""
BURIED_FOR_NS = ms(2000)
"""Longer than a hand hides a card that it pushes."""

SURE_OF_A_SUIT = 0.95
"""A chance. Of 4,000 simulated cards, 25 were named with less, and all four wrong suits were among those."""
SUREST_SUIT = 4.0
"""In log odds. The reader does confuse suits, however sure it is."""
BY_TURNING, BY_FLIGHT, BY_STAYING = 6.0, 2.5, -3.0
"""Log odds for a new card. A turn outweighs even a sure suit, since a card can be played again."""
LIKELY_THE_SAME_SUIT, IF_DRAGGED = -1.5, -0.5
"""A drag can look like a turn. So the like of a card that has just vanished gives a doubt at most."""
BY_A_PICTURES_FLIGHT = 4.5
"""The network is seldom sure enough of a picture for it to count as seen in the air."""
BY_A_COPY = -1.0
"""The most that a suit can say against a new card, if the pack has twins."""
_COUNTED_BY_PIPS = set(COUNT[3:10])
"""Four to ten. Fingers on two of an eight's pips leave a six."""
_IS_RED = as_floats([suit in "HD" for suit in SUITS])


@dataclass(eq=False)
class LyingCard:
    rank: Kind | None
    suit_chances: Floats | None
    crop: Image | None
    played_ns: int
    pose: Pose
    print: Print
    seen_ns: int
    in_view: bool = True
    """When its spot was last looked at."""
    missing_ns: int | None = None
    """Since when its spot has been in view with something else there."""
    covered_ns: int = 0
    """When its print was last looked for, and not found."""
    moved_ns: int = 0
    found_ns: int = 0
    """When it was last read again."""
    guess: Kind | None = None
    """What an unread card read as, too seldom to be named."""
    hints: tuple[Reading, ...] = ()
    """An unread card's readings in which it passed for one card."""
    let_go_ns: int | None = None
    """When it was first seen with no hand on it."""
    laid_by: str | None = None
    """The seat, if its arm was plainly the one."""
    sliding_until_ns: int = 0
    """A card is often read before it has quite stopped."""
    read_clear: bool = False
    """It has been read clear of fingers, or has had its one more try."""

    def _note_if_missing(self, now_ns: int, *, missing: bool) -> None:
        self.missing_ns = (self.missing_ns or now_ns) if missing else None

    def check(self, scene: Scene, now_ns: int, *, sighted: Glimpse | None) -> None:
        """Look for its print where it lay. ``sighted`` is the face that the network found there."""
        now = Print.at(scene, self.pose)
        shared, differing = self.print.against(now)
        allowed = THAT_VERY_PRINT if sighted and sighted.new > RECOLOURED else SAME_PRINT
        self.in_view = differing < allowed and shared > (FAIR_VIEW / 2 if sighted else FAIR_VIEW)
        if self.let_go_ns is None and now.share_showing > 1 - CLEAR_VIEW:
            self.let_go_ns = now_ns
        well_seen = shared > FAIR_VIEW and now.share_showing > 0.8
        self._note_if_missing(now_ns, missing=well_seen and differing > OTHER_PRINT)
        if self.in_view:
            self.seen_ns = now_ns
            if scene.pictures and self.is_settling(now_ns - SLIDES_UNSEEN_NS):
                # A picture that has slid too little for its print to tell would look new again.
                scene.remember_card(self.pose.corners)
            if sighted and now.share_showing > self.print.share_showing + 0.1:
                self.print = now
                scene.remember_card(self.pose.corners)  # What its hand hid would look new.
        else:
            self.covered_ns = now_ns

    def slide_to(self, pose: Pose, scene: Scene, now_ns: int) -> None:
        self.pose, self.seen_ns = self.pose.moved_to(pose), now_ns
        self.print, self.in_view, self.missing_ns = Print.at(scene, self.pose), True, None
        scene.remember_card(self.pose.corners)

    def found_on(self, trail: Trail, scene: Scene, now_ns: int) -> None:
        if not trail.pose.is_near(self.pose):
            self.moved_ns = now_ns
        self.pose, self.seen_ns, self.found_ns = trail.pose, trail.last.at_ns, now_ns
        self.in_view = self.seen_ns == now_ns
        self._note_if_missing(now_ns, missing=not self.in_view and scene.has_gone(self.pose))
        if self.in_view:
            self.print = Print.at(scene, self.pose)
            scene.remember_card(self.pose.corners)

    def needs_reading_again(self, now_ns: int) -> bool:
        """It was named under fingers, which can hide pips or leave its suit in doubt, and they have gone."""
        if self.read_clear or self.suit_chances is None or self.rank is Rank.JOKER:
            return False
        lies_clear = self.in_view and self.print.share_showing > 1 - CLEAR_VIEW
        in_doubt = self.rank in _COUNTED_BY_PIPS or self.suit_chances.max() < SURE_OF_A_SUIT
        return bool(lies_clear and in_doubt and not self.is_settling(now_ns))

    def read_again(self, reading: Reading) -> None:
        self.read_clear = True
        if not (reading.sure and reading.in_clear_view):
            return
        its_suit = self.suit_chances is not None and self.suit_chances @ reading.suit_chances > 0.5
        by_pips = {self.rank, reading.rank} <= _COUNTED_BY_PIPS
        if reading.rank is self.rank or (its_suit and by_pips and reading.ends_agree):
            self.rank, self.suit_chances, self.crop = (
                reading.rank,
                reading.suit_chances,
                reading.crop,
            )

    def may_turn_out_to_be(self, face: "LyingCard") -> bool:
        """For an unread card."""
        if face.rank is None or face.suit_chances is None:
            return True
        if self.guess:
            return self.guess is face.rank
        fitting = sum(each.may_be(face.rank, face.suit_chances) for each in self.hints)
        return len(self.hints) < 2 or 2 * fitting >= len(self.hints)

    def is_a_mystery(self, now_ns: int) -> bool:
        """It is unread, or has not fitted its print for longer than a hand would hide it."""
        return self.rank is None or (not self.in_view and self.seen_ns < now_ns - LONGEST_HELD_NS)

    def may_lie_at(self, glimpse: Glimpse) -> bool:
        """Of a mystery, not even the turn is known."""
        if self.is_a_mystery(glimpse.at_ns):
            return self.pose.distance_px(glimpse.pose) < CARD_PX / 2
        return self.pose.is_near(glimpse.pose, slack=2)

    def is_settling(self, at_ns: int) -> bool:
        """It may still be sliding, or under the hand that laid it."""
        return at_ns < max(self.played_ns + SETTLES_IN_NS, (self.let_go_ns or at_ns) + FRAME_NS)

    def _is_being_let_go(self, trail: Trail) -> bool:
        """A face that comes out from under the hand that laid it grows, as one being turned does."""
        held_until_ns = min(self.let_go_ns or trail.first.at_ns, self.played_ns + LONGEST_HELD_NS)
        stayed = all(self.pose.distance_px(each.pose) < TURNED_BY_PX / 2 for each in trail.glimpses)
        return trail.first.at_ns <= held_until_ns and stayed

    def _colour_gap_to(self, trail: Trail) -> float:
        """Between their chances of being red. Fingers can turn a spade into a club, but not a heart."""
        if self.suit_chances is None or self.rank is Rank.JOKER:
            return 0
        return float(abs(_IS_RED @ (self.suit_chances - trail.suit_chances)))

    def is_surely_not(self, trail: Trail) -> bool:
        """With few pips a suit can be misread, so it must then be the other colour, or lie apart."""
        apart = self.pose.distance_px(trail.pose) > CARD_PX / 2
        told_by_suit = apart or self.rank in _COUNTED_BY_PIPS
        other_colour = self._colour_gap_to(trail) > SURE_OF_A_SUIT
        return other_colour or (told_by_suit and self.reads_as_another_suit(trail))

    def reads_as_another_suit(self, trail: Trail) -> bool:
        sure_odds = math.log(SURE_OF_A_SUIT / (1 - SURE_OF_A_SUIT))
        return not trail.any_shape and self.by_suit(trail) > sure_odds

    def odds_against(self, trail: Trail, by_the_table: float | None = None) -> float:
        """The log odds that a face which reads as this card's rank is another card.

        ``by_the_table`` is given in a pack with twins, where the suit cannot rule one out.
        """
        # A face that is centred on a card in view is no proof of another, however it is turned.
        apart = self.pose.distance_px(trail.pose) > CARD_PX / 2
        lay_there_too = trail.any_shape and self.seen_ns > trail.last.at_ns - trail.rested_ns
        if apart and (lay_there_too or (self.in_view and self.seen_ns >= trail.last.at_ns)):
            return math.inf
        by_suit = self.by_suit(trail)
        clear = any(each.in_clear_view for each in trail.sure_readings)
        another_suit = trail.flew and clear and by_suit > SUREST_SUIT
        too_faint = not (trail.plain_glimpses or another_suit) and self.pose.is_near(trail.pose, 2)
        if (too_faint or self._is_being_let_go(trail)) and self._colour_gap_to(trail) <= 0.5:
            return -math.inf
        never_covered = self.in_view and self.covered_ns < trail.first.at_ns
        if by_the_table is not None:
            # A twin that came to lie this near would have hidden some of it.
            stayed = never_covered and not trail.moved
            by_movement = BY_STAYING if stayed else self._by_movement(trail)
            return by_the_table + max(by_suit, BY_A_COPY) + by_movement
        # A passing hand can look like a flight, but only a twin leaves the spot as it was.
        as_it_was = trail.left_its_spot_as_it_was
        only_faintly_came = not (trail.looks_new or trail.seen_in_the_air or trail.plainly_flew)
        stayed = (as_it_was or never_covered or only_faintly_came) and self.pose.is_near(trail.pose)
        if by_suit > 0 and trail.flew and trail.showed_beyond(FLIGHT_PX):
            stayed &= not self._was_buried_before(trail)  # The spot may be as a later card left it.
        odds = by_suit + (BY_STAYING if stayed else self._by_movement(trail))
        if apart and by_suit < LIKELY_THE_SAME_SUIT and not self._was_buried_before(trail):
            return min(odds, IF_DRAGGED)
        return odds

    def _was_buried_before(self, trail: Trail) -> bool:
        return not self.in_view and self.seen_ns < trail.first.at_ns - BURIED_FOR_NS

    def by_suit(self, trail: Trail) -> float:
        """The log odds for another card, from the suit alone."""
        if self.suit_chances is None or self.rank is Rank.JOKER:
            return 0
        same = float(self.suit_chances @ trail.suit_chances)
        return math.log((1 - same + math.exp(-SUREST_SUIT)) / (same + math.exp(-2 * SUREST_SUIT)))

    def _by_movement(self, trail: Trail) -> float:
        """A card that is pushed leaves its spot. One that lands on it comes towards it."""
        to_px = self.pose.distance_px(trail.last.pose)
        if to_px > FLIGHT_PX and trail.set_off_from(self.pose):
            # Every flight crosses some of a spread pile's buried cards, and moves none of them.
            crossed = trail.flew and self._was_buried_before(trail)
            return BY_FLIGHT * trail.seen_in_the_air if crossed else BY_STAYING
        if self.moved_ns > max(trail.first.at_ns, self.played_ns + LONGEST_HELD_NS):
            return 0  # It is being dragged, and any scrap's trail can latch on to it.
        from_px = [
            self.pose.distance_px(each.pose) - to_px
            for each in trail.glimpses
            if each.plain and each.hidden < HALF_HELD
        ]
        turned_over = trail.turned_over and trail.seen_in_the_air
        if max(from_px, default=0) > FLIGHT_PX * 3 / 4 and not trail.drawn_in:
            plainly = sum(each > FLIGHT_PX / 2 for each in from_px) > 1 and from_px[0] > FLIGHT_PX
            # Where a pile is squared up, one scrap of a lower card can pass for a face being turned.
            if (turned_over and not trail.from_a_card) or (plainly and trail.seen_in_the_air):
                return BY_TURNING
            return BY_A_PICTURES_FLIGHT if plainly and trail.any_shape else BY_FLIGHT
        if self.pose.is_near(trail.first.pose, slack=2):
            return BY_STAYING
        # A hand that squares up the pile comes in dark, as a back does, and then shows the face.
        landed_apart = self.pose.distance_px(trail.pose) > CARD_PX / 2
        went_over_it = trail.plainly_moved and abs(trail.way_in) > TURNED_BY_PX
        if turned_over and (landed_apart or (went_over_it and trail.first.plain)):
            return BY_TURNING
        return BY_FLIGHT * (trail.flew and trail.showed_beyond(FLIGHT_PX))
