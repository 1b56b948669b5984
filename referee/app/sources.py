"""Where the pictures, the sound and the presses come from, as the command line names them."""

from dataclasses import dataclass, replace
from pathlib import Path

from referee.core.setup import Setup
from referee.errors import RefereeError
from referee.files import read_text
from referee.notation.script import Script, parse_script

OFF, AUTO, KEYS, GPIO = "off", "auto", "keys", "gpio"
LIVE_BUTTONS = (None, AUTO, OFF, KEYS, GPIO)
SOUND_FILES = (".wav", ".flac", ".ogg", ".oga", ".aiff", ".mp3")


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
