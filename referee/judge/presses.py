"""From a first press or shout to a verdict."""

from dataclasses import replace

from referee.core.inputs import MIDDLE, Call, Flip, Press, Seen, Sense
from referee.core.units import ms
from referee.core.verdicts import Evidence, Outcome
from referee.core.words import named
from referee.judge import claims, count, questions, races, rulings, sights, turns
from referee.judge.claims import Claim
from referee.judge.sitting import Act, Choice, Race, Sitting
from referee.rules.matches import Match

CAMERA_BLUR_NS = ms(70)
"""How far past Lead to look for a card whose reveal was timed a little late."""


def _catch_up(sitting: Sitting, until_ns: int) -> None:
    """Handle the cards and calls up to a time, ahead of the presses before it."""
    line = sitting.timeline
    line.wait_for(Sense.CAMERA, until_ns)
    if sitting.counting_aloud:
        line.wait_for(Sense.MICROPHONE, until_ns)
    kinds = (Seen, Call) if sitting.counting_aloud else Seen
    while item := next(
        (i for i in line.waiting if isinstance(i, kinds) and i.at_ns <= until_ns), None
    ):
        line.waiting.remove(item)
        if isinstance(item, Seen):
            sights.on_sight(sitting, item)
        elif isinstance(item, Call):
            count.on_count_call(sitting, item)


