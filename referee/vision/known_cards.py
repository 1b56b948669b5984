"""The cards and the unexplained faces on the table, and whether a face is one of those cards.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

import math
from collections.abc import Iterator, Sequence

from referee.core.cards import Kind
from referee.core.inputs import MIDDLE
from referee.core.units import ms
from referee.vision.course import FLIGHT_PX
from referee.vision.glimpse import PLAIN_NEWNESS, Glimpse
from referee.vision.lying import IF_DRAGGED, SETTLES_IN_NS, LyingCard
from referee.vision.overhead import CARD_PX
from referee.vision.pick_ups import DRAGGED_AWAY_NS
from referee.vision.pile import Pile
from referee.vision.pose import Pose
from referee.vision.recogniser import A_LIKELY_SUIT, CLEAR_VIEW
from referee.vision.scene import Scene
from referee.vision.trail import Trail
from referee.vision.twins import BY_BURIAL, NEARLY_A_TWIN, SOONEST_TWIN_NS, by_the_table


class KnownCards:
    def __init__(self, scene: Scene, names: Sequence[str], *, twins: bool) -> None:
        self._scene, self._twins = scene, twins
        self.piles = {name: Pile(name, scene) for name in names}
        self.trails: list[Trail] = []

    def cards(self) -> list[LyingCard]:
        return [card for pile in self.piles.values() for card in (*pile.picked_up, *pile.cards)]

    def tops(self) -> list[LyingCard]:
        return [pile.top for pile in self.piles.values() if pile.top]

    def may_be_a_lost_top(self, glimpse: Glimpse) -> bool:
        """A top card that is unread, or no longer fits its print, is read again though little changed."""
        lost = (top for top in self.tops() if not (top.in_view and top.rank))
        return glimpse.hidden < CLEAR_VIEW and any(top.may_lie_at(glimpse) for top in lost)

    def pile_of(self, trail: Trail) -> Pile | None:
        name = self._scene.overhead.pile_at(trail.pose.centre)
        return self.piles[name] if name else None

    def top_under(self, trail: Trail) -> LyingCard | None:
        pile = self.pile_of(trail)
        return pile.top if pile else None

    def is_the_pool(self, pile: Pile) -> bool:
        return len(self.piles) > 1 and pile.name == MIDDLE

    def came_in(self, trail: Trail) -> bool:
        """A played card flies towards its pile, or across it. A pile that is dragged off leaves it."""
        pile = self.pile_of(trail)
        if pile is None or not trail.flew:
            return False
        return trail.turned_over or not any(
            card.moved_ns > trail.first.at_ns - ms(300) > card.played_ns for card in self.cards()
        )

    def may_be_scenery(self, trail: Trail) -> bool:
        """Anything can pass for a picture, so one that was not seen to come must be new, and alone in that.

        A stack looks new as its cards go, but lies beside an own pile. A thump makes a whole pile look new.
        """
        if not (trail.any_shape and trail.is_from_nowhere):
            return False
        scene, pile = self._scene, self.pile_of(trail)
        if pile is None or not trail.looks_new:
            return True
        aside = abs(scene.overhead.places[pile.name] - trail.pose.centre) > CARD_PX
        shaken = scene.is_stirred(scene.faces_as_remembered(pile.name), beside=trail.pose)
        return shaken or (aside and len(self.piles) > 1)

    def may_be_a_stranger(self, trail: Trail) -> bool:
        """Whether a face may be a card that has no name yet. A known one, badly framed, looks so too."""
        beneath = [card for card in self.cards() if card.pose.distance_px(trail.pose) < CARD_PX / 3]
        if trail.there_at_the_start or any(card.rank is None for card in beneath):
            return True
        pile = self.pile_of(trail)
        if pile is None:  # It is being carried off, and fingers are on it.
            return False
        if self.is_the_pool(pile) and all(card.rank for card in self.cards()):
            return False  # Only cards that were played elsewhere come here.
        just_laid = any(trail.first.at_ns < card.played_ns + SETTLES_IN_NS for card in beneath)
        # With a later card over some of it, a picture is unlike any in the album.
        half_buried = (
            not trail.moved
            and any(card.pose.is_near(trail.pose, slack=2) for card in beneath)
            and not any(top in beneath for top in self.tops())
        )
        return trail.last.new > PLAIN_NEWNESS and (
            trail.flew or (trail.looks_new and not (just_laid or half_buried))
        )

    def may_be_a_misread_top(self, trail: Trail) -> bool:
        """Fingers can change the rank that a French card reads as, and shift it, but its suit remains."""
        top = self.top_under(trail)
        if top is None or top.suit_chances is None or trail.any_shape:
            return False
        its_suit = float(top.suit_chances @ trail.suit_chances) > 0.5
        shifted = (
            not (top.in_view or trail.moved) and top.pose.distance_px(trail.pose) < CARD_PX / 2
        )
        in_its_place = top.pose.is_near(trail.pose, slack=1.5) and not trail.was_named_on_its_way
        return in_its_place or (its_suit and shifted)

    def hints_at_another_suit(self, trail: Trail) -> bool:
        """Than the top card's, which it hides. Under a hand, a new card can look like a scrap of that one."""
        top = self.top_under(trail)
        if top is None or top.suit_chances is None or top.in_view or trail.any_shape:
            return False
        return top.pose.distance_px(trail.pose) < CARD_PX / 2 and any(
            each.maybe_a_card and float(top.suit_chances @ each.suit_chances) < A_LIKELY_SUIT
            for each in trail.readings
        )

    def strayed_onto_a_card(self, trail: Trail, framed: Pose, rank: Kind) -> bool:
        """Given a scrap of the pile, the reader can move its frame to a known card beside it."""
        return trail.last.pose.distance_px(framed) > FLIGHT_PX and any(
            card.rank is rank and card.in_view and card.pose.is_near(framed)
            for card in self.cards()
        )

    def _could_be_at(self, trail: Trail, now_ns: int) -> Iterator[LyingCard]:
        """The known cards that can have got to where a trail is."""
        here = self.pile_of(trail)
        for pile in self.piles.values():
            if pile is here and trail.at_rest:  # Its top card may only have seemed to go.
                lay_there = (c for c in pile.picked_up[-1:] if c.pose.is_near(trail.pose))
                # A pile that is dragged across it can pass for its flight, but leaves the spot as it was.
                played_again = trail.flew and not trail.left_its_spot_as_it_was
                yield from () if played_again else lay_there
            else:
                yield from (c for c in pile.picked_up if now_ns - c.seen_ns < DRAGGED_AWAY_NS)
            pushed = here and self.is_the_pool(here) and pile.top and not pile.top.in_view
            if pile is here or pushed or pile.may_have_gone_to(trail.first.pose, now_ns):
                yield from pile.cards

    def is_new_as(self, trail: Trail, rank: Kind | None, now_ns: int) -> bool:
        """It has changed the table, and no card that may be there has this rank, is unread, or shows."""
        changed_it = (trail.looks_new and trail.plain_glimpses) or trail.keeps_looking_new
        if rank is None or not changed_it:
            return False
        return not any(
            card.rank in (rank, None) or (card.in_view and card.pose.is_near(trail.pose))
            for card in self._could_be_at(trail, now_ns)
        )

    def is_of_another_suit(self, trail: Trail, rank: Kind | None) -> bool:
        """Than every known card of its rank, and past doubt."""
        its_like = [card for card in self.cards() if rank and card.rank is rank]
        clear = not trail.any_shape and any(each.in_clear_view for each in trail.sure_readings)
        return clear and bool(its_like) and all(card.is_surely_not(trail) for card in its_like)

    def _is_out_of_reach(self, card: LyingCard, trail: Trail) -> bool:
        """Gathering brings up a shared pile's cards, but only a take-back uncovers an own pile's."""
        pile = self.pile_of(trail)
        if pile is None or card not in pile.cards[:-1]:
            return False
        top = pile.cards[-1]
        in_the_tops_place = not top.in_view and top.pose.distance_px(trail.pose) < CARD_PX / 4
        if pile.name != MIDDLE and in_the_tops_place and trail.plain_glimpses > 1:
            return True
        return trail.looks_new and trail.moved and not trail.drawn_in and pile.has_covered(card)

    def _odds_against(self, card: LyingCard, trail: Trail) -> float:
        pile = self.pile_of(trail)
        if not self._twins:
            return card.odds_against(trail) + BY_BURIAL / 2 * self._is_out_of_reach(card, trail)
        in_its_pile = any(card in each.cards for each in self.piles.values())
        played_on = pile if in_its_pile and pile and not self.is_the_pool(pile) else None
        odds = card.odds_against(trail, by_the_table(self._scene, card, trail, played_on))
        # Whole piles come to the pool, and a lower card that is taken for new would be its top.
        pushed = pile and self.is_the_pool(pile) and card not in pile.cards and odds < math.inf
        return min(odds, IF_DRAGGED) if pushed else odds

    def _odds_against_each(self, trail: Trail, rank: Kind, now_ns: int) -> dict[LyingCard, float]:
        """Of the known cards that a face of this rank may be, the newest first."""
        told_from_ns = () if trail.left_no_mark or trail.drawn_in else trail.told_from_ns
        return {
            card: self._odds_against(card, trail)
            for card in reversed(list(self._could_be_at(trail, now_ns)))
            if card.rank is rank and card.played_ns not in told_from_ns
        }

    def _known_as(self, trail: Trail, rank: Kind, now_ns: int) -> LyingCard | None:
        odds = self._odds_against_each(trail, rank, now_ns)
        likeliest = min(odds, key=odds.__getitem__, default=None)
        if likeliest and odds[likeliest] < 0:
            return likeliest
        # Hands can spoil the evidence before the face is settled: that both were in view at once, or
        # how a picture came that now waits to be seen whole.
        held = sum(each.in_part for each in trail.sure_readings) > 1
        if trail.flew or trail.looks_new:
            trail.told_from_ns |= {
                card.played_ns
                for card in odds
                if (held and trail.at_rest) or (trail.moved and odds[card] == math.inf)
            }
        return None

    def _awaits_a_clear_view(self, trail: Trail, rank: Kind, now_ns: int) -> bool:
        """It may or may not be a known card, and its suit will say which once the hand has gone."""
        if self._twins or (trail.at_rest and trail.last.hidden < CLEAR_VIEW):
            return False
        odds = min(self._odds_against_each(trail, rank, now_ns).values(), default=math.inf)
        return abs(odds) < -NEARLY_A_TWIN

    def _may_be_its_twin(self, card: LyingCard, trail: Trail) -> bool:
        """It has been taken for this card, but may be another that looks the same."""
        # Without twins, it would take the fastest play and a misread suit together.
        soonest_ns = SOONEST_TWIN_NS if self._twins else SETTLES_IN_NS
        if trail.first.at_ns < card.played_ns + soonest_ns:
            return False
        # The doubt is brief on an own pile, and saves the next seat from being told it is out of turn.
        if (
            len(self.piles) > 1
            and (trail.plain_glimpses > 1 or trail.flew)
            and not card.is_settling(trail.first.at_ns)
        ):
            return True
        # With no twins in the pack, it may be the card's like, with a suit that was misread.
        unlike_it = self._twins or trail.moved or card.by_suit(trail) > 0
        came = trail.plainly_flew or (trail.looks_new and unlike_it)
        return came and self._odds_against(card, trail) > NEARLY_A_TWIN
