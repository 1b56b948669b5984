"""Irish Snap: count Ace to King onto one pile, and the last hand on a snap picks it up."""

from collections.abc import Sequence

from referee.core.facts import Cost, EndedBy, Forfeit, Result
from referee.core.house_rules import Ending, HouseRules, Restart
from referee.core.inputs import MIDDLE
from referee.core.table import Table
from referee.rules import matches
from referee.rules.endings import CLOCK_S, last_one_in
from referee.rules.game import Game


def patterns(rules: HouseRules) -> list[matches.Test]:
    chosen: dict[matches.Test, bool] = {
        matches.on_its_call: True,
        matches.pair: rules.pairs,
        matches.special_card: bool(rules.always),
        matches.sandwich: rules.sandwich,
        matches.top_bottom: rules.top_bottom,
        matches.tens: rules.tens,
        matches.run: rules.run,
        matches.marriage: rules.marriage,
    }
    return [pattern for pattern, on in chosen.items() if on]


def ending_of(rules: HouseRules) -> Ending:
    return rules.ending or (Ending.CLOCK if rules.clock_s else Ending.FIRST_OUT)


def _after_collecting(table: Table, seat: str, match_turn: int | None, rules: HouseRules) -> None:
    table.rota.pass_to(table.rota.after(seat) if rules.restart is Restart.NEXT else seat)
    if ending_of(rules) is Ending.PLAY_TO_END and table.ledger.holds_the_pack(seat):
        others = tuple(other for other in table.seats if other != seat)
        table.declare(Result(others, EndedBy.LOSER_HAS_THE_PACK))
    if ending_of(rules) is Ending.ONE_MORE_SNAP and match_turn is not None:
        for other, out_turn in table.last_cards.ran_out.items():
            if other != seat and out_turn < match_turn:
                table.declare(Result((other,), EndedBy.ONE_MORE_SNAP))
                return


def _collects(table: Table, seat: str, rules: HouseRules) -> Cost:
    count = table.give([MIDDLE], seat)
    _after_collecting(table, seat, None, rules)
    return Cost(Forfeit.PICKS_UP, count)


def _after_running_out(table: Table, settled: Sequence[str], rules: HouseRules) -> None:
    if settled and ending_of(rules) is Ending.FIRST_OUT:
        table.declare(Result((settled[0],), EndedBy.FIRST_OUT))
    if ending_of(rules) is not Ending.LAST_LEFT:
        return
    for seat in settled:
        if len(table.seats) > 1:
            table.finish(seat)
    last_one_in(table)


IRISH = Game(
    name="irish",
    title="Irish Snap",
    patterns=patterns,
    on_false=_collects,
    last_collects=True,
    counted=True,
    settings=(
        *("ending", "always", "pairs", "restart", "sandwich", "top-bottom"),
        *("tens", "run", "marriage", "reverse", "silent", "strict", "claim", "flinches"),
    ),
    clock_s=lambda rules: rules.clock_s or (CLOCK_S if ending_of(rules) is Ending.CLOCK else None),
    offers_clock=lambda rules: ending_of(rules) is Ending.PLAY_TO_END,
    after_taking=_after_collecting,
    after_settling=_after_running_out,
)
