"""What every phase of an evening has to hand: the outputs, the senses' health and the box's memory."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from referee.announce.lamps import LampCues
from referee.announce.phrases import Say
from referee.core.inputs import Input, Sense
from referee.core.setup import Setup
from referee.core.words import SEAT_COLOURS
from referee.hearing.sound import Block
from referee.home import Home
from referee.home.remembered import Calibration, Memory
from referee.home.settings import Settings
from referee.runtime.buttons import Debouncer
from referee.runtime.ears import Ears, Placed, Sound
from referee.runtime.eyes import Eyes, Sight, View
from referee.runtime.ports import Outputs
from referee.runtime.recorder import Recorder
from referee.vision.layout import Frame

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def boot_id() -> str:
    return BOOT_ID.read_text().strip() if BOOT_ID.exists() else str(uuid.uuid4())


@dataclass
class Kit:
    home: Home
    settings: Settings
    out: Outputs
    eyes: Eyes | None = None
    ears: Ears | None = None
    recorder: Recorder | None = None
    rng: Random = field(default_factory=Random)
    simulated: bool = False
    keeps_calibration: bool = False
    gives_cues: bool = True
    """False when a recording supplies the slap-off cues."""
    memory: Memory = field(default_factory=Memory)
    now_ns: int = 0
    seats: list[str] = field(default_factory=list)
    """Who has joined."""
    trouble: dict[Sense, str] = field(default_factory=dict)
    warnings: dict[str, str] = field(default_factory=dict)
    view: View | None = None
    lamps: LampCues = field(default_factory=LampCues)
    debouncer: Debouncer = field(default_factory=Debouncer)
    boot: str = field(default_factory=boot_id)
    prompt: str = ""
    """The last thing said, for the page."""
    last_game: int = 0

    def say(self, *phrases: str, at_once: bool = False) -> None:
        self.prompt = " ".join(phrases)
        if phrases:
            self.out.speaker.say(phrases, at_once=at_once)

    def warn(self, about: str, message: str | None, *phrases: str) -> None:
        """Say a warning once, and show it until it is cleared with None."""
        if message is None:
            self.warnings.pop(about, None)
        elif self.warnings.get(about) != message:
            self.warnings[about] = message
            self.out.on_notice(message)
            if phrases:
                self.say(*phrases)

    def disk_trouble(self, error: OSError | None) -> None:
        message = (
            f"I cannot save in {self.home.folder} ({error.strerror}), but play can go on. "
            "Free some space, or check the SD card."
            if error
            else None
        )
        self.warn("disk", message, Say.NOT_SAVING)

    def _save(self, save: Callable[[Path], None], path: Path) -> None:
        try:
            save(path)
        except OSError as error:
            self.disk_trouble(error)

    def remember(self) -> None:
        self._save(self.memory.save, self.home.memory)

    def remember_layout(self, view: View) -> None:
        if view.layout.places and self.keeps_calibration:
            self._save(Calibration.of(view.layout).save, self.home.calibration)

    def seats_in_turn(self) -> tuple[str, ...]:
        """The starting seat moves on each game."""
        last = (
            SEAT_COLOURS.index(self.memory.starter) if self.memory.starter in SEAT_COLOURS else -1
        )
        return tuple(
            sorted(
                self.seats,
                key=lambda seat: (SEAT_COLOURS.index(seat) - last - 1) % len(SEAT_COLOURS),
            )
        )

    def next_setup(self, seats: Sequence[str] = ()) -> Setup:
        return self.memory.last.setup(tuple(seats) or self.seats_in_turn(), self.settings.rules)

    def see(self, frame: Frame) -> list[Sight]:
        """Runs on the camera's thread."""
        if self.recorder:
            self.recorder.frame(frame)
        return self.eyes.see(frame) if self.eyes else []

    def hear(self, block: Block) -> list[Sound]:
        """Runs on the microphone's thread."""
        sounds = self.ears.hear(block) if self.ears else []
        if self.recorder:
            self.recorder.block(block)
            self.recorder.shouts |= {
                sound.seat: sound.shout for sound in sounds if isinstance(sound, Placed)
            }
        return sounds

    def works(self, sense: Sense) -> bool:
        return sense not in self.trouble


class Phase:
    """One part of an evening. A handler returns the next phase, or None to stay."""

    name = ""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> "Phase | None":
        return None

    def on_hold(self, seat: str) -> "Phase | None":
        return None

    def on_umpire_tap(self) -> "Phase | None":
        return None

    def on_umpire_double_tap(self) -> "Phase | None":
        return None

    def on_umpire_hold(self) -> "Phase | None":
        return None

    def on_input(self, item: Input) -> "Phase | None":
        return None

    def on_learnt(self, seat: str) -> "Phase | None":
        """The microphones have learnt where a seat is."""
        return None

    def on_tick(self) -> "Phase | None":
        return None

    def leave(self) -> None:
        pass
