"""Turns a stream of sound into timed calls. It keeps a few seconds of sound, in memory only.

Play, ``referee hear`` and ``referee score`` all hear through it in the same way. Only play can tell
it which calls are due.

Its thresholds are set for the simulated room of ``bench voices``, and are untried in a real one.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import vosk
from numpy.lib.stride_tricks import sliding_window_view

from referee.core.cards import RANK_OF_WORD
from referee.core.inputs import Call
from referee.core.units import ms
from referee.core.words import CALLS, SNAP
from referee.hearing import levels
from referee.hearing.bursts import Bursts, Level
from referee.hearing.levels import HOP, WINDOW, frames
from referee.hearing.onsets import onset_frame
from referee.hearing.reading import Reader
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Block, Samples
from referee.hearing.talk import Called, Said, Transcript
from referee.hearing.thumps import CRACK_FRAMES, Dethumper

KEPT_FRAMES = frames(4)
LEAD_IN_FRAMES = frames(0.15)
SILENCE_FRAMES = frames(0.65)
"""Put before the first sound, so that even a word at its very start has a background."""
SHORTEST_BURST_FRAMES = frames(0.19)
"""With the quiet that ends it. Anything shorter is a click."""
LEVEL_AND_VOICED = np.array([[1, 1], [2, 1], [4, 0]], np.float32)
SMOOTHING_FRAMES = 5
HUM_SAMPLES = RATE_HZ // 50
JUMP_NS = ms(25)
"""A block that starts further than this from where the last one ended means that sound was lost."""
DUE_WITHIN_NS, SNAP_WITHIN_NS = ms(400), ms(1500)
"""Of a card, for a call to be listened for eagerly."""
BEFORE_SAMPLES, AFTER_SAMPLES = round(1.5 * RATE_HZ), round(0.7 * RATE_HZ)
"""Around an onset: enough to find who was already talking, and to hold every shout of a race."""


@dataclass(frozen=True, slots=True)
class Heard:
    call: Call
    clear: bool
    """The first listen heard it, with no talk in the same breath."""
    sound: Samples
    """Every channel around the onset."""
    onset_sample: int


class Listener:
    """Frame numbers count from the first block, and ``_first`` is the oldest one still kept."""

    def __init__(self, model: vosk.Model, calls: Collection[str] = CALLS) -> None:
        self._calls = frozenset(calls)
        self.reader = Reader(model, self._calls)
        self.due: Sequence[tuple[str, int]] = ()
        """Calls that the game expects, each with the time at which its card showed."""
        self.talk_ns = 0
        """When it last heard a word that is no call."""
        self._start_afresh(0, 1)

    def _start_afresh(self, at_ns: int, channels: int) -> None:
        self._sound = np.zeros((SILENCE_FRAMES * HOP + WINDOW - HOP, channels), np.float32)
        self._power = levels.band_power(self._sound)
        self._voice_shares = [1.0] * SMOOTHING_FRAMES
        self._first, self._end_ns = 0, at_ns
        self._dethumper, self._bursts = Dethumper(), Bursts()
        self._decoded_until = 0
        self._transcript = Transcript(self._calls)

    @property
    def _next(self) -> int:
        return self._first + len(self._power)

    def _time_ns(self, frame: int) -> int:
        return (
            self._end_ns
            - (len(self._sound) - (frame - self._first) * HOP - WINDOW // 2) * NS_PER_SAMPLE
        )

    @property
    def _read_until(self) -> int:
        return self._bursts.open.start if self._bursts.open else self._next

    @property
    def reported_ns(self) -> int:
        """No call that is still to come began before this."""
        waiting = self._transcript.waiting
        frame = min(self._read_until, waiting.start) if waiting else self._read_until
        return self._time_ns(frame - LEAD_IN_FRAMES)

    def hear(self, block: Block) -> list[Heard]:
        heard = []
        if (
            abs(block.at_ns - self._end_ns) > JUMP_NS
            or block.samples.shape[1] != self._sound.shape[1]
        ):
            heard = self.finish()
            self._start_afresh(block.at_ns, block.samples.shape[1])
        spare = max(0, len(self._power) - KEPT_FRAMES)
        self._sound = np.concatenate([self._sound[spare * HOP :], block.samples])
        self._power, self._first = self._power[spare:], self._first + spare
        self._end_ns = block.end_ns
        fresh = self._sound[len(self._power) * HOP :]
        if len(fresh) < WINDOW:
            return heard
        self._power = np.concatenate([self._power, new_power := levels.band_power(fresh)])
        for burst in self._bursts_ended_by(new_power):
            if len(burst) >= SHORTEST_BURST_FRAMES:
                self._read(burst)
        return heard + list(map(self._timed, self._transcript.settle(self._read_until, self._next)))

    def _bursts_ended_by(self, new_power: Samples) -> list[range]:
        shares = [self._dethumper.voice_share(each) for each in new_power.sum(axis=1).tolist()]
        self._voice_shares = shares = self._voice_shares[1 - SMOOTHING_FRAMES :] + shares
        power = self._power[-len(shares) - CRACK_FRAMES : -CRACK_FRAMES] @ LEVEL_AND_VOICED
        voice = power * np.array(shares, np.float32)[:, None] + levels.SILENT_POWER
        spans = sliding_window_view(np.hstack([power, voice]), SMOOTHING_FRAMES, axis=0)
        smooth = map(Level._make, levels.decibels(spans.mean(axis=-1)).tolist())
        numbered = enumerate(smooth, self._next - len(new_power) - CRACK_FRAMES)
        return [ended for frame, level in numbered if (ended := self._bursts.add(frame, level))]

    def calls_in(self, recording: Iterable[Block]) -> list[Call]:
        self._start_afresh(0, 1)
        heard = [each.call for block in recording for each in self.hear(block)]
        return heard + [each.call for each in self.finish()]

    def finish(self) -> list[Heard]:
        """The sound has stopped: give whatever was still being said."""
        burst, self._bursts.open = self._bursts.open, None
        if burst:
            self._read(range(burst.start, self._next))
        return list(map(self._timed, self._transcript.settle(math.inf, math.inf)))

    def _due_during(self, start: int, end: int) -> frozenset[str]:
        start_ns, end_ns = self._time_ns(start), self._time_ns(end)
        return frozenset(
            word
            for call, at_ns in self.due
            if start_ns - (SNAP_WITHIN_NS if call == SNAP else DUE_WITHIN_NS) < at_ns < end_ns
            for word in self._calls
            if RANK_OF_WORD.get(word, word) == RANK_OF_WORD.get(call, call)  # "One" is "ace".
        )

    def _read(self, burst: range) -> None:
        origin = max(burst.start - LEAD_IN_FRAMES, min(self._decoded_until, burst.start))
        self._decoded_until = burst.stop - frames(0.05)
        sound = _nearest_channel(
            self._sound[(origin - self._first) * HOP : (burst.stop - self._first) * HOP]
        )
        due = self._due_during(burst.start, burst.stop)
        reading = self.reader.read(sound, due, mid_count=self._transcript.is_mid_count(origin))
        # A slow player's "Snap!" is not listened for eagerly, but it may still be shouted over talk.
        wanted = due | {call for call, _ in self.due if call == SNAP}
        said = []
        for word in reading.words:
            start, end = origin + word.start // HOP, origin + word.end // HOP
            power = self._power[start - self._first : max(end, start + 1) - self._first].sum(axis=1)
            level_db = float(levels.decibels(power).max(initial=-99))
            said.append(
                Said(
                    word.text,
                    start,
                    end,
                    level_db,
                    word.text in wanted,
                    reading.coaxed,
                    reading.by_a_child,
                )
            )
        self._transcript.add(said)
        if any(word.text not in self._calls for word in said):
            self.talk_ns = self._time_ns(burst.start + len(burst) // 2)

    def _timed(self, called: Called) -> Heard:
        start = max(called.said.start - self._first, SILENCE_FRAMES - LEAD_IN_FRAMES)
        onset = onset_frame(self._sound, called.word, range(start, called.said.end - self._first))
        sample = onset * HOP + WINDOW // 2
        first = max(0, sample - BEFORE_SAMPLES)
        call = Call(self._time_ns(self._first + onset), called.word)
        return Heard(
            call, called.clear, self._sound[first : sample + AFTER_SAMPLES], sample - first
        )


def _nearest_channel(sound: Samples) -> Samples:
    """The microphone whose level swings most, as a faulty one's hum, hiss or offset does not.

    Mixing them would comb-filter the word.
    """
    spans = sound[: len(sound) // HUM_SAMPLES * HUM_SAMPLES].reshape(
        -1, HUM_SAMPLES, sound.shape[1]
    )
    return np.ascontiguousarray(sound[:, int(spans.var(axis=1).std(axis=0).argmax())])
