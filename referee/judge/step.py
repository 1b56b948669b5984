"""The judge's one entry point.

Inputs wait in order of capture time, and each sense says how far it has reported. The earliest
input or timer that no sense can still precede is handled, on a copy of the table. A ruling may look
ahead, for the rest of a race or a card within Lead. If a sense has not reported that far, the copy
is thrown away and the attempt is made again when it has. So:

- the order of arrival decides nothing, and a replay equals the live game;
- a ruling waits only for the senses that it reads;
- no half-finished ruling is ever stored.
"""

from bisect import insort
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from referee.core.facts import Stoppage, Stopped
from referee.core.house_rules import ClaimBy
from referee.core.inputs import (
    Begin,
    Call,
    Correction,
    Cue,
    Dart,
    Flip,
    Held,
    Input,
    JudgeFailed,
    PowerCut,
    Press,
    Progress,
    Released,
    Seen,
    Sense,
    SenseBack,
    SenseLost,
    Stuck,
)
from referee.core.rulings import Ruling
from referee.core.setup import Setup
from referee.core.table import Table
from referee.core.units import ms
from referee.judge import (
    bare_hands,
    corrections,
    count,
    pauses,
    presses,
    races,
    sights,
    slap_offs,
    timers,
    turns,
)
from referee.judge.judging import Case, Judging
from referee.judge.timeline import NotYet, Timeline, place_in_line
from referee.rules import GAMES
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
    return State(setup, GAMES[setup.game], Table.dealt(setup))


def _calls_wait_ns(judging: Judging) -> int | None:
    """How long after it is said a call is acted on, or None where calls play no part."""
    if judging.counting_aloud or judging.claim_by is ClaimBy.VOICE:
        return 0
    return ms(judging.rules.word_wait_ms) if judging.game.claims else None


def _on_call(judging: Judging, call: Call) -> None:
    table = judging.table
    if judging.counting_aloud:
        if table.history.verdict_ns is not None and call.at_ns <= table.history.verdict_ns:
            count.on_a_call_before_the_verdict(judging, call)
        elif not table.senses.blind:
            count.on_count_call(judging, call)
    elif judging.game.claims and call.word in judging.game.words(judging.setup, None):
        if judging.claim_by is not ClaimBy.VOICE:
            presses.on_shout_without_a_press(judging, call)
        elif call.seat is None or call.seat in table.seats:
            presses.on_claim(judging, races.as_press(call), call.word)


def _see_again(judging: Judging) -> None:
    """Anything may have been played while the camera was away."""
    table = judging.table
    table.loose_ends.lose_touch(table.piles)
    if not table.history.turn_number and table.history.verdict_ns is None:
        return
    table.ledger.lose_track_of_the_piles()
    if judging.game.counted:
        table.count.lose()
    table.history.forget()
    table.note_what_shows(table.now_ns)


def _on_sense(judging: Judging, sense: Sense, *, lost: bool) -> None:
    table = judging.table
    if sense is Sense.MICROPHONE:
        table.senses.set_deaf(deaf=lost)
    elif sense is Sense.CAMERA:
        if table.senses.blind and not (lost or table.senses.aside):
            _see_again(judging)
        table.senses.set_blind(blind=lost)
    elif lost and not table.over:
        pauses.pause(judging, Stoppage.NO_BUTTONS)


def _handle(item: Input, judging: Judging) -> None:  # noqa: C901 - a case for each kind of input
    table = judging.table
    match item:
        case SenseLost() | SenseBack():
            _on_sense(judging, item.sense, lost=isinstance(item, SenseLost))
        case Held() | Released():
            table.senses.set_held_down(item.seat, down=isinstance(item, Held))
        case Correction():
            corrections.on_correction(judging, item)
        case _ if table.over:
            pass
        case Seen() if table.senses.aside:
            pass
        case Begin() if table.senses.blind:
            turns.start_the_clock(judging, item.at_ns)
        case Seen() if table.pause and (table.pause.why.moves_cards or not judging.setup.watched):
            sights.note_whether_blocked(judging, item)
        case Seen():  # A card that was on its way when play stopped is still a card.
            sights.on_sight(judging, item)
        case _ if table.pause:
            pass
        case Stuck() if item.seat in table.seats:
            pauses.pause(judging, Stoppage.STUCK_BUTTON, (item.seat,))
        case Call():
            _on_call(judging, item)
        case Cue() if table.slap_off:
            slap_offs.on_cue(judging, table.slap_off, item)
        case Press() if table.slap_off:
            slap_offs.on_press_before_the_lamps(judging, table.slap_off, item)
        case Press() if item.seat in (*table.seats, "") and races.counts_as_a_slap(judging, item):
            if judging.claim_by is not ClaimBy.VOICE:
                presses.on_claim(judging, item)
        case Dart() if item.seat in table.seats and judging.claim_by is ClaimBy.HANDS:
            bare_hands.on_dart(judging, item)


