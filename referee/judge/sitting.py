"""The judge's working state while it handles one input."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from referee.core.house_rules import ClaimBy, HouseRules
from referee.core.inputs import Press
from referee.core.setup import Setup
from referee.core.table import Result, Table
from referee.core.verdicts import Evidence, Outcome, Verdict
from referee.judge.timeline import Timeline
from referee.rules.game import Game
from referee.rules.matches import Match

UNDO_DEPTH = 20


@dataclass(frozen=True)
class Race:
    presses: tuple[Press, ...]
    """Each seat's first, in order after handicaps. A shout that could not be placed has no seat."""
    handicapped_ns: tuple[int, ...]
    opened_ns: int
    closed_ns: int
    tie_ns: int
    spoken: bool = False

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(press.seat for press in self.presses if press.seat)


class Act(Enum):
    RULE_ON_RACE = auto()
    TAKE = auto()
    PAY = auto()
    FINISH = auto()
    CARRY_ON = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Choice:
    """What the referee will do if the table gives a certain answer."""

    meaning: str
    act: Act
    seat: str = ""
    piles: tuple[str, ...] = ()
    match: Match | None = None
    result: Result | None = None


@dataclass(frozen=True)
class Case:
    """A verdict as the table may reopen it."""

    before: Table
    """Before its first press: where undo goes back to."""
    at_close: Table
    """With the cards laid during the race, and nothing moved yet: where an overrule starts."""
    choices: Mapping[str, Choice]
    race: Race | None = None
    evidence: Evidence = field(default_factory=Evidence)
    unanswered: bool = False


@dataclass
class Sitting:
    setup: Setup
    game: Game
    before: Table
    """The table as the last input left it. Never changed."""
    table: Table
    timeline: Timeline
    cases: tuple[Case, ...]
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def rules(self) -> HouseRules:
        return self.setup.rules

    @property
    def counting_aloud(self) -> bool:
        return self.game.counted and not self.rules.silent

    @property
    def claim_by(self) -> ClaimBy:
        return ClaimBy.BUTTON if self.table.deaf else self.game.claim_by(self.rules)

    def reach(self, at_ns: int) -> None:
        self.table.now_ns = max(self.table.now_ns, at_ns)

    def announce(self, outcome: Outcome, reason: str, **details: Any) -> None:
        table = self.table
        self.verdicts.append(
            Verdict(outcome, reason, table.now_ns, table.cards, table.middle, **details)
        )

    def open_case(
        self,
        choices: Mapping[str, Choice],
        race: Race | None = None,
        evidence: Evidence | None = None,
    ) -> None:
        """Remember how things stand before a verdict moves any cards."""
        case = Case(self.before, self.table.copy(), choices, race, evidence or Evidence())
        self.cases = (*self.cases[1 - UNDO_DEPTH :], case)

    def ask(self, topic: str, question: str, seats: tuple[str, ...] = ()) -> None:
        """Put the newest case to the table. No card moves until it answers."""
        case = replace(self.cases[-1], unanswered=True)
        self.cases = (*self.cases[:-1], case)
        self.table.asking = True
        self.announce(
            Outcome.UNSURE,
            question,
            topic=topic,
            seats=seats,
            order=case.race.order if case.race else (),
            choices={answer: choice.meaning for answer, choice in case.choices.items()},
            evidence=case.evidence,
        )
