"""What really happened in a race, and the tally of verdicts that did and did not say so."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.core.facts import Outcome
from referee.core.rulings import NO_SNAP, WAS_SNAP
from referee.wording.verdicts import Verdict


@dataclass
class Truth:
    outcome: Outcome
    seats: list[str]
    piles: list[str]
    by_ns: int
    scored: bool = False

    def is_told_by(self, verdict: Verdict) -> bool:
        if verdict.outcome is Outcome.ORDER:
            return self.outcome is Outcome.FALSE_SNAP or set(verdict.seats) <= set(self.seats)
        if verdict.outcome is Outcome.TIE:
            return self.outcome is Outcome.TIE and set(verdict.seats) == set(self.seats)
        return verdict.outcome is self.outcome and verdict.player in self.seats

    def answers(self, question: Verdict) -> list[str]:
        """What an honest table would answer, the best first."""
        if self.outcome is Outcome.FALSE_SNAP:
            return [NO_SNAP]
        read_as = {card.rank for card in question.evidence.cards if card.pile in self.piles}
        with_a_doubtful_card = question.topic == "which-pile" and (
            None in read_as or len(read_as) > 1
        )
        return [*(self.piles if with_a_doubtful_card else ()), WAS_SNAP, *self.seats]


@dataclass
class Score:
    races: int = 0
    agreed: int = 0
    unsure: int = 0
    unsure_endings: int = 0
    """Those of the unsure that were no race, but the question of who had won the game."""
    wrong: int = 0
    """Counts a game given to the wrong winner, and the next three."""
    unruled: int = 0
    """Races that got no verdict at all."""
    sent_back: int = 0
    """Cards that were played in turn, and that the referee said to take back."""
    drifts: int = 0
    """Times that the referee's card counts were wrong, and it had no doubt of them."""
    recounts: int = 0
    """Times that the players had to give it their counts, for a drift or because it was in doubt."""
    mistakes: list[str] = field(default_factory=list)

    def mark(self, verdict: Verdict | None, truth: Truth | None) -> None:
        self.races += 1
        if verdict and verdict.outcome is Outcome.UNSURE:
            self.unsure += 1
            self.unsure_endings += verdict.topic == "game-over"
        elif verdict and truth and truth.is_told_by(verdict):
            self.agreed += 1
        else:
            self.wrong += 1
            self.unruled += verdict is None
            self.mistakes.append(f"{verdict} where the truth was {truth}")
        if truth:
            truth.scored = True

    def mark_a_card_sent_back(self, verdict: Verdict) -> None:
        self.wrong += 1
        self.sent_back += 1
        self.mistakes.append(f"{verdict} where the card was in turn")

    def mark_a_drift(self, ledger: Mapping[str, int], real: Mapping[str, int]) -> None:
        self.wrong += 1
        self.drifts += 1
        self.mistakes.append(f"The referee counted {ledger} where the players held {real}")
