"""Real Vosk, given one burst at a time and at a steady loudness."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soxr
import vosk

from referee.hearing.sound import RATE_HZ, Samples
from referee.hearing.vocabulary import SOUNDS_THE_SAME

PEAK, LOUD_PEAK = 0.3, 0.9
"""Vosk takes a quiet, muddled word for background. Louder, it misses fewer and invents more."""
PAD = RATE_HZ // 10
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
    def __init__(self, model: vosk.Model, phrases: Sequence[str], peak: float = PEAK) -> None:
        self._peak = peak
        self._vosk = vosk.KaldiRecognizer(model, RATE_HZ, json.dumps(phrases))
        self._vosk.SetWords(True)
        self._fed = 0

    def words(self, burst: Samples, speed: float) -> list[Word]:
        burst = soxr.resample(burst, RATE_HZ * speed, RATE_HZ) if speed != 1 else burst
        sound = np.pad(burst * (self._peak / max(1e-3, abs(burst).max())), PAD)
        sound += _HISS[: len(sound)]  # The model has never met perfect silence.
        ended = self._vosk.AcceptWaveform((sound * 32767).astype(np.int16).tobytes())
        results = [*([self._vosk.Result()] if ended else []), self._vosk.FinalResult()]
        # Vosk's word times run on from one burst to the next.
        origin, self._fed = self._fed + PAD, self._fed + len(sound)
        return [
            Word(
                SOUNDS_THE_SAME.get(word["word"], word["word"]),
                *(
                    max(0, round((word[edge] * RATE_HZ - origin) * speed))
                    for edge in ("start", "end")
                ),
            )
            for result in results
            for word in json.loads(result).get("result", [])
        ]
