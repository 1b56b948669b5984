"""A ruling as it is written down: for the terminal, the journal, the page and other programs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.core import facts
from referee.core.facts import AfterATie, Caution, Doubt, Outcome, Stoppage
from referee.core.rulings import Evidence, Ruling
from referee.wording.grammar import Names
from referee.wording.sentences import meaning, place_in_words, sentence

BY_SEAT = Names({})
UNDONE_CORRECTION, LEFT = "correction", "left"
"""Topics by which readers of a journal tell these verdicts from others of the same outcome."""
TOPICS: dict[Doubt | Caution | Stoppage, str] = {
    Doubt.WHO_SHOUTED_FIRST: "who-called",
    Doubt.SHOUT_WITHOUT_A_PRESS: "who-called",
    Doubt.WHO_SLAPPED_FIRST: "who-slapped",
    Doubt.WHOSE_HAND_WAS_FIRST: "whose-hand",
    Doubt.WHOSE_HAND_WAS_LAST: "whose-hand",
    Doubt.FLINCH: "flinch",
    Doubt.WHO_PICKED_UP: "who-took",
    Doubt.WHO_WON_THE_CHALLENGE: "who-took",
    Doubt.BUTTON_HELD_DOWN: "who-was-last",
    Doubt.HELD_DOWN_MAY_BE_FIRST: "who-slapped",
    Doubt.WHICH_PILE: "which-pile",
    Doubt.COUNT: "count",
    Doubt.UNCLEAR_CARD: "card",
    Doubt.ALIKE: "alike",
    Doubt.MISSED_CARD: "card",
    Doubt.MOST_OF_THE_TABLE: "card",
    Doubt.FEW_SLAPPED: "card",
    Doubt.WHO_WON: "who-won",
    Doubt.FALSE_SHOUT: "false-shout",
    Doubt.WORD_NOT_HEARD: "word",
    Doubt.WRONG_CALL: "wrong-call",
    Doubt.WRONG_TURN: "wrong-turn",
    Doubt.GAME_OVER: "game-over",
    Caution.NO_CARDS_YET: "early",
    Caution.EARLY_FLINCH: "early",
    Caution.CARD_FROM_AN_EMPTY_STACK: "recount",
    Caution.FORGIVEN: "forgiven",
    Stoppage.ASKED_FOR: "",
    Stoppage.TIDYING: "tidy",
    Stoppage.STUCK_BUTTON: "stuck",
    Stoppage.NO_BUTTONS: "",
    Stoppage.POWER_CUT: "power",
    Stoppage.JUDGE_FAILED: "power",
}


@dataclass(frozen=True)
class WrittenMove:
    count: int
    source: str
    target: str


@dataclass(frozen=True)
class Verdict:
    """Only ``reason`` and the meanings of ``choices`` use the players' names. The rest keep to seats."""

    outcome: Outcome
    reason: str
    at_ns: int
    cards: Mapping[str, int]
    middle: int
    player: str | None = None
    order: tuple[str, ...] = ()
    margin_ms: float | None = None
    seats: tuple[str, ...] = ()
    winners: tuple[str, ...] = ()
    losers: tuple[str, ...] = ()
    moves: tuple[WrittenMove, ...] = ()
    choices: Mapping[str, str] = field(default_factory=dict)
    """The answers that an ``unsure`` takes, each with its meaning."""
    topic: str = ""
    """A short fixed name for the question or the warning, or the word that the referee calls."""
    replaces: bool = False
    evidence: Evidence = field(default_factory=Evidence)
    points: Mapping[str, int] = field(default_factory=dict)


def _topic(fact: facts.Fact) -> str:
    match fact:
        case facts.Question(doubt=kind) | facts.Warned(caution=kind) | facts.Stopped(why=kind):
            return TOPICS[kind]
        case facts.Tie(then=AfterATie.SLAP_OFF):
            return "slap-off"
        case facts.PressOrder():
            return "last" if fact.last else "first"
        case facts.CardlessCall() if fact.call:
            return fact.call.word
        case facts.Undone(of_a_correction=True):
            return UNDONE_CORRECTION
        case facts.Left():
            return LEFT
        case facts.Refused():
            return "cannot"
        case facts.ClockStarted():
            return "clock"
    return ""


def written(ruling: Ruling, names: Names = BY_SEAT) -> Verdict:
    return Verdict(
        outcome=ruling.outcome,
        reason=sentence(ruling, names),
        at_ns=ruling.at_ns,
        cards=ruling.cards,
        middle=ruling.middle,
        player=ruling.player,
        order=ruling.order,
        margin_ms=ruling.margin_ms,
        seats=ruling.seats,
        winners=ruling.winners,
        losers=ruling.losers,
        moves=tuple(
            WrittenMove(
                move.count,
                place_in_words(move.source, BY_SEAT),
                place_in_words(move.target, BY_SEAT),
            )
            for move in ruling.moves
        ),
        choices={answer: meaning(choice, names) for answer, choice in ruling.choices.items()},
        topic=_topic(ruling.fact),
        replaces=ruling.replaces,
        evidence=ruling.evidence,
        points=ruling.points,
    )
