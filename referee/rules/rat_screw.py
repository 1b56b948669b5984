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
    payers = [
        seat
        for seat in table.round_from(table.due)
        if table.held(seat) and seat != table.challenge.by
    ]
    if table.challenge.flips_left and payers:
        table.due = payers[0]
    else:
        all_read = all(laid.rank for laid in table.piles[MIDDLE])
        # With the counts in doubt, a seat that seems to be low may really have been skipped.
        turns_known = not table.counts_doubted or min(map(table.held, table.seats)) > LOW_STACK
        table.award = Award(
            table.challenge.by, card.at_ns + ms(rules.grace_ms), all_read and turns_known
        )


def _taker_leads(table: Table, seat: str, _match_turn: int | None, _: HouseRules) -> None:
    table.due = seat
    if table.held(seat) == table.total:
        table.result = Result((seat,), f"{named(seat)} holds every card, and wins.")


RAT_SCREW = Game(
    name="rat-screw",
    title="Egyptian Rat Screw",
    patterns=_patterns,
    on_false=forfeits.card_under_pile,
    turn_follows_rank=True,
    settings=("top-bottom", "tens"),
    after_card=_follow_the_challenge,
    after_taking=_taker_leads,
    after_settling=lambda table, _settled, _rules: endings.last_one_in(table),
)
