"""What a game's set-up asks of the senses."""

from dataclasses import replace

from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE
from referee.core.setup import Setup
from referee.core.units import ms
from referee.rules import GAMES
from referee.vision.table_model import Piles


def piles_of(setup: Setup) -> Piles:
    names = (*setup.seats, MIDDLE) if GAMES[setup.game].own_piles else (MIDDLE,)
    twins, slaps = setup.rules.has_twins, setup.rules.claim is ClaimBy.HANDS
    return Piles(names, ms(setup.rules.unreadable_ms), twins, setup.seats, slaps)


def voices_claim(setup: Setup) -> bool:
    return GAMES[setup.game].claim_by(setup.rules) is ClaimBy.VOICE


def by_buttons(setup: Setup) -> Setup:
    return replace(setup, rules=replace(setup.rules, claim=GAMES[setup.game].ways_to_claim[0]))
