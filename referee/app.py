"""The one place where settings, devices, the box and the page are wired together."""

import gc
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event as Flag
from typing import Any
from urllib.parse import urlsplit

import cv2

from referee.core.inputs import Press, Sense
from referee.core.setup import Setup
from referee.devices import camera, microphone, system
from referee.devices.panel import Panel, pi_factory
from referee.devices.speaker import Loudspeaker
from referee.errors import RefereeError
from referee.files import read_text
from referee.hearing import model
from referee.hearing.model import Download
from referee.hearing.roll_call import saved_shouts
from referee.hearing.sound import open_recording, read_blocks
from referee.home import Home, log_file
from referee.home.chosen_devices import ChosenDevices
from referee.home.remembered import Calibration
from referee.home.settings import Settings, load_settings
from referee.notation.script import Script, parse_script
from referee.runtime import playback
from referee.runtime.box import Box, LoopTask
from referee.runtime.ears import Ears
from referee.runtime.eyes import Eyes
from referee.runtime.loop import Inbox, run_live
from referee.runtime.phases.phase import GetReady
from referee.runtime.ports import Outputs, SenseStatus
from referee.runtime.recorder import Recorder
from referee.runtime.supervisor import Supervisor
from referee.vision.recogniser import Recogniser
from referee.vision.watch import has_time_for_a_fast_camera
from referee.wording.grammar import names
from referee.wording.phrases import Say

OFF, AUTO, KEYS, GPIO = "off", "auto", "keys", "gpio"
LIVE_BUTTONS = (None, AUTO, OFF, KEYS, GPIO)
SOUND_FILES = (".wav", ".flac", ".ogg", ".oga", ".aiff", ".mp3")


def new_box(home: Home, out: Outputs, *, simulated: bool = False, must_start: bool = False) -> Box:
    """One that ``must_start`` may have no screen to show an error on, so bad settings only warn."""
    cv2.setNumThreads(1)
    if simulated:
        return Box(home.for_demos, Settings(), out, time.monotonic_ns(), simulated=True)
    settings, mistake = Settings(), None
    try:
        settings = load_settings(home.settings)
    except RefereeError as error:
        if not must_start:
            raise
        mistake = f"{error} Until then, I am using the usual settings."
    settings = ChosenDevices.load(home.devices, out.on_notice).over(settings)
    box = Box(home, settings, out, time.monotonic_ns(), simulated=False)
    box.announcer.warn("settings", mistake)
    return box


def give_eyes(box: Box, calibration: Path | None) -> None:
    remembered = (
        Calibration.load(calibration, box.announcer.out.on_notice).layout if calibration else None
    )
    box.senses.eyes = Eyes(Recogniser(), remembered)
    gc.freeze()  # Or a full collection walks every library's objects, and takes frames on a Pi.


def go_without(box: Box, sense: Sense, why: str) -> None:
    box.handle(SenseStatus(sense, why), box.clock.now_ns)


def give_ears(box: Box, download: Download | None) -> None:
    try:
        box.senses.ears = Ears(
            model.find(
                box.storage.settings.sound.speech_model, box.storage.home.speech_model, download
            )
        )
    except RefereeError as error:
        go_without(box, Sense.MICROPHONE, f"Playing without voice. {error}")


def give_voice(box: Box, inbox: Inbox, closing_down: ExitStack) -> None:
    sound = box.storage.settings.sound
    if sound.speaker != OFF:
        speaker = Loudspeaker(
            sound.speaker,
            box.storage.volume,
            lambda why: inbox.send(LoopTask(lambda b: b.announcer.warn("speaker", why))),
        )
        box.announcer.out.speaker = speaker
        closing_down.callback(speaker.finish, 2)


@contextmanager
def table_display(box: Box, inbox: Inbox, port: int | None, keys: Any = None) -> Iterator[Any]:
    """Serves the page, and yields the display.

    ``keys`` is the set of seats played from browsers.
    """
    from referee.web.server import serve

    web = box.storage.settings.web
    with serve(
        box,
        inbox.send,
        lan=web.listen == "lan",
        port=web.port if port is None else port,
        key_seats=keys,
    ) as display:
        box.announcer.out.on_notice(f"The table display is at {display.address}")
        port = urlsplit(display.address).port or 0
        system.tell_the_screen(port)
        for number in system.own_addresses() if web.listen == "lan" else ():
            box.announcer.out.on_notice(f"If a phone cannot find that, try http://{number}:{port}/")
        yield display


