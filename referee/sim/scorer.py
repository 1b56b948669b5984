"""Marks a referee against what the simulated players really did. It draws no random numbers."""

from collections.abc import Callable, Collection, Mapping

from referee.core.facts import Outcome
from referee.core.house_rules import ClaimBy
from referee.core.table import Table
from referee.core.units import ms
from referee.sim.real_cards import RealCards
from referee.sim.score import Score, Truth
from referee.wording.verdicts import Verdict


class Scorer:
    """Nothing is marked while there are visitors, because nobody knows when they really pressed."""

    def __init__(
        self, real: RealCards, shown: Callable[[], Table], visitors: Collection[str]
    ) -> None:
        self._real, self._shown, self._visitors = real, shown, visitors
        self.score = Score()
        self._last_card_ns: dict[str, int] = {}
        self._was_blind = False

    def note_a_card(self, seat: str, at_ns: int) -> None:
        self._last_card_ns[seat] = at_ns

    def note_blindness(self, awaited: Truth | None) -> None:
        """A spell without the camera is remembered for as long as a verdict is awaited."""
        self._was_blind = self._shown().senses.blind or (self._was_blind and awaited is not None)

    def deciding_seats(self, claims_ns: Mapping[str, int]) -> list[str]:
        """The first or the last to claim, after handicaps, and any who tie with them."""
        game, rules = self._real.game, self._real.setup.rules
        handicaps_ms = dict(rules.handicap_ms)
        fair_ns = {seat: each - ms(handicaps_ms.get(seat, 0)) for seat, each in claims_ns.items()}
        by_voice = game.claim_by(rules) is ClaimBy.VOICE
        tie_ms = rules.voice_tie_ms if by_voice else rules.tie_ms or game.tie_ms
        tie_ns = 1 if rules.claim is ClaimBy.HANDS else ms(tie_ms)
        deciding_ns = (max if game.last_collects else min)(fair_ns.values(), default=0)
        return [seat for seat, each in fair_ns.items() if abs(each - deciding_ns) < tie_ns]

    def mark(self, verdict: Verdict | None, truth: Truth | None) -> None:
        """A race is marked once. A blind referee need not say that a challenge was won."""
        excused = verdict is None and truth and truth.outcome is Outcome.TAKES and self._was_blind
        if not (self._visitors or excused or (truth and truth.scored)):
            self.score.mark(verdict, truth)

    def mark_a_take_back(self, verdict: Verdict) -> None:
        """These players keep to their turns, so a card can only be too late for the clock."""
        if not (self._visitors or self._shown().clock.is_up(verdict.at_ns)):
            self.score.mark_a_card_sent_back(verdict)

    def mark_the_counts(self, but_for: Collection[str] = ()) -> bool:
        """Marks a ledger that is wrong without knowing it. True if it is both right and sure."""
        table = self._shown()
        ledger = table.ledger
        seats = [seat for seat in self._real.stacks if seat not in but_for]
        counted, held = (
            {seat: whose.held(seat) for seat in seats} for whose in (ledger, self._real)
        )
        drifted = {seat for seat in seats if counted[seat] != held[seat]} - ledger.roughly_counted
        if drifted and not (ledger.doubted or table.senses.blind or self._visitors):
            self.score.mark_a_drift(counted, held)
        return counted == held and not ledger.doubted

    def mark_the_last_counts(self, ending: Verdict) -> None:
        """Leaves out the last one in, who is also given the middle, and any who played too late."""
        last_one_in = ending.winners if len(self._shown().seats) == 1 else ()
        too_late = (seat for seat, at_ns in self._last_card_ns.items() if at_ns > ending.at_ns)
        self.mark_the_counts(but_for=(*last_one_in, *too_late))
