"""Irish Snap: count Ace to King onto one pile, and the last hand on a snap picks it up."""

from collections.abc import Sequence

from referee.core.house_rules import Ending, HouseRules, Restart
from referee.core.inputs import MIDDLE
from referee.core.table import Result, Table
from referee.core.words import cards, named
from referee.rules import matches
from referee.rules.endings import CLOCK_S
from referee.rules.game import Game


def patterns(rules: HouseRules) -> list[matches.Pattern]:
    chosen: dict[matches.Pattern, bool] = {
        matches.on_its_call: True,
        matches.pair: rules.pairs,
        matches.special_card: bool(rules.always),
        matches.sandwich: rules.sandwich,
        matches.top_bottom: rules.top_bottom,
        matches.tens: rules.tens,
        matches.run: rules.run,
    }
    return [pattern for pattern, on in chosen.items() if on]


def _ending(rules: HouseRules) -> Ending:
    return rules.ending or (Ending.CLOCK if rules.clock_s else Ending.FIRST_OUT)


def _after_collecting(table: Table, seat: str, match_turn: int | None, rules: HouseRules) -> None:
    table.due = table.after(seat) if rules.restart is Restart.NEXT else seat
    if _ending(rules) is Ending.PLAY_TO_END and table.held(seat) == table.total:
        others = tuple(other for other in table.seats if other != seat)
        table.result = Result(others, f"{named(seat)} has the whole pack, so everyone else wins.")
    if _ending(rules) is Ending.ONE_MORE_SNAP and match_turn is not None:
        for other, out_turn in table.ran_out.items():
            if other != seat and out_turn < match_turn:
                reason = f"{named(other)} got through one more snap with no cards, and wins."
                table.result = Result((other,), reason)
                return


def _collects(table: Table, seat: str, rules: HouseRules) -> str:
    count = table.give([MIDDLE], seat)
    _after_collecting(table, seat, None, rules)
    return f"picks up {cards(count)}"


def _first_out_wins(table: Table, settled: Sequence[str], rules: HouseRules) -> None:
    if settled and _ending(rules) is Ending.FIRST_OUT:
        table.result = Result(
            (settled[0],), f"{named(settled[0])} is out of cards first, and wins."
        )


IRISH = Game(
    name="irish",
    title="Irish Snap",
    patterns=patterns,
    on_false=_collects,
    last_collects=True,
    counted=True,
    settings=(
        *("ending", "always", "pairs", "restart", "sandwich", "top-bottom"),
        *("tens", "run", "reverse", "silent", "strict"),
    ),
    clock_s=lambda rules: rules.clock_s or (CLOCK_S if _ending(rules) is Ending.CLOCK else None),
    offers_clock=lambda rules: _ending(rules) is Ending.PLAY_TO_END,
    after_taking=_after_collecting,
    after_settling=_first_out_wins,
)
