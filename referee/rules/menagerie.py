"""Menagerie: Snap in which you shout the animal of whoever made the match."""

from referee.core.house_rules import ClaimBy
from referee.core.rulings import Match
from referee.core.setup import Setup
from referee.rules import endings, forfeits
from referee.rules.game import Game


def _animal_of_the_maker(setup: Setup, match: Match | None) -> tuple[str, ...]:
    return (setup.animals[match.made_by.by],) if match else tuple(setup.animals.values())


MENAGERIE = Game(
    name="menagerie",
    title="Menagerie",
    patterns=None,
    on_false=forfeits.pile_to_pool,
    on_tie=forfeits.piles_to_pool,
    tie_ms=20,
    claims=(ClaimBy.BUTTON_AND_VOICE, ClaimBy.VOICE),
    words=_animal_of_the_maker,
    settings=("claim", "animal"),
    shuffle_after_turns=104,
    after_settling=endings.cardless_are_out,
)
