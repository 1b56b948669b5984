"""Playing a card, or a call in place of one."""

from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from referee.core.facts import Caution, Doubt, LateCard, OutOfTurn, Question, TooLate, Warned
from referee.core.inputs import MIDDLE, Flip
from referee.core.rulings import NO, YES, Choice, Means
from referee.core.table import Card, Table, Turn
from referee.core.units import ms, seconds
from referee.judge import doubtful_cards
from referee.judge.judging import Judging

PICK_UP_NS = seconds(2.5)
"""A card laid this soon on a pile that has yet to be picked up will go with it. It is about as long
as the verdict takes to say and to act on.
"""


def _last_grace_ends_ns(judging: Judging, flip_ns: int) -> int:
    """When every match that a new card leaves covered will have lapsed."""
    turns = judging.table.turns
    covers_ns = [*(turn.at_ns for turn in turns[1:]), flip_ns]
    matched = (
        at_ns
        for turn, at_ns in zip(turns, covers_ns, strict=False)
        if judging.game.matches(turn, judging.rules)
    )
    return max([flip_ns, *(at_ns + ms(judging.rules.longest_grace_ms) for at_ns in matched)])


def _begin_turn(
    judging: Judging, seat: str, at_ns: int, blur_ns: int, *, cardless: bool, gap: bool = False
) -> None:
    table = judging.table
    table.stop_asking()
    table.loose_ends.expect_a_win(None)
    table.loose_ends.get_back_in_touch()
    gap |= table.count.unseen_call_ns is not None
    number = table.history.turn_number + 1
    turn = Turn(number, at_ns, dict(table.piles), seat, blur_ns, cardless=cardless, gap=gap)
    if judging.game.counted:
        call, others = table.count.call()
        turn = replace(turn, call=call, other_calls=others)
        if call in judging.rules.reverse:
            table.rota.reverse()
    table.history.add(turn)
    table.rota.pass_on_from(seat)


def call_without_a_card(judging: Judging, at_ns: int, blur_ns: int = 0) -> None:
    judging.table.history.note_a_quiet_turn()
    _begin_turn(judging, judging.table.rota.due, at_ns, blur_ns, cardless=True)


def cardless_turn_is_due(judging: Judging) -> bool:
    return judging.game.counted and not judging.table.held(judging.table.rota.due)


def cardless_ahead(table: Table) -> int:
    """How many turns will pass before one that has a card."""
    seats = table.rota.round_from(table.rota.due)
    return next((place for place, seat in enumerate(seats) if table.held(seat)), len(seats))


