"""The table has the last word. Each correction says which real cards move."""

from dataclasses import replace
from itertools import cycle, islice

from referee.core.inputs import (
    Answer,
    CorrectCard,
    Correction,
    Flinch,
    Leave,
    Pause,
    Recount,
    Resume,
    StartClock,
    Stuck,
    Undo,
)
from referee.core.table import Result, Table
from referee.core.units import ms, seconds
from referee.core.verdicts import NO, NO_SNAP, PLAY_ON, RACE_OUTCOMES, WAS_SNAP, YES, Move, Outcome
from referee.core.words import cards, listed, named
from referee.judge import claims, presses, questions, rulings
from referee.judge.sitting import Act, Case, Choice, Sitting
from referee.rules import endings


def _in_words(moves: tuple[Move, ...]) -> str:
    if not moves:
        return "no cards move"
    return "move " + listed(
        f"{cards(move.count)} from {move.source} to {move.target}" for move in moves
    )


def _refuse(sitting: Sitting, reason: str) -> None:
    sitting.announce(Outcome.WARNING, reason, topic="cannot")


def _announce_moves(sitting: Sitting, outcome: Outcome, what: str, **details: object) -> None:
    moves = sitting.before.moves_to(sitting.table)
    sitting.announce(outcome, f"{what}: {_in_words(moves)}.", moves=moves, **details)


def _hold_for_tidying(sitting: Sitting) -> None:
    """Cards that are being put back must not be taken for play."""
    table = sitting.table
    if (
        sitting.setup.watched
        and not table.over
        and table.paused_ns is None
        and sitting.before.moves_to(table)
    ):
        pause(sitting, "Move the cards, and then carry on.", "tidy")


def _go_back_to(sitting: Sitting, earlier: Table) -> None:
    """Restore the cards. The time, the senses and the clock stay as they are now."""
    now, table = sitting.table, earlier.copy()
    table.now_ns = table.waiting_since_ns = now.now_ns
    table.paused_ns, table.blind, table.deaf = now.paused_ns, now.blind, now.deaf
    table.blocked = now.blocked
    table.started_ns, table.time_up_ns = now.started_ns, now.time_up_ns
    table.settling_ns = dict.fromkeys(
        table.settling_ns, now.now_ns + ms(sitting.rules.last_card_ms)
    )
    table.award = table.award and replace(
        table.award, at_ns=now.now_ns + ms(sitting.rules.last_card_ms)
    )
    table.slap_off = table.slap_off and replace(table.slap_off, opened_ns=now.now_ns)
    table.result, table.asking = None, False
    sitting.table = table


def pause(sitting: Sitting, reason: str, topic: str = "", seats: tuple[str, ...] = ()) -> None:
    table = sitting.table
    if table.paused_ns is None:
        table.paused_ns = table.now_ns
    sitting.announce(Outcome.PAUSED, reason, topic=topic, seats=seats)


def pause_for_a_stuck_button(sitting: Sitting, stuck: Stuck) -> None:
    """Until now it passed for a held button, which cannot press, so it may have lost a race."""
    race = sitting.cases[-1].race if sitting.cases else None
    down_since_ns = stuck.at_ns - ms(sitting.rules.stuck_ms)
    reason = f"{named(stuck.seat)}'s button is stuck"
    if race and not race.spoken and race.opened_ns > down_since_ns and stuck.seat not in race.order:
        reason += ", and may have missed the last race: if it did, undo that verdict"
    pause(sitting, f"{reason}.", "stuck", (stuck.seat,))


def _resume(sitting: Sitting) -> None:
    table = sitting.table
    if table.paused_ns is None:
        return
    paused_for_ns, table.paused_ns = table.now_ns - table.paused_ns, None
    if table.time_up_ns is not None:
        table.time_up_ns += paused_for_ns
    if table.started_ns is not None:
        table.started_ns += paused_for_ns
    _go_back_to(sitting, table)
    sitting.table.asking, table = table.asking, sitting.table
    table.pick_ups, table.extras, table.unaccounted = {}, (), frozenset()
    rulings.close_play(sitting)
    due = table.due if sitting.game.counted else table.first_with_cards(table.due) or table.due
    sitting.announce(Outcome.RESUMED, f"Play on: it is {named(due)}'s turn.", seats=(due,))


