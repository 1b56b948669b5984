"""Turns a stream of sound into timed calls. It keeps three seconds of sound, in memory only."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import vosk

from referee.core.inputs import Call
from referee.core.units import ms
from referee.core.words import CALLS, SNAP, SNAP_POOL
from referee.hearing import levels
from referee.hearing.bursts import Bursts
from referee.hearing.levels import HOP, WINDOW, frames
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Block, Samples, read_blocks
from referee.hearing.words import Decoder

KEPT_FRAMES = frames(3)
LEAD_IN_FRAMES = frames(0.15)
SHORTEST_BURST_FRAMES = frames(0.19)
"""With the quiet that ends it. Anything shorter is a click."""
LEVEL_AND_VOICED = np.array([[1, 1], [2, 1], [4, 0]], np.float32)
SMOOTHING_FRAMES = 5
JUMP_NS = ms(25)
"""A block that starts further than this from where the last one ended means that sound was lost."""
TALK_GAP_FRAMES = frames(0.15)
TALK_WITHIN_DB = 7.0
POOL_WAIT_FRAMES = frames(0.3)
SOUND_BEFORE_S, SOUND_AFTER_S = 0.35, 0.2


@dataclass(frozen=True, slots=True)
class Heard:
    call: Call
    sound: Samples
    """Every channel around the onset, which falls ``SOUND_BEFORE_S`` into it."""


@dataclass(frozen=True, slots=True)
class _Said:
    text: str
    start: int
    end: int
    level_db: float


class Listener:
    """Frame numbers count from the first block, and ``_first`` is the oldest one still kept."""

    def __init__(self, model: vosk.Model, calls: Collection[str] = CALLS) -> None:
        self._calls = frozenset(calls)
        self._decoder = Decoder(model, sorted(self._calls))
        self.due_word: str | None = None
        self._start_afresh(0, 1)

    def _start_afresh(self, at_ns: int, channels: int) -> None:
        silence = frames(SOUND_BEFORE_S) + LEAD_IN_FRAMES
        self._sound = np.zeros((silence * HOP + WINDOW - HOP, channels), np.float32)
        self._power = levels.band_power(self._sound[:, 0])
        self._first, self._end_ns = 0, at_ns
        self._bursts = Bursts()
        self._decoded_until = 0
        self._before: _Said | None = None
        self._held_snap: _Said | None = None

    @property
    def _next(self) -> int:
        return self._first + len(self._power)

    def _time_ns(self, frame: int) -> int:
        return self._end_ns - (len(self._sound) - (frame - self._first) * HOP - WINDOW // 2) * NS_PER_SAMPLE

    @property
    def reported_ns(self) -> int:
        """No call that is still to come began before this."""
        burst = self._bursts.open
        frame = (burst.start if burst else self._next) - LEAD_IN_FRAMES
        return self._time_ns(min(frame, self._held_snap.start - LEAD_IN_FRAMES) if self._held_snap else frame)

    def hear(self, block: Block) -> list[Heard]:
        heard = []
        if abs(block.at_ns - self._end_ns) > JUMP_NS or block.samples.shape[1] != self._sound.shape[1]:
            heard = self.finish()
            self._start_afresh(block.at_ns, block.samples.shape[1])
        spare = max(0, len(self._power) - KEPT_FRAMES)
        self._sound = np.concatenate([self._sound[spare * HOP :], block.samples])
        self._power, self._first, self._end_ns = self._power[spare:], self._first + spare, block.end_ns
        fresh = self._sound[len(self._power) * HOP :]
        if len(fresh) < WINDOW:
            return heard
        first_new = len(self._power)
        power = sum(levels.band_power(channel) for channel in fresh.T) / fresh.shape[1]
        self._power = np.concatenate([self._power, power])
        recent = self._power[first_new - SMOOTHING_FRAMES + 1 :]
        smooth = np.lib.stride_tricks.sliding_window_view(recent, SMOOTHING_FRAMES, axis=0).mean(axis=-1)
        for frame, pair_db in enumerate(levels.decibels(smooth @ LEVEL_AND_VOICED).tolist(), self._first + first_new):
            if ended := self._bursts.add(frame, *pair_db):
                heard += self._decode(ended)
        if self._held_snap and not self._bursts.open and self._next > self._held_snap.end + POOL_WAIT_FRAMES:
            heard += self._release_snap(SNAP)
        return heard

    def finish(self) -> list[Heard]:
        """The sound has stopped: give whatever was still being said."""
        burst, self._bursts.open = self._bursts.open, None
        return (self._decode(range(burst.start, self._next)) if burst else []) + self._release_snap(SNAP)

    def _decode(self, burst: range) -> list[Heard]:
        origin = max(burst.start - LEAD_IN_FRAMES, min(self._decoded_until, burst.start))
        self._decoded_until = burst.stop - frames(0.05)
        if len(burst) < SHORTEST_BURST_FRAMES:
            return []
        sound = self._sound[(origin - self._first) * HOP : (burst.stop - self._first) * HOP]
        said = []
        for word in self._decoder.words(_nearest_channel(sound)):
            start, end = origin + word.start // HOP, origin + word.end // HOP
            power = self._power[start - self._first : max(end, start + 1) - self._first].sum(axis=1)
            said.append(_Said(word.text, start, end, float(levels.decibels(power).max(initial=-99))))
        return self._calls_among(said)

    def _is_talk(self, word: _Said, neighbour: _Said | None) -> bool:
        """A call stands alone or among other calls. Next to other words as loud, it is part of a sentence."""
        if neighbour is None or neighbour.text in self._calls or neighbour.text in ("pool", "[unk]"):
            return False
        gap = max(word.start - neighbour.end, neighbour.start - word.end)
        return gap < TALK_GAP_FRAMES and neighbour.level_db > word.level_db - TALK_WITHIN_DB

    def _calls_among(self, said: list[_Said]) -> list[Heard]:
        heard = []
        for place, word in enumerate(said):
            heard += self._release_snap(SNAP_POOL if word.text in ("pool", "pull", "cool") else SNAP)
            after = said[place + 1] if place + 1 < len(said) else None
            if word.text in self._calls and not (self._is_talk(word, self._before) or self._is_talk(word, after)):
                if word.text == SNAP and SNAP_POOL in self._calls:
                    self._held_snap = word
                else:
                    heard.append(self._timed(word.text, word))
            self._before = word
        return heard

    def _release_snap(self, text: str) -> list[Heard]:
        held, self._held_snap = self._held_snap, None
        return [self._timed(text, held)] if held else []

    def _timed(self, text: str, word: _Said) -> Heard:
        start = max(word.start - self._first, frames(SOUND_BEFORE_S))
        onset = levels.onset_frame(self._power, start - frames(0.05), start + frames(0.1))
        sample = onset * HOP + WINDOW // 2
        around = np.s_[max(0, sample - round(SOUND_BEFORE_S * RATE_HZ)) : sample + round(SOUND_AFTER_S * RATE_HZ)]
        return Heard(Call(self._time_ns(self._first + onset), text), self._sound[around].copy())


def calls_in_recording(listener: Listener, path: Path) -> list[Call]:
    heard = [each for block in read_blocks(path) for each in listener.hear(block)]
    return [each.call for each in heard + listener.finish()]


def _nearest_channel(sound: Samples) -> Samples:
    """The loudest microphone. Mixing them would comb-filter the word."""
    return np.ascontiguousarray(sound[:, int((sound**2).sum(axis=0).argmax())])
