"""Adds named cards to a taught pack, and refuses any that would spoil what it already knows."""

import re

from referee.core.cards import Kind
from referee.errors import RefereeError
from referee.home.packs import Card, TaughtCards
from referee.notation.typed import any_packs_rank
from referee.vision.album import FITS, SAME_PHOTO, Album, Entry
from referee.vision.framing import Image
from referee.vision.likeness import Face


def _rank_in(name: str) -> Kind:
    try:
        return any_packs_rank(re.split(r"[\s_-]", name)[0])
    except RefereeError:
        raise RefereeError(
            "its name must start with a rank: A, 2 to 10, J, Q, K, or a word such as ober or sota."
        ) from None


class Lesson:
    def __init__(
        self, pack: TaughtCards, *, with_ranks: bool = False, copies: int | None = None
    ) -> None:
        self._pack, self._with_ranks, self._copies = pack, with_ranks, copies
        self._cards = dict(zip(pack.album().entries, pack.cards, strict=True))

    def _to_be_replaced(self, name: str, face: Face) -> Entry | None:
        namesakes = [each for each in self._cards if each.name.casefold() == name.casefold()]
        if len(namesakes) < 2:
            return next(iter(namesakes), None)
        best = Album(namesakes).fits(face)[0]
        if best.unlike > FITS:
            raise RefereeError(
                f"{len(namesakes)} cards are called '{name}', and this is like none of them. "
                "Rename the photo, or use Retake on the Packs page."
            )
        return best.entry

    def _kind_of(self, name: str, like: Entry | None) -> Kind:
        if self._with_ranks:
            return _rank_in(name)
        if like:
            return like.kind
        if self._pack.ranks:
            raise RefereeError("this pack has ranks. Start the name with one, and add --ranks.")
        return self._pack.a_new_kind()

    def learn(self, name: str, crop: Image, aspect: float | None = None) -> str:
        """Gives a remark if the card is not simply new."""
        face = Face(crop)
        old = self._to_be_replaced(name, face)
        fits = Album(each for each in self._cards if each is not old).fits(face)
        twin = next((fit.entry for fit in fits if fit.unlike < SAME_PHOTO), None)
        kind = self._kind_of(name, old or twin)
        if twin and twin.kind is not kind:
            raise RefereeError(
                f"this is the same picture as '{twin.name}', which '{name}' does not match. "
                "Check the photo's name."
            )
        card, replaced = Card.of(crop, kind, name, aspect), self._cards.pop(old) if old else None
        card.copies = self._copies or (replaced.copies if replaced else 1)
        self._cards[Entry(name, kind, crop)] = card
        self._pack.cards = list(self._cards.values())
        if old:
            return f"this replaces '{old.name}'."
        return f"this is the same picture as '{twin.name}', so the two will match." if twin else ""