def _undo(sitting: Sitting) -> None:
    if not sitting.cases:
        _refuse(sitting, "There is nothing to undo.")
        return
    *earlier, case = sitting.cases
    _go_back_to(sitting, case.before)
    sitting.cases = tuple(earlier)
    _announce_moves(sitting, Outcome.UNDO, "That is undone", evidence=case.evidence)
    _hold_for_tidying(sitting)


def _carry_out(sitting: Sitting, case: Case, choice: Choice) -> None:
    table = sitting.table
    table.asking = False
    if choice.act is Act.RULE_ON_RACE and case.race and choice.match:
        rulings.true_race(sitting, case.race, choice.match)
    elif choice.act is Act.TAKE and choice.match and table.astray <= case.at_close.astray:
        rulings.snap(sitting, choice.seat, choice.match, case.race, "is named by the table, and")
    elif choice.act is Act.TAKE:
        rulings.takes(
            sitting, choice.seat, [] if table.astray > case.at_close.astray else choice.piles, ""
        )
    elif choice.act is Act.PAY:
        rulings.false_snaps(sitting, [choice.seat], case.race, "made a mistake")
    elif choice.act is Act.FINISH:
        table.result = choice.result
        rulings.end_game(sitting, confirmed=True)
    else:
        if choice.act is Act.CARRY_ON:
            _put_the_cardless_back_in(table, case)
        rulings.close_play(sitting)
        _announce_moves(
            sitting, Outcome.CORRECTION, "Play on", replaces=True, evidence=case.evidence
        )


def _put_the_cardless_back_in(table: Table, case: Case) -> None:
    """The table says that nobody has run out, so lend each cardless seat a card from the ledger."""
    table.seats = case.before.seats
    for seat in table.seats:
        richest = max(table.stacks, key=table.stacks.__getitem__)
        if not table.held(seat) and (table.astray or table.stacks[richest] > 1):
            table.stacks[seat] += 1
            if table.astray:
                table.astray -= 1
            else:
                table.stacks[richest] -= 1
    table.note_cardless()


def _mark_as_overruled(sitting: Sitting) -> None:
    for place, verdict in enumerate(sitting.verdicts):
        if verdict.outcome in RACE_OUTCOMES:
            sitting.verdicts[place] = replace(verdict, replaces=True)
            break


def _reopen(sitting: Sitting, case: Case) -> None:
    sitting.cases = (*sitting.cases[:-1], replace(case, unanswered=False))
    if not case.unanswered:
        _go_back_to(sitting, case.at_close)


def _say_what_changed(sitting: Sitting, case: Case) -> None:
    _mark_as_overruled(sitting)
    if not case.unanswered:
        if sitting.verdicts[0].outcome is not Outcome.CORRECTION:
            ending = [
                verdict for verdict in sitting.verdicts if verdict.outcome is Outcome.GAME_OVER
            ]
            sitting.verdicts = [verdict for verdict in sitting.verdicts if verdict not in ending]
            _announce_moves(sitting, Outcome.CORRECTION, "That overrules me")
            sitting.verdicts += ending
        _hold_for_tidying(sitting)


def _answer(sitting: Sitting, answer: str) -> None:
    if not sitting.cases:
        _refuse(sitting, "There is no verdict to answer or overrule yet.")
        return
    case = sitting.cases[-1]
    natural = {
        YES: (WAS_SNAP, NO_SNAP),
        NO: (NO_SNAP, PLAY_ON) if WAS_SNAP in case.choices else (PLAY_ON,),
    }
    key = next((key for key in (answer, *natural.get(answer, ())) if key in case.choices), None)
    if key is None:
        _refuse(sitting, f"That does not fit the last verdict: choose from {listed(case.choices)}.")
        return
    _reopen(sitting, case)
    _carry_out(sitting, case, case.choices[key])
    _say_what_changed(sitting, case)


