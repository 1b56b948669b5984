"""Sees a race's result coming while the judge still waits for the microphone or the camera.

On a Pi, a call is decoded and a heap of hands is made out well after the last slap. If most of the table
presses on a match that the referee already has, neither one wrong call nor a later card changes who lost.
Nothing here is a ruling: the judge goes on waiting, and its verdict is the one that is said and saved.
"""

from dataclasses import dataclass

from referee.core.facts import Doubt, Outcome, Question
from referee.core.house_rules import ClaimBy
from referee.core.inputs import Input, Press, Progress, Sense
from referee.core.rulings import Ruling
from referee.judge.step import State, step

FOR_EVER_NS = 2**62
NEVER = (Sense.BUTTONS, FOR_EVER_NS)


@dataclass(frozen=True)
class Foresight:
    ruling: Ruling | None = None
    again: tuple[Sense, int] = (Sense.BUTTONS, 0)
    """How far a sense must report before it is worth looking again, if nothing else happens."""


def _senses_to_pass(state: State) -> tuple[Sense, ...]:
    """Never the one that gives the slaps."""
    by_hands = state.setup.rules.claim is ClaimBy.HANDS
    return (Sense.MICROPHONE,) if by_hands else (Sense.MICROPHONE, Sense.CAMERA)


def _awaits_only_slow_senses(state: State) -> bool:
    count, slow = state.table.count, _senses_to_pass(state)
    return (
        state.needs is not None
        and state.needs[0] in slow
        and not (state.setup.rules.strict or count.rival or count.lost)
        and state.table.rota.is_most_of_the_table(
            {
                each.seat
                for each in state.waiting
                if isinstance(each, Press) and each.seat and each.source not in slow
            }
        )
    )


def _is_on_a_true_race(ruling: Ruling) -> bool:
    whose_hand = ruling.fact == Question(Doubt.WHOSE_HAND_WAS_LAST)
    return whose_hand or ruling.outcome in (Outcome.SNAP, Outcome.TIE)


def look_ahead(last: Foresight, state: State, item: Input) -> Foresight:
    """``state`` is the judge's, after ``item``."""
    if not _awaits_only_slow_senses(state):
        return Foresight()
    too_soon = state.known_until_ns(last.again[0]) < last.again[1]
    if last.ruling or (too_soon and isinstance(item, Progress)):
        return last
    ahead = state
    for sense in _senses_to_pass(state):
        ahead, rulings = step(ahead, Progress(FOR_EVER_NS, sense))
        for ruling in rulings[:1]:
            most = state.table.rota.is_most_of_the_table(set(ruling.order) - {""})
            return Foresight(ruling if most and _is_on_a_true_race(ruling) else None, NEVER)
    return Foresight(again=ahead.needs or NEVER)