@dataclass(frozen=True)
class Sources:
    """Each is a device, a recording or ``off``. None leaves it to the settings."""

    camera: str | None = None
    microphone: str | None = None
    buttons: str | None = None

    @property
    def video(self) -> Path | None:
        name = self.camera or AUTO
        is_device = name in (AUTO, OFF, "pi") or name.isdecimal() or name.startswith("/dev/")
        return None if is_device else Path(name)

    @property
    def sound(self) -> Path | None:
        name = self.microphone or AUTO
        return Path(name) if name.lower().endswith(SOUND_FILES) or Path(name).is_file() else None

    @property
    def are_live(self) -> bool:
        return not (self.video or self.sound) and self.buttons in LIVE_BUTTONS

    def logged_setup(self) -> Setup | None:
        log = self.press_log()
        return replace(log.setup, watched=True) if log else None

    def press_log(self) -> Script | None:
        if self.buttons is None or self.buttons in LIVE_BUTTONS:
            return None
        if not Path(self.buttons).exists():
            raise RefereeError(
                f"{self.buttons}: No such file. For --buttons, give a press log, "
                f"or one of {AUTO}, {GPIO}, {KEYS} and {OFF}."
            )
        return parse_script(read_text(Path(self.buttons)), self.buttons)


def _check_seats(log: Script, setup: Setup) -> None:
    pressed = {item.seat for item in log.inputs if isinstance(item, Press)}
    if missing := sorted(pressed - set(setup.seats)):
        raise RefereeError(
            f"The press log has presses by {names(missing)}, but --players does not. "
            "Add them, or leave out --players."
        )


