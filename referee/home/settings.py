"""``settings.toml``, version 1: what the owner sets by hand. The referee never writes to it."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError, suggestion
from referee.files import read_text
from referee.home.pins import BUTTON_PINS, LAMP_PINS
from referee.notation.house_rules import house_rules

KEYWORDS = ("auto", "off", "lan", "loopback", "pi", "quiet", "plain", "lively")
"""Values that may be typed in any case of letters."""
Talk = Literal["quiet", "plain", "lively"]
Pin = Annotated[int, Field(ge=2, le=27)] | Literal["off"]
_Keys = tuple[int | str, ...]
"""The way to a setting: its section, if it has one, and its name."""


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Camera(_Section):
    device: str = "auto"
    height_m: float = Field(default=0.8, ge=0.2, le=3)
    """From the lens to the table. It sets the focus."""
    exposure_ms: float = Field(default=10, ge=0.5, le=30)
    """10 hides the flicker of lamps on 50 Hz mains, and 8.33 on 60 Hz."""
    fps: Annotated[int, Field(ge=10, le=60)] | Literal["auto"] = "auto"
    """The most frames a second. ``auto`` is 60 if this computer keeps up with that, and otherwise 30."""
    width_px: int = Field(default=1536, ge=640, le=2304)
    """Of a Pi camera's pictures. From 0.8 m, this gives a card all the pixels that the reader takes."""


class Sound(_Section):
    microphone: str = "auto"
    channels: tuple[Annotated[int, Field(ge=1, le=32)], ...] = ()
    """Which of the microphone's channels to use, counted from 1. Empty for all."""
    speaker: str = "auto"
    volume: float = Field(default=1, ge=0, le=1)
    talk: Talk = "lively"
    speech_model: str = ""


class Web(_Section):
    listen: Literal["loopback", "lan", "off"] = "loopback"
    port: int = Field(default=8052, ge=0, le=65535)


class Settings(_Section):
    version: Literal[1] = 1
    rules: tuple[str, ...] = ()
    storage_mb: int = Field(default=500, ge=1, le=1_000_000)
    camera: Camera = Camera()
    sound: Sound = Sound()
    web: Web = Web()
    buttons: dict[str, Pin] = {}
    lamps: dict[str, Pin] = {}

    @property
    def button_pins(self) -> dict[str, int]:
        return {
            name: pin for name, pin in (BUTTON_PINS | self.buttons).items() if isinstance(pin, int)
        }

    @property
    def lamp_pins(self) -> dict[str, int]:
        return {name: pin for name, pin in (LAMP_PINS | self.lamps).items() if isinstance(pin, int)}


def _as_toml(text: str) -> str:
    """Mend what an editor or a habit of typing does to a line, without changing what it says."""
    text = re.sub("[“”„«»]", '"', unicodedata.normalize("NFC", text)).replace("\xa0", " ")
    text = re.sub("[‘’]", "'", text)  # noqa: RUF001
    if section := re.fullmatch(r"\s*\[\s*(\w+)\s*\]\s*(#.*)?", text):
        return f"[{section[1].lower()}]"
    setting = re.fullmatch(r"""\s*([\w -]+?)\s*[=:]\s*("[^"]*"|'[^']*'|[^#]*?)\s*(#.*)?""", text)
    if not setting:
        return text
    key, value = re.sub("[ -]", "_", setting[1].lower()), setting[2]
    if re.fullmatch(r"(0|\d+),\d{1,2}|0,\d+", value):
        value = value.replace(",", ".")
    elif value[:1] not in "[{" and not re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", value):
        words = value.strip("\"'")
        words = words.lower() if words.lower() in KEYWORDS else words
        value = '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return f"{key} = {value}"


def _line_of(lines: list[str], keys: _Keys) -> int:
    line = 0
    for key in keys:
        found = (
            n
            for n in range(line, len(lines))
            if re.match(rf"\[?{re.escape(str(key))}(\]| =)", lines[n])
        )
        line = next(found, line)
    return line + 1


def _mistake(error: ValidationError) -> tuple[_Keys, str]:
    problem = error.errors()[0]
    keys = problem["loc"][:2]
    if problem["type"] == "extra_forbidden":
        section: Any = Settings.model_fields[str(keys[0])].annotation if len(keys) > 1 else Settings
        return (
            keys,
            f"'{keys[-1]}' is not a setting. {suggestion(str(keys[-1]), section.model_fields)}",
        )
    if keys == ("version",):
        return keys, "These settings are for a newer referee. Upgrade, or set version = 1."
    if problem["type"] in ("model_type", "dict_type"):
        return keys, f"'{keys[-1]}' is a section. Write [{keys[-1]}], with its settings below."
    cause = (
        problem["msg"]
        .replace("Input should be", "It must be")
        .replace("valid tuple", 'list, like ["jokers 2"]')
    )
    return keys, f"'{problem['input']}' does not fit {'.'.join(map(str, keys))}. {cause}."


def _further_mistakes(settings: Settings) -> tuple[_Keys, str] | None:
    try:
        house_rules(settings.rules, SEAT_COLOURS)
    except RefereeError as error:
        return ("rules",), str(error)
    sections: list[tuple[str, Mapping[str, Pin], Mapping[str, int]]] = [
        ("buttons", settings.buttons, BUTTON_PINS),
        ("lamps", settings.lamps, LAMP_PINS),
    ]
    used = [*settings.button_pins.values(), *settings.lamp_pins.values()]
    for section, chosen, known in sections:
        for name, pin in chosen.items():
            keys = (section, name)
            if name not in known:
                return keys, f"'{name}' is not one of the {section}. {suggestion(name, known)}"
            if isinstance(pin, int) and used.count(pin) > 1:
                return keys, f'GPIO{pin} is used twice. Move the other use, or set it to "off".'
    return None


def load_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    lines = [_as_toml(line) for line in read_text(path).split("\n")]
    try:
        written = tomllib.loads("\n".join(lines))
        if isinstance(written.get("rules"), str):
            written["rules"] = re.split(r";|,\s+", written["rules"]) if written["rules"] else []
        settings = Settings.model_validate(written)
        mistake = _further_mistakes(settings)
    except ValidationError as error:
        mistake = _mistake(error)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")
        line = re.match(r"line \d+", where)
        raise RefereeError(
            f"{path}, {line[0] if line else 'last line'}: {cause}. "
            "Write each setting once, as name = value."
        ) from None
    if mistake:
        raise RefereeError(f"{path}, line {_line_of(lines, mistake[0])}: {mistake[1]}")
    return settings
