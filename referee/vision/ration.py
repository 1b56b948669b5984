"""Decides which frames the tracker looks at. What changed in one that it skips is seen in the next.

A flurry of hands, which would cost any computer too much, can put a look off. So can a queue of frames,
which shows that this one is not keeping up. On own piles, so can the lull in which a hand leaves its
card, and a glance that shows no sign of a face.
"""

from collections.abc import Callable

from referee.core.units import FRAME_NS, ms
from referee.vision.layout import Frame
from referee.vision.overhead import Box

READING_PX, CHEAPEST_LOOK_PX = 14_000, 17_000
"""Work is counted in the pixels that the table's network gets through in the same time."""
RATION_PX, MOST_SAVED_PX = 24_000, 90_000
"""For each thirtieth of a second. Much less loses cards in rapid play."""
WAITING_FOR_A_SKIP, WITH_A_CARD_COMING = 2, 5
"""For every so many frames in the queue, one more is skipped between looks."""
MOST_SKIPPED = 2
"""A flight lasts about seven frames, and must be seen in two."""
MOST_SKIPPED_FOR_HANDS = 6
"""While they are off the cards. The table's memory must still be kept up."""
LULL_ENDS_NS, LULL_SHARE = ms(450), 0.7
"""A lull starts when a card is reported, and ends this long after its reveal, or after a share of the last
turn if that is sooner. Two frames in three of a lull are skipped unseen."""


class Ration:
    def __init__(self, *, one_pile: bool) -> None:
        """The whole view of one pile is cheap, so it is rationed only while frames wait."""
        self._one_pile = one_pile
        self._saved_px, self._skipped = MOST_SAVED_PX, MOST_SKIPPED_FOR_HANDS
        self._revealed_ns: int | None = None
        self.lull_ns = range(0)

    def note_a_flip(self, reveal_ns: int, now_ns: int) -> None:
        if self._revealed_ns is not None and not self._one_pile:
            lasts_ns = min(LULL_ENDS_NS, round(LULL_SHARE * (reveal_ns - self._revealed_ns)))
            self.lull_ns = range(now_ns + 1, reveal_ns + lasts_ns)
        self._revealed_ns = reveal_ns

    def allows_a_look(
        self, frame: Frame, gap_ns: int, *, card_coming: bool, only_hands_move: Callable[[], bool]
    ) -> bool:
        """``gap_ns`` is the time since the frame before. ``only_hands_move`` costs a glance."""
        self._saved_px = min(MOST_SAVED_PX, self._saved_px + RATION_PX * gap_ns // FRAME_NS)
        if self._one_pile and not frame.waiting:
            self._saved_px = max(self._saved_px, RATION_PX)
        to_skip = frame.waiting // (WITH_A_CARD_COMING if card_coming else WAITING_FOR_A_SKIP)
        if frame.at_ns in self.lull_ns and not card_coming:
            to_skip = MOST_SKIPPED
        self._skipped += max(0, round(gap_ns / FRAME_NS) - 1)
        allowed = self._saved_px > 0 and self._skipped >= min(to_skip, MOST_SKIPPED)
        most_for_hands = 1 if card_coming else MOST_SKIPPED_FOR_HANDS
        if allowed and not self._one_pile and self._skipped < most_for_hands:
            allowed = not only_hands_move()
        self._skipped = 0 if allowed else self._skipped + 1
        return allowed

    def pay_for_a_look(self, box: Box) -> None:
        self._saved_px -= max(CHEAPEST_LOOK_PX, box.area_px)

    def pay_for_a_reading(self) -> None:
        self._saved_px -= READING_PX

    def pay_for_a_closer_look(self) -> None:
        self._saved_px -= CHEAPEST_LOOK_PX + READING_PX
