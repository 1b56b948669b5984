"""The judge's one entry point."""

from bisect import insort
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from referee.core.house_rules import ClaimBy
from referee.core.inputs import (
    Call,
    Correction,
    Cue,
    Flip,
    Input,
    PowerCut,
    Press,
    Progress,
    Seen,
    Sense,
    SenseBack,
    SenseLost,
    Stuck,
)
from referee.core.setup import Setup
from referee.core.table import Table
from referee.core.units import ms
from referee.core.verdicts import Verdict
from referee.judge import corrections, count, presses, races, sights, slap_offs, timers, turns
from referee.judge.sitting import Case, Sitting
from referee.judge.timeline import NotYet, Timeline, place_in_line
from referee.rules import check_rules, game_named
from referee.rules.game import Game


@dataclass(frozen=True)
class State:
    setup: Setup
    game: Game
    table: Table
    cases: tuple[Case, ...] = ()
    waiting: tuple[Input, ...] = ()
    reported_ns: Mapping[Sense, int] = field(default_factory=lambda: dict.fromkeys(Sense, -1))
    absent: frozenset[Sense] = frozenset()
    needs: tuple[Sense, int] | None = None
    """The next deadline: the sense that is being waited for, and how far it must report."""

    def known_until_ns(self, sense: Sense) -> int:
        return self.reported_ns[Sense.BUTTONS if sense in self.absent else sense]


def begin(setup: Setup) -> State:
    game = game_named(setup.game)
    check_rules(game, setup.rules)
    return State(setup, game, Table.dealt(setup))


def _calls_wait_ns(sitting: Sitting) -> int | None:
    """How long after it is said a call is acted on, or None where calls play no part."""
    if sitting.counting_aloud or sitting.claim_by is ClaimBy.VOICE:
        return 0
    return ms(sitting.rules.word_wait_ms) if sitting.game.claims else None


def _on_call(sitting: Sitting, call: Call) -> None:
    table = sitting.table
    if sitting.counting_aloud:
        if not table.blind and (table.verdict_ns is None or call.at_ns > table.verdict_ns):
            count.on_count_call(sitting, call)
    elif sitting.game.claims and call.word in sitting.game.words(sitting.setup, None):
        if sitting.claim_by is not ClaimBy.VOICE:
            presses.on_shout_without_a_press(sitting, call)
        elif call.seat is None or call.seat in table.seats:
            presses.on_claim(sitting, races.as_press(call), call.word)


def _on_sense(sitting: Sitting, sense: Sense, *, lost: bool) -> None:
    table = sitting.table
    if sense is Sense.MICROPHONE:
        table.deaf = lost
    elif sense is Sense.BUTTONS:
        if lost and not table.over:
            corrections.pause(sitting, "The buttons have stopped working.")
    elif sense is Sense.CAMERA:
        if (
            table.blind
            and not lost
            and (table.started_ns is not None or table.verdict_ns is not None)
        ):
            table.counts_doubted, table.count_lost = True, sitting.game.counted
            table.pick_ups, table.turns = {}, ()
            for pile, cards in table.piles.items():
                table.piles[pile] = tuple(replace(card, rank=None) for card in cards)
            table.verdict_ns = table.now_ns
            turns.note_what_shows(sitting, table.now_ns)
        table.blind = lost


def _handle(item: Input, sitting: Sitting) -> None:
    table = sitting.table
    match item:
        case SenseLost() | SenseBack():
            _on_sense(sitting, item.sense, lost=isinstance(item, SenseLost))
        case Correction():
            corrections.on_correction(sitting, item)
        case _ if table.over or table.paused_ns is not None:
            pass
        case Stuck() if item.seat in table.seats:
            corrections.pause_for_a_stuck_button(sitting, item)
        case Seen():
            sights.on_sight(sitting, item)
        case Call():
            _on_call(sitting, item)
        case Cue() if table.slap_off:
            slap_offs.on_cue(sitting, table.slap_off, item)
        case Press() if table.slap_off:
            slap_offs.on_early_press(sitting, table.slap_off, item)
        case Press() if item.seat in table.seats and sitting.claim_by is not ClaimBy.VOICE:
            presses.on_claim(sitting, item)


