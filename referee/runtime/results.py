"""What a finished game means for a party: its places, its fastest hands and its closest race."""

from collections.abc import Sequence

from referee.core.facts import Outcome
from referee.journal.records import QUICKEST_HUMAN_MS, reactions_ms
from referee.journal.replay import SavedGame, standing
from referee.party.party import Fixture, Played
from referee.rules import GAMES
from referee.wording.verdicts import LEFT, Verdict


def _places(
    seats: Sequence[str], verdicts: Sequence[Verdict], *, fewest_wins: bool
) -> tuple[int, ...]:
    end = next(each for each in reversed(verdicts) if each.outcome is Outcome.GAME_OVER)
    went_out = [seat for each in verdicts if each.outcome is Outcome.OUT for seat in each.seats]
    way = 1 if fewest_wins else -1

    def merit(seat: str) -> tuple[int, ...]:
        """Going out early is good only where cards are bad."""
        out = went_out.index(seat) if seat in went_out else len(went_out)
        left = any(each.topic == LEFT and seat in each.seats for each in verdicts)
        return seat not in end.winners, left, way * out, way * (end.points or end.cards)[seat]

    return tuple(1 + sum(merit(other) < merit(seat) for other in seats) for seat in seats)


def result_of(fixture: Fixture, game: SavedGame, number: int) -> Played:
    seats, last_collects = game.heading.setup.seats, GAMES[game.heading.setup.game].last_collects
    who = dict(zip(seats, fixture.players, strict=True))
    races = [
        each for each in standing(game.verdicts) if each.outcome in (Outcome.SNAP, Outcome.ORDER)
    ]
    fastest_ms: dict[int, float] = {}
    for race in races:
        for seat, took_ms in reactions_ms(race).items():
            if QUICKEST_HUMAN_MS <= took_ms < fastest_ms.get(who[seat], float("inf")):
                fastest_ms[who[seat]] = took_ms
    margins = [
        (who[race.order[-2 if last_collects else 0]], race.margin_ms)
        for race in races
        if race.margin_ms and race.order[1:]
    ]
    closest = min(margins, key=lambda each: each[1], default=None)
    places = _places(seats, game.verdicts, fewest_wins=last_collects)
    return Played(fixture, places, number, tuple(fastest_ms.items()), closest)
