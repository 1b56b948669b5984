"""Checks the count that is heard against the cards that are seen.

The due call governs. One call that differs only makes a rival count, under which a press may be in
doubt. A second that agrees with the rival moves the count there. The doubt ends if the due call is
heard after all, or if most of the table slaps a card that matches it.
"""

from dataclasses import replace

from referee.core.cards import RANK_OF_WORD, Rank
from referee.core.facts import Doubt, Question
from referee.core.inputs import MIDDLE, Call, Flip
from referee.core.table import Card, Turn
from referee.core.units import ms
from referee.judge import turns
from referee.judge.claims import Claim
from referee.judge.judging import Judging, Race

EARLIEST_CALL_NS = ms(450)
LATEST_CALL_NS = ms(1400)
"""How long before and after its card a call may start. These are generous guesses, not measured."""
QUICKEST_TURN_NS = ms(300)
"""About the fastest that people can take turns."""


def _insert_missed_card(judging: Judging, under: int) -> None:
    table = judging.table
    if seat := table.next_player:
        table.ledger.lay(Card(None, table.piles[MIDDLE][-under].at_ns, seat), MIDDLE, under=under)
        table.rota.pass_on_from(seat)
        table.note_cardless()
        # The last card may instead have been seen late, and then the next seat is in turn.
        table.loose_ends.set_turn_in_doubt(in_doubt=True)


def _move_the_count(judging: Judging, turn: Turn, ahead: int) -> None:
    """The camera missed a card, or the table miscounted. Only a card's call shows which."""
    table = judging.table
    table.count.agree(ahead)
    if not judging.setup.watched:
        return
    if not any(each.gap for each in table.turns):
        table.ledger.doubt()
    if ahead == 1 and table.piles[MIDDLE] and not (table.ledger.doubted or turn.cardless):
        _insert_missed_card(judging, under=1 if turn.gap else min(2, len(table.piles[MIDDLE])))


def _heard_for(judging: Judging, turn: Turn, said: Rank, at_ns: int) -> None:
    """Take a call as belonging to the newest turn."""
    table = judging.table
    ahead, turn = table.count.ahead_of_the_last(said), replace(turn, heard_ns=at_ns)
    if not ahead:
        table.count.agree()
        turn = replace(turn, other_calls=(), gap=False)
    elif ahead == table.count.rival:
        _move_the_count(judging, turn, ahead)
        turn = replace(turn, call=said, other_calls=(), piles=dict(table.piles))
    else:
        table.count.suspect(ahead)
        turn = replace(turn, other_calls=(*turn.other_calls, said))
    table.history.amend_the_last(turn)
    if turn.call is not said and judging.rules.strict and turn.seat and turn.call:
        question = Question(Doubt.WRONG_CALL, (turn.seat,), turn.call.word, said.word)
        turns.ask_about_a_mistake(judging, question)


def _uncalled_turn(judging: Judging, at_ns: int) -> Turn | None:
    for turn in judging.table.turns[-1:]:
        if turn.call and turn.heard_ns is None and at_ns - turn.at_ns <= LATEST_CALL_NS:
            return turn
    return None


def _puts_right_a_stray_word(judging: Judging, said: Rank, at_ns: int) -> bool:
    """Whether this is the newest turn's own call, after some other word was taken for it."""
    return any(
        turn.other_calls and said is turn.call and at_ns - turn.at_ns < QUICKEST_TURN_NS
        for turn in judging.table.turns[-1:]
    )


def settled_by_the_slaps(judging: Judging, race: Race, claim: Claim) -> Claim:
    """Most of the table would not slap a card unless it matched the count that they are on."""
    turn = claim.turn
    if (
        claim.sure
        or not (turn and turn.other_calls)
        or not judging.table.rota.is_most_of_the_table(race.order)
    ):
        return claim
    if race.opened_ns < turn.at_ns + turn.blur_ns:  # The doubt may be whether the card had shown.
        return claim
    as_counted = judging.game.matches(replace(turn, other_calls=()), judging.rules)
    sure = next((match for match in as_counted if match.sure), None)
    return replace(claim, sure=sure, maybe=()) if sure else claim