def _next_event(sitting: Sitting) -> tuple[int, Callable[[Sitting], None]] | None:
    """The earliest input or timer, taken out of the line once no sense can come in ahead of it."""
    line, calls_wait_ns = sitting.timeline, _calls_wait_ns(sitting)

    def acted_on_ns(item: Input) -> int:
        return item.at_ns + (calls_wait_ns or 0) * isinstance(item, Call)

    item, timer = min(line.waiting, key=acted_on_ns, default=None), timers.next_timer(sitting)
    if item is not None and (timer is None or acted_on_ns(item) <= timer[0]):
        event: timers.Timer = (acted_on_ns(item), partial(_handle, item))
        line.waiting.remove(item)
    elif timer is None:
        return None
    else:
        event = timer
    line.wait_for(Sense.BUTTONS, event[0])
    line.wait_for(Sense.CAMERA, event[0])
    if calls_wait_ns is not None:
        line.wait_for(Sense.MICROPHONE, event[0] - calls_wait_ns)
    return event


def _sitting(state: State) -> Sitting:
    timeline = Timeline(state.waiting, {sense: state.known_until_ns(sense) for sense in Sense})
    return Sitting(state.setup, state.game, state.table, state.table.copy(), timeline, state.cases)


def _run(state: State) -> tuple[State, list[Verdict]]:
    verdicts: list[Verdict] = []
    while True:
        sitting = _sitting(state)
        try:
            event = _next_event(sitting)
            if event is None:
                return replace(state, needs=None), verdicts
            sitting.reach(event[0])
            event[1](sitting)
        except NotYet as wait:
            return replace(state, needs=(wait.sense, wait.until_ns)), verdicts
        except races.Interrupted:
            pass  # The race's presses are spent, and the interruption is next in line.
        verdicts += sitting.verdicts
        state = replace(
            state, table=sitting.table, cases=sitting.cases, waiting=tuple(sitting.timeline.waiting)
        )


def _after_a_power_cut(state: State, cut: PowerCut) -> tuple[State, list[Verdict]]:
    """Cards that were seen stand. Presses that were never ruled on are void."""
    sitting = _sitting(state)
    if not state.table.over:
        for item in state.waiting:
            if isinstance(item, Flip) and state.table.paused_ns is None:
                turns.lay_during_a_race(sitting, item)
        sitting.reach(cut.at_ns)
        corrections.pause(
            sitting, "Play was cut short: check the cards, and then carry on.", "power"
        )
    sitting.table.blind, sitting.table.deaf = (
        sense in state.absent for sense in (Sense.CAMERA, Sense.MICROPHONE)
    )
    return replace(state, table=sitting.table, waiting=(), needs=None), sitting.verdicts


def step(state: State, item: Input) -> tuple[State, list[Verdict]]:
    """Take one input, and give every verdict that it makes final."""
    if isinstance(item, PowerCut):
        return _after_a_power_cut(state, item)
    if isinstance(item, Progress):
        reported_ns = max(item.at_ns, state.reported_ns[item.sense])
        state = replace(state, reported_ns={**state.reported_ns, item.sense: reported_ns})
        if state.needs is None or state.known_until_ns(state.needs[0]) < state.needs[1]:
            return state, []
        return _run(state)
    if isinstance(item, SenseLost):
        state = replace(state, absent=state.absent | {item.sense})
    if isinstance(item, SenseBack):
        reported_ns = max(item.at_ns, state.reported_ns[item.sense])
        state = replace(
            state,
            absent=state.absent - {item.sense},
            reported_ns={**state.reported_ns, item.sense: reported_ns},
        )
    waiting = list(state.waiting)
    insort(waiting, item, key=place_in_line)
    return _run(replace(state, waiting=tuple(waiting)))


def run_until(state: State, at_ns: int) -> tuple[State, list[Verdict]]:
    """Every sense has reported up to this time."""
    return _run(
        replace(state, reported_ns={sense: max(at_ns, state.reported_ns[sense]) for sense in Sense})
    )
