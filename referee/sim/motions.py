"""How cards and hands move over the mat, in millimetres."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from referee.core.cards import Rank
from referee.core.units import NS_PER_S, ms
from referee.vision.mat import PLACES_MM

STACK_AWAY_MM = 108
REACH_NS = ms(225)
SHOULDER_MM = 430
ALOFT = 2**62
"""The layer of a hand in the air. One that has landed has the time of its landing."""


@dataclass(frozen=True, slots=True)
class RealCard:
    rank: Rank
    suit: int


@dataclass(frozen=True, slots=True)
class Placed:
    card: RealCard | None
    """None shows the back."""
    at_mm: complex
    turn_rad: float
    squash: float = 1
    """How much of its length shows while it is being turned over."""


@dataclass(frozen=True, slots=True)
class Hand:
    tip_mm: complex
    towards_player: complex
    seat: str


@dataclass(frozen=True)
class Motion:
    start_ns: int
    end_ns: int
    cards: Callable[[int], list[Placed]]
    hand: Callable[[int], Hand]
    layer: int = 0
    """Its hand is drawn over those with less."""


def place_mm(pile: str) -> complex:
    return complex(*PLACES_MM[pile])


def outwards(seat: str) -> complex:
    return place_mm(seat) / abs(place_mm(seat))


def stack_of(seat: str) -> Placed:
    way = outwards(seat)
    return Placed(None, place_mm(seat) + way * STACK_AWAY_MM, math.atan2(way.imag, way.real))


def towards(seat: str, from_mm: complex) -> complex:
    """The way from a point on the table to a player's shoulder."""
    way = outwards(seat) * SHOULDER_MM - from_mm
    return way / abs(way)


def landing(card: RealCard, seat: str, pile: str, rng: Random, spread_mm: float) -> Placed:
    way = outwards(seat)
    off_mm = complex(rng.gauss(0, spread_mm), rng.gauss(0, spread_mm))
    off_mm *= min(1, 2.6 * spread_mm / max(abs(off_mm), 1))
    return Placed(
        card,
        place_mm(pile) + off_mm,
        math.atan2(way.imag, way.real) + math.pi / 2 + rng.gauss(0, min(0.4, spread_mm / 45)),
    )


def _share(at_ns: int, start_ns: int, span_ns: int) -> float:
    return min(1.0, max(0.0, (at_ns - start_ns) / span_ns))


def flip(
    rest: Placed, seat: str, turned_ns: int, rng: Random, *, covered_until_ns: int = 0
) -> tuple[Motion, int]:
    """A card is carried in, turned over on the way, and slides to rest.

    Also gives when it stops.
    """
    way = towards(seat, rest.at_mm) * cmath.rect(1, rng.gauss(0, 0.08))
    fall_ns, turning_ns = ms(rng.uniform(170, 300)), ms(rng.uniform(70, 110))
    travel_mm, twist_rad = rng.uniform(45, 75), rng.gauss(0, 0.2)
    grip_mm = way * rng.uniform(10, 40) + way * 1j * rng.uniform(-22, 22)
    rest_ns = turned_ns + fall_ns
    let_go_ns = covered_until_ns or rest_ns + ms(rng.choice((-60, -30, 0, 40, 120, 250)))

    def card_at(at_ns: int) -> Placed:
        left = (1 - _share(at_ns, turned_ns, fall_ns)) ** 2
        carried_mm = max(0, turned_ns - at_ns) / NS_PER_S * 420
        return Placed(
            rest.card if at_ns > turned_ns else None,
            rest.at_mm + way * (travel_mm * left + carried_mm),
            rest.turn_rad + twist_rad * left,
            max(0.03, math.sin(math.pi / 2 * min(1, abs(at_ns - turned_ns) / turning_ns))),
        )

    def hand_at(at_ns: int) -> Hand:
        held = card_at(min(at_ns, let_go_ns))
        tip_mm = held.at_mm + grip_mm * held.squash + way * 200 * _share(at_ns, let_go_ns, ms(230))
        if covered_until_ns:
            tip_mm -= (
                way
                * 125
                * _share(at_ns, rest_ns - ms(90), ms(50))
                * (1 - _share(at_ns, let_go_ns, ms(170)))
            )
        return Hand(tip_mm, way, seat)

    end_ns = max(rest_ns, let_go_ns + ms(230))
    return Motion(
        turned_ns - ms(140), end_ns, lambda at_ns: [card_at(at_ns)] * (at_ns < rest_ns), hand_at
    ), rest_ns


def slide(stages: Sequence[list[Placed]], seat: str, start_ns: int, span_ns: int) -> Motion:
    """A hand pushes cards from where they lie through each stage in turn."""
    way = outwards(seat)

    def cards_at(at_ns: int) -> list[Placed]:
        along = _share(at_ns, start_ns, span_ns) * (len(stages) - 1)
        stage = min(int(along), len(stages) - 2)
        done = 0.5 - math.cos(math.pi * (along - stage)) / 2
        return [
            replace(
                a,
                at_mm=a.at_mm + (b.at_mm - a.at_mm) * done,
                turn_rad=a.turn_rad + (b.turn_rad - a.turn_rad) * done,
            )
            for a, b in zip(stages[stage], stages[stage + 1], strict=True)
        ]

    def hand_at(at_ns: int) -> Hand:
        away = (
            1
            - _share(at_ns, start_ns - ms(150), ms(150))
            + _share(at_ns, start_ns + span_ns, ms(150))
        )
        return Hand(cards_at(at_ns)[-1].at_mm + way * (8 + 150 * away), way, seat)

    def moving(at_ns: int) -> list[Placed]:
        return cards_at(at_ns) if start_ns <= at_ns < start_ns + span_ns else []

    return Motion(start_ns - ms(150), start_ns + span_ns + ms(150), moving, hand_at)


def reach(to_mm: complex, seat: str, start_ns: int, rest_ns: int, past_mm: float) -> Motion:
    """A hand reaches out until its fingertips are some way past a point, and rests there."""
    way, leave_ns = towards(seat, to_mm), start_ns + REACH_NS + rest_ns

    def hand_at(at_ns: int) -> Hand:
        done = _share(at_ns, start_ns, REACH_NS) + _share(at_ns, leave_ns, REACH_NS)
        out = math.sin(math.pi / 2 * done)
        return Hand(to_mm + way * (200 - (200 + past_mm) * out), way, seat)

    return Motion(start_ns, leave_ns + REACH_NS, lambda _: [], hand_at)


def hover(seat: str, start_ns: int, span_ns: int, rng: Random, further_mm: float) -> Motion:
    """A player's other hand waits by the middle pile, and is never quite still."""
    way = outwards(seat) * cmath.rect(1, rng.choice((-0.35, 0.35)))
    out_mm, sway_rad_s = rng.uniform(55, 100) + further_mm, rng.uniform(3, 7)

    def hand_at(at_ns: int) -> Hand:
        away = 1 - _share(at_ns, start_ns, REACH_NS) + _share(at_ns, start_ns + span_ns, REACH_NS)
        sway_mm = cmath.rect(12, sway_rad_s * (at_ns - start_ns) / NS_PER_S)
        return Hand(way * (out_mm + 200 * away) + sway_mm, way, seat)

    return Motion(start_ns, start_ns + span_ns + REACH_NS, lambda _: [], hand_at, ALOFT)
