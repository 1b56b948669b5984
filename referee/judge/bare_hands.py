"""What else a bare hand at the pile may be doing: laying a card, tidying, gathering or flinching."""

from dataclasses import replace
from itertools import takewhile

from referee.core.facts import Doubt, Question
from referee.core.inputs import (
    MIDDLE,
    Blocked,
    Cleared,
    Dart,
    Flip,
    Input,
    InView,
    Press,
    Seen,
    Sense,
    Showing,
    Slap,
)
from referee.core.rulings import NO, YES, Choice, Means
from referee.core.table import Table
from referee.core.units import ms, seconds
from referee.judge import claims, races
from referee.judge.claims import Claim
from referee.judge.doubtful_cards import UNSEEN_FLIGHT_BLUR_NS
from referee.judge.judging import Judging

GATHERED_NS = seconds(1)
"""From a hand coming down on the pile until the cards have been drawn away."""
LIFTED_NS = ms(500)
"""A pile that comes back into view later than this has been left where it was."""
SHOWS_AGAIN_NS = seconds(2)
"""From a slap until its hand has lifted, at the latest."""
CARRIED_NS = ms(400)
"""How long before its card shows a hand can have come over the pile with it."""
FOLLOWED_NS = seconds(1)
"""From a hand coming over the pile with a card until the table has slapped that card."""
FEWEST_FOR_A_CROWD = 4
"""Seats. Most of a smaller table is only two hands."""
DART_ALONE_NS = ms(500)
"""A dart with a slap or a card this soon after it was only the start of that."""


def may_bring_a_card(judging: Judging, first: Press, claim: Claim) -> bool:
    """A race on a match is held up for this only if the hand is that of the player who is due."""
    due = first.seat == judging.table.rota.due
    if not isinstance(first, Slap) or (claim.best and not due):
        return False
    flip = judging.timeline.first(Flip, first.at_ns + CARRIED_NS)
    return flip is not None and (due or (flip.seat or flip.arm) in (None, first.seat))


def _left_the_pile(hand: Slap, item: Input) -> bool:
    return isinstance(item, InView) and item.at_ns > hand.at_ns + LIFTED_NS


def _outcome_of(judging: Judging, hand: Slap, within_ns: int, *kinds: type[Seen]) -> Seen | None:
    """The first such sight after a hand, unless the pile first shows again just as it was."""
    return judging.timeline.first(
        Seen,
        hand.at_ns + within_ns,
        lambda sight: _left_the_pile(hand, sight) or isinstance(sight, kinds),
    )


def _hidden_at(judging: Judging, at_ns: int) -> Blocked | None:
    views = [
        each
        for each in judging.timeline.waiting
        if isinstance(each, Blocked | InView) and each.at_ns <= at_ns
    ]
    return views[-1] if views and isinstance(views[-1], Blocked) else None


def _outcome_of_the_due_hand(judging: Judging, hand: Slap) -> Seen | None:
    """It may have pressed down a card that the camera missed. None if it left the pile as it was."""
    changes = (Cleared, Flip, Showing)
    outcome = _outcome_of(judging, hand, GATHERED_NS, *changes)
    if outcome is None and (hidden := _hidden_at(judging, hand.at_ns + GATHERED_NS)):
        outcome = _outcome_of(judging, hand, SHOWS_AGAIN_NS, *changes) or hidden
    match outcome:
        case Flip():
            uncovered = outcome.blur_ns > UNSEEN_FLIGHT_BLUR_NS and outcome.arm in (None, hand.seat)
            return outcome if uncovered or _hidden_at(judging, outcome.at_ns) else None
        case Showing():
            as_it_was = [card.rank for card in judging.table.piles[MIDDLE][-1:]] == [outcome.rank]
            return None if as_it_was else outcome
    return None if isinstance(outcome, InView) else outcome


