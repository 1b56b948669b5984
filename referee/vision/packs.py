"""Reads a card from whichever pack is in play. The French reader always finds its corners."""

from dataclasses import replace

from referee.core.cards import Kind, Rank
from referee.vision.album import Album, Entry
from referee.vision.framing import Corners, Image, apart_px, as_floats, length_of
from referee.vision.likeness import Face
from referee.vision.one_card import possible_cards, search_size
from referee.vision.recogniser import LEAST_CLEAN_CHANCE, MOST_SOFTNESS, Reading, Recogniser
from referee.vision.stills import TOUCHING, overlap

WORTH_COMPARING, CLEAN_ENOUGH = 0.03, 0.4
"""Clean chances, to be compared and to be learnt. The reader doubts many a good picture card."""
UNHANDLED = 0.04
"""The share under fingers at which a picture is still fit to be learnt."""
THAT_VERY_CARD = 0.1
"""Ordinary cards can differ by one pip, so a correction needs a closer fit than a picture does."""
BADLY_FRAMED = 0.08
"""Of a card's length."""
MOST_COMPARED = 12
SMALLEST_BESIDE_ANOTHER = 0.4
"""Of the longest card's length. A pack is of one size, so less is a scrap of some picture."""
_ONE_SUIT = as_floats([1, 0, 0, 0])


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


class Pack:
    """French suits. Its album has only the cards that an umpire has corrected."""

    any_shape = False

    def __init__(self, album: Album | None = None) -> None:
        self.album = album or Album()

    def read(self, recogniser: Recogniser, pixels: Image, corners: Corners) -> Reading:
        reading = recogniser.read(pixels, corners, tries=1)
        if not (self.album.entries and reading.maybe_a_card):
            return reading
        (unlike, entry), *_ = self.album.fits(Face(reading.crop))
        mended = replace(_as(reading, entry.kind), suit_chances=reading.suit_chances)
        return mended if unlike < THAT_VERY_CARD else reading

    def correct(self, crop: Image, rank: Rank) -> None:
        entry = Entry(rank, rank, crop)
        for unlike, other in self.album.fits(entry.face):
            if unlike < THAT_VERY_CARD:
                other.kind = rank
        self.album.add(entry)


class TaughtPack(Pack):
    any_shape = True

    def _kind_of(self, reading: Reading) -> Kind | None:
        entry = Album.named(self.album.fits(Face(reading.crop)), by_kind=True)
        return entry.kind if entry else None

    def read(self, recogniser: Recogniser, pixels: Image, corners: Corners) -> Reading:
        reading = recogniser.read(pixels, corners, tries=1)
        if apart_px(reading.corners, corners) > BADLY_FRAMED * length_of(corners):
            return _as(reading, None)  # The next frame is read from the better corners.
        worth_it = reading.clean_chance > WORTH_COMPARING and reading.softness <= MOST_SOFTNESS
        return _as(reading, self._kind_of(reading) if worth_it else None)


class OpenPack(TaughtPack):
    """It learns each picture as it turns up."""

    def _kind_of(self, reading: Reading) -> Kind | None:
        plain = reading.clean_chance > CLEAN_ENOUGH and reading.hidden < UNHANDLED
        return self.album.learnt(Entry("", reading.rank, reading.crop), may_be_new=plain)


def read_taught_cards(
    recogniser: Recogniser, album: Album, pixels: Image
) -> list[tuple[Entry, Reading]]:
    """The cards of a taught pack in a photo, from left to right."""
    picture, scale = search_size(pixels)
    framings = possible_cards(recogniser, picture)[:MOST_COMPARED]
    tried = [(album.fits(Face(card.crop)), card) for card in framings if album.entries]
    spots: list[tuple[Entry | None, Reading]] = []
    for fits, card in sorted(tried, key=lambda each: each[0][0][0]):
        if all(overlap(card.corners, other.corners) < TOUCHING for _, other in spots):
            found = replace(card, rank_chance=1 - fits[0][0], clean_chance=1)
            spots.append((Album.named(fits, by_kind=False), found))
    longest_px = max((length_of(card.corners) for entry, card in spots if entry), default=0)
    named = [
        (entry, replace(card, corners=as_floats(card.corners / scale)))
        for entry, card in spots
        if entry and length_of(card.corners) > SMALLEST_BESIDE_ANOTHER * longest_px
    ]
    return sorted(named, key=lambda each: float(each[1].corners[:, 0].mean()))
