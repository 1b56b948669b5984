"""One pile: its cards in the order that they came, and whether the camera can vouch for it.

The top card is the one that came last, wherever it lies. The camera vouches for the pile while that
card is in view and no face nearby is unaccounted for. Otherwise it says that the pile is blocked,
and the judge penalises nobody.

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

from dataclasses import dataclass

import numpy as np

from referee.core.cards import Kind
from referee.core.inputs import MIDDLE, Blocked, Cleared, InView, Seen, Showing
from referee.core.units import ms
from referee.vision.framing import Image
from referee.vision.glimpse import Glimpse
from referee.vision.lying import LyingCard
from referee.vision.naming import ReadFace
from referee.vision.overhead import CARD_PX, Cells, widened, without_specks
from referee.vision.pick_ups import DRAGGED_AWAY_NS, PickUpWatch
from referee.vision.pose import Pose
from referee.vision.scene import CARD_CELLS, Scene

BLOCKED_AFTER_NS = ms(200)
"""Nobody reacts to a card sooner, so a pile that is hidden for less cannot have caused a press."""
TAKEN_BACK_AFTER_NS = ms(400)
"""Longer than it takes to find a pushed card again, or to read one that has landed on it."""
A_TURN_NS, A_SLOW_TURN_NS = ms(400), ms(1200)
MOST_KEPT_CARDS, COVERING_CARDS = 60, 2


@dataclass(frozen=True, slots=True)
class Report:
    seen: Seen
    crop: Image | None = None


class Pile:
    def __init__(self, name: str, scene: Scene) -> None:
        self.name, self._scene = name, scene
        self._zone, self._spot = scene.overhead.zones[name], scene.overhead.spots[name]
        self.cards: list[LyingCard] = []
        self.picked_up: list[LyingCard] = []
        """Its last cards. They are still face up as they are dragged away."""
        self.may_lack_a_card = False
        """Something that may have been a card came since the top one, and was lost from view."""
        self._may_be_a_pair = False
        """Its top card may have had its twin laid on it. Seeing that card plainly proves nothing."""
        self.lost_face: Glimpse | None = None
        """How the last such thing was first seen, at the spot where it stopped."""
        self._lost_since_the_top: list[tuple[Pose | None, ReadFace]] = []
        """Where each was, and its readings. A spell of blindness has neither."""
        self._scenery: Cells = np.zeros_like(self._zone)
        """What passed for faces when the pile was empty, such as a stack or a pattern in the cloth."""
        self._accounted_for: Cells = np.zeros_like(self._zone)
        self._blocked_ns: int | None = None
        self._doubted_ns: int | None = None
        self._pick_up = PickUpWatch(name, scene)

    @property
    def top(self) -> LyingCard | None:
        return self.cards[-1] if self.cards else None

    @property
    def squarely_under_their_like(self) -> list[LyingCard]:
        """The top card's print would pass for theirs."""
        return [
            card
            for top in self.cards[-1:]
            for card in self.cards[:-1]
            if card.rank is top.rank and card.pose.is_near(top.pose, slack=2)
        ]

    @property
    def unsettled(self) -> bool:
        """Whether time alone may bring a report."""
        return self._pick_up.bare_since_ns is not None or self._doubted_ns is not None

    def may_lack_a_card_before(self, played_ns: int) -> bool:
        """A top card that was covered well before the next one came was covered by another.

        And cards can be slid in under a hand that hovers over a shared pile for a whole turn.
        """
        covered_ns = self.top and self.top.missing_ns
        covered = bool(covered_ns and covered_ns < played_ns - A_TURN_NS)
        hidden_ns = played_ns - (self._doubted_ns or played_ns)
        hidden = self.name == MIDDLE and hidden_ns > A_SLOW_TURN_NS
        return self.may_lack_a_card or self._may_be_a_pair or covered or hidden

    def lost_only(self, card: LyingCard) -> bool:
        """Whether all that it has lost since its top card came was this one, before it could be named."""
        lost = self._lost_since_the_top
        in_its_place = all(pose and pose.distance_px(card.pose) < CARD_PX / 3 for pose, _ in lost)
        return in_its_place and any(
            face.hinted_at(card.rank, card.suit_chances) for _, face in lost
        )

    def lost_a_face_before_the_top(self, pose: Pose) -> bool:
        """At this spot. A hand can hide one card until after the next has come."""
        lost, top = self.lost_face, self.top
        if lost is None or top is None or not top.in_view:
            return False
        came_since = [card for card in self.cards if card.played_ns > lost.at_ns]
        return came_since == [top] and lost.pose.is_near(pose, slack=2)

    def showed_at(self, pose: Pose, *, after_ns: int) -> bool:
        """Its top card did, which a card that had landed there would have covered."""
        top = self.top
        return bool(top and top.seen_ns > after_ns and top.pose.distance_px(pose) < CARD_PX / 3)

    def has_buried(self, rank: Kind | None, pose: Pose, since_ns: int) -> bool:
        """Such a card lies there, partly under a top card that is in view or has been since then."""
        top = self.top
        return bool(rank and top and (top.in_view or top.seen_ns > since_ns)) and any(
            card.rank is rank and card.pose.distance_px(pose) < CARD_PX / 2
            for card in self.cards[:-1]
        )

    def has_covered(self, card: LyingCard) -> bool:
        """With several later cards, each lying over most of it."""
        later = [each for each in self.cards if each.played_ns > card.played_ns]
        over_it = sum(each.pose.distance_px(card.pose) < CARD_PX / 2 for each in later)
        return over_it >= COVERING_CARDS

    def read_a_buried_card(
        self, face: LyingCard, *, seen_to_come: bool, changed_nothing: bool
    ) -> bool:
        """Whether this face is an unread card from before the top one. If so, it takes that one's place."""
        lay_there = changed_nothing or (not seen_to_come and self.top and self.top.in_view)
        for place, card in enumerate(self.cards[:-1]):
            if (
                lay_there
                and card.rank is None
                and card.pose.is_near(face.pose, slack=1 + changed_nothing)
            ):
                face.played_ns, self.cards[place] = card.played_ns, face
                return True
        return False

    def may_have_gone_to(self, pose: Pose, now_ns: int) -> bool:
        """Whether a face there, in another pile's part of the table, could be one of these cards."""
        top = self.top
        if top is None:
            return False
        beside = not top.in_view and top.pose.distance_px(pose) < CARD_PX
        return beside or top.missing_ns is not None or now_ns - top.moved_ns < DRAGGED_AWAY_NS

    def on_show(self, at_ns: int) -> list[Seen]:
        top = Showing(at_ns, self.name, self.top.rank) if self.top else Cleared(at_ns, self.name)
        return [top, *[Blocked(at_ns, self.name)] * (self._blocked_ns is not None)]

    def add(self, card: LyingCard, report: Seen, shown_ns: int) -> list[Report]:
        """Put a card on top. Since ``shown_ns`` it has been all that was in doubt, so a block ends then."""
        self.cards = [*self.cards[1 - MOST_KEPT_CARDS :], card]
        self.picked_up, self.may_lack_a_card, self._pick_up.bare_since_ns = [], False, None
        self._may_be_a_pair, self._lost_since_the_top = False, []
        if card.in_view:
            self._scene.remember_card(card.pose.corners)
        # A card that came unseen may have been taken for scenery, which would hide the pile for good.
        self._scenery &= ~widened(self._scene.overhead.cells_under(card.pose.corners))
        self._accounted_for |= widened(self._scene.faces)
        in_view_ns = max(shown_ns, report.at_ns, (self._blocked_ns or 0) + 1)
        return [Report(report, card.crop), *self._say_if_vouched(in_view_ns, vouched=True)]

    def say_the_tops_new_name(self, now_ns: int) -> list[Report]:
        """The old one is withdrawn first, or this could pass for the card beneath, after a take-back."""
        top = self.cards[-1]
        names = [Report(Showing(now_ns, self.name, rank), top.crop) for rank in (None, top.rank)]
        return names + [Report(Blocked(now_ns, self.name))] * (self._blocked_ns is not None)

    def lose_sight(self, at_ns: int) -> list[Report]:
        """Anything could have happened."""
        self.may_lack_a_card, self._doubted_ns = True, at_ns - BLOCKED_AFTER_NS
        self._lost_since_the_top = [(None, ReadFace())]
        return self._say_if_vouched(at_ns, vouched=False)

    def lose_a_face(self, face: Glimpse, read_as: ReadFace, now_ns: int) -> list[Report]:
        """A pile that is blocked already is reported again, since a turn may now have gone by."""
        self.may_lack_a_card, self.lost_face = True, face
        self._lost_since_the_top.append((face.pose, read_as))
        return self._block_again(now_ns, for_a_face_at_ns=now_ns)

    def wait_for_a_face(self, first_ns: int, now_ns: int) -> list[Report]:
        """A new one that stays unexplained is news, though hands had blocked the pile before it came."""
        overdue = now_ns - first_ns >= BLOCKED_AFTER_NS
        return self._block_again(now_ns, for_a_face_at_ns=first_ns) if overdue else []

    def _block_again(self, now_ns: int, *, for_a_face_at_ns: int) -> list[Report]:
        if self._blocked_ns is None or self._blocked_ns > for_a_face_at_ns:
            return []
        self._blocked_ns = now_ns
        return [Report(Blocked(now_ns, self.name))]

    def doubt_a_twin(self, at_ns: int) -> list[Report]:
        """On a shared pile it would make a match, so the doubt lasts until the next card."""
        self._may_be_a_pair = self.name == MIDDLE
        return self.lose_sight(at_ns)

    def review(self, now_ns: int, *, face_waiting: bool) -> list[Report]:
        """``face_waiting``: a face in this pile's part of the table has yet to be explained."""
        scene, top = self._scene, self.top
        faces = without_specks(scene.faces & self._zone)
        hands_off = np.count_nonzero(scene.arms & self._zone) < CARD_CELLS / 8
        if top and self._pick_up.has_gone(self.cards, faces & ~self._scenery, now_ns):
            return self._clear(now_ns)
        if top and not face_waiting and (taken_back := self._take_back_if_gone(now_ns, top)):
            return taken_back
        top_in_view = top is None or top.in_view
        if hands_off and top_in_view and not face_waiting:
            self._accounted_for, self.may_lack_a_card = widened(faces), False
            if top is None:
                self._scenery |= self._accounted_for
                scene.take_for_bare(faces)
        stray = np.count_nonzero(faces & ~self._accounted_for) > CARD_CELLS / 3
        in_doubt = self.may_lack_a_card or self._may_be_a_pair
        vouched = top_in_view and not (stray or face_waiting or in_doubt)
        return self._say_if_vouched(now_ns, vouched=vouched)

    def _say_if_vouched(self, now_ns: int, *, vouched: bool) -> list[Report]:
        if vouched:
            was_blocked = self._blocked_ns is not None
            self._blocked_ns = self._doubted_ns = None
            return [Report(InView(now_ns, self.name))] * was_blocked
        if self._doubted_ns is None:
            self._doubted_ns = now_ns
        if self._blocked_ns is not None or now_ns - self._doubted_ns < BLOCKED_AFTER_NS:
            return []
        self._blocked_ns = now_ns
        return [Report(Blocked(now_ns, self.name))]

    def _clear(self, now_ns: int) -> list[Report]:
        self._scene.forget_faces(self._zone & ~self._scenery)
        self.picked_up, self.cards, self.may_lack_a_card = self.cards, [], False
        self._blocked_ns = self._doubted_ns = self._pick_up.bare_since_ns = None
        self._accounted_for, self.lost_face, self._may_be_a_pair = self._scenery.copy(), None, False
        self._lost_since_the_top = []
        return [Report(Cleared(now_ns, self.name))]

    def _take_back_if_gone(self, now_ns: int, top: LyingCard) -> list[Report]:
        """Only if the card beneath has not moved. In a pile that was squared up, any may be uppermost."""
        if len(self.cards) < 2 or now_ns - (top.missing_ns or now_ns) < TAKEN_BACK_AFTER_NS:
            return []
        beneath = self.cards[-2]
        # A print is too coarse to say that a face in the top card's own place is the one beneath.
        in_its_place = beneath.rank and beneath.pose.is_near(top.pose, slack=2)
        if (
            not beneath.in_view
            or (in_its_place and beneath.found_ns < top.seen_ns)
            or beneath.moved_ns > top.played_ns
            or self._scene.arms[self._spot].any()
        ):
            return []
        self.cards.pop()
        self.picked_up, self._blocked_ns, self._doubted_ns = [top], None, None
        return [Report(Showing(now_ns, self.name, beneath.rank), beneath.crop)]
