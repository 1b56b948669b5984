"""From a first press or shout to a verdict.

The first press is weighed alone, once the camera has caught up with it: is there a match, might
there be one, or is there certainly none? That decides which kind of race is run, and then
``decide`` either rules on it or asks the table.
"""

from dataclasses import replace

from referee.core.facts import (
    Caution,
    Doubt,
    FalseSnap,
    LateCard,
    Mistake,
    Question,
    TooLate,
    Warned,
)
from referee.core.inputs import (
    MIDDLE,
    Blocked,
    Call,
    Flip,
    Input,
    InView,
    Press,
    Seen,
    Sense,
    Slap,
)
from referee.core.rulings import PLAY_ON_CHOICE, Choice, Match, Means
from referee.core.units import ms
from referee.judge import (
    bare_hands,
    buttons_alone,
    claims,
    count,
    questions,
    races,
    sights,
    turns,
    verdicts,
)
from referee.judge.claims import Claim
from referee.judge.judging import Judging, Race

CAMERA_BLUR_NS = ms(70)
"""How far past Lead to look for a card whose reveal was timed a little late: two frames."""
LONE_HAND_LIFTS_NS = ms(1000)
"""From its press. One that stays on the pile for longer is waiting for the verdict."""


def _catch_up(judging: Judging, first: Press, *, spoken: bool) -> None:
    """Handle the cards and calls that may have come within Lead, ahead of the presses before them."""
    lead_ns = first.at_ns + ms(judging.rules.lead_ms)
    line, until_ns = judging.timeline, lead_ns + CAMERA_BLUR_NS * judging.setup.watched
    line.wait_for(Sense.CAMERA, until_ns)
    if judging.counting_aloud:
        line.wait_for(Sense.MICROPHONE, until_ns)
    kinds = (Seen, Call) if judging.counting_aloud else Seen

    def comes_first(item: Input) -> bool:
        hidden_by_this_hand = isinstance(first, Slap) and isinstance(item, Blocked)
        return isinstance(item, kinds) and item.at_ns <= until_ns and not hidden_by_this_hand

    hidden_since = set[str]()
    while item := next(filter(comes_first, line.waiting), None):
        if isinstance(item, Flip) and item.at_ns - item.blur_ns > lead_ns:
            break
        line.take(item)
        if isinstance(item, Blocked) and item.at_ns > first.at_ns:
            hidden_since |= {item.pile} - judging.table.senses.blocked
        if isinstance(item, Seen):
            sights.on_sight(judging, item)
        elif isinstance(item, Call):
            count.on_count_call(judging, item)
    if not claims.claim_at(judging, first.at_ns, first.seat).best:
        blocked = judging.table.senses.blocked
        if blocked <= hidden_since | _just_played_on(judging, first):
            for pile in sorted(blocked):
                _see_if_it_shows_unchanged(judging, pile, first, spoken=spoken)


def _just_played_on(judging: Judging, first: Press) -> set[str]:
    """The pile whose card came so soon before the press that no later one can have been reacted to."""
    return {
        turn.seat if judging.game.own_piles else MIDDLE
        for turn in judging.table.turns[-1:]
        if turn.seat
        and not turn.cardless
        and first.at_ns < turn.at_ns - turn.blur_ns + sights.QUICKEST_TURN_NS
    }


def _see_if_it_shows_unchanged(judging: Judging, pile: str, first: Press, *, spoken: bool) -> None:
    """It was hidden too late to have prompted the press, often by the presser's own hand.

    A card could still have come within Lead, which is ruled out if the old top card shows again. A lone
    hand is given time to lift, which is quicker than a question. A crowd would be asked anyway.
    """
    line = judging.timeline

    def ends_the_block(sight: Seen) -> bool:
        return sight.pile == pile and not isinstance(sight, Blocked)

    end = line.first(Seen, first.at_ns + ms(judging.rules.false_calls_ms), ends_the_block)
    by_a_button = not (spoken or isinstance(first, Slap))
    if by_a_button and not (end or races.most_of_the_table_joins(judging, first)):
        end = line.first(Seen, first.at_ns + LONE_HAND_LIFTS_NS, ends_the_block)
    if isinstance(end, InView):
        for sight in line.waiting[: line.waiting.index(end) + 1]:
            if isinstance(sight, Seen) and sight.pile == pile:
                line.take(sight)
                sights.on_sight(judging, sight)


