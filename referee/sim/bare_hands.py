"""How bare hands slap a pile: at different speeds, with bounces, slides, misses and flinches."""

import cmath
from random import Random

from referee.core.units import ms
from referee.sim.motions import ALOFT, SHOULDER_MM, Hand, Motion, outwards

FROM_MM = 300
LIFTING_NS = ms(260)
BOUNCES, SLIDES, MISSES = 0.25, 0.25, 0.08
WIDEST_SHOULDER_RAD = 0.35
EARLIEST_START_NS = ms(600)
"""Before a landing, if the hand misses first."""


def _left(at_ns: int, start_ns: int, span_ns: int) -> float:
    return min(1.0, max(0.0, 1 - (at_ns - start_ns) / span_ns))


def way_in(seat: str, seats: tuple[str, ...], card_mm: complex, rng: Random) -> complex:
    """To either shoulder, so arms cross over. In a crowd, people keep their elbows in."""
    gaps_rad = (abs(cmath.phase(outwards(each) / outwards(seat))) for each in seats if each != seat)
    widest_rad = min(WIDEST_SHOULDER_RAD, min(gaps_rad) / 4)
    shoulder = outwards(seat) * cmath.rect(SHOULDER_MM, rng.uniform(-widest_rad, widest_rad))
    return cmath.rect(1, cmath.phase(shoulder - card_mm))


def slap(
    seat: str, way: complex, card_mm: complex, landed_ns: int, lift_ns: int, rng: Random
) -> Motion:
    flight_ns, softness = ms(rng.uniform(110, 280)), rng.uniform(1, 2)
    past_mm = complex(rng.uniform(45, 100), rng.gauss(0, 13))
    slide_mm = rng.uniform(8, 25) * (rng.random() < SLIDES)
    bounce_mm = rng.uniform(4, 10) * (rng.random() < BOUNCES)
    # A miss lands short of the card, and comes on from there.
    missed = rng.random() < MISSES
    last_mm = past_mm.real + rng.uniform(60, 90) if missed else FROM_MM
    start_ns = landed_ns - (EARLIEST_START_NS if missed else flight_ns)

    def hand_at(at_ns: int) -> Hand:
        out_mm = (FROM_MM - last_mm) * _left(at_ns, start_ns, flight_ns) ** softness
        out_mm += last_mm * _left(at_ns, landed_ns - flight_ns, flight_ns) ** softness
        out_mm -= slide_mm * (1 - _left(at_ns, landed_ns, ms(130)) ** 2)
        out_mm += bounce_mm * (1 - abs(2 * _left(at_ns, landed_ns, ms(120)) - 1))
        out_mm += FROM_MM * (1 - _left(at_ns, lift_ns, LIFTING_NS)) ** 1.5
        return Hand(card_mm + way * (out_mm - past_mm), way, seat)

    return Motion(start_ns, lift_ns + LIFTING_NS, lambda _: [], hand_at, landed_ns)


def flinch(seat: str, way: complex, card_mm: complex, at_ns: int, rng: Random) -> Motion:
    out_ns, back_ns, short_mm = (
        ms(rng.uniform(120, 220)),
        ms(rng.uniform(200, 350)),
        rng.uniform(35, 80),
    )

    def hand_at(now_ns: int) -> Hand:
        away = _left(now_ns, at_ns - out_ns, out_ns) + 1 - _left(now_ns, at_ns, back_ns)
        return Hand(card_mm + way * (short_mm + 230 * away**1.5), way, seat)

    return Motion(at_ns - out_ns, at_ns + back_ns, lambda _: [], hand_at, ALOFT)
