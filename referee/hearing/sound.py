"""Sound as the rest of the referee takes it, and sound files."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import soundfile
import soxr

from referee.core.units import NS_PER_S
from referee.errors import RefereeError
from referee.files import must_be_a_file

RATE_HZ = 16_000
NS_PER_SAMPLE = NS_PER_S // RATE_HZ
LONGEST_RECORDING_S = 6 * 3600
Samples = npt.NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Block:
    at_ns: int
    """When the first sample was captured."""
    samples: Samples
    """Samples by channels, at 16 kHz, from -1 to 1."""

    @property
    def end_ns(self) -> int:
        return self.at_ns + len(self.samples) * NS_PER_SAMPLE

    @property
    def level_db(self) -> float:
        """The peak, below full scale."""
        return float(20 * np.log10(abs(self.samples).max(initial=0) + 1e-5))


def open_recording(path: Path) -> soundfile.SoundFile:
    must_be_a_file(path)
    try:
        recording = soundfile.SoundFile(path)
    except (soundfile.SoundFileError, OSError, TypeError) as error:  # The last is for ".raw".
        raise RefereeError(
            f"{path}: this is not sound that I can read. Save it as WAV, FLAC or Ogg."
        ) from error
    if recording.frames / recording.samplerate > LONGEST_RECORDING_S:
        raise RefereeError(f"{path}: this is over 6 hours long. Split it into shorter files.")
    return recording


def read_blocks(path: Path, block_s: float = 0.03) -> Generator[Block, None, None]:
    """A recording at any rate and depth, timed from zero."""
    with open_recording(path) as recording:
        resampler = soxr.ResampleStream(recording.samplerate, RATE_HZ, recording.channels)
        sent, ended = 0, False
        while not ended:
            try:
                native = recording.read(
                    max(1, round(block_s * recording.samplerate)), "float32", always_2d=True
                )
            except soundfile.SoundFileError as error:
                raise RefereeError(
                    f"{path}: the sound is damaged part of the way through. Save it again."
                ) from error
            ended = not len(native)
            samples = resampler.resample_chunk(np.nan_to_num(native).clip(-1, 1), last=ended)
            if len(samples):
                yield Block(sent * NS_PER_SAMPLE, samples)
                sent += len(samples)


def read_clip(path: Path, rate_hz: int = RATE_HZ) -> Samples:
    sound, native_hz = soundfile.read(path, dtype="float32")
    return np.asarray(soxr.resample(sound, native_hz, rate_hz), np.float32)
