"""Which phrases to say for a ruling, and for "why?". The voice knows the seats' colours only."""

from collections.abc import Sequence
from dataclasses import replace

from referee.core import facts
from referee.core.cards import Kind, Picture
from referee.core.facts import (
    AfterATie,
    Caution,
    Doubt,
    Forfeit,
    How,
    Likeness,
    Move,
    Outcome,
    Place,
    Spot,
)
from referee.core.rulings import Ruling
from referee.core.setup import Setup
from referee.rules import GAMES
from referee.rules.game import Game
from referee.wording.phrases import Say, ToSeat, number
from referee.wording.verdicts import Verdict

YES_OR_NO = {
    Doubt.ALIKE: Say.ARE_THEY_THE_SAME,
    Doubt.WORD_NOT_HEARD: Say.DOES_IT_STAND,
    Doubt.FALSE_SHOUT: Say.WAS_IT_WRONG,
    Doubt.WRONG_CALL: Say.WAS_IT_WRONG,
    Doubt.WRONG_TURN: Say.WAS_IT_WRONG,
    Doubt.GAME_OVER: Say.IS_IT_OVER,
}
MOST_PHRASES = 5
"""Besides the one that names the player."""
LIKENESSES = {
    Likeness.ON_ITS_CALL: Say.ON_ITS_CALL,
    Likeness.PAIR: Say.A_PAIR,
    Likeness.EQUAL_TOPS: Say.A_PAIR,
    Likeness.SANDWICH: Say.A_SANDWICH,
    Likeness.TOP_BOTTOM: Say.TOP_AND_BOTTOM,
    Likeness.TENS: Say.MAKE_TEN,
    Likeness.RUN: Say.IN_A_ROW,
    Likeness.MARRIAGE: Say.A_MARRIAGE,
    Likeness.ALWAYS: Say.ALWAYS_SNAPS,
    Likeness.JACK: Say.ALWAYS_SNAPS,
}
WHOSE_HAND = {
    Doubt.WHOSE_HAND_WAS_FIRST: Say.WHOSE_HAND_FIRST,
    Doubt.WHOSE_HAND_WAS_LAST: Say.WHOSE_HAND_LAST,
}
FORFEITS = {
    Forfeit.PICKS_UP: Say.PICK_UP,
    Forfeit.UNSEEN_PILE: Say.PICK_UP,
    Forfeit.PILE_TO_POOL: Say.YOUR_PILE,
    Forfeit.CARD_TO_POOL: Say.TURN_ONE,
    Forfeit.CARD_UNDER_PILE: Say.UNDER,
    Forfeit.CARD_TO_PLAYER: Say.GIVE,
}
AFTER_TIES = {AfterATie.POOL: Say.TO_POOL, AfterATie.PILE_STAYS: Say.PILE_STAYS}
CAUTIONS = {
    Caution.NO_CARDS_YET: Say.NOT_YET,
    Caution.EARLY_FLINCH: Say.NOT_YET,
    Caution.CARD_FROM_AN_EMPTY_STACK: Say.RECOUNT,
}


def _each(phrase: ToSeat, seats: Sequence[str]) -> list[str]:
    return [phrase.of(seat) for seat in seats]


def _place(place: Place) -> list[str]:
    if place.seat:
        return [ToSeat.NAME.of(place.seat), Say.STACK if place.spot is Spot.STACK else Say.PILE]
    return [Say.THE_MIDDLE if place.spot is Spot.MIDDLE else Say.WHOEVER_PICKED_UP]


def _moves(moves: Sequence[Move]) -> list[str]:
    return [
        phrase
        for move in moves
        for phrase in (
            Say.MOVE, *number(move.count), Say.CARD if move.count == 1 else Say.CARDS,
            Say.FROM, *_place(move.source), Say.TO, *_place(move.target),
        )
    ]  # fmt: skip


def _cost(cost: facts.Cost) -> list[str]:
    return (
        [FORFEITS[cost.forfeit], *_each(ToSeat.NAME, [cost.to] * bool(cost.to))]
        if cost.count and cost.forfeit in FORFEITS
        else []
    )


def _question(doubt: Doubt) -> list[str]:
    if doubt is Doubt.BUTTON_HELD_DOWN:
        return [Say.HELD_DOWN, Say.WHO_WAS_LAST]
    if doubt is Doubt.HELD_DOWN_MAY_BE_FIRST:
        return [Say.HELD_DOWN, Say.WHO]
    if doubt.asks_who:
        return [Say.WHICH if doubt is Doubt.WHICH_PILE else Say.WHO]
    return [YES_OR_NO.get(doubt, Say.WAS_IT), Say.YES_OR_NO]


def _ending(winners: Sequence[str]) -> list[str]:
    if len(winners) == 1:
        return _each(ToSeat.WINS, winners)
    return [*_each(ToSeat.NAME, winners), Say.SHARE if winners else Say.DRAW]


def _how_it_was_decided(fact: facts.PressOrder) -> ToSeat:
    if fact.how in (How.FIRST, How.LAST, How.SLOWEST, How.FASTEST):
        return ToSeat.WAS_LAST if fact.last else ToSeat.WAS_FIRST
    if fact.how is How.NEVER_SLAPPED:
        return ToSeat.DID_NOT_SLAP
    return ToSeat.PICKS_UP if fact.last else ToSeat.TAKES


