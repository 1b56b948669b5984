"""Plans the rest of a party from how it stands, so it can be planned again after every game.

It picks how many turns everyone will have had by the end: as many as leave the games a good length.
Those turns are shared out among tables of nearly equal size. Each seat then goes to whoever has had the
fewest turns, and among those to whoever has met the table least and has waited longest.
"""

import math
from collections import Counter
from dataclasses import replace
from itertools import combinations

from referee.core.setup import MOST_PLAYERS
from referee.errors import RefereeError
from referee.party.party import FEWEST_PEOPLE, Fixture, Party, Stage, Style
from referee.party.scores import standings

CHANGING_SEATS_S = 40
"""To stand up, sit down, deal and check in. It is a guess, and the plan mends itself as games go by."""
SHORTEST_GAME_S, GOOD_GAME_S, LONGEST_GAME_S = 60, 140, 480
LONGEST_STAY = 3
MOST_FINALS = 3
"""Those who tie for first in a final play off for a minute."""


def _has_a_final(party: Party) -> bool:
    return party.style is Style.HEATS


def _staying_on(party: Party) -> tuple[int, ...]:
    """The last game's one winner, unless they have had a long run."""
    if party.style is not Style.WINNER_STAYS or not party.played:
        return ()
    winners = party.played[-1].in_place(1)
    run = party.played[-LONGEST_STAY:]
    had_a_run = len(run) == LONGEST_STAY and all(each.in_place(1) == winners for each in run)
    return winners if len(winners) == 1 and winners[0] in party.present and not had_a_run else ()


def _table_sizes(party: Party, owed: list[int]) -> list[int]:
    """The new players in each game, for turns that are owed."""
    keeps_a_seat = party.style is Style.WINNER_STAYS
    seats = min(party.seats, len(owed)) - keeps_a_seat
    games = max(math.ceil(sum(owed) / seats), *owed)
    each, spare = divmod(sum(owed), games or 1)
    return [max(2 - keeps_a_seat, each + (game < spare)) for game in range(games)]


def _clock_s(party: Party, heats: int) -> float:
    games = max(1, heats + _has_a_final(party))
    return (60 * party.minutes - party.used_s) / games - CHANGING_SEATS_S


def _heats(party: Party) -> list[int]:
    """Their sizes. The first that it tries only finishes the round in hand."""
    turns = [party.turns_of(who) for who in party.present]
    # One person may be a turn ahead, from having made up a pair.
    fewest = max(1, min(turns) if party.style is Style.WINNER_STAYS else sorted(turns)[-2])
    ways: list[list[int]] = []
    for target in range(fewest, fewest + 2 * party.minutes):
        owed = [max(0, target - each) for each in turns]
        sizes = _table_sizes(party, owed)
        comes_out_even = sum(sizes) == sum(owed)  # Odd numbers cannot all pair off.
        if comes_out_even or (party.played and not ways):
            ways.append(sizes)
            if _clock_s(party, len(sizes)) < SHORTEST_GAME_S:
                break
    good = [sizes for sizes in ways if _clock_s(party, len(sizes)) >= GOOD_GAME_S]
    best = good[-1] if good else ways[0]
    # A little time over is better spent on one more round of short games than on none.
    too_long = _clock_s(party, len(best)) > LONGEST_GAME_S or not (best or _has_a_final(party))
    longer = [sizes for sizes in ways if len(sizes) > len(best)][:1]
    return (
        longer[0]
        if too_long and longer and _clock_s(party, len(longer[0])) >= SHORTEST_GAME_S
        else best
    )


def _seated(party: Party, sizes: list[int]) -> list[tuple[int, ...]]:
    tables = [each.fixture.players for each in party.played]
    turns = {who: party.turns_of(who) for who in party.present}
    met = Counter(frozenset(pair) for players in tables for pair in combinations(players, 2))
    last_game = {who: game for game, players in enumerate(tables) for who in players}
    for number, size in enumerate(sizes):
        table = [] if number else list(_staying_on(party))
        if not number and party.style is Style.WINNER_STAYS and not table:
            size += 1  # noqa: PLW2901

        def cost(who: int, table: list[int] = table) -> tuple[int, ...]:
            team = party.people[who].team
            team_mates = sum(party.people[other].team == team for other in table) * bool(team)
            meetings = sum(met[frozenset((who, other))] for other in table)
            just_played = last_game.get(who) == len(tables) - 1
            return turns[who], team_mates, just_played, meetings, last_game.get(who, -1)

        for _ in range(min(size, len(turns) - len(table))):
            table.append(min((who for who in turns if who not in table), key=cost))
            turns[table[-1]] += 1
        met.update(map(frozenset, combinations(table, 2)))
        last_game.update(dict.fromkeys(table, len(tables)))
        tables.append(tuple(table))
    return tables[len(party.played) :]


def _finalists(party: Party) -> tuple[int, ...]:
    size = min(party.seats, max(3, math.ceil(len(party.present) / 2)))
    return tuple(score.who for score in standings(party)[:size])


def _whole_s(clock_s: float) -> int:
    return int(min(LONGEST_GAME_S, max(SHORTEST_GAME_S, clock_s)) // 5 * 5)


def games_to_come(party: Party) -> list[Fixture]:
    """After those that have been played. Where the winner stays on, later games list only the newcomers."""
    finals = [each for each in party.played if each.fixture.stage is Stage.FINAL]
    if finals:
        tied = tuple(who for who in finals[-1].in_place(1) if who in party.present)
        return [Fixture(Stage.FINAL, tied, SHORTEST_GAME_S)] * (
            len(tied) > 1 and len(finals) < MOST_FINALS
        )
    if len(party.present) < 2:
        return []
    sizes = _heats(party)
    clock_s = _whole_s(_clock_s(party, len(sizes)))
    heats = [Fixture(Stage.HEAT, players, clock_s) for players in _seated(party, sizes)]
    return heats + [
        Fixture(Stage.FINAL, () if heats else _finalists(party), clock_s)
    ] * _has_a_final(party)


def with_the_next_game(party: Party) -> Party:
    return replace(party, up=next(iter(games_to_come(party)), None))


def check_that_it_fits(party: Party) -> None:
    people = len(party.present)
    if people < FEWEST_PEOPLE:
        raise RefereeError(
            f"A party needs {FEWEST_PEOPLE} people or more, not {people}. Add some names."
        )
    games = len(games_to_come(party))
    needs_minutes = math.ceil(games * (SHORTEST_GAME_S + CHANGING_SEATS_S) / 60)
    if needs_minutes > party.minutes:
        or_seats = ", or add seats" * (party.seats < MOST_PLAYERS)
        raise RefereeError(
            f"{people} people at {party.seats} seats need {games} games, which take {needs_minutes} "
            f"minutes at least. Allow {needs_minutes} minutes{or_seats}."
        )
