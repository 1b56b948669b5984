"""Moves the cards for a decision, announces it, and sees whether the game is over."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from referee.core.inputs import MIDDLE
from referee.core.table import PickUp, SlapOff, Table
from referee.core.verdicts import NO, YES, Outcome
from referee.core.words import cards, named, names
from referee.judge import races, turns
from referee.judge.sitting import Act, Choice, Race, Sitting
from referee.rules.matches import Match


def close_play(sitting: Sitting) -> None:
    """Presses are now ignored until the next turn, unless a match is left showing."""
    table = sitting.table
    table.verdict_ns = table.waiting_since_ns = table.now_ns
    last = [turn for turn in table.turns[-1:] if turn.piles == table.piles]
    table.turns = tuple(replace(turn, seat=None, blur_ns=0) for turn in last)
    if not last:
        turns.note_what_shows(sitting, table.now_ns)
    table.extras = tuple(flip for flip in table.extras if flip.pile not in table.pick_ups)
    table.note_cardless()


def end_game(sitting: Sitting, *, confirmed: bool = False) -> None:
    """Announce the table's result, if it has one. A doubted ledger cannot end a game by itself."""
    table, result = sitting.table, sitting.table.result
    if result is None or table.over:
        return
    if table.counts_doubted and not confirmed:
        table.result, table.time_up_ns = None, None
        finish = Choice("Yes, the game is over", Act.FINISH, result=result)
        sitting.open_case({YES: finish, NO: Choice("No, play on", Act.CARRY_ON)})
        sitting.ask(
            "game-over",
            f"I may have lost count of the cards: did {names(result.winners)} win?",
            result.winners,
        )
        return
    table.over = True
    losers = tuple(seat for seat in table.stacks if result.winners and seat not in result.winners)
    winners = tuple(seat for seat in table.stacks if seat in result.winners)
    sitting.announce(Outcome.GAME_OVER, result.reason, winners=winners, losers=losers)


def settle(sitting: Sitting, seats: Sequence[str], were_in: Sequence[str]) -> None:
    """Apply the game's ending to cardless seats whose last cards can bring them nothing more."""
    table = sitting.table
    for seat in seats:
        table.settling_ns.pop(seat, None)
    if table.result is None:
        sitting.game.after_settling(table, seats, sitting.rules)
    table.note_cardless()
    if table.result is None:
        for seat in were_in:
            if seat not in table.seats:
                sitting.announce(
                    Outcome.OUT, f"{named(seat)} has no cards left, and is out.", seats=(seat,)
                )
    end_game(sitting)


def conclude(sitting: Sitting, were_in: Sequence[str]) -> None:
    table = sitting.table
    table.asking, table.slap_off, table.quiet_turns = False, None, 0
    close_play(sitting)
    settle(sitting, list(table.ran_out), were_in)


def _details(sitting: Sitting, race: Race | None) -> dict[str, Any]:
    case = sitting.cases[-1]
    return {"order": race.order if race else (), "evidence": case.evidence}


def hand_over(sitting: Sitting, seat: str, piles: Sequence[str], match_turn: int | None) -> int:
    """Give piles to a seat, with any that were picked up early or turned over since the match."""
    table = sitting.table
    count = table.give([*piles, *(table.swept - set(piles))], seat)
    table.note_cardless()
    sitting.game.after_taking(table, seat, match_turn, sitting.rules)
    return count


def _turn_back(table: Table, match: Match) -> None:
    """A matching pile that was turned over within Grace is still at stake."""
    for pile in match.piles:
        if table.turned_over_ns.get(pile, -1) > match.turn.at_ns:
            table.piles[pile] = match.turn.piles[pile][:1] * table.stacks[pile] + table.piles[pile]
            table.stacks[pile] = 0


def _watch_for_unnamed_piles(table: Table, match: Match, target: str) -> None:
    if not match.piles:
        table.unseen_snap, table.counts_doubted = PickUp(target, table.now_ns), True


