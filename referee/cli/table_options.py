"""The options that say which game is played, and by whom."""

from typing import Annotated

import typer

from referee.core.setup import FEWEST_PLAYERS, MOST_PLAYERS
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.notation.house_rules import house_rules, parse_rule, seat_by_seat
from referee.notation.setups import check_rules, check_seats, game_named
from referee.notation.typed import one_of, whole_number, words_of
from referee.rules import GAMES

GameName = Annotated[str | None, typer.Option("--game", help=f"One of: {', '.join(GAMES)}.")]
Players = Annotated[str | None, typer.Option(help="How many, or the seat colours in turn order.")]


def seats_of(players: str) -> tuple[str, ...]:
    words = words_of(players)
    try:
        if len(words) == 1 and not words[0].isalpha():
            return SEAT_COLOURS[: whole_number(words[0], FEWEST_PLAYERS, MOST_PLAYERS)]
        seats = tuple(one_of(word, SEAT_COLOURS, "a seat colour") for word in words)
        check_seats(seats)
        return seats
    except RefereeError as error:
        raise RefereeError(f"--players: {error}") from None


def checked_rules(game: str, sets: list[str], seats: tuple[str, ...]) -> list[str]:
    """Rules given on the command line must all mean something in the game. There may be no seats yet."""
    try:
        check_rules(game_named(game), house_rules(sets, seats or SEAT_COLOURS))
    except RefereeError as error:
        raise RefereeError(f"--set: {error}") from None
    if not seats:
        return sets
    return [str(rule) for text in sets for rule in seat_by_seat(parse_rule(text), seats)]
