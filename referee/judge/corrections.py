"""The table has the last word. Each correction says which real cards move, and can itself be undone.

Every verdict leaves a case, with the table as it was before. Undo goes back to that. An answer or an
overrule starts again from the close of the race, and its case remembers the one that it replaced.
"""

from dataclasses import replace

from referee.core import facts
from referee.core.facts import (
    RACE_OUTCOMES,
    Caution,
    EndedBy,
    How,
    Mistake,
    Obstacle,
    Result,
    Stoppage,
)
from referee.core.inputs import (
    MIDDLE,
    Answer,
    CorrectCard,
    Correction,
    Flinch,
    Flip,
    Leave,
    NameWinner,
    Pause,
    PutCameraAside,
    Recount,
    Resume,
    StartClock,
    Undo,
)
from referee.core.rulings import (
    NO,
    NO_SNAP,
    PLAY_ON,
    PLAY_ON_CHOICE,
    WAS_SNAP,
    YES,
    Choice,
    Match,
    Means,
)
from referee.core.table import Over, Table
from referee.core.units import ms, seconds
from referee.judge import claims, pauses, presses, slap_offs, subjects, turns, verdicts
from referee.judge.judging import Case, Judging
from referee.rules import endings

RULES_ON_THE_RACE = (Means.WAS_A_SNAP, Means.ONLY_THE_READ_CARDS, Means.MATCHES_THAT_PILE)
TAKES_THE_CARDS = (Means.TAKES_IT, Means.PICKS_UP, Means.TOOK_THEM)
PAYS = (Means.SNAPPED_FALSELY, Means.SLAPPED_FIRST, Means.PAYS)


def _refuse(judging: Judging, obstacle: Obstacle, *about: str) -> None:
    judging.announce(facts.Refused(obstacle, about))


def _announce_moves(judging: Judging, fact: facts.Fact, **details: object) -> None:
    moves = () if judging.table.senses.blind else judging.before.moves_to(judging.table)
    judging.announce(fact, moves=moves, **details)


def _undoing_of(case: Case) -> facts.Undone:
    of_a_correction = case.corrects is not None or not case.choices
    if of_a_correction or not case.verdicts:
        return facts.Undone(of_a_correction)
    players = tuple(ruling.player for ruling in case.verdicts if ruling.player)
    first = case.verdicts[0]
    return facts.Undone(of_a_correction=False, verdict=first.fact, about=players or first.seats)


def _undo(judging: Judging) -> None:
    if not judging.cases:
        _refuse(judging, Obstacle.NOTHING_TO_UNDO)
        return
    *earlier, case = judging.cases
    judging.table = judging.table.gone_back_to(case.before)
    judging.cases = (*earlier, *filter(None, [case.corrects]))
    _announce_moves(judging, _undoing_of(case), evidence=case.evidence)
    if case.before.over:  # It is a correction that is undone, and the game was over before it.
        judging.table.declare(case.before.result)
        verdicts.end_game(judging, confirmed=True)
    elif judging.table.senses.blind and not judging.table.pause:
        pauses.pause(judging, Stoppage.TIDYING)  # It cannot know what has to go back.
    pauses.hold_for_tidying(judging)


def _name_the_winner(judging: Judging, seat: str) -> None:
    judging.table.declare(Result((seat,), EndedBy.NAMED_BY_THE_TABLE))
    verdicts.end_game(judging, confirmed=True)


def _allow_for_a_card_never_seen(judging: Judging, case: Case, match: Match) -> None:
    """The table says that there was a snap. On a middle last seen bare, there must have been a card."""
    table, was_bare = judging.table, not case.at_close.piles[MIDDLE]
    if table.history.turn_number != case.at_close.history.turn_number:
        return
    if match.piles == (MIDDLE,) and not table.piles[MIDDLE] and was_bare:
        turns.lay_whoever_is_due(judging, Flip(table.now_ns, MIDDLE, None))
    elif judging.setup.watched and not judging.game.matches(match.turn, judging.rules):
        table.ledger.doubt()