def _are_enough_followers(table: Table, first: Slap, seats: set[str]) -> bool:
    if first.seat == table.rota.due:
        return bool(seats - {first.seat})
    return len(table.seats) >= FEWEST_FOR_A_CROWD and table.rota.is_most_of_the_table(
        {first.seat, *seats} - {""}
    )


def _is_followed(judging: Judging, first: Slap) -> bool:
    """As a hand with a matching card is. They can cover it before the camera has seen it at all.

    It waits no longer than for the hand that settles it, since the race's lamp waits too.
    """
    line, until_ns, seats = judging.timeline, first.at_ns + FOLLOWED_NS, set[str]()
    for item in takewhile(lambda each: each.at_ns <= until_ns, line.waiting):
        if isinstance(item, Slap) and not races.is_vague(item):
            seats.add(item.seat)
        followed = _are_enough_followers(judging.table, first, seats)
        if followed or isinstance(item, Flip) or _left_the_pile(first, item):
            line.wait_for(Sense.CAMERA, item.at_ns)
            return followed
    line.wait_for(Sense.CAMERA, until_ns)
    return False


def _starts_a_crowd(judging: Judging, first: Press) -> bool:
    """Vague hands count here, since in a heap many true slaps are seen no better."""
    big_table = len(judging.table.seats) >= FEWEST_FOR_A_CROWD
    return big_table and races.most_of_the_table_joins(judging, first)


def may_have_laid_a_hidden_card(judging: Judging, first: Slap) -> bool:
    if _is_followed(judging, first) or _starts_a_crowd(judging, first):
        return True
    due = first.seat == judging.table.rota.due
    return due and isinstance(_outcome_of_the_due_hand(judging, first), Blocked)


def is_no_slap(judging: Judging, first: Press, claim: Claim) -> bool:
    """On no match, a hand may only be laying a card, tidying the pile, or coming to take it."""
    if claim.best or not isinstance(first, Slap):
        return False
    table = judging.table
    if table.challenge_is_won or table.loose_ends.pick_ups or claim.turn is None:
        return True
    if races.is_vague(first):
        return not (_starts_a_crowd(judging, first) or _is_followed(judging, first))
    if _is_followed(judging, first):
        return False
    if first.seat != table.rota.due:
        return isinstance(_outcome_of(judging, first, GATHERED_NS, Cleared), Cleared)
    return isinstance(_outcome_of_the_due_hand(judging, first), Flip | Showing | Cleared)


def _slap_that_may_have_buried(judging: Judging, dart: Dart) -> Slap | None:
    """A first hand can seem to have turned back, when it has gone under the next."""
    if judging.game.last_collects:
        return None
    within_ns = 2 * races.DART_RESOLUTION_NS + races.largest_handicap_ns(judging)
    return judging.timeline.first(Slap, dart.at_ns + within_ns)


def on_dart(judging: Judging, dart: Dart) -> None:
    """A flinch is only ever a question, and playing on answers it."""
    table, hand = judging.table, Slap(dart.at_ns, dart.seat)
    claim = claims.claim_at(judging, dart.at_ns, dart.seat)
    if claim.best and (slap := _slap_that_may_have_buried(judging, dart)):
        judging.timeline.put_back(replace(dart, at_ns=slap.at_ns + 1), after=slap)  # Into its race.
    if (
        claim.best
        or not judging.rules.flinches
        or not (claim.turn and claim.turn.seat)
        or table.asking
        or table.challenge_is_won
        or claims.something_unseen(table, watched=judging.setup.watched)
        or judging.timeline.first(Slap, dart.at_ns + DART_ALONE_NS)
        or judging.timeline.first(Flip, dart.at_ns + DART_ALONE_NS)
    ):
        return
    race = races.ordered(judging, [hand], dart.at_ns, spoken=False)
    choices = {YES: Choice(Means.FLINCHED, dart.seat), NO: Choice(Means.PLAY_ON)}
    judging.open_case(choices, None, claims.evidence(judging, race, claim))
    judging.ask(Question(Doubt.FLINCH, (dart.seat,)))
