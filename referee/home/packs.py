"""Taught packs, version 1: one file each, with the cards' own pictures and nothing else."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from referee.core.cards import COUNT, MOST_CARDS, PICTURES, Kind, Picture, Rank
from referee.errors import RefereeError, suggestion
from referee.files import replace_file
from referee.home import Home
from referee.notation.house_rules import USUAL
from referee.notation.typed import words_of
from referee.vision.album import Album, Entry
from referee.vision.framing import CROP_SIZE_PX, Image, as_image

LONGEST_NAME = 40
CORRECTED = ".corrected"
"""The name for ordinary cards that an umpire has put right. No taught pack can have it."""


class Card(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    name: Annotated[str, StringConstraints(max_length=255)] = ""
    kind: Kind
    copies: int = Field(default=1, ge=1, le=MOST_CARDS)
    jpeg: bytes
    aspect: float | None = Field(default=None, gt=0)
    """Its width over its length, if that was measured. Every picture is stored at one shape."""

    @classmethod
    def of(cls, crop: Image, kind: Kind, name: str = "", aspect: float | None = None) -> "Card":
        jpeg = cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
        return cls(name=name, kind=kind, jpeg=jpeg, aspect=aspect)


class TaughtCards(BaseModel):
    version: Literal[1] = 1
    name: str
    cards: list[Card] = []

    @property
    def aspect(self) -> float | None:
        """A photo from a slant misjudges one card's, but seldom most."""
        measured = [card.aspect for card in self.cards if card.aspect]
        return median(measured) if measured else None

    @property
    def size(self) -> int:
        return sum(card.copies for card in self.cards)

    @property
    def ranks(self) -> list[Rank]:
        """Empty unless every card has one."""
        kinds = {card.kind for card in self.cards}
        return [rank for rank in COUNT if rank in kinds] if kinds <= set(Rank) else []

    def a_new_kind(self) -> Picture:
        taken = {card.kind for card in self.cards}
        return next(
            kind for n in range(1, len(taken) + 2) if (kind := Picture(f"#{n}")) not in taken
        )

    def album(self) -> Album:
        entries = []
        for card in self.cards:
            crop = cv2.imdecode(np.frombuffer(card.jpeg or b"?", np.uint8), cv2.IMREAD_COLOR)
            if crop is None or crop.shape[1::-1] != CROP_SIZE_PX:
                raise RefereeError(
                    f"A card of the pack '{self.name}' is damaged. Retake it on the Packs page."
                )
            entries.append(Entry(card.name, card.kind, as_image(crop)))
        return Album(entries)


def proper_name(typed: str) -> str:
    """As a house rule would give it."""
    name = " ".join(words_of(typed))
    if not re.fullmatch(rf"\w[\w '-]{{0,{LONGEST_NAME - 1}}}", name):
        raise RefereeError(
            f"Name the pack with 1 to {LONGEST_NAME} letters, digits, spaces, hyphens or apostrophes."
        )
    if name.split()[0] in (PICTURES, USUAL, "off") or name.split()[-1] in ("ms", "s"):
        raise RefereeError(f"'{name}' has a meaning of its own in the rules. Choose another name.")
    return name


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def of(cls, home: Home) -> "Shelf":
        return cls(home.folder / "packs")

    def _path(self, name: str) -> Path:
        return self._folder / f"{name if name == CORRECTED else proper_name(name)}.json"

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("[!.]*.json"))

    def open(self, name: str) -> TaughtCards:
        path = self._path(name)
        if not path.exists():
            mend = suggestion(path.stem, self.names()) if self.names() else "Teach one first."
            raise RefereeError(f"No pack is called '{name}'. {mend}")
        try:
            return TaughtCards.model_validate_json(path.read_bytes()).model_copy(
                update={"name": path.stem}
            )
        except (ValidationError, OSError):
            raise RefereeError(
                f"{path} is damaged, or a newer referee saved it. Upgrade, or delete it."
            ) from None

    def open_or_new(self, name: str) -> TaughtCards:
        path = self._path(name)
        return self.open(name) if path.exists() else TaughtCards(name=path.stem)

    def all_that_open(self) -> Iterable[TaughtCards]:
        for name in self.names():
            with suppress(RefereeError):
                yield self.open(name)

    def save(self, pack: TaughtCards) -> None:
        if pack.size > MOST_CARDS:
            raise RefereeError(
                f"That makes {pack.size} cards, and a pack holds {MOST_CARDS}. Leave some out."
            )
        try:
            replace_file(self._path(pack.name), pack.model_dump_json())
        except OSError as error:
            raise RefereeError(
                f"The pack could not be saved ({error.strerror}). Free some space."
            ) from error

    def rename(self, name: str, new_name: str) -> None:
        pack, new_path = self.open(name), self._path(proper_name(new_name))
        if new_path.exists() and new_path != self._path(name):
            raise RefereeError(
                f"There is already a pack called '{new_path.stem}'. Choose another name."
            )
        self._path(pack.name).replace(new_path)

    def delete(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)
