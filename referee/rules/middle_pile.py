"""Middle-pile Snap: one pile, and the first claim on a pair takes it."""

from referee.core.house_rules import BY_BUTTON_OR_VOICE
from referee.rules import endings, forfeits, matches
from referee.rules.game import Game

MIDDLE_PILE = Game(
    name="middle-pile",
    title="Middle-pile Snap",
    patterns=lambda _: [matches.pair],
    on_false=forfeits.card_under_pile,
    on_tie=forfeits.pile_stays,
    tie_ms=20,
    claims=BY_BUTTON_OR_VOICE,
    settings=("claim", "flinches"),
    after_settling=endings.cardless_are_out,
)
