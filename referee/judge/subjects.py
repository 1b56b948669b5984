"""Names what a correction is about, so that one which comes too late can be refused."""

from referee.core.inputs import Answer, Correction, Undo
from referee.core.table import Table
from referee.judge.judging import Case


def the_verdict(cases: tuple[Case, ...]) -> str:
    if not cases:
        return "none"
    return f"{cases[-1].evidence.case_ns}/{cases[-1].before.now_ns}/{cases[-1].unanswered:d}"


def the_cards(cases: tuple[Case, ...], table: Table) -> str:
    counts = (*table.stacks.values(), *map(len, table.piles.values()))
    return "/".join([the_verdict(cases), *map(str, (table.history.turn_number, *counts))])


def is_stale(correction: Correction, cases: tuple[Case, ...], table: Table) -> bool:
    """A verdict can still be undone or answered after more cards have been played."""
    now = the_verdict(cases) if isinstance(correction, Undo | Answer) else the_cards(cases, table)
    return correction.about not in ("", now)
