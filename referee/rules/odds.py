"""How often Irish Snap snaps: the judge's own patterns, run over shuffled packs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle

from referee.core.cards import Rank
from referee.core.house_rules import HouseRules
from referee.rules.irish import patterns
from referee.rules.matches import first_match


@dataclass(frozen=True)
class Odds:
    first_card: float
    later_card: float
    """The share of all cards after the first that snap, whether or not an earlier one did."""
    mean_round: float
    by_sixth: float
    full_count: float
    """The share of rounds that go once through the whole count with no snap."""


def odds(rules: HouseRules, shuffles: Iterable[Sequence[Rank]], whole_packs: int = 8000) -> Odds:
    """The first ``whole_packs`` shuffles are dealt to the end; the rest only to their first snap."""
    tests, count = patterns(rules), rules.pack.count
    lengths: list[int] = []
    later_snaps = later_cards = full_counts = first_snaps = 0
    for pack in shuffles:
        whole = len(lengths) < whole_packs
        pile: list[Rank] = []
        snaps: list[int] = []
        for rank, call in zip(pack, cycle(count)):
            pile.append(rank)
            if first_match(tests, pile, call, rules):
                snaps.append(len(pile))
                if not whole:
                    break
        lengths.append(snaps[0] if snaps else len(pack))
        first_snaps += snaps[:1] == [1]
        full_counts += not snaps or snaps[0] > len(count)
        if whole:
            later_snaps += sum(place > 1 for place in snaps)
            later_cards += len(pack) - 1
    rounds = len(lengths)
    return Odds(
        first_card=first_snaps / rounds,
        later_card=later_snaps / later_cards,
        mean_round=sum(lengths) / rounds,
        by_sixth=sum(length <= 6 for length in lengths) / rounds,
        full_count=full_counts / rounds,
    )
