"""Writes everything in ``hardware/generated``. ``make hardware`` runs it."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
from PIL import Image, ImageDraw, ImageFont

from referee.core.words import SEAT_COLOURS
from referee.home.pins import BUTTON_PINS, HEADER_PIN_OF_BCM, LAMP_PINS, UMPIRE
from referee.vision import mat
from referee.vision.layout import SMALLEST_CARD_PX
from referee.vision.mat_drawing import draw_mat

HERE = Path(__file__).parent
GENERATED = HERE / "generated"
PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
PX_PER_MM = 6
VIEW_DEGREES, FRAME_PX, MAT_MARGIN_MM = (66, 41), (2304, 1296), 40
WIRE_COLOURS = dict(
    zip(
        (*SEAT_COLOURS, UMPIRE), ("RD", "BU", "GN", "YE", "WH", "OG", "VT", "PK", "GY"), strict=True
    )
)
POWER_PINS = {1: "3.3 V", 2: "5 V", 6: "Ground"}


def pin_table() -> str:
    def cell(bcm: int | None) -> str:
        return f"GPIO{bcm} | {HEADER_PIN_OF_BCM[bcm]}" if bcm else "none | none"

    rows = [
        f"| {name} | {cell(bcm)} | {cell(LAMP_PINS.get(name))} | "
        f"{f'{n} | {19 - n}' if name in LAMP_PINS else 'none | none'} |"
        for n, (name, bcm) in enumerate(BUTTON_PINS.items(), start=1)
    ]
    head = (
        "| Seat | Button BCM | Button header pin | Lamp BCM | Lamp header pin | ULN2803 in | "
        "ULN2803 out |"
    )
    return "\n".join([head, "|---" * 7 + "|", *rows]) + "\n"


def camera_table() -> str:
    def covered_mm(height_mm: float, axis: int) -> float:
        return 2 * height_mm * math.tan(math.radians(VIEW_DEGREES[axis] / 2))

    lowest_mm = max(
        (mat.SIZE_MM[axis] + 2 * MAT_MARGIN_MM) / covered_mm(1, axis) for axis in (0, 1)
    )
    highest_mm = mat.CARD_MM[1] * FRAME_PX[0] / SMALLEST_CARD_PX / covered_mm(1, 0)
    rows = [
        f"| {height / 1000:.2f} m{note} | {covered_mm(height, 0):.0f} x "
        f"{covered_mm(height, 1):.0f} mm "
        f"| {mat.CARD_MM[1] * FRAME_PX[0] / covered_mm(height, 0):.0f} px |"
        for height, note in (
            (lowest_mm, " (lowest)"),
            (800, " (default)"),
            (1200, ""),
            (highest_mm, " (highest)"),
        )
    ]
    return (
        "\n".join(
            ["| Lens above the table | Table in view | A card's length |", "|---|---|---|", *rows]
        )
        + "\n"
    )


def wiring() -> str:
    """One WireViz file: the Pi, the pull-ups, the lamp driver and a lead to each pod."""
    labels = POWER_PINS | {
        HEADER_PIN_OF_BCM[bcm]: f"GPIO{bcm} {name} button" for name, bcm in BUTTON_PINS.items()
    }
    labels |= {HEADER_PIN_OF_BCM[bcm]: f"GPIO{bcm} {name} lamp" for name, bcm in LAMP_PINS.items()}
    buttons, lamps = (
        [HEADER_PIN_OF_BCM[bcm] for bcm in pins.values()] for pins in (BUTTON_PINS, LAMP_PINS)
    )
    colours = list(WIRE_COLOURS.values())
    order = [1, *buttons, 2, 6, *lamps]
    connectors = {
        "Pi": {
            "type": "Header pin, then BCM name",
            "pins": order,
            "pinlabels": [labels[pin] for pin in order],
        },
        "Pull-ups": {
            "type": "Breadboard",
            "pinlabels": ["3.3 V rail", *BUTTON_PINS],
            "notes": "One 4.7k resistor from<br/>each row to the 3.3 V rail",
        },
        "Power": {
            "type": "Lever connectors",
            "pinlabels": ["5 V", "Ground"],
            "notes": "To every pod's LED + and COM",
        },
        "ULN2803": {
            "type": "Lamp driver",
            "pins": [9, *range(1, 9), *range(18, 10, -1)],
            "pinlabels": [
                "Ground",
                *(f"{way} {seat}" for way in ("in", "out") for seat in LAMP_PINS),
            ],
            "notes": "Leave pin 10 unconnected",
        },
    }
    cables: dict[str, dict[str, object]] = {
        "Button jumpers": {"colors": ["BN", *colours]},
        "Power jumpers": {"colors": ["RD", "BK", "BK"]},
        "Lamp jumpers": {"colors": colours[:8]},
    }
    links: list[list[dict[str, object]]] = [
        [{"Pi": [1, *buttons]}, {"Button jumpers": [*range(1, 11)]}, {"Pull-ups": [*range(1, 11)]}],
        [{"Pi": [2, 6]}, {"Power jumpers": [1, 2]}, {"Power": [1, 2]}],
        [{"Pi": [6]}, {"Power jumpers": [3]}, {"ULN2803": [9]}],
        [{"Pi": lamps}, {"Lamp jumpers": [*range(1, 9)]}, {"ULN2803": [*range(1, 9)]}],
    ]
    for place, name in enumerate(BUTTON_PINS):
        pod, lead = f"{name.title()} pod", f"{name.title()} lead"
        ends = [
            ("Pull-ups", place + 2),
            ("Power", 2),
            *([("Power", 1), ("ULN2803", 18 - place)] * (name in LAMP_PINS)),
        ]
        connectors[pod] = {"pinlabels": ["Switch NO", "Switch COM", "LED +", "LED -"][: len(ends)]}
        cables[lead] = {"colors": ["YE", "BK", "RD", "BU"][: len(ends)], "length": 3}
        links += [
            [{part: [pin]}, {lead: [core]}, {pod: [core]}]
            for core, (part, pin) in enumerate(ends, start=1)
        ]
    return (
        json.dumps({"connectors": connectors, "cables": cables, "connections": links}, indent=1)
        + "\n"
    )


def mat_pages(paper_mm: tuple[float, float]) -> list[Image.Image]:
    sheet = Image.fromarray(cv2.cvtColor(draw_mat(PX_PER_MM), cv2.COLOR_BGR2RGB))
    width, height = (side * PX_PER_MM for side in mat.TILE_MM)
    pages = []
    for row in range(mat.TILES[1]):
        for column in range(mat.TILES[0]):
            page = Image.new(
                "RGB", (round(paper_mm[0] * PX_PER_MM), round(paper_mm[1] * PX_PER_MM)), "white"
            )
            left, top = (page.width - width) // 2, (page.height - height) // 2
            page.paste(
                sheet.crop(
                    (column * width, row * height, (column + 1) * width, (row + 1) * height)
                ),
                (left, top),
            )
            pen = ImageDraw.Draw(page)
            pen.rectangle((left - 1, top - 1, left + width, top + height), outline="grey")
            words = (
                f"Row {row + 1}, column {column + 1}. Print at 100%: "
                f"the frame is {mat.TILE_MM[0]} x {mat.TILE_MM[1]} mm. Cut along it."
            )
            pen.text(
                (left, top - 6 * PX_PER_MM), words, "black", ImageFont.load_default(3.6 * PX_PER_MM)
            )
            pages.append(page)
    return pages


def _render_part(source: Path) -> None:
    screen = ["xvfb-run", "-a"] if shutil.which("xvfb-run") else []
    view = ["--render", "--viewall", "--autocenter", "--imgsize=720,540", "--colorscheme=Tomorrow"]
    subprocess.run(
        [*screen, "openscad", "-q", *view, "-o", GENERATED / f"{source.stem}.png", source],
        check=True,
    )


if __name__ == "__main__":
    GENERATED.mkdir(exist_ok=True)
    (GENERATED / "wiring.yml").write_text(wiring())
    subprocess.run(
        [Path(sys.executable).with_name("wireviz"), "-f", "s", GENERATED / "wiring.yml"], check=True
    )
    guide = HERE / "README.md"
    text = guide.read_text()
    for table in (pin_table(), camera_table()):
        start = text.index(table.partition("\n")[0])
        text = text[:start] + table + text[text.index("\n\n", start) + 1 :]
    guide.write_text(text)
    for paper, size_mm in PAPERS_MM.items():
        first, *rest = mat_pages(size_mm)
        first.save(
            GENERATED / f"mat-{paper}.pdf",
            save_all=True,
            append_images=rest,
            resolution=PX_PER_MM * 25.4,
            quality=85,
            creationDate=None,
            modDate=None,
        )
    cv2.imwrite(
        str(GENERATED / "mat.png"),
        cv2.resize(draw_mat(3), None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA),
    )
    for part in sorted((HERE / "parts").glob("*.scad")):
        _render_part(part)
