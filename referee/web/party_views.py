"""A party as the audience, the phones and the leader see it."""

from math import inf

from referee.core.words import SEAT_COLOURS
from referee.journal.format import Json
from referee.party import scores
from referee.party.party import Fixture, Party, Played
from referee.party.plan import CHANGING_SEATS_S
from referee.rules import GAMES
from referee.runtime.box import Box


def _fixture_view(party: Party, fixture: Fixture) -> Json:
    players = [
        {"who": who, "seat": seat, "name": party.people[who].name, "team": party.people[who].team}
        for seat, who in zip(SEAT_COLOURS, fixture.players, strict=False)
    ]
    return {"stage": fixture.stage, "clock_s": fixture.clock_s, "players": players}


def _played_view(party: Party, game: Played) -> Json:
    losers = game.in_place(max(game.places, default=1)) if max(game.places, default=1) > 1 else ()
    forfeit = {"words": game.forfeit, "names": [party.people[who].name for who in losers]}
    return _fixture_view(party, game.fixture) | {
        "places": game.places,
        "forfeit": forfeit if game.forfeit and losers else None,
    }


def _awards(party: Party) -> list[Json]:
    won = (
        ("Fastest hand", scores.fastest_hand(party)),
        ("Closest race", scores.closest_race(party)),
    )
    return [
        {"title": title, "name": party.people[by[0]].name, "ms": by[1]} for title, by in won if by
    ]


def party_view(box: Box) -> Json | None:
    """Anyone on the network may see this, so it has no name that the leader has not approved."""
    host = box.host
    if not (host.saved and host.is_on):
        return None
    party, later, waited_s = host.party, [], 0
    teams = scores.team_averages(party)
    before = [party.up] if party.up else []
    for fixture in [] if host.saved.stage == "podium" else host.later_games:
        waited_s += sum(each.clock_s + CHANGING_SEATS_S for each in before[-1:])
        later.append(_fixture_view(party, fixture) | {"in_minutes": round(waited_s / 60)})
        before.append(fixture)
    return {
        "stage": host.saved.stage,
        "title": GAMES[host.saved.choices.game].title,
        "style": party.style,
        "minutes": party.minutes,
        "up": party.up and _fixture_view(party, party.up),
        "checked_in": box.phase.checked_in,
        "later": later,
        "played": [_played_view(party, game) for game in party.played],
        "standings": [
            {
                "who": score.who,
                "place": score.place,
                "name": party.people[score.who].name,
                "team": party.people[score.who].team,
                "games": score.games,
                "wins": score.wins,
                "average": round(score.average, 1),
                "fastest_ms": None if score.fastest_ms == inf else score.fastest_ms,
            }
            for score in scores.standings(party)
        ],
        "teams": [
            {
                "name": team,
                "average": round(average, 2),
                "place": 1 + sum(each > average for _, each in teams),
            }
            for team, average in teams
        ],
        "awards": _awards(party),
        "forfeits": host.saved.forfeits,
        "waiting": sum(person.here and not person.approved for person in party.people),
    }


def leaders_view(box: Box) -> Json:
    saved = box.host.saved
    people = saved.party.people if saved else ()
    return {
        "roster": [person.name for person in people if person.approved and person.here],
        "waiting": [
            {"who": who, "name": person.name}
            for who, person in enumerate(people)
            if person.here and not person.approved
        ],
        "last": saved
        and {
            "minutes": saved.party.minutes,
            "seats": saved.party.seats,
            "style": saved.party.style,
            "forfeits": saved.forfeits,
            "has_results": bool(saved.party.played),
        },
    }
