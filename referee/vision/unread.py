"""What a face was, when it has had its time, is no known card, and has not been read well enough.

It is a flip only on plain evidence: it was seen to come, it lies there as a clean card, it hints at a
rank that the table does not have, or it was read once without a flaw. Lesser evidence leaves its pile in
doubt, and with none it is forgotten.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

from dataclasses import dataclass

from referee.vision.course import FLIGHT_PX, LANDED_BY_NS, LOST_AFTER_NS
from referee.vision.glimpse import NEW_FACE
from referee.vision.known_cards import KnownCards
from referee.vision.overhead import CARD_PX
from referee.vision.pile import Pile
from referee.vision.recogniser import CLEAR_VIEW
from referee.vision.stills import overlap
from referee.vision.trail import Trail

HALF_HIDDEN = 0.5
"""A pale sleeve passes for a face, but the network calls most of it an arm as well."""
OVER_A_PICTURE, OVER_THE_PIPS = 0.15, 0.35
"""Shares of a card. Another that covered so much of it would spoil its print."""


@dataclass(frozen=True)
class UnreadFace:
    trail: Trail
    pile: Pile
    known: KnownCards
    now_ns: int

    @property
    def was_a_new_card(self) -> bool:
        return not self._is_under_the_top and (
            self._was_seen_to_come
            or self._lies_there_clean
            or self._hints_at_a_new_rank
            or self._was_named_once
        )

    @property
    def may_have_been_a_card(self) -> bool:
        trail = self.trail
        glimpsed = self.known.came_in(trail) and not trail.is_no_card
        slid_in = trail.plainly_moved and not trail.drawn_in
        named = any(each.sure or slid_in for each in trail.sure_readings)
        return not self._is_under_the_top and (
            self._lay_there or (trail.plain_glimpses > 0 and (glimpsed or named))
        )

    @property
    def _landed_ns(self) -> int:
        return self.trail.reveal_ns + LANDED_BY_NS

    @property
    def _unheld_glimpses(self) -> int:
        return sum(each.plain and each.hidden < HALF_HIDDEN for each in self.trail.glimpses)

    @property
    def _is_under_the_top(self) -> bool:
        """It is a buried card. On the pool, it may instead be lost, or have come in one pile with the top."""
        trail, top = self.trail, self.pile.top
        if self.pile.has_buried(trail.likeliest_rank, trail.last.pose, self._landed_ns):
            return True
        if not (self.known.is_the_pool(self.pile) and top and top.rank and top.in_view):
            return False
        return self.now_ns - trail.last.at_ns > LOST_AFTER_NS or top.moved_ns > trail.first.at_ns

    @property
    def _was_seen_to_come(self) -> bool:
        trail = self.trail
        left_the_top_showing = self.pile.showed_at(trail.pose, after_ns=self._landed_ns) or (
            trail.last.hidden < CLEAR_VIEW and self._is_overlain(by=OVER_THE_PIPS)
        )
        if trail.is_no_card or trail.left_no_mark or trail.faded_away or left_the_top_showing:
            return False
        # A far scrap's trail can jump to a card under a slap, and is then never slow enough to be read.
        followed = bool(trail.readings) or trail.plainly_moved
        came_in = self.known.came_in(trail) or self._crossed_a_still_pile
        on_its_way = came_in and trail.showed_beyond(FLIGHT_PX) and followed
        like_a_card = trail.looks_new or trail.seen_in_the_air
        return on_its_way and like_a_card and self._unheld_glimpses > 1

    @property
    def _crossed_a_still_pile(self) -> bool:
        """It began over an old card, but nobody drags one so far and leaves the top card where it was."""
        trail, top = self.trail, self.pile.top
        still = top is not None and top.in_view and top.moved_ns < trail.first.at_ns
        far = trail.plainly_moved and abs(trail.way_in) > CARD_PX / 2 and not trail.drawn_in
        return len(self.known.piles) == 1 and still and far and trail.keeps_looking_new

    @property
    def _lies_there_clean(self) -> bool:
        trail = self.trail
        clean = sum(each.maybe_a_card and each.hidden < CLEAR_VIEW for each in trail.readings)
        is_a_face = trail.plain_glimpses > 0  # A stack's back is a clean card too.
        return trail.at_rest and clean > 2 and is_a_face and self._is_no_old_card

    @property
    def _is_no_old_card(self) -> bool:
        trail, top = self.trail, self.pile.top
        if trail.any_shape and not trail.there_at_the_start:
            # A known picture that lay so clean would have been named, unless it was half buried.
            came = trail.plainly_moved or not trail.from_a_card
            may_be_the_top = top is not None and top.rank is None and not top.in_view
            is_old = may_be_the_top or self._is_overlain(by=OVER_A_PICTURE)
            return came and trail.last.new > NEW_FACE and not is_old
        return not trail.from_a_card and (top is None or top.in_view or trail.there_at_the_start)

    def _is_overlain(self, *, by: float) -> bool:
        """By the top card, which it overlaps, and which still showed whole while this lay there."""
        trail, top = self.trail, self.pile.top
        if top is None or top.seen_ns < self._landed_ns:
            return False
        return overlap(top.pose.corners, trail.pose.corners) > by

    @property
    def _hints_at_a_new_rank(self) -> bool:
        trail = self.trail
        under_hands = trail.often_hinted_rank if trail.keeps_looking_new else None
        if under_hands and self.known.may_be_a_misread_top(trail):
            under_hands = None
        return self.known.is_new_as(trail, trail.unproven_rank or under_hands, self.now_ns)

    @property
    def _was_named_once(self) -> bool:
        trail = self.trail
        changed_the_table = trail.looks_new and trail.plain_glimpses > 1
        return (
            trail.was_flawlessly_read
            and changed_the_table
            and not self.known.may_be_a_misread_top(trail)
        )

    @property
    def _lay_there(self) -> bool:
        """A sleeve can lie there like a face, so there must be some other sign of a card too."""
        trail, top = self.trail, self.pile.top
        like_a_card = sum(each.maybe_a_card for each in trail.readings) > 1
        other_sign = like_a_card or self.pile.may_lack_a_card or not (top and top.in_view)
        dragged_across = top is None and trail.drawn_in and trail.plainly_moved
        return trail.looks_new and self._unheld_glimpses > 2 and other_sign and not dragged_across
