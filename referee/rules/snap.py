"""Snap: a pile each, and the first claim on equal top cards takes them."""

from referee.core.house_rules import BY_BUTTON_OR_VOICE
from referee.rules import endings, forfeits
from referee.rules.game import Game

SNAP = Game(
    name="snap",
    title="Snap",
    patterns=None,
    on_false=forfeits.pile_to_pool,
    on_tie=forfeits.piles_to_pool,
    tie_ms=20,
    claims=BY_BUTTON_OR_VOICE,
    settings=("claim", "strict-calls"),
    shuffle_after_turns=104,
    after_settling=endings.cardless_are_out,
)
