from typing import Annotated

import typer

from referee.cli.model import fetched_model
from referee.cli.output import AsJson, notice, show_figures
from referee.errors import RefereeError
from referee.notation.typed import one_of

USUAL = ("vision", "buttons", "voices", "verdicts")
LONG = (
    "slow",
    "slow-hands",
    "slow-pack",
    "hands",
    "pictures",
    "pictures-middle",
    "doubt",
    "kills",
    "evening",
    "box",
    "history",
)


def _measure(name: str, size: int | None, seed: int) -> dict[str, float | int | None]:
    import cv2

    from referee.bench import (
        box,
        buttons,
        doubt,
        evening,
        hands,
        history,
        kills,
        pictures,
        slow,
        verdicts,
        vision,
    )

    cv2.setNumThreads(1)
    if name == "voices":
        from referee.bench import voices

        return voices.measure(fetched_model(), size or 200)
    measures = {
        "vision": lambda: vision.cost() | vision.accuracy(size or 100, seed=seed),
        "buttons": lambda: buttons.measure(size or 100),
        "verdicts": lambda: verdicts.measure(size or 100),
        "slow": lambda: slow.measure(size or 30, seed),
        "slow-hands": lambda: slow.measure(size or 30, seed, slow.WITH_HANDS),
        "slow-pack": lambda: slow.measure(size or 30, seed, slow.WITH_A_PACK),
        "hands": lambda: hands.measure(size or 1000, seed),
        "pictures": lambda: pictures.measure(size or 15, seed),
        "pictures-middle": lambda: pictures.measure(size or 15, seed, "middle-pile"),
        "doubt": lambda: doubt.measure(size or 10_000),
        "kills": lambda: kills.measure(size or 200),
        "evening": lambda: evening.measure(size or 180, seed),
        "box": lambda: box.measure(size or 60),
        "history": lambda: history.measure(size or 1000),
    }
    return measures[name]()


def bench(
    name: Annotated[
        str | None,
        typer.Argument(help=f"{', '.join(USUAL)} (the default four), or {', '.join(LONG)}."),
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(min=2, help="Flips, rounds, calls, races, kills, minutes, seconds or games."),
    ] = None,
    seed: Annotated[
        int,
        typer.Option(min=0, help="Other tables, for vision, slow, hands, pictures and evening."),
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Measure this machine, on simulated tables."""
    for each in [one_of(name, USUAL + LONG, "a benchmark")] if name else USUAL:
        try:
            show_figures(each, _measure(each, size, seed), as_json=as_json)
        except RefereeError as error:
            if name:
                raise
            notice(f"Skipping {each}. {error}")
