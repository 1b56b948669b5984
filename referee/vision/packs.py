"""Reads a card from whichever pack is in play. The French reader always finds its corners."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.core.cards import Kind, Rank
from referee.core.units import ms
from referee.vision.album import FITS, PLAINLY_SAME, SAME_PHOTO, Album, Entry, Fits, is_plain
from referee.vision.course import HALF_HELD
from referee.vision.framing import Corners, Floats, Image, apart_px, as_floats, length_of
from referee.vision.likeness import Face
from referee.vision.one_card import possible_cards, search_size
from referee.vision.pack_size import PackSize
from referee.vision.recogniser import (
    CLEAR_VIEW,
    LEAST_CLEAN_CHANCE,
    MOST_SOFTNESS,
    Reading,
    Recogniser,
)
from referee.vision.reframing import framed_as_known, on_the_card, trimmed
from referee.vision.stills import TOUCHING, overlap

WORTH_COMPARING, CLEAN_ENOUGH = 0.03, 0.4
"""Clean chances, to be compared and to be learnt. The reader doubts many a good picture card."""
UNHANDLED = 0.04
"""The share under fingers at which a picture is still fit to be learnt."""
NEAR_TWIN_AFTER_NS = ms(250)
"""A known picture that is badly seen looks like a near twin too, so it is given time to be seen well."""
HAND_STAYS_NS = ms(550)
"""A hand that is still beside a card after this is hovering, and is not waited for."""
THAT_VERY_CARD = 0.1
"""A closer fit than a picture needs: for ordinary cards, which differ by one pip, and for part of a card."""
BADLY_FRAMED = 0.08
"""Of a card's length."""
MOST_COMPARED = 12
SMALLEST_BESIDE_ANOTHER = 0.4
"""Of the longest card's length. A pack is of one size, so less is a scrap of some picture."""
_ONE_SUIT = as_floats([1, 0, 0, 0])


class Lie(NamedTuple):
    """How a card lies, as far as the tracker can tell before it is read."""

    corners: Corners
    slow: bool
    rested_ns: int
    hidden: float
    outlined: bool
    """The corners are those of its own edges, which are surer than the reader's."""
    stranger: bool
    """It may be a card that has not been named, and not a known one badly framed."""
    hand: Floats | None
    """The points of any hand that is on it, or within a finger's width."""
    passed_for_another: bool = False
    """Part of it has been a known picture, so what differs may be fingers that no network found."""


def _as(reading: Reading, kind: Kind | None) -> Reading:
    """A picture that fits a known one is a clean card, whatever the French reader thought."""
    if kind is None:
        return replace(reading, rank_chance=0)
    clean_chance = max(reading.clean_chance, LEAST_CLEAN_CHANCE)
    return replace(
        reading,
        rank=kind,
        rank_chance=1,
        ends_agree=True,
        suit_chances=_ONE_SUIT,
        clean_chance=clean_chance,
    )


def _is_clear(reading: Reading) -> bool:
    return reading.clean_chance > CLEAN_ENOUGH and reading.hidden < UNHANDLED


class Pack:
    """French suits. Its album has only the cards that an umpire has corrected."""

    any_shape = False

    def __init__(self, album: Album | None = None) -> None:
        self.album = album or Album()
        self.last_size: Floats | None = None

    @property
    def aspect(self) -> float | None:
        """A card's width over its length, once the camera has measured it."""
        size = self.last_size
        return None if size is None else float(size[0] / size[1])

    def learn_the_backs(self, crops: Sequence[Image]) -> list[bool]:
        """Of what passes for a face before any card is played, says which are the stacks."""
        return [False] * len(crops)

    def read(self, recogniser: Recogniser, pixels: Image, lie: Lie, size: PackSize) -> Reading:
        reading = recogniser.read(pixels, lie.corners, tries=1)
        if not (self.album.entries and reading.maybe_a_card):
            return reading
        best = self.album.fits(Face(reading.crop))[0]
        mended = replace(_as(reading, best.entry.kind), suit_chances=reading.suit_chances)
        return mended if best.unlike < THAT_VERY_CARD else reading

    def correct(self, crop: Image, rank: Rank) -> None:
        entry = Entry(rank, rank, crop)
        for fit in self.album.fits(entry.face):
            if fit.unlike < THAT_VERY_CARD:
                fit.entry.kind = rank
        self.album.add(entry)


