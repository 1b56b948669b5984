"""Races with no camera. The table says what matches, and the referee keeps order and score."""

from referee.core.facts import Doubt, Question
from referee.core.inputs import Answer, Held, Input, Press
from referee.core.rulings import NO_SNAP, PLAY_ON_CHOICE, WAS_SNAP, Choice, Evidence, Match, Means
from referee.core.table import Card, Turn
from referee.core.units import ms
from referee.judge import races, turns, verdicts
from referee.judge.judging import Judging

SLAPS_TOGETHER_NS = ms(600)
"""A press with others this soon after it is the first of their race, and no straggler from the last."""
HOLDS_BY_NS = ms(1100)
"""A hold is known to be one a little sooner than this."""


def _is_no_race(judging: Judging, first: Press) -> bool:
    table = judging.table
    ends_ns = table.tally.race_ends_ns
    if first.at_ns < ends_ns and not judging.timeline.first(
        Press, first.at_ns + SLAPS_TOGETHER_NS, lambda press: press.at_ns >= ends_ns
    ):
        return True
    verdict_ns = table.history.verdict_ns
    if verdict_ns is not None and first.at_ns < verdict_ns + ms(judging.rules.after_verdict_ms):
        return True

    def answers(item: Input) -> bool:
        return isinstance(item, Answer) or (isinstance(item, Held) and item.seat == first.seat)

    return bool(table.asking and judging.timeline.first(Input, first.at_ns + HOLDS_BY_NS, answers))


def on_press(judging: Judging, first: Press) -> None:
    table, last = judging.table, judging.game.last_collects
    if _is_no_race(judging, first):
        return
    race = races.run(judging, [first], table.seats, races.closing(judging, len(table.seats)))
    table.stop_asking()
    table.clock.reach(race.closed_ns)
    table.tally.note_a_race(first.at_ns + ms(judging.rules.longest_race_ms))
    turns.start_the_clock(judging, first.at_ns)

    turn = Turn(table.history.turn_number, first.at_ns, dict(table.piles))
    match = Match((), None, turn, Card(None, first.at_ns, ""))
    choices = {WAS_SNAP: Choice(Means.WAS_A_SNAP, match=match)} | verdicts.takers(judging, match)
    choices |= {NO_SNAP: Choice(Means.SNAPPED_FALSELY, race.order[0])} | PLAY_ON_CHOICE
    judging.open_case(choices, race, Evidence({press.seat: press.at_ns for press in race.presses}))
    held = tuple(seat for seat in table.seats if seat in race.held_down)
    if last and not (held or table.rota.is_most_of_the_table(race.order)):
        judging.ask(Question(Doubt.FEW_SLAPPED, race.order))
    elif last and held:
        judging.ask(Question(Doubt.BUTTON_HELD_DOWN, held))
    else:
        verdicts.true_race(judging, race, match)
