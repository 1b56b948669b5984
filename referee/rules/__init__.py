"""The six games, as data over shared parts. Standard library only, and pure."""

from referee.core.house_rules import HouseRules, as_settings, one_of
from referee.errors import RefereeError
from referee.rules.game import Game
from referee.rules.irish import IRISH
from referee.rules.menagerie import MENAGERIE
from referee.rules.middle_pile import MIDDLE_PILE
from referee.rules.rat_screw import RAT_SCREW
from referee.rules.slapjack import SLAPJACK
from referee.rules.snap import SNAP

GAMES = {game.name: game for game in (SNAP, MIDDLE_PILE, MENAGERIE, IRISH, SLAPJACK, RAT_SCREW)}
_OF_SOME_GAMES = {setting for game in GAMES.values() for setting in game.settings}


def game_named(name: str) -> Game:
    words = "-".join(name.lower().replace("_", " ").split())
    by_title = {"-".join(game.title.lower().split()): game for game in GAMES.values()}
    return by_title.get(words) or GAMES[one_of(words, GAMES, "a game")]


def applies(game: Game, setting: str) -> bool:
    """Whether a setting, by name, means anything in a game."""
    return setting not in _OF_SOME_GAMES or setting in game.settings


def check_rules(game: Game, rules: HouseRules) -> None:
    """Refuse a house rule that this game would silently ignore."""
    for line in sorted(set(as_settings(rules)) - set(as_settings(HouseRules()))):
        true_anyway = line == "claim button" or (line == "ending clock" and rules.clock_s)
        if not (applies(game, line.split()[0]) or true_anyway):
            raise RefereeError(f"{game.title} has no rule '{line}'. Remove it, or change the game.")
    if game.claims and game.claim_by(rules) not in game.claims:
        raise RefereeError(
            f"{game.title} is claimed by {' or '.join(game.claims)}. Choose one of those."
        )
