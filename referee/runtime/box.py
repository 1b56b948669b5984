"""The box itself: hands each event to the phase that the evening is in. One thread owns it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from referee.core.inputs import Held, Input, Progress, Released, Sense, SenseBack, SenseLost
from referee.core.units import ms, seconds
from referee.errors import RefereeError
from referee.home import Home
from referee.home.pins import UMPIRE
from referee.home.settings import Settings
from referee.runtime.announcer import Announcer
from referee.runtime.buttons import TAPS, Debouncer, Gesture, Touch
from referee.runtime.ears import Listening, Placed
from referee.runtime.eyes import ArmIn, Pace, Preview
from referee.runtime.host import Host
from referee.runtime.joined import Joined
from referee.runtime.menu import Menu
from referee.runtime.phases.phase import Offer, Phase, Request, ToLobby
from referee.runtime.phases.switchboard import Phases
from referee.runtime.places import View
from referee.runtime.ports import Clock, DownFromTheStart, Edge, Outputs, SenseStatus
from referee.runtime.senses import Senses
from referee.runtime.storage import Storage
from referee.vision.layout import Fault
from referee.vision.pile import Report
from referee.vision.reel import Footage
from referee.wording.phrases import Say

EDGE_DELIVERY_NS = ms(12)
KEY_DELIVERY_NS = ms(150)
"""How late an edge, or a key pressed in a browser, may arrive and still be in time for its race."""
PHONE_WAITS_NS = seconds(30)
LOST_AND_BACK = {
    Sense.CAMERA: (Say.NO_CAMERA, Say.CAMERA_BACK),
    Sense.MICROPHONE: (Say.NO_MICROPHONE, Say.MICROPHONE_BACK),
    Sense.BUTTONS: (Say.NO_BUTTONS, Say.BUTTONS_BACK),
}
FAULTS = {Fault.TOO_FAR: Say.TOO_FAR, Fault.TOO_DARK: Say.TOO_DARK, Fault.BLURRED: Say.BLURRED}
UMPIRE_STUCK = "The umpire button is stuck down. Free it, or move its wire from NC to NO."
TOO_SLOW = (
    "I am getting too few pictures a second to put bare hands in order. "
    "Add a lamp, close other programs, or play with buttons."
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoopTask:
    """Work for the game loop's thread, from another."""

    carry_out: Callable[["Box"], None]
    only_looks: bool = False


@dataclass(frozen=True)
class WaitingPhone:
    """It has asked to be an umpire."""

    until_ns: int
    admit: Callable[[], None]


Event = (
    Edge
    | DownFromTheStart
    | Report
    | Input
    | View
    | Pace
    | Preview
    | Footage
    | ArmIn
    | Placed
    | Listening
    | SenseStatus
    | LoopTask
)


