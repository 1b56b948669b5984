"""Two ways to put the players' deeds before a referee."""

import heapq
from collections.abc import Callable, Mapping
from itertools import count
from random import Random
from typing import Protocol

from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Call, Cleared, Correction, Flip, Input, Press, Showing
from referee.core.setup import Setup
from referee.core.units import ms
from referee.notation.setups import game_named
from referee.sim.motions import RealCard
from referee.sim.pins import Switches
from referee.sim.room import Room
from referee.sim.tabletop import Tabletop


class Stage(Protocol):
    """Where the players' deeds become something that a referee can notice."""

    def flip(self, card: RealCard, seat: str, pile: str, at_ns: int) -> None: ...
    def sweep(
        self, pile: str, seat: str, at_ns: int, *, pool_top: RealCard | None = None
    ) -> None: ...
    def set_out(self, piles: Mapping[str, list[RealCard]]) -> None: ...
    def say(self, seat: str, word: str, at_ns: int) -> None: ...
    def slap(self, seat: str, at_ns: int, for_ms: float | None) -> None: ...
    def tell(self, correction: Correction) -> None: ...


class Rendered:
    """As pixels, samples and pin edges. Around a shared pile, some players hover and some slap it too."""

    def __init__(
        self,
        tabletop: Tabletop,
        room: Room,
        switches: Switches,
        tell: Callable[[Correction], None],
        setup: Setup,
        rng: Random,
    ) -> None:
        self._tabletop, self._room, self._switches, self._tell = tabletop, room, switches, tell
        self._own_piles, self._rng = game_named(setup.game).own_piles, rng
        keen = (
            ()
            if self._own_piles
            else rng.sample(setup.seats, rng.randint(0, min(3, len(setup.seats))))
        )
        self._hovering_until_ns = dict.fromkeys(keen, 0)
        self._bare_handed = setup.seats if setup.rules.claim is ClaimBy.HANDS else ()

    def flip(self, card: RealCard, seat: str, pile: str, at_ns: int) -> None:
        rest_ns = self._tabletop.flip(card, seat, pile, at_ns, pool=self._own_piles)
        self._room.thud(seat, rest_ns, 0.02)
        for keen, until_ns in self._hovering_until_ns.items():
            if at_ns > until_ns + ms(600) and self._rng.random() < 0.5:
                for_ns = ms(self._rng.uniform(700, 1400))
                self._tabletop.hover(keen, at_ns - ms(300), for_ns, wary=bool(self._bare_handed))
                self._hovering_until_ns[keen] = at_ns - ms(300) + for_ns

    def sweep(self, pile: str, seat: str, at_ns: int, *, pool_top: RealCard | None = None) -> None:
        self._tabletop.sweep(pile, seat, at_ns, to_pool=pool_top is not None)

    def set_out(self, piles: Mapping[str, list[RealCard]]) -> None:
        self._tabletop.set_out(dict(piles))

    def say(self, seat: str, word: str, at_ns: int) -> None:
        self._room.say(seat, word, at_ns)

    def slap(self, seat: str, at_ns: int, for_ms: float | None) -> None:
        self._room.thud(seat, at_ns, 0.06)
        self._tabletop.thump(at_ns)
        if self._bare_handed:
            self._tabletop.slap_bare(seat, self._bare_handed, at_ns)
            return
        self._switches.press(seat, at_ns, for_ms)
        if seat in self._hovering_until_ns:
            self._tabletop.slap(seat, at_ns + ms(60))

    def tell(self, correction: Correction) -> None:
        self._tell(correction)


class Reported:
    """As the reports of senses that are right or silent. It tries the judge alone, very quickly."""

    def __init__(
        self, rng: Random, *, own_piles: bool, unreadable: float = 0, unheard: float = 0
    ) -> None:
        self._rng, self._own_piles, self._unreadable, self._unheard = (
            rng,
            own_piles,
            unreadable,
            unheard,
        )
        self._coming: list[tuple[int, int, Input]] = []
        self._tickets = count()

    def add(self, item: Input) -> None:
        heapq.heappush(self._coming, (item.at_ns, next(self._tickets), item))

    def until(self, now_ns: int) -> list[Input]:
        items = []
        while self._coming and self._coming[0][0] <= now_ns:
            items.append(heapq.heappop(self._coming)[2])
        return items

    def flip(self, card: RealCard, seat: str, pile: str, at_ns: int) -> None:
        rank = None if self._rng.random() < self._unreadable else card.rank
        if self._own_piles and pile == MIDDLE:
            self.add(Showing(at_ns, pile, rank))
        else:
            self.add(Flip(at_ns, pile, rank, seat if self._own_piles else None))

    def sweep(self, pile: str, seat: str, at_ns: int, *, pool_top: RealCard | None = None) -> None:
        self.add(Cleared(at_ns + ms(200), pile))
        if pool_top:
            self.add(Showing(at_ns + ms(400), MIDDLE, pool_top.rank))

    def set_out(self, piles: Mapping[str, list[RealCard]]) -> None:
        """Nothing is reported while play is paused."""

    def say(self, seat: str, word: str, at_ns: int) -> None:
        if self._rng.random() >= self._unheard:
            self.add(Call(at_ns, word, seat))

    def slap(self, seat: str, at_ns: int, for_ms: float | None) -> None:
        self.add(Press(at_ns, seat))

    def tell(self, correction: Correction) -> None:
        self.add(correction)