def _is_ignored(judging: Judging, claim: Claim, at_ns: int) -> bool:
    """After a verdict, a press counts only on a new turn or on a match that is still there."""
    table = judging.table
    if table.asking and not claim.sure:  # It may be the start of a hold that answers the question.
        return True
    if (
        table.history.verdict_ns is None
        or (claim.turn and claim.turn.seat)
        or any(turn.seat and turn.at_ns <= at_ns for turn in table.turns)
    ):
        return False
    if (claim.best is None and not table.loose_ends.may_show_a_match) or table.asking:
        return True
    made_since = claim.best and claim.best.made_by.at_ns > table.history.verdict_ns
    return not made_since and at_ns < table.history.verdict_ns + ms(judging.rules.after_verdict_ms)


def _may_be_on_a_hidden_match(judging: Judging, first: Press) -> bool:
    """No card was seen since the last verdict, but a pile is hidden, and the table is all pressing."""
    table, since_ns = judging.table, first.at_ns - (judging.table.history.verdict_ns or 0)
    return (
        bool(table.senses.blocked)
        and not (table.asking or table.loose_ends.pick_ups)
        and since_ns > ms(judging.rules.after_verdict_ms)
        and races.most_of_the_table_joins(judging, first)
    )


def lay_cards_until_the_close(judging: Judging, race: Race, match: Match | None = None) -> None:
    for flip in judging.timeline.take_all(Flip, race.closed_ns):
        turns.lay_or_send_back(judging, flip, match.piles if match else (MIDDLE,))
    judging.table.clock.reach(race.closed_ns)


def decide(
    judging: Judging,
    race: Race,
    claim: Claim,
    shouted: str | None = None,
    *,
    unseen: bool = False,
    trusted: bool = False,
) -> None:
    """Rule on a race that has closed. ``trusted`` takes the words that go with it as heard."""
    question = questions.doubt(judging, race, claim, unseen=unseen)
    deciding = races.picked(race, (), last=False)[0] if claim.sure else race.order
    for press in race.presses:
        if press.seat in deciding and not (question or trusted):
            question = questions.word_fault(judging, press, claim.sure, shouted)
    choices = questions.answers(judging, race, claim, in_doubt=bool(question))
    if question and question.doubt is Doubt.WHO_SLAPPED_FIRST:
        choices |= {seat: Choice(Means.SLAPPED_FIRST, seat) for seat in race.order}
    if unseen and not (judging.game.own_piles or judging.table.piles[MIDDLE]):
        judging.table.ledger.doubt()  # Whatever the answer, a first card may have gone uncounted.
    judging.open_case(choices, race, claims.evidence(judging, race, claim))
    if question:
        held = question.doubt in (Doubt.BUTTON_HELD_DOWN, Doubt.HELD_DOWN_MAY_BE_FIRST)
        judging.ask(question, question.about if held else race.order[:1])
        verdicts.close_play(judging.table)
    elif claim.sure:
        verdicts.true_race(judging, race, claim.sure)
    else:
        mistake = Mistake.CALLED if judging.game.claims else Mistake.SLAPPED
        if judging.game.last_collects:
            _, margin_ms = races.picked(race, (), last=False)
            verdicts.false_snaps(judging, race.order[:1], race, mistake, margin_ms)
        else:
            verdicts.false_snaps(judging, race.order, race, mistake)


def _false_race(judging: Judging, first: Press, *, spoken: bool) -> tuple[Race, list[Flip]]:
    """The presses that share a first one's mistake, and the later cards, which go back."""
    table = judging.table
    race = races.run(
        judging,
        [first],
        table.seats,
        races.closes_after(judging.rules.false_calls_ms),
        spoken=spoken,
    )
    later = judging.timeline.take_all(Flip, race.closed_ns)
    trial = replace(judging, table=table.copy(), rulings=[])
    coming = judging.timeline.first(Flip, race.presses[-1].at_ns + ms(judging.rules.lead_ms))
    for flip in [*later, *filter(None, [coming])]:
        turns.lay_whoever_is_due(trial, flip)
    claimed = {
        press: claims.claim_at(trial, press.at_ns, press.seat)
        for press in race.presses
        if press == first or not races.is_vague(press)
    }
    mistaken = [press for press, claim in claimed.items() if press == first or not claim.best]
    # A crowd's own hands can pass for an unread card, which must not leave the first of them to pay.
    unexcused = [press for press, claim in claimed.items() if press == first or not claim.sure]
    if judging.setup.watched and table.rota.is_most_of_the_table([each.seat for each in unexcused]):
        mistaken = unexcused
    judging.table.clock.reach(race.closed_ns)
    return races.ordered(judging, mistaken, race.closed_ns, spoken=spoken), later


