"""What a mistake or a tie costs. Each part moves the cards and returns the end of a sentence."""

from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.table import Card, Table
from referee.core.words import cards, named
from referee.rules.matches import Match


def pile_to_pool(table: Table, seat: str, _: HouseRules) -> str:
    if count := len(table.piles[seat]):
        table.to_pool([seat])
        return f"puts their pile of {cards(count)} on the pool"
    if not table.stacks[seat]:
        return "has no card to pay"
    table.stacks[seat] -= 1
    table.piles[MIDDLE] += (Card(None, table.now_ns, seat),)
    return "turns 1 card onto the pool"


def card_under_pile(table: Table, seat: str, _: HouseRules) -> str:
    if not table.stacks[seat]:
        table.knock_out(seat)
        return "has no card to pay"
    table.stacks[seat] -= 1
    table.buried += 1
    return "puts 1 card under the pile"


def card_to_last_player(table: Table, seat: str, _: HouseRules) -> str:
    if not table.stacks[seat]:
        table.knock_out(seat)
        return "has no card to pay"
    owed = table.piles[MIDDLE][-1].by if table.piles[MIDDLE] else seat
    if owed == seat or owed not in table.seats:
        return "has nobody to pay"
    table.stacks[seat] -= 1
    table.stacks[owed] += 1
    return f"gives 1 card to {named(owed)}"


def piles_to_pool(table: Table, match: Match) -> str:
    table.to_pool(match.piles)
    return "the matching piles go on the pool"


def pile_stays(_table: Table, _match: Match) -> str:
    return "the pile stays"
