"""Tries the pins, and then each button and lamp by hand."""

import queue
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from functools import partial

from referee.checkup.findings import Finding, found, lateness_of
from referee.devices import panel
from referee.errors import RefereeError
from referee.home.pins import UMPIRE, pin_in_words
from referee.home.settings import Settings
from referee.runtime.buttons import Debouncer, Touch
from referee.runtime.ports import DownFromTheStart, Edge

BUTTON_WAIT_S = 10.0


def check_gpio() -> str:
    number, label = panel.header_chip()
    return f"gpiochip{number} is {label}."


def check_buttons(settings: Settings) -> str:
    factory = panel.pi_factory()
    with closing(panel.Panel(factory, settings.button_pins, settings.lamp_pins, lambda _: None)):
        time.sleep(0.05)
        for name, bcm in settings.button_pins.items():
            if not factory.pin(bcm).state:
                raise RefereeError(
                    f"The {name} button reads as held down. "
                    f"Move its wire on {pin_in_words(bcm)} from NC to NO."
                )
    return f"All {len(settings.button_pins)} pins are free and read as released."


def try_a_button(
    name: str,
    settings: Settings,
    buttons: panel.Panel,
    edges: queue.Queue[Edge | DownFromTheStart],
    ask: Callable[[str], None],
) -> str:
    pin, debouncer = pin_in_words(settings.button_pins[name]), Debouncer()
    buttons.light(frozenset([name]))
    ask(
        "Press the umpire button."
        if name == UMPIRE
        else f"Press the {name} button. If it has a lamp, that should be the only one lit."
    )
    give_up_s = time.monotonic() + BUTTON_WAIT_S
    while time.monotonic() < give_up_s:
        try:
            gestures = debouncer.edge(edges.get(timeout=0.02))
        except queue.Empty:
            gestures = debouncer.until(time.monotonic_ns())
        for gesture in gestures:
            if gesture.touch is Touch.JAMMED:
                raise RefereeError(
                    f"The {gesture.button} button is stuck down. Free it, or move its wire from NC to NO."
                )
            if gesture.touch is Touch.PRESS and gesture.button != name:
                raise RefereeError(
                    f"That press came in as {gesture.button}. Move {name}'s wire to {pin}."
                )
            if gesture.touch is Touch.PRESS:
                return f"Pressed on {pin}, {lateness_of(gesture.at_ns)}."
    lamp = (
        f" If the lamp was dark, check {pin_in_words(settings.lamp_pins[name])}."
        if name in settings.lamp_pins
        else ""
    )
    raise RefereeError(f"No press came. Check the wires to {pin} and to ground.{lamp}")


def try_by_hand(
    settings: Settings, seats: Collection[str], ask: Callable[[str], None]
) -> Iterator[Finding]:
    edges: queue.Queue[Edge | DownFromTheStart] = queue.Queue()
    with closing(
        panel.Panel(panel.pi_factory(), settings.button_pins, settings.lamp_pins, edges.put)
    ) as buttons:
        for name in (name for name in settings.button_pins if name in (*seats, UMPIRE)):
            yield found(
                f"{name} button", partial(try_a_button, name, settings, buttons, edges, ask)
            )
            time.sleep(0.5)
            while not edges.empty():
                edges.get()
