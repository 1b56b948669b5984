"""The evening's leaderboard, from the saved games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from referee.core.facts import Outcome
from referee.core.units import in_ms
from referee.errors import RefereeError
from referee.journal.format import Heading
from referee.journal.replay import SavedGame, open_journal, standing
from referee.journal.store import Store, Summary
from referee.wording.grammar import named
from referee.wording.verdicts import Verdict

EVENING_GAP = timedelta(hours=4)
MOST_GAMES_AN_EVENING = 60
QUICKEST_HUMAN_MS = 100
"""A press sooner than this after the reveal was a guess, so it sets no record."""


@dataclass
class Standing:
    name: str = ""
    seat: str = ""
    games: int = 0
    wins: int = 0
    false_snaps: int = 0
    reactions_ms: list[float] = field(default_factory=list)


def name_of(heading: Heading, seat: str) -> str:
    return heading.names.get(seat) or named(seat)


def reactions_ms(verdict: Verdict) -> dict[str, float]:
    reveal_ns = verdict.evidence.reveal_ns
    if reveal_ns is None:
        return {}
    return {
        seat: round(in_ms(at_ns - reveal_ns), 1)
        for seat, at_ns in verdict.evidence.presses_ns.items()
    }


def _same_evening(later: Heading, earlier: Heading) -> bool:
    if not (later.date_is_sure and earlier.date_is_sure):
        # Such a clock stands still while the Pi is off, and jumps when a network sets it.
        if later.boot != earlier.boot:
            return False
        if later.date_is_sure != earlier.date_is_sure:
            return True
    try:
        gap = abs(datetime.fromisoformat(later.started) - datetime.fromisoformat(earlier.started))
    except (ValueError, TypeError):
        return later.boot == earlier.boot
    return gap < EVENING_GAP


def saved_games(store: Store, numbers: Iterable[int]) -> Iterator[tuple[int, SavedGame]]:
    for number in numbers:
        with suppress(RefereeError):
            yield number, open_journal(store.journal(number), verdicts_only=True)


def evening(store: Store) -> list[Standing]:
    """By name in any case of letters, over the newest game and those that led up to it with no long break."""
    games: list[Summary] = []
    for summary in store.summaries(most=MOST_GAMES_AN_EVENING):
        if games and not _same_evening(games[-1].heading, summary.heading):
            break
        games.append(summary)
    winners = {summary.number: summary.winners for summary in games}
    board: dict[str, Standing] = defaultdict(Standing)
    for number, game in saved_games(store, reversed(winners)):
        names = {seat: name_of(game.heading, seat) for seat in game.heading.setup.seats}
        players = {seat: board[name.casefold()] for seat, name in names.items()}
        for seat, player in players.items():
            player.name, player.seat = names[seat], seat
            player.games += winners[number] is not None
            player.wins += seat in (winners[number] or ())
        slaps_ms: dict[tuple[str, int], float] = {}  # A slow race has a tie, and then a verdict.
        for verdict in standing(game.verdicts):
            if verdict.outcome is Outcome.FALSE_SNAP and verdict.player in players:
                players[verdict.player].false_snaps += 1
            elif verdict.outcome in (Outcome.SNAP, Outcome.TIE):
                presses_ns = verdict.evidence.presses_ns
                slaps_ms |= {
                    (seat, presses_ns[seat]): each for seat, each in reactions_ms(verdict).items()
                }
        for (seat, _), reaction_ms in slaps_ms.items():
            if seat in players and reaction_ms >= QUICKEST_HUMAN_MS:
                players[seat].reactions_ms.append(reaction_ms)
    # A seat in a game that was given up, which never slapped, is nobody.
    took_part = [
        each for each in board.values() if each.games or each.reactions_ms or each.false_snaps
    ]
    return sorted(took_part, key=lambda each: (not each.games, -each.wins, each.false_snaps))
