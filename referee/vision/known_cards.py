"""The cards and the unexplained faces on the table, and whether a face is one of those cards.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

from collections.abc import Iterator, Sequence

from referee.core.cards import Kind
from referee.core.units import ms
from referee.vision.lying import LyingCard
from referee.vision.pile import DRAGGED_AWAY_NS, Pile
from referee.vision.scene import Scene
from referee.vision.trail import LANDED_BY_NS, LOST_AFTER_NS, Trail

BY_ITS_BACK, BY_ITS_DEPTH, BY_A_QUIET_PILE = 5.0, 5.0, 2.0
"""Log odds for a new card, in a pack where it may be the twin of one that lies there. No hand has had
time to move the cards of a pile whose top has only just been seen."""


class KnownCards:
    def __init__(self, scene: Scene, names: Sequence[str], *, twins: bool) -> None:
        self._scene, self._twins = scene, twins
        self.piles = {name: Pile(name, scene) for name in names}
        self.trails: list[Trail] = []

    def cards(self) -> list[LyingCard]:
        return [card for pile in self.piles.values() for card in (*pile.picked_up, *pile.cards)]

    def pile_of(self, trail: Trail) -> Pile | None:
        name = self._scene.overhead.pile_at(trail.pose.centre)
        return self.piles[name] if name else None

    def came_in(self, trail: Trail) -> bool:
        """A played card flies towards its pile, or across it. A pile that is dragged off leaves it."""
        pile = self.pile_of(trail)
        if pile is None or not trail.flew:
            return False
        return trail.turned_over or not any(
            card.moved_ns > trail.first.at_ns - ms(300) > card.played_ns for card in self.cards()
        )

    def _could_be_at(self, trail: Trail, now_ns: int) -> Iterator[LyingCard]:
        """The known cards that can have got to where a trail is."""
        here = self.pile_of(trail)
        for pile in self.piles.values():
            if pile is here and trail.at_rest:  # Its top card may only have seemed to go.
                lay_there = (c for c in pile.picked_up[-1:] if c.pose.is_near(trail.pose))
                yield from () if trail.flew else lay_there
            else:
                yield from (c for c in pile.picked_up if now_ns - c.seen_ns < DRAGGED_AWAY_NS)
            if pile is here or pile.may_have_gone_to(trail.first.pose, now_ns):
                yield from pile.cards

    def _known_as(self, trail: Trail, rank: Kind, now_ns: int) -> LyingCard | None:
        odds = {
            card: card.odds_against(trail, twins=self._twins)
            for card in reversed(list(self._could_be_at(trail, now_ns)))
            if card.rank is rank
        }
        likeliest = min(odds, key=odds.__getitem__, default=None)
        if likeliest is None:
            return None
        return likeliest if odds[likeliest] + self._odds_of_a_twin(likeliest, trail) < 0 else None

    def _odds_of_a_twin(self, card: LyingCard, trail: Trail) -> float:
        """The log odds that a face is not this card but its twin, from what went on around it."""
        if not (self._twins and trail.looks_new):
            return 0
        if trail.followed_a_back or any(self._is_the_back_of(each, trail) for each in self.trails):
            return BY_ITS_BACK
        pile = self.pile_of(trail)
        if pile is None or pile.top is None or trail.moved:
            return 0
        # Taking the top card back uncovers only the next, so a deeper one cannot have risen.
        if card in pile.cards[:-2] and not (card.in_view or pile.top.in_view):
            return BY_ITS_DEPTH * (pile.top.seen_ns > trail.first.at_ns - LANDED_BY_NS)
        left_alone = pile.top.seen_ns > trail.first.at_ns - LOST_AFTER_NS
        return BY_A_QUIET_PILE * (left_alone and not trail.from_a_card)

    def _is_the_back_of(self, back: Trail, face: Trail) -> bool:
        """Something unread was brought in just before this face, and was lost as if it turned."""
        shown_ns = next((each for each in face.glimpses if each.plain), face.last).at_ns
        return (
            shown_ns - LANDED_BY_NS < back.last.at_ns < face.last.at_ns
            and not back.sure_readings
            and self.pile_of(back) is self.pile_of(face)
            and (self.came_in(back) or back.is_on_the_way_to(face.pose))
        )
