"""Collects the presses of a race, and puts them in order.

A race is run by looking ahead in the timeline, from its first press until it closes. If the buttons
have not reported that far, the whole ruling is tried again later.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from referee.core.house_rules import ClaimBy
from referee.core.inputs import (
    Call,
    Cue,
    Dart,
    Held,
    Input,
    Pause,
    Press,
    Released,
    Sense,
    Slap,
    Stuck,
    Undo,
)
from referee.core.units import in_ms, ms
from referee.judge import heaps
from referee.judge.judging import Judging, Race

SECOND_TRY_NS = ms(350)
"""For a bare hand that only reached the pile's edge to come on again."""
DART_RESOLUTION_NS = ms(140)
"""That of any landing that went unseen under other hands."""

Closing = Callable[[Sequence[Press]], int]
"""From the presses so far to the time at which the race closes if no more come."""


class Interrupted(Exception):  # noqa: N818 - an ordinary way out, not an error
    """The table stopped play while a race was open, which voids it."""


def largest_handicap_ns(judging: Judging) -> int:
    return max(
        (ms(each) for seat, each in judging.rules.handicap_ms if seat in judging.table.seats),
        default=0,
    )


def closes_after(span_ms: float) -> Closing:
    return lambda presses: presses[0].at_ns + ms(span_ms)


def closing(judging: Judging, runners: int, cue_ns: int | None = None) -> Closing:
    rules, extra_ns = judging.rules, largest_handicap_ns(judging)

    def closes_ns(presses: Sequence[Press]) -> int:
        limits = [] if cue_ns is None else [cue_ns + ms(rules.slap_off_ms)]
        if presses and judging.game.last_collects:
            limits.append(presses[0].at_ns + ms(rules.longest_race_ms))
            pressed = sum(bool(press.seat) for press in presses)
            if pressed >= runners - 1:
                wait_ns = ms(rules.last_hand_ms) if pressed < runners else SECOND_TRY_NS
                limits.append(presses[-1].at_ns + wait_ns)
        elif presses:
            limits.append(presses[0].at_ns + ms(rules.first_wins_ms))
        return min(limits) + extra_ns

    return closes_ns


def as_press(shout: Call) -> Press:
    return Press(shout.at_ns, shout.seat or "")


def counts_as_a_slap(judging: Judging, item: Input) -> bool:
    """Hands and buttons are timed differently, so one race never has both."""
    return type(item) is (Slap if judging.claim_by is ClaimBy.HANDS else Press)


def is_vague(press: Press) -> bool:
    """A bare hand that may be no slap, or anybody's."""
    return isinstance(press, Slap) and not (press.plain and press.seat)


def most_of_the_table_joins(judging: Judging, first: Press) -> bool:
    """So many do not press at once by chance, so what they saw must not go unanswered."""
    until_ns = first.at_ns + ms(judging.rules.false_calls_ms)
    judging.timeline.wait_for(first.source, until_ns)
    seats = {
        item.seat
        for item in judging.timeline.waiting
        if isinstance(item, Press) and item.at_ns <= until_ns
    }
    return judging.table.rota.is_most_of_the_table({first.seat, *seats} - {""})


def _next_claim(judging: Judging, until_ns: int, *, spoken: bool, until_cue: bool) -> Input | None:
    if spoken:
        words = judging.game.words(judging.setup, None)
        return judging.timeline.first(Call, until_ns, lambda call: call.word in words)
    stops = (Pause, Stuck, Undo, *[Cue] * until_cue)
    by_hands = judging.claim_by is ClaimBy.HANDS
    kinds = (*stops, Dart) if by_hands and not judging.game.last_collects else stops
    found = judging.timeline.first(
        Input, until_ns, lambda item: isinstance(item, kinds) or counts_as_a_slap(judging, item)
    )
    if by_hands:
        judging.timeline.wait_for(Sense.CAMERA, found.at_ns if found else until_ns)
    return found


def _held_down(judging: Judging, until_ns: int) -> set[str]:
    """The buttons that were down at any time in the race. The inputs stay in line, for the table."""
    holds = (item for item in judging.timeline.waiting if isinstance(item, Held | Released))
    return {item.seat for item in holds if item.at_ns <= until_ns} | judging.table.senses.held_down


def _tie_ms(judging: Judging, *, spoken: bool) -> float:
    rules = judging.rules
    if spoken:
        return rules.voice_tie_ms
    return judging.game.tie_ms if rules.tie_ms is None else rules.tie_ms


def ordered(judging: Judging, presses: Sequence[Press], closed_ns: int, *, spoken: bool) -> Race:
    handicaps_ms = dict(judging.rules.handicap_ms)
    if judging.game.last_collects and {each.seat for each in presses} >= set(judging.table.seats):
        presses = [each for each in presses if each.seat or (isinstance(each, Slap) and each.plain)]
    timed = sorted(
        ((press.at_ns - ms(handicaps_ms.get(press.seat, 0)), press) for press in presses),
        key=lambda pair: pair[0],
    )
    heap = heaps.earlier_and_later([(ns, each) for ns, each in timed if isinstance(each, Slap)])
    timed.sort(key=lambda pair: sum(later == pair[1].seat for _, later in heap))
    return Race(
        presses=tuple(press for _, press in timed),
        handicapped_ns=tuple(at_ns for at_ns, _ in timed),
        opened_ns=min((press.at_ns for press in presses), default=closed_ns),
        closed_ns=closed_ns,
        tie_ns=max(
            1, ms(_tie_ms(judging, spoken=spoken)), *(press.resolution_ns for press in presses)
        ),
        spoken=spoken,
        held_down=frozenset(_held_down(judging, closed_ns) - {press.seat for press in presses}),
        heap=heap,
    )


