"""What the referee asks when it cannot rule on a race alone, and what the table may answer."""

from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Call, Press
from referee.core.table import Card
from referee.core.units import ms
from referee.core.verdicts import NO_SNAP, PLAY_ON, WAS_SNAP
from referee.core.words import SNAP_POOL, named
from referee.judge import races, rulings
from referee.judge.claims import Claim
from referee.judge.sitting import Act, Choice, Race, Sitting
from referee.rules.matches import Match

PLAY_ON_CHOICE = {PLAY_ON: Choice("Play on", Act.NOTHING)}


def _match_that_was_not_seen(sitting: Sitting, claim: Claim) -> Match | None:
    """The table can always say that there was a snap. On own piles it then names no pile."""
    turn, middle = claim.turn, sitting.table.piles[MIDDLE]
    if turn and sitting.game.own_piles and sitting.setup.watched:
        return Match((), "", sure=False, turn=turn, made_by=Card(None, turn.at_ns, turn.seat or ""))
    if turn and middle and not sitting.game.own_piles:
        return Match((MIDDLE,), "", sure=False, turn=turn, made_by=middle[-1])
    return None


def answers(sitting: Sitting, race: Race, claim: Claim, *, in_doubt: bool) -> dict[str, Choice]:
    """What the table may answer.

    On own piles, a seat names the pile that an unread card matches.
    """
    choices: dict[str, Choice] = {}
    match = claim.best or _match_that_was_not_seen(sitting, claim)
    placed = bool(race.presses[0].seat)
    if in_doubt and sitting.game.own_piles and placed and len(claim.maybe) + bool(claim.sure) > 1:
        if claim.sure:
            choices[WAS_SNAP] = Choice(
                "Only the cards that I read match", Act.RULE_ON_RACE, match=claim.sure
            )
        for other in claim.maybe:
            pile = next((p for p in other.piles if other.turn.piles[p][-1].rank), other.piles[0])
            owner = "the pool" if pile == MIDDLE else f"{named(pile)}'s card"
            choices[pile] = Choice(f"It matches {owner}", Act.RULE_ON_RACE, match=other)
    elif match:
        if placed:
            choices[WAS_SNAP] = Choice("It was a snap", Act.RULE_ON_RACE, match=match)
        choices |= rulings.takers(sitting, match)
    if placed:
        choices[NO_SNAP] = Choice(f"{named(race.order[0])} snapped falsely", Act.PAY, race.order[0])
    return choices | PLAY_ON_CHOICE


def word_fault(
    sitting: Sitting, first: Press, match: Match | None, shouted: str | None
) -> str | None:
    """Why a claim cannot stand on the words that were heard, if words are needed."""
    right = sitting.game.words(sitting.setup, match)
    pool = (
        sitting.rules.strict_calls
        and match is not None
        and MIDDLE in match.piles
        and SNAP_POOL in right
    )
    if pool:
        right = (SNAP_POOL,)
    if shouted is not None:
        heard = shouted in right
    elif sitting.claim_by is ClaimBy.BUTTON_AND_VOICE or (pool and not sitting.table.deaf):
        wait_ns = ms(sitting.rules.word_wait_ms)

        def fits(call: Call) -> bool:
            return (
                call.word in right
                and call.seat in (None, first.seat)
                and call.at_ns >= first.at_ns - wait_ns
            )

        heard = sitting.timeline.first(Call, first.at_ns + wait_ns, fits) is not None
    else:
        return None
    word = f"'{right[0]}'" if match else "a call"
    return (
        None if heard else f"I did not hear {named(first.seat)} shout {word}: does the claim stand?"
    )


def doubt(sitting: Sitting, race: Race, claim: Claim, *, unseen: bool) -> tuple[str, str] | None:
    """The topic and the question, where the referee cannot rule alone."""
    leaders, _ = races.picked(race, (), last=False)
    if "" in leaders:
        return "who-called", "I could not tell who shouted first: who was it?"
    if claim.maybe:
        turn = claim.maybe[0].turn
        if claim.sure or len(claim.maybe) > 1:
            return "which-pile", "I could not read one of the cards: which card does it match?"
        if turn.other_calls:
            return "count", "I am not sure of the count: was that a snap?"
        return "card", "I did not see that clearly: was it a snap?"
    if not claim.sure and unseen:
        return "card", "I may have missed a card: was that a snap?"
    if not claim.sure and sitting.setup.watched and 2 * len(race.order) > len(sitting.table.seats):
        return "card", "I saw no match, but most of you did: was it a snap?"
    if not claim.sure and race.spoken:
        return "false-shout", f"I saw no match: did {named(leaders[0])} call a false snap?"
    if not claim.sure and sitting.game.last_collects and len(leaders) > 1:
        return "who-slapped", "There was no snap, but it was too close to tell: who slapped first?"
    return None
