"""Plays the box's phrases on a thread of its own, so that play never waits for speech."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from threading import Event, Thread

import numpy as np

from referee.announce.clips import spoken
from referee.core.units import ms
from referee.devices import portaudio
from referee.errors import RefereeError

CHUNK_S = 0.03
ECHO_NS = ms(150)


class Loudspeaker:
    def __init__(self, name: str, volume: float, on_trouble: Callable[[str | None], None]) -> None:
        self._name, self.volume, self._on_trouble = name, volume, on_trouble
        self._phrases: deque[str] = deque(maxlen=200)
        self._spells_ns: deque[list[int]] = deque(maxlen=16)
        self._woken, self._cut_off, self._idle = Event(), Event(), Event()
        self._failed = False
        Thread(target=self._run, name="speaker", daemon=True).start()

    def say(self, phrases: Sequence[str], *, at_once: bool) -> None:
        if at_once:
            self._phrases.clear()
            self._cut_off.set()
        self._phrases += phrases
        self._idle.clear()
        self._woken.set()

    def was_speaking(self, at_ns: int) -> bool:
        return any(
            start_ns <= at_ns <= end_ns + ECHO_NS for start_ns, end_ns in list(self._spells_ns)
        )

    def finish(self, patience_s: float) -> None:
        if self._spells_ns or self._phrases:
            self._idle.wait(patience_s)

    def _speak(self) -> None:
        device = portaudio.find(self._name, "output", afresh=self._failed)
        rate_hz, channels = (
            round(device["default_samplerate"]),
            min(2, device["max_output_channels"]),
        )
        with portaudio.stream(device, "output", channels=channels, latency=0.08) as stream:
            self._spells_ns.append(spell_ns := [time.monotonic_ns()] * 2)
            while self._phrases:
                self._cut_off.clear()
                sound = np.repeat(
                    spoken([self._phrases.popleft()], rate_hz)[:, None] * np.float32(self.volume),
                    channels,
                    axis=1,
                )
                for start in range(0, len(sound), size := round(CHUNK_S * rate_hz)):
                    if self._cut_off.is_set():
                        break
                    spell_ns[1] = time.monotonic_ns() + ms(1000 * (CHUNK_S + stream.latency))
                    stream.write(sound[start : start + size])
            stream.stop()

    def _run(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            try:
                if self._phrases:
                    self._speak()
                    self._failed = False
                    self._on_trouble(None)
            except RefereeError as error:
                self._phrases.clear()
                self._failed = True
                self._on_trouble(str(error))
            except IndexError:  # The phrases were cleared just as one was being taken.
                self._woken.set()
            if not self._phrases:
                self._idle.set()
