"""Playing a card, or a call in place of one."""

from collections.abc import Collection
from dataclasses import replace

from referee.core.inputs import MIDDLE, Flip
from referee.core.table import Card, Table, Turn
from referee.core.units import ms, seconds
from referee.core.verdicts import NO, YES, Outcome
from referee.core.words import named
from referee.judge.sitting import Act, Choice, Sitting

REMEMBERED_NS = seconds(5)
PICK_UP_NS = seconds(2.5)
"""A card laid this soon on a pile that has yet to be picked up will go with it."""


def remember(sitting: Sitting, turn: Turn) -> None:
    turns = (*sitting.table.turns, turn)
    since_ns = turn.at_ns - REMEMBERED_NS - ms(sitting.rules.grace_ms)
    covered_long_ago = sum(later.at_ns < since_ns for later in turns[1:])
    sitting.table.turns = turns[covered_long_ago:]


def note_what_shows(sitting: Sitting, at_ns: int) -> None:
    """Record that the piles changed without anyone taking a turn."""
    table = sitting.table
    remember(sitting, Turn(table.turn_number, at_ns, dict(table.piles)))


def may_match(sitting: Sitting) -> bool:
    return any(sitting.game.matches(turn, sitting.rules) for turn in sitting.table.turns[-1:])


def _last_grace_ends_ns(sitting: Sitting, flip_ns: int) -> int:
    """When every match that a new card leaves covered will have lapsed."""
    turns = sitting.table.turns
    covers_ns = [*(turn.at_ns for turn in turns[1:]), flip_ns]
    matched = (
        at_ns
        for turn, at_ns in zip(turns, covers_ns, strict=False)
        if sitting.game.matches(turn, sitting.rules)
    )
    return max([flip_ns, *(at_ns + ms(sitting.rules.grace_ms) for at_ns in matched)])


def _begin_turn(
    sitting: Sitting, seat: str, at_ns: int, blur_ns: int, *, cardless: bool, gap: bool = False
) -> None:
    table, count = sitting.table, sitting.rules.pack.count
    table.turn_number += 1
    table.waiting_since_ns, table.asking, table.unseen_snap = at_ns, False, None
    turn = Turn(
        table.turn_number, at_ns, dict(table.piles), seat, blur_ns, cardless=cardless, gap=gap
    )
    if sitting.game.counted:
        call, rival = (
            count[(table.calls_made + ahead) % len(count)] for ahead in (0, table.rival_count)
        )
        others = count if table.count_lost else (rival,) * (rival is not call)
        turn = replace(
            turn, call=call, other_calls=others, gap=gap or table.unseen_call_ns is not None
        )
        table.calls_made += 1
        table.unseen_call_ns = None
        if call in sitting.rules.reverse:
            table.direction *= -1
    remember(sitting, turn)
    table.due = table.after(seat)


def call_without_a_card(sitting: Sitting, at_ns: int, blur_ns: int = 0) -> None:
    sitting.table.quiet_turns += 1
    _begin_turn(sitting, sitting.table.due, at_ns, blur_ns, cardless=True)


def cardless_turn_is_due(sitting: Sitting) -> bool:
    return sitting.game.counted and not sitting.table.held(sitting.table.due)


def cardless_ahead(table: Table) -> int:
    """How many turns will pass before one that has a card."""
    seats = table.round_from(table.due)
    return next((place for place, seat in enumerate(seats) if table.held(seat)), len(seats))


