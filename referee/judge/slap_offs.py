"""Settles a tie by a reaction test."""

from collections.abc import Sequence

from referee.core.inputs import MIDDLE, Cue, Press
from referee.core.table import SlapOff, Turn
from referee.core.verdicts import Evidence
from referee.judge import presses, questions, races, rulings
from referee.judge.sitting import Race, Sitting
from referee.rules.matches import Match


def _finish(
    sitting: Sitting,
    slap_off: SlapOff,
    seat: str,
    how: str,
    race: Race,
    cue_ns: int | None,
    margin_ms: float | None = None,
) -> None:
    table = sitting.table
    turn = Turn(slap_off.match_turn, slap_off.opened_ns, table.piles)
    match = Match((MIDDLE,), "", sure=False, turn=turn, made_by=table.piles[MIDDLE][-1])
    evidence = Evidence({press.seat: press.at_ns for press in race.presses}, cue_ns, slap_off=True)
    sitting.open_case(rulings.takers(sitting, match) | questions.PLAY_ON_CHOICE, None, evidence)
    rulings.snap(sitting, seat, match, race, how, margin_ms)


def _with_fewest_cards(sitting: Sitting, seats: Sequence[str]) -> str:
    table = sitting.table
    return min((seat for seat in table.round_from(table.due) if seat in seats), key=table.held)


def on_early_press(sitting: Sitting, slap_off: SlapOff, press: Press) -> None:
    if press.seat not in slap_off.seats:
        return
    race = races.ordered(sitting, [press], press.at_ns, spoken=False)
    others = tuple(seat for seat in slap_off.seats if seat != press.seat)
    if sitting.game.last_collects:
        _finish(sitting, slap_off, press.seat, "slapped before the lamps, and", race, None)
    elif len(others) == 1:
        _finish(
            sitting, slap_off, others[0], "was the one who waited for the lamps, and", race, None
        )
    else:
        sitting.table.slap_off = SlapOff(others, slap_off.opened_ns, slap_off.match_turn)


def on_cue(sitting: Sitting, slap_off: SlapOff, cue: Cue) -> None:
    last = sitting.game.last_collects
    race = races.run(
        sitting, [], slap_off.seats, races.closing(sitting, len(slap_off.seats), cue.at_ns)
    )
    presses.lay_cards_until_the_close(sitting, race)
    seats, margin_ms = races.picked(race, slap_off.seats, last=last)
    if len(seats) == 1:
        how = (
            f"was {'slowest' if last else 'fastest'} in the slap-off{rulings.by_margin(margin_ms)}"
        )
        _finish(sitting, slap_off, seats[0], how, race, cue.at_ns, margin_ms)
    else:
        how = "has the fewest cards after an undecided slap-off, and"
        _finish(sitting, slap_off, _with_fewest_cards(sitting, seats), how, race, cue.at_ns)
