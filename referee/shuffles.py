"""Supplies the randomness that the pure odds calculation takes as input."""

from collections.abc import Iterator

import numpy as np

from referee.core.cards import Rank
from referee.core.house_rules import HouseRules
from referee.rules.odds import Odds, odds

BATCH = 2000


def shuffled_odds(rules: HouseRules, shuffles: int = 150_000, whole_packs: int = 8000) -> Odds:
    """Seeded, so the same rules always give the same figures."""

    def packs() -> Iterator[list[Rank]]:
        rng = np.random.default_rng(0)
        batch = np.tile(np.array(rules.pack.cards, object), (BATCH, 1))
        for _ in range(shuffles // BATCH):
            yield from rng.permuted(batch, axis=1).tolist()

    return odds(rules, packs(), whole_packs)
