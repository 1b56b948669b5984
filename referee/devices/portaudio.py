"""Chooses sound devices by name, and shares PortAudio between the microphone and the speaker."""

import atexit
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, Literal

from referee.errors import RefereeError

Way = Literal["input", "output"]
_THING = {"input": "microphone", "output": "speaker"}
_lock = Lock()
_open_streams: list[Any] = []


def sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise RefereeError(
            "Sound needs PortAudio. Run 'sudo apt install libportaudio2'."
        ) from error
    return sounddevice


def _find(name: str, way: Way) -> dict[str, Any] | None:
    library = sounddevice()
    devices = [device for device in library.query_devices() if device[f"max_{way}_channels"]]
    if name == "auto":
        usual = library.default.device[way]
        found = [d for d in devices if "usb" in d["name"].lower()] + [
            d for d in devices if d["index"] == usual
        ]
    else:
        found = sorted(
            (d for d in devices if name.lower() in d["name"].lower()), key=lambda d: len(d["name"])
        )
    return dict(found[0]) if found else None


def find(name: str, way: Way, *, afresh: bool = False) -> dict[str, Any]:
    """Numbers differ between a terminal and a service, so only names are taken."""
    library = sounddevice()
    with _lock:
        if not _open_streams and (afresh or _find(name, way) is None):
            # The list of devices is fixed at start-up, and only these private calls renew it.
            library._terminate()
            library._initialize()
        if device := _find(name, way):
            return device
        known = [d["name"] for d in library.query_devices() if d[f"max_{way}_channels"]]
    thing = _THING[way] if name == "auto" else f"{_THING[way]} called '{name}'"
    raise RefereeError(
        f"I cannot find a {thing}. "
        + (f"Choose from: {'; '.join(known)}." if known else "Plug one in.")
    )


@contextmanager
def stream(device: dict[str, Any], way: Way, **options: object) -> Iterator[Any]:
    """At the device's own rate, since many refuse any other."""
    library = sounddevice()
    kind = library.InputStream if way == "input" else library.OutputStream
    try:
        with _lock:
            opened = kind(
                device=device["index"],
                samplerate=device["default_samplerate"],
                dtype="float32",
                **options,
            )
            _open_streams.append(opened)
        atexit.register(opened.close)
        try:
            opened.start()
            yield opened
        finally:
            atexit.unregister(opened.close)
            opened.close()
            _open_streams.remove(opened)
    except library.PortAudioError as error:
        raise RefereeError(
            f"The {_THING[way]} '{device['name']}' is busy or gone ({error}). "
            "Close other programs that use it."
        ) from error
