"""Whether a pile has been picked up, or is only hidden.

No face showing is not enough. A hand, a sleeve or the back of the next card can hide a whole pile,
and only a hand is sure to be called an arm.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

from collections.abc import Sequence

import numpy as np

from referee.core.inputs import MIDDLE
from referee.core.units import ms
from referee.vision.lying import LyingCard
from referee.vision.overhead import CARD_PX, Cells, share
from referee.vision.scene import CARD_CELLS, Scene

BARE_FOR_NS, SEEMS_BARE_FOR_NS = ms(60), ms(700)
"""The second is for a place that has no faces but is not as it was: a sleeve can pass for a table."""
DRAGGED_AWAY_NS = ms(1500)
"""Gathering a pile and drawing it in takes about a second."""
TABLE_SHOWS = 0.4
"""The share of a card's spot. A hand's shadow can take the rest."""


class PickUpWatch:
    def __init__(self, pile: str, scene: Scene) -> None:
        self._pile, self._scene = pile, scene
        self.bare_since_ns: int | None = None

    def has_gone(self, cards: Sequence[LyingCard], faces: Cells, now_ns: int) -> bool:
        """``faces`` are those in the pile's part of the table, less its scenery."""
        wait_ns = self._wait_to_be_sure_ns(cards, faces, now_ns)
        if wait_ns is None:
            self.bare_since_ns = None
            return False
        if self.bare_since_ns is None:
            self.bare_since_ns = now_ns
        return now_ns - self.bare_since_ns >= wait_ns

    def _was_carried_off(self, top: LyingCard) -> bool:
        """From an own pile: it was followed well away from its place."""
        away_px = abs(top.pose.centre - self._scene.overhead.places[self._pile])
        return self._pile != MIDDLE and top.moved_ns > 0 and away_px > CARD_PX

    def _wait_to_be_sure_ns(
        self, cards: Sequence[LyingCard], faces: Cells, now_ns: int
    ) -> int | None:
        """None while the cards show, or hands may be hiding them."""
        scene, overhead = self._scene, self._scene.overhead
        here = [card for card in cards if overhead.pile_at(card.pose.centre) == self._pile]
        # Where an own pile was put down on its stack, a scrap can go on passing for a face.
        most_left = CARD_CELLS / (3 if self._was_carried_off(cards[-1]) else 6)
        if np.count_nonzero(faces & ~scene.bare) >= most_left or (here and here[-1].in_view):
            return None
        lay = overhead.cells_under(*(card.pose.corners for card in here[-3:]))
        lay |= overhead.spots[self._pile]
        top_lay = overhead.cells_under(*(card.pose.corners for card in here[-1:]))
        if share(scene.faces, top_lay) > 0.5 and scene.shows_ink_in(top_lay):
            return None
        arms = scene.whole_arms()
        table_shows = share(scene.bare & ~arms, top_lay) > TABLE_SHOWS
        if share(arms, lay) >= 0.25 and not table_shows:
            return None
        # A card that was being dragged may last have been seen over a stack, which is never bare.
        dragged = not here or 0 < here[-1].moved_ns > now_ns - DRAGGED_AWAY_NS
        as_it_was = share(scene.bare, lay) >= 0.5 and (table_shows or dragged)
        return BARE_FOR_NS if as_it_was else SEEMS_BARE_FOR_NS
