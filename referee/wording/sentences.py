"""One sentence for each ruling, which a child could follow."""

from referee.core import facts
from referee.core.cards import Picture
from referee.core.facts import (
    AfterATie,
    Caution,
    Doubt,
    EndedBy,
    Forfeit,
    How,
    Likeness,
    Mistake,
    Obstacle,
    Place,
    Spot,
    Stoppage,
    TooLate,
)
from referee.core.inputs import MIDDLE
from referee.core.rulings import Choice, Means, Ruling
from referee.wording.grammar import Names, a_card, cards, counted, listed, plural

PATTERNS = {
    Likeness.ON_ITS_CALL: "{a_top} on {Top}",
    Likeness.PAIR: "{a_top} on {a_top}",
    Likeness.SANDWICH: "{a_top} sandwich",
    Likeness.TOP_BOTTOM: "{a_top} at the top and the bottom",
    Likeness.TENS: "{lowest} and {top} make ten",
    Likeness.RUN: "three in a row",
    Likeness.MARRIAGE: "a king and a queen",
    Likeness.ALWAYS: "{a_top} always snaps",
    Likeness.JACK: "a jack",
    Likeness.EQUAL_TOPS: "the {tops} match",
}
HOWS = {
    How.FIRST: "was first{by}",
    How.SHOUTED_FIRST: "shouted first{by}",
    How.LAST: "slapped last{by}",
    How.NEVER_SLAPPED: "did not slap",
    How.NAMED_BY_THE_TABLE: "is the table's choice,",
    How.BEFORE_THE_LAMPS: "slapped before the lamps,",
    How.WAITED_FOR_THE_LAMPS: "was the one who waited for the lamps,",
    How.SLOWEST: "was slowest in the slap-off{by}",
    How.FASTEST: "was fastest in the slap-off{by}",
    How.FEWEST_CARDS: "has the fewest cards after an undecided slap-off,",
    How.ALONE_IN_THE_SLAP_OFF: "is the only one left in the slap-off,",
}
MISTAKES = {
    Mistake.CALLED: "called when nothing matched",
    Mistake.SLAPPED: "slapped when there was no snap",
    Mistake.FLINCHED: "flinched",
    Mistake.NAMED_BY_THE_TABLE: "made a mistake",
}
FORFEITS = {
    Forfeit.PICKS_UP: "picks up {cards}",
    Forfeit.PILE_TO_POOL: "puts their pile of {cards} on the pool",
    Forfeit.CARD_TO_POOL: "turns 1 card onto the pool",
    Forfeit.CARD_UNDER_PILE: "puts 1 card under the pile",
    Forfeit.CARD_TO_PLAYER: "gives 1 card to {to}",
    Forfeit.UNSEEN_PILE: "picks up the pile",
    Forfeit.UNSEEN_FORFEIT: "pays the usual forfeit",
    Forfeit.NO_CARD: "has no card to pay",
    Forfeit.NOBODY_TO_PAY: "has nobody to pay",
}
AFTER_TIES = {
    AfterATie.SLAP_OFF: "they have a slap-off: wait for the lamps",
    AfterATie.POOL: "the matching piles go on the pool",
    AfterATie.PILE_STAYS: "the pile stays",
}
QUESTIONS = {
    Doubt.WHO_SHOUTED_FIRST: "I could not tell who shouted first: who was it?",
    Doubt.SHOUT_WITHOUT_A_PRESS: "I heard a shout but no button was pressed: who called first?",
    Doubt.WHO_SLAPPED_FIRST: "There was no snap, but it was too close to tell: who slapped first?",
    Doubt.WHOSE_HAND_WAS_FIRST: "That was a snap, but I could not tell whose hand was first: who was it?",
    Doubt.WHOSE_HAND_WAS_LAST: "That was a snap, but I could not tell whose hand was last: who was it?",
    Doubt.FLINCH: "Did {who} flinch?",
    Doubt.WHO_PICKED_UP: "Who picked up those cards?",
    Doubt.WHO_WON_THE_CHALLENGE: "I lost track of that challenge: who takes the pile?",
    Doubt.BUTTON_HELD_DOWN: "{who} had a button held down, and could not press it: who was last?",
    Doubt.HELD_DOWN_MAY_BE_FIRST: "{who} had a button held down, and could not press it: who was first?",
    Doubt.WHICH_PILE: "I could not read one of the cards: which card does it match?",
    Doubt.COUNT: "I am not sure of the count: was that a snap?",
    Doubt.UNCLEAR_CARD: "I did not see that clearly: was it a snap?",
    Doubt.ALIKE: "Those pictures are very alike: are they the same?",
    Doubt.MISSED_CARD: "I may have missed a card: was that a snap?",
    Doubt.MOST_OF_THE_TABLE: "I saw no match, but most of you did: was it a snap?",
    Doubt.FEW_SLAPPED: "Only {who} slapped: was it a snap?",
    Doubt.WHO_WON: "Time is up, and I cannot see the cards: who has won?",
    Doubt.FALSE_SHOUT: "I saw no match: did {who} call a false snap?",
    Doubt.WORD_NOT_HEARD: "I did not hear {who} shout {word}: does the claim stand?",
    Doubt.WRONG_CALL: "Did {who} say {heard} instead of {expected}?",
    Doubt.WRONG_TURN: "Did {who} play out of turn?",
    Doubt.GAME_OVER: "I may have lost count of the cards: {ending}?",
}
ENDINGS = {
    EndedBy.LAST_ONE_IN: "{winners} is the last one in, and wins.",
    EndedBy.OUT_TOGETHER: "{winners} ran out together, and share the win.",
    EndedBy.TIME: "Time is up: {winners} {win}, with {cards}.",
    EndedBy.TIME_ON_POINTS: "Time is up: {winners} {win}, with {points}.",
    EndedBy.POINTS: "{winners} {win}, with {points}.",
    EndedBy.NAMED_BY_THE_TABLE: "The table says that {winners} wins.",
    EndedBy.DRAW: "Nobody has a card to play and no snap has come, so it is a draw.",
    EndedBy.FIRST_OUT: "{winners} is out of cards first, and wins.",
    EndedBy.ONE_MORE_SNAP: "{winners} got through one more snap with no cards, and wins.",
    EndedBy.LAST_LEFT: "{in_order} got out, so {losers} is the last one left.",
    EndedBy.LOSER_HAS_THE_PACK: "{richest} has the whole pack, so everyone else wins.",
    EndedBy.WINNER_HAS_THE_PACK: "{winners} holds every card, and wins.",
}
LATE_CARDS = {
    TooLate.TIME_IS_UP: "Time is up, so that card goes back.",
    TooLate.AFTER_A_FALSE_SNAP: "The card played after the false snap goes back.",
}
CAUTIONS = {
    Caution.NO_CARDS_YET: "Not yet, {who}: there are no cards.",
    Caution.EARLY_FLINCH: "Careful, {who}.",
    Caution.CARD_FROM_AN_EMPTY_STACK: (
        "I thought that player had no cards left, so please count the stacks."
    ),
    Caution.FORGIVEN: "That was not a snap, {who}, but the first one is free: play on.",
}
OBSTACLES = {
    Obstacle.NOTHING_TO_UNDO: "There is nothing to undo.",
    Obstacle.NOTHING_TO_ANSWER: "There is no verdict to answer or overrule.",
    Obstacle.NOT_A_CHOICE: "That does not fit the last verdict: choose from {answers}.",
    Obstacle.NO_CARD_THERE: "That pile has no card to correct.",
    Obstacle.GAME_IS_OVER: "The game is over.",
    Obstacle.NOT_PLAYING: "{who} is not in this game.",
    Obstacle.PLAY_MOVED_ON: "Play had moved on since you looked, so I changed nothing.",
    Obstacle.LAST_PLAYER: "Everyone else is already out.",
}
STOPPAGES = {
    Stoppage.ASKED_FOR: "The game is paused.",
    Stoppage.TIDYING: "Move the cards, and then carry on.",
    Stoppage.STUCK_BUTTON: "{who}'s button is stuck.",
    Stoppage.NO_BUTTONS: "The buttons have stopped working.",
    Stoppage.POWER_CUT: "Play was cut short: check the cards, and then carry on.",
    Stoppage.JUDGE_FAILED: "I went wrong there: check the cards, and then carry on.",
}
CARDS_PLAYED_SINCE = "That includes the cards played since, which go back."
MEANINGS = {
    Means.WAS_A_SNAP: "It was a snap",
    Means.ONLY_THE_READ_CARDS: "Only the cards that I read match",
    Means.MATCHES_THAT_PILE: "It matches {pile}",
    Means.TAKES_IT: "{who} takes it",
    Means.PICKS_UP: "{who} picks up",
    Means.TOOK_THEM: "{who} did",
    Means.SNAPPED_FALSELY: "{who} snapped falsely",
    Means.SLAPPED_FIRST: "{who} slapped first",
    Means.PAYS: "{who} pays",
    Means.FLINCHED: "{who} flinched",
    Means.WINS: "{who} wins",
    Means.GAME_IS_OVER: "Yes, the game is over",
    Means.GAME_GOES_ON: "No, play on",
    Means.PLAY_ON: "Play on",
}


