from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, for_each_file, notice
from referee.core.cards import MOST_CARDS, Kind
from referee.errors import RefereeError
from referee.notation.typed import any_packs_rank
from referee.wording.grammar import cards

SAME_PHOTO = 0.06
"""Well under what near twins score."""


def _refuse_twins(photos: list[Path]) -> None:
    first: dict[str, Path] = {}
    for photo in photos:
        if (other := first.setdefault(photo.stem.casefold(), photo)) != photo:
            raise RefereeError(f"{other} and {photo} would both be '{photo.stem}'. Rename one.")
    if len(first) > MOST_CARDS:
        raise RefereeError(
            f"That is {len(first)} photos, and a pack holds {MOST_CARDS}. Leave some out."
        )


def learn(
    name: Annotated[
        str, typer.Argument(help="The pack's name. Cards are added to one that exists.")
    ],
    photos: Annotated[
        list[Path], typer.Argument(readable=False, help="One card a photo, named after it.")
    ],
    ranks: Annotated[
        bool, typer.Option("--ranks", help="Each name starts with a rank, as in K-cups or 7-bells.")
    ] = False,
    copies: Annotated[
        int | None, typer.Option(min=1, max=MOST_CARDS, help="How many of each the pack has.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Teach a pack from photos."""
    import re

    from referee.home import Home
    from referee.home.packs import Card, Shelf, proper_name
    from referee.vision.album import Entry
    from referee.vision.one_card import the_card_in
    from referee.vision.recogniser import Recogniser

    _refuse_twins(photos)
    shelf, recogniser = Shelf.of(Home.find()), Recogniser()
    pack, learnt = shelf.open_or_new(proper_name(name)), []

    album = pack.album()

    def kind_of(photo: Path, known: Card | None) -> Kind:
        if not ranks:
            return known.kind if known else pack.a_new_kind()
        try:
            return any_packs_rank(re.split(r"[\s_-]", photo.stem)[0])
        except RefereeError as error:
            raise RefereeError(f"{photo}: {error}") from None

    def learn_one(photo: Path) -> None:
        known = next(
            (card for card in pack.cards if card.name.casefold() == photo.stem.casefold()), None
        )
        entry = Entry(photo.stem, kind_of(photo, known), the_card_in(recogniser, photo))
        for unlike, twin, *_ in album.fits(entry.face)[:1]:
            if unlike < SAME_PHOTO and not (known or ranks):
                notice(
                    f"{photo}: this is the same picture as '{twin.name}', so the two will match."
                )
                entry.kind = twin.kind
        album.add(entry)
        card = Card.of(entry.crop, entry.kind, entry.name)
        card.copies = copies or (known.copies if known else 1)
        pack.cards = [*(each for each in pack.cards if each is not known), card]
        learnt.append(photo.stem)

    try:
        for_each_file(dict.fromkeys(photos), learn_one)
    finally:  # A bad photo loses none of the good ones.
        if learnt:
            shelf.save(pack)
            words = (
                f"Learnt {cards(len(learnt))}. The pack '{pack.name}' now has {cards(pack.size)}."
            )
            emit({"pack": pack.name, "learnt": learnt, "cards": pack.size}, words, as_json=as_json)


def packs(
    rename: Annotated[
        tuple[str, str] | None, typer.Option(metavar="OLD NEW", help="Rename a pack.")
    ] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete a pack.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the taught packs."""
    from referee.home import Home
    from referee.home.packs import Shelf

    shelf = Shelf.of(Home.find())
    if rename:
        shelf.rename(*rename)
    if delete:
        shelf.delete(shelf.open(delete).name)

    def show(path: Path) -> None:
        pack = shelf.open(path.name)
        words = f"{pack.name}: {cards(pack.size)}{', with ranks' * bool(pack.ranks)}"
        emit({"pack": pack.name, "cards": pack.size, "ranks": pack.ranks}, words, as_json=as_json)

    for_each_file(map(Path, shelf.names()), show)
