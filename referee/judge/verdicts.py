"""Moves the cards for a decision, announces it, and sees whether the game is over."""

from collections.abc import Sequence
from typing import Any

from referee.core.facts import (
    AfterATie,
    Caution,
    Cost,
    Doubt,
    EndedBy,
    FalseSnap,
    Forfeit,
    How,
    Mistake,
    Out,
    PressOrder,
    Question,
    Snap,
    Takes,
    Tie,
    Warned,
)
from referee.core.inputs import MIDDLE
from referee.core.rulings import NO, NO_SNAP, PLAY_ON_CHOICE, YES, Choice, Match, Means
from referee.core.table import Over, PickUp, Playing, SlapOff, Table
from referee.core.units import ms
from referee.judge import heaps, races
from referee.judge.judging import Judging, Race
from referee.rules import endings


def close_play(table: Table) -> None:
    """Presses are now ignored until the next turn, unless a match is left showing."""
    table.history.close(table.piles, table.now_ns)
    table.loose_ends.get_back_in_touch()
    table.loose_ends.drop_extras(*table.loose_ends.pick_ups)
    table.note_cardless()


def end_game(judging: Judging, *, confirmed: bool = False) -> None:
    """Announce the table's result, if it has one. A doubted ledger cannot end a game by itself."""
    table, result = judging.table, judging.table.result
    if result is None or table.over:
        return
    if table.ledger.doubted and not (confirmed or table.by_buttons_alone):
        table.declare(None)
        table.clock.finish_at(None)
        judging.open_case(
            {YES: Choice(Means.GAME_IS_OVER, result=result), NO: Choice(Means.GAME_GOES_ON)}
        )
        judging.ask(Question(Doubt.GAME_OVER, result.winners))
        return
    table.enter(Over())
    losers = tuple(seat for seat in table.stacks if result.winners and seat not in result.winners)
    winners = tuple(seat for seat in table.stacks if seat in result.winners)
    judging.announce(result, winners=winners, losers=losers)


def settle(judging: Judging, seats: Sequence[str], were_in: Sequence[str]) -> None:
    """Apply the game's ending to cardless seats whose last cards can bring them nothing more."""
    table = judging.table
    table.last_cards.settled(seats)
    if table.result is None:
        judging.game.after_settling(table, seats, judging.rules)
    table.note_cardless()
    if table.result is None:
        for seat in were_in:
            if seat not in table.seats:
                judging.announce(Out(), seats=(seat,))
    end_game(judging)


def conclude(judging: Judging, were_in: Sequence[str]) -> None:
    table = judging.table
    table.enter(Playing())
    table.history.end_the_quiet()
    close_play(table)
    if not table.senses.blind:
        settle(judging, list(table.last_cards.ran_out), were_in)
    elif table.by_buttons_alone:
        target = judging.game.points_to_end(judging.rules)
        if target and max(table.tally.points.values()) >= target:
            endings.on_points(table, EndedBy.POINTS, fewest_wins=judging.game.last_collects)
            end_game(judging)


def _details(judging: Judging, race: Race | None, before: Table) -> dict[str, Any]:
    return {
        "order": race.order if race else (),
        "evidence": judging.cases[-1].evidence,
        "moves": before.moves_to(judging.table),
    }


def _hand_over(judging: Judging, seat: str, piles: Sequence[str], match_turn: int | None) -> int:
    """Give piles to a seat, with any that were picked up early or turned over since the match."""
    table = judging.table
    table.rota.put_back_in([seat])  # The table may answer a question after that seat went out.
    swept = table.loose_ends.swept
    count = table.give([*piles, *(swept - set(piles))], seat)
    for pile in swept:
        table.loose_ends.stop_expecting(pile)
    table.note_cardless()
    judging.game.after_taking(table, seat, match_turn, judging.rules)
    return count


def _put_at_stake(table: Table, match: Match, target: str) -> None:
    """A matching pile that was turned over within Grace is still at stake, and so is an unseen one."""
    for pile in match.piles:
        if table.ledger.turned_over_ns.get(pile, -1) > match.turn.at_ns:
            table.ledger.turn_back(pile, match.turn.piles[pile][0])
    if not (match.piles or table.senses.blind):
        table.loose_ends.expect_a_win(PickUp(target, table.now_ns))
        table.ledger.doubt()


