"""A game under way, and what the buttons mean during it."""

import logging
from dataclasses import replace
from datetime import datetime

from referee.announce import speech
from referee.announce.phrases import Say, ToSeat
from referee.core import inputs
from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Input, Sense
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.core.verdicts import NO, RACE_OUTCOMES, YES, Outcome, Verdict
from referee.core.words import SNAP
from referee.journal.format import Heading
from referee.runtime.kit import Kit, Phase
from referee.runtime.live_game import LiveGame
from referee.vision.table_model import Piles

CLOCK_OFFER_NS = seconds(15)
AFTER_OWN_VOICE_NS = ms(400)
log = logging.getLogger(__name__)


def piles_of(setup: Setup, *, own: bool) -> Piles:
    rules = setup.rules
    return Piles(
        (*setup.seats, MIDDLE) if own else (MIDDLE,),
        ms(rules.unreadable_ms),
        twins=rules.pack.packs > 1,
        seats=setup.seats,
    )


class Playing(Phase):
    name = "playing"

    def __init__(self, kit: Kit, live: LiveGame, first: list[Input]) -> None:
        super().__init__(kit)
        self.live, self._started_ns = live, kit.now_ns
        self._cue_ns: int | None = None
        self._cued_slap_off_ns: int | None = None
        self._clock_offered_ns: int | None = None
        self._muted_call_ns: int | None = None
        setup = live.heading.setup
        kit.last_game, kit.seats = live.number, list(setup.seats)
        kit.debouncer.long_hold_ns = ms(setup.rules.stuck_ms)
        kit.lamps.show([], kit.now_ns)
        self._look_afresh()
        if kit.ears:
            kit.ears.follow(setup)
        if kit.recorder:
            kit.recorder.begin(setup, kit.now_ns, kit.view.layout if kit.view else None)
            kit.say(Say.RECORDING)
        for item in first:
            self._judge(item)
        for sense in (Sense.CAMERA, Sense.MICROPHONE):
            if not kit.works(sense):
                self._judge(inputs.SenseLost(kit.now_ns, sense))
            elif sense in live.state.absent:
                self._judge(inputs.SenseBack(kit.now_ns, sense))

    @classmethod
    def start(cls, kit: Kit, setup: Setup) -> "Playing":
        store = kit.home.games
        if not store.make_room(kit.settings.storage_mb * 2**20):
            kit.warn(
                "storage",
                "The saved games are over the storage cap. "
                "Delete some from the page, or raise storage_mb.",
            )
        kit.memory.starter = setup.seats[0]
        kit.remember()
        names = {
            seat: name for seat, name in kit.memory.names.items() if seat in setup.seats and name
        }
        heading = Heading(
            setup,
            datetime.now().astimezone().isoformat(timespec="seconds"),
            kit.boot,
            names,
            kit.simulated,
        )
        live = LiveGame.new(
            store, max([kit.last_game, *store.numbers()]) + 1, heading, kit.disk_trouble
        )
        words = live.state.game.words(setup, None)
        animals = [
            part
            for seat, animal in setup.animals.items()
            if animal in words
            for part in (ToSeat.IS_THE.of(seat), animal)
        ]
        kit.say(
            *animals,
            ToSeat.DEALS.of(setup.seats[-1]),
            ToSeat.STARTS.of(setup.seats[0]),
            at_once=True,
        )
        return cls(kit, live, [])

    @classmethod
    def resume(cls, kit: Kit, number: int) -> "Playing":
        return cls(
            kit, *LiveGame.resumed(kit.home.games, number, kit.boot, kit.now_ns, kit.disk_trouble)
        )

    @property
    def over(self) -> bool:
        return self.live.state.table.over

    @property
    def paused(self) -> bool:
        return self.live.state.table.paused_ns is not None

    @property
    def question(self) -> Verdict | None:
        asked = (
            verdict for verdict in reversed(self.live.verdicts) if verdict.outcome is Outcome.UNSURE
        )
        return next(asked, None) if self.live.state.table.asking else None

    def _look_afresh(self) -> None:
        if self.kit.eyes:
            self.kit.eyes.watch(
                piles_of(self.live.heading.setup, own=self.live.state.game.own_piles)
            )

    def _judge(self, item: Input) -> None:
        kit = self.kit
        try:
            verdicts = self.live.feed(item)
        except Exception:
            log.exception("The judge failed on %s", item)
            kit.warn(
                "judge",
                "Something went wrong inside the referee, so play is paused. "
                "Please report it with this game's journal.",
            )
            verdicts = self.live.feed(inputs.PowerCut(kit.now_ns))
        game, table = self.live.state.game, self.live.state.table
        if not verdicts:
            return
        for verdict in verdicts:
            kit.lamps.verdict(verdict, table.seats, kit.now_ns)
        kit.out.light(kit.lamps.lit(kit.now_ns))
        phrases = [phrase for verdict in verdicts for phrase in speech.announcement(verdict, game)]
        kit.say(*phrases, *[Say.AGAIN] * table.over, at_once=True)
        for verdict in verdicts:
            self.live.save_pictures(verdict)
            for listener in kit.out.verdict_listeners:
                listener(verdict)
            if verdict.outcome is Outcome.CLOCK_OFFER:
                self._clock_offered_ns = kit.now_ns
            if verdict.outcome is Outcome.RESUMED and kit.eyes:
                kit.eyes.report_tops()

    def _expect_its_call(self, flip: inputs.Flip) -> None:
        state, count = self.live.state, self.live.state.setup.rules.pack.count
        if self.kit.ears and state.game.counted:
            turn = state.table.calls_made + sum(
                isinstance(item, inputs.Flip) for item in state.waiting
            )
            self.kit.ears.expect(count[turn % len(count)].word, flip.at_ns)
        elif (
            self.kit.ears
            and state.game.claim_by(state.setup.rules) is not ClaimBy.BUTTON
            and SNAP in state.game.words(state.setup, None)
        ):
            self.kit.ears.expect(SNAP, flip.at_ns)

    def _is_the_boxs_own_voice(self, call: inputs.Call) -> bool:
        if self.kit.out.speaker.was_speaking(call.at_ns):
            self._muted_call_ns = call.at_ns
            return True
        return False

    def on_input(self, item: Input) -> None:
        if isinstance(item, inputs.Call):
            if self._is_the_boxs_own_voice(item):
                return
            if (
                self._muted_call_ns is not None
                and item.at_ns < self._muted_call_ns + AFTER_OWN_VOICE_NS
            ):
                item = replace(
                    item, seat=None
                )  # The shout that was thrown away may have been a player's.
        if isinstance(item, inputs.Resume) and (
            jammed := [s for s in self.kit.debouncer.jammed if s in self.live.state.table.seats]
        ):
            self.kit.say(ToSeat.STUCK.of(jammed[0]), at_once=True)
            return
        if item.at_ns < self._started_ns and isinstance(
            item, inputs.Press | inputs.Seen | inputs.Call
        ):
            return
        if self.over and isinstance(item, inputs.Press | inputs.Seen | inputs.Call):
            return
        if isinstance(item, inputs.SenseBack) and item.sense is Sense.CAMERA:
            self._look_afresh()
        if isinstance(item, inputs.Flip):
            self._expect_its_call(item)
        if self.kit.recorder:
            self.kit.recorder.note(item)
        self._judge(item)

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        self.on_input(inputs.Press(at_ns, seat, resolution_ns))

    def on_hold(self, seat: str) -> None:
        now_ns, question = self.kit.now_ns, self.question
        if self.paused:
            self.on_input(inputs.Resume(now_ns))
        elif question and self.kit.debouncer.pressed_ns(seat) + self.live.shift_ns > question.at_ns:
            names_a_seat = seat in question.choices and question.topic.startswith(("who", "which"))
            self.on_input(inputs.Answer(now_ns, seat if names_a_seat else YES))

    def on_umpire_tap(self) -> None:
        if self.question:
            self.on_input(inputs.Answer(self.kit.now_ns, NO))
            return
        offered_ns, self._clock_offered_ns = self._clock_offered_ns, None
        if offered_ns is not None and self.kit.now_ns < offered_ns + CLOCK_OFFER_NS:
            self.on_input(
                inputs.StartClock(self.kit.now_ns)
            )  # A seat's own button would be a slap.
            return
        races = (
            verdict for verdict in reversed(self.live.verdicts) if verdict.outcome in RACE_OUTCOMES
        )
        last = next(races, None)
        self.kit.say(
            *(last and speech.explanation(last, self.live.state.game)) or [Say.NOTHING_YET],
            at_once=True,
        )

    def on_umpire_double_tap(self) -> None:
        self.on_input(inputs.Undo(self.kit.now_ns))

    def on_umpire_hold(self) -> None:
        self.on_input(inputs.Pause(self.kit.now_ns))

    def on_tick(self) -> None:
        kit, state = self.kit, self.live.state
        table, rules = state.table, state.setup.rules
        if table.slap_off is None or self.paused or not kit.gives_cues:
            self._cue_ns = None
        elif table.slap_off.opened_ns != self._cued_slap_off_ns:
            self._cued_slap_off_ns = table.slap_off.opened_ns
            self._cue_ns = kit.now_ns + ms(
                kit.rng.uniform(rules.cue_soonest_ms, rules.cue_latest_ms)
            )
        elif self._cue_ns is not None and kit.now_ns >= self._cue_ns:
            self._cue_ns = None
            kit.lamps.show(table.slap_off.seats, kit.now_ns, for_ms=rules.slap_off_ms)
            kit.out.light(kit.lamps.lit(kit.now_ns))
            self.on_input(inputs.Cue(kit.now_ns))

    def leave(self) -> None:
        kit = self.kit
        self.live.writer.close()
        if kit.eyes:
            kit.eyes.watch(None)
        if kit.ears:
            kit.ears.listen_for(())
        if kit.recorder:
            kit.recorder.end()


def by_buttons(setup: Setup, claims: tuple[ClaimBy, ...]) -> Setup:
    return replace(setup, rules=replace(setup.rules, claim=claims[0]))
