"""The faces of a pack that the French reader does not know, each with the kind that it matches by.

A taught album only names what it was taught. An open one also takes in each new picture that it is
plainly shown. Two pictures that it can neither join nor part stay "alike" until the table says which.

The thresholds were set on public photos of five packs and on the simulator's.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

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
SAME_PHOTO = 0.06
"""Two photos of one picture. It is well under what near twins score."""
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


class Fit(NamedTuple):
    unlike: float
    entry: Entry
    roughly_unlike: float
    """Over the whole card, so that it forgives a bad framing."""
    warp: Floats
    """From the new face to the entry's, each as a square of side 2 about the origin."""


Fits = list[Fit]
"""The best first."""


def is_plain(fits: Fits) -> bool:
    return bool(fits) and fits[0].unlike < PLAINLY_SAME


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
        """How unlike it the nearest few faces are."""
        if not self.entries:
            return []
        left = [
            (0.0, warp, self.entries[place])
            for place, warp in face.shortlist(self.prepare(), SHORTLIST)
        ]
        for steps, most, no_rival in HEATS:
            left = [(*face.roughly_unlike(each.face, warp, steps), each) for _, warp, each in left]
            left.sort(key=lambda each: each[0])
            left = [each for each in left if each[0] < left[0][0] + no_rival][:most]
        finalists: dict[Entry, tuple[float, Floats]] = {}
        for roughly, warp, entry in left:
            finalists.setdefault(entry, (roughly, warp))
        fits = [
            Fit(face.unlike(entry.face, warp), entry, roughly, warp)
            for entry, (roughly, warp) in list(finalists.items())[:FINALISTS]
        ]
        return sorted(fits, key=lambda fit: fit.unlike)

    def fits_if_likely(self, face: Face) -> Fits:
        """A glance comes first, at a small part of the cost."""
        likely = self.entries and face.best_glance(self.prepare()) >= WORTH_A_LOOK
        return self.fits(face) if likely else []

    def has(self, face: Face) -> bool:
        return any(fit.unlike < FITS for fit in self.fits_if_likely(face))

    @staticmethod
    def named(fits: Fits, *, by_kind: bool) -> Entry | None:
        """``by_kind``: a rival that matches the same cards is no rival."""
        if not fits or fits[0].unlike > FITS:
            return None
        best = fits[0].entry
        rivals = (
            fit.unlike
            for fit in fits
            if (fit.entry.kind is not best.kind if by_kind else fit.entry.name != best.name)
        )
        return best if fits[0].unlike < CLEARLY_BETTER * next(rivals, np.inf) else None

    def learnt(
        self, entry: Entry, fits: Fits, *, may_be_new: bool, may_be_a_near_twin: bool
    ) -> Kind | None:
        """For an open album. ``entry`` is a fresh view, whose kind is yet to be decided."""
        near = {fit.entry.kind for fit in fits if fit.unlike < PLAINLY_DIFFERENT}
        known = self.named(fits, by_kind=True)
        if known and is_plain(fits):
            entry.kind = known.kind
            if may_be_new and entry.flaws < known.flaws / 2:
                self.entries[self.entries.index(known)], self._thumbs = entry, None
        elif is_plain(fits):  # It is two of them at once.
            entry.kind = fits[0].entry.kind
            for other in (fit.entry for fit in fits if fit.unlike < PLAINLY_SAME):
                if frozenset((entry.kind, other.kind)) not in self._parted:
                    self.settle(entry.kind, other.kind, same=True)
        elif may_be_a_near_twin if near else may_be_new:
            entry.kind = Picture(f"#{next(self._numbers) % 10_000}")
            self.add(entry)
        else:
            return None
        clear = known is not None and known.kind is entry.kind
        if clear:  # Sooner or later, some view of any picture is a little like another.
            near = {fit.entry.kind for fit in fits if fit.unlike < FITS}
        pairs = {frozenset((entry.kind, other)) for other in near - {entry.kind}}
        self._alike |= pairs - self._parted if clear else pairs
        return entry.kind

    def doubt(self, kind: Kind, other: Kind) -> None:
        """They are alike, unless the table has already parted them."""
        self._alike |= {frozenset((kind, other))} - self._parted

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