def _correct_card(sitting: Sitting, correction: CorrectCard) -> None:
    case = sitting.cases[-1] if sitting.cases else None
    just_ruled = case and case.race and case.at_close.turn_number == sitting.table.turn_number
    table = case.at_close if case and just_ruled else sitting.table
    if not table.piles.get(correction.pile):
        _refuse(sitting, "That pile has no card to correct.")
    elif case and case.race and just_ruled:
        _go_back_to(sitting, case.at_close)
        sitting.table.rename_top(correction.pile, correction.rank)
        sitting.cases = sitting.cases[:-1]
        presses.decide(
            sitting, case.race, claims.claim_at(sitting, case.race.opened_ns), trusted=True
        )
        sitting.cases = (*sitting.cases[:-1], replace(sitting.cases[-1], before=case.before))
        _say_what_changed(sitting, case)
    else:
        sitting.table.rename_top(correction.pile, correction.rank)
        _announce_moves(sitting, Outcome.CORRECTION, f"That card is {correction.rank.with_article}")


def _recount(sitting: Sitting, recount: Recount) -> None:
    table = sitting.table
    sitting.open_case({})
    table.stacks |= {seat: count for seat, count in recount.stacks if seat in table.stacks}
    table.seats = tuple(seat for seat in table.stacks if seat in table.seats or table.held(seat))
    table.due = recount.due if recount.due in table.stacks and recount.due else table.due
    table.astray, table.counts_doubted, table.asking = 0, False, False
    table.note_cardless()
    table.settling_ns = dict.fromkeys(table.ran_out, table.now_ns + ms(sitting.rules.last_card_ms))
    total = table.total
    short = "" if total == sitting.before.total else f", which makes {total} in all"
    sitting.announce(Outcome.CORRECTION, f"I now have your counts{short}: no cards move.")


def _leave(sitting: Sitting, seat: str) -> None:
    table = sitting.table
    sitting.open_case({})
    table.knock_out(seat)
    count, table.stacks[seat] = table.stacks[seat] + table.lift(seat), 0
    for other in islice(cycle(table.round_from(seat)), count):
        table.stacks[other] += 1
    table.due = table.round_from(table.due)[0]
    table.asking = False
    if table.slap_off:
        table.slap_off = replace(
            table.slap_off, seats=tuple(s for s in table.slap_off.seats if s != seat) or table.seats
        )
    if seat in (table.challenge and table.challenge.by, table.award and table.award.seat):
        table.challenge = table.award = None
    rulings.close_play(sitting)
    _announce_moves(sitting, Outcome.CORRECTION, f"{named(seat)} leaves")
    if len(table.seats) == 1:
        table.result = Result(table.seats, f"{named(table.seats[0])} is the last one in, and wins.")
        rulings.end_game(sitting, confirmed=True)
    _hold_for_tidying(sitting)


def on_correction(sitting: Sitting, correction: Correction) -> None:
    table = sitting.table
    match correction:
        case Undo():
            _undo(sitting)
        case Answer():
            _answer(sitting, correction.choice)
        case CorrectCard():
            _correct_card(sitting, correction)
        case _ if table.over:
            _refuse(sitting, "The game is over.")
        case Flinch() | Leave() if correction.seat not in table.seats:
            _refuse(sitting, f"{named(correction.seat)} is not in this game.")
        case Leave() if len(table.seats) == 1:
            _refuse(sitting, "Everyone else is already out.")
        case Flinch() if not any(table.piles.values()):
            sitting.announce(Outcome.WARNING, f"Careful, {named(correction.seat)}.", topic="early")
        case Flinch():
            sitting.open_case(questions.PLAY_ON_CHOICE)
            rulings.false_snaps(sitting, [correction.seat], None, "flinched")
        case Leave():
            _leave(sitting, correction.seat)
        case Recount():
            _recount(sitting, correction)
        case Pause():
            pause(sitting, "The game is paused.")
        case Resume():
            _resume(sitting)
        case StartClock():
            clock_s = sitting.rules.clock_s or endings.CLOCK_S
            table.time_up_ns = (table.paused_ns or table.now_ns) + seconds(clock_s)
            sitting.announce(
                Outcome.CORRECTION,
                f"The game ends in {clock_s:.0f} seconds: no cards move.",
                topic="clock",
            )
