"""Plays the box's phrases on a thread of its own, so that play never waits for speech.

The stream stays open, and carries silence between phrases. Some USB speakers swallow the first word
after a stream opens, and a verdict's first word is the seat's colour.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from threading import Event, Thread

import numpy as np

from referee.announce.clips import spoken
from referee.core.units import ms, seconds
from referee.devices import portaudio
from referee.errors import RefereeError
from referee.hearing.sound import Samples

CHUNK_S, LATENCY_S = 0.03, 0.08
ECHO_NS = ms(150)
WAKING_S = 0.4
"""Of silence, for a speaker that has just been opened."""
LOOK_EVERY_S = 0.5
LONGEST_IDLE_S = 20
"""Where the system does not list its cards, letting go is the only way to find a new microphone."""


def open_speaker(name: str) -> AbstractContextManager[portaudio.Opened]:
    return portaudio.stream(
        name, "output", lambda device: min(2, device["max_output_channels"]), latency=LATENCY_S
    )


def write(speaker: portaudio.Opened, sound: Samples) -> None:
    speaker.stream.write(sound[:, None].repeat(speaker.channels, axis=1))


def write_silence(speaker: portaudio.Opened, length_s: float) -> None:
    write(speaker, np.zeros(round(length_s * speaker.rate_hz), np.float32))


class Loudspeaker:
    def __init__(self, name: str, volume: float, on_trouble: Callable[[str | None], None]) -> None:
        self._name, self.volume, self._on_trouble = name, volume, on_trouble
        self._phrases: deque[str] = deque(maxlen=200)
        self._spells_ns: deque[list[int]] = deque(maxlen=16)
        self._woken, self._cut_off, self._finishing = Event(), Event(), Event()
        self._thread = Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    def say(self, phrases: Sequence[str], *, at_once: bool) -> None:
        if at_once:
            self._phrases.clear()
            self._cut_off.set()
        self._phrases += phrases
        self._woken.set()

    def was_speaking(self, at_ns: int) -> bool:
        return any(
            start_ns <= at_ns <= end_ns + ECHO_NS for start_ns, end_ns in list(self._spells_ns)
        )

    def finish(self, patience_s: float) -> None:
        """Say what is left, for as long as this, and close the device."""
        self._finishing.set()
        self._woken.set()
        self._thread.join(patience_s)
        self.say((), at_once=True)
        self._thread.join(1)

    def _speak(self, speaker: portaudio.Opened) -> None:
        self._spells_ns.append(spell_ns := [time.monotonic_ns()] * 2)
        size = round(CHUNK_S * speaker.rate_hz)
        with suppress(IndexError):  # There are no more, or they were cleared as one was taken.
            while True:
                self._cut_off.clear()
                sound = spoken([self._phrases.popleft()], speaker.rate_hz) * np.float32(self.volume)
                for start in range(0, len(sound), size):
                    if self._cut_off.is_set():
                        break
                    spell_ns[1] = time.monotonic_ns() + seconds(CHUNK_S + speaker.stream.latency)
                    write(speaker, sound[start : start + size])

    def _keep_awake(self, speaker: portaudio.Opened) -> None:
        """Until there is something to say, or it is time to look at the cards again."""
        began_s = time.monotonic()
        for chunk in range(round(LOOK_EVERY_S / CHUNK_S)):
            if self._phrases or self._finishing.is_set():
                return
            write_silence(speaker, CHUNK_S)
            # A real card blocks the write. A virtual one takes all that it is given, at once.
            time.sleep(max(0, began_s + chunk * CHUNK_S - LATENCY_S - time.monotonic()))

    def _use_the_device(self) -> bool:
        """True if it should be opened again at once."""
        with open_speaker(self._name) as speaker:
            self._on_trouble(None)
            write_silence(speaker, WAKING_S)
            spoke_s = time.monotonic()
            while not speaker.cards_have_changed:
                if self._phrases:
                    self._speak(speaker)
                    spoke_s = time.monotonic()
                elif self._finishing.is_set() or (
                    speaker.cards_then is None and time.monotonic() - spoke_s > LONGEST_IDLE_S
                ):
                    speaker.stream.stop()
                    return False
                else:
                    self._keep_awake(speaker)
        return True

    def _wait_for_a_reason_to_open(self, cards_then: str | None) -> None:
        while not (self._phrases or self._finishing.is_set() or portaudio.cards() != cards_then):
            self._woken.wait(LOOK_EVERY_S)
            self._woken.clear()

    def _run(self) -> None:
        while self._phrases or not self._finishing.is_set():
            cards_then = portaudio.cards()
            try:
                if self._use_the_device():
                    continue
            except RefereeError as error:
                self._phrases.clear()
                self._on_trouble(str(error))
            self._wait_for_a_reason_to_open(cards_then)