class Box:
    def __init__(
        self, home: Home, settings: Settings, out: Outputs, now_ns: int, *, simulated: bool
    ) -> None:
        self.clock, self.senses, self._buttons = Clock(now_ns), Senses(), Debouncer()
        self.announcer = Announcer(out, self.clock)
        self.storage = Storage(home, settings, self.announcer, simulated=simulated)
        self.joined = Joined(self.storage.memory, settings.rules)
        self.phases = Phases(
            self.clock, self.announcer, self.storage, self.senses, self._buttons, self.joined
        )
        self.changes = 0
        """Goes up whenever the page may need drawing again."""
        self.keys_in_use = False
        self.presses: dict[str, int] = {}
        self.waiting_phone: WaitingPhone | None = None
        self._menu: Menu | None = None
        self._pressed_ns: dict[str, int] = {}
        self._reported_ns = dict.fromkeys(Sense, 0)

    @property
    def phase(self) -> Phase:
        return self.phases.current

    @property
    def host(self) -> Host:
        return self.phases.host

    @property
    def menu(self) -> Menu | None:
        return self._menu if self._menu and self._menu.is_open else None

    def wake(self) -> None:
        """Carry on a party, offer the last game if it was cut short, or else open the lobby."""
        if self.host.is_on:
            self.go(self.host.wake())
        else:
            number = self.storage.unfinished_game()
            self.go(Offer(number) if number else ToLobby())

    def go(self, request: Request | None) -> None:
        if request is not None:
            self.changes, self._menu = self.changes + 1, None
            self.phases.go(request)

    def press(self, seat: str, at_ns: int, resolution_ns: int = 0) -> None:
        self.announcer.blink_for_a_press(seat)
        self.presses[seat], self._pressed_ns[seat] = self.presses.get(seat, 0) + 1, at_ns
        if not self.menu:
            self.phase.on_press(seat, at_ns, resolution_ns)

    def hold(self, seat: str) -> None:
        pressed_ns = self._pressed_ns.get(seat, self.clock.now_ns)
        self.go(self.menu.take(seat) if self.menu else self.phase.on_hold(seat, pressed_ns))

    def ask_to_admit(self, admit: Callable[[], None], *, aloud: bool) -> None:
        if self.waiting_phone:
            raise RefereeError("Another phone is waiting to be let in. Try again in half a minute.")
        self.waiting_phone = WaitingPhone(self.clock.now_ns + PHONE_WAITS_NS, admit)
        if aloud:
            self.announcer.say(Say.PHONE_ASKS)

    def answer_the_phone(self, *, admit: bool) -> None:
        phone, self.waiting_phone = self.waiting_phone, None
        if phone and admit:
            phone.admit()
            self.announcer.say(Say.PHONE_IN, at_once=True)

    def _on_umpire(self, touch: Touch) -> None:
        match touch:
            case Touch.PRESS:
                self.presses[UMPIRE] = self.presses.get(UMPIRE, 0) + 1
            case Touch.TAP if self.waiting_phone:
                self.answer_the_phone(admit=True)
            case Touch.TAP | Touch.DOUBLE_TAP | Touch.TRIPLE_TAP if self.menu:
                for _ in range(TAPS.index(touch) + 1):
                    self.menu.next()
            case Touch.HOLD if self.menu:
                self.menu.leave()
            case Touch.TRIPLE_TAP if self.phase.has_a_menu:
                self._menu = Menu(self.phase, self.clock, self.announcer, self.storage, self.senses)
            case Touch.TAP:
                self.go(self.phase.on_umpire_tap())
            case Touch.DOUBLE_TAP:
                self.go(self.phase.on_umpire_double_tap())
            case Touch.HOLD:
                self.go(self.phase.on_umpire_hold())
            case Touch.LONG_HOLD:
                self.storage.give_up(0)  # The hold on the way here was not meant to end the game.
                self.announcer.say(Say.GOODBYE, at_once=True)
                self.announcer.out.shut_down()
            case Touch.JAMMED:
                self.announcer.warn("umpire", UMPIRE_STUCK, Say.UMPIRE_STUCK)
            case Touch.RELEASE:
                self.announcer.warn("umpire", None)

    def _on_gesture(self, gesture: Gesture) -> None:
        seat, at_ns = gesture.button, gesture.at_ns
        self.changes += 1
        match gesture.touch:
            case _ if seat == UMPIRE:
                self._on_umpire(gesture.touch)
            case Touch.PRESS:
                self.press(seat, at_ns)
            case Touch.HOLD:
                self.phase.on_input(Held(at_ns, seat))
                self.hold(seat)
            case Touch.RELEASE:
                self.phase.on_input(Released(at_ns, seat))
            case Touch.LONG_HOLD | Touch.JAMMED:
                self.phase.on_stuck(seat, at_ns)

    def has_had(self, sense: Sense) -> bool:
        """A box that was built without a camera or a microphone has lost nothing."""
        return self._reported_ns[sense] > 0

    def _on_status(self, status: SenseStatus) -> None:
        sense, now_ns = status.sense, self.clock.now_ns
        if (status.trouble is None) == self.senses.works(sense):
            if status.trouble and status.trouble != self.senses.trouble[sense]:
                self.senses.trouble[sense] = status.trouble
                self.announcer.notice(status.trouble)
            return
        self.announcer.notice(status.trouble or f"The {sense} can be used again.")
        if status.trouble:
            self.senses.trouble[sense] = status.trouble
            self.phase.on_input(SenseLost(min(now_ns, self._reported_ns[sense] + 1), sense))
        else:
            del self.senses.trouble[sense]
            self.phase.on_input(SenseBack(now_ns, sense))
        if sense is Sense.BUTTONS or self.has_had(sense):
            self.announcer.say(LOST_AND_BACK[sense][status.trouble is None])

    def _on_view(self, view: View) -> None:
        self.senses.view = view
        self.storage.remember_layout(view.layout)
        for fault, phrase in FAULTS.items():
            self.announcer.warn(fault.name, fault.value if fault in view.faults else None, phrase)

    def _on_input(self, item: Input) -> None:
        if isinstance(item, Progress):
            self._reported_ns[item.sense] = item.at_ns
        self.phase.on_input(item)

    def _handle(self, event: Event) -> None:  # noqa: C901 - a case for each kind of event
        match event:
            case Edge() | DownFromTheStart():
                for gesture in self._buttons.edge(event):
                    self._on_gesture(gesture)
            case Report():
                if event.crop is not None:
                    self.phase.on_crop(event.seen, event.crop)
                self._on_input(event.seen)
            case Input():
                self._on_input(event)
            case View():
                self._on_view(event)
            case Pace():
                message = TOO_SLOW if event.too_slow_for_hands else None
                self.announcer.warn("pace", message, Say.TOO_SLOW)
            case Footage() if game := self.phase.game:
                game.replays.add(event, game.shift_ns)
            case ArmIn():
                self.press(event.seat, event.at_ns)
            case Preview():
                self.senses.preview = event.pixels
            case Listening():
                self.senses.listening = event
            case Placed():
                self.go(self.phase.on_placed(event))
            case SenseStatus():
                self._on_status(event)
            case LoopTask():
                event.carry_out(self)

    def _guarded(self, work: Callable[[], None]) -> None:
        """One failing handler must not end the evening."""
        game, lit, prompt = self.phase.game, self.announcer.lit, self.announcer.prompt
        table = game.table if game else None
        try:
            work()
        except RefereeError as error:
            self.announcer.warn("mistake", str(error), Say.CANNOT)
        except Exception as error:
            message = f"Something went wrong ({error!r}), but play can go on. Please report it."
            if self.announcer.warnings.get("handler") != message:  # It may come with every tick.
                log.exception("A handler failed")
            self.announcer.warn("handler", message)
        moved_on = game is not None and game.table is not table
        self.changes += moved_on or (lit, prompt) != (self.announcer.lit, self.announcer.prompt)

    def handle(self, event: Event, now_ns: int) -> None:
        self.clock.now_ns = now_ns
        self._guarded(lambda: self._handle(event))
        self.changes += not isinstance(event, Progress | Edge | Preview | Listening | LoopTask)
        self.changes += isinstance(event, LoopTask) and not event.only_looks

    def _tick(self, drained_ns: int) -> None:
        for gesture in self._buttons.until(drained_ns - EDGE_DELIVERY_NS):
            self._on_gesture(gesture)
        known_ns = drained_ns - (KEY_DELIVERY_NS if self.keys_in_use else EDGE_DELIVERY_NS)
        self._on_input(Progress(self._buttons.reported_ns(known_ns), Sense.BUTTONS))
        if self.menu:
            self.menu.on_tick()
        else:
            self.go(self.phase.on_tick() or self.host.on_tick(self.phase))
        self.announcer.refresh_lamps()
        if self.waiting_phone and self.clock.now_ns > self.waiting_phone.until_ns:
            self.waiting_phone, self.changes = None, self.changes + 1

    def tick(self, now_ns: int, drained_ns: int | None = None) -> None:
        """Let time pass. Every event that was sent before ``drained_ns`` has been handled."""
        self.clock.now_ns = now_ns
        self._guarded(lambda: self._tick(now_ns if drained_ns is None else drained_ns))
