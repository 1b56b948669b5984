"""Ways in which a game ends. Each sets the table's result if its condition is met."""

from collections.abc import Sequence

from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.table import Result, Table
from referee.core.words import cards, named, names

CLOCK_S = 300
"""A clock finish, unless the table sets its own time."""


def last_one_in(table: Table) -> None:
    if len(table.seats) == 1:
        winner = table.seats[0]
        table.give([MIDDLE], winner)
        table.result = Result((winner,), f"{named(winner)} is the last one in, and wins.")


def cardless_are_out(table: Table, settled: Sequence[str], _: HouseRules) -> None:
    if set(settled) >= set(table.seats):
        table.result = Result(
            table.seats, f"{names(table.seats)} ran out together, and share the win."
        )
        return
    for seat in settled:
        table.knock_out(seat)
    last_one_in(table)


def on_cards_held(table: Table, *, fewest_wins: bool) -> None:
    best = (min if fewest_wins else max)(table.held(seat) for seat in table.seats)
    winners = tuple(seat for seat in table.seats if table.held(seat) == best)
    verb = "wins" if len(winners) == 1 else "share the win"
    table.result = Result(winners, f"Time is up: {names(winners)} {verb}, with {cards(best)}.")


def draw(table: Table) -> None:
    table.result = Result((), "Nobody has a card to play and no snap has come, so it is a draw.")
