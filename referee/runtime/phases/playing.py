"""A game under way, and what the buttons mean during it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from referee.core import inputs
from referee.core.facts import RACE_OUTCOMES, Outcome
from referee.core.house_rules import ClaimBy
from referee.core.inputs import Input, Sense
from referee.core.rulings import NO, YES
from referee.core.units import ms, seconds
from referee.core.words import SNAP
from referee.judge.corrections import just_ruled_on
from referee.judge.foresight import Foresight, look_ahead
from referee.runtime import replays
from referee.runtime.announcer import Announcer
from referee.runtime.buttons import Debouncer
from referee.runtime.card_packs import PackLearner
from referee.runtime.ears import Placed
from referee.runtime.earshot import Earshot
from referee.runtime.joined import Joined
from referee.runtime.live_game import LiveGame
from referee.runtime.phases.lobby import has_enough_players
from referee.runtime.phases.phase import GetReady, Phase, Request, ToLobby
from referee.runtime.ports import Clock
from referee.runtime.senses import Senses
from referee.runtime.setups import piles_of
from referee.runtime.slap_off_cues import SlapOffCues
from referee.runtime.table_talk import TableTalk
from referee.vision.framing import Image
from referee.wording import speech
from referee.wording.phrases import Say, ToSeat
from referee.wording.verdicts import Verdict

STRANGE_PACK = "I do not know these cards. Start a new game with the pack set to picture cards."
TRUE_RACES = (Outcome.SNAP, Outcome.TIE, Outcome.ORDER)
OFFER_NS = seconds(15)
"""For how long a tap accepts it. After that a tap asks "why?" again."""
BRIEFING_NS = seconds(5)
"""About as long as it takes to say."""
AFTER_OWN_VOICE_NS = ms(400)
"""About one shout."""
log = logging.getLogger(__name__)


class Playing(Phase):
    name = "playing"
    has_a_menu = True
    game: LiveGame

    def __init__(
        self,
        game: LiveGame,
        first: Sequence[Input],
        talk: TableTalk,
        learner: PackLearner,
        clock: Clock,
        announcer: Announcer,
        senses: Senses,
        buttons: Debouncer,
        joined: Joined,
        cue_rng: Random | None,
    ) -> None:
        """``first`` is what a resumed game must be told. With no ``cue_rng``, a recording gives the cues."""
        self.game, self._first = game, first
        self._clock, self._announcer, self._senses = clock, announcer, senses
        self._buttons, self._joined, self._talk = buttons, joined, talk
        self._started_ns = clock.now_ns
        self._learner, self._replayed_ns = learner, 0
        self._cues = SlapOffCues(game, clock, announcer, cue_rng) if cue_rng else None
        self._foresight = Foresight()
        self._offer: Say | None = None
        self._offer_ends_ns = self._saw_again_ns = 0
        self._muted_call_ns: int | None = None
        self._earshot = Earshot(game, clock, announcer, senses, live=cue_rng is not None)

    def enter(self) -> None:
        setup, senses, now_ns = self.game.state.setup, self._senses, self._clock.now_ns
        self._joined.replace_with(setup.seats)
        self._buttons.stuck_after_ns = ms(setup.rules.stuck_ms)
        self._announcer.light([])
        if not self._first:
            self._talk.begin(sees=senses.works(Sense.CAMERA))
        self._look_afresh()
        if senses.ears:
            senses.ears.follow(setup)
        if senses.recorder:
            senses.recorder.begin(setup, now_ns, senses.layout)
            self._announcer.say(Say.RECORDING)
        for item in self._first:
            self._judge(item)
        for sense in (Sense.CAMERA, Sense.MICROPHONE):
            if not senses.works(sense):
                self._judge(inputs.SenseLost(now_ns, sense))
            elif sense in self.game.state.absent:
                self._judge(inputs.SenseBack(now_ns, sense))
        if not self._first:
            self._record_and_judge(inputs.Begin(now_ns + BRIEFING_NS))
        for seat in setup.seats:
            if seat in self._buttons.held:
                self.on_input(inputs.Held(now_ns, seat))

    def leave(self) -> None:
        senses = self._senses
        self.game.writer.finish()
        self.game.replays.clips.clear()
        self._announcer.warn("pack", None)
        self._buttons.stuck_after_ns = Debouncer.stuck_after_ns
        if senses.eyes:
            senses.eyes.watch(None)
        if senses.ears:
            senses.ears.listen_for(())
        if senses.recorder:
            senses.recorder.end()

    def _look_afresh(self) -> None:
        if self._senses.eyes:
            aside = self.game.table.senses.aside
            piles = replace(
                piles_of(self.game.state.setup),
                pack=self._learner.pack,
                just_dealt=not (self._first or self.game.table.history.turn_number),
            )
            self._senses.eyes.watch(None if aside else piles)

    def _ask_for_the_tops(self) -> None:
        if self._senses.eyes:
            self._senses.eyes.report_tops()

    def _judge(self, item: Input) -> None:
        game, before, pause = self.game, self.game.table, self.game.table.pause
        try:
            rulings = game.feed(item)
        except Exception:
            log.exception("The judge failed on %s", item)
            self._announcer.warn(
                "judge",
                "Something went wrong inside the referee, so play is paused. "
                "Please report it with this game's journal.",
            )
            rulings = game.feed(inputs.JudgeFailed(self._clock.now_ns))
        if game.table.senses.aside != before.senses.aside:
            self._look_afresh()
        self._look_ahead(item)
        if not rulings:
            self._talk.on_a_change(before)
            return
        self._learner.on(rulings)
        phrases, remarks = self._talk.on(rulings)
        if game.table.over and not self._joined.at_a_party:
            phrases += [ToSeat.NEXT_DEALER.of(self._joined.in_turn[-1]), Say.AGAIN]
        verdicts = [game.written(ruling) for ruling in rulings]
        self._announcer.announce(verdicts, phrases, game.table.seats)
        self._announcer.remark(*remarks)
        for verdict in verdicts:
            game.save_pictures(verdict)
            self._ask_for_its_replay(verdict)
            if verdict.outcome in TRUE_RACES and not (
                verdict.replaces or verdict.evidence.slap_off
            ):
                self._joined.note_a_race(verdict.evidence.presses_ns)
            if verdict.outcome is Outcome.CLOCK_OFFER:
                self._make_an_offer(Say.CLOCK_OFFER)
            if verdict.outcome is Outcome.RESUMED:
                self._announcer.warn("judge", None)
                self._announcer.warn("damage", None)
                if pause and pause.why.moves_cards:
                    self._ask_for_the_tops()

    def _look_ahead(self, item: Input) -> None:
        last, self._foresight = self._foresight, look_ahead(self._foresight, self.game.state, item)
        if self._foresight.ruling and not last.ruling:
            verdict = self.game.written(self._foresight.ruling)
            self._announcer.foretell(verdict, self.game.table.seats)

    def _ask_for_its_replay(self, verdict: Verdict) -> None:
        evidence, eyes = verdict.evidence, self._senses.eyes
        is_new = evidence.case_ns != self._replayed_ns and not verdict.replaces
        if (
            eyes
            and is_new
            and not self.game.table.senses.blind
            and verdict.outcome in RACE_OUTCOMES
            and evidence.presses_ns
        ):
            self._replayed_ns = evidence.case_ns or 0
            from_ns, until_ns = (each - self.game.shift_ns for each in replays.span_ns(evidence))
            eyes.cut_footage(self._replayed_ns, from_ns, until_ns)

    def _expect_its_call(self, flip: inputs.Flip) -> None:
        state, ears = self.game.state, self._senses.ears
        needs_a_word = state.game.claim_by(state.setup.rules) is not ClaimBy.BUTTON
        if ears and state.game.counted:
            unjudged = sum(isinstance(item, inputs.Flip) for item in state.waiting)
            ears.expect(state.table.count.due(unjudged).word, flip.at_ns)
        elif ears and needs_a_word and SNAP in state.game.words(state.setup, None):
            ears.expect(SNAP, flip.at_ns)

    def _from_a_player(self, call: inputs.Call) -> inputs.Call | None:
        if self._announcer.was_speaking(call.at_ns):
            self._muted_call_ns = call.at_ns
            return None
        muted_ns = self._muted_call_ns
        # The shout that was thrown away may have been a player's, so this one may not be the first.
        just_after = muted_ns is not None and call.at_ns < muted_ns + AFTER_OWN_VOICE_NS
        return replace(call, seat=None) if just_after else call

    def on_input(self, item: Input) -> None:
        table = self.game.table
        jammed = [seat for seat in self._buttons.jammed if seat in table.seats]
        match item:
            case inputs.Press() | inputs.Dart() | inputs.Seen() | inputs.Call() if (
                table.over or item.at_ns < self._started_ns
            ):
                return
            case inputs.Held() | inputs.Released() if item.seat not in table.stacks:
                return
            case inputs.Call():
                if (call := self._from_a_player(item)) is None:
                    return
                item = call
            case inputs.Resume() if jammed:
                self._announcer.say(ToSeat.STUCK.of(jammed[0]), at_once=True)
                return
            case inputs.CorrectCard():
                self._learn_from(item)
            case inputs.SenseBack(sense=Sense.CAMERA):
                self._saw_again_ns = item.at_ns + self.game.shift_ns
                self._look_afresh()
                self._ask_for_the_tops()
            case inputs.SenseLost(sense=Sense.CAMERA):
                self._look_afresh()  # Or the first frames to come back would be taken for play.
            case inputs.Flip():
                self._announcer.hush()
                if self._learner.is_a_strange_pack(item):
                    self._make_an_offer(Say.STRANGE_PACK)
                    self._announcer.warn("pack", STRANGE_PACK, Say.STRANGE_PACK)
                self._expect_its_call(item)
        self._record_and_judge(item)

    def _learn_from(self, correction: inputs.CorrectCard) -> None:
        """Not if another card may lie on the one that was seen: that one's picture would be misnamed."""
        race = just_ruled_on(self.game.state.cases, self.game.table)
        table, pile = race.at_close if race else self.game.table, correction.pile
        if pile in table.senses.blocked or pile in table.loose_ends.unaccounted:
            return
        for card in table.piles.get(pile, ())[-1:]:
            if card.at_ns > self._saw_again_ns:
                self._learner.correct(card.at_ns, correction.rank)

    def _record_and_judge(self, item: Input) -> None:
        if self._senses.recorder:
            self._senses.recorder.note(item, self.game.table.stacks)
        self._judge(item)

    def on_crop(self, seen: inputs.Seen, crop: Image) -> None:
        self.game.keep_crop(seen.at_ns, crop)
        self.game.card_aspect = self._learner.pack.aspect or self.game.card_aspect

    def _names_a_hand(self, seat: str, at_ns: int) -> bool:
        """With bare hands a button is never a slap, so one press is enough to say "me"."""
        game, asking, question = self.game, self.game.table.asking, self.game.question
        if not (asking and question and question.evidence.by_hands and asking.doubt.asks_who):
            return False
        answered = any(isinstance(item, inputs.Answer) for item in game.state.waiting)
        return seat in question.choices and at_ns + game.shift_ns > question.at_ns and not answered

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        is_new = not self._joined.at_a_party and self._joined.join(seat)
        if is_new and self.game.table.over:
            self._announcer.say(ToSeat.JOINS.of(seat), at_once=True)
        elif is_new:
            self._announcer.remark(ToSeat.NEXT_GAME.of(seat))
        if self._names_a_hand(seat, at_ns):
            self.on_input(inputs.Answer(self._clock.now_ns, seat))
        elif seat in self.game.table.stacks:
            self.on_input(inputs.Press(at_ns, seat, resolution_ns))

    def on_stuck(self, seat: str, at_ns: int) -> None:
        if seat in self.game.table.stacks:
            self.on_input(inputs.Stuck(at_ns, seat))

    def on_hold(self, seat: str, pressed_ns: int) -> Request | None:
        """A button that has been down since before the verdict is only being leant on."""
        game, now_ns = self.game, self._clock.now_ns
        table, question, pressed_ns = game.table, game.question, pressed_ns + game.shift_ns
        if table.over:
            wanted = pressed_ns >= game.verdicts[-1].at_ns and not self._joined.at_a_party
            if wanted and has_enough_players(self._joined, self._announcer):
                return GetReady(self._joined.next_setup())
        elif table.pause:
            self.on_input(inputs.Resume(now_ns))
        elif table.asking and question and pressed_ns > question.at_ns:
            names_a_seat = table.asking.doubt.asks_who and seat in question.choices
            self.on_input(inputs.Answer(now_ns, seat if names_a_seat else YES))
        return None

    def on_umpire_tap(self) -> Request | None:
        game, now_ns = self.game, self._clock.now_ns
        offer = self._offer if now_ns < self._offer_ends_ns else None
        self._offer = None
        if offer is Say.STRANGE_PACK:
            return GetReady(self._joined.again_with_pictures(game.state.setup.seats))
        if game.question:
            self.on_input(inputs.Answer(now_ns, NO))
        elif offer is Say.CLOCK_OFFER:
            self.on_input(inputs.StartClock(now_ns))  # A seat's own button would be a slap.
        else:
            self._say_why()
        return None

    def _make_an_offer(self, offer: Say) -> None:
        self._offer, self._offer_ends_ns = offer, self._clock.now_ns + OFFER_NS

    def _say_why(self) -> None:
        game = self.game
        races = (verdict for verdict in reversed(game.verdicts) if verdict.outcome in RACE_OUTCOMES)
        last = next(races, None)
        why = speech.explanation(last, game.state.setup) if last else []
        self._announcer.say(*why or [Say.NOTHING_YET], at_once=True)

    def on_umpire_double_tap(self) -> None:
        self.on_input(inputs.Undo(self._clock.now_ns))

    def on_umpire_hold(self) -> Request | None:
        if self.game.table.over:
            return None if self._joined.at_a_party else ToLobby()
        if self.game.table.pause:
            return ToLobby()
        self.on_input(inputs.Pause(self._clock.now_ns))
        return None

    def on_placed(self, placed: Placed) -> None:
        if resume := self._earshot.on_placed(placed):
            self.on_input(resume)

    def on_tick(self) -> None:
        self._earshot.check(self.on_input)
        self._talk.on_tick(self._clock.now_ns)
        if self._cues and (cue := self._cues.cue_if_due()):
            self.on_input(cue)
