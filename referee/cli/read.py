from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import AsJson, emit, for_each_file


def read(
    images: Annotated[list[Path], typer.Argument(readable=False)], as_json: AsJson = False
) -> None:
    """Name the uncovered cards in photos."""
    from referee.vision.photos import open_photo
    from referee.vision.recogniser import Recogniser
    from referee.vision.stills import read_cards

    recogniser = Recogniser()

    def read_one(path: Path) -> None:
        pixels, scale = open_photo(path)
        found = read_cards(recogniser, pixels)
        cards = [
            {
                "rank": card.rank,
                "confidence": round(card.confidence, 4),
                "corners": (card.corners.astype(float) * scale).round(1).tolist(),
            }
            for card in found
        ]
        words = " ".join(card.rank for card in found) or "no card that I am sure of"
        emit({"file": str(path), "cards": cards}, f"{path}: {words}", as_json=as_json)

    for_each_file(images, read_one)