def _carry_out(judging: Judging, case: Case, choice: Choice) -> None:
    table = judging.table
    table.stop_asking()
    if choice.match:
        _allow_for_a_card_never_seen(judging, case, choice.match)
    gone_astray = table.ledger.astray > case.at_close.ledger.astray
    if choice.means in RULES_ON_THE_RACE and case.race and choice.match:
        verdicts.true_race(judging, case.race, choice.match)
    elif choice.means in TAKES_THE_CARDS and choice.match and not gone_astray:
        verdicts.snap(judging, choice.seat, choice.match, case.race, How.NAMED_BY_THE_TABLE)
    elif choice.means in TAKES_THE_CARDS:
        verdicts.takes(judging, choice.seat, [] if gone_astray else choice.piles)
    elif choice.means in PAYS and choice.seat in table.seats:
        verdicts.false_snaps(judging, [choice.seat], case.race, Mistake.NAMED_BY_THE_TABLE)
    elif choice.means is Means.FLINCHED and choice.seat in table.seats:
        verdicts.false_snaps(judging, [choice.seat], None, Mistake.FLINCHED)
    elif choice.means is Means.WINS:
        _name_the_winner(judging, choice.seat)
    elif choice.means is Means.GAME_IS_OVER:
        table.declare(choice.result)
        verdicts.end_game(judging, confirmed=True)
    else:
        if choice.means is Means.GAME_GOES_ON:
            _put_the_cardless_back_in(table, case)
        verdicts.close_play(table)
        _announce_moves(judging, facts.PlayOn(), replaces=True, evidence=case.evidence)


def _put_the_cardless_back_in(table: Table, case: Case) -> None:
    """The table says that nobody has run out, so lend each cardless seat a card from the ledger."""
    table.rota.put_back_in(case.before.seats if len(case.before.seats) > 1 else table.rota.everyone)
    for seat in table.seats:
        richest = max(table.stacks, key=table.stacks.__getitem__)
        lent = table.held(seat) or table.ledger.give_what_is_astray(seat, 1)
        if not lent and table.stacks[richest] > 1:
            table.ledger.pay(richest, seat)
    table.note_cardless()


def _say_what_changed(judging: Judging, case: Case) -> None:
    rulings = judging.rulings
    for place, ruling in enumerate(rulings):
        if ruling.outcome in RACE_OUTCOMES:
            rulings[place] = replace(ruling, replaces=True)
            break
    if case.unanswered:
        return
    loose, before = judging.table.loose_ends, judging.before
    if not before.moves_to(judging.table):  # Cards that have already gone will not go again.
        for pile in set(loose.pick_ups) - set(before.loose_ends.pick_ups):
            loose.stop_expecting(pile)
    if not any(isinstance(ruling.fact, facts.Corrected) for ruling in rulings[:1]):
        ending = [rulings.pop()] if judging.table.over else []
        _announce_moves(judging, facts.Overruled())
        rulings += ending
    pauses.hold_for_tidying(judging)


def _answer(judging: Judging, answer: str) -> None:
    case = judging.cases[-1] if judging.cases else None
    if case is None or not case.choices:
        _refuse(judging, Obstacle.NOTHING_TO_ANSWER)
        return
    natural: dict[str, tuple[str, ...]] = {
        YES: (WAS_SNAP, NO_SNAP),
        NO: (NO_SNAP, PLAY_ON) if WAS_SNAP in case.choices else (PLAY_ON,),
    }
    if judging.table.asking and judging.table.asking.doubt is facts.Doubt.FALSE_SHOUT:
        natural = {YES: (NO_SNAP,), NO: (PLAY_ON,)}  # This question is put the other way round.
    key = next((key for key in (answer, *natural.get(answer, ())) if key in case.choices), None)
    if key is None:
        _refuse(judging, Obstacle.NOT_A_CHOICE, *case.choices)
        return
    if case.unanswered:  # An answer is the verdict itself, so undo goes back to before the race.
        judging.amend_case(unanswered=False)
    else:
        judging.amend_case(before=judging.before, corrects=case)
        judging.table = judging.table.gone_back_to(case.at_close)
    _carry_out(judging, case, case.choices[key])
    _say_what_changed(judging, case)


def just_ruled_on(cases: tuple[Case, ...], table: Table) -> Case | None:
    """The last race, if no card has been played since. A corrected card is then one of its own."""
    case = cases[-1] if cases else None
    same_turn = case and case.at_close.history.turn_number == table.history.turn_number
    return case if case and case.race and same_turn else None


def _rename_the_card(judging: Judging, correction: CorrectCard) -> None:
    judging.table.rename_top(correction.pile, correction.rank, by_the_umpire=True)
    judging.game.follow_the_top_card(judging.table, judging.rules)


