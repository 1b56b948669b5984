"""Stands in for ``sounddevice`` and the kernel's cards, with the habits of PortAudio on ALSA.

It lists cards only when it is started, gives each card one default rate, and keeps real time.
"""

import time
from dataclasses import dataclass, field
from threading import Event, Thread
from types import SimpleNamespace

import numpy as np


class PortAudioError(Exception):
    pass


@dataclass
class Card:
    name: str
    inputs: int = 0
    outputs: int = 0
    input_rate_hz: int = 48_000
    output_rate_hz: int = 48_000
    sounds: bool = True
    """False for an output that is an empty socket."""
    played: list = field(default_factory=list)
    openings: int = 0


class _Stream:
    latency = 0.01

    def __init__(self, room, card, rate_hz, takes_hz, channels):
        if rate_hz != takes_hz:
            raise PortAudioError("Invalid sample rate", -9997)
        self._room, self._card, self._rate_hz, self._channels = room, card, rate_hz, channels
        self._closed = Event()
        room.streams.add(self)
        card.openings += 1

    def start(self):
        pass

    def stop(self):
        pass

    def close(self):
        self._closed.set()
        self._room.streams.discard(self)

    def write(self, sound):
        self._card.played.append(sound[:, 0])
        self._room.level = float(abs(sound).max()) / 10 * self._card.sounds
        time.sleep(len(sound) / self._rate_hz)
        self._room.level = 0

    def listen(self, blocksize, callback):
        rng, no_stamp = np.random.default_rng(0), SimpleNamespace(inputBufferAdcTime=0)
        while not self._closed.wait(blocksize / self._rate_hz):
            sound = rng.normal(0, 0.001 + self._room.level, (blocksize, self._channels))
            callback(sound.astype("f4"), blocksize, no_stamp, SimpleNamespace(input_overflow=False))


class Room:
    PortAudioError = PortAudioError
    default = SimpleNamespace(device={"input": -1, "output": 0})

    def __init__(self, kernels_list):
        self._kernels_list, self._plugged_in, self._listed = kernels_list, [], []
        self.streams, self.level = set(), 0
        self.plug_in()

    def plug_in(self, *cards):
        self._plugged_in += cards
        draft = self._kernels_list.with_suffix(".new")
        draft.write_text("\n".join(card.name for card in self._plugged_in))
        draft.replace(self._kernels_list)

    def _terminate(self):
        assert not self.streams, "PortAudio was stopped under an open stream"

    def _initialize(self):
        self._listed = list(self._plugged_in)

    def query_devices(self):
        return [
            {
                "index": index,
                "name": f"{card.name} (hw:{index},0)",
                "max_input_channels": card.inputs,
                "max_output_channels": card.outputs,
                "default_samplerate": card.output_rate_hz if card.outputs else card.input_rate_hz,
            }
            for index, card in enumerate(self._listed)
        ]

    def OutputStream(self, device, samplerate, channels, **_):  # noqa: N802
        card = self._listed[device]
        return _Stream(self, card, samplerate, card.output_rate_hz, channels)

    def InputStream(self, device, samplerate, channels, blocksize=0, callback=None, **_):  # noqa: N802
        card = self._listed[device]
        stream = _Stream(self, card, samplerate, card.input_rate_hz, channels)
        if callback:
            Thread(target=stream.listen, args=(blocksize, callback), daemon=True).start()
        return stream
