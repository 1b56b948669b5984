"""Sees a race's result coming while the judge still waits for the microphone or the camera.

On a Pi, a call is decoded and a heap of hands is made out well after the last slap. If most of the table
presses on a match that the referee already has, neither one wrong call nor a later card changes who lost.
Nothing here is a ruling: the judge goes on waiting, and its verdict is the one that is said and saved.
"""

from dataclasses import dataclass

from referee.core.facts import Outcome
from referee.core.inputs import Input, Press, Progress, Sense
from referee.core.rulings import Ruling
from referee.judge.step import State, step

FOR_EVER_NS = 2**62
SLOW_SENSES = (Sense.MICROPHONE, Sense.CAMERA)


@dataclass(frozen=True)
class Foresight:
    ruling: Ruling | None = None
    again_at_ns: int = 0
    """How far the buttons must report before it is worth looking again, if nothing else happens."""


def _awaits_only_slow_senses(state: State) -> bool:
    count = state.table.count
    return (
        state.needs is not None
        and state.needs[0] in SLOW_SENSES
        and not (state.setup.rules.strict or count.rival or count.lost)
        and state.table.rota.is_most_of_the_table(
            {each.seat for each in state.waiting if type(each) is Press}
        )
    )


def look_ahead(last: Foresight, state: State, item: Input) -> Foresight:
    """``state`` is the judge's, after ``item``."""
    if not _awaits_only_slow_senses(state):
        return Foresight()
    too_soon = state.known_until_ns(Sense.BUTTONS) < last.again_at_ns
    if last.ruling or (too_soon and isinstance(item, Progress)):
        return last
    ahead = state
    for sense in SLOW_SENSES:
        ahead, rulings = step(ahead, Progress(FOR_EVER_NS, sense))
        for ruling in rulings[:1]:
            true_race = ruling.outcome in (Outcome.SNAP, Outcome.TIE)
            plain = true_race and state.table.rota.is_most_of_the_table(set(ruling.order))
            return Foresight(ruling if plain else None, FOR_EVER_NS)
    return Foresight(again_at_ns=ahead.needs[1] if ahead.needs else FOR_EVER_NS)
