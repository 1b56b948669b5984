from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, for_each_file, notice
from referee.core.cards import MOST_CARDS
from referee.errors import RefereeError
from referee.wording.grammar import cards


def _refuse_twins(photos: list[Path]) -> None:
    first: dict[str, Path] = {}
    for photo in photos:
        if (other := first.setdefault(photo.stem.casefold(), photo)) != photo:
            raise RefereeError(
                f"{other} and {photo} would both be '{photo.stem}'. Rename one. Nothing was learnt."
            )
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
    from referee.home import Home
    from referee.home.packs import Shelf, proper_name
    from referee.home.teaching import Lesson
    from referee.vision.one_card import the_card_in
    from referee.vision.recogniser import Recogniser

    _refuse_twins(photos)
    shelf, recogniser = Shelf.of(Home.find()), Recogniser()
    pack, learnt = shelf.open_or_new(proper_name(name)), []
    which = "pack" if pack.cards else "new pack"
    lesson = Lesson(pack, with_ranks=ranks, copies=copies)

    def learn_one(photo: Path) -> None:
        crop, aspect = the_card_in(recogniser, photo)
        try:
            remark = lesson.learn(photo.stem, crop, aspect)
        except RefereeError as error:
            raise RefereeError(f"{photo}: {error}") from None
        if remark:
            notice(f"{photo}: {remark}")
        learnt.append(photo.stem)

    try:
        for_each_file(dict.fromkeys(photos), learn_one)
    finally:  # A bad photo loses none of the good ones.
        if learnt:
            shelf.save(pack)
            left_out = len(set(photos)) - len(learnt)
            but = f", and left out {left_out}" * bool(left_out)
            copied = ", with the copies" * (pack.size > len(pack.cards))
            size = f"The {which} '{pack.name}' has {cards(pack.size)}{copied}."
            words = f"Learnt {cards(len(learnt))}{but}. {size}"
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
        shelf.delete(name := shelf.open(delete).name)
        notice(f"Deleted the pack '{name}'.")
    if not (shelf.names() or as_json or delete):
        notice("There are no taught packs. Teach one with 'referee learn'.")

    def show(path: Path) -> None:
        pack = shelf.open(path.name)
        words = f"{pack.name}: {cards(pack.size)}{', with ranks' * bool(pack.ranks)}"
        emit({"pack": pack.name, "cards": pack.size, "ranks": pack.ranks}, words, as_json=as_json)

    for_each_file(map(Path, shelf.names()), show)
