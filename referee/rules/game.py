"""A game is a choice of shared parts. The judge knows these parts, and no game by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from referee.core.facts import AfterATie, Cost
from referee.core.house_rules import ClaimBy, HouseRules
from referee.core.rulings import Match
from referee.core.setup import Setup
from referee.core.table import Table, Turn
from referee.core.words import SNAP, SNAP_POOL
from referee.rules.matches import Test, equal_tops, middle_matches

USUAL_POINTS = 10
"""About six minutes of either main game, for four."""


def _nothing(*_: object) -> None:
    pass


def _snap_words(_setup: Setup, _match: Match | None) -> tuple[str, ...]:
    return (SNAP, SNAP_POOL)


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str
    title: str
    patterns: Callable[[HouseRules], Sequence[Test]] | None
    """What matches on the one middle pile. None gives each seat a pile, and equal tops match."""
    on_false: Callable[[Table, str, HouseRules], Cost]
    """Makes a seat pay for a false snap, and says how."""
    on_tie: Callable[[Table, Match], AfterATie] | None = None
    """None settles a tie by a slap-off."""
    last_collects: bool = False
    counted: bool = False
    """Each turn has a call, and cardless players keep their turns."""
    turn_follows_rank: bool = False
    """Who plays next depends on the cards, so after an unread card the referee cannot know."""
    tie_ms: float = 2
    claims: tuple[ClaimBy, ...] = ()
    """The ways to claim where shouting plays a part, the default first."""
    words: Callable[[Setup, Match | None], tuple[str, ...]] = _snap_words
    """The right words for a match, or with None, every word that is a claim."""
    settings: tuple[str, ...] = ()
    """The house rules that only some games have."""
    clock_s: Callable[[HouseRules], float | None] = lambda rules: rules.clock_s
    offers_clock: Callable[[HouseRules], bool] = lambda _: False
    shuffle_after_turns: int | None = None
    follow_the_top_card: Callable[[Table, HouseRules], None] = _nothing
    """Run as a card is laid, and again whenever the top card turns out to be another."""
    after_taking: Callable[[Table, str, int | None, HouseRules], None] = _nothing
    """Given who took the cards and, after a true snap, the number of the turn that made it."""
    after_settling: Callable[[Table, Sequence[str], HouseRules], None] = _nothing
    """Given the cardless seats whose last cards can no longer bring them anything."""

    @property
    def own_piles(self) -> bool:
        return self.patterns is None

    @property
    def needs_ranks(self) -> bool:
        """The games that are claimed by a shout only ask whether two cards are alike."""
        return not self.claims

    def matches(self, turn: Turn, rules: HouseRules) -> list[Match]:
        if self.patterns is None:
            return equal_tops(turn)
        return middle_matches(self.patterns(rules), turn, rules)

    @property
    def ways_to_claim(self) -> tuple[ClaimBy, ...]:
        """The default first. Bare hands need one pile to land on."""
        return (*(self.claims or [ClaimBy.BUTTON]), *[ClaimBy.HANDS] * (not self.own_piles))

    def points_to_end(self, rules: HouseRules) -> int:
        """With no camera. 0 is never, as where a clock ends the game."""
        usual = 0 if self.clock_s(rules) else USUAL_POINTS
        return usual if rules.points is None else rules.points

    def claim_by(self, rules: HouseRules) -> ClaimBy:
        return rules.claim or self.ways_to_claim[0]
