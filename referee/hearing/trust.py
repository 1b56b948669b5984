"""Decides which calls of a count the judge should be told, and when the room is too noisy.

A due call can only confirm the box's own count, so it always passes. Any other puts that count in
doubt, which is worse than not listening if it was only misheard. So it passes only if it carries on
from the call before, as a real miscount does and stray words do not, or if it was heard clearly, with
its card, while nobody was talking.

Its thresholds are set in simulated rooms, and are untried in a real one.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from referee.core.cards import RANK_OF_WORD, Rank
from referee.core.inputs import Call
from referee.core.units import ms, seconds

WITH_ITS_CARD_NS, NEAR_ITS_CARD_NS = ms(250), ms(900)
"""Calls mostly start within 200 ms of their card. Beyond the first, one may well be talk."""
TURN_NS = range(ms(300), seconds(2))
"""From the quickest to a slow one."""
TALK_LASTS_NS = seconds(6)
"""Whoever talked this lately may be talking still, too softly to be made out."""
REMEMBERED_CARDS, NOISY_FROM, QUIET_FROM = 20, 6, 1
"""Cards with talk around them. Misheard calls look like talk at about one card in twenty."""


@dataclass
class _Card:
    call: Rank
    at_ns: int
    talked_over: bool = False


class Trust:
    def __init__(self, count: Sequence[Rank]) -> None:
        self._after = dict(zip(count, [*count[1:], count[0]], strict=True))
        self._cards: deque[_Card] = deque(maxlen=REMEMBERED_CARDS)
        self._said: deque[tuple[Rank, int]] = deque(maxlen=3)
        self._talk_ns: int | None = None
        self.too_noisy = False

    def expect(self, word: str, at_ns: int) -> None:
        self._cards.append(_Card(RANK_OF_WORD[word], at_ns))
        talked_over = sum(card.talked_over for card in self._cards)
        self.too_noisy = talked_over > QUIET_FROM if self.too_noisy else talked_over >= NOISY_FROM

    def _card_at(self, at_ns: int) -> _Card | None:
        card = min(self._cards, key=lambda card: abs(card.at_ns - at_ns), default=None)
        return card if card and abs(card.at_ns - at_ns) < NEAR_ITS_CARD_NS else None

    def note_talk(self, at_ns: int) -> None:
        """Talk while a pile is picked up spoils no card."""
        self._talk_ns = at_ns
        if card := self._card_at(at_ns):
            card.talked_over = True

    def _carries_on(self, said: Rank, at_ns: int) -> bool:
        """From a call that was heard, or, as a cardless player's does, from the last card's."""
        if any(rank is said and at_ns - was_ns < TURN_NS.stop for rank, was_ns in self._said):
            return False  # A ragged chant can be heard twice.
        earlier = [*self._said, *((card.call, card.at_ns) for card in list(self._cards)[-1:])]
        return any(
            self._after[rank] is said and at_ns - was_ns in TURN_NS for rank, was_ns in earlier
        )

    def passes(self, call: Call, *, clear: bool) -> bool:
        said, at_ns, card = RANK_OF_WORD[call.word], call.at_ns, self._card_at(call.at_ns)
        in_the_count = (card and card.call is said) or self._carries_on(said, at_ns)
        self._said.append((said, at_ns))
        if in_the_count:
            return True
        talking = self._talk_ns is not None and at_ns < self._talk_ns + TALK_LASTS_NS
        with_its_card = card is not None and abs(card.at_ns - at_ns) < WITH_ITS_CARD_NS
        if not (clear and with_its_card):
            self.note_talk(at_ns)
        return clear and (with_its_card or card is None) and not (talking or self.too_noisy)
