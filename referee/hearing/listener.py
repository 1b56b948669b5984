"""Turns a stream of sound into timed calls. It keeps three seconds of sound, in memory only.

Its thresholds are set for the simulated room of ``bench voices``, and are untried in a real one.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import vosk

from referee.core.inputs import Call
from referee.core.units import ms
from referee.core.words import CALLS, SNAP, SNAP_POOL
from referee.hearing import levels
from referee.hearing.bursts import Bursts
from referee.hearing.levels import HOP, WINDOW, frames
from referee.hearing.onsets import onset_frame
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Block, Samples
from referee.hearing.talk import Said, is_in_a_sentence, runs_into_talk
from referee.hearing.vocabulary import EAGER, WARY, expecting, grammar
from referee.hearing.words import Decoder, Word, pitch_hz

KEPT_FRAMES = frames(3)
LEAD_IN_FRAMES = frames(0.15)
SHORTEST_BURST_FRAMES = frames(0.19)
"""With the quiet that ends it. Anything shorter is a click."""
LEVEL_AND_VOICED = np.array([[1, 1], [2, 1], [4, 0]], np.float32)
SMOOTHING_FRAMES = 5
HUM_SAMPLES = RATE_HZ // 50
JUMP_NS = ms(25)
"""A block that starts further than this from where the last one ended means that sound was lost."""
DUE_WITHIN_NS, SNAP_WITHIN_NS = ms(400), ms(1500)
"""Of a card, for a call to be listened for eagerly."""
CHILD_HZ = (200, 480)
POOL_WAIT_FRAMES = frames(0.3)
SOUND_BEFORE_S, SOUND_AFTER_S = 0.5, 0.3


@dataclass(frozen=True, slots=True)
class Heard:
    call: Call
    said: Said
    sound: Samples
    """Every channel around the onset, which falls ``SOUND_BEFORE_S`` into it."""


class Listener:
    """Frame numbers count from the first block, and ``_first`` is the oldest one still kept."""

    def __init__(self, model: vosk.Model, calls: Collection[str] = CALLS) -> None:
        self._calls = frozenset(calls)
        self._wary = Decoder(model, grammar(self._calls, WARY))
        self._eager = cache(lambda: Decoder(model, grammar(self._calls, EAGER)))
        self._expecting = lru_cache(32)(lambda due: Decoder(model, expecting(self._calls, due)))
        self.due: Collection[tuple[str, int]] = ()
        """Calls that the game expects, each with the time at which its card showed."""
        self._transcript: list[Said] | None = None
        self._start_afresh(0, 1)

    def _start_afresh(self, at_ns: int, channels: int) -> None:
        silence = frames(SOUND_BEFORE_S) + LEAD_IN_FRAMES
        self._sound = np.zeros((silence * HOP + WINDOW - HOP, channels), np.float32)
        self._power = levels.band_power(self._sound)
        self._first, self._end_ns = 0, at_ns
        self._bursts = Bursts()
        self._decoded_until = 0
        self._before: Said | None = None
        self._held_snap: Said | None = None

    @property
    def _next(self) -> int:
        return self._first + len(self._power)

    def _time_ns(self, frame: int) -> int:
        return (
            self._end_ns
            - (len(self._sound) - (frame - self._first) * HOP - WINDOW // 2) * NS_PER_SAMPLE
        )

    @property
    def reported_ns(self) -> int:
        """No call that is still to come began before this."""
        burst = self._bursts.open
        frame = (burst.start if burst else self._next) - LEAD_IN_FRAMES
        return self._time_ns(
            min(frame, self._held_snap.start - LEAD_IN_FRAMES) if self._held_snap else frame
        )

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
        self._power, self._first, self._end_ns = (
            self._power[spare:],
            self._first + spare,
            block.end_ns,
        )
        fresh = self._sound[len(self._power) * HOP :]
        if len(fresh) < WINDOW:
            return heard
        first_new = len(self._power)
        self._power = np.concatenate([self._power, levels.band_power(fresh)])
        recent = self._power[first_new - SMOOTHING_FRAMES + 1 :]
        smooth = np.lib.stride_tricks.sliding_window_view(recent, SMOOTHING_FRAMES, axis=0).mean(
            axis=-1
        )
        for frame, pair_db in enumerate(
            levels.decibels(smooth @ LEVEL_AND_VOICED).tolist(), self._first + first_new
        ):
            if ended := self._bursts.add(frame, *pair_db):
                heard += self._decode(ended)
        if (
            self._held_snap
            and not self._bursts.open
            and self._next > self._held_snap.end + POOL_WAIT_FRAMES
        ):
            heard += self._release_snap(SNAP)
        return heard

    def calls_in(self, recording: Iterable[Block]) -> list[Call]:
        """With no game to go by, but the whole of each sentence to hand."""
        self._transcript = transcript = list[Said]()
        self._start_afresh(0, 1)
        heard = [(each.call, each.said) for block in recording for each in self.hear(block)]
        heard += [(each.call, each.said) for each in self.finish()]
        self._transcript = None
        place_of = {said: place for place, said in enumerate(transcript)}
        return [
            call
            for call, said in heard
            if not is_in_a_sentence(place_of[said], transcript, self._calls)
        ]

    def finish(self) -> list[Heard]:
        """The sound has stopped: give whatever was still being said."""
        burst, self._bursts.open = self._bursts.open, None
        return (self._decode(range(burst.start, self._next)) if burst else []) + self._release_snap(
            SNAP
        )

    def _decode(self, burst: range) -> list[Heard]:
        origin = max(burst.start - LEAD_IN_FRAMES, min(self._decoded_until, burst.start))
        self._decoded_until = burst.stop - frames(0.05)
        if len(burst) < SHORTEST_BURST_FRAMES:
            return []
        sound = self._sound[(origin - self._first) * HOP : (burst.stop - self._first) * HOP]
        said = []
        for word in self._words(_nearest_channel(sound), burst):
            start, end = origin + word.start // HOP, origin + word.end // HOP
            power = self._power[start - self._first : max(end, start + 1) - self._first].sum(axis=1)
            said.append(Said(word.text, start, end, float(levels.decibels(power).max(initial=-99))))
        return self._calls_among(said)

    def _words(self, sound: Samples, burst: range) -> list[Word]:
        """Listen warily first. If that finds no call, listen eagerly for the due call, or in a
        recording for a child's.

        The first listen knows nothing of what is due, so a miscount is heard as what it is.
        """
        words = self._wary.words(sound)
        calls = sum(word.text in self._calls for word in words)
        if self._transcript is not None:
            a_child = calls < len(words) and CHILD_HZ[0] < pitch_hz(sound) < CHILD_HZ[1]
            again = self._eager().words(sound) if a_child else words
            return again if sum(word.text in self._calls for word in again) > calls else words
        start_ns, end_ns = self._time_ns(burst.start), self._time_ns(burst.stop)
        due = {
            word
            for word, at_ns in self.due
            if start_ns - (SNAP_WITHIN_NS if word == SNAP else DUE_WITHIN_NS) < at_ns < end_ns
        }
        if not due or any(word.text in due for word in words):
            return words
        again = self._expecting(frozenset(due)).words(sound)
        return (
            again
            if any(word.text in self._calls for word in again)
            and (not calls or any(word.text in due for word in again))
            else words
        )

    def _calls_among(self, said: list[Said]) -> list[Heard]:
        heard = []
        for place, word in enumerate(said):
            heard += self._release_snap(
                SNAP_POOL if word.text in ("pool", "pull", "cool") else SNAP
            )
            after = said[place + 1] if place + 1 < len(said) else None
            if self._transcript is not None:
                self._transcript.append(word)
            shouted_over = word.text == SNAP and any(due == SNAP for due, _ in self.due)
            in_talk = (
                self._transcript is None
                and not shouted_over
                and any(runs_into_talk(word, other, self._calls) for other in (self._before, after))
            )
            if word.text in self._calls and not in_talk:
                if word.text == SNAP and SNAP_POOL in self._calls:
                    self._held_snap = word
                else:
                    heard.append(self._timed(word.text, word))
            self._before = word
        return heard

    def _release_snap(self, text: str) -> list[Heard]:
        held, self._held_snap = self._held_snap, None
        return [self._timed(text, held)] if held else []

    def _timed(self, text: str, word: Said) -> Heard:
        start = max(word.start - self._first, frames(SOUND_BEFORE_S))
        onset = onset_frame(self._sound, text, range(start, word.end - self._first))
        sample = onset * HOP + WINDOW // 2
        around = np.s_[
            max(0, sample - round(SOUND_BEFORE_S * RATE_HZ)) : sample
            + round(SOUND_AFTER_S * RATE_HZ)
        ]
        return Heard(
            Call(self._time_ns(self._first + onset), text), word, self._sound[around].copy()
        )


def _nearest_channel(sound: Samples) -> Samples:
    """The microphone whose level swings most, as a faulty one's hum, hiss or offset does not.

    Mixing them would comb-filter the word.
    """
    spans = sound[: len(sound) // HUM_SAMPLES * HUM_SAMPLES].reshape(
        -1, HUM_SAMPLES, sound.shape[1]
    )
    return np.ascontiguousarray(sound[:, int(spans.var(axis=1).std(axis=0).argmax())])
