"""Egyptian Rat Screw: slap pairs and sandwiches, and pay for court cards and aces."""

from dataclasses import replace

from referee.core.cards import Kind, Rank
from referee.core.facts import Cost, EndedBy, Result
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.table import Card, Challenge, Table
from referee.core.units import ms
from referee.rules import endings, forfeits, matches
from referee.rules.game import Game

LOW_STACK = 4
"""The most that one challenge can cost, so a seat with more cannot have run out in it."""
FLIPS_OWED: dict[Kind, int] = {Rank.JACK: 1, Rank.QUEEN: 2, Rank.KING: 3, Rank.ACE: 4}


def _patterns(rules: HouseRules) -> list[matches.Test]:
    extra = [matches.top_bottom] * rules.top_bottom + [matches.tens] * rules.tens
    return [matches.pair, matches.sandwich, *extra, *[matches.marriage] * rules.marriage]


def _challenge_after(card: Card) -> Challenge | None:
    before = card.laid_during
    if before and before.won_at:
        return before
    if card.rank in FLIPS_OWED:
        return Challenge(card.by, FLIPS_OWED[card.rank])
    return before and Challenge(before.by, before.flips_left - 1)


def _follow_the_challenge(table: Table, rules: HouseRules) -> None:
    table.set_challenge(None)
    if not table.piles[MIDDLE]:
        return
    card = table.piles[MIDDLE][-1]
    challenge = _challenge_after(card)
    table.rota.pass_on_from(card.by)
    if challenge is None or challenge.by not in table.seats:
        return
    if challenge.won_at:
        table.set_challenge(challenge)
        return
    if card.rank not in FLIPS_OWED:
        table.rota.pass_to(card.by)
    _find_the_payer(table, challenge, card.at_ns + ms(rules.longest_grace_ms))


def _false_slap(table: Table, seat: str, rules: HouseRules) -> Cost:
    cost = forfeits.card_under_pile(table, seat, rules)
    if table.challenge and not table.challenge.won_at:
        _find_the_payer(table, table.challenge, table.now_ns)
    return cost


def _find_the_payer(table: Table, challenge: Challenge, won_ns: int) -> None:
    """With no flips left, or nobody to make them, the pile goes to the challenger."""
    in_turn = table.rota.round_from(table.rota.due)
    payers = [seat for seat in in_turn if table.held(seat) and seat != challenge.by]
    if challenge.flips_left and payers:
        table.rota.pass_to(payers[0])
    else:
        all_seen = MIDDLE not in table.ledger.unmeasured
        all_read = all_seen and all(laid.rank for laid in table.piles[MIDDLE])
        # With the counts in doubt, a seat that seems to be low may really have been skipped.
        turns_known = not table.ledger.doubted or min(map(table.held, table.seats)) > LOW_STACK
        won_at = table.clock.deadline(won_ns)
        challenge = replace(challenge, won_at=won_at, sure=all_read and turns_known)
    table.set_challenge(challenge)


def _taker_leads(table: Table, seat: str, _match_turn: int | None, _: HouseRules) -> None:
    table.rota.pass_to(seat)
    if table.ledger.holds_the_pack(seat):
        table.declare(Result((seat,), EndedBy.WINNER_HAS_THE_PACK))


RAT_SCREW = Game(
    name="rat-screw",
    title="Egyptian Rat Screw",
    patterns=_patterns,
    on_false=_false_slap,
    turn_follows_rank=True,
    settings=("top-bottom", "tens", "marriage", "claim", "flinches"),
    follow_the_top_card=_follow_the_challenge,
    after_taking=_taker_leads,
    after_settling=lambda table, _settled, _rules: endings.last_one_in(table),
)
