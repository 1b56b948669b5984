"""What the box keeps on its disk. A disk that refuses is a warning, and never stops play."""

import uuid
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from referee.core.inputs import Input
from referee.core.setup import Setup
from referee.home import Home, board
from referee.home.packs import Shelf
from referee.home.remembered import Calibration, Memory
from referee.home.settings import Settings, Talk
from referee.journal.format import Heading
from referee.runtime.announcer import Announcer
from referee.runtime.card_packs import Packs
from referee.runtime.live_game import LiveGame
from referee.vision.layout import Layout
from referee.wording.phrases import Say

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Storage:
    def __init__(
        self, home: Home, settings: Settings, announcer: Announcer, *, simulated: bool
    ) -> None:
        self.home, self.settings, self.simulated = home, settings, simulated
        self._announcer = announcer
        self._boot = BOOT_ID.read_text().strip() if BOOT_ID.exists() else str(uuid.uuid4())
        self.memory = Memory.load(home.memory, announcer.notice)
        self.packs = Packs(Shelf.of(home), announcer.notice)
        self.party_names: dict[str, str] | None = None
        """By seat, while a party is on."""
        self.keeps_calibration = False
        self.last_game: LiveGame | None = None

    def _on_trouble(self, error: OSError | None) -> None:
        message = (
            f"I cannot save in {self.home.folder} ({error.strerror}), but play can go on. "
            "Free some space, or check the SD card."
            if error
            else None
        )
        self._announcer.warn("disk", message, Say.NOT_SAVING)

    def _save(self, save: Callable[[Path], None], path: Path) -> None:
        try:
            save(path)
        except OSError as error:
            self._on_trouble(error)

    def remember(self) -> None:
        self._save(self.memory.save, self.home.memory)

    @property
    def talk(self) -> Talk:
        return self.memory.talk or self.settings.sound.talk

    @property
    def volume(self) -> float:
        return self.settings.sound.volume if self.memory.volume is None else self.memory.volume

    def set_the_voice(self, talk: Talk, volume: float) -> None:
        self.memory.talk, self.memory.volume = talk, volume
        self._announcer.out.speaker.volume = volume
        self.remember()

    def remember_layout(self, layout: Layout) -> None:
        if layout.places and self.keeps_calibration:
            self._save(Calibration.of(layout).save, self.home.calibration)

    def give_up(self, number: int) -> None:
        """This game is not to be offered again. 0 takes that back."""
        self.memory.put_away = number
        self.remember()

    def unfinished_game(self) -> int | None:
        last = next(iter(self.home.games.summaries(most=1)), None)
        cut_short = last and last.winners is None and last.number != self.memory.put_away
        return last.number if last and cut_short else None

    def new_game(self, setup: Setup) -> LiveGame:
        store, memory, setup = self.home.games, self.memory, self.packs.with_its_cards(setup)
        over_the_cap = (
            "The saved games are over the storage cap. "
            "Delete some from the page, or raise storage_mb."
        )
        has_room = store.make_room(self.settings.storage_mb * 2**20)
        self._announcer.warn("storage", None if has_room else over_the_cap)
        # The last game's journal is not there if the disk refused it.
        number = max([self.last_game.number if self.last_game else 0, *store.numbers()]) + 1
        if memory.put_away >= number:  # That game was deleted, and this one takes its number.
            memory.put_away = 0
        memory.starter = setup.seats[0]
        self.remember()
        typed = self.party_names or memory.names
        names = {seat: name for seat, name in typed.items() if seat in setup.seats and name}
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        heading = Heading(setup, started, self._boot, names, self.simulated, board.knows_the_date())
        self.last_game = LiveGame.new(store, number, heading, self._on_trouble)
        return self.last_game

    def resumed_game(self, number: int, now_ns: int) -> tuple[LiveGame, list[Input]]:
        """Also gives the inputs that must be fed first."""
        store = self.home.games
        saved = store.open_to_carry_on(number)
        if saved.damaged_lines:
            self._announcer.warn(
                "damage",
                f"Game {number} is damaged at line {saved.damaged_lines[0]}. I have kept all the "
                f"rest, and the original as {store.original(number).name}. Check the counts.",
            )
        self.last_game, first = LiveGame.resumed(
            store, number, saved, self._boot, now_ns, self._on_trouble
        )
        return self.last_game, first
