"""What counts as a match.

A pattern is a plain test of known cards, lowest first. Doubt is added around it, by trying every
rank that an unread card could have, so no pattern needs to know about doubt.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from referee.core.cards import PLACE_IN_COUNT, Rank
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.table import Card, Turn

Pattern = Callable[[Sequence[Rank], Rank | None, HouseRules], str | None]
"""From a pile and the call to the match in words, or None."""

MOST_UNKNOWN_CARDS = 2


@dataclass(frozen=True)
class Match:
    piles: tuple[str, ...]
    why: str
    sure: bool
    turn: Turn
    made_by: Card
    """The newest card in it."""


def on_its_call(pile: Sequence[Rank], call: Rank | None, _: HouseRules) -> str | None:
    return f"{call.with_article} on {call.word.title()}" if pile[-1] is call else None


def pair(pile: Sequence[Rank], _call: Rank | None, _: HouseRules) -> str | None:
    same = len(pile) > 1 and pile[-1] is pile[-2]
    return f"{pile[-1].with_article} on {pile[-1].with_article}" if same else None


def sandwich(pile: Sequence[Rank], _call: Rank | None, _: HouseRules) -> str | None:
    return f"{pile[-1].with_article} sandwich" if len(pile) > 2 and pile[-1] is pile[-3] else None


def top_bottom(pile: Sequence[Rank], _call: Rank | None, _: HouseRules) -> str | None:
    same = len(pile) > 1 and pile[-1] is pile[0]
    return f"{pile[-1].with_article} at the top and the bottom" if same else None


def tens(pile: Sequence[Rank], _call: Rank | None, _: HouseRules) -> str | None:
    if len(pile) > 1 and sum(PLACE_IN_COUNT.get(rank, 99) for rank in pile[-2:]) == 10:
        return f"{pile[-2].word} and {pile[-1].word} make ten"
    return None


def run(pile: Sequence[Rank], _call: Rank | None, _: HouseRules) -> str | None:
    if len(pile) < 3 or Rank.JOKER in pile[-3:]:
        return None
    first, second, third = (PLACE_IN_COUNT[rank] for rank in pile[-3:])
    return "three in a row" if second - first == third - second in (1, -1) else None


def special_card(pile: Sequence[Rank], _call: Rank | None, rules: HouseRules) -> str | None:
    return f"{pile[-1].with_article} always snaps" if pile[-1] in rules.always else None


def jack(pile: Sequence[Rank], _call: Rank | None, _: HouseRules) -> str | None:
    return "a jack" if pile[-1] is Rank.JACK else None


def first_match(
    patterns: Sequence[Pattern], pile: Sequence[Rank], call: Rank | None, rules: HouseRules
) -> str | None:
    for pattern in patterns:
        if why := pattern(pile, call, rules):
            return why
    return None


def _readings(turn: Turn, rules: HouseRules) -> Iterator[list[Rank]]:
    """Every pile that the middle could really be, cut to the cards that patterns look at."""
    seen = [card.rank for card in turn.piles[MIDDLE]]
    for pile in [seen, [*seen[:-1], None, seen[-1]]] if turn.gap else [seen]:
        ends = pile[:1] + pile[1:][-3:]
        unknown = [place for place, rank in enumerate(ends) if rank is None]
        # Past a few unknown cards, letting the deeper ones share a rank still finds every pattern.
        for guess in product(rules.pack.ranks, repeat=min(len(unknown), MOST_UNKNOWN_CARDS + 1)):
            guessed = dict(zip(reversed(unknown), guess, strict=False))
            yield [rank or guessed.get(place, guess[-1]) for place, rank in enumerate(ends)]


def middle_matches(patterns: Sequence[Pattern], turn: Turn, rules: HouseRules) -> list[Match]:
    """The match on a shared pile: sure if it holds for every reading and every plausible call."""
    if not turn.piles[MIDDLE]:
        return []
    if turn.cardless:
        patterns = [on_its_call]
    first: str | None = None
    missed = False
    for pile, call in product(_readings(turn, rules), (turn.call, *turn.other_calls)):
        why = first_match(patterns, pile, call, rules)
        first, missed = first or why, missed or not why
        if first and missed:
            break
    if not first:
        return []
    return [
        Match((MIDDLE,), "a snap" if missed else first, not missed, turn, turn.piles[MIDDLE][-1])
    ]


def equal_tops(turn: Turn) -> list[Match]:
    """The matches between piles, the pool included, and those that an unread card might make."""
    tops = {pile: cards[-1] for pile, cards in turn.piles.items() if cards}

    def match(piles: list[str], rank: Rank | None, *, sure: bool) -> Match:
        newest = max((tops[pile] for pile in piles), key=lambda card: card.at_ns)
        why = f"the {rank.word}{'es' if rank is Rank.SIX else 's'} match" if rank else "they match"
        return Match(tuple(pile for pile in tops if pile in piles), why, sure, turn, newest)

    groups: dict[Rank | None, list[str]] = {}
    for pile, card in tops.items():
        groups.setdefault(card.rank, []).append(pile)
    unread = groups.pop(None, [])
    found = [match(piles, rank, sure=True) for rank, piles in groups.items() if len(piles) > 1]
    for place, pile in enumerate(unread):
        found += [match([*piles, pile], rank, sure=False) for rank, piles in groups.items()]
        found += [match([other, pile], None, sure=False) for other in unread[:place]]
    return found
