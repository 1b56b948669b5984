"""Makes a box from its settings, and gives it eyes, ears, a voice and a page."""

import gc
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import cv2

from referee.app.sources import OFF
from referee.core.inputs import Sense
from referee.devices import system
from referee.devices.speaker import Loudspeaker
from referee.errors import RefereeError
from referee.hearing import model
from referee.hearing.model import Download
from referee.home import Home
from referee.home.chosen_devices import ChosenDevices
from referee.home.remembered import Calibration
from referee.home.settings import Settings, load_settings
from referee.runtime.box import Box, LoopTask
from referee.runtime.ears import Ears
from referee.runtime.eyes import Eyes
from referee.runtime.loop import Inbox
from referee.runtime.ports import Outputs, SenseStatus
from referee.vision.recogniser import Recogniser

if TYPE_CHECKING:
    from referee.web.display import Display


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
def table_display(
    box: Box, inbox: Inbox, port: int | None, keys: set[str] | None = None
) -> Iterator["Display"]:
    """Serves the page. ``keys`` is the set of seats played from browsers."""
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
