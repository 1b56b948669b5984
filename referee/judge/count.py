"""Checks the count that is heard against the cards that are seen."""

from dataclasses import replace

from referee.core.cards import RANK_OF_WORD, Rank
from referee.core.inputs import MIDDLE, Call, Flip
from referee.core.table import Card, Turn
from referee.core.units import ms
from referee.core.words import named
from referee.judge import turns
from referee.judge.sitting import Sitting

EARLIEST_CALL_NS = ms(450)
LATEST_CALL_NS = ms(1400)
"""How long before and after its card a call may start."""
QUICKEST_TURN_NS = ms(300)


def due_call(sitting: Sitting, ahead: int = 0) -> Rank:
    count = sitting.rules.pack.count
    return count[(sitting.table.calls_made + ahead) % len(count)]


def _insert_missed_card(sitting: Sitting, under: int) -> None:
    table = sitting.table
    if seat := table.first_with_cards(table.due):
        pile = table.piles[MIDDLE]
        table.stacks[seat] -= 1
        table.piles[MIDDLE] = (*pile[:-under], Card(None, pile[-under].at_ns, seat), *pile[-under:])
        table.due = table.after(seat)
        table.note_cardless()


def _move_the_count(sitting: Sitting, turn: Turn, ahead: int) -> None:
    """The camera missed a card, or the table miscounted. Only a card's call shows which."""
    table = sitting.table
    table.calls_made += ahead
    if not sitting.setup.watched:
        return
    table.counts_doubted |= not any(each.gap for each in table.turns)
    if ahead == 1 and not (table.counts_doubted or turn.cardless):
        _insert_missed_card(sitting, under=1 if turn.gap else min(2, len(table.piles[MIDDLE])))


def _heard_for(sitting: Sitting, turn: Turn, said: Rank, at_ns: int) -> None:
    """Take a call as belonging to the newest turn."""
    table, count = sitting.table, sitting.rules.pack.count
    ahead = (count.index(said) - (table.calls_made - 1)) % len(count)
    turn = replace(turn, heard_ns=at_ns)
    if not ahead:
        table.rival_count, table.count_lost = 0, False
        turn = replace(turn, other_calls=(), gap=False)
    elif ahead == table.rival_count:
        _move_the_count(sitting, turn, ahead)
        table.rival_count, table.count_lost = 0, False
        turn = replace(turn, call=said, other_calls=(), piles=dict(table.piles))
    else:
        table.rival_count = ahead
        turn = replace(turn, other_calls=(*turn.other_calls, said))
    table.turns = (*table.turns[:-1], turn)
    if turn.call is not said and sitting.rules.strict and turn.seat and turn.call:
        question = f"Did {named(turn.seat)} say {said.word} instead of {turn.call.word}?"
        turns.ask_about_a_mistake(sitting, turn.seat, "wrong-call", question)


def _uncalled_turn(sitting: Sitting, at_ns: int) -> Turn | None:
    for turn in sitting.table.turns[-1:]:
        if turn.call and turn.heard_ns is None and at_ns - turn.at_ns <= LATEST_CALL_NS:
            return turn
    return None


def _cardless_call(sitting: Sitting, said: Rank, at_ns: int) -> bool:
    """Take this as a cardless seat's call if it is one, implying any unheard ones before it."""
    table = sitting.table
    for skipped in range(turns.cardless_ahead(table)):
        if said in (due_call(sitting, skipped), due_call(sitting, skipped + table.rival_count)):
            step_ns = (at_ns - table.waiting_since_ns) // (skipped + 1)
            for _ in range(skipped):
                turns.call_without_a_card(sitting, table.waiting_since_ns + step_ns, step_ns // 2)
            turns.call_without_a_card(sitting, at_ns)
            _heard_for(sitting, table.turns[-1], said, at_ns)
            return True
    return False


def on_count_call(sitting: Sitting, call: Call) -> None:
    table, said = sitting.table, RANK_OF_WORD.get(call.word)
    if said is None or said not in sitting.rules.pack.count or table.slap_off:
        return
    current = _uncalled_turn(sitting, call.at_ns)
    since_ns = call.at_ns - current.at_ns if current else EARLIEST_CALL_NS
    if current and (said is current.call or since_ns < QUICKEST_TURN_NS // 2):
        _heard_for(sitting, current, said, call.at_ns)
        return
    if _cardless_call(sitting, said, call.at_ns):
        return
    flip = sitting.timeline.first(Flip, call.at_ns + min(since_ns, EARLIEST_CALL_NS))
    if flip:  # Said as the card was being turned: take it up again once the card is down.
        line = sitting.timeline.waiting
        line.insert(line.index(flip) + 1, replace(call, at_ns=flip.at_ns))
    elif current:
        _heard_for(sitting, current, said, call.at_ns)
    elif turns.cardless_turn_is_due(sitting):
        if (
            table.piles[MIDDLE]
            and call.at_ns - table.waiting_since_ns > QUICKEST_TURN_NS
            and said is not due_call(sitting, -1)
        ):
            turns.call_without_a_card(sitting, call.at_ns)
            _heard_for(sitting, table.turns[-1], said, call.at_ns)
    elif said is due_call(sitting, table.rival_count) and table.unseen_call_ns is None:
        table.unseen_call_ns = call.at_ns
        table.rival_count += 1