def _is_as_good_as_its_first(second: Slap, presses: Sequence[Press]) -> bool:
    """A vague hand after a plain slap is only that hand shifting in the heap."""
    return second.plain or any(each.seat == second.seat and is_vague(each) for each in presses)


def run(
    judging: Judging,
    first: Sequence[Press],
    runners: Collection[str],
    closes_ns: Closing,
    *,
    spoken: bool = False,
    until_cue: bool = False,
) -> Race:
    """Take presses until everyone has pressed or the race closes. Only a seat's first counts."""
    presses, others, timeline = list(first), list[Slap](), judging.timeline
    while not set(runners) <= {press.seat for press in presses if not is_vague(press)}:
        found = _next_claim(judging, closes_ns(presses), spoken=spoken, until_cue=until_cue)
        if found is None or isinstance(found, Cue):
            closed_ns = found.at_ns if found else closes_ns(presses)
            break
        if not isinstance(found, Press | Call | Dart):
            raise Interrupted
        timeline.take(found)
        if isinstance(found, Dart):
            others.append(Slap(found.at_ns, found.seat, DART_RESOLUTION_NS, plain=False))
            continue
        press = as_press(found) if isinstance(found, Call) else found
        if not is_vague(press):
            presses = [each for each in presses if not (each.seat == press.seat and is_vague(each))]
        elif isinstance(press, Slap):
            presses = [heaps.after_a_second_try(each, press) for each in presses]
        if (press.seat in runners or not press.seat) and all(press.seat != p.seat for p in presses):
            presses.append(press)
        elif type(found) is Press:
            timeline.spend(found)
        elif isinstance(press, Slap) and _is_as_good_as_its_first(press, presses):
            others.append(press)
        if judging.game.last_collects and not largest_handicap_ns(judging):
            presses = heaps.topped_off(presses, runners)
    else:
        closed_ns = presses[-1].at_ns
    landings = tuple(each for each in others if each.seat in runners)
    return replace(ordered(judging, presses, closed_ns, spoken=spoken), other_landings=landings)


def _picked_from_a_heap(race: Race, *, last: bool) -> tuple[tuple[str, ...], float | None]:
    """Hands never tie, but the camera may be unable to part them. It gives no margin finer than it sees."""
    way = -1 if last else 1
    (deciding, deciding_ns), *others = list(zip(race.presses, race.handicapped_ns, strict=True))[
        ::way
    ]
    level = [each.seat for each, _ in others if (deciding.seat, each.seat)[::way] not in race.heap]
    gaps = [((at_ns - deciding_ns) * way, each.resolution_ns) for each, at_ns in others]
    gap_ns, resolution_ns = min(gaps, default=(0, 0))
    seen = gap_ns > max(resolution_ns, deciding.resolution_ns)
    return (deciding.seat, *level), round(in_ms(gap_ns), -1) if seen else None


def picked(
    race: Race, runners: Sequence[str], *, last: bool
) -> tuple[tuple[str, ...], float | None]:
    """Who the race picks, which is several seats in a tie, and the margin in milliseconds."""
    missing = tuple(seat for seat in runners if seat not in race.order)
    if (last and missing) or not race.presses:
        return missing, None
    if race.slaps:
        return _picked_from_a_heap(race, last=last)
    deciding_ns = race.handicapped_ns[-1 if last else 0]
    gaps_ns = [abs(at_ns - deciding_ns) for at_ns in race.handicapped_ns]
    seats = tuple(
        press.seat
        for press, gap_ns in zip(race.presses, gaps_ns, strict=True)
        if gap_ns < race.tie_ns
    )
    return seats, in_ms(sorted(gaps_ns)[1]) if len(gaps_ns) > 1 else None


def holds_for_its_other_landings(judging: Judging, race: Race, seat: str) -> bool:
    """Whether the race would pick this seat too, if any one of those was really its seat's slap."""
    last, counted_ns = judging.game.last_collects, {each.seat: each.at_ns for each in race.presses}
    for other in race.other_landings:
        later = other.seat in counted_ns and other.at_ns > counted_ns[other.seat]
        nearer_the_pick = later == last
        helps_a_rival = other.seat != seat and nearer_the_pick
        # Only a plain slap: the picked hand may well have been drawn back.
        weakens_the_pick = other.seat == seat and other.plain and not nearer_the_pick
        if helps_a_rival or weakens_the_pick:
            presses = [*(each for each in race.presses if each.seat != other.seat), other]
            instead = ordered(judging, presses, race.closed_ns, spoken=False)
            if picked(instead, judging.table.seats, last=last)[0] != (seat,):
                return False
    return True
