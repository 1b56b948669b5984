"""Settles a tie by a reaction test.

Seats that tie by never pressing may only have been slow. For a moment longer their presses are
still slaps, and only those that are left over have a slap-off.
"""

from collections.abc import Sequence
from dataclasses import replace

from referee.core.facts import Doubt, How, Question
from referee.core.inputs import MIDDLE, Cue, Press
from referee.core.rulings import PLAY_ON_CHOICE, Evidence, Match
from referee.core.table import Card, SlapOff, Turn
from referee.judge import presses, races, verdicts
from referee.judge.judging import Judging, Race


def _open_case(judging: Judging, slap_off: SlapOff, evidence: Evidence) -> Match:
    turn = Turn(slap_off.match_turn, slap_off.opened_ns, dict(judging.table.piles))
    made_by = next(reversed(turn.piles[MIDDLE]), Card(None, slap_off.opened_ns, ""))
    match = Match(() if judging.table.senses.blind else (MIDDLE,), None, turn, made_by)
    judging.open_case(verdicts.takers(judging, match) | PLAY_ON_CHOICE, None, evidence)
    return match


def _evidence(race: Race, cue_ns: int | None = None) -> Evidence:
    return Evidence({press.seat: press.at_ns for press in race.presses}, cue_ns, slap_off=True)


def _with_fewest_cards(judging: Judging, seats: Sequence[str]) -> str:
    table = judging.table
    in_turn = table.rota.round_from(table.rota.due)
    held = table.tally.points if table.senses.blind else table.cards
    return min((seat for seat in in_turn if seat in seats), key=held.__getitem__)


def end_if_one_is_left(judging: Judging) -> None:
    """After a player has left."""
    slap_off = judging.table.slap_off
    if slap_off and len(slap_off.seats) == 1:
        match = _open_case(judging, slap_off, Evidence(slap_off=True))
        verdicts.snap(judging, slap_off.seats[0], match, None, How.ALONE_IN_THE_SLAP_OFF)


def _on_slow_slap(judging: Judging, slap_off: SlapOff, press: Press) -> None:
    race = races.run(
        judging, [press], slap_off.seats, lambda _: slap_off.late_until_ns, until_cue=True
    )
    presses.lay_cards_until_the_close(judging, race)
    seats, margin_ms = races.picked(race, slap_off.seats, last=True)
    if len(seats) > 1:
        judging.table.enter(replace(slap_off, seats=seats, late_until_ns=0))
        return
    first = judging.cases[-1].evidence if judging.cases else Evidence()
    evidence = replace(first, presses_ns={**first.presses_ns, **_evidence(race).presses_ns})
    match = _open_case(judging, slap_off, evidence)
    if seats[0] in race.held_down:
        judging.ask(Question(Doubt.BUTTON_HELD_DOWN, seats))
        return
    quicker = [
        Press(at_ns, seat) for seat, at_ns in first.presses_ns.items() if seat not in race.order
    ]
    whole = replace(race, presses=(*quicker, *race.presses))
    how = How.LAST if seats[0] in race.order else How.NEVER_SLAPPED
    verdicts.snap(judging, seats[0], match, whole, how, margin_ms)


def on_press_before_the_lamps(judging: Judging, slap_off: SlapOff, press: Press) -> None:
    if press.seat not in slap_off.seats:
        return
    if press.at_ns <= slap_off.late_until_ns:
        _on_slow_slap(judging, slap_off, press)
        return
    others = tuple(seat for seat in slap_off.seats if seat != press.seat)
    if judging.game.last_collects:
        seat, how = press.seat, How.BEFORE_THE_LAMPS
    elif len(others) == 1:
        seat, how = others[0], How.WAITED_FOR_THE_LAMPS
    else:
        judging.table.enter(replace(slap_off, seats=others))
        return
    race = races.ordered(judging, [press], press.at_ns, spoken=False)
    verdicts.snap(judging, seat, _open_case(judging, slap_off, _evidence(race)), race, how)


def on_cue(judging: Judging, slap_off: SlapOff, cue: Cue) -> None:
    last = judging.game.last_collects
    closing = races.closing(judging, len(slap_off.seats), cue.at_ns)
    race = races.run(judging, [], slap_off.seats, closing)
    presses.lay_cards_until_the_close(judging, race)
    seats, margin_ms = races.picked(race, slap_off.seats, last=last)
    match = _open_case(judging, slap_off, _evidence(race, cue.at_ns))
    if last and (held := tuple(seat for seat in seats if seat in race.held_down)):
        judging.ask(Question(Doubt.BUTTON_HELD_DOWN, held))
    elif len(seats) == 1:
        verdicts.snap(
            judging, seats[0], match, race, How.SLOWEST if last else How.FASTEST, margin_ms
        )
    else:
        verdicts.snap(judging, _with_fewest_cards(judging, seats), match, race, How.FEWEST_CARDS)
