"""Real Vosk, given one burst at a time, at a steady loudness and in a grown-up's register."""

import json
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import soxr
import vosk

from referee.hearing.sound import RATE_HZ, Samples
from referee.hearing.vocabulary import SOUNDS_THE_SAME, grammar

PEAK = 0.4
PAD = RATE_HZ // 10
HIGH_VOICE_HZ = 215
CHILD_STRETCH = 1.16
"""The model learnt from adults. Slowing a high voice down moves its formants to where theirs are."""
_HISS = np.random.default_rng(0).normal(0, 3e-4, 4 * RATE_HZ).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    """In samples, from the start of the burst."""


def pitch_hz(sound: Samples) -> float:
    """The median pitch of the loudest stretches, by autocorrelation. Zero if nothing is voiced."""
    size, shortest, longest = 512, RATE_HZ // 550, RATE_HZ // 75
    if len(sound) < size:
        return 0
    windows = np.lib.stride_tricks.sliding_window_view(sound, size)[::160]
    spectra = abs(np.fft.rfft(windows * np.hanning(size), 2 * size))
    spectra[:, 130:] = 0
    echoes = np.fft.irfft(spectra**1.3)
    lags = shortest + echoes[:, shortest:longest].argmax(axis=1)
    strength = echoes[:, shortest:longest].max(axis=1)
    voiced = (strength > 0.35 * echoes[:, 0]) & (echoes[:, 0] > 0.3 * echoes[:, 0].max())
    return float(RATE_HZ / np.median(lags[voiced])) if voiced.any() else 0


class Decoder:
    def __init__(self, model: vosk.Model, calls: Collection[str]) -> None:
        self._vosk = vosk.KaldiRecognizer(model, RATE_HZ, json.dumps(grammar(calls)))
        self._vosk.SetWords(True)
        self._fed = 0

    def words_in(self, burst: Samples, stretch: float) -> list[Word]:
        sound = soxr.resample(burst, RATE_HZ, RATE_HZ * stretch) if stretch != 1 else burst
        sound = np.pad(sound * (PEAK / max(1e-3, abs(sound).max())), PAD)
        sound += _HISS[: len(sound)]
        ended = self._vosk.AcceptWaveform((sound * 32767).astype(np.int16).tobytes())
        results = [*([self._vosk.Result()] if ended else []), self._vosk.FinalResult()]
        # Vosk's word times run on from one burst to the next.
        origin, self._fed = self._fed + PAD, self._fed + len(sound)
        return [
            Word(
                SOUNDS_THE_SAME.get(word["word"], word["word"]),
                *(max(0, round((word[edge] * RATE_HZ - origin) / stretch)) for edge in ("start", "end")),
            )
            for result in results
            for word in json.loads(result).get("result", [])
        ]

    def words(self, burst: Samples) -> list[Word]:
        return self.words_in(burst, CHILD_STRETCH if pitch_hz(burst) > HIGH_VOICE_HZ else 1)