def place_in_words(place: Place, names: Names) -> str:
    return {
        Spot.MIDDLE: "the middle",
        Spot.ASTRAY: "whoever picked up",
        Spot.STACK: f"{names(place.seat)}'s stack",
        Spot.PILE: f"{names(place.seat)}'s pile",
    }[place.spot]


def meaning(choice: Choice, names: Names) -> str:
    pile = "the pool" if choice.seat == MIDDLE else f"{names(choice.seat)}'s card"
    return MEANINGS[choice.means].format(who=names(choice.seat), pile=pile)


def _pattern(pattern: facts.Pattern) -> str:
    top = pattern.ranks[-1]
    if isinstance(top, Picture):
        return "the pictures match"
    return PATTERNS[pattern.likeness].format(
        top=top.word,
        Top=top.word.title(),
        a_top=a_card(top),
        tops=plural(top),
        lowest=pattern.ranks[0].word,
    )


def _by(margin_ms: float | None) -> str:
    return "" if margin_ms is None else f", by {margin_ms:.{int(margin_ms < 1)}f} ms"


def _snap(snap: facts.Snap, ruling: Ruling, who: str) -> str:
    by = _by(ruling.margin_ms)
    if by and ruling.evidence.by_hands:
        by = by.replace("by", "by about")
    how = HOWS[snap.how].format(by=by and f"{by},")
    if snap.count == 0:
        return f"{who} {how.removesuffix(',')}, but those cards have already gone."
    what = "the piles that match" if snap.count is None else cards(snap.count)
    why = f": {_pattern(snap.pattern)}" if snap.pattern else ""
    return f"{who} {how} and {'picks up' if snap.collects else 'takes'} {what}{why}."


