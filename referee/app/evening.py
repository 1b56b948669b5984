"""``referee play``: runs a box on real devices, recordings, or a mixture."""

import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event as Flag
from typing import Any

from referee.app.sources import AUTO, GPIO, OFF, Sources
from referee.app.wiring import give_ears, give_eyes, give_voice, go_without, table_display
from referee.core.inputs import Press, Sense
from referee.core.setup import Setup
from referee.devices import camera, microphone, system
from referee.devices.panel import Panel, pi_factory
from referee.errors import RefereeError
from referee.hearing.model import Download
from referee.hearing.roll_call import saved_shouts
from referee.hearing.sound import open_recording, read_blocks
from referee.home import board, log_file
from referee.notation.script import Script
from referee.runtime import playback
from referee.runtime.backlog import with_a_backlog
from referee.runtime.box import Box, LoopTask
from referee.runtime.loop import Inbox, run_live
from referee.runtime.phases.phase import GetReady
from referee.runtime.recorder import Recorder
from referee.runtime.supervisor import Supervisor
from referee.vision.recogniser import Recogniser
from referee.vision.watch import has_time_for_a_fast_camera
from referee.wording.grammar import names
from referee.wording.phrases import Say

Capture = Callable[[], Generator[Any, None, None]]


def _must_open(capture: Capture) -> None:
    """A device that was asked for by name on the command line has to be there."""
    with closing(capture()) as stream:
        next(stream, None)


def _check_seats(log: Script, setup: Setup) -> None:
    pressed = {item.seat for item in log.inputs if isinstance(item, Press)}
    if missing := sorted(pressed - set(setup.seats)):
        raise RefereeError(
            f"The press log has presses by {names(missing)}, but --players does not. "
            "Add them, or leave out --players."
        )


@dataclass
class Evening:
    box: Box
    sources: Sources
    download: Download | None = None
    inbox: Inbox = field(default_factory=Inbox)
    stop: Flag = field(default_factory=Flag)
    _starts_again: bool = field(default=False, init=False)

    def _on_glare(self, too_bright: bool) -> None:
        message = camera.GLARE if too_bright else None
        self.inbox.send(LoopTask(lambda box: box.announcer.warn("glare", message, Say.TOO_BRIGHT)))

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
            _must_open(capture)
        give_eyes(self.box, video.with_suffix(".places") if video else storage.home.calibration)
        storage.keeps_calibration = video is None
        return capture

    def _microphone(self) -> Capture | None:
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
            _must_open(capture)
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
            if board.pi_model():
                self.box.announcer.warn(
                    "buttons", f"{error} Meanwhile, keys on the page are the buttons."
                )
            else:  # A laptop is not meant to have pins.
                self.box.announcer.notice("Keys on the page are the buttons.")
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
            nothing_is_live = (
                (self.sources.video or not frames)
                and (self.sources.sound or not blocks)
                and (log or self.sources.buttons == OFF)
            )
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
            if setup and recorded and nothing_is_live:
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
            senses = self._supervised(frames, blocks, start_ns)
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

    def _supervised(
        self, frames: Capture | None, blocks: Capture | None, start_ns: int
    ) -> list[Supervisor[Any]]:
        senses, send = self.box.senses, self.inbox.send
        supervisors: list[Supervisor[Any]] = []
        if frames:
            frames = playback.paced(frames, start_ns) if self.sources.video else frames
            supervisors.append(Supervisor(Sense.CAMERA, with_a_backlog(frames), senses.see, send))
        if blocks:
            blocks = playback.paced(blocks, start_ns) if self.sources.sound else blocks
            supervisors.append(Supervisor(Sense.MICROPHONE, blocks, senses.hear, send))
        return supervisors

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
