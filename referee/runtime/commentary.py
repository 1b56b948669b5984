"""The life in what the box says: "Snap!", other ways to put a verdict, and remarks.

A remark is short, comes last, and is cut off by the next card. It never depends on whether the cards
match just now, and it is never about how badly anyone is doing.
"""

from collections.abc import Mapping, Sequence
from random import Random

from referee.core import facts
from referee.core.facts import How
from referee.core.rulings import Ruling
from referee.core.table import Table
from referee.core.units import in_ms
from referee.home.settings import Talk
from referee.journal.records import QUICKEST_HUMAN_MS
from referee.wording import speech
from referee.wording.phrases import Say, ToSeat

CLOSE_MS = 12
RACES_BEFORE_A_RECORD, RACES_BETWEEN_REMARKS = 5, 2
RUNS = {3: Say.THREE_RUNNING, 5: Say.ON_A_ROLL}
NEARLY_OUT = 4
"""With so few cards, winning a pile is a comeback."""
BY_A_RACE = (How.FIRST, How.SHOUTED_FIRST, How.LAST, How.NEVER_SLAPPED)
OTHER_WAYS = {
    False: (ToSeat.PILE_IS_YOURS, ToSeat.TO_PICK_UP),
    True: (ToSeat.GETS_THEM, ToSeat.WELL_SPOTTED),
}
"""By whether the cards are a prize."""


class Commentary:
    """It lasts the whole evening, as records do."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._fastest_ms, self._timed_races = float("inf"), 0
        self._run, self._unremarked = ("", 0), RACES_BETWEEN_REMARKS
        self._last_way = -1

    def new_game(self) -> None:
        self._run = ("", 0)

    def _one_of(self, ways: Sequence[str]) -> str:
        """Never the same as last time."""
        self._last_way = self._rng.choice([n for n in range(len(ways)) if n != self._last_way])
        return ways[self._last_way]

    def _is_a_record(self, ruling: Ruling) -> bool:
        evidence = ruling.evidence
        if evidence.reveal_ns is None or evidence.slap_off or not evidence.presses_ns:
            return False
        took_ms = in_ms(min(evidence.presses_ns.values()) - evidence.reveal_ns)
        if not QUICKEST_HUMAN_MS <= took_ms < self._fastest_ms:
            self._timed_races += 1
            return False
        self._fastest_ms, self._timed_races = took_ms, self._timed_races + 1
        return self._timed_races > RACES_BEFORE_A_RECORD

    def _remark_on_a_race(self, ruling: Ruling, seat: str, *, won: bool) -> list[str]:
        presses_ns = ruling.evidence.presses_ns
        self._run = (seat, 1 + self._run[1] * (self._run[0] == seat))
        self._unremarked += 1
        taken = ruling.fact.count or 0 if isinstance(ruling.fact, facts.Snap) else 0
        if self._is_a_record(ruling):
            remark = [ToSeat.NAME.of(min(presses_ns, key=presses_ns.__getitem__)), Say.FASTEST]
        elif won and self._run[1] in RUNS:
            remark = [RUNS[self._run[1]]]
        elif won and _is_a_comeback(seat, taken, ruling.cards, ruling.points):
            remark = [ToSeat.COMEBACK.of(seat)]
        elif (ruling.margin_ms or CLOSE_MS) < CLOSE_MS and self._unremarked > RACES_BETWEEN_REMARKS:
            remark = [self._rng.choice((Say.SO_CLOSE, Say.BY_A_WHISKER))]
        else:
            return []
        self._unremarked = 0
        return remark

    def on(self, ruling: Ruling, talk: Talk) -> tuple[list[str], list[str]]:
        """What must be said, and a remark that may follow."""
        phrases, fact, seat = speech.announcement(ruling), ruling.fact, ruling.player or ""
        if talk == "quiet" or ruling.replaces:
            return phrases, []
        if isinstance(fact, facts.Result) and talk == "lively" and ruling.winners:
            return [Say.FANFARE, *phrases, self._rng.choice((Say.GOOD_GAME, Say.WELL_PLAYED))], []
        if not isinstance(fact, facts.Snap | facts.PressOrder):
            return phrases, []
        seen = isinstance(fact, facts.Snap)
        if talk == "plain":
            return [Say.SNAP] * (seen and fact.how in BY_A_RACE) + phrases, []
        shout = [Say.SNAP] * (fact.how in BY_A_RACE)
        won = not (fact.collects if isinstance(fact, facts.Snap) else fact.last)
        if fact.how is not How.NEVER_SLAPPED:
            ways = [phrases[0], *(each.of(seat) for each in OTHER_WAYS[won])]
            phrases[0] = self._one_of(ways)
        return [*shout, *phrases], self._remark_on_a_race(ruling, seat, won=won)


def _is_a_comeback(
    seat: str, taken: int, cards: Mapping[str, int], points: Mapping[str, int]
) -> bool:
    if points:  # Level again, late in the game.
        best_rival = max(each for other, each in points.items() if other != seat)
        return points[seat] == best_rival >= NEARLY_OUT + 2
    return cards[seat] - taken <= NEARLY_OUT < taken


def on_a_last_card(before: Table, now: Table) -> list[str]:
    """Only where running out is how to win."""
    return [
        ToSeat.LAST_CARD.of(seat)
        for seat in now.seats
        if (before.held(seat), now.held(seat)) == (2, 1)
    ]
