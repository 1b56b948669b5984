"""What the referee keeps between evenings, and where."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from referee.journal.store import Store


@dataclass(frozen=True)
class Home:
    folder: Path
    within: "Home | None" = None

    @classmethod
    def find(cls) -> "Home":
        return cls(
            Path(
                os.environ.get("REFEREE_HOME")
                or platformdirs.user_data_dir("snap-referee", appauthor=False)
            ).expanduser()
        )

    @property
    def settings(self) -> Path:
        return self.folder / "settings.toml"

    @property
    def memory(self) -> Path:
        return self.folder / "table.json"

    @property
    def devices(self) -> Path:
        return self.folder / "devices.json"

    @property
    def log(self) -> Path:
        return self.folder / "referee.log"

    @property
    def calibration(self) -> Path:
        return self.folder / "calibration.json"

    @property
    def speech_model(self) -> Path:
        return (self.within or self).folder / "speech-model"

    @property
    def for_demos(self) -> "Home":
        """Simulated games never mix with real ones."""
        return Home(self.folder / "demo", self)

    @property
    def recordings(self) -> Path:
        return self.folder / "recordings"

    @property
    def games(self) -> Store:
        return Store(self.folder / "games")