def _imply_cardless_calls(judging: Judging, flip_ns: int) -> None:
    """A card shows that the calls before it were made, though not when."""
    table, history = judging.table, judging.table.history
    step_ns = max(0, flip_ns - history.waiting_since_ns) // (cardless_ahead(table) + 1)
    for _ in range(2 * len(table.seats)):
        if not cardless_turn_is_due(judging):
            break
        call_without_a_card(judging, min(flip_ns, history.waiting_since_ns + step_ns), step_ns // 2)


def _time_the_last_cards(judging: Judging, seat: str, at_ns: int, settled_ns: int) -> None:
    """A new card settles the last cards before it, once any match that they made has lapsed."""
    table, clock, last_cards = judging.table, judging.table.clock, judging.table.last_cards
    in_good_time = clock.deadline(at_ns + ms(judging.rules.last_card_ms))
    claimable = not judging.game.last_collects and bool(last_cards.settling)
    if claimable and judging.game.matches(table.turns[-1], judging.rules):
        # The new card may match, and a seat that has just run out can still claim it.
        last_cards.settle_at(list(last_cards.settling), in_good_time)
    else:
        later = [
            out for out, when in last_cards.settling.items() if clock.due_ns(when) > settled_ns
        ]
        last_cards.settle_at(later, clock.deadline(settled_ns))
    table.note_cardless()
    if not table.held(seat):
        last_cards.settle_at([seat], in_good_time)


def start_the_clock(judging: Judging, at_ns: int) -> None:
    clock = judging.table.clock
    if clock.started_ns is None:
        clock.start(at_ns)
        if clock_s := judging.game.clock_s(judging.rules):
            clock.finish_at(at_ns + seconds(clock_s))


def _follow_the_deal(judging: Judging, flip: Flip) -> None:
    """People do not always deal as they were told, and it shows in who starts and who has a card left."""
    table, seat = judging.table, flip.seat
    if not (judging.setup.watched and seat and seat in table.seats):
        return
    if not table.history.turn_number:
        table.start_from(seat)
    elif (
        not table.stacks[seat] and not table.ledger.doubted and table.ledger.find_a_spare_card(seat)
    ):
        table.note_cardless()


def _an_unread_card_hides_the_turn(judging: Judging) -> bool:
    middle = judging.table.piles[MIDDLE]
    return judging.game.turn_follows_rank and not all(card.rank for card in middle)


def _doubt_the_piles_passed_over(table: Table, seat: str) -> None:
    """Their seats more likely played unseen than sat out a turn, so their tops may make a match."""
    for passed in takewhile(seat.__ne__, table.rota.round_from(table.rota.due)):
        if table.held(passed):
            table.loose_ends.set_unaccounted(passed, unaccounted=True)
    table.loose_ends.set_unaccounted(seat, unaccounted=False)


def lay(judging: Judging, flip: Flip, seat: str) -> None:
    """Move a card from a seat's stack to its place."""
    table, game, rules = judging.table, judging.game, judging.rules
    if game.own_piles and judging.setup.watched:
        _doubt_the_piles_passed_over(table, seat)
    pile = seat if game.own_piles else MIDDLE
    may_be_a_hand = flip.rank is None and seat != table.next_player
    if may_be_a_hand or doubtful_cards.may_be_an_unread_card_again(table, flip):
        table.ledger.doubt_a_card_on(pile)
    if not table.stacks[seat]:
        table.turn_over(seat, flip.at_ns)
    pick_up = table.loose_ends.pick_ups.get(pile)
    if pick_up and flip.at_ns > pick_up.at_ns + PICK_UP_NS:
        table.loose_ends.stop_expecting(pile)
    settling = bool(table.last_cards.settling)
    settled_ns = _last_grace_ends_ns(judging, flip.at_ns) if settling else flip.at_ns
    card = Card(flip.rank, flip.at_ns, seat, like=flip.like, laid_during=table.challenge)
    table.loose_ends.set_turn_in_doubt(
        in_doubt=doubtful_cards.leaves_the_turn_in_doubt(table, flip, seat)
    )
    table.ledger.lay(card, pile)
    _begin_turn(judging, seat, flip.at_ns, flip.blur_ns, cardless=False, gap=flip.gap)
    start_the_clock(judging, flip.at_ns)
    _time_the_last_cards(judging, seat, flip.at_ns, settled_ns)
    if game.counted or any(match.sure for match in game.matches(table.turns[-1], rules)):
        table.history.end_the_quiet()
    else:
        table.history.note_a_quiet_turn()
    game.follow_the_top_card(table, rules)
    if flip.seat is None and _an_unread_card_hides_the_turn(judging):
        table.ledger.doubt()


def _player_of(judging: Judging, flip: Flip) -> str | None:
    table = judging.table
    if flip.seat is None:
        return table.next_player
    return flip.seat if flip.seat in table.seats and table.held(flip.seat) else None


def lay_whoever_is_due(judging: Judging, flip: Flip) -> None:
    """With no check of the turn."""
    if seat := _player_of(judging, flip):
        lay(judging, flip, seat)


def send_back(judging: Judging, flip: Flip, why: LateCard | OutOfTurn) -> None:
    judging.table.loose_ends.add_extra(flip)
    judging.announce(why, seats=(flip.seat,) if flip.seat else ())


def _in_turn(judging: Judging, seat: str) -> bool:
    table = judging.table
    return (
        seat == table.next_player
        or table.challenge_is_won
        or _an_unread_card_hides_the_turn(judging)
    )


def _doubt_rather_than_accuse(judging: Judging, flip: Flip) -> None:
    table, seat = judging.table, _player_of(judging, flip)
    if seat and not (_in_turn(judging, seat) or doubtful_cards.could_accuse(judging, flip)):
        table.ledger.doubt_a_card_on(flip.pile)
        if judging.game.own_piles and table.next_player:  # The seat that was passed over.
            table.ledger.doubt_a_card_on(table.next_player)


def lay_or_send_back(judging: Judging, flip: Flip, at_stake: Collection[str]) -> None:
    """During a race, a card goes with a pile that is at stake. Elsewhere it must be in turn."""
    table, seat = judging.table, _player_of(judging, flip)
    if flip.pile not in at_stake:
        _doubt_rather_than_accuse(judging, flip)
    if table.clock.is_up(flip.at_ns):
        send_back(judging, flip, LateCard(TooLate.TIME_IS_UP))
    elif seat and (flip.pile in at_stake or _in_turn(judging, seat) or table.ledger.doubted):
        lay(judging, flip, seat)
    elif seat:
        _out_of_turn(judging, flip, seat)


def _out_of_turn(judging: Judging, flip: Flip, seat: str) -> None:
    table = judging.table
    if judging.rules.strict and table.piles[MIDDLE]:
        table.loose_ends.add_extra(flip)
        ask_about_a_mistake(judging, Question(Doubt.WRONG_TURN, (seat,)))
    else:
        send_back(judging, flip, OutOfTurn(table.next_player or seat))


def ask_about_a_mistake(judging: Judging, question: Question) -> None:
    judging.open_case({YES: Choice(Means.PAYS, question.about[0]), NO: Choice(Means.PLAY_ON)})
    judging.ask(question)


def let_extras_stand(judging: Judging) -> None:
    """The camera never saw them taken back, and real cards prevail. In a script they were."""
    table = judging.table
    for extra in table.loose_ends.drop_extras(*table.piles):
        if judging.setup.watched and not table.clock.is_up(extra.at_ns):
            lay_whoever_is_due(judging, extra)
            if extra.seat and extra.arm:  # They may have left it because its arm was misread.
                table.ledger.doubt()


def on_flip(judging: Judging, flip: Flip) -> None:
    table = judging.table
    if table.clock.is_up(flip.at_ns):
        send_back(judging, flip, LateCard(TooLate.TIME_IS_UP))
        return
    table.write_off_swept_piles()
    _follow_the_deal(judging, flip)
    was_due = flip.seat is not None and _in_turn(judging, flip.seat)
    let_extras_stand(judging)
    if not (was_due or table.slap_off):
        _doubt_rather_than_accuse(judging, flip)
    seat = _player_of(judging, flip)
    if seat is None:
        table.ledger.doubt()
        table.loose_ends.set_unaccounted(flip.pile, unaccounted=True)
        judging.announce(Warned(Caution.CARD_FROM_AN_EMPTY_STACK))
    elif table.slap_off:
        lay(judging, flip, seat)
    elif (
        was_due
        or _in_turn(judging, seat)
        or table.ledger.doubted
        or table.count.rival
        or table.pause
    ):
        question = None
        if doubtful_cards.was_under_the_slaps(table, flip):
            question = table.asking
            too_quick = doubtful_cards.played_into_the_race(judging, flip)
            seat = too_quick or seat
            if not (flip.seat or too_quick):
                table.ledger.doubt()
        _imply_cardless_calls(judging, flip.at_ns)
        lay(judging, flip, seat)
        if question and not table.over:
            table.enter(question)
    else:
        _out_of_turn(judging, flip, seat)
