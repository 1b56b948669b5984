"""Shares out a moment's sound among the directions that it may have come from.

Voices seldom fill the same frequency at the same instant, so each bin of the spectrum mostly belongs
to one of them, or to the room's echoes. The share of bins that each owns is fitted frame by frame
(expectation-maximisation, on a mixture of angular Gaussians). Counting bins, and not their power,
lets a quiet voice show beside a loud one.
"""

import numpy as np

from referee.hearing.directions import HOP, WINDOW, bins_between, steering
from referee.hearing.levels import SILENT_POWER, Spectra, decibels
from referee.hearing.sound import Samples

BANDS = (bins_between(750, 2200), bins_between(2200, 4200), bins_between(4200, 7600))
VOWEL, HISS = 0, slice(1, None)
"""Which bands hold each. A poor microphone or a lisp leaves a hiss only in the middle one."""
DIRECT = 0.93
"""How much of a bin that a voice owns is its direct sound. The rest is echo, or a head's sway."""
ROUNDS = 6
LEAST_SHARE = 1e-3
"""Left to every direction, so that a later round can still find it."""
MISMATCH = 0.003
"""How far the microphones may differ before a beam cancels the voice that it points at."""
LEAST_KEPT = 0.3
"""Of a bin that is not a voice's own. Vosk copes with a little noise better than with holes."""
PLAINLY_OWNED = 0.95
"""Counting every bin by its share gave one shout in twenty a rival's timbre."""
UNCANCELLED = 0.01
"""A direction with this little left is the cancelled one over again."""
TINY = 1e-12


def _smoothed(by_frame: Samples) -> Samples:
    padded = np.concatenate([by_frame[:1], by_frame, by_frame[-1:]])
    return np.asarray((padded[:-2] + padded[1:-1] + padded[2:]) / 3, np.float32)


def _fitted_shares(odds: Samples) -> Samples:
    """Frames by sources, from the odds of frames by sources by bins."""
    shares = np.full(odds.shape[:2], 1 / odds.shape[1], np.float32)
    for _ in range(ROUNDS):
        shares = _smoothed(shares * (odds / (shares[:, None] @ odds)).mean(axis=2)) + LEAST_SHARE
    return shares


def _owners(heard: Spectra, ways: Spectra, dimensions: int) -> Samples:
    """Frames by directions by bins: how far each direction owns each bin."""
    along = heard.transpose(1, 0, 2) @ ways.conj().transpose(1, 2, 0)
    fits = abs(along.transpose(1, 2, 0)) ** 2 / ((abs(heard) ** 2).sum(axis=2)[:, None] + TINY)
    odds = (1 - DIRECT) / (1 - DIRECT * fits) ** dimensions
    odds = np.concatenate([odds, np.ones_like(odds[:, :1])], axis=1)  # The last is the echoes.
    # Bins outside the bands say little of direction, so they go by the nearest band's shares.
    band_of_bin = np.searchsorted([band.stop for band in BANDS[:-1]], range(odds.shape[2]), "right")
    odds *= np.stack([_fitted_shares(odds[..., band]) for band in BANDS], axis=2)[..., band_of_bin]
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)[:, :-1]


def _of_bins(owners: Samples) -> Samples:
    by_band = np.stack([owners[..., band].mean(axis=2) for band in BANDS], axis=2)
    return _smoothed(by_band).transpose(1, 2, 0)


class Shares:
    """``of_bins`` and ``power_db`` are directions by bands by frames."""

    def __init__(self, heard: Spectra, directions: Samples) -> None:
        """``heard`` is frames by bins by channels."""
        # Microphones differ in gain, and a direction says only what the phases should be.
        gains = np.sqrt((abs(heard[:, BANDS[0].start :]) ** 2).mean(axis=(0, 1)) + TINY)
        self._heard, self._ways = heard * (gains.mean() / gains), steering(directions)
        power = (abs(self._heard) ** 2).sum(axis=2) + TINY
        self._owners = _owners(self._heard, self._ways, heard.shape[2])
        self._power, owned_power = power, self._owners * power[:, None]
        owned = np.stack([owned_power[..., band].sum(axis=2) for band in BANDS], axis=2)
        self.level_db = decibels(power[:, BANDS[0].start :].sum(axis=1))
        """Of all the sound, by frames."""
        self.of_bins = _of_bins(self._owners)
        self.power_db = decibels(_smoothed(owned) + SILENT_POWER).transpose(1, 2, 0)

    def under(self, number: int, frames: slice) -> Samples:
        """As ``of_bins``, of what is left when one direction is cancelled.

        Two hisses fill the same bins, so only this shows the quieter. It shows echoes more too.
        """
        way = self._ways[number]
        heard, ways = (
            each - way * (each * way.conj()).sum(axis=2, keepdims=True)
            for each in (self._heard[frames], self._ways)
        )
        ways /= np.linalg.norm(ways, axis=2, keepdims=True) + UNCANCELLED
        return _of_bins(_owners(heard, ways, heard.shape[2] - 1))

    def spectrum(self, number: int, frames: slice) -> Samples:
        """The power in each bin that is plainly one direction's."""
        plainly = self._owners[frames, number] > PLAINLY_OWNED
        return np.asarray((self._power[frames] * plainly).sum(axis=0), np.float32)

    def alone(self, number: int, frames: slice) -> Samples:
        """The sound from one direction: a beam that shuts out the rest, less the bins they own."""
        heard, way, owners = self._heard[frames], self._ways[number], self._owners[frames]
        own = owners[:, number]
        rest = (heard * (1 - own[..., None])).transpose(1, 2, 0) @ heard.conj().transpose(1, 0, 2)
        rest /= np.einsum("fcc->f", rest).real[:, None, None] / heard.shape[2] + TINY
        beam = np.linalg.solve(rest + MISMATCH * np.eye(heard.shape[2]), way[..., None])[..., 0]
        beam /= (beam * way.conj()).sum(axis=1, keepdims=True)
        kept = own.clip(LEAST_KEPT) * (1 + own - owners.sum(axis=1)).clip(LEAST_KEPT)
        pieces = np.fft.irfft((heard * beam.conj()).sum(axis=2) * kept) * np.hanning(WINDOW)
        sound = np.zeros(len(pieces) * HOP + WINDOW, np.float32)
        for frame, piece in enumerate(pieces):
            sound[frame * HOP :][:WINDOW] += piece
        return sound
