"""The build guide's tables. Each replaces the text between a pair of comments with its name."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hardware import circuit
from referee.home.pins import BUTTON_PINS, LAMP_PINS, OWN_GROUND_PINS
from referee.vision import mat
from referee.vision.layout import SMALLEST_CARD_PX

VIEW_DEGREES, FRAME_PX, MAT_MARGIN_MM = (66, 41), (2304, 1296), 40
STEPS = {
    "1": (
        "[First buttons](#step-1-first-buttons)",
        "Two to four players. You say what matches, and it says who was first or last, and keeps score",
    ),
    "2": ("[Lit seats](#step-2-lit-seats)", "Up to eight players, with big lit buttons on long leads"),
    "3": ("[Camera](#step-3-camera)", "It sees the cards, and referees the whole game"),
    "4": ("[Microphone](#step-4-microphone)", "It checks the count, and hears the animals"),
}  # fmt: skip


@dataclass(frozen=True)
class Part:
    step: str
    name: str
    quantity: int
    specification: str
    price_gbp: float
    """Of them all."""
    notes: str
    needed: bool


def parts() -> list[Part]:
    with (Path(__file__).parent / "parts.csv").open(newline="") as file:
        return [
            Part(
                row["step"],
                row["part"],
                int(row["quantity"]),
                row["specification"],
                int(row["quantity"]) * float(row["estimated_price_each_gbp"]),
                row["notes"],
                row["needed"] == "yes",
            )
            for row in csv.DictReader(file)
        ]


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def _steps() -> str:
    rows, so_far_gbp = [], 0
    for step, (title, gives) in STEPS.items():
        price_gbp = math.ceil(sum(p.price_gbp for p in parts() if p.step == step and p.needed))
        so_far_gbp += price_gbp
        rows.append((f"{step}. {title}", gives, f"£{price_gbp}", f"£{so_far_gbp}"))
    return _table(("Step", "What you get", "Estimated price", "So far"), rows)


def _shopping(step: str) -> str:
    return _table(
        ("Tool" if "tools" in step else "Part", "How many", "What to look for", "Estimated price"),
        (
            (
                part.name + " (optional)" * (not part.needed and "tools" not in step),
                part.quantity,
                ". ".join(filter(None, (part.specification, part.notes))).replace(";", ","),
                f"£{part.price_gbp:.2f}",
            )
            for part in parts()
            if part.step == step
        ),
    )


def _first_pins() -> str:
    return _table(
        ("Button", "One wire to pin", "The other to pin"),
        (
            (name.title(), circuit.button_pin(name).number, ground)
            for name, ground in OWN_GROUND_PINS.items()
        ),
    )


def _lit_pins() -> str:
    def row(name: str) -> tuple[str, ...]:
        column, pin = circuit.button_column(name), circuit.button_pin(name).number
        button = (f"pin {pin} to c{column}", f"a{column}", f"e{column}")
        if name not in LAMP_PINS:
            return name.title(), *button, "none", "none", str(BUTTON_PINS[name])
        column, pin = circuit.lamp_column(name), circuit.lamp_pin(name).number
        lamp = (f"pin {pin} to c{column}", f"j{column}")
        return name.title(), *button, *lamp, f"{BUTTON_PINS[name]}, {LAMP_PINS[name]}"

    head = ("Seat", "Button's jumper", "Resistor", "Switch wire", "Lamp's jumper", "Lamp wire")
    return _table((*head, "GPIO numbers"), map(row, BUTTON_PINS))


def _camera_heights() -> str:
    def covered_mm(height_mm: float, axis: int) -> float:
        return 2 * height_mm * math.tan(math.radians(VIEW_DEGREES[axis] / 2))

    lowest_mm = max(
        (mat.SIZE_MM[axis] + 2 * MAT_MARGIN_MM) / covered_mm(1, axis) for axis in (0, 1)
    )
    highest_mm = mat.CARD_MM[1] * FRAME_PX[0] / SMALLEST_CARD_PX / covered_mm(1, 0)
    heights = (
        (lowest_mm, " (lowest)"),
        (800, " (default)"),
        (1200, ""),
        (highest_mm, " (highest)"),
    )
    return _table(
        ("Lens above the table", "Table in view", "A card's length in the picture"),
        (
            (
                f"{height_mm / 1000:.2f} m{note}",
                f"{covered_mm(height_mm, 0):.0f} x {covered_mm(height_mm, 1):.0f} mm",
                f"{mat.CARD_MM[1] * FRAME_PX[0] / covered_mm(height_mm, 0):.0f} pixels",
            )
            for height_mm, note in heights
        ),
    )


def filled_in(guide: str) -> str:
    tables = {
        "steps": _steps(),
        "first pins": _first_pins(),
        "lit pins": _lit_pins(),
        "camera heights": _camera_heights(),
    } | {f"parts {part.step}": _shopping(part.step) for part in parts()}
    for name, table in tables.items():
        opening = f"<!-- {name} -->"
        guide, found = re.subn(
            f"{opening}.*?<!-- end -->", f"{opening}\n\n{table}\n\n<!-- end -->", guide, flags=re.S
        )
        if found != 1:
            raise ValueError(f"The guide should have {opening} once, with <!-- end --> after it.")
    return guide
