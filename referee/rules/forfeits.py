"""What a mistake or a tie costs. Each part moves the cards, and says what it did."""

from referee.core.facts import AfterATie, Cost, Forfeit
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.rulings import Match
from referee.core.table import Card, Table


def pile_to_pool(table: Table, seat: str, _: HouseRules) -> Cost:
    if count := len(table.piles[seat]):
        table.to_pool([seat])
        return Cost(Forfeit.PILE_TO_POOL, count)
    if not table.stacks[seat]:
        return Cost(Forfeit.NO_CARD)
    table.ledger.lay(Card(None, table.now_ns, seat), MIDDLE)
    return Cost(Forfeit.CARD_TO_POOL, 1)


def card_under_pile(table: Table, seat: str, _: HouseRules) -> Cost:
    if not table.stacks[seat]:
        table.put_out(seat)
        return Cost(Forfeit.NO_CARD)
    table.ledger.bury(seat)
    return Cost(Forfeit.CARD_UNDER_PILE, 1)


def card_to_last_player(table: Table, seat: str, _: HouseRules) -> Cost:
    if not table.stacks[seat]:
        table.put_out(seat)
        return Cost(Forfeit.NO_CARD)
    owed = table.piles[MIDDLE][-1].by if table.piles[MIDDLE] else seat
    if owed == seat or owed not in table.seats:
        return Cost(Forfeit.NOBODY_TO_PAY)
    table.ledger.pay(seat, owed)
    return Cost(Forfeit.CARD_TO_PLAYER, 1, owed)


def piles_to_pool(table: Table, match: Match) -> AfterATie:
    table.to_pool(match.piles)
    return AfterATie.POOL


def pile_stays(_table: Table, _match: Match) -> AfterATie:
    return AfterATie.PILE_STAYS
