"""Points an array at whoever has just begun to speak, and away from what it heard before.

Its thresholds are set for the simulated room of ``bench voices``, and are untried in a real one.
"""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from referee.hearing.levels import WINDOW, Spectra, frames
from referee.hearing.sound import Samples

OPENING_FRAMES = frames(0.3)
LOWEST_BIN, FINER = 6, 16
MISMATCH = 0.01
"""How far the microphones may differ before the voice itself is taken for noise."""
TINY = 1e-12


@dataclass(frozen=True)
class Beam:
    """Both are frames by bins."""

    power: Samples
    share: Samples
    """Of all that was heard. Sound from everywhere gives one part in the number of channels."""


def _crossed(spectra: Spectra) -> Spectra:
    """Bins by channels by channels, summed over frames."""
    return np.asarray(spectra @ spectra.conj().transpose(0, 2, 1), np.complex64)


def _direction(spectra: Spectra, start: int) -> npt.NDArray[np.complex128]:
    """Bins by channels. It goes by sound that is growing louder, as that has no echo yet."""
    power = (abs(spectra) ** 2).mean(axis=1)
    background = np.median(power[:, :start], axis=1, keepdims=True)
    opening = slice(start, start + OPENING_FRAMES)
    just_before = np.mean([np.roll(power, back, axis=1) for back in (1, 2, 3, 4)], axis=0)
    fresh = (power / (power + 3 * (just_before + background) + TINY))[:, None, opening]
    crossed = _crossed(fresh * spectra[..., opening] / (abs(spectra[..., opening]) + TINY))
    crossed[:LOWEST_BIN] = 0
    size = WINDOW * FINER
    lags = (np.fft.irfft(crossed, size, axis=0).argmax(axis=0) + size // 2) % size - size // 2
    return np.exp(-2j * np.pi * np.outer(np.arange(len(spectra)), lags.mean(axis=1)) / size)


def beam_towards(spectra: Spectra, start: int) -> Beam:
    """``spectra`` is frames by channels by bins, and the voice begins near frame ``start``."""
    spectra = np.ascontiguousarray(spectra.transpose(2, 1, 0))
    direction, before = _direction(spectra, start)[..., None], spectra[..., : start - 2]
    noise = _crossed(before / (np.linalg.norm(before, axis=1, keepdims=True) + TINY) ** 0.7)
    noise /= np.einsum("fcc->f", noise).real[:, None, None] / spectra.shape[1] + TINY
    whitening = np.linalg.inv(np.linalg.cholesky(noise + MISMATCH * np.eye(spectra.shape[1])))
    way, white = whitening @ direction, whitening.astype(np.complex64) @ spectra
    gain = (abs(way) ** 2).sum(axis=1)
    voice = abs((way.conj().astype(np.complex64) * white).sum(axis=1)) ** 2 / gain
    share = voice / ((abs(white) ** 2).sum(axis=1) + TINY)
    return Beam(np.asarray((voice / gain).T, np.float32), np.asarray(share.T, np.float32))
