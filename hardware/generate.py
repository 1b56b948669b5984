"""Writes everything in ``hardware/generated``. ``make hardware`` runs it."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import cv2
from PIL import Image, ImageDraw, ImageFont

from hardware.drawings import DRAWINGS
from hardware.tables import filled_in
from referee.vision import mat
from referee.vision.mat_drawing import draw_mat

HERE = Path(__file__).parent
GENERATED = HERE / "generated"
PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
PX_PER_MM = 6
PRINTS = {
    "pod": ("pod", "hole=24.5"),
    "umpire-pod": ("pod", "hole=30"),
    "case": ("case", 'part="tray"'),
    "case-lid": ("case", 'part="lid"'),
    "camera-mount": ("camera-mount", "boom=16"),
}
"""Each STL file's source, and what is set in it."""
STL_HEADING_BYTES = 80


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


def stl_heading(name: str) -> bytes:
    """An STL file starts with free text. This names its source, so that a stale one can be told."""
    source, setting = PRINTS[name]
    design = (HERE / f"parts/{source}.scad").read_text() + setting
    digest = hashlib.sha256(design.encode()).hexdigest()[:32]
    return f"Snap referee {name} {digest}".encode().ljust(STL_HEADING_BYTES)


def _export(name: str) -> None:
    (source, setting), stl = PRINTS[name], GENERATED / f"{name}.stl"
    if stl.exists() and stl.read_bytes().startswith(stl_heading(name)):
        return
    options = ["-q", "-D", setting, "--export-format", "binstl", "-o", str(stl)]
    subprocess.run(["openscad", *options, HERE / f"parts/{source}.scad"], check=True)
    stl.write_bytes(stl_heading(name) + stl.read_bytes()[STL_HEADING_BYTES:])


def _picture(source: Path) -> None:
    screen = ["xvfb-run", "-a"] if shutil.which("xvfb-run") else []
    view = ["--render", "--viewall", "--autocenter", "--imgsize=720,540", "--colorscheme=Tomorrow"]
    subprocess.run(
        [*screen, "openscad", "-q", *view, "-o", GENERATED / f"{source.stem}.png", source],
        check=True,
    )


def write_the_guide() -> None:
    for name, draw in DRAWINGS.items():
        (GENERATED / f"{name}.svg").write_text(str(draw()), "utf-8")
    guide = HERE / "README.md"
    guide.write_text(filled_in(guide.read_text("utf-8")), "utf-8")


def write_the_prints() -> None:
    for name in PRINTS:
        _export(name)
    for source in sorted((HERE / "parts").glob("*.scad")):
        _picture(source)


def write_the_mat() -> None:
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


if __name__ == "__main__":
    GENERATED.mkdir(exist_ok=True)
    write_the_guide()
    write_the_mat()
    write_the_prints()