def announcement(ruling: Ruling) -> list[str]:  # noqa: C901 - a case for each kind of fact
    player, seats = [ruling.player] if ruling.player else [], ruling.seats
    match fact := ruling.fact:
        case facts.Snap(collects=True):
            return _each(ToSeat.PICKS_UP, player)
        case facts.Snap() | facts.Takes():
            return _each(ToSeat.TAKES, player)
        case facts.FalseSnap():
            return [*_each(ToSeat.FALSE, player), *_cost(fact.cost)]
        case facts.Tie(then=AfterATie.SLAP_OFF):
            return [*_each(ToSeat.NAME, seats), Say.SLAP_OFF]
        case facts.Tie():
            return [Say.DEAD_HEAT, AFTER_TIES[fact.then]]
        case facts.Question(doubt=Doubt.FEW_SLAPPED):
            return [Say.FEW_SLAPPED, Say.WAS_IT, Say.YES_OR_NO]
        case facts.Question(doubt=Doubt.WHO_WON):
            return [Say.WHO_WON]
        case facts.Question(doubt=Doubt.FLINCH):
            return [*_each(ToSeat.FLINCHED, seats), Say.YES_OR_NO]
        case facts.Question() if fact.doubt in WHOSE_HAND:
            return [Say.THAT_WAS_A_SNAP, WHOSE_HAND[fact.doubt]]
        case facts.Question():
            return [Say.NOT_SURE, *_question(fact.doubt)]
        case facts.Result():
            return _ending(ruling.winners)
        case facts.PressOrder():
            total = [Say.THAT_MAKES, *number(ruling.points[player[0]])] if ruling.points else []
            return _each(_how_it_was_decided(fact), player) + total
        case facts.CardlessCall():
            return [fact.call.word if fact.call else Say.TURN_PASSES]
        case facts.Out():
            return _each(ToSeat.OUT, seats)
        case facts.LateCard() | facts.OutOfTurn():
            return _each(ToSeat.TAKE_BACK, seats) or [Say.GOES_BACK]
        case facts.Warned(caution=Caution.FORGIVEN):
            return _each(ToSeat.FORGIVEN, seats)
        case facts.CameraPutAside():
            return [Say.CAMERA_ASIDE]
        case facts.Warned():
            return [CAUTIONS[fact.caution]]
        case facts.Refused():
            return [Say.CANNOT]
        case facts.Shuffle():
            return [Say.SHUFFLE]
        case facts.ClockOffer():
            return [Say.CLOCK_OFFER]
        case facts.ClockStarted():
            return [Say.CLOCK]
        case facts.Undone():
            return [Say.UNDONE, *_moves(ruling.moves)]
        case facts.Stopped():
            return [*_each(ToSeat.STUCK, seats), Say.PAUSED]
        case facts.Resumed(still_asking=facts.Question() as question):
            return announcement(replace(ruling, fact=question, seats=question.about))
        case facts.Resumed():
            return [Say.PLAY_ON, *_each(ToSeat.TURN, seats)]
    return [Say.CORRECTED, *_moves(ruling.moves)]


def _card(rank: Kind | None) -> str:
    return rank.word if rank else Say.UNREAD


def _reason(verdict: Verdict, game: Game) -> list[str]:
    evidence = verdict.evidence
    if verdict.outcome is Outcome.UNSURE:
        return [Say.COULD_NOT_TELL]
    if any(isinstance(card.rank, Picture) for card in evidence.cards) and not verdict.replaces:
        return [Say.NO_MATCH if verdict.outcome is Outcome.FALSE_SNAP else Say.SAME_PICTURE]
    if verdict.outcome is Outcome.FALSE_SNAP and evidence.cards and not verdict.replaces:
        top, *beneath = (_card(card.rank) for card in reversed(evidence.cards[-2:]))
        return [
            Say.NO_MATCH,
            *([] if game.own_piles else [top, *[Say.ON] * len(beneath), *beneath]),
        ]
    if pattern := evidence.pattern:
        return [LIKENESSES[pattern.likeness], *map(_card, pattern.ranks[-3:])]
    return [Say.YOU_SAID_SO] * verdict.replaces


def explanation(verdict: Verdict, setup: Setup) -> list[str]:
    """The reason, then who, and then by how much if there is time. It takes under five seconds."""
    game, order = GAMES[setup.game], verdict.order
    phrases = _reason(verdict, game)
    if verdict.outcome is Outcome.TIE:
        return [*phrases, Say.DEAD_HEAT]
    if not verdict.player or verdict.outcome is Outcome.FALSE_SNAP:
        return phrases + _each(ToSeat.FALSE, [verdict.player] if verdict.player else [])
    margin = [] if verdict.margin_ms is None else _margin(verdict.margin_ms)
    if any(dict(setup.rules.handicap_ms).get(seat) for seat in order):
        phrases.append(Say.WITH_THE_HEAD_START)
    if verdict.player not in order:
        return [
            *phrases,
            (ToSeat.DID_NOT_SLAP if game.last_collects else ToSeat.TAKES).of(verdict.player),
        ]
    who = (ToSeat.WAS_LAST if game.last_collects else ToSeat.WAS_FIRST).of(verdict.player)
    return [*phrases, who, *(margin if len(phrases) + len(margin) <= MOST_PHRASES else [])]


def _margin(margin_ms: float) -> list[str]:
    return [
        Say.BY,
        *number(max(1, int(round(margin_ms, 0 if margin_ms < 20 else -1)))),
        Say.MILLISECONDS,
    ]