def _imply_cardless_calls(sitting: Sitting, flip_ns: int) -> None:
    """A card shows that the calls before it were made, though not when."""
    table = sitting.table
    skipped = cardless_ahead(table)
    step_ns = max(0, flip_ns - table.waiting_since_ns) // (skipped + 1)
    for _ in range(2 * len(table.seats)):
        if not cardless_turn_is_due(sitting):
            break
        call_without_a_card(sitting, min(flip_ns, table.waiting_since_ns + step_ns), step_ns // 2)


def _write_off_swept_piles(table: Table) -> None:
    for pile in table.swept:
        table.astray += table.lift(pile)
        table.counts_doubted = True


def lay(sitting: Sitting, flip: Flip, seat: str) -> None:
    """Move a card from a seat's stack to its place."""
    table, game, rules = sitting.table, sitting.game, sitting.rules
    pile = seat if game.own_piles else MIDDLE
    if not table.stacks[seat]:
        table.turn_over(seat, flip.at_ns)
    if pile in table.pick_ups and flip.at_ns > table.pick_ups[pile].at_ns + PICK_UP_NS:
        del table.pick_ups[pile]
    settled_ns = _last_grace_ends_ns(sitting, flip.at_ns) if table.settling_ns else flip.at_ns
    table.stacks[seat] -= 1
    table.piles[pile] += (Card(flip.rank, flip.at_ns, seat),)
    _begin_turn(sitting, seat, flip.at_ns, flip.blur_ns, cardless=False, gap=flip.gap)
    if table.started_ns is None:
        table.started_ns = flip.at_ns
        if clock_s := game.clock_s(rules):
            table.time_up_ns = flip.at_ns + seconds(clock_s)
    if game.last_collects or not (table.settling_ns and may_match(sitting)):
        table.settling_ns = {
            out: min(at_ns, settled_ns) for out, at_ns in table.settling_ns.items()
        }
    else:  # The new card may match, and a seat that has just run out can still claim it.
        table.settling_ns = dict.fromkeys(table.settling_ns, flip.at_ns + ms(rules.last_card_ms))
    table.note_cardless()
    if not table.held(seat):
        table.settling_ns[seat] = flip.at_ns + ms(rules.last_card_ms)
    matched = game.counted or any(match.sure for match in game.matches(table.turns[-1], rules))
    table.quiet_turns = 0 if matched else table.quiet_turns + 1
    game.after_card(table, rules)
    if flip.rank is None and flip.seat is None and game.turn_follows_rank:
        table.counts_doubted = True


def _player_of(sitting: Sitting, flip: Flip) -> str | None:
    table = sitting.table
    if flip.seat is None:
        return table.first_with_cards(table.due)
    return flip.seat if flip.seat in table.seats and table.held(flip.seat) else None


def lay_during_a_race(sitting: Sitting, flip: Flip) -> None:
    if seat := _player_of(sitting, flip):
        lay(sitting, flip, seat)


def send_back(sitting: Sitting, flip: Flip, reason: str) -> None:
    sitting.table.extras = (*sitting.table.extras[-8:], flip)
    sitting.announce(Outcome.TAKE_BACK, reason, seats=(flip.seat,) if flip.seat else ())


def _in_turn(sitting: Sitting, seat: str) -> bool:
    table = sitting.table
    unread = sitting.game.turn_follows_rank and not all(card.rank for card in table.piles[MIDDLE])
    return seat == table.first_with_cards(table.due) or bool(table.award) or unread


def lay_or_send_back(sitting: Sitting, flip: Flip, at_stake: Collection[str]) -> None:
    """During a race, a card goes with a pile that is at stake. Elsewhere it must be in turn."""
    seat = _player_of(sitting, flip)
    if seat and (flip.pile in at_stake or _in_turn(sitting, seat) or sitting.table.counts_doubted):
        lay(sitting, flip, seat)
    elif seat:
        _out_of_turn(sitting, flip, seat)


def _out_of_turn(sitting: Sitting, flip: Flip, seat: str) -> None:
    if sitting.rules.strict and sitting.table.piles[MIDDLE]:
        sitting.table.extras += (flip,)
        ask_about_a_mistake(sitting, seat, "wrong-turn", f"Did {named(seat)} play out of turn?")
    else:
        due = named(sitting.table.first_with_cards(sitting.table.due) or seat)
        send_back(sitting, flip, f"It is {due}'s turn, so {named(seat)} takes that card back.")


def ask_about_a_mistake(sitting: Sitting, seat: str, topic: str, question: str) -> None:
    sitting.open_case(
        {YES: Choice(f"{named(seat)} pays", Act.PAY, seat), NO: Choice("Play on", Act.NOTHING)}
    )
    sitting.ask(topic, question, (seat,))


def let_extras_stand(sitting: Sitting) -> None:
    """The camera never saw them taken back, and real cards prevail. In a script they were."""
    extras, sitting.table.extras = sitting.table.extras, ()
    time_up_ns = sitting.table.time_up_ns
    for extra in extras if sitting.setup.watched else ():
        if time_up_ns is None or extra.at_ns <= time_up_ns:
            lay_during_a_race(sitting, extra)


def on_flip(sitting: Sitting, flip: Flip) -> None:
    table = sitting.table
    if table.time_up_ns is not None and flip.at_ns > table.time_up_ns:
        send_back(sitting, flip, "Time is up, so that card goes back.")
        return
    _write_off_swept_piles(table)
    was_due = flip.seat is not None and _in_turn(sitting, flip.seat)
    let_extras_stand(sitting)
    seat = _player_of(sitting, flip)
    if seat is None:
        table.counts_doubted = True
        table.unaccounted |= {flip.pile}
        reason = "I thought that player had no cards left, so please count the stacks."
        sitting.announce(Outcome.WARNING, reason, topic="recount")
    elif table.slap_off:
        lay(sitting, flip, seat)
    elif was_due or _in_turn(sitting, seat) or table.counts_doubted or table.rival_count:
        _imply_cardless_calls(sitting, flip.at_ns)
        lay(sitting, flip, seat)
    else:
        _out_of_turn(sitting, flip, seat)