def _on_a_false_claim(judging: Judging, first: Press, claim: Claim, shouted: str | None) -> None:
    table = judging.table
    race, later = _false_race(judging, first, spoken=shouted is not None)
    decide(judging, race, claim, shouted)
    somebody_paid = any(isinstance(ruling.fact, FalseSnap) for ruling in judging.rulings)
    for flip in later:
        if not somebody_paid:
            judging.timeline.put_back(replace(flip, at_ns=table.now_ns))
        elif not table.over:
            turns.send_back(judging, flip, LateCard(TooLate.AFTER_A_FALSE_SNAP))
            table.loose_ends.drop_extras(*table.loose_ends.pick_ups)


def on_claim(judging: Judging, first: Press, shouted: str | None = None) -> None:
    """A press, or a shout where voices claim, with no race open."""
    table, spoken = judging.table, shouted is not None
    if table.senses.blind:
        if not spoken:
            buttons_alone.on_press(judging, first)
        return
    if (
        judging.setup.watched
        and table.loose_ends.extras
        and first.at_ns > table.loose_ends.extras[-1].at_ns + turns.PICK_UP_NS
    ):
        turns.let_extras_stand(judging)
    claim = claims.claim_at(judging, first.at_ns, first.seat)
    if bare_hands.may_bring_a_card(judging, first, claim):
        if first.seat == table.rota.due and not claim.best:
            return
        first = Slap(first.at_ns, first.seat, first.resolution_ns, plain=False)
    if not claim.sure or (judging.counting_aloud and claim.sure.turn.heard_ns is None):
        _catch_up(judging, first, spoken=spoken)
        claim = claims.claim_at(judging, first.at_ns, first.seat)
    if bare_hands.is_no_slap(judging, first, claim):
        return
    later_call = not claim.sure and count.imply_a_cardless_call(judging, first.at_ns)
    claim = claims.claim_at(judging, first.at_ns, first.seat)
    ignored = _is_ignored(judging, claim, first.at_ns)
    if (ignored and not _may_be_on_a_hidden_match(judging, first)) or (
        table.loose_ends.extras and not claim.sure
    ):
        return
    if claim.turn is None:
        if not spoken:
            judging.announce(Warned(Caution.NO_CARDS_YET), seats=(first.seat,))
            table.history.note_a_verdict(table.now_ns)
        return
    if (
        isinstance(first, Slap)
        and not claim.best
        and bare_hands.may_have_laid_a_hidden_card(judging, first)
    ):
        first = replace(first, plain=False)
    unseen = later_call or claims.something_unseen(table, watched=judging.setup.watched)
    unseen |= races.is_vague(first) and not claim.best
    if claim.best or unseen:
        race = races.run(
            judging, [first], table.seats, races.closing(judging, len(table.seats)), spoken=spoken
        )
        lay_cards_until_the_close(judging, race, claim.best)
        claim = count.settled_by_the_slaps(judging, race, claim)
        decide(judging, race, claim, shouted, unseen=unseen)
        return
    _on_a_false_claim(judging, first, claim, shouted)


def on_shout_without_a_press(judging: Judging, shout: Call) -> None:
    """Where buttons claim, a shout on a live match that nobody backed with a press stops play."""
    table = judging.table
    if table.senses.blind or (
        table.history.verdict_ns is not None
        and table.history.verdict_ns > shout.at_ns - ms(judging.rules.after_verdict_ms)
    ):
        return
    claim = claims.claim_at(judging, shout.at_ns)
    if claim.best:
        judging.open_case(verdicts.takers(judging, claim.best) | PLAY_ON_CHOICE)
        judging.ask(Question(Doubt.SHOUT_WITHOUT_A_PRESS))
        verdicts.close_play(judging.table)
