from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, for_each_file


def read(
    images: Annotated[list[Path], typer.Argument(readable=False)],
    pack: Annotated[
        str | None, typer.Option(help="A pack that was taught with 'referee learn'.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Name the uncovered cards in photos."""
    from referee.core.cards import Rank
    from referee.home import Home
    from referee.home.packs import Shelf
    from referee.vision.packs import read_taught_cards
    from referee.vision.photos import open_photo
    from referee.vision.recogniser import Reading, Recogniser
    from referee.vision.stills import read_cards

    recogniser = Recogniser()
    album = Shelf.of(Home.find()).open(pack).album() if pack else None

    def read_one(path: Path) -> None:
        pixels, scale = open_photo(path)
        found: list[tuple[dict[str, str | None], Reading]]
        if album is None:
            found = [({"rank": card.rank}, card) for card in read_cards(recogniser, pixels)]
        else:
            found = [
                (
                    {
                        "rank": entry.kind if isinstance(entry.kind, Rank) else None,
                        "name": entry.name or entry.kind,
                    },
                    card,
                )
                for entry, card in read_taught_cards(recogniser, album, pixels)
            ]
        cards = [
            {
                **names,
                "confidence": round(card.confidence, 4),
                "corners": (card.corners.astype(float) * scale).round(1).tolist(),
            }
            for names, card in found
        ]
        words = " ".join(str(names.get("name") or names["rank"]) for names, _ in found)
        words = words or "no card that I am sure of"
        emit({"file": str(path), "cards": cards}, f"{path}: {words}", as_json=as_json)

    for_each_file(images, read_one)
