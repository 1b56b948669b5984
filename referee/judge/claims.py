"""Works out what a press was made on: a match, no match, or something in doubt.

A match is live from Lead before its card until Grace after the next one. The camera gives each
reveal a blur, and a press within the blur of either end finds the match but cannot be sure of it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from referee.core.inputs import MIDDLE
from referee.core.rulings import Evidence, Match, ShownCard
from referee.core.table import Table, Turn
from referee.core.units import ms
from referee.judge.judging import Judging, Race

SHOWN_CARDS = 3


@dataclass(frozen=True)
class Claim:
    sure: Match | None
    maybe: tuple[Match, ...]
    """Matches that would change the ruling, if only the referee could tell whether they were there.
    """
    turn: Turn | None
    """The turn that the press answers."""

    @property
    def best(self) -> Match | None:
        return self.sure or next(iter(self.maybe), None)


def _live_matches(judging: Judging, at_ns: int, seat: str, lead_ns: int) -> Iterator[Match]:
    turns, grace_ns = judging.table.turns, ms(judging.rules.grace_ms_of(seat))
    for place, turn in enumerate(turns):
        # How far inside the turn's life the press is, at each end, with that end's blur.
        ends = [(at_ns + lead_ns - turn.at_ns, turn.blur_ns)]
        ends += [
            (cover.at_ns + grace_ns - at_ns, cover.blur_ns) for cover in turns[place + 1 :][:1]
        ]
        if all(inside_ns >= -blur_ns for inside_ns, blur_ns in ends):
            clearly = all(inside_ns >= blur_ns for inside_ns, blur_ns in ends)
            for match in judging.game.matches(turn, judging.rules):
                yield match if clearly else replace(match, pattern=None)


def _newest(matches: list[Match]) -> Match | None:
    """The newest sure match, with every pile that shared its rank while the press was in time."""
    sure = [match for match in matches if match.sure]
    if not sure:
        return None
    newest = max(reversed(sure), key=lambda match: match.made_by.at_ns)
    same = [match for match in sure if match.made_by.rank is newest.made_by.rank]
    first_shown = next(match for match in same if match.made_by == newest.made_by)
    return replace(
        first_shown, piles=tuple(dict.fromkeys(pile for match in same for pile in match.piles))
    )


def claim_at(judging: Judging, at_ns: int, seat: str = "") -> Claim:
    """Lead comes into it only when no earlier match is live."""
    lead_ns = ms(judging.rules.lead_ms)
    matches = list(_live_matches(judging, at_ns, seat, 0))
    if not any(match.sure for match in matches):
        matches = list(_live_matches(judging, at_ns, seat, lead_ns))
    sure = _newest(matches)
    maybe = {
        frozenset(match.piles): match
        for match in matches
        if not match.sure
        and not (sure and set(match.piles) <= set(sure.piles))
        and (
            not sure
            or set(match.piles) & set(sure.piles)
            or match.made_by.at_ns >= sure.made_by.at_ns
        )
    }
    shown = [turn for turn in judging.table.turns if turn.at_ns - turn.blur_ns <= at_ns + lead_ns]
    return Claim(sure, tuple(maybe.values()), shown[-1] if shown else None)


def something_unseen(table: Table, *, watched: bool) -> bool:
    """Whether the players may be looking at a card that the ledger does not have on top."""
    loose = table.loose_ends
    not_yet_gone = watched and (loose.pick_ups or table.ledger.gone_early)
    unheard_of = table.count.unseen_call_ns is not None
    return bool(
        table.senses.blocked or loose.may_show_a_match or loose.swept or not_yet_gone or unheard_of
    )


def evidence(judging: Judging, race: Race, claim: Claim) -> Evidence:
    presses_ns = {press.seat: press.at_ns for press in race.presses if press.seat}
    match = claim.best
    turn = match.turn if match else claim.turn
    if turn is None:
        return Evidence(presses_ns, by_hands=bool(race.slaps))
    if judging.game.own_piles:
        piles = claim.sure.piles if claim.sure and not claim.maybe else turn.piles
        cards = [(pile, card) for pile in piles for card in turn.piles[pile][-1:]]
    else:
        cards = [(MIDDLE, card) for card in turn.piles[MIDDLE][-SHOWN_CARDS:]]
    shown = tuple(ShownCard(pile, card.rank, card.at_ns) for pile, card in cards)
    reveal_ns = match.made_by.at_ns if match and not turn.cardless else turn.at_ns
    pattern, by_hands = claim.sure.pattern if claim.sure else None, bool(race.slaps)
    return Evidence(
        presses_ns, reveal_ns, turn.call, turn.heard_ns, shown, pattern=pattern, by_hands=by_hands
    )