@dataclass
class Evening:
    """``referee play``: real devices, recordings, or a mixture."""

    box: Box
    sources: Sources
    download: Download | None = None
    inbox: Inbox = field(default_factory=Inbox)
    stop: Flag = field(default_factory=Flag)
    _starts_again: bool = field(default=False, init=False)

    def _on_glare(self, too_bright: bool) -> None:
        message = camera.GLARE if too_bright else None
        self.inbox.send(LoopTask(lambda box: box.announcer.warn("glare", message, Say.TOO_BRIGHT)))

    def _must_open(self, capture: Callable[[], Generator[Any, None, None]]) -> None:
        """A device that was asked for by name on the command line has to be there."""
        with closing(capture()) as stream:
            next(stream, None)

    def _camera(self) -> Callable[[], camera.Frames] | None:
        storage, video = self.box.storage, self.sources.video
        device = self.sources.camera or storage.settings.camera.device
        if device == OFF:
            go_without(
                self.box,
                Sense.CAMERA,
                "The camera is off, so you say what matches, and I keep the order and the score.",
            )
            return None
        settings = storage.settings.camera
        if not video and settings.fps == AUTO and has_time_for_a_fast_camera(Recogniser()):
            settings = settings.model_copy(update={"fps": camera.FAST_FPS})
        capture = (
            (lambda: camera.video_frames(video))
            if video
            else lambda: camera.live_frames(device, settings, self._on_glare)
        )
        if self.sources.camera not in (None, AUTO):
            self._must_open(capture)
        give_eyes(self.box, video.with_suffix(".places") if video else storage.home.calibration)
        storage.keeps_calibration = video is None
        return capture

    def _microphone(self) -> Callable[[], Generator[Any, None, None]] | None:
        settings, sound = self.box.storage.settings.sound, self.sources.sound
        device = self.sources.microphone or settings.microphone
        if device == OFF:
            go_without(self.box, Sense.MICROPHONE, "The microphone is off, so I hear no calls.")
            return None
        capture = (
            (lambda: read_blocks(sound))
            if sound
            else lambda: microphone.live_blocks(device, settings.channels)
        )
        if self.sources.microphone not in (None, AUTO):
            self._must_open(capture)
        give_ears(self.box, self.download)
        if sound and self.box.senses.ears:
            with open_recording(sound) as recording:
                channels = recording.channels
            self.box.senses.listening = self.box.senses.ears.recall(
                channels, saved_shouts(sound.parent, channels)
            )
        return capture if self.box.senses.ears else None

    def _panel(self, closing_down: ExitStack) -> Panel | None:
        settings = self.box.storage.settings
        try:
            panel = Panel(pi_factory(), settings.button_pins, settings.lamp_pins, self.inbox.send)
        except RefereeError as error:
            if self.sources.buttons == GPIO:
                raise
            self.box.announcer.warn(
                "buttons", f"{error} Meanwhile, keys on the page are the buttons."
            )
            return None
        closing_down.callback(panel.close)
        self.box.announcer.out.light = panel.light
        return panel

    def play(
        self, setup: Setup | None, *, port: int | None = None, record_into: Path | None = None
    ) -> None:
        self._play(setup, port, record_into)
        if self._starts_again:
            system.start_again()

    def _keep_a_log(self, closing_down: ExitStack) -> None:
        add = closing_down.enter_context(log_file.kept_in(self.box.storage.home.log))
        out, show = self.box.announcer.out, self.box.announcer.out.on_notice

        def show_and_add(message: str) -> None:
            show(message)
            add(message)

        out.on_notice = show_and_add
        for line in ("The referee has started.", *self.box.announcer.warnings.values()):
            add(line)

    def _play(self, setup: Setup | None, port: int | None, record_into: Path | None) -> None:
        box, log = self.box, self.sources.press_log()
        with system.only_copy(box.storage.home.folder), ExitStack() as closing_down:
            if self.sources.are_live:
                self._keep_a_log(closing_down)
            frames, blocks = self._camera(), self._microphone()
            recordings = [
                self.sources.video or not frames,
                self.sources.sound or not blocks,
                log or self.sources.buttons == OFF,
            ]
            recorded = not self.sources.are_live
            if recorded and setup is None:
                raise RefereeError(
                    "A recording does not say who played. "
                    "Add --game and --players, or give the press log."
                )
            if setup and log:
                _check_seats(log, setup)
            box.phases.gives_cues = log is None
            if record_into:
                box.senses.recorder = Recorder(record_into, box.announcer.out.on_notice, live=True)
            if setup and recorded and all(recordings):
                playback.play_back(
                    box,
                    setup,
                    frames() if frames else (),
                    blocks() if blocks else (),
                    log.inputs if log else (),
                )
                return
            chores = self._open_the_box(port, closing_down, has_log=log is not None)
            box.clock.now_ns = start_ns = time.monotonic_ns()
            senses: list[Supervisor[Any]] = [
                Supervisor(
                    sense,
                    playback.paced(capture, start_ns) if recording else capture,
                    digest,
                    self.inbox.send,
                )
                for sense, capture, recording, digest in (
                    (Sense.CAMERA, frames, self.sources.video, box.senses.see),
                    (Sense.MICROPHONE, blocks, self.sources.sound, box.senses.hear),
                )
                if capture
            ]
            if log:
                chores.append(
                    playback.LoggedPresses(log.inputs, start_ns, self.inbox.send).send_those_due
                )
            if setup and recorded:
                playback.start(box, setup)
            elif setup:
                box.go(GetReady(setup))
            else:
                box.wake()
            run_live(box, self.inbox, senses, self.stop, chores)

    def _open_the_box(
        self, port: int | None, closing_down: ExitStack, *, has_log: bool
    ) -> list[Callable[[], None]]:
        """Start the speaker, the buttons and the page. Gives the chores that keep them going."""
        box, buttons = self.box, self.sources.buttons
        give_voice(box, self.inbox, closing_down)
        if "settings" in box.announcer.warnings:
            box.announcer.say(Say.BAD_SETTINGS)
        panel = self._panel(closing_down) if buttons in (None, AUTO, GPIO) else None
        chores = [system.Watchdog().feed, *([panel.check_levels] if panel else [])]
        if box.storage.settings.web.listen != OFF or port is not None:
            keys = None if panel or has_log or buttons == OFF else set[str]()
            display = closing_down.enter_context(table_display(box, self.inbox, port, keys))
            chores.append(display.refresh)
        box.announcer.out.shut_down = self._shut_down
        box.announcer.out.start_again = self._start_again
        return chores

    def _start_again(self) -> None:
        self._starts_again = True
        self.stop.set()

    def _shut_down(self) -> None:
        system.ask_to_power_off()
        self.stop.set()