def _imply_cardless_call(sitting: Sitting, at_ns: int) -> bool:
    """A press can stand for an unheard call that would snap.

    Says if a later call might be meant.
    """
    table, wait_ns = sitting.table, ms(sitting.rules.implied_call_ms)
    waited_ns = at_ns - table.waiting_since_ns
    last = table.turns[-1] if table.turns else None
    if last and last.cardless and last.heard_ns is None and waited_ns < wait_ns:
        # The referee made that call, so the table may have made it sooner and gone on.
        top = table.piles[MIDDLE][-1].rank if table.piles[MIDDLE] else None
        return any(top is count.due_call(sitting, n) for n in range(turns.cardless_ahead(table)))
    if not (turns.cardless_turn_is_due(sitting) and table.piles[MIDDLE] and waited_ns >= wait_ns):
        return False
    top = table.piles[MIDDLE][-1].rank
    if (
        top in (None, count.due_call(sitting), count.due_call(sitting, table.rival_count))
        or table.count_lost
    ):
        turns.call_without_a_card(sitting, at_ns)
        return False
    cardless = turns.cardless_ahead(table)
    return any(
        top is count.due_call(sitting, ahead)
        for ahead in range(1, min(cardless, 2 * waited_ns // wait_ns))
    )


def _is_ignored(sitting: Sitting, claim: Claim, at_ns: int) -> bool:
    """After a verdict, a press counts only on a new turn or on a match that is still there."""
    table = sitting.table
    if table.asking and not claim.sure:  # It may be the start of a hold that answers the question.
        return True
    if (
        table.verdict_ns is None
        or (claim.turn and claim.turn.seat)
        or any(turn.seat and turn.at_ns <= at_ns for turn in table.turns)
    ):
        return False
    if (claim.best is None and not table.unaccounted) or table.asking:
        return True
    made_since = claim.best and claim.best.made_by.at_ns > table.verdict_ns
    return not made_since and at_ns < table.verdict_ns + ms(sitting.rules.after_verdict_ms)


def lay_cards_until_the_close(sitting: Sitting, race: Race, match: Match | None = None) -> None:
    for flip in sitting.timeline.take_all(Flip, race.closed_ns):
        time_up_ns = sitting.table.time_up_ns
        if time_up_ns is not None and flip.at_ns > time_up_ns:
            turns.send_back(sitting, flip, "Time is up, so that card goes back.")
        else:
            turns.lay_or_send_back(sitting, flip, match.piles if match else (MIDDLE,))
    sitting.reach(race.closed_ns)


def decide(
    sitting: Sitting,
    race: Race,
    claim: Claim,
    shouted: str | None = None,
    *,
    unseen: bool = False,
    trusted: bool = False,
) -> None:
    """Rule on a race that has closed. ``trusted`` takes the words that go with it as heard."""
    doubt = questions.doubt(sitting, race, claim, unseen=unseen)
    deciding = races.picked(race, (), last=False)[0] if claim.sure else race.order
    for press in race.presses:
        if press.seat in deciding and not (doubt or trusted):
            fault = questions.word_fault(sitting, press, claim.sure, shouted)
            doubt = ("word", fault) if fault else None
    choices = questions.answers(sitting, race, claim, in_doubt=bool(doubt))
    if doubt and doubt[0] == "who-slapped":
        choices |= {
            seat: Choice(f"{named(seat)} slapped first", Act.PAY, seat) for seat in race.order
        }
    sitting.open_case(choices, race, claims.evidence(sitting, race, claim))
    if doubt:
        sitting.ask(*doubt, race.order[:1])
        rulings.close_play(sitting)
    elif claim.sure:
        rulings.true_race(sitting, race, claim.sure)
    else:
        everyone_pays = not sitting.game.last_collects
        mistake = (
            "called when nothing matched"
            if sitting.game.claims
            else "slapped when there was no snap"
        )
        _, margin_ms = races.picked(race, (), last=False)
        payers = race.order if everyone_pays else race.order[:1]
        rulings.false_snaps(sitting, payers, race, mistake, None if everyone_pays else margin_ms)


def _false_race(sitting: Sitting, first: Press, *, spoken: bool) -> tuple[Race, list[Flip]]:
    """The presses that share a first one's mistake, and the later cards, which go back."""
    table = sitting.table
    race = races.run(
        sitting,
        [first],
        table.seats,
        races.closes_after(sitting.rules.false_calls_ms),
        spoken=spoken,
    )
    later = sitting.timeline.take_all(Flip, race.closed_ns)
    trial = replace(sitting, table=table.copy(), verdicts=[])
    coming = sitting.timeline.first(Flip, race.presses[-1].at_ns + ms(sitting.rules.lead_ms))
    for flip in [*later, *filter(None, [coming])]:
        turns.lay_during_a_race(trial, flip)
    mistaken = [
        press
        for press in race.presses
        if press == first or not claims.claim_at(trial, press.at_ns).best
    ]
    sitting.reach(race.closed_ns)
    return races.ordered(sitting, mistaken, race.closed_ns, spoken=spoken), later


def _order_only(sitting: Sitting, first: Press) -> None:
    table, last = sitting.table, sitting.game.last_collects
    if table.verdict_ns is not None and first.at_ns < table.verdict_ns + ms(
        sitting.rules.after_verdict_ms
    ):
        return
    race = races.run(sitting, [first], table.seats, races.closing(sitting, len(table.seats)))
    sitting.reach(race.closed_ns)
    table.verdict_ns = table.now_ns
    seats, margin_ms = races.picked(race, table.seats, last=last)
    player = seats[0] if len(seats) == 1 else None
    by = f", by {margin_ms:.0f} ms" if margin_ms and player else ""
    reason = (
        f"{' and '.join(map(named, seats))} {'was' if player else 'were'} "
        f"{'last' if last else 'first'}{by}."
    )
    presses_ns = {press.seat: press.at_ns for press in race.presses}
    sitting.announce(
        Outcome.ORDER, reason, player=player, seats=seats, order=race.order, margin_ms=margin_ms,
        topic="last" if last else "first", evidence=Evidence(presses_ns),
    )  # fmt: skip


def on_claim(sitting: Sitting, first: Press, shouted: str | None = None) -> None:
    """A press, or a shout where voices claim, with no race open."""
    table, rules, spoken = sitting.table, sitting.rules, shouted is not None
    if table.blind:
        if not spoken:
            _order_only(sitting, first)
        return
    if (
        sitting.setup.watched
        and table.extras
        and first.at_ns > table.extras[-1].at_ns + turns.PICK_UP_NS
    ):
        turns.let_extras_stand(sitting)
    claim = claims.claim_at(sitting, first.at_ns)
    if not claim.sure or (sitting.counting_aloud and claim.sure.turn.heard_ns is None):
        _catch_up(sitting, first.at_ns + ms(rules.lead_ms) + CAMERA_BLUR_NS * sitting.setup.watched)
        claim = claims.claim_at(sitting, first.at_ns)
    later_call = not claim.sure and _imply_cardless_call(sitting, first.at_ns)
    claim = claims.claim_at(sitting, first.at_ns)
    if _is_ignored(sitting, claim, first.at_ns) or (table.extras and not claim.sure):
        return
    if claim.turn is None:
        if not spoken:
            sitting.announce(
                Outcome.WARNING,
                f"Not yet, {named(first.seat)}: there are no cards.",
                seats=(first.seat,),
                topic="early",
            )
            table.verdict_ns = table.now_ns
        return
    unseen = later_call or claims.something_unseen(table, watched=sitting.setup.watched)
    if claim.best or unseen:
        race = races.run(
            sitting, [first], table.seats, races.closing(sitting, len(table.seats)), spoken=spoken
        )
        lay_cards_until_the_close(sitting, race, claim.best)
        decide(sitting, race, claim, shouted, unseen=unseen)
        return
    race, later = _false_race(sitting, first, spoken=spoken)
    decide(sitting, race, claim, shouted)
    for flip in later:
        if table.asking:
            sitting.timeline.waiting.insert(0, replace(flip, at_ns=table.now_ns))
        elif not table.over:
            turns.send_back(sitting, flip, "The card played after the false snap goes back.")
            table.extras = tuple(
                extra for extra in table.extras if extra.pile not in table.pick_ups
            )


def on_shout_without_a_press(sitting: Sitting, shout: Call) -> None:
    """Where buttons claim, a shout on a live match that nobody backed with a press stops play."""
    table = sitting.table
    if table.blind or (
        table.verdict_ns is not None
        and table.verdict_ns > shout.at_ns - ms(sitting.rules.after_verdict_ms)
    ):
        return
    claim = claims.claim_at(sitting, shout.at_ns)
    if claim.best:
        sitting.open_case(rulings.takers(sitting, claim.best) | questions.PLAY_ON_CHOICE)
        sitting.ask("who-called", "I heard a shout but no button was pressed: who called first?")
        rulings.close_play(sitting)
