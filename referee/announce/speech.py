"""Which phrases to say for a verdict, and for "why?"."""

from collections.abc import Sequence

from referee.announce.phrases import Say, ToSeat, number
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE
from referee.core.verdicts import Move, Outcome, Verdict
from referee.rules.game import Game

QUESTIONS = {
    "who-called": [Say.WHO],
    "who-took": [Say.WHO],
    "who-slapped": [Say.WHO],
    "which-pile": [Say.WHICH],
    "word": [Say.DOES_IT_STAND, Say.YES_OR_NO],
    "false-shout": [Say.WAS_IT_WRONG, Say.YES_OR_NO],
    "wrong-call": [Say.WAS_IT_WRONG, Say.YES_OR_NO],
    "wrong-turn": [Say.WAS_IT_WRONG, Say.YES_OR_NO],
    "game-over": [Say.IS_IT_OVER, Say.YES_OR_NO],
}
WARNINGS = {"early": Say.NOT_YET, "recount": Say.RECOUNT}


def _each(phrase: ToSeat, seats: Sequence[str]) -> list[str]:
    return [phrase.of(seat) for seat in seats]


def _place(name: str) -> list[str]:
    seat, _, kind = name.partition("'s ")
    return (
        [ToSeat.NAME.of(seat), Say.STACK if kind == "stack" else Say.PILE]
        if kind
        else [Say.THE_MIDDLE]
    )


def _moves(moves: Sequence[Move]) -> list[str]:
    return [
        phrase
        for move in moves
        for phrase in (
            Say.MOVE, *number(move.count), Say.CARD if move.count == 1 else Say.CARDS,
            Say.FROM, *_place(move.source), Say.TO, *_place(move.target),
        )
    ]  # fmt: skip


def _forfeit(verdict: Verdict, game: Game) -> list[str]:
    for move in verdict.moves:
        if move.source == "the middle":
            return [Say.PICK_UP]
        if move.target != "the middle":
            return [Say.GIVE, _place(move.target)[0]]
        if game.own_piles:
            return [Say.YOUR_PILE if move.source.endswith("pile") else Say.TURN_ONE]
        return [Say.UNDER]
    return []


def announcement(verdict: Verdict, game: Game) -> list[str]:
    player, seats, topic = [verdict.player] if verdict.player else [], verdict.seats, verdict.topic
    after_a_tie = Say.SLAP_OFF if topic else Say.TO_POOL if game.own_piles else Say.PILE_STAYS
    winners = verdict.winners
    phrases: dict[Outcome, Sequence[str]] = {
        Outcome.SNAP: _each(ToSeat.PICKS_UP if game.last_collects else ToSeat.TAKES, player),
        Outcome.TAKES: _each(ToSeat.TAKES, player),
        Outcome.FALSE_SNAP: [*_each(ToSeat.FALSE, player), *_forfeit(verdict, game)],
        Outcome.TIE: [*(_each(ToSeat.NAME, seats) if topic else [Say.DEAD_HEAT]), after_a_tie],
        Outcome.UNSURE: [Say.NOT_SURE, *QUESTIONS.get(topic, [Say.WAS_IT, Say.YES_OR_NO])],
        Outcome.GAME_OVER: _each(ToSeat.WINS, winners)
        if len(winners) == 1
        else [*_each(ToSeat.NAME, winners), Say.SHARE if winners else Say.DRAW],
        Outcome.ORDER: _each(ToSeat.WAS_LAST if topic == "last" else ToSeat.WAS_FIRST, player)
        or [*_each(ToSeat.NAME, seats), Say.DEAD_HEAT],
        Outcome.CALL: [topic or Say.TURN_PASSES],
        Outcome.OUT: _each(ToSeat.OUT, seats),
        Outcome.TAKE_BACK: _each(ToSeat.TAKE_BACK, seats) or [Say.GOES_BACK],
        Outcome.WARNING: [WARNINGS.get(topic, Say.CANNOT)],
        Outcome.SHUFFLE: [Say.SHUFFLE],
        Outcome.CLOCK_OFFER: [Say.CLOCK_OFFER],
        Outcome.CORRECTION: [Say.CLOCK] if topic else [Say.CORRECTED, *_moves(verdict.moves)],
        Outcome.UNDO: [Say.UNDONE, *_moves(verdict.moves)],
        Outcome.PAUSED: [*_each(ToSeat.STUCK, seats), Say.PAUSED],
        Outcome.RESUMED: [Say.PLAY_ON, *_each(ToSeat.TURN, seats)],
    }
    return list(phrases[verdict.outcome])


def _card(rank: Rank | None) -> str:
    return rank.word if rank else Say.UNREAD


def explanation(verdict: Verdict, game: Game) -> list[str]:
    """The cards, the call and the margin."""
    evidence, phrases = verdict.evidence, list[str]()
    if game.own_piles:
        for card in evidence.cards:
            phrases += [
                Say.POOL_HAD if card.pile == MIDDLE else ToSeat.HAD.of(card.pile),
                _card(card.rank),
            ]
    else:
        for lead_in, card in zip(
            (Say.THE_CARD_WAS, Say.UNDER_IT), reversed(evidence.cards), strict=False
        ):
            phrases += [lead_in, _card(card.rank)]
    if evidence.call:
        phrases += [Say.THE_CALL_WAS, evidence.call.word]
    if verdict.player:
        last = game.last_collects and verdict.outcome is not Outcome.FALSE_SNAP
        phrases.append((ToSeat.WAS_LAST if last else ToSeat.WAS_FIRST).of(verdict.player))
        if verdict.margin_ms is not None:
            phrases += [Say.BY, *number(round(verdict.margin_ms)), Say.MILLISECONDS]
    return phrases + [Say.DEAD_HEAT] * (verdict.outcome is Outcome.TIE)
