"""Which phrases to say for a ruling, and for "why?". The voice knows the seats' colours only."""

from collections.abc import Sequence

from referee.core import facts
from referee.core.cards import Rank
from referee.core.facts import AfterATie, Caution, Doubt, Forfeit, Move, Outcome, Place, Spot
from referee.core.inputs import MIDDLE
from referee.core.rulings import Ruling
from referee.core.setup import Setup
from referee.rules import GAMES
from referee.rules.game import Game
from referee.wording.phrases import Say, ToSeat, number
from referee.wording.verdicts import Verdict

YES_OR_NO = {
    Doubt.WORD_NOT_HEARD: Say.DOES_IT_STAND,
    Doubt.FALSE_SHOUT: Say.WAS_IT_WRONG,
    Doubt.WRONG_CALL: Say.WAS_IT_WRONG,
    Doubt.WRONG_TURN: Say.WAS_IT_WRONG,
    Doubt.GAME_OVER: Say.IS_IT_OVER,
}
WHOSE_HAND = {
    Doubt.WHOSE_HAND_WAS_FIRST: Say.WHOSE_HAND_FIRST,
    Doubt.WHOSE_HAND_WAS_LAST: Say.WHOSE_HAND_LAST,
}
FORFEITS = {
    Forfeit.PICKS_UP: Say.PICK_UP,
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
    Caution.BUTTON_HELD_DOWN: Say.HELD_DOWN,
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
        if cost.count
        else []
    )


def _question(doubt: Doubt) -> list[str]:
    if doubt is Doubt.BUTTON_HELD_DOWN:
        return [Say.HELD_DOWN, Say.WHO_WAS_LAST]
    if doubt.asks_who:
        return [Say.WHICH if doubt is Doubt.WHICH_PILE else Say.WHO]
    return [YES_OR_NO.get(doubt, Say.WAS_IT), Say.YES_OR_NO]


def _ending(winners: Sequence[str]) -> list[str]:
    if len(winners) == 1:
        return _each(ToSeat.WINS, winners)
    return [*_each(ToSeat.NAME, winners), Say.SHARE if winners else Say.DRAW]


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
        case facts.Question(doubt=Doubt.FLINCH):
            return [*_each(ToSeat.FLINCHED, seats), Say.YES_OR_NO]
        case facts.Question() if fact.doubt in WHOSE_HAND:
            return [Say.THAT_WAS_A_SNAP, WHOSE_HAND[fact.doubt]]
        case facts.Question():
            return [Say.NOT_SURE, *_question(fact.doubt)]
        case facts.Result():
            return _ending(ruling.winners)
        case facts.PressOrder() if player:
            return _each(ToSeat.WAS_LAST if fact.last else ToSeat.WAS_FIRST, player)
        case facts.PressOrder():
            return [*_each(ToSeat.NAME, seats), Say.DEAD_HEAT]
        case facts.CardlessCall():
            return [fact.call.word if fact.call else Say.TURN_PASSES]
        case facts.Out():
            return _each(ToSeat.OUT, seats)
        case facts.LateCard() | facts.OutOfTurn():
            return _each(ToSeat.TAKE_BACK, seats) or [Say.GOES_BACK]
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
        case facts.Resumed():
            return [Say.PLAY_ON, *_each(ToSeat.TURN, seats)]
    return [Say.CORRECTED, *_moves(ruling.moves)]


def briefing(setup: Setup) -> list[str]:
    words = GAMES[setup.game].words(setup, None)
    animals = [
        part
        for seat, animal in setup.animals.items()
        if animal in words
        for part in (ToSeat.IS_THE.of(seat), animal)
    ]
    return [*animals, ToSeat.DEALS.of(setup.seats[-1]), ToSeat.STARTS.of(setup.seats[0])]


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
