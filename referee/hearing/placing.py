"""Tells which seats shouted a word, and in what order.

The sound is shared out among the voices, and each gives the moments at which it may have begun to
shout. The first shouter is the earliest that is vouched for: its start is the onset of the word that
was heard, or the word is heard again in its sound alone. Any other voice that may have shouted first,
or in a tie, leaves the race with no seat, so that the table is asked.

Its thresholds are set in simulated rooms, and are untried in a real one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from referee.hearing import shouts
from referee.hearing.directions import HOP, WINDOW, frames, spectra
from referee.hearing.seats import Seat, Voice, timbre_db, voices_in
from referee.hearing.shares import Shares
from referee.hearing.shouts import Shows
from referee.hearing.sound import NS_PER_SAMPLE, Samples

FindWord = Callable[[Samples], int | None]
"""From one voice's sound to the sample at which a call begins in it, if any does."""

FRAME_NS = HOP * NS_PER_SAMPLE
BLUR_FRAMES = frames(0.004)
"""A gap this little under the tie may really be over it."""
SAME_ONSET_FRAMES = frames(0.04)
"""Twice the onset's usual error, and less than a tie."""
VOSK_BLUR_FRAMES, LEAD_IN_FRAMES = frames(0.1), frames(0.1)
"""Vosk starts a word up to 100 ms early."""
DROWNED_FRAMES = range(-frames(0.06), frames(0.02))
"""A voice that begins this near the first shout can be drowned by it before it shows."""
UNLIKE_DB, TIMES_AS_UNLIKE = 4.0, 2.5
"""When a shout's timbre is plainly not its seat's, but another's.

Only this shows an array that has turned by a whole seat. Of shouts from their own seats, under one in
200 is so unlike itself.
"""


@dataclass(frozen=True, slots=True)
class Shout:
    seat: str | None
    after_onset_ns: int


@dataclass(frozen=True)
class Placing:
    shouts: tuple[Shout, ...] = (Shout(None, 0),)
    """In order. There is only one, with no seat, if the first is in doubt."""
    astray: bool = False
    """A shout did not fit the roll call."""
    only_talk: bool = False
    """No voice broke its silence with anything like the word."""


@dataclass(frozen=True)
class _Suspect:
    """A voice that may have begun to shout at this frame."""

    voice: Voice
    frame: int
    shows: Shows
    shares: Shares
    number: int
    find_word: FindWord

    @cached_property
    def word_frame(self) -> int | None:
        """Where Vosk hears the word in this voice alone. It is slow, so it is asked last."""
        first = max(0, self.frame - LEAD_IN_FRAMES)
        last = self.frame + shouts.WORD_FRAMES + LEAD_IN_FRAMES
        sample = self.find_word(self.shares.alone(self.number, slice(first, last)))
        return None if sample is None else first + sample // HOP

    @property
    def is_timed(self) -> bool:
        """Whether a vowel followed its opening as a word's does."""
        return self.shows not in (Shows.OPENING, Shows.VOWEL)

    @property
    def looks_like_a_shout(self) -> bool:
        return self.shows is Shows.ALL and not self.voice.talking

    def shouted(self, onset: int) -> bool:
        if self.voice.talking and self.voice.seat is None:  # An onlooker.
            return False
        if self.looks_like_a_shout and abs(self.frame - onset) <= SAME_ONSET_FRAMES:
            return True
        # Vosk finds the word in about one talker's sound in thirty, so a talker must show it all.
        return (
            (self.shows is Shows.ALL or (self.is_timed and not self.voice.talking))
            and self.word_frame is not None
            and abs(self.word_frame - self.frame) <= VOSK_BLUR_FRAMES
        )

    def may_rival(self, first: int, tie_frames: float) -> bool:
        """Whether it may have shouted before the frame of the first sure shout, or tied with it."""
        gap = self.frame - first
        if gap >= (tie_frames if self.is_timed else DROWNED_FRAMES.stop):
            return False
        if self.looks_like_a_shout or (gap in DROWNED_FRAMES and not self.voice.talking):
            return True
        # The first shout leaks into every beam, so a card's click needs a word that is earlier.
        latest = (
            DROWNED_FRAMES.start
            if self.shows is Shows.OPENING
            else max(0, gap) + DROWNED_FRAMES.stop
        )
        return self.word_frame is not None and self.word_frame < first + latest

    def sounds_like_another(self, seats: Mapping[str, Seat]) -> bool:
        heard_db = timbre_db(self.shares, self.number, self.frame)
        unlike_db = {name: float((heard_db - seat.timbre_db).std()) for name, seat in seats.items()}
        own_db = unlike_db[self.voice.seat or ""]
        return own_db > max(UNLIKE_DB, TIMES_AS_UNLIKE * min(unlike_db.values()))


