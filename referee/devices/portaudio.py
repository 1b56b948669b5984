"""Chooses sound devices by name, and shares PortAudio between the microphone and the speaker.

PortAudio lists the devices once, and can list them again only while no stream is open. So each
stream's owner watches the kernel's list of cards and lets go when that changes, and whoever opens
next waits for the other and then starts PortAudio again.
"""

import atexit
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Condition
from typing import Any, Literal

from referee.errors import RefereeError
from referee.hearing.directions import FEWEST_IN_AN_ARRAY

Way = Literal["input", "output"]
Device = dict[str, Any]
CARDS = Path("/proc/asound/cards")
OTHER_RATES_HZ = (48_000, 16_000, 44_100, 32_000, 24_000, 22_050, 96_000, 8_000)
INVALID_SAMPLE_RATE = -9997
LETTING_GO_S = 3.0
SETTLING_S = 0.5
"""A new card is in the kernel's list a moment before udev lets anyone open it."""
_THING = {"input": "microphone", "output": "speaker"}


def sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise RefereeError(
            "Sound needs PortAudio. Run 'sudo apt install libportaudio2'."
        ) from error
    return sounddevice


def cards() -> str | None:
    """None on a system that keeps no such list."""
    try:
        return CARDS.read_text(errors="replace")
    except OSError:
        return None


@dataclass(frozen=True)
class Opened:
    stream: Any
    name: str
    channels: int
    rate_hz: int
    cards_then: str | None

    @property
    def cards_have_changed(self) -> bool:
        return cards() != self.cards_then


class _Library:
    """What is true of PortAudio as a whole. Hold ``changed`` to use any of it."""

    def __init__(self) -> None:
        self.changed = Condition()
        self.open_streams = 0
        self._listed_cards = cards()

    def renew_the_list(self, cards_now: str | None) -> None:
        if cards_now != self._listed_cards:
            time.sleep(SETTLING_S)
            self.changed.wait_for(
                lambda: not self.open_streams or cards() == self._listed_cards, LETTING_GO_S
            )
        if not self.open_streams:
            self._listed_cards = cards()
            sounddevice()._terminate()  # sounddevice has no public way to do this.
            sounddevice()._initialize()


_library = _Library()


def _devices(way: Way) -> list[Device]:
    return [dict(each) for each in sounddevice().query_devices() if each[f"max_{way}_channels"]]


def _lasting_name(device: Device) -> str:
    """Without the card's number, which depends on the order in which cards were plugged in."""
    return re.sub(r" \(hw:\d+,\d+\)$", "", device["name"])


def _unlikelihood(device: Device, way: Way) -> tuple[int, ...]:
    """Many microphones list an empty headphone socket, and many speakers an input."""
    inputs, outputs = device["max_input_channels"], device["max_output_channels"]
    says_mic = "mic" in device["name"].lower()
    if way == "output":
        return inputs > 0, says_mic, inputs
    return inputs < FEWEST_IN_AN_ARRAY, outputs > 0, not says_mic, -inputs


def _find(name: str, way: Way) -> Device:
    """Numbers differ between a terminal and a service, so only names are taken."""
    devices = _devices(way)
    if name == "auto":
        on_usb = (each for each in devices if "usb" in each["name"].lower())
        usual = (each for each in devices if each["index"] == sounddevice().default.device[way])
        found = [*sorted(on_usb, key=lambda each: _unlikelihood(each, way)), *usual]
    else:
        named = (each for each in devices if name.lower() in each["name"].lower())
        found = sorted(named, key=lambda each: len(each["name"]))
    if found:
        return found[0]
    thing = _THING[way] if name == "auto" else f"{_THING[way]} called '{name}'"
    known = "; ".join(map(_lasting_name, devices))
    raise RefereeError(
        f"I cannot find a {thing}. " + (f"Choose from: {known}." if known else "Plug one in.")
    )


def names(way: Way) -> list[str]:
    with _library.changed:
        _library.renew_the_list(cards())
        return list(dict.fromkeys(map(_lasting_name, _devices(way))))


def _at_a_rate_it_takes(
    device: Device, way: Way, block_s: float, **options: object
) -> tuple[Any, int]:
    """A card has one default rate, which is playback's, and its microphone may refuse that."""
    library = sounddevice()
    kind = library.InputStream if way == "input" else library.OutputStream
    for rate_hz in dict.fromkeys((round(device["default_samplerate"]), *OTHER_RATES_HZ)):
        try:
            return kind(
                device=device["index"],
                samplerate=rate_hz,
                blocksize=round(block_s * rate_hz),
                dtype="float32",
                **options,
            ), rate_hz
        except library.PortAudioError as error:
            if error.args[1:2] != (INVALID_SAMPLE_RATE,):
                raise
    raise RefereeError(
        f"The {_THING[way]} '{device['name']}' takes none of the usual sample rates. Use another."
    )


@contextmanager
def stream(
    name: str, way: Way, channels_of: Callable[[Device], int], block_s: float = 0, **options: object
) -> Iterator[Opened]:
    library = sounddevice()
    try:
        with _library.changed:
            _library.renew_the_list(cards_then := cards())
            device = _find(name, way)
            name, channels = device["name"], channels_of(device)
            raw, rate_hz = _at_a_rate_it_takes(device, way, block_s, channels=channels, **options)
            _library.open_streams += 1
        atexit.register(raw.close)
        try:
            raw.start()
            yield Opened(raw, name, channels, rate_hz, cards_then)
        finally:
            atexit.unregister(raw.close)
            raw.close()
            with _library.changed:
                _library.open_streams -= 1
                _library.changed.notify_all()
    except library.PortAudioError as error:
        raise RefereeError(
            f"The {_THING[way]} '{name}' is busy or gone ({error}). Close other programs that use it."
        ) from error