def snap(
    sitting: Sitting,
    seat: str,
    match: Match,
    race: Race | None,
    how: str,
    margin_ms: float | None = None,
) -> None:
    table, before = sitting.table, sitting.table.copy()
    _turn_back(table, match)
    count = hand_over(sitting, seat, match.piles, match.turn.number)
    _watch_for_unnamed_piles(table, match, seat)
    verb = "picks up" if sitting.game.last_collects else "takes"
    why = f": {match.why}" if match.sure else ""
    what = cards(count) if match.piles else "the piles that match"
    reason = f"{named(seat)} {how} {verb} {what}{why}."
    sitting.announce(
        Outcome.SNAP,
        reason,
        player=seat,
        margin_ms=margin_ms,
        moves=before.moves_to(table),
        **_details(sitting, race),
    )
    conclude(sitting, before.seats)


def by_margin(margin_ms: float | None) -> str:
    if margin_ms is None:
        return " and"
    return f", by {margin_ms:.0f} ms, and" if margin_ms >= 1 else f", by {margin_ms:.1f} ms, and"


def true_race(sitting: Sitting, race: Race, match: Match) -> None:
    table, game = sitting.table, sitting.game
    seats, margin_ms = races.picked(race, table.seats, last=game.last_collects)
    if len(seats) == 1:
        if game.last_collects:
            how = "slapped last" if seats[0] in race.order else "did not slap"
        else:
            how = "shouted first" if race.spoken else "was first"
        snap(sitting, seats[0], match, race, how + by_margin(margin_ms), margin_ms)
        return
    before = table.copy()
    _turn_back(table, match)
    _watch_for_unnamed_piles(table, match, MIDDLE)
    next_step = (
        game.on_tie(table, match) if game.on_tie else "they have a slap-off: wait for the lamps"
    )
    what = "tied" if seats[0] in race.order else "did not slap"
    sitting.announce(
        Outcome.TIE,
        f"{names(seats)} {what}, so {next_step}.",
        seats=seats,
        margin_ms=margin_ms,
        moves=before.moves_to(table),
        topic="" if game.on_tie else "slap-off",
        **_details(sitting, race),
    )
    if game.on_tie:
        conclude(sitting, before.seats)
    else:
        table.slap_off = SlapOff(seats, table.now_ns, match.turn.number)
        table.asking, table.verdict_ns = False, table.now_ns


def false_snaps(
    sitting: Sitting,
    seats: Sequence[str],
    race: Race | None,
    mistake: str,
    margin_ms: float | None = None,
) -> None:
    table, were_in = sitting.table, sitting.table.seats
    for seat in seats:
        if len(table.seats) == 1:
            break
        before = table.copy()
        cost = sitting.game.on_false(table, seat, sitting.rules)
        sitting.announce(
            Outcome.FALSE_SNAP,
            f"{named(seat)} {mistake}, and {cost}.",
            player=seat,
            margin_ms=margin_ms,
            moves=before.moves_to(table),
            **_details(sitting, race),
        )
    conclude(sitting, were_in)


def takes(sitting: Sitting, seat: str, piles: Sequence[str], why: str) -> None:
    table, before = sitting.table, sitting.table.copy()
    count = hand_over(sitting, seat, piles, None)
    if not count:  # Play went on before the answer came.
        count, table.astray = table.astray, 0
        table.stacks[seat] += count
    for pile in before.swept:
        del table.pick_ups[pile]
    sitting.announce(
        Outcome.TAKES,
        f"{named(seat)} {why}takes {cards(count)}.",
        player=seat,
        moves=before.moves_to(table),
    )
    conclude(sitting, before.seats)


def takers(sitting: Sitting, match: Match | None) -> dict[str, Choice]:
    verb = "picks up" if sitting.game.last_collects else "takes it"
    piles = match.piles if match else (MIDDLE,)
    return {
        seat: Choice(f"{named(seat)} {verb}", Act.TAKE, seat, piles, match)
        for seat in sitting.table.seats
    }
