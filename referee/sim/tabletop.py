"""The cards on the simulated table, and everything that hands do to them."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, count
from random import Random

from referee.core.inputs import MIDDLE
from referee.core.units import ms
from referee.sim import bare_hands, motions
from referee.sim.film import Film
from referee.sim.motions import Motion, Placed, RealCard
from referee.vision.framing import Image

SWEEP_NS = ms(380)
SHOWN_WHILE_MOVING = 6
TIDY_MM, MIDDLE_SPREAD_MM = (2.0, 6.0, 12.0, 16.0), (6.0, 20.0, 42.0)
"""How far players' cards stray, as standard deviations. The widest spreads a pile over 30 cm."""


class Tabletop:
    def __init__(self, film: Film, seats: Sequence[str], rng: Random) -> None:
        self.film, self._rng = film, rng
        self._stacks = [motions.stack_of(seat) for seat in seats]
        self.piles: dict[str, list[Placed]] = {pile: [] for pile in (*seats, MIDDLE)}
        self._spread_mm = {seat: rng.choice(TIDY_MM) for seat in seats}
        self.middle_spread_mm = rng.choice(MIDDLE_SPREAD_MM)
        self._motions: list[Motion] = []
        self._agenda: list[tuple[int, int, Callable[[], None]]] = []
        self._tickets = count()
        self._thumps_ns: list[int] = []
        self._newest_mm = 0j
        """Where the last card to be played is going to rest."""
        for stack in self._stacks:
            film.put_down(stack)

    def _at(self, at_ns: int, deed: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (at_ns, next(self._tickets), deed))

    def _put(self, pile: str, cards: Sequence[Placed]) -> None:
        for placed in cards:
            self.piles[pile].append(placed)
            self.film.put_down(placed)

    def _lift(self, pile: str, how_many: int) -> None:
        lying = self.piles[pile]
        gone, self.piles[pile] = lying[len(lying) - how_many :], lying[: len(lying) - how_many]
        if gone:
            self.film.take_away(
                gone, [*self._stacks, *(card for cards in self.piles.values() for card in cards)]
            )

    def flip(
        self,
        card: RealCard,
        seat: str,
        pile: str,
        turned_ns: int,
        *,
        squarely: bool = False,
        covered_until_ns: int = 0,
        pool: bool = False,
    ) -> int:
        """Play a card whose face comes into view at a time. Returns when it comes to rest."""
        spread_mm = self.middle_spread_mm if pile == MIDDLE and not pool else self._spread_mm[seat]
        rest = motions.landing(card, seat, pile, self._rng, spread_mm)
        if squarely and self.piles[pile]:
            rest = replace(self.piles[pile][-1], card=card)
        motion, rest_ns = motions.flip(
            rest, seat, turned_ns, self._rng, covered_until_ns=covered_until_ns
        )
        self._motions.append(motion)
        self._newest_mm = rest.at_mm
        self._at(rest_ns, lambda: self._put(pile, [rest]))
        return rest_ns

    def _slide(
        self,
        pile: str,
        seat: str,
        at_ns: int,
        moves: Sequence[Callable[[list[Placed]], list[Placed]]],
        onto: str | None,
    ) -> None:
        def begin() -> None:
            if not (lying := list(self.piles[pile])):
                return
            stages = list(accumulate(moves, lambda cards, move: move(cards), initial=lying))
            ends = stages[-1]
            shown = min(len(ends), SHOWN_WHILE_MOVING)
            span_ns = SWEEP_NS * (len(moves) + 1) // 2
            self._motions.append(
                motions.slide([cards[-shown:] for cards in stages], seat, at_ns, span_ns)
            )
            self._at(at_ns, lambda: self._lift(pile, min(len(ends), len(self.piles[pile]))))
            if onto:
                self._at(at_ns + span_ns, lambda: self._put(onto, ends))

        self._at(at_ns - ms(150), begin)

    def sweep(self, pile: str, seat: str, at_ns: int, *, to_pool: bool = False) -> None:
        """A seat gathers a pile, and draws it in to its own edge or pushes it onto the pool."""
        place_mm = motions.place_mm(pile)
        way_mm = -place_mm if to_pool else motions.outwards(seat) * (280 if pile == MIDDLE else 190)

        def gathered(lying: list[Placed]) -> list[Placed]:
            return [replace(card, at_mm=place_mm + (card.at_mm - place_mm) * 0.4) for card in lying]

        def drawn(lying: list[Placed]) -> list[Placed]:
            return [replace(card, at_mm=card.at_mm + way_mm) for card in lying]

        moves = [gathered, drawn] if pile == MIDDLE else [drawn]
        self._slide(pile, seat, at_ns, moves, MIDDLE if to_pool else None)

    def nudge(self, pile: str, seat: str, at_ns: int) -> None:
        by_mm, by_rad = (
            complex(self._rng.gauss(0, 5), self._rng.gauss(0, 5)),
            self._rng.gauss(0, 0.15),
        )

        def moved(lying: list[Placed]) -> list[Placed]:
            top = lying[-1]
            return [replace(top, at_mm=top.at_mm + by_mm, turn_rad=top.turn_rad + by_rad)]

        self._slide(pile, seat, at_ns, [moved], pile)

    def square_up(self, pile: str, seat: str, at_ns: int) -> None:
        def moved(lying: list[Placed]) -> list[Placed]:
            neat = motions.place_mm(pile), lying[-1].turn_rad
            return [
                Placed(
                    card.card, neat[0] + self._rng.gauss(0, 0.8), neat[1] + self._rng.gauss(0, 0.02)
                )
                for card in lying
            ]

        self._slide(pile, seat, at_ns, [moved], pile)

    def take_back(self, pile: str, seat: str, at_ns: int) -> None:
        def moved(lying: list[Placed]) -> list[Placed]:
            return [replace(lying[-1], at_mm=lying[-1].at_mm + motions.outwards(seat) * 280)]

        self._slide(pile, seat, at_ns, [moved], None)

    def wave_over(
        self, pile: str, seat: str, at_ns: int, *, rest_ns: int = 0, past_mm: float = 80
    ) -> None:
        self._motions.append(motions.reach(motions.place_mm(pile), seat, at_ns, rest_ns, past_mm))

    def hover(self, seat: str, at_ns: int, for_ns: int, *, wary: bool = False) -> None:
        """Where hands are the slaps, people are ``wary`` of waiting too near the cards."""
        self._motions.append(motions.hover(seat, at_ns, for_ns, self._rng, 55 * wary))

    def slap(self, seat: str, at_ns: int) -> None:
        """A hand lands on the middle pile's top card at this time."""

        def begin() -> None:
            aim_mm = next((card.at_mm for card in self.piles[MIDDLE][-1:]), 0j)
            rest_ns, past_mm = ms(self._rng.uniform(150, 400)), self._rng.uniform(40, 100)
            self._motions.append(motions.reach(aim_mm, seat, start_ns, rest_ns, past_mm))

        start_ns = at_ns - motions.REACH_NS
        self._at(start_ns, begin)

    def slap_bare(self, seat: str, seats: tuple[str, ...], at_ns: int) -> None:
        """With no button under the other hand. It stays down until the heap has been looked at."""
        way = bare_hands.way_in(seat, seats, self._newest_mm, self._rng)
        lift_ns = at_ns + ms(self._rng.uniform(650, 900))
        self._motions.append(bare_hands.slap(seat, way, self._newest_mm, at_ns, lift_ns, self._rng))

    def flinch(self, seat: str, seats: tuple[str, ...], at_ns: int) -> None:
        way = bare_hands.way_in(seat, seats, self._newest_mm, self._rng)
        self._motions.append(bare_hands.flinch(seat, way, self._newest_mm, at_ns, self._rng))

    def thump(self, at_ns: int) -> None:
        self._thumps_ns.append(at_ns)

    def set_out(self, piles: dict[str, list[RealCard]]) -> None:
        """Put these cards on the table at once, in place of whatever is there."""
        self._agenda, self._motions = [], []
        seat = next(iter(self._spread_mm))
        for pile in self.piles:
            self._lift(pile, len(self.piles[pile]))
            self._put(
                pile,
                [motions.landing(card, seat, pile, self._rng, 5) for card in piles.get(pile, [])],
            )

    def frame(self, at_ns: int) -> Image:
        while self._agenda and self._agenda[0][0] <= at_ns:
            heapq.heappop(self._agenda)[2]()
        self._motions = [motion for motion in self._motions if motion.end_ns > at_ns]
        self._thumps_ns = [thump_ns for thump_ns in self._thumps_ns if at_ns < thump_ns + ms(120)]
        shaking = any(thump_ns <= at_ns for thump_ns in self._thumps_ns)
        shake_mm = complex(self._rng.gauss(0, 0.9), self._rng.gauss(0, 0.9)) if shaking else 0
        return self.film.frame(
            at_ns, [motion for motion in self._motions if motion.start_ns <= at_ns], shake_mm
        )
