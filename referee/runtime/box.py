"""The box itself: hands each event to the phase that the evening is in. One thread owns it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from referee.announce.phrases import Say, ToSeat
from referee.core.inputs import Input, Progress, Sense, SenseBack, SenseLost, Stuck
from referee.core.units import ms, seconds
from referee.errors import RefereeError
from referee.home.pins import UMPIRE
from referee.runtime.before_play import Lobby, Unfinished
from referee.runtime.buttons import Gesture, Touch
from referee.runtime.ears import Placed
from referee.runtime.eyes import View
from referee.runtime.kit import Kit, Phase
from referee.runtime.playing import Playing
from referee.runtime.ports import Edge, News
from referee.vision.layout import Fault
from referee.vision.pile import Report

EDGE_DELIVERY_NS = ms(12)
KEY_DELIVERY_NS = ms(150)
"""How late an edge, or a key pressed in a browser, may arrive and still be in time for its race."""
KNOCK_LASTS_NS = seconds(30)
LOST_AND_BACK = {
    Sense.CAMERA: (Say.NO_CAMERA, Say.CAMERA_BACK),
    Sense.MICROPHONE: (Say.NO_MICROPHONE, Say.MICROPHONE_BACK),
    Sense.BUTTONS: (Say.NO_BUTTONS, Say.BUTTONS_BACK),
}
FAULTS = {Fault.TOO_FAR: Say.TOO_FAR, Fault.TOO_DARK: Say.TOO_DARK, Fault.BLURRED: Say.BLURRED}
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """Work for the game loop's thread, from another."""

    carry_out: Callable[["Box"], None]


Event = Edge | Report | Input | View | Placed | News | Order


