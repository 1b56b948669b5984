"""Egyptian Rat Screw: slap pairs and sandwiches, and pay for court cards and aces."""

from referee.core.cards import Rank
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.table import Award, Challenge, Result, Table
from referee.core.units import ms
from referee.core.words import named
from referee.rules import endings, forfeits, matches
from referee.rules.game import Game

LOW_STACK = 4
FLIPS_OWED = {Rank.JACK: 1, Rank.QUEEN: 2, Rank.KING: 3, Rank.ACE: 4}


def _patterns(rules: HouseRules) -> list[matches.Pattern]:
    extra = [matches.top_bottom] * rules.top_bottom + [matches.tens] * rules.tens
    return [matches.pair, matches.sandwich, *extra]


def _follow_the_challenge(table: Table, rules: HouseRules) -> None:
    card = table.piles[MIDDLE][-1]
    if table.award:
        return
    if card.rank in FLIPS_OWED:
        table.challenge = Challenge(card.by, FLIPS_OWED[card.rank])
    elif table.challenge:
        table.challenge = Challenge(table.challenge.by, table.challenge.flips_left - 1)
        table.due = card.by
    else:
        return
    _find_the_payer(table, table.challenge, card.at_ns + ms(rules.grace_ms))


def _false_slap(table: Table, seat: str, rules: HouseRules) -> str:
    cost = forfeits.card_under_pile(table, seat, rules)
    if table.challenge and not table.award:
        _find_the_payer(table, table.challenge, table.now_ns)
    return cost


def _find_the_payer(table: Table, challenge: Challenge, award_ns: int) -> None:
    """With no flips left, or nobody to make them, the pile goes to the challenger."""
    payers = [
        seat for seat in table.round_from(table.due) if table.held(seat) and seat != challenge.by
    ]
    if challenge.flips_left and payers:
        table.due = payers[0]
    else:
        all_read = all(laid.rank for laid in table.piles[MIDDLE])
        # With the counts in doubt, a seat that seems to be low may really have been skipped.
        turns_known = not table.counts_doubted or min(map(table.held, table.seats)) > LOW_STACK
        table.award = Award(challenge.by, award_ns, all_read and turns_known)


def _taker_leads(table: Table, seat: str, _match_turn: int | None, _: HouseRules) -> None:
    table.due = seat
    if table.held(seat) == table.total:
        table.result = Result((seat,), f"{named(seat)} holds every card, and wins.")


RAT_SCREW = Game(
    name="rat-screw",
    title="Egyptian Rat Screw",
    patterns=_patterns,
    on_false=_false_slap,
    turn_follows_rank=True,
    settings=("top-bottom", "tens"),
    after_card=_follow_the_challenge,
    after_taking=_taker_leads,
    after_settling=lambda table, _settled, _rules: endings.last_one_in(table),
)
