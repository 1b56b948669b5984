"""The six games, as data over shared parts. Standard library only, and pure."""

from referee.rules.game import Game
from referee.rules.irish import IRISH
from referee.rules.menagerie import MENAGERIE
from referee.rules.middle_pile import MIDDLE_PILE
from referee.rules.rat_screw import RAT_SCREW
from referee.rules.slapjack import SLAPJACK
from referee.rules.snap import SNAP

GAMES = {game.name: game for game in (SNAP, MIDDLE_PILE, MENAGERIE, IRISH, SLAPJACK, RAT_SCREW)}
_OF_SOME_GAMES = {setting for game in GAMES.values() for setting in game.settings}


def applies(game: Game, setting: str) -> bool:
    """Whether a setting, by name, means anything in a game."""
    return setting not in _OF_SOME_GAMES or setting in game.settings
