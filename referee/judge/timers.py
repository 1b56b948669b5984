"""What happens when nothing does. Each timer is worked out from the table, so none is stored."""

from collections.abc import Callable, Iterator
from functools import partial

from referee.core.facts import CardlessCall, ClockOffer, Doubt, EndedBy, Question, Shuffle
from referee.core.inputs import MIDDLE
from referee.core.rulings import PLAY_ON_CHOICE, Choice, Means
from referee.core.table import Challenge, Playing
from referee.core.units import ms
from referee.judge import turns, verdicts
from referee.judge.judging import Judging
from referee.rules import endings

CALLS_BEFORE_A_DRAW = 26
"""Twice round the count, as in the rule book."""
Timer = tuple[int, Callable[[Judging], None]]


def _settle_last_cards(judging: Judging) -> None:
    table, last_cards = judging.table, judging.table.last_cards
    due = [
        seat
        for seat, when in last_cards.settling.items()
        if table.clock.due_ns(when) <= table.now_ns
    ]
    nobody_can_play = not any(map(table.held, table.seats))
    ready = [seat for seat in last_cards.ran_out if seat in due or nobody_can_play]
    last_cards.settled(due)
    verdicts.settle(judging, ready, table.seats)


def _award(challenge: Challenge, judging: Judging) -> None:
    judging.table.set_challenge(None)
    judging.open_case(verdicts.takers(judging, None) | PLAY_ON_CHOICE)
    if challenge.sure:
        verdicts.takes(judging, challenge.by, [MIDDLE], won_the_challenge=True)
    else:
        judging.table.ledger.doubt()  # Nor can it know who played which card.
        judging.ask(Question(Doubt.WHO_WON_THE_CHALLENGE))


def _call_for_a_cardless_seat(judging: Judging) -> None:
    table = judging.table
    seat, call = table.rota.due, None if judging.rules.silent else table.count.due()
    turns.call_without_a_card(judging, table.now_ns)
    judging.announce(CardlessCall(call), seats=(seat,))


def _draw(judging: Judging) -> None:
    judging.table.history.wait_from(judging.table.now_ns)
    endings.draw(judging.table)
    verdicts.end_game(judging)


def _last_one_in(judging: Judging) -> None:
    """The question of whether the game is over was never answered."""
    judging.table.history.note_a_verdict(judging.table.now_ns)
    endings.last_one_in(judging.table)
    verdicts.end_game(judging)


def _time_up(judging: Judging) -> None:
    table, fewest_wins = judging.table, judging.game.last_collects
    if table.by_buttons_alone:
        endings.on_points(table, EndedBy.TIME_ON_POINTS, fewest_wins=fewest_wins)
    elif table.senses.blind:  # It has neither the cards nor the points of the whole game.
        table.clock.finish_at(None)
        judging.open_case({seat: Choice(Means.WINS, seat) for seat in table.seats} | PLAY_ON_CHOICE)
        judging.ask(Question(Doubt.WHO_WON))
    else:
        if table.ledger.roughly_counted:
            table.ledger.doubt()
        endings.on_cards_held(table, fewest_wins=fewest_wins)
    verdicts.end_game(judging)


def _offer_the_clock(judging: Judging) -> None:
    judging.table.clock.offer_a_finish()
    judging.announce(ClockOffer())


def _shuffle(judging: Judging) -> None:
    table = judging.table
    table.history.end_the_quiet()
    if not judging.setup.watched:
        for seat in table.seats:
            table.ledger.give(seat, seat)
        table.note_what_shows(table.now_ns)
    judging.announce(Shuffle())


def _timers(judging: Judging) -> Iterator[Timer]:
    table, game, rules = judging.table, judging.game, judging.rules
    quiet_ns = table.history.waiting_since_ns + ms(rules.last_card_ms)
    if table.challenge and table.challenge.won_at:
        yield table.clock.due_ns(table.challenge.won_at), partial(_award, table.challenge)
    if table.last_cards.settling:
        yield min(map(table.clock.due_ns, table.last_cards.settling.values())), _settle_last_cards
    if table.clock.time_up_ns is not None:
        played = [turn.at_ns + ms(rules.last_card_ms) for turn in table.turns if turn.seat]
        yield max([table.clock.time_up_ns, *played]), _time_up
    elif (
        table.clock.started_ns is not None
        and game.offers_clock(rules)
        and not table.clock.finish_offered
    ):
        yield table.clock.started_ns + ms(rules.clock_offer_ms), _offer_the_clock
    if len(table.seats) == 1:
        yield (table.history.verdict_ns or 0) + ms(rules.last_card_ms), _last_one_in
    if game.shuffle_after_turns and table.history.quiet_turns >= game.shuffle_after_turns:
        yield table.now_ns, _shuffle
    if not game.counted:
        if not any(table.held(seat) for seat in table.seats):
            yield quiet_ns, _draw
    elif table.history.quiet_turns >= CALLS_BEFORE_A_DRAW:
        yield table.history.waiting_since_ns + ms(rules.cardless_call_ms), _draw
    elif (
        turns.cardless_turn_is_due(judging)
        and table.clock.started_ns is not None
        and not (judging.setup.watched and table.loose_ends.pick_ups)
    ):
        call_ns = table.history.waiting_since_ns + ms(rules.cardless_call_ms)
        if not table.clock.is_up(call_ns):
            yield call_ns, _call_for_a_cardless_seat


def next_timer(judging: Judging) -> Timer | None:
    table = judging.table
    if not isinstance(table.mode, Playing):
        return None
    if table.senses.blind:
        return None if table.clock.time_up_ns is None else (table.clock.time_up_ns, _time_up)
    return min(_timers(judging), key=lambda timer: timer[0], default=None)