def snap(
    judging: Judging,
    seat: str,
    match: Match,
    race: Race | None,
    how: How,
    margin_ms: float | None = None,
) -> None:
    before, last = judging.table.copy(), judging.game.last_collects
    if judging.table.senses.blind and not match.piles:
        judging.table.tally.score(seat)
        fact: Snap | PressOrder = PressOrder(last, how)
    else:
        _put_at_stake(judging.table, match, seat)
        count = _hand_over(judging, seat, match.piles, match.turn.number)
        fact = Snap(how, last, count if match.piles else None, match.pattern)
    details = _details(judging, race, before) | {"seats": (seat,) * isinstance(fact, PressOrder)}
    judging.give_verdict(fact, player=seat, margin_ms=margin_ms, **details)
    conclude(judging, before.seats)


def _ask_whose_hand(judging: Judging, race: Race, match: Match) -> None:
    choices = takers(judging, match) | PLAY_ON_CHOICE
    if first := race.presses[0].seat:
        choices[NO_SNAP] = Choice(Means.SNAPPED_FALSELY, first)
    judging.amend_case(choices=choices)
    last = judging.game.last_collects
    judging.ask(Question(Doubt.WHOSE_HAND_WAS_LAST if last else Doubt.WHOSE_HAND_WAS_FIRST))
    close_play(judging.table)


def true_race(judging: Judging, race: Race, match: Match) -> None:
    table, game = judging.table, judging.game
    seats, margin_ms = races.picked(race, table.seats, last=game.last_collects)
    pressed = seats[0] in race.order
    if race.slaps and not (
        len(seats) == 1
        and heaps.shows_it_was(seats[0], race.slaps, match.turn.seat, last=game.last_collects)
        and races.holds_for_its_other_landings(judging, race, seats[0])
    ):
        _ask_whose_hand(judging, race, match)
        return
    if len(seats) == 1:
        if game.last_collects:
            how = How.LAST if pressed else How.NEVER_SLAPPED
        else:
            how = How.SHOUTED_FIRST if race.spoken else How.FIRST
        snap(judging, seats[0], match, race, how, margin_ms)
        return
    before = table.copy()
    _put_at_stake(table, match, MIDDLE)
    then = game.on_tie(table, match) if game.on_tie else AfterATie.SLAP_OFF
    details = _details(judging, race, before)
    judging.give_verdict(Tie(then, pressed), seats=seats, margin_ms=margin_ms, **details)
    if game.on_tie:
        conclude(judging, before.seats)
    else:
        late_until_ns = 0 if pressed else race.closed_ns + ms(judging.rules.late_slap_ms)
        table.enter(SlapOff(seats, table.now_ns, match.turn.number, late_until_ns))
        table.history.note_a_verdict(table.now_ns)


def _pay(judging: Judging, seat: str) -> Cost:
    table = judging.table
    if not table.senses.blind:
        return judging.game.on_false(table, seat, judging.rules)
    if not judging.game.last_collects:
        return Cost(Forfeit.UNSEEN_FORFEIT, 1)
    table.tally.score(seat)
    return Cost(Forfeit.UNSEEN_PILE, 1)


def false_snaps(
    judging: Judging,
    seats: Sequence[str],
    race: Race | None,
    mistake: Mistake,
    margin_ms: float | None = None,
) -> None:
    table, were_in = judging.table, judging.table.seats
    let_off = [seat for seat in seats if seat in set(judging.rules.little) - table.tally.forgiven]
    for seat in seats:
        if seat in let_off:
            table.tally.forgive(seat)
            judging.announce(Warned(Caution.FORGIVEN), seats=(seat,))
        elif len(table.seats) > 1 and seat in table.seats:
            before = table.copy()
            fact = FalseSnap(mistake, _pay(judging, seat))
            details = _details(judging, race, before)
            judging.give_verdict(fact, player=seat, margin_ms=margin_ms, **details)
    if len(let_off) < len(seats):
        conclude(judging, were_in)
    else:
        table.stop_asking()
        close_play(table)


def takes(
    judging: Judging, seat: str, piles: Sequence[str], *, won_the_challenge: bool = False
) -> None:
    table, before = judging.table, judging.table.copy()
    # If there is nothing to hand over, play went on before the answer came.
    count = _hand_over(judging, seat, piles, None) or table.ledger.give_what_is_astray(
        seat, table.ledger.astray
    )
    judging.give_verdict(Takes(count, won_the_challenge), player=seat, moves=before.moves_to(table))
    conclude(judging, before.seats)


def takers(judging: Judging, match: Match | None) -> dict[str, Choice]:
    means = Means.PICKS_UP if judging.game.last_collects else Means.TAKES_IT
    piles = match.piles if match else (MIDDLE,)
    return {seat: Choice(means, seat, piles, match) for seat in judging.table.seats}
