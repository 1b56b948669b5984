"""``referee doctor``: each check returns what it found, or raises an error that names the mend."""

import logging
import os
import platform
import queue
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from referee.announce.clips import spoken
from referee.core.units import NS_PER_S, in_ms
from referee.core.words import SEAT_COLOURS
from referee.devices import camera, loudness, microphone, panel, portaudio, speaker, system
from referee.errors import RefereeError
from referee.hearing import model
from referee.home import Home, board
from referee.home.chosen_devices import ChosenDevices
from referee.home.pins import UMPIRE, pin_in_words
from referee.home.settings import Settings, load_settings
from referee.runtime.buttons import Debouncer, Touch
from referee.runtime.ports import DownFromTheStart, Edge
from referee.vision import mat
from referee.vision.layout import Layout
from referee.vision.recogniser import Recogniser
from referee.wording.phrases import Say

SENSORS = Path("/sys/class/hwmon")
GROUPS = ("gpio", "video", "audio")
LEAST_FREE_MB = 200
SLOWEST_FPS = 20
BUTTON_WAIT_S = 10.0
QUIET_BLOCKS = 25
SWITCHED_OFF = "Switched off, in the settings or on the Set-up page."
IN_USE = (
    "The referee is running, so its devices were not tried. "
    "Stop it with 'sudo systemctl stop snap-referee' to try them."
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str

    def __str__(self) -> str:
        return f"{'ok  ' if self.ok else 'FAIL'}  {self.check:<16} {self.detail}"


def _chosen(home: Home) -> ChosenDevices:
    return ChosenDevices.load(home.devices, log.warning)


def _settings(home: Home) -> str:
    load_settings(home.settings)
    state = "sound" if home.settings.exists() else "absent, so the defaults hold"
    chosen = ", ".join(_chosen(home).made)
    return f"{home.settings} is {state}." + f" The Set-up page has chosen: {chosen}." * bool(chosen)


def _system() -> str:
    if sys.maxsize < 2**32:
        raise RefereeError("This is a 32-bit system. Write 64-bit Raspberry Pi OS to the card.")
    return (
        f"64-bit {platform.system()} {platform.release()}, Python "
        f"{platform.python_version()}, {board.pi_model() or 'not a Raspberry Pi'}."
    )


def _groups() -> str:
    if not board.pi_model() or os.geteuid() == 0:
        return "No group is needed here."
    import grp

    mine = {group.gr_name for group in grp.getgrall() if group.gr_gid in os.getgroups()}
    if missing := ",".join(group for group in GROUPS if group not in mine):
        raise RefereeError(
            f"You are not in {missing}. Run 'sudo usermod -aG {missing} $USER', and log in again."
        )
    return f"In {', '.join(GROUPS)}."


def _clock() -> str:
    step_ms = 1000 * time.get_clock_info("monotonic").resolution
    if step_ms > 1:
        raise RefereeError(
            f"The clock moves in steps of {step_ms:.0f} ms, too coarse for close races. "
            "Use Linux, or Python 3.13."
        )
    return f"The monotonic clock moves in steps of {step_ms:.6f} ms."


def _lateness(at_ns: int) -> str:
    late_ns = time.monotonic_ns() - at_ns
    if abs(late_ns) >= NS_PER_S:
        raise RefereeError(
            f"Its stamps are {late_ns / NS_PER_S:.1f} s from the clock. "
            "Close other programs, and try again."
        )
    return f"stamps {in_ms(late_ns):.0f} ms behind the clock"


def _camera(settings: Settings) -> str:
    if settings.camera.device == "off":
        return SWITCHED_OFF
    glares = [False]
    with closing(
        camera.live_frames(settings.camera.device, settings.camera, glares.append)
    ) as frames:
        first = next(islice(frames, 10, None))
        last = next(islice(frames, 19, None))
        lateness = _lateness(last.at_ns)
    fps, size_px = (
        20 * NS_PER_S / (last.at_ns - first.at_ns),
        (last.pixels.shape[1], last.pixels.shape[0]),
    )
    to_frame = mat.find_mat(last.pixels)
    layout = Layout(size_px, {}) if to_frame is None else Layout.of_mat(to_frame, size_px)
    if faults := layout.faults(last.pixels):
        raise RefereeError(faults[0].value)
    if unseen := layout.out_of_view(layout.places):
        raise RefereeError(
            f"The camera misses {', '.join(unseen)}. Move the mat, or raise the camera."
        )
    if glares[-1]:
        raise RefereeError(camera.GLARE)
    if fps < SLOWEST_FPS:
        raise RefereeError(
            f"Only {fps:.0f} frames a second are arriving. Add light, or use another USB port."
        )
    return (
        f"{size_px[0]}x{size_px[1]} at {fps:.0f} frames a second, {lateness}, "
        f"{'mat found' if layout.on_mat else 'no mat in view'}."
    )


def _microphone(settings: Settings) -> str:
    if settings.sound.microphone == "off":
        return SWITCHED_OFF
    with closing(
        microphone.live_blocks(settings.sound.microphone, settings.sound.channels)
    ) as stream:
        blocks = list(islice(stream, 40))
        lateness = _lateness(blocks[-1].end_ns)
    if (level_db := max(block.level_db for block in blocks)) < -90:
        raise RefereeError("The microphone gives only silence. Unmute it with 'alsamixer'.")
    return f"{blocks[0].samples.shape[1]} channels, peak {level_db:.0f} dB, {lateness}."


def _say_play_on(opened: portaudio.Opened) -> tuple[int, int]:
    """Gives the times between which it was said."""
    speaker.write_silence(opened, speaker.WAKING_S)
    from_ns = time.monotonic_ns()
    speaker.write(opened, spoken([Say.PLAY_ON], opened.rate_hz))
    opened.stream.stop()
    return from_ns, time.monotonic_ns()


def _speaker(settings: Settings, *, can_hear: bool) -> str:
    sound = settings.sound
    if sound.speaker == "off":
        return SWITCHED_OFF
    if not can_hear:
        with speaker.open_speaker(sound.speaker) as opened:
            _say_play_on(opened)
        return f"'{opened.name}' was sent the words \"Play on\". Did you hear them?"
    with (
        closing(microphone.live_blocks(sound.microphone, sound.channels)) as hearing,
        speaker.open_speaker(sound.speaker) as opened,
        ThreadPoolExecutor(1) as voice,
    ):
        blocks = list(islice(hearing, QUIET_BLOCKS))
        saying = voice.submit(_say_play_on, opened)
        while not saying.done():
            blocks.append(next(hearing))
        blocks += islice(hearing, QUIET_BLOCKS)
    if not loudness.rose(blocks, *saying.result()):
        raise RefereeError(
            f"I said \"Play on\" through '{opened.name}', and did not hear it. Turn it up, or choose "
            "another speaker on the Set-up page. If you heard it, all is well: a speakerphone "
            "hides its own voice."
        )
    return f"'{opened.name}' said \"Play on\", and the microphone heard it."


def _speech_model(home: Home, settings: Settings) -> str:
    model.find(settings.sound.speech_model, home.speech_model, None)
    return "Vosk loads it."


def _card_model() -> str:
    Recogniser()
    return "The networks load."


def _disk(home: Home) -> str:
    try:
        home.folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home.folder).close()
    except OSError as error:
        raise RefereeError(
            f"I cannot write in {home.folder} ({error.strerror}). "
            "Check its owner, or set REFEREE_HOME."
        ) from error
    if (free_mb := shutil.disk_usage(home.folder).free // 2**20) < LEAST_FREE_MB:
        raise RefereeError(
            f"Only {free_mb} MB is free. Delete old recordings in {home.recordings}."
        )
    return f"{free_mb} MB is free in {home.folder}."


def _power() -> str:
    """The Pi's firmware reports a sagging supply through a sensor called rpi_volt."""
    for alarm in SENSORS.glob("*/in0_lcrit_alarm"):
        if (alarm.parent / "name").read_text().strip() == "rpi_volt":
            if alarm.read_text().strip() != "0":
                raise RefereeError(
                    "The supply voltage is too low. "
                    "Use the official power supply and its own cable."
                )
            return "No under-voltage."
    return "There is no voltage sensor here."


def _gpio() -> str:
    number, label = panel.header_chip()
    return f"gpiochip{number} is {label}."


def _buttons(settings: Settings) -> str:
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
                return f"Pressed on {pin}, {_lateness(gesture.at_ns)}."
    lamp = (
        f" If the lamp was dark, check {pin_in_words(settings.lamp_pins[name])}."
        if name in settings.lamp_pins
        else ""
    )
    raise RefereeError(f"No press came. Check the wires to {pin} and to ground.{lamp}")


def _found(check: str, test: Callable[[], str]) -> Finding:
    try:
        return Finding(check, True, test())
    except RefereeError as error:
        return Finding(check, False, str(error))
    except Exception as error:  # noqa: BLE001 - a driver's own failure is just what is being looked for
        return Finding(
            check, False, f"It failed with {error!r}. Check its cable, and run the installer again."
        )


def beside_a_running_box(home: Home) -> Iterator[Finding]:
    """The checks that open no device and load no model."""
    checks: dict[str, Callable[[], str]] = {
        "settings": partial(_settings, home),
        "system": _system,
        "groups": _groups,
        "clock": _clock,
        "power": _power,
        "disk": partial(_disk, home),
    }
    for check, test in checks.items():
        yield _found(check, test)


def _by_hand(
    settings: Settings, seats: Collection[str], ask: Callable[[str], None]
) -> Iterator[Finding]:
    edges: queue.Queue[Edge | DownFromTheStart] = queue.Queue()
    with closing(
        panel.Panel(panel.pi_factory(), settings.button_pins, settings.lamp_pins, edges.put)
    ) as buttons:
        for name in (name for name in settings.button_pins if name in (*seats, UMPIRE)):
            yield _found(
                f"{name} button", partial(try_a_button, name, settings, buttons, edges, ask)
            )
            time.sleep(0.5)
            while not edges.empty():
                edges.get()


def checkup(
    home: Home, ask: Callable[[str], None] | None, seats: Collection[str] = SEAT_COLOURS
) -> Iterator[Finding]:
    """``ask`` shows an instruction. Without it, nothing needs a hand."""
    yield from beside_a_running_box(home)
    settings = Settings()
    with suppress(RefereeError):
        settings = load_settings(home.settings)
    settings = _chosen(home).over(settings)
    yield _found("card model", _card_model)
    yield _found("speech model", partial(_speech_model, home, settings))
    yield _found("camera", partial(_camera, settings))
    yield (heard := _found("microphone", partial(_microphone, settings)))
    can_hear = heard.ok and settings.sound.microphone != "off"
    yield _found("speaker", partial(_speaker, settings, can_hear=can_hear))
    yield _found("gpio", _gpio)
    yield (buttons := _found("buttons", partial(_buttons, settings)))
    if ask and buttons.ok:
        yield from _by_hand(settings, seats, ask)


def unattended(home: Home) -> Iterator[Finding]:
    """As much as can be checked with nobody to press buttons, even if a referee is running."""
    with ExitStack() as held:
        try:
            held.enter_context(system.only_copy(home.folder))
        except system.AlreadyRunningError:
            yield from beside_a_running_box(home)
            yield Finding("devices", True, IN_USE)
        else:
            yield from checkup(home, None)
