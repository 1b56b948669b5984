"""What happens when nothing does. Each timer is worked out from the table, so none is stored."""

from collections.abc import Callable, Iterator
from functools import partial

from referee.core.inputs import MIDDLE
from referee.core.table import Award
from referee.core.units import ms
from referee.core.verdicts import Outcome
from referee.core.words import named
from referee.judge import count, questions, rulings, turns
from referee.judge.sitting import Sitting
from referee.rules import endings

CALLS_BEFORE_A_DRAW = 26
Timer = tuple[int, Callable[[Sitting], None]]


def _settle_last_cards(sitting: Sitting) -> None:
    table = sitting.table
    ready = [
        seat
        for seat in table.ran_out
        if table.settling_ns.get(seat, table.now_ns + 1) <= table.now_ns
    ]
    if not any(table.held(seat) for seat in table.seats):
        ready = list(table.ran_out)
    rulings.settle(sitting, ready, table.seats)


def _award(award: Award, sitting: Sitting) -> None:
    sitting.table.award = None
    sitting.open_case(rulings.takers(sitting, None) | questions.PLAY_ON_CHOICE)
    if award.sure:
        rulings.takes(sitting, award.seat, [MIDDLE], "won the challenge, and ")
    else:
        sitting.ask("who-took", "I lost track of that challenge: who takes the pile?")


def _call_for_a_cardless_seat(sitting: Sitting) -> None:
    seat, word = sitting.table.due, count.due_call(sitting).word
    turns.call_without_a_card(sitting, sitting.table.now_ns)
    if sitting.rules.silent:
        sitting.announce(Outcome.CALL, f"{named(seat)}'s turn passes.", seats=(seat,))
    else:
        sitting.announce(
            Outcome.CALL, f"I call {word.title()} for {named(seat)}.", seats=(seat,), topic=word
        )


def _draw(sitting: Sitting) -> None:
    sitting.table.waiting_since_ns = sitting.table.now_ns
    endings.draw(sitting.table)
    rulings.end_game(sitting)


def _time_up(sitting: Sitting) -> None:
    endings.on_cards_held(sitting.table, fewest_wins=sitting.game.last_collects)
    rulings.end_game(sitting)


def _offer_the_clock(sitting: Sitting) -> None:
    sitting.table.clock_offered = True
    sitting.announce(
        Outcome.CLOCK_OFFER, "This game could go on for ever: shall we finish against the clock?"
    )


def _shuffle(sitting: Sitting) -> None:
    table = sitting.table
    table.quiet_turns = 0
    if not sitting.setup.watched:
        for seat in table.seats:
            table.stacks[seat] += table.lift(seat)
        turns.note_what_shows(sitting, table.now_ns)
    sitting.announce(
        Outcome.SHUFFLE, "There has been no match for ages, so everyone shuffles their own cards."
    )


def _timers(sitting: Sitting) -> Iterator[Timer]:
    table, game, rules = sitting.table, sitting.game, sitting.rules
    quiet_ns = table.waiting_since_ns + ms(rules.last_card_ms)
    if table.award:
        yield table.award.at_ns, partial(_award, table.award)
    if table.settling_ns:
        yield min(table.settling_ns.values()), _settle_last_cards
    if table.time_up_ns is not None:
        played = [turn.at_ns + ms(rules.last_card_ms) for turn in table.turns if turn.seat]
        yield max([table.time_up_ns, *played]), _time_up
    elif table.started_ns is not None and game.offers_clock(rules) and not table.clock_offered:
        yield table.started_ns + ms(rules.clock_offer_ms), _offer_the_clock
    if game.shuffle_after_turns and table.quiet_turns >= game.shuffle_after_turns:
        yield table.now_ns, _shuffle
    if not game.counted:
        if not any(table.held(seat) for seat in table.seats):
            yield quiet_ns, _draw
    elif table.quiet_turns >= CALLS_BEFORE_A_DRAW:
        yield table.waiting_since_ns + ms(rules.cardless_call_ms), _draw
    elif (
        turns.cardless_turn_is_due(sitting)
        and table.started_ns is not None
        and not (sitting.setup.watched and table.pick_ups)
    ):
        call_ns = table.waiting_since_ns + ms(rules.cardless_call_ms)
        if table.time_up_ns is None or call_ns <= table.time_up_ns:
            yield call_ns, _call_for_a_cardless_seat


def next_timer(sitting: Sitting) -> Timer | None:
    table = sitting.table
    if table.over or table.blind or table.asking or table.slap_off or table.paused_ns is not None:
        return None
    return min(_timers(sitting), key=lambda timer: timer[0], default=None)