def _cardless_call(judging: Judging, said: Rank, at_ns: int) -> bool:
    """Take this as a cardless seat's call if it is one, implying any unheard ones before it."""
    table = judging.table
    for skipped in range(turns.cardless_ahead(table)):
        if said in (table.count.due(skipped), table.count.due(skipped + table.count.rival)):
            step_ns = (at_ns - table.history.waiting_since_ns) // (skipped + 1)
            for _ in range(skipped):
                turns.call_without_a_card(
                    judging, table.history.waiting_since_ns + step_ns, step_ns // 2
                )
            turns.call_without_a_card(judging, at_ns)
            _heard_for(judging, table.turns[-1], said, at_ns)
            return True
    return False


def on_a_call_before_the_verdict(judging: Judging, call: Call) -> None:
    """It was made during the race, so it belongs to no turn, but a card may have come with it.

    A player can call and yet hold the card back, so no game is ended on a call's word alone.
    """
    for table in (case.at_close for case in judging.cases[-1:]):
        seat = table.rota.due
        is_the_next = RANK_OF_WORD.get(call.word) is table.count.due() and call.seat in (None, seat)
        if is_the_next and table.stacks[seat] > 1:
            judging.amend_case(next_call_heard=True)


def on_count_call(judging: Judging, call: Call) -> None:
    table, said = judging.table, RANK_OF_WORD.get(call.word)
    if said is None or said not in judging.rules.pack.count or table.slap_off:
        return
    if _puts_right_a_stray_word(judging, said, call.at_ns):
        _heard_for(judging, table.turns[-1], said, call.at_ns)
        return
    current = _uncalled_turn(judging, call.at_ns)
    since_ns = call.at_ns - current.at_ns if current else EARLIEST_CALL_NS
    if current and (said is current.call or since_ns < QUICKEST_TURN_NS // 2):
        _heard_for(judging, current, said, call.at_ns)
        return
    if _cardless_call(judging, said, call.at_ns):
        return
    flip = judging.timeline.first(Flip, call.at_ns + min(since_ns, EARLIEST_CALL_NS))
    if flip:  # Said as the card was being turned: take it up again once the card is down.
        judging.timeline.put_back(replace(call, at_ns=flip.at_ns), after=flip)
    elif current:
        _heard_for(judging, current, said, call.at_ns)
    elif turns.cardless_turn_is_due(judging):
        if (
            table.piles[MIDDLE]
            and call.at_ns - table.history.waiting_since_ns > QUICKEST_TURN_NS
            and said is not table.count.due(-1)
        ):
            turns.call_without_a_card(judging, call.at_ns)
            _heard_for(judging, table.turns[-1], said, call.at_ns)
    elif said is table.count.due(table.count.rival) and table.count.unseen_call_ns is None:
        table.count.hear_a_call_with_no_card(call.at_ns)


def imply_a_cardless_call(judging: Judging, at_ns: int) -> bool:
    """A press can stand for an unheard call that would snap. Says if a later call might be meant."""
    table, wait_ns = judging.table, ms(judging.rules.implied_call_ms)
    waited_ns = at_ns - table.history.waiting_since_ns
    last = table.turns[-1] if table.turns else None
    if last and last.cardless and last.heard_ns is None and waited_ns < wait_ns:
        # The referee made that call, so the table may have made it sooner and gone on.
        top = table.piles[MIDDLE][-1].rank if table.piles[MIDDLE] else None
        return any(top is table.count.due(n) for n in range(turns.cardless_ahead(table)))
    if not (turns.cardless_turn_is_due(judging) and table.piles[MIDDLE] and waited_ns >= wait_ns):
        return False
    top = table.piles[MIDDLE][-1].rank
    if top in (None, table.count.due(), table.count.due(table.count.rival)) or table.count.lost:
        turns.call_without_a_card(judging, at_ns)
        return False
    cardless = turns.cardless_ahead(table)
    return any(
        top is table.count.due(ahead)
        for ahead in range(1, min(cardless, 2 * waited_ns // max(1, wait_ns)))
    )
