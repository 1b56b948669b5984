"""What the roll call teaches of each seat, and which seat a voice belongs to.

Its thresholds are set in simulated rooms, and are untried in a real one.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from referee.hearing.directions import (
    SAME_VOICE,
    Direction,
    angle_between,
    bins_between,
    frames,
    sightings,
    spectra,
)
from referee.hearing.levels import SILENT_POWER, Spectra, decibels
from referee.hearing.roll_call import SOUND_AFTER_S, SOUND_BEFORE_S
from referee.hearing.shares import Shares
from referee.hearing.sound import Samples

HEAD_MOVES = 0.25
"""In radians, as far as one head's direction strays in a shout or a sentence."""
LEANS = 0.33
"""From where it was at the roll call. Leaning 25 cm in, past an array that is off centre, is 0.25."""
WELL_SIGHTED = 0.7
"""Two glances. One alone may be a chance mixture of two voices."""
TIMBRE_BANDS = [bins_between(*hz) for hz in pairwise(range(600, 7601, 500))]
TIMBRE_RANGE_DB = 25.0
"""Under its loudest band, a voice's spectrum is mostly other people's."""


@dataclass(frozen=True)
class Seat:
    direction: Direction
    timbre_db: Samples


@dataclass(frozen=True)
class Voice:
    direction: Direction
    seat: str | None
    """None for an onlooker."""
    talking: bool = False
    """It was sounding before any shout could have begun."""


def timbre_db(shares: Shares, number: int, start: int) -> Samples:
    """The shape of the spectrum as a voice's shout opens, whatever its loudness."""
    power = shares.spectrum(number, slice(start, start + frames(SOUND_AFTER_S)))
    levels_db = decibels(np.array([power[band].sum() for band in TIMBRE_BANDS]) + SILENT_POWER)
    return np.asarray(levels_db - levels_db.max(), np.float32).clip(-TIMBRE_RANGE_DB)


def learn_seat(shout: Samples) -> Seat | None:
    """From one player's shout at the roll call. None if it was too faint, or not alone."""
    heard, onset = spectra(shout), frames(SOUND_BEFORE_S)
    found = sightings(heard, slice(onset - frames(0.02), None))
    if not found or found[0].weight < WELL_SIGHTED:
        return None
    direction = found[0].direction
    elsewhere = [each for each in found if angle_between(each.direction, direction) > HEAD_MOVES]
    if sum(each.weight for each in elsewhere) > found[0].weight / 2:
        return None
    return Seat(direction, timbre_db(Shares(heard, direction[None]), 0, onset))


def _seat_at(direction: Direction, seats: Mapping[str, Seat]) -> str | None:
    angles = {name: angle_between(direction, seat.direction) for name, seat in seats.items()}
    nearest = min(angles, key=angles.__getitem__)
    return nearest if angles[nearest] < LEANS else None


def voices_in(heard: Spectra, opens: int, seats: Mapping[str, Seat]) -> list[Voice]:
    """Everyone who was talking before frame ``opens`` or sounded after it, and every other seat.

    A seat can have two voices: its player, and a talker who stands just behind.
    """
    voices: list[Voice] = []

    def is_new(direction: Direction, *, from_talkers: float) -> bool:
        return all(
            angle_between(direction, each.direction)
            > (from_talkers if each.talking else HEAD_MOVES)
            for each in voices
        )

    def has_a_player(seat: str) -> bool:
        return any(each.seat == seat and not each.talking for each in voices)

    for each in sightings(heard, slice(opens)):
        if each.weight >= WELL_SIGHTED and is_new(each.direction, from_talkers=HEAD_MOVES):
            voices.append(Voice(each.direction, _seat_at(each.direction, seats), talking=True))
    for each in sightings(heard, slice(opens, None)):
        seat = _seat_at(each.direction, seats)
        wanted = not has_a_player(seat) if seat else each.weight >= WELL_SIGHTED
        if wanted and is_new(each.direction, from_talkers=SAME_VOICE):
            voices.append(Voice(each.direction, seat))
    for name, known in seats.items():
        near = (angle_between(known.direction, each.direction) < SAME_VOICE for each in voices)
        if not (has_a_player(name) or any(near)):
            voices.append(Voice(known.direction, name))
    return voices
