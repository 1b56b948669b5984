"""The faces of a pack that the French reader does not know, each with the kind that it matches by.

A taught album only names what it was taught. An open one also takes in each new picture that it is
plainly shown. Two pictures that it can neither join nor part stay "alike" until the table says which.

The thresholds were set on public photos of five packs and on the simulator's.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from referee.core.cards import Kind, Picture
from referee.vision.framing import Floats, Image, as_floats
from referee.vision.likeness import Face

SHORTLIST, FINALISTS = 12, 4
HEATS = ((2, 8, 0.45), (4, 8, 0.35))
"""For each: the steps of rough aligning, how many go on, and how far behind the best they may be."""
FITS, CLEARLY_BETTER = 0.3, 0.72
"""With a whole pack taught, the best fit is named if it is under the first, and this much under its rival."""
PLAINLY_SAME, PLAINLY_DIFFERENT = 0.19, 0.45
"""Real near twins, such as a striped and an empty shape, score from 0.21."""
WORTH_A_LOOK = 0.4
"""How well thumbnails must correlate. Those of one picture give over 0.6."""
MOST_FACES = 300


@dataclass(eq=False)
class Entry:
    name: str
    kind: Kind
    crop: Image
    flaws: float = 0
    """How badly it was seen: the share under fingers, and how far out its framing was."""

    @cached_property
    def face(self) -> Face:
        return Face(self.crop)


Fits = list[tuple[float, Entry]]


class Album:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = list(entries)
        self._thumbs: Floats | None = None
        self._numbers = count(1)
        self._alike: set[frozenset[Kind]] = set()
        self._parted: set[frozenset[Kind]] = set()

    def add(self, entry: Entry) -> None:
        self.entries, self._thumbs = [*self.entries[1 - MOST_FACES :], entry], None

    def prepare(self) -> Floats:
        """It takes a few milliseconds a card, so a large pack is best prepared before play."""
        if self._thumbs is None:
            self._thumbs = as_floats([entry.face.thumbs for entry in self.entries])
        return self._thumbs

    def fits(self, face: Face) -> Fits:
        """How unlike it the nearest few faces are, the best first."""
        if not self.entries:
            return []
        left = [
            (self.entries[place], warp) for place, warp in face.shortlist(self.prepare(), SHORTLIST)
        ]
        for steps, most, no_rival in HEATS:
            rough = [(*face.roughly_unlike(each.face, warp, steps), each) for each, warp in left]
            rough.sort(key=lambda each: each[0])
            left = [
                (each, warp) for unlike, warp, each in rough if unlike < rough[0][0] + no_rival
            ][:most]
        finalists: dict[Entry, Floats] = {}
        for entry, warp in left:
            finalists.setdefault(entry, warp)
        fits = [
            (face.unlike(each.face, warp), each)
            for each, warp in list(finalists.items())[:FINALISTS]
        ]
        return sorted(fits, key=lambda fit: fit[0])

    def may_have(self, face: Face) -> bool:
        """A glance, at a small part of the cost of ``fits``."""
        return bool(self.entries) and face.best_glance(self.prepare()) >= WORTH_A_LOOK

    def has(self, face: Face, within: float = FITS) -> bool:
        return self.may_have(face) and self.fits(face)[0][0] < within

    @staticmethod
    def named(fits: Fits, *, by_kind: bool) -> Entry | None:
        """``by_kind``: a rival that matches the same cards is no rival."""
        if not fits or fits[0][0] > FITS:
            return None
        (least, best), *others = fits
        rivals = (
            each
            for each, entry in others
            if (entry.kind is not best.kind if by_kind else entry.name != best.name)
        )
        return best if least < CLEARLY_BETTER * next(rivals, np.inf) else None

    def learnt(self, entry: Entry, *, may_be_new: bool, may_be_a_near_twin: bool) -> Kind | None:
        """For an open album. ``entry`` is a fresh view, whose kind is yet to be decided."""
        fits = self.fits(entry.face)
        near = {each.kind for unlike, each in fits if unlike < PLAINLY_DIFFERENT}
        known = self.named(fits, by_kind=True)
        if known and fits[0][0] < PLAINLY_SAME:
            entry.kind = known.kind
            if may_be_new and entry.flaws < known.flaws / 2:
                self.entries[self.entries.index(known)], self._thumbs = entry, None
        elif fits and fits[0][0] < PLAINLY_SAME:  # It is two of them at once.
            entry.kind = fits[0][1].kind
            for unlike, other in fits:
                if (
                    unlike < PLAINLY_SAME
                    and frozenset((entry.kind, other.kind)) not in self._parted
                ):
                    self.settle(entry.kind, other.kind, same=True)
        elif may_be_a_near_twin if near else may_be_new:
            entry.kind = Picture(f"#{next(self._numbers) % 10_000}")
            self.add(entry)
        else:
            return None
        clear = known is not None and known.kind is entry.kind
        pairs = {frozenset((entry.kind, other)) for other in near - {entry.kind}}
        self._alike |= pairs - self._parted if clear else pairs
        return entry.kind

    def like(self, kind: Kind | None) -> tuple[Kind, ...]:
        return tuple(
            sorted(other for pair in self._alike if kind in pair for other in pair - {kind})
        )

    def settle(self, kind: Kind, other: Kind, *, same: bool) -> None:
        """A card that was named the other way may still be lying there, so the two stay alike."""
        pair = frozenset((kind, other))
        if not same:
            self._alike.discard(pair)
            self._parted.add(pair)
        elif kind is not other:
            self._alike |= {
                pair,
                *(frozenset((kind, each)) for each in self.like(other) if each is not kind),
            }
            for entry in self.entries:
                entry.kind = kind if entry.kind is other else entry.kind
