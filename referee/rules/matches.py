"""What counts as a match.

Each pattern has a plain test of known cards, lowest first. Doubt is added around it, by trying every
rank that an unread card could have, so no test needs to know about doubt.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from referee.core.cards import PLACE_IN_COUNT, Kind, Rank
from referee.core.facts import Likeness, Pattern
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.rulings import Match
from referee.core.table import Turn

Test = Callable[[Sequence[Kind], Rank | None, HouseRules], Pattern | None]
"""From a pile and the call to the pattern that they make, if they do."""

MOST_UNKNOWN_CARDS = 2


def _pattern(found: bool, likeness: Likeness, ranks: Sequence[Kind]) -> Pattern | None:
    return Pattern(likeness, tuple(ranks)) if found else None


def on_its_call(pile: Sequence[Kind], call: Rank | None, _: HouseRules) -> Pattern | None:
    return _pattern(pile[-1] is call, Likeness.ON_ITS_CALL, pile[-1:])


def pair(pile: Sequence[Kind], _call: Rank | None, _: HouseRules) -> Pattern | None:
    return _pattern(len(pile) > 1 and pile[-1] is pile[-2], Likeness.PAIR, pile[-2:])


def sandwich(pile: Sequence[Kind], _call: Rank | None, _: HouseRules) -> Pattern | None:
    return _pattern(len(pile) > 2 and pile[-1] is pile[-3], Likeness.SANDWICH, pile[-3:])


def top_bottom(pile: Sequence[Kind], _call: Rank | None, _: HouseRules) -> Pattern | None:
    return _pattern(len(pile) > 1 and pile[-1] is pile[0], Likeness.TOP_BOTTOM, (pile[0], pile[-1]))


def tens(pile: Sequence[Kind], _call: Rank | None, _: HouseRules) -> Pattern | None:
    make_ten = len(pile) > 1 and sum(PLACE_IN_COUNT.get(rank, 99) for rank in pile[-2:]) == 10
    return _pattern(make_ten, Likeness.TENS, pile[-2:])


def run(pile: Sequence[Kind], _call: Rank | None, _: HouseRules) -> Pattern | None:
    if len(pile) < 3 or not all(rank in PLACE_IN_COUNT for rank in pile[-3:]):
        return None
    first, second, third = (PLACE_IN_COUNT[rank] for rank in pile[-3:])
    return _pattern(second - first == third - second in (1, -1), Likeness.RUN, pile[-3:])


def marriage(pile: Sequence[Kind], _call: Rank | None, _: HouseRules) -> Pattern | None:
    return _pattern(set(pile[-2:]) == {Rank.KING, Rank.QUEEN}, Likeness.MARRIAGE, pile[-2:])


def special_card(pile: Sequence[Kind], _call: Rank | None, rules: HouseRules) -> Pattern | None:
    return _pattern(pile[-1] in rules.always, Likeness.ALWAYS, pile[-1:])


def jack(pile: Sequence[Kind], _call: Rank | None, _: HouseRules) -> Pattern | None:
    return _pattern(pile[-1] is Rank.JACK, Likeness.JACK, pile[-1:])


def first_match(
    tests: Sequence[Test], pile: Sequence[Kind], call: Rank | None, rules: HouseRules
) -> Pattern | None:
    for test in tests:
        if pattern := test(pile, call, rules):
            return pattern
    return None


def _readings(turn: Turn, rules: HouseRules) -> Iterator[list[Kind]]:
    """Every pile that the middle could really be, cut to the cards that patterns look at."""
    seen = [card.rank for card in turn.piles[MIDDLE]]
    piles = [seen, [*seen[:-1], None, seen[-1]]] if turn.gap else [seen]
    *beneath, top = turn.piles[MIDDLE]
    piles += [[*seen[:-1], card.rank] for card in beneath[-2:] if top.may_be(card)]
    kinds = dict.fromkeys([*rules.pack.ranks, *filter(None, seen[-3:])])
    for pile in piles:
        ends = pile[:1] + pile[1:][-3:]
        unknown = [place for place, rank in enumerate(ends) if rank is None]
        # Past a few unknown cards, letting the deeper ones share a rank still finds every pattern.
        for guess in product(kinds, repeat=min(len(unknown), MOST_UNKNOWN_CARDS + 1)):
            guessed = dict(zip(reversed(unknown), guess, strict=False))
            yield [rank or guessed.get(place, guess[-1]) for place, rank in enumerate(ends)]


def middle_matches(tests: Sequence[Test], turn: Turn, rules: HouseRules) -> list[Match]:
    """The match on a shared pile: sure if it holds for every reading and every plausible call."""
    if not turn.piles[MIDDLE]:
        return []
    if turn.cardless:
        tests = [on_its_call]
    first: Pattern | None = None
    missed = False
    for pile, call in product(_readings(turn, rules), (turn.call, *turn.other_calls)):
        pattern = first_match(tests, pile, call, rules)
        first, missed = first or pattern, missed or not pattern
        if first and missed:
            break
    if not first:
        return []
    return [Match((MIDDLE,), None if missed else first, turn, turn.piles[MIDDLE][-1])]


def equal_tops(turn: Turn) -> list[Match]:
    """The matches between piles, the pool included, and those that an unread card might make."""
    tops = {pile: cards[-1] for pile, cards in turn.piles.items() if cards}

    def match(piles: list[str], sure_of: Kind | None = None) -> Match:
        newest = max((tops[pile] for pile in piles), key=lambda card: card.at_ns)
        pattern = Pattern(Likeness.EQUAL_TOPS, (sure_of,) * len(piles)) if sure_of else None
        return Match(tuple(pile for pile in tops if pile in piles), pattern, turn, newest)

    groups: dict[Kind | None, list[str]] = {}
    for pile, card in tops.items():
        groups.setdefault(card.rank, []).append(pile)
    unread = groups.pop(None, [])
    found = [match(piles, rank) for rank, piles in groups.items() if len(piles) > 1]
    found += [
        match([*piles, *others])
        for piles, others in combinations(groups.values(), 2)
        if any(tops[pile].may_be(tops[other]) for pile, other in product(piles, others))
    ]
    for place, pile in enumerate(unread):
        found += [match([*piles, pile]) for piles in groups.values()]
        found += [match([other, pile]) for other in unread[:place]]
    return found
