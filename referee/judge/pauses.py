"""Stopping play, and carrying on."""

from referee.core.facts import Resumed, Stoppage, Stopped
from referee.judge import sights, verdicts
from referee.judge.judging import Judging


def pause(judging: Judging, why: Stoppage, seats: tuple[str, ...] = ()) -> None:
    table = judging.table
    # Cards that are being put back stay that way, whatever else stops play meanwhile.
    table.stop(table.pause.why if table.pause and table.pause.why.moves_cards else why)
    judging.announce(Stopped(why), seats=seats)


def hold_for_tidying(judging: Judging) -> None:
    """Cards that are being put back must not be taken for play."""
    table = judging.table
    if (
        judging.setup.watched
        and not (table.over or table.senses.blind)
        and judging.before.moves_to(table)
    ):
        if table.pause:
            table.stop(Stoppage.TIDYING)
        else:
            pause(judging, Stoppage.TIDYING)


def resume(judging: Judging) -> None:
    table = judging.table
    if table.pause is None:
        return
    if table.pause.why.moves_cards or not judging.setup.watched:
        table.loose_ends.tie_up()
    table.resume()
    verdicts.close_play(table)
    due = table.rota.due if judging.game.counted else table.next_player or table.rota.due
    judging.announce(Resumed(), seats=() if table.senses.blind else (due,))
    if table.loose_ends.swept and not (table.asking or table.slap_off):
        sights.ask_who_picked_up(judging)
