"""Slapjack: the first hand on a jack takes the pile."""

from referee.core.house_rules import HouseRules
from referee.core.table import Table
from referee.rules import endings, forfeits, matches
from referee.rules.game import Game


def _after_a_jack(table: Table, winner: str, match_turn: int | None, _: HouseRules) -> None:
    for seat, out_turn in table.last_cards.ran_out.items():
        if seat != winner and match_turn is not None and out_turn < match_turn:
            table.put_out(seat)
    table.rota.pass_on_from(winner)


SLAPJACK = Game(
    name="slapjack",
    title="Slapjack",
    patterns=lambda _: [matches.jack],
    on_false=forfeits.card_to_last_player,
    settings=("claim", "flinches"),
    after_taking=_after_a_jack,
    after_settling=lambda table, _settled, _rules: endings.last_one_in(table),
)