def _next_event(judging: Judging) -> tuple[int, Callable[[Judging], None]] | None:
    """The earliest input or timer, taken out of the line once no sense can come in ahead of it."""
    line, calls_wait_ns = judging.timeline, _calls_wait_ns(judging)

    def acted_on_ns(item: Input) -> int:
        return item.at_ns + (calls_wait_ns or 0) * isinstance(item, Call)

    item, timer = min(line.waiting, key=acted_on_ns, default=None), timers.next_timer(judging)
    if item is not None and (timer is None or acted_on_ns(item) <= timer[0]):
        event: timers.Timer = (acted_on_ns(item), partial(_handle, item))
        line.take(item)
    elif timer is None:
        return None
    else:
        event = timer
    line.wait_for(Sense.BUTTONS, event[0])
    line.wait_for(Sense.CAMERA, event[0])
    if calls_wait_ns is not None:
        line.wait_for(Sense.MICROPHONE, event[0] - calls_wait_ns)
    return event


def _judging(state: State) -> Judging:
    timeline = Timeline(state.waiting, {sense: state.known_until_ns(sense) for sense in Sense})
    return Judging(state.setup, state.game, state.table, state.table.copy(), timeline, state.cases)


def _run(state: State) -> tuple[State, list[Ruling]]:
    rulings: list[Ruling] = []
    while True:
        judging = _judging(state)
        try:
            event = _next_event(judging)
            if event is None:
                return replace(state, needs=None), rulings
            judging.table.clock.reach(event[0])
            event[1](judging)
        except NotYet as wait:
            spent = set(map(id, judging.timeline.spent))
            waiting = tuple(item for item in state.waiting if id(item) not in spent)
            return replace(state, waiting=waiting, needs=(wait.sense, wait.until_ns)), rulings
        except races.Interrupted:
            pass  # The race's presses are spent, and the interruption is next in line.
        rulings += judging.rulings
        state = replace(
            state, table=judging.table, cases=judging.cases, waiting=tuple(judging.timeline.waiting)
        )


def _after_a_break(state: State, item: PowerCut | JudgeFailed) -> tuple[State, list[Ruling]]:
    """Presses that were never ruled on are void. After a power cut, cards that were seen stand."""
    judging, cut = _judging(state), isinstance(item, PowerCut)
    table = judging.table
    if not table.over:
        for waiting in state.waiting:
            if cut and isinstance(waiting, Flip) and not table.pause:
                turns.lay_whoever_is_due(judging, waiting)
        table.clock.reach(item.at_ns)
        if not cut:
            table.drop_what_is_under_way()
        why = Stoppage.POWER_CUT if cut else Stoppage.JUDGE_FAILED
        table.stop(why)
        judging.announce(Stopped(why))
    table.senses.start_again(
        blind=Sense.CAMERA in state.absent, deaf=Sense.MICROPHONE in state.absent
    )
    return replace(state, table=table, waiting=(), needs=None), judging.rulings


def step(state: State, item: Input) -> tuple[State, list[Ruling]]:
    """Take one input, and give every ruling that it makes final."""
    if isinstance(item, PowerCut | JudgeFailed):
        return _after_a_break(state, item)
    if isinstance(item, Progress | SenseBack):
        reported_ns = max(item.at_ns, state.reported_ns[item.sense])
        state = replace(state, reported_ns={**state.reported_ns, item.sense: reported_ns})
    if isinstance(item, Progress):
        if state.needs is None or state.known_until_ns(state.needs[0]) < state.needs[1]:
            return state, []
        return _run(state)
    if isinstance(item, SenseLost):
        state = replace(state, absent=state.absent | {item.sense})
    if isinstance(item, SenseBack):
        state = replace(state, absent=state.absent - {item.sense})
    waiting = list(state.waiting)
    insort(waiting, item, key=place_in_line)
    return _run(replace(state, waiting=tuple(waiting)))


def run_until(state: State, at_ns: int) -> tuple[State, list[Ruling]]:
    """Every sense has reported up to this time."""
    return _run(
        replace(state, reported_ns={sense: max(at_ns, state.reported_ns[sense]) for sense in Sense})
    )