def _correct_card(judging: Judging, correction: CorrectCard) -> None:
    case, before = just_ruled_on(judging.cases, judging.table), judging.before
    if not (case.at_close if case else judging.table).piles.get(correction.pile):
        _refuse(judging, Obstacle.NO_CARD_THERE)
        return
    if not (case and case.race):
        judging.open_case({})
        _rename_the_card(judging, correction)
        _announce_moves(judging, facts.CardCorrected(correction.rank))
        return
    table = judging.table = judging.table.gone_back_to(case.at_close)
    _rename_the_card(judging, correction)
    earlier, judging.cases = judging.cases[:-1], tuple[Case, ...]()
    first = min(case.race.presses, key=lambda press: press.at_ns)
    presses.decide(
        judging, case.race, claims.claim_at(judging, first.at_ns, first.seat), trusted=True
    )
    redone, *later = judging.cases
    if case.unanswered:
        redone = replace(redone, before=case.before, corrects=case.corrects)
    else:
        redone = replace(redone, corrects=case)
    judging.cases = (*earlier, redone, *later)
    if before.over and not (table.over or table.asking or before.moves_to(table)):
        table.declare(before.result)  # The same cards are where they were, so it stays won.
        verdicts.end_game(judging, confirmed=True)
    _say_what_changed(judging, case)


def _recount(judging: Judging, recount: Recount) -> None:
    table = judging.table
    judging.open_case({})
    table.ledger.recount(dict(recount.stacks))
    table.rota.put_back_in([seat for seat in table.stacks if table.held(seat)])
    if recount.due and recount.due in table.stacks:
        table.rota.pass_to(recount.due)
    table.stop_asking()
    table.note_cardless()
    settled = table.clock.deadline(table.now_ns + ms(judging.rules.last_card_ms))
    table.last_cards.settle_at(table.last_cards.ran_out, settled)
    total = table.ledger.total
    judging.announce(facts.Recounted(None if total == judging.before.ledger.total else total))


def _leave(judging: Judging, seat: str) -> None:
    table = judging.table
    judging.open_case({})
    table.put_out(seat)
    table.rota.pass_over_those_who_are_out()
    table.stop_asking()
    verdicts.close_play(table)
    _announce_moves(judging, facts.Left(seat, counted=not table.senses.blind), seats=(seat,))
    if len(table.seats) == 1:
        finished = table.tally.finished
        table.declare(
            Result(finished or table.seats, EndedBy.LAST_LEFT if finished else EndedBy.LAST_ONE_IN)
        )
        verdicts.end_game(judging, confirmed=True)
    slap_offs.end_if_one_is_left(judging)
    pauses.hold_for_tidying(judging)


def _start_the_clock(judging: Judging) -> None:
    table, clock_s = judging.table, judging.rules.clock_s or endings.CLOCK_S
    table.clock.finish_at(
        (table.pause.since_ns if table.pause else table.now_ns) + seconds(clock_s)
    )
    judging.announce(facts.ClockStarted(clock_s))


def on_correction(judging: Judging, correction: Correction) -> None:  # noqa: C901 - a flat list
    table = judging.table
    match correction:
        case _ if subjects.is_stale(correction, judging.cases, table):
            _refuse(judging, Obstacle.PLAY_MOVED_ON)
        case Undo():
            _undo(judging)
        case Answer():
            _answer(judging, correction.choice)
        case CorrectCard():
            _correct_card(judging, correction)
        case _ if isinstance(table.mode, Over):
            _refuse(judging, Obstacle.GAME_IS_OVER)
        case Flinch() | Leave() | NameWinner() if correction.seat not in table.seats:
            _refuse(judging, Obstacle.NOT_PLAYING, correction.seat)
        case Flinch() | Leave() if len(table.seats) == 1:
            _refuse(judging, Obstacle.LAST_PLAYER)
        case Flinch() if not (any(table.piles.values()) or table.senses.blind):
            judging.announce(facts.Warned(Caution.EARLY_FLINCH), seats=(correction.seat,))
        case Flinch():
            judging.open_case(PLAY_ON_CHOICE)
            verdicts.false_snaps(judging, [correction.seat], None, Mistake.FLINCHED)
        case Leave():
            _leave(judging, correction.seat)
        case NameWinner():
            judging.open_case({})
            _name_the_winner(judging, correction.seat)
        case PutCameraAside():
            table.senses.put_the_camera_aside()
            judging.announce(facts.CameraPutAside())
        case Recount():
            _recount(judging, correction)
        case Pause():
            pauses.pause(judging, Stoppage.TIDYING if correction.tidying else Stoppage.ASKED_FOR)
        case Resume():
            pauses.resume(judging)
        case StartClock():
            _start_the_clock(judging)
