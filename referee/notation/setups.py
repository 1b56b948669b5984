"""Whether a game, its seats and its rules can be played together."""

from collections.abc import Iterable

from referee.core.cards import PICTURES
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE
from referee.core.rulings import NO, NO_SNAP, PLAY_ON, WAS_SNAP, YES
from referee.core.setup import FEWEST_PLAYERS, MOST_PLAYERS, Setup
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.notation.house_rules import (
    USUAL,
    Rule,
    as_settings,
    check_animals,
    parse_rule,
    seat_by_seat,
)
from referee.notation.typed import one_of
from referee.rules import GAMES, applies
from referee.rules.game import Game

POOL = "pool"
"""What people call the middle pile where each seat has its own."""
ANSWERS = (YES, NO, WAS_SNAP, NO_SNAP, PLAY_ON, POOL)
"""What may be typed as an answer, besides a seat."""
RESERVED_NAMES = (MIDDLE, *ANSWERS)


def check_seats(seats: tuple[str, ...]) -> None:
    if not FEWEST_PLAYERS <= len(seats) <= MOST_PLAYERS:
        raise RefereeError(
            f"A game needs {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {len(seats)}. "
            "Change the players."
        )
    for seat in seats:
        if seats.count(seat) > 1:
            raise RefereeError(f"'{seat}' is listed twice. Give each player their own name.")
        if seat in RESERVED_NAMES:
            raise RefereeError(f"'{seat}' has a meaning of its own here. Choose another name.")


def game_named(name: str) -> Game:
    words = "-".join(name.lower().replace("_", " ").split())
    by_title = {"-".join(game.title.lower().split()): game for game in GAMES.values()}
    return by_title.get(words) or GAMES[one_of(words, GAMES, "a game")]


def check_rules(game: Game, rules: HouseRules) -> None:
    """Refuse a house rule that this game would silently ignore."""
    for line in sorted(set(as_settings(rules)) - set(as_settings(HouseRules()))):
        true_anyway = line == "ending clock" and rules.clock_s
        if not (applies(game, line.split()[0]) or true_anyway):
            raise RefereeError(f"{game.title} has no rule '{line}'. Remove it, or change the game.")
    if rules.pack_name == PICTURES and game.needs_ranks:
        raise RefereeError(f"{game.title} needs ranks. Teach the pack in order, or play Snap.")
    if game.claim_by(rules) not in game.ways_to_claim:
        raise RefereeError(
            f"{game.title} is claimed by {' or '.join(game.ways_to_claim)}. Choose one of those."
        )


def checked(setup: Setup) -> Setup:
    check_seats(setup.seats)
    if setup.stacks and len(setup.stacks) != len(setup.seats):
        raise RefereeError(
            f"There are {len(setup.seats)} players but {len(setup.stacks)} stacks. Give one each."
        )
    if setup.stacks and not any(setup.stacks):
        raise RefereeError("Every stack is empty. Give someone a card.")
    check_animals(setup.rules)
    check_rules(GAMES[setup.game], setup.rules)
    return setup


def rules_that_hold(texts: Iterable[str], game: Game, seats: tuple[str, ...]) -> list[Rule]:
    """Rules that belong to another game, or to an empty seat, wait for another time."""

    def holds(rule: Rule) -> bool:
        if rule.name == "claim":
            return rule.values[0] in (*game.ways_to_claim, USUAL)
        if rule.name == "pack":
            return not (game.needs_ranks and rule.values == (PICTURES,))
        if rule.name == "little":
            return rule.values[0] in (*seats, "off", USUAL)
        return applies(game, rule.name) and (
            rule.name not in ("handicap", "animal") or rule.values[0] in seats
        )

    # The turn order moves on each game, and an animal should stay with its player.
    round_the_table = [seat for seat in SEAT_COLOURS if seat in seats] or seats
    rules = (each for text in texts for each in seat_by_seat(parse_rule(text), round_the_table))
    return list(filter(holds, rules))