class Box:
    def __init__(self, kit: Kit) -> None:
        self.kit, self.phase = kit, Phase(kit)
        self.changes = 0
        """Goes up whenever the page may need drawing again."""
        self.keys_in_use = False
        self.tested: dict[str, int] = {}
        self.knock: tuple[int, Callable[[], None]] | None = None
        """A phone is asking to be an umpire: until when, and how to let it in."""
        self._lit = frozenset[str]()
        self._light, kit.out.light = kit.out.light, self._set_lamps
        self._reported_ns = dict.fromkeys(Sense, 0)

    def connect_lamps(self, light: Callable[[frozenset[str]], None]) -> None:
        self._light = light

    def wake(self) -> None:
        """Offer the last game if it was cut short, or else open the lobby."""
        last = next(iter(self.kit.home.games.summaries(most=1)), None)
        cut_short = last and last.winners is None and last.number != self.kit.memory.put_away
        self.enter(Unfinished(self.kit, last.number) if last and cut_short else Lobby(self.kit))

    def enter(self, phase: Phase | None) -> None:
        if phase is not None:
            self.phase = phase
            self.changes += 1

    def put_away(self) -> None:
        """Leave whatever is going on, before something else starts."""
        self.phase.leave()
        if isinstance(self.phase, Playing) and not self.phase.over:
            self.kit.memory.put_away = self.phase.live.number
            self.kit.remember()
        self.phase = Phase(self.kit)

    def _set_lamps(self, lit: frozenset[str]) -> None:
        if lit != self._lit:
            self._lit = lit
            self.changes += 1
            self._light(lit)

    @property
    def lit(self) -> frozenset[str]:
        return self._lit

    def press(self, seat: str, at_ns: int, resolution_ns: int = 0) -> None:
        self.kit.lamps.press(seat, self.kit.now_ns)
        self._set_lamps(self.kit.lamps.lit(self.kit.now_ns))
        self.tested[seat] = self.tested.get(seat, 0) + 1
        if isinstance(self.phase, Playing) and self.phase.over and seat not in self.kit.seats:
            self.kit.seats.append(seat)
            self.kit.say(ToSeat.JOINS.of(seat), at_once=True)
        self.enter(self.phase.on_press(seat, at_ns, resolution_ns))

    def ask_to_admit(self, admit: Callable[[], None]) -> None:
        if self.knock and self.kit.now_ns < self.knock[0]:
            raise RefereeError("Another phone is waiting to be let in. Try again in half a minute.")
        self.knock = (self.kit.now_ns + KNOCK_LASTS_NS, admit)
        self.kit.say(Say.PHONE_ASKS)

    def _on_umpire(self, touch: Touch) -> None:
        phase = self.phase
        between_games = isinstance(phase, Playing) and (phase.over or phase.paused)
        if touch is Touch.PRESS:
            self.tested[UMPIRE] = self.tested.get(UMPIRE, 0) + 1
        elif touch is Touch.TAP and self.knock and self.kit.now_ns < self.knock[0]:
            self.knock[1]()
            self.knock = None
            self.kit.say(Say.PHONE_IN, at_once=True)
        elif touch is Touch.TAP:
            self.enter(phase.on_umpire_tap())
        elif touch is Touch.DOUBLE_TAP:
            self.enter(phase.on_umpire_double_tap())
        elif touch is Touch.HOLD and between_games:
            self.put_away()
            self.enter(Lobby(self.kit))
        elif touch is Touch.HOLD:
            self.enter(phase.on_umpire_hold())
        elif touch is Touch.LONG_HOLD:
            self.kit.memory.put_away = 0  # The hold on the way here was not meant to end the game.
            self.kit.remember()
            self.kit.say(Say.GOODBYE, at_once=True)
            self.kit.out.shut_down()

    def _on_gesture(self, gesture: Gesture) -> None:
        seat, touch = gesture.button, gesture.touch
        self.changes += 1
        if seat == UMPIRE:
            self._on_umpire(touch)
        elif touch is Touch.PRESS:
            self.press(seat, gesture.at_ns)
        elif touch is Touch.HOLD:
            if isinstance(self.phase, Playing) and self.phase.over:
                if (
                    self.kit.debouncer.pressed_ns(seat) + self.phase.live.shift_ns
                    < self.phase.live.verdicts[-1].at_ns
                ):
                    return  # Still leaning on the button from the last race.
                self.put_away()
                self.enter(Lobby(self.kit, greet=False))
            self.enter(self.phase.on_hold(seat))
        elif touch in (Touch.LONG_HOLD, Touch.CHATTER):
            self.phase.on_input(Stuck(gesture.at_ns, seat))

    def _on_news(self, news: News) -> None:
        kit, sense = self.kit, news.sense
        if (news.trouble is None) == kit.works(sense):
            return
        if news.trouble:
            kit.trouble[sense] = news.trouble
            kit.out.on_notice(news.trouble)
            self.phase.on_input(SenseLost(min(kit.now_ns, self._reported_ns[sense] + 1), sense))
        else:
            del kit.trouble[sense]
            kit.out.on_notice(f"The {sense} can be used again.")
            self.phase.on_input(SenseBack(kit.now_ns, sense))
        kit.say(LOST_AND_BACK[sense][news.trouble is None])

    def _on_view(self, view: View) -> None:
        self.kit.view = view
        self.kit.remember_layout(view)
        for fault, phrase in FAULTS.items():
            self.kit.warn(fault.name, fault.value if fault in view.faults else None, phrase)

    def _handle(self, event: Event) -> None:
        match event:
            case Edge():
                for gesture in self.kit.debouncer.edge(event):
                    self._on_gesture(gesture)
            case Report():
                if event.crop is not None and isinstance(self.phase, Playing):
                    self.phase.live.keep_crop(event.seen.at_ns, event.crop)
                self._handle(event.seen)
            case Input():
                if isinstance(event, Progress):
                    self._reported_ns[event.sense] = event.at_ns
                self.phase.on_input(event)
            case View():
                self._on_view(event)
            case Placed():
                self.enter(self.phase.on_learnt(event.seat))
            case News():
                self._on_news(event)
            case Order():
                event.carry_out(self)

    def _guarded(self, work: Callable[[], None]) -> None:
        """One failing handler must not end the evening."""
        table = self.phase.live.state.table if isinstance(self.phase, Playing) else None
        try:
            work()
        except RefereeError as error:
            self.kit.warn("mistake", str(error), Say.CANNOT)
        except Exception as error:
            log.debug("A handler failed", exc_info=True)
            self.kit.warn(
                "handler",
                f"Something went wrong ({error!r}), but play can go on. Please report it.",
            )
        self.changes += isinstance(self.phase, Playing) and self.phase.live.state.table is not table

    def handle(self, event: Event, now_ns: int) -> None:
        self.kit.now_ns = now_ns
        self._guarded(lambda: self._handle(event))
        self.changes += not isinstance(event, Progress | Edge)

    def _tick(self, drained_ns: int) -> None:
        kit = self.kit
        for gesture in kit.debouncer.until(drained_ns - EDGE_DELIVERY_NS):
            self._on_gesture(gesture)
        known_ns = drained_ns - (KEY_DELIVERY_NS if self.keys_in_use else EDGE_DELIVERY_NS)
        self._handle(Progress(kit.debouncer.reported_ns(known_ns), Sense.BUTTONS))
        self.enter(self.phase.on_tick())
        self._set_lamps(kit.lamps.lit(kit.now_ns))

    def tick(self, now_ns: int, drained_ns: int | None = None) -> None:
        """Let time pass. Every event that was sent before ``drained_ns`` has been handled."""
        self.kit.now_ns = now_ns
        self._guarded(lambda: self._tick(now_ns if drained_ns is None else drained_ns))
