"""CSV files that open safely in a spreadsheet, and the one that lists every race."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from referee.core.facts import Outcome
from referee.journal.records import name_of, reactions_ms, saved_games
from referee.journal.replay import SavedGame, standing
from referee.journal.store import Store

RACE_COLUMNS = (
    *("game_number", "started", "game", "simulated", "race", "outcome"),
    *("seat", "name", "place", "reaction_ms", "decided", "handicap_ms"),
)


def _never_a_formula(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(cell, str) and (cell.lstrip()[:1] in tuple("=+-@") or cell[:1] in ("\t", "\r")):
        return f"'{cell}"
    return cell


def csv_of(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """It starts with a byte-order mark, so that Excel reads names as UTF-8."""
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(columns)
    sheet.writerows(map(_never_a_formula, row) for row in rows)
    return "\ufeff" + text.getvalue()


def _race_rows(number: int, game: SavedGame) -> Iterator[tuple[object, ...]]:
    heading = game.heading
    handicaps_ms = dict(heading.setup.rules.handicap_ms)
    for race, verdict in enumerate(standing(game.verdicts), start=1):
        places = {seat: place for place, seat in enumerate(verdict.order, start=1)}
        tied = verdict.seats if verdict.outcome is Outcome.TIE else ()
        for seat in dict.fromkeys(filter(None, (*places, verdict.player, *tied))):
            yield (
                number,
                heading.started,
                heading.setup.game,
                heading.simulated,
                race,
                verdict.outcome,
                seat,
                name_of(heading, seat),
                places.get(seat),
                reactions_ms(verdict).get(seat),
                seat == verdict.player,
                f"{handicaps_ms.get(seat, 0):g}",
            )


def races_csv(store: Store) -> str:
    """A row for each press, and for anyone whom a verdict names for not pressing."""
    games = saved_games(store, reversed(store.numbers()))
    return csv_of(RACE_COLUMNS, (row for number, game in games for row in _race_rows(number, game)))
