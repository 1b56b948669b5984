"""Places, points and awards.

In each game first place scores 3, second 2 and third 1. People are ranked by their average, so a
latecomer is not held back, and a tie goes to the faster hand. A final's places come before all that.
"""

from dataclasses import dataclass, replace
from math import inf

from referee.party.party import Party, Stage, Style

POINTS = {1: 3, 2: 2, 3: 1}


@dataclass(frozen=True)
class Score:
    who: int
    games: int
    points: int
    wins: int
    fastest_ms: float
    place: int = 0
    """Those whom nothing parts share one."""

    @property
    def average(self) -> float:
        return self.points / max(1, self.games)


def _score_of(party: Party, who: int) -> Score:
    places = [
        each.places[each.fixture.players.index(who)]
        for each in party.played
        if each.places and who in each.fixture.players and each.fixture.stage is Stage.HEAT
    ]
    times_ms = (ms for each in party.played for other, ms in each.fastest_ms if other == who)
    points = sum(POINTS.get(place, 0) for place in places)
    return Score(who, len(places), points, places.count(1), min(times_ms, default=inf))


def standings(party: Party) -> list[Score]:
    """Of those who are there or played a final, the best first."""
    finals = [
        dict(zip(each.fixture.players, each.places, strict=False))
        for each in party.played
        if each.fixture.stage is Stage.FINAL
    ]
    by_wins = party.style is Style.WINNER_STAYS

    def rank(score: Score) -> tuple[float, ...]:
        places = (final.get(score.who, inf) for final in finals)
        return *places, -score.wins * by_wins, -score.average, score.fastest_ms, -score.wins

    people = sorted({*party.present, *(who for final in finals for who in final)})
    ranked = sorted((_score_of(party, who) for who in people), key=rank)
    ranks = list(map(rank, ranked))
    return [replace(score, place=1 + ranks.index(rank(score))) for score in ranked]


def team_averages(party: Party) -> list[tuple[str, float]]:
    """The best first. What a leaver scored stays with their team."""
    averages = {}
    for team in party.teams:
        scores = [
            _score_of(party, who) for who, each in enumerate(party.people) if each.team == team
        ]
        averages[team] = sum(each.points for each in scores) / max(
            1, sum(each.games for each in scores)
        )
    return sorted(averages.items(), key=lambda pair: -pair[1])


def fastest_hand(party: Party) -> tuple[int, float] | None:
    hands = (hand for each in party.played for hand in each.fastest_ms)
    return min(hands, key=lambda hand: hand[1], default=None)


def closest_race(party: Party) -> tuple[int, float] | None:
    races = (each.closest for each in party.played if each.closest)
    return min(races, key=lambda race: race[1], default=None)
