"""What the microphones pick up: the players' calls and talk, cards, slaps and the room."""

import cmath
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from referee.core.words import SEAT_COLOURS
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Block, Samples, read_clip
from referee.sim.motions import outwards
from referee.wording.phrases import clip_name

VOICES = Path(__file__).parent / "voices"
SPEAKERS = ("john", "ljspeech", "cori")
ARRAY_RADIUS_M = 0.045
SOUND_M_PER_S = 343
HISS = 0.0008
CHATTER_CLIPS = 6
TABLE_RING_HZ, TABLE_RINGS_S = (90, 170), 0.035


@cache
def clip(seat: str, name: str) -> Samples:
    """Three voices make eight by being played a little faster or slower."""
    number = SEAT_COLOURS.index(seat)
    stretch = (1, 0.93, 1.05)[number // len(SPEAKERS)]
    sound = read_clip(
        VOICES
        / SPEAKERS[number % len(SPEAKERS)]
        / f"{clip_name(name) if name[-1].isalpha() else name}.ogg",
        round(RATE_HZ * stretch),
    )
    envelope = np.convolve(sound**2, np.ones(80) / 80, "same")
    sound = sound[np.flatnonzero(envelope > envelope.max() * 10**-3)[0] :]
    return np.asarray(0.1 * sound / np.sqrt(envelope.max()), np.float32)


def _small_room(seat: str, channels: int, noise: np.random.Generator) -> Samples:
    """The direct sound, delayed for each microphone of a ring, and a short tail of echoes."""
    taps = np.arange(RATE_HZ // 5)[:, None]
    ring = np.array(
        [ARRAY_RADIUS_M * cmath.exp(2j * cmath.pi * n / channels) for n in range(channels)]
    )
    delays = 16 - (ring * outwards(seat).conjugate()).real / SOUND_M_PER_S * RATE_HZ
    echoes = (
        noise.normal(0, 0.012, (len(taps), channels))
        * np.exp(-taps / (0.04 * RATE_HZ))
        * (taps > 100)
    )
    return np.asarray(np.sinc(taps - delays) * (taps < 33) + echoes, np.float32)


def heard_through(sound: Samples, response: Samples) -> Samples:
    size = 1 << (len(sound) + len(response)).bit_length()
    spectrum = np.fft.rfft(sound, size)[:, None] * np.fft.rfft(response, size, axis=0)
    return np.asarray(np.fft.irfft(spectrum, axis=0)[: len(sound) + len(response)], np.float32)


class Room:
    def __init__(
        self,
        rng: Random,
        now_ns: int,
        channels: int = 1,
        responses: Mapping[str, Samples] | None = None,
    ) -> None:
        self._noise = np.random.default_rng(rng.getrandbits(32))
        self._rng, self._channels, self._sample = rng, channels, now_ns // NS_PER_SAMPLE
        self.responses = dict(
            responses or {seat: _small_room(seat, channels, self._noise) for seat in SEAT_COLOURS}
        )
        self._sounds: list[tuple[int, Samples]] = []
        self.turned_by = 0
        """How many places the microphones have moved round their ring."""

    def add(self, heard: Samples, at_ns: int) -> None:
        self._sounds.append((at_ns // NS_PER_SAMPLE, heard))

    def say(self, seat: str, word: str, at_ns: int, gain_db: float | None = None) -> None:
        gain = 10 ** ((self._rng.uniform(-3, 3) if gain_db is None else gain_db) / 20)
        self.add(heard_through(clip(seat, word) * np.float32(gain), self.responses[seat]), at_ns)

    def talk(self, seat: str, at_ns: int, for_s: float, gain_db: float = -6) -> None:
        """A stretch of everyday talk from a seat."""
        lines = self._rng.sample(range(CHATTER_CLIPS), CHATTER_CLIPS)
        talk = np.concatenate([clip(seat, f"chatter-{line}") for line in lines])
        talk = np.resize(talk, round(for_s * RATE_HZ)) * np.float32(10 ** (gain_db / 20))
        self.add(heard_through(talk, self.responses[seat]), at_ns)

    def thump(self, seat: str, at_ns: int, loudness: float) -> None:
        """A hand slammed down: a crack, and the table's ring. At 0.1 it is as loud as a call."""
        times_s = np.arange(RATE_HZ // 4) / RATE_HZ
        ring = np.sin(2 * np.pi * self._rng.uniform(*TABLE_RING_HZ) * times_s)
        ring *= 2 * loudness * np.exp(-times_s / TABLE_RINGS_S)
        self.add(heard_through(ring.astype(np.float32), self.responses[seat]), at_ns)
        self.thud(seat, at_ns, loudness)

    def thud(self, seat: str, at_ns: int, loudness: float) -> None:
        """A card landing or a button being hit."""
        burst = self._noise.normal(0, loudness, 480) * np.exp(-np.arange(480) / 70)
        self.add(heard_through(burst.astype(np.float32), self.responses[seat]), at_ns)

    def until(self, now_ns: int) -> Block:
        start, self._sample = self._sample, now_ns // NS_PER_SAMPLE
        mix = self._noise.normal(0, HISS, (self._sample - start, self._channels)).astype(np.float32)
        self._sounds = [
            (first, sound) for first, sound in self._sounds if first + len(sound) > start
        ]
        for first, sound in self._sounds:
            part = sound[max(0, start - first) : max(0, self._sample - first)]
            mix[max(0, first - start) :][: len(part)] += part
        return Block(start * NS_PER_SAMPLE, np.roll(mix, self.turned_by, axis=1).clip(-1, 1))