def _suspects(
    sound: Samples, onset_sample: int, word: str, seats: Mapping[str, Seat], find_word: FindWord
) -> tuple[list[_Suspect], int]:
    """Earliest first, with the frame of the word's onset."""
    heard, onset = spectra(sound), (onset_sample - WINDOW // 2) // HOP
    opens = max(0, onset - shouts.EARLIEST_FRAMES)
    voices = voices_in(heard, opens, seats)
    skipped = max(0, opens - shouts.BREATH_FRAMES)
    shares = Shares(heard[skipped:], np.array([voice.direction for voice in voices]))
    onset -= skipped
    shape = shouts.HISSED if word.startswith("s") else shouts.UNHISSED
    suspects = [
        _Suspect(voice, start.frame, start.shows, shares, number, find_word)
        for number, voice in enumerate(voices)
        for start in shouts.starts_of(shares, number, onset, shape)
    ]
    return sorted(suspects, key=lambda each: each.frame), onset


def _retimed(suspects: list[_Suspect], first: _Suspect) -> list[_Suspect]:
    """A later shout shows only once it rivals the first in loudness, which can be long after."""
    since = max(0, first.frame + DROWNED_FRAMES.start)
    under = first.shares.under(first.number, slice(since, first.frame + shouts.BREATH_FRAMES))
    retimed = [
        replace(each, frame=since + shouts.drowned_start(under[each.number], each.frame - since))
        if each.is_timed and each.frame > first.frame
        else each
        for each in suspects
    ]
    return sorted(retimed, key=lambda each: each.frame)


def _began(suspects: list[_Suspect], first: _Suspect, tie_frames: float) -> dict[str, int] | None:
    """The frame at which each seat shouted, in order. None if another may have been first or tied."""
    # Among talk, a faint opening is as likely to be a talker's echo.
    among_talk = any(
        each.voice.talking
        or each.voice.seat is None
        or (each.shows is not Shows.OPENING and each.frame < first.frame + DROWNED_FRAMES.start)
        for each in suspects
    )
    began = {first.voice.seat or "": first.frame}
    for each in suspects:
        seat, gap = each.voice.seat, each.frame - first.frame
        if seat is None or seat in began:
            continue
        shouted = each.looks_like_a_shout or (each.shows is Shows.FAINTLY and not among_talk)
        if shouted and (0 <= gap < tie_frames - BLUR_FRAMES or gap >= tie_frames):
            began[seat] = each.frame
        elif each.may_rival(first.frame, tie_frames):
            return None
    return began


def place(
    sound: Samples,
    onset_sample: int,
    word: str,
    seats: Mapping[str, Seat],
    tie_ns: int,
    find_word: FindWord,
) -> Placing:
    """``sound`` is samples by channels, and ``word`` was heard to begin at ``onset_sample``."""
    suspects, onset = _suspects(sound, onset_sample, word, seats, find_word)
    first = next((each for each in suspects if each.shouted(onset)), None)
    if first is None:
        only_talk = not any(each.is_timed and not each.voice.talking for each in suspects)
        return Placing(only_talk=only_talk)
    if first.voice.seat is None:
        return Placing(astray=True)
    began = _began(_retimed(suspects, first), first, tie_ns / FRAME_NS)
    if began is None:
        return Placing()
    # Shouts that tie blur each other's timbre.
    tied = sum((frame - first.frame) * FRAME_NS < tie_ns for frame in began.values()) > 1
    if not tied and first.sounds_like_another(seats):
        return Placing(astray=True)
    return Placing(tuple(Shout(seat, (frame - onset) * FRAME_NS) for seat, frame in began.items()))
