"""The judge's working state while it handles one input or timer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from referee.core.facts import Fact, Question
from referee.core.house_rules import ClaimBy, HouseRules
from referee.core.inputs import Press, Slap
from referee.core.rulings import Choice, Evidence, Ruling
from referee.core.setup import Setup
from referee.core.table import Asking, Table
from referee.judge.heaps import Pairs
from referee.judge.timeline import Timeline
from referee.rules.game import Game

UNDO_DEPTH = 20
"""More verdicts than anyone could put the cards back for."""


@dataclass(frozen=True)
class Race:
    presses: tuple[Press, ...]
    """Each seat's first, in order after handicaps. A shout that could not be placed has no seat."""
    handicapped_ns: tuple[int, ...]
    opened_ns: int
    closed_ns: int
    tie_ns: int
    spoken: bool = False
    held_down: frozenset[str] = frozenset()
    """Seats that did not press, and could not have for some of the race."""
    heap: Pairs = frozenset()
    """With bare hands, the pairs of seats whose order is known, the earlier first."""
    other_landings: tuple[Slap, ...] = ()
    """Second slaps and darts. They have no place in the order, but the camera may have mistaken them."""

    @property
    def slaps(self) -> list[Slap]:
        """Empty unless it was run with bare hands."""
        return [press for press in self.presses if isinstance(press, Slap)]

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(press.seat for press in self.presses if press.seat)


@dataclass(frozen=True)
class Case:
    """A verdict or a correction, as the table may reopen it."""

    before: Table
    """Before its first press: where undo goes back to."""
    at_close: Table
    """With the cards laid during the race, and nothing moved yet: where an overrule starts."""
    choices: Mapping[str, Choice]
    race: Race | None = None
    evidence: Evidence = field(default_factory=Evidence)
    unanswered: bool = False
    next_call_heard: bool = False
    """The next player called during its race, so their card may be under the slaps."""
    corrects: "Case | None" = None
    """The case that this one overruled, which undo brings back."""
    verdicts: tuple[Ruling, ...] = ()
    """What it decided, for undo to name. There are several where several seats snapped falsely."""


@dataclass
class Judging:
    setup: Setup
    game: Game
    before: Table
    """The table as the last input left it. Never changed."""
    table: Table
    timeline: Timeline
    cases: tuple[Case, ...]
    rulings: list[Ruling] = field(default_factory=list)

    @property
    def rules(self) -> HouseRules:
        return self.setup.rules

    @property
    def counting_aloud(self) -> bool:
        return self.game.counted and not self.rules.silent

    @property
    def claim_by(self) -> ClaimBy:
        """Buttons take over from a sense that is lost."""
        wanted, senses = self.game.claim_by(self.rules), self.table.senses
        lost = senses.blind if wanted is ClaimBy.HANDS else senses.deaf
        return ClaimBy.BUTTON if lost else wanted

    def announce(self, fact: Fact, **details: Any) -> None:
        table = self.table
        points = dict(table.tally.points) if table.by_buttons_alone else {}
        self.rulings.append(
            Ruling(fact, table.now_ns, table.cards, table.ledger.middle, points=points, **details)
        )

    def open_case(
        self,
        choices: Mapping[str, Choice],
        race: Race | None = None,
        evidence: Evidence | None = None,
    ) -> None:
        """Remember how things stand before a verdict moves any cards."""
        evidence = replace(
            evidence or Evidence(), case_ns=race.opened_ns if race else self.table.now_ns
        )
        self.table.ledger.write_off_what_went_early()
        case = Case(self.before, self.table.copy(), choices, race, evidence)
        self.cases = (*self.cases[1 - UNDO_DEPTH :], case)

    def amend_case(self, **changes: Any) -> None:
        self.cases = (*self.cases[:-1], replace(self.cases[-1], **changes))

    def give_verdict(self, fact: Fact, **details: Any) -> None:
        """Announce what the newest case decides."""
        self.announce(fact, **details)
        self.amend_case(verdicts=(*self.cases[-1].verdicts, self.rulings[-1]))

    def ask(self, question: Question, seats: tuple[str, ...] = ()) -> None:
        """Put the newest case to the table. No card moves until it answers."""
        self.amend_case(unanswered=True)
        case = self.cases[-1]
        self.table.enter(Asking(question))
        self.announce(
            question,
            seats=seats or question.about,
            order=case.race.order if case.race else (),
            choices=case.choices,
            evidence=case.evidence,
        )