class TaughtPack(Pack):
    any_shape = True
    may_have_strangers = False

    def __init__(self, album: Album | None = None) -> None:
        super().__init__(album)
        self._backs = Album()

    def learn_the_backs(self, crops: Sequence[Image]) -> list[bool]:
        """The back of a picture pack is a picture too. It is the one that lies in several places."""
        faces = [Entry("", Rank.JOKER, crop) for crop in crops]
        for entry in faces:
            others = Album(other for other in faces if other is not entry)
            if others.has(entry.face) and not (
                self._backs.has(entry.face) or self.album.has(entry.face)
            ):
                self._backs.add(entry)
        return [self._backs.has(entry.face) for entry in faces]

    def _kind_of(self, entry: Entry, fits: Fits, reading: Reading, lie: Lie) -> Kind | None:
        named = Album.named(fits, by_kind=True)
        return named.kind if named else None

    def _held_as(self, reading: Reading, lie: Lie) -> Kind | None:
        """The hand may cover all that parts two pictures, so nothing is learnt, and no rival may be near."""
        if lie.hand is None or not lie.slow:
            return None
        face = Face(reading.crop, on_the_card(lie.hand, reading.corners))
        fits = self.album.fits_if_likely(face) if face.shows_enough else []
        near = {fit.entry.kind for fit in fits if fit.unlike < FITS}
        return near.pop() if len(near) == 1 and fits[0].unlike < THAT_VERY_CARD else None

    def read(self, recogniser: Recogniser, pixels: Image, lie: Lie, size: PackSize) -> Reading:
        corners = size.fitted(lie.corners)
        reading = recogniser.read(pixels, corners, tries=1)
        # The reader takes the dark cards around a dark card for fingers.
        reading = replace(reading, hidden=min(reading.hidden, lie.hidden))
        if lie.outlined:
            clean_chance = max(reading.clean_chance, LEAST_CLEAN_CHANCE)
            reading = replace(reading, corners=corners, clean_chance=clean_chance)
        better = size.fitted(reading.corners)
        off = apart_px(better, corners) / length_of(corners)
        # If it is not, the next frame is read from the better corners.
        framed = off <= BADLY_FRAMED and reading.clean_chance >= WORTH_COMPARING
        lies_clear = lie.rested_ns > 0 and lie.hidden < CLEAR_VIEW
        reading = replace(reading, corners=better, crop=trimmed(pixels, better))
        # The reader finds no edges where a dark card is held on its twin, but the picture is plain.
        laid_down = lie.slow and lie.stranger and lie.hidden < HALF_HELD
        worth_comparing = framed or lies_clear or laid_down or reading.maybe_a_card
        if not worth_comparing or reading.softness > MOST_SOFTNESS:
            return _as(reading, None)
        entry = Entry("", reading.rank, reading.crop, flaws=off + reading.hidden)
        if self._backs.has(entry.face):
            return replace(reading, clean_chance=0)
        fits = self.album.fits_if_likely(entry.face)
        # One fingertip on its edge spoils the fit, and both networks can miss it.
        held = lie.hidden >= UNHANDLED or lie.rested_ns <= HAND_STAYS_NS
        if held and not is_plain(fits) and (kind := self._held_as(reading, lie)):
            return replace(_as(reading, kind), in_part=self.may_have_strangers)
        if lies_clear and (found := framed_as_known(self.album, pixels, better, fits)):
            corners, crop, fits = found
            reading = replace(reading, corners=size.fitted(corners), crop=crop)
            entry = Entry("", reading.rank, crop, flaws=math.inf)
        elif not (framed or is_plain(fits)):
            return _as(reading, None)
        return _as(reading, self._kind_of(entry, fits, reading, lie))


class OpenPack(TaughtPack):
    """It learns each picture as it turns up, once that lies still and clear."""

    may_have_strangers = True

    def _kind_of(self, entry: Entry, fits: Fits, reading: Reading, lie: Lie) -> Kind | None:
        """A known picture that is learnt again matches nothing, so a new one is hard to get in."""
        may_be_held = lie.hand is not None or lie.passed_for_another
        may_be_new = (
            lie.stranger and _is_clear(reading) and lie.rested_ns > HAND_STAYS_NS * may_be_held
        )
        if may_be_new and not fits:
            fits = self.album.fits(entry.face)
        return self.album.learnt(
            entry,
            fits,
            may_be_new=may_be_new,
            may_be_a_near_twin=may_be_new and lie.rested_ns > NEAR_TWIN_AFTER_NS,
        )


def _less_the_copies(fits: Fits) -> Fits:
    """One picture may have been taught under two names, and then either is right."""
    best, *others = fits
    alike = Album(fit.entry for fit in others if fit.entry.kind is best.entry.kind)
    copies = [fit.entry for fit in alike.fits(best.entry.face) if fit.unlike < SAME_PHOTO]
    return [fit for fit in fits if fit.entry not in copies]


def read_taught_cards(
    recogniser: Recogniser, album: Album, pixels: Image
) -> list[tuple[Entry, Reading]]:
    """The cards of a taught pack in a photo, from left to right."""
    picture, scale = search_size(pixels)
    framings = possible_cards(recogniser, picture)[:MOST_COMPARED]
    tried = [(album.fits(Face(card.crop)), card) for card in framings if album.entries]
    spots: list[tuple[Entry | None, Reading]] = []
    for fits, card in sorted(tried, key=lambda each: each[0][0].unlike):
        if all(overlap(card.corners, other.corners) < TOUCHING for _, other in spots):
            found = replace(card, rank_chance=1 - fits[0].unlike, clean_chance=1)
            spots.append((Album.named(_less_the_copies(fits), by_kind=False), found))
    longest_px = max((length_of(card.corners) for entry, card in spots if entry), default=0)
    # A photo that shows one card plainly would show a second so too. A poor fit is then only a scrap.
    plain = [spot for spot in spots if spot[0] and 1 - spot[1].rank_chance < PLAINLY_SAME]
    named = [
        (entry, replace(card, corners=as_floats(card.corners / scale)))
        for entry, card in plain or spots
        if entry and length_of(card.corners) > SMALLEST_BESIDE_ANOTHER * longest_px
    ]
    return sorted(named, key=lambda each: float(each[1].corners[:, 0].mean()))