def _point(fact: facts.PressOrder, ruling: Ruling, who: str) -> str:
    how = "was last{by}" if fact.how is How.LAST else HOWS[fact.how].removesuffix(",")
    how = how.format(by=_by(ruling.margin_ms))
    if ruling.points:
        how = how.replace("fewest cards", "fewest points")
        total = ruling.points[ruling.player or ""]
        return f"{who} {how}: that makes {counted(total, 'pile' if fact.last else 'point')}."
    return f"{who} {how}."


def _false_snap(fact: facts.FalseSnap, who: str, names: Names) -> str:
    cost = fact.cost
    if cost.forfeit is Forfeit.PICKS_UP and not cost.count:
        return f"{who} {MISTAKES[fact.mistake]}, but there is nothing to pick up."
    pays = FORFEITS[cost.forfeit].format(cards=cards(cost.count), to=names(cost.to))
    return f"{who} {MISTAKES[fact.mistake]}, and {pays}."


def _question(question: facts.Question, names: Names) -> str:
    who = names(*question.about)
    return QUESTIONS[question.doubt].format(
        who=who,
        word=f"'{question.expected}'" if question.expected else "a call",
        heard=question.heard,
        expected=question.expected,
        ending=f"did {who} win" if question.about else "is it a draw",
    )


def _ending(result: facts.Result, ruling: Ruling, names: Names) -> str:
    held = max((ruling.cards[seat] for seat in result.winners), default=0)
    return ENDINGS[result.by].format(
        winners=names(*result.winners),
        win="wins" if len(result.winners) == 1 else "share the win",
        cards=cards(held) if held else "no cards",
        points=counted(
            max((ruling.points.get(seat, 0) for seat in result.winners), default=0), "point"
        ),
        in_order=", then ".join(map(names, result.winners)),
        losers=names(*ruling.losers),
        richest=names(max(ruling.cards, key=ruling.cards.__getitem__)),
    )


