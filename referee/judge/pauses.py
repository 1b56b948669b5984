"""Stopping play, and carrying on."""

from dataclasses import replace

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


def _hurry_a_won_challenge(judging: Judging) -> None:
    """Only a match on show is worth waiting for. Any other wait invites a card onto the won pile."""
    table, challenge = judging.table, judging.table.challenge
    match_shows = any(judging.game.matches(turn, judging.rules) for turn in table.turns[-1:])
    if challenge and challenge.won_at and not match_shows:
        table.set_challenge(replace(challenge, won_at=table.clock.deadline(table.now_ns)))


def _seat_to_play(judging: Judging) -> str | None:
    """Nobody while a question or the pile has yet to be settled, or if the turn cannot be known."""
    table = judging.table
    if table.senses.blind or table.asking or table.slap_off or table.challenge_is_won:
        return None
    return table.rota.due if judging.game.counted else table.next_player or table.rota.due


def resume(judging: Judging) -> None:
    table = judging.table
    if table.pause is None:
        return
    if table.pause.why.moves_cards or not judging.setup.watched:
        table.loose_ends.tie_up()
    table.resume()
    verdicts.close_play(table)
    _hurry_a_won_challenge(judging)
    due = _seat_to_play(judging)
    still_asking = table.asking.question if table.asking else None
    judging.announce(Resumed(still_asking), seats=(due,) if due else ())
    if table.loose_ends.swept and not (table.asking or table.slap_off):
        sights.ask_who_picked_up(judging)
