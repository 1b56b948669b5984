"""Sound from a real device, at 16 kHz and on the monotonic clock."""

import queue
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import soxr

from referee.core.units import NS_PER_S, ms
from referee.devices import portaudio
from referee.errors import RefereeError
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Block, Samples

BLOCK_S = 0.02
QUEUE_BLOCKS = 250
SILENT_S = 1.0
MOST_CHANNELS = 8
"""A device that claims more is a software mixer, which has nothing different on each."""
JUMP_NS = ms(40)


@dataclass(frozen=True, slots=True)
class Captured:
    samples: Samples
    adc_s: float
    arrived_ns: int
    after_loss: bool


class SampleClock:
    """Counts samples, and steers the count by the driver's stamps so that a fast crystal cannot
    drift.
    """

    def __init__(self, rate_hz: float) -> None:
        self._rate_hz, self._next_ns = rate_hz, 0

    def time_ns(self, captured: Captured, wall_ahead_ns: int) -> tuple[int, bool]:
        """When the block's first sample was taken, and whether the count had to start again."""
        span_ns = round(len(captured.samples) * NS_PER_S / self._rate_hz)
        adc_ns = round(captured.adc_s * NS_PER_S)
        stamps = [
            ns
            for ns in (adc_ns, adc_ns - wall_ahead_ns)
            if captured.adc_s and abs(captured.arrived_ns - ns) < NS_PER_S
        ]
        error_ns = (stamps[0] if stamps else captured.arrived_ns - span_ns) - self._next_ns
        afresh = (
            not self._next_ns
            or captured.after_loss
            or abs(error_ns) > JUMP_NS * (1 if stamps else 8)
        )
        # Arrival is only ever late, so with no stamps the earliest arrivals are the ones to trust.
        pull = 1 if afresh else 0.02 if stamps else 0.2 if error_ns < 0 else 0.002
        at_ns = self._next_ns + round(error_ns * pull)
        self._next_ns = at_ns + span_ns
        return at_ns, afresh


def _captured(name: str, wanted: Sequence[int]) -> Generator[tuple[Captured, float], None, None]:
    device = portaudio.find(name, "input", afresh=True)
    offered, rate_hz = device["max_input_channels"], device["default_samplerate"]
    if max(wanted, default=0) > offered:
        raise RefereeError(
            f"'{device['name']}' has {offered} channels. Change sound.channels in the settings."
        )
    channels = max(wanted, default=offered if offered <= MOST_CHANNELS else 1)
    picked = [number - 1 for number in wanted] or list(range(channels))
    blocks: queue.Queue[Captured] = queue.Queue(QUEUE_BLOCKS)
    lost = False

    def take(samples: Samples, _count: int, times: Any, status: Any) -> None:
        nonlocal lost
        was_lost, lost = lost or status.input_overflow, blocks.full()
        if not lost:
            blocks.put_nowait(
                Captured(
                    samples[:, picked], times.inputBufferAdcTime, time.monotonic_ns(), was_lost
                )
            )

    with portaudio.stream(
        device, "input", channels=channels, blocksize=round(BLOCK_S * rate_hz), callback=take
    ):
        while True:
            try:
                yield blocks.get(timeout=SILENT_S), rate_hz
            except queue.Empty:  # An unplugged card still says that it is active.
                raise RefereeError(
                    f"The microphone '{device['name']}' has gone silent. Check its cable."
                ) from None


def live_blocks(name: str, channels: Sequence[int] = ()) -> Generator[Block, None, None]:
    clock = resampler = None
    behind_ns = 0.0
    with closing(_captured(name, channels)) as stream:
        for captured, rate_hz in stream:
            clock = clock or SampleClock(rate_hz)
            at_ns, afresh = clock.time_ns(captured, time.time_ns() - time.monotonic_ns())
            if afresh or resampler is None:
                resampler, behind_ns = (
                    soxr.ResampleStream(rate_hz, RATE_HZ, captured.samples.shape[1], quality="LQ"),
                    0,
                )
            samples = resampler.resample_chunk(np.ascontiguousarray(captured.samples))
            if len(samples):
                yield Block(at_ns - round(behind_ns), samples)
            behind_ns += len(captured.samples) * NS_PER_S / rate_hz - len(samples) * NS_PER_SAMPLE