def _what_was_undone(undone: facts.Undone, names: Names) -> str:
    who = names(*undone.about)
    match undone.verdict:
        case facts.Snap(collects=True) | facts.PressOrder(last=True) | facts.Takes():
            return f"{who}'s pick-up"
        case facts.Snap() | facts.PressOrder():
            return f"{who}'s snap"
        case facts.FalseSnap():
            return f"The mistake by {who}"
        case facts.Tie():
            return f"The tie between {who}"
    return "That correction" if undone.of_a_correction else "The last verdict"


def _what_was_corrected(fact: facts.Fact, names: Names) -> str:
    match fact:
        case facts.Undone():
            return f"{_what_was_undone(fact, names)} is undone"
        case facts.Overruled():
            return "That overrules me"
        case facts.CardCorrected():
            return f"That card is {a_card(fact.rank)}"
        case facts.Recounted():
            total = (
                ""
                if fact.new_total is None
                else f", which change the pack to {cards(fact.new_total)}"
            )
            return f"I now have your counts{total}"
        case facts.Left():
            return f"{names(fact.seat)} leaves"
        case facts.CameraPutAside():
            return "The camera is put aside, so you watch the cards"
        case facts.ClockStarted():
            return f"The game ends in {counted(fact.clock_s, 'second')}"
    return "Play on"


def _moves(ruling: Ruling, names: Names) -> list[str]:
    return [
        f"{cards(move.count)} from {place_in_words(move.source, names)} "
        f"to {place_in_words(move.target, names)}"
        for move in ruling.moves
    ]


def undone_before_carrying_on(ruling: Ruling, names: Names) -> str:
    """Nobody knows whether the table had yet moved the cards for the correction."""
    if not ruling.moves:
        return sentence(ruling, names)
    return (
        f"{_what_was_corrected(ruling.fact, names)}. Only if you had already moved the cards "
        f"for it, move {listed(_moves(ruling, names))}."
    )


def _correction(ruling: Ruling, names: Names) -> str:
    moves, what = _moves(ruling, names), _what_was_corrected(ruling.fact, names)
    if isinstance(ruling.fact, facts.Left) and not ruling.fact.counted:
        return f"{what}: deal their cards out to the others."
    if moves:
        return f"{what}: move {listed(moves)}."
    nobody_would_ask = (
        isinstance(ruling.fact, facts.ClockStarted | facts.Recounted | facts.CameraPutAside)
        or ruling.points
    )
    return f"{what}." if nobody_would_ask else f"{what}: no cards move."


def sentence(ruling: Ruling, names: Names) -> str:  # noqa: C901 - a case for each kind of fact
    who = names(ruling.player) if ruling.player else names(*ruling.seats)
    match fact := ruling.fact:
        case facts.Snap():
            return _snap(fact, ruling, who)
        case facts.FalseSnap():
            return _false_snap(fact, who, names)
        case facts.Tie():
            return (
                f"{who} {'tied' if fact.pressed else 'did not slap'}, so {AFTER_TIES[fact.then]}."
            )
        case facts.Question():
            return _question(fact, names)
        case facts.Result():
            return _ending(fact, ruling, names)
        case facts.PressOrder():
            return _point(fact, ruling, who)
        case facts.Takes():
            takes = f"takes {cards(fact.count)}" if fact.count else "already has those cards"
            return f"{who} {'won the challenge, and ' * fact.won_the_challenge}{takes}."
        case facts.CardlessCall():
            call = fact.call
            return f"I call {call.word.title()} for {who}." if call else f"{who}'s turn passes."
        case facts.Out():
            return f"{who} has no cards left, and is out."
        case facts.LateCard():
            return LATE_CARDS[fact.why]
        case facts.OutOfTurn():
            return f"It is {names(fact.due)}'s turn, so {who} takes that card back."
        case facts.Warned():
            return CAUTIONS[fact.caution].format(who=who)
        case facts.Refused():
            answers = listed(fact.about, "or")
            return OBSTACLES[fact.obstacle].format(who=names(*fact.about), answers=answers)
        case facts.Shuffle():
            return "There has been no match for ages, so everyone shuffles their own cards."
        case facts.ClockOffer():
            return "This game could go on for ever: shall we finish against the clock?"
        case facts.Stopped():
            return STOPPAGES[fact.why].format(who=who)
        case facts.Resumed() if fact.still_asking:
            return "The pause is over, and my question still needs an answer."
        case facts.Resumed():
            return f"Play on: it is {who}'s turn." if ruling.seats else "Play on."
    return _correction(ruling, names)
