"""What the referee asks when it cannot rule on a race alone, and what the table may answer."""

from itertools import combinations

from referee.core.cards import Kind
from referee.core.facts import Doubt, Question
from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Call, Press
from referee.core.rulings import NO_SNAP, PLAY_ON_CHOICE, WAS_SNAP, Choice, Match, Means
from referee.core.table import Card
from referee.core.units import ms
from referee.core.words import SNAP_POOL
from referee.judge import races, verdicts
from referee.judge.claims import Claim
from referee.judge.judging import Judging, Race


def _match_that_was_not_seen(judging: Judging, claim: Claim) -> Match | None:
    """The table can always say that there was a snap. On own piles it then names no pile."""
    turn, middle = claim.turn, judging.table.piles[MIDDLE]
    if turn and judging.game.own_piles and judging.setup.watched:
        return Match((), None, turn, Card(None, turn.at_ns, turn.seat or ""))
    if turn and (middle or judging.setup.watched) and not judging.game.own_piles:
        return Match((MIDDLE,), None, turn, middle[-1] if middle else Card(None, turn.at_ns, ""))
    return None


def answers(judging: Judging, race: Race, claim: Claim, *, in_doubt: bool) -> dict[str, Choice]:
    """What the table may answer.

    On own piles, a seat names the pile that an unread card matches.
    """
    choices: dict[str, Choice] = {}
    match = claim.best or _match_that_was_not_seen(judging, claim)
    placed = bool(race.presses[0].seat)
    if in_doubt and judging.game.own_piles and placed and len(claim.maybe) + bool(claim.sure) > 1:
        if claim.sure:
            choices[WAS_SNAP] = Choice(Means.ONLY_THE_READ_CARDS, match=claim.sure)
        for other in claim.maybe:
            pile = next((p for p in other.piles if other.turn.piles[p][-1].rank), other.piles[0])
            choices[pile] = Choice(Means.MATCHES_THAT_PILE, pile, match=other)
    elif match:
        if placed or race.slaps:
            choices[WAS_SNAP] = Choice(Means.WAS_A_SNAP, match=match)
        choices |= verdicts.takers(judging, match)
    if placed:
        choices[NO_SNAP] = Choice(Means.SNAPPED_FALSELY, race.order[0])
    return choices | PLAY_ON_CHOICE


def word_fault(
    judging: Judging, first: Press, match: Match | None, shouted: str | None
) -> Question | None:
    """Where words are needed, and the right one was not heard."""
    right = judging.game.words(judging.setup, match)
    pool = (
        judging.rules.strict_calls
        and match is not None
        and MIDDLE in match.piles
        and SNAP_POOL in right
    )
    if pool:
        right = (SNAP_POOL,)
    if shouted is not None:
        heard = shouted in right
    elif judging.claim_by is ClaimBy.BUTTON_AND_VOICE or (pool and not judging.table.senses.deaf):
        wait_ns = ms(judging.rules.word_wait_ms)

        def fits(call: Call) -> bool:
            return (
                call.word in right
                and call.seat in (None, first.seat)
                and call.at_ns >= first.at_ns - wait_ns
            )

        heard = judging.timeline.first(Call, first.at_ns + wait_ns, fits) is not None
    else:
        return None
    return (
        None
        if heard
        else Question(Doubt.WORD_NOT_HEARD, (first.seat,), right[0] if match else None)
    )


def alike_in(match: Match) -> tuple[Kind, Kind] | None:
    """The two pictures, if the only doubt is whether they are the same."""
    piles = [match.turn.piles[pile] for pile in match.piles]
    cards = (
        [pile[-1] for pile in piles]
        if len(piles) > 1
        else [card for pile in piles for card in pile[-2:]]
    )
    for card, other in combinations(cards, 2):
        if card.rank and other.rank and card.rank is not other.rank and card.may_be(other):
            return None if match.turn.gap else (card.rank, other.rank)
    return None


def _doubt_of_a_match(claim: Claim) -> Doubt:
    if claim.sure or len(claim.maybe) > 1:
        return Doubt.WHICH_PILE
    if alike_in(claim.maybe[0]):
        return Doubt.ALIKE
    return Doubt.COUNT if claim.maybe[0].turn.other_calls else Doubt.UNCLEAR_CARD


def doubt(judging: Judging, race: Race, claim: Claim, *, unseen: bool) -> Question | None:
    """What to ask, where the referee cannot rule alone."""
    leaders, _ = races.picked(race, (), last=False)
    seats, last_collects = judging.table.seats, judging.game.last_collects
    if "" in leaders and race.spoken:
        return Question(Doubt.WHO_SHOUTED_FIRST)
    if claim.maybe:
        return Question(_doubt_of_a_match(claim))
    if claim.sure:
        held = tuple(seat for seat in seats if seat in race.held_down)
        about = Doubt.BUTTON_HELD_DOWN if last_collects else Doubt.HELD_DOWN_MAY_BE_FIRST
        return Question(about, held) if held and not (race.slaps or race.spoken) else None
    if unseen:
        return Question(Doubt.MISSED_CARD)
    if judging.setup.watched and judging.table.rota.is_most_of_the_table(race.order):
        return Question(Doubt.MOST_OF_THE_TABLE)
    if race.spoken:
        return Question(Doubt.FALSE_SHOUT, leaders[:1])
    return Question(Doubt.WHO_SLAPPED_FIRST) if last_collects and len(leaders) > 1 else None
