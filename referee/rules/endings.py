"""Ways in which a game ends. Each declares the table's result if its condition is met."""

from collections.abc import Sequence

from referee.core.facts import EndedBy, Result
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.table import Table

CLOCK_S = 300
"""A clock finish, unless the table sets its own time."""


def last_one_in(table: Table) -> None:
    if len(table.seats) == 1 and table.tally.finished:
        table.declare(Result(table.tally.finished, EndedBy.LAST_LEFT))
    elif len(table.seats) == 1:
        table.give([MIDDLE], table.seats[0])
        table.declare(Result(table.seats, EndedBy.LAST_ONE_IN))


def cardless_are_out(table: Table, settled: Sequence[str], _: HouseRules) -> None:
    if len(table.seats) > 1 and set(settled) >= set(table.seats):
        table.declare(Result(table.seats, EndedBy.OUT_TOGETHER))
        return
    for seat in settled:
        if len(table.seats) > 1:
            table.put_out(seat)
    last_one_in(table)


def on_cards_held(table: Table, *, fewest_wins: bool) -> None:
    best = (min if fewest_wins else max)(table.held(seat) for seat in table.seats)
    winners = tuple(seat for seat in table.seats if table.held(seat) == best)
    table.declare(Result(table.tally.finished or winners, EndedBy.TIME))


def draw(table: Table) -> None:
    table.declare(Result((), EndedBy.DRAW))


def on_points(table: Table, by: EndedBy, *, fewest_wins: bool) -> None:
    points = {seat: table.tally.points[seat] for seat in table.seats}
    best = (min if fewest_wins else max)(points.values())
    table.declare(Result(tuple(seat for seat in points if points[seat] == best), by))
