"""The buttons and their lamps, through gpiozero, with the kernel's own edge times."""

import contextlib
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

from referee.core.units import NS_PER_S, ms
from referee.errors import RefereeError
from referee.home.pins import pin_in_words
from referee.runtime.ports import DownFromTheStart, Edge

HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
CHECK_EVERY_NS = ms(300)


class Pin(Protocol):
    """As much of gpiozero's ``Pin`` as the panel uses."""

    function: str
    pull: str
    edges: str
    bounce: float | None
    state: bool
    when_changed: Callable[[float, int], None] | None

    def output_with_state(self, state: bool) -> None: ...


class Factory(Protocol):
    def pin(self, name: int) -> Pin: ...
    def close(self) -> None: ...


def _lgpio() -> Any:
    """Importing lgpio makes a pipe in the working directory, which may be read-only."""
    try:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            import lgpio
    except ImportError as error:
        raise RefereeError(
            "The buttons need lgpio. Run 'sudo apt install python3-lgpio'."
        ) from error
    if not hasattr(lgpio, "gpiochip_open"):
        raise RefereeError(
            "This lgpio is an empty stub. Run 'pip uninstall lgpio', and use apt's python3-lgpio."
        )
    return lgpio


def header_chip() -> tuple[int, str]:
    """The chip is found by its label, because its number changes from kernel to kernel."""
    chips = sorted(Path("/dev").glob("gpiochip[0-9]*"))
    if not chips:
        raise RefereeError(
            "There are no GPIO pins here. Wired buttons need a Raspberry Pi. "
            "To use keys on the page as buttons, run 'referee play --buttons keys'."
        )
    lgpio = _lgpio()
    for chip in chips:
        number = int(chip.name.removeprefix("gpiochip"))
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            label = lgpio.gpio_get_chip_info(handle)[3]
            lgpio.gpiochip_close(handle)
            if label in HEADER_CHIPS:
                return number, label
    raise RefereeError(
        "I cannot open a Pi's GPIO header. On a Pi, join the gpio group and log in again."
    )


def pi_factory(revision: int | None = None) -> Factory:
    """lgpio by name: gpiozero's own search may fall back to a library that gives no edge times."""
    chip, _ = header_chip()
    from gpiozero.pins.lgpio import LGPIOFactory

    class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
        def _get_revision(self) -> int:
            return revision or int(super()._get_revision())

    try:
        return HeaderFactory(chip=chip)
    except Exception as error:  # gpiozero and lgpio share no narrower base.
        raise RefereeError(
            f"GPIO chip {chip} will not open ({error}). Install gpiozero 2.0.1.post3 or later."
        ) from error


class _Button:
    """gpiozero holds handlers weakly, and one exception in a handler ends every button's thread."""

    def __init__(
        self, name: str, pin: Pin, send: Callable[[Edge], None], to_ns: Callable[[float], int]
    ) -> None:
        self.name, self.pin, self._send, self._to_ns = name, pin, send, to_ns
        self.down = self.doubted = False
        pin.function, pin.pull, pin.edges, pin.bounce = "input", "up", "both", None
        pin.when_changed = self.changed

    def changed(self, ticks: float, level: int) -> None:
        self.down, self.doubted = not level, False
        self._send(Edge(self.name, self._to_ns(ticks), not level))


class Panel:
    def __init__(
        self,
        factory: Factory,
        buttons: Mapping[str, int],
        lamps: Mapping[str, int],
        send: Callable[[Edge | DownFromTheStart], None],
        clock_ns: Callable[[], int] = time.monotonic_ns,
    ) -> None:
        self._factory, self._send, self._clock_ns = factory, send, clock_ns
        self._offset_ns: int | None = None
        self._checked_ns = 0
        self._buttons: list[_Button] = []
        self._lamps: dict[str, Pin] = {}
        bcm = 0
        try:
            for name, bcm in buttons.items():
                self._buttons.append(_Button(name, factory.pin(bcm), send, self._to_ns))
            for name, bcm in lamps.items():
                self._lamps[name] = factory.pin(bcm)
                self._lamps[name].output_with_state(False)
        except Exception as error:  # gpiozero and lgpio share no narrower base.
            self.close()
            raise RefereeError(
                f"{pin_in_words(bcm)} is not free ({error}). "
                "Stop the other referee, or change the pin in the settings."
            ) from error
        # By now the pull-ups have had time to lift the lines.
        for button in self._buttons:
            if not (button.down or button.pin.state):
                button.down = True
                send(DownFromTheStart(button.name, clock_ns()))

    def _to_ns(self, ticks: float) -> int:
        """Ticks are monotonic seconds in practice, but gpiozero does not promise it."""
        stamp_ns = round(ticks * NS_PER_S)
        if self._offset_ns is None:
            behind_ns = self._clock_ns() - stamp_ns
            self._offset_ns = behind_ns if abs(behind_ns) >= NS_PER_S else 0
        return stamp_ns + self._offset_ns

    def check_levels(self) -> None:
        """The kernel may drop or mislabel an edge.

        Left alone, that would hold a button down for good.
        """
        now_ns = self._clock_ns()
        if now_ns - self._checked_ns < CHECK_EVERY_NS:
            return
        self._checked_ns = now_ns
        for button in self._buttons:
            differs = button.down == bool(button.pin.state)
            if differs and button.doubted:
                button.down = not button.down
                self._send(Edge(button.name, now_ns, button.down))
            button.doubted = differs and not button.doubted

    def light(self, lit: frozenset[str]) -> None:
        for name, pin in self._lamps.items():
            pin.state = name in lit

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self.light(frozenset())
        # gpiozero's own close leaves each callback with lgpio. At the next panel's first press it
        # would raise, and so end the thread that serves every button.
        for button in self._buttons:
            with contextlib.suppress(Exception):
                button.pin.when_changed = None
        self._factory.close()
