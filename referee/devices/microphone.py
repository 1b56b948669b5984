"""Sound from a real device, at 16 kHz and on the monotonic clock."""

import queue
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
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
BLOCKS_BETWEEN_LOOKS = 25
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


def _channels_to_open(wanted: Sequence[int], device: portaudio.Device) -> int:
    offered: int = device["max_input_channels"]
    if max(wanted, default=0) > offered:
        raise RefereeError(
            f"'{device['name']}' has {offered} channels. Change sound.channels in the settings."
        )
    return max(wanted, default=offered if offered <= MOST_CHANNELS else 1)


def _captured(name: str, wanted: Sequence[int]) -> Generator[tuple[Captured, float], None, None]:
    picked = [number - 1 for number in wanted]
    blocks: queue.Queue[Captured] = queue.Queue(QUEUE_BLOCKS)
    lost = False

    def take(samples: Samples, _count: int, times: Any, status: Any) -> None:
        nonlocal lost
        was_lost, lost = lost or status.input_overflow, blocks.full()
        if not lost:
            kept = samples[:, picked] if picked else samples.copy()
            blocks.put_nowait(
                Captured(kept, times.inputBufferAdcTime, time.monotonic_ns(), was_lost)
            )

    channels_of = partial(_channels_to_open, wanted)
    with portaudio.stream(name, "input", channels_of, BLOCK_S, callback=take) as microphone:
        while not microphone.cards_have_changed:
            for _ in range(BLOCKS_BETWEEN_LOOKS):
                try:
                    yield blocks.get(timeout=SILENT_S), microphone.rate_hz
                except queue.Empty:  # An unplugged card still says that it is active.
                    raise RefereeError(
                        f"The microphone '{microphone.name}' has gone silent. Check its cable."
                    ) from None
    raise RefereeError(
        "A sound device was plugged in or out, so I am finding the microphone again."
    )


def live_blocks(name: str, channels: Sequence[int] = ()) -> Generator[Block, None, None]:
    clock = resampler = None
    behind_ns = 0.0
    with closing(_captured(name, channels)) as stream:
        for captured, rate_hz in stream:
            clock = clock or SampleClock(rate_hz)
            at_ns, afresh = clock.time_ns(captured, time.time_ns() - time.monotonic_ns())
            if afresh or resampler is None:
                opened_channels, behind_ns = captured.samples.shape[1], 0
                resampler = soxr.ResampleStream(rate_hz, RATE_HZ, opened_channels, quality="LQ")
            samples = resampler.resample_chunk(np.ascontiguousarray(captured.samples))
            if len(samples):
                yield Block(at_ns - round(behind_ns), samples)
            behind_ns += len(captured.samples) * NS_PER_S / rate_hz - len(samples) * NS_PER_SAMPLE
