"""Ink masks for indices and pips: from fonts, and drawn with a pen as card makers draw them."""

import math
import re
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from referee.vision.framing import Image, as_image

Stroke = list[tuple[float, float]]
FONTS = Path("/usr/share/fonts")
FONT_FOLDERS = (
    "fonts-go opentype/b612 opentype/bebas-neue opentype/cabin opentype/comic-neue "
    "opentype/courier-prime opentype/dosis opentype/league-spartan opentype/linux-libertine "
    "opentype/national-park opentype/play opentype/roboto/slab opentype/urw-base35 "
    "opentype/yanone-kaffeesatz truetype/andika truetype/charis truetype/cmu truetype/crosextra "
    "truetype/dejavu truetype/fonts-oldstandard truetype/freefont truetype/lato "
    "truetype/liberation2 truetype/open-sans truetype/paratype truetype/quicksand "
    "truetype/roadgeek truetype/routed-gothic truetype/vollkorn"
)
NOT_LETTERS = (
    "D050000L",
    "StandardSymbols",
    "Z003",
    "_K.",
    "_I.",
    "Math",
    "Hairline",
    "-Thin",
    "Outline",
)
SLANTED = ("Italic", "Oblique", "italic")
SERIF = re.compile("Serif|Roman|OldStandard|Libertine|Charis|Caladea|C059|P052|cmunrm|Vollkorn")
PIP_FONTS = (
    "truetype/dejavu/DejaVuSans.ttf",
    "truetype/dejavu/DejaVuSansMono.ttf",
    "truetype/liberation2/LiberationSerif-Regular.ttf",
    "truetype/freefont/FreeSerif.ttf",
    "truetype/freefont/FreeSans.ttf",
    "truetype/ancient-scripts/Symbola_hint.ttf",
)


@cache
def _families() -> list[list[Path]]:
    families = [
        sorted(
            font
            for font in (FONTS / folder).glob("*.[ot]tf")
            if not any(part in font.name for part in NOT_LETTERS + SLANTED)
        )
        for folder in FONT_FOLDERS.split()
    ]
    if not all(families):
        raise SystemExit("Some training fonts are missing. Run 'make train', which installs them.")
    return families


def any_font(rng: Random) -> Path:
    return rng.choice(rng.choice(_families()))


@cache
def _serif_fonts() -> list[Path]:
    return [font for family in _families() for font in family if SERIF.search(font.name)]


def serif_font(rng: Random) -> Path:
    return rng.choice(_serif_fonts())


def _trimmed(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width] if width else mask


@cache
def typeset(text: str, font: Path, bolder_px: int = 0) -> Image:
    sheet = Pillow.new("L", (70 * len(text) + 30, 110))
    ImageDraw.Draw(sheet).text(
        (12, 10), text, 255, ImageFont.truetype(font, 60), stroke_width=bolder_px
    )
    return _trimmed(np.array(sheet)).copy()


def _strokes(letter: str, rng: Random) -> tuple[list[Stroke], list[Stroke]]:
    """The pen strokes of a letter in a unit box, and its slab serifs."""
    squareness = rng.uniform(0.45, 1.0)

    def arc(x: float, y: float, rx: float, ry: float, start: int, end: int) -> Stroke:
        turns = np.radians(np.linspace(start, end, 16))
        across, down = (np.sign(v) * abs(v) ** squareness for v in (np.cos(turns), np.sin(turns)))
        return list(zip(x + rx * across, y + ry * down, strict=True))

    def slab(x: float, y: float) -> Stroke:
        return [(x - 0.17, y), (x + 0.17, y)]

    bowl, waist, other = rng.uniform(0.27, 0.35), rng.uniform(0.4, 0.5), rng.random() < 0.5
    ring, belly = arc(0.5, 0.5, 0.5, 0.5, 0, 360), arc(0.5, 1 - bowl, 0.5, bowl, 0, 360)
    hook = arc(0.5, 0.3, 0.5, 0.3, 180, 315) if other else arc(0.8, 0.6, 0.8, 0.6, 180, 270)
    six = [belly, [(0, 1 - bowl), *hook]]
    stem: Stroke = [(0.1, 0), (0.1, 1)]
    upper_bowl = [(0.1, 0), *arc(0.5, 0.25, 0.4, 0.25, -90, 90), (0.1, 0.5)]
    three_top = [(0.05, 0), (0.95, 0), (0.4, 0.38)] if other else arc(0.5, 0.2, 0.45, 0.2, 190, 460)
    tail: Stroke = (
        [(0.5, 0.7), (1.1, 1.05)] if other else [(0, 0.7), (0.4, 0.7), (0.8, 1), (1.15, 1)]
    )
    letters: dict[str, tuple[list[Stroke], list[Stroke]]] = {
        "A": (
            [[(0.08, 1), (0.5, 0), (0.92, 1)], [(0.22, 0.7), (0.78, 0.7)]],
            [slab(0.1, 1), slab(0.9, 1)],
        ),
        "2": (
            [[*arc(0.5, 0.25, 0.48, 0.25, 175, 395), (0.1, rng.uniform(0.75, 1)), (0, 1), (1, 1)]],
            [[(1, 1), (1, 0.84)]],
        ),
        "3": (
            [three_top, arc(0.5, 0.69, 0.5, 0.31, -100, 160)],
            [[(0.05, 0), (0.05, 0.14)]] * other,
        ),
        "4": ([[(0.75, 1), (0.75, 0), (0, 0.7), (1.05, 0.7)]], [slab(0.75, 1)]),
        "5": ([[(0.92, 0), (0.08, 0), (0.05, 0.46), *arc(0.5, 0.67, 0.5, 0.33, -140, 160)]], []),
        "6": (six, []),
        "7": ([[(0, 0), (1, 0), (rng.uniform(0.5, 0.7), 0.5), (0.38, 1)]], [[(0, 0), (0, 0.16)]]),
        "8": (
            [
                arc(0.5, waist / 2, 0.43, waist / 2, 0, 360),
                arc(0.5, (1 + waist) / 2, 0.5, (1 - waist) / 2, 0, 360),
            ],
            [],
        ),
        "9": ([[(1 - x, 1 - y) for x, y in stroke] for stroke in six], []),
        "10": (
            [[(0, 0), (0, 1)], arc(0.68, 0.5, 0.32, 0.5, 0, 360)],
            [[(-0.1, 0.08), (0, 0)]] * other,
        ),
        "J": ([[(0.8, 0), *arc(0.42, 0.74, 0.38, 0.26, 0, 190)]], [[(0.5, 0), (1.05, 0)]]),
        "Q": ([ring, tail], []),
        "K": (
            [stem, [(0.9, 0), (0.1, 0.62)], [(0.4, 0.42), (0.92, 1)]],
            [slab(x, y) for x in (0.1, 0.88) for y in (0, 1)],
        ),
        "B": (
            [stem, upper_bowl, [(0.1, 0.5), *arc(0.5, 0.75, 0.5, 0.25, -90, 90), (0.1, 1)]],
            [slab(0.1, 0), slab(0.1, 1)],
        ),
        "D": (
            [stem, [(0.1, 0), *arc(0.4, 0.5, 0.6, 0.5, -90, 90), (0.1, 1)]],
            [slab(0.1, 0), slab(0.1, 1)],
        ),
        "V": ([[(0.08, 0), (0.5, 1), (0.92, 0)]], [slab(0.1, 0), slab(0.9, 0)]),
        "R": ([stem, upper_bowl, [(0.5, 0.5), (0.95, 1)]], [slab(0.1, 0), slab(0.1, 1)]),
    }
    return letters[letter]


def penned(letter: str, rng: Random) -> Image:
    """A monoline letter, mostly with slabs: the look of most real indices, and of few fonts."""
    strokes, slabs = _strokes(letter, rng)
    mask = np.zeros((96, 84), np.uint8)
    lines = [
        np.array([(20 + x * 42, 14 + y * 62) for x, y in stroke]).round().astype(np.int32)
        for stroke in strokes + (slabs if rng.random() < 0.8 else [])
    ]
    cv2.polylines(mask, lines, False, 255, rng.randint(5, 12), cv2.LINE_AA)
    return _trimmed(mask)


def pip(suit: str, rng: Random) -> Image:
    if rng.random() < 0.35:
        return typeset("♠♥♦♣"["SHDC".index(suit)], FONTS / rng.choice(PIP_FONTS))
    mask = np.zeros((80, 80), np.uint8)
    turn = np.linspace(0, 2 * math.pi, 48)
    if suit == "D":
        pinch = rng.uniform(1.9, 2.7)
        x, y = (np.sign(v) * abs(v) ** pinch * 36 for v in (np.cos(turn), np.sin(turn)))
    else:
        x = 34 * np.sign(np.sin(turn)) * abs(np.sin(turn)) ** rng.uniform(1.8, 3)
        y = 2 * (5 * np.cos(2 * turn) + 2 * np.cos(3 * turn) + np.cos(4 * turn) - 13 * np.cos(turn))
    if suit == "C":
        long_px = rng.randint(14, 18)
        leaf_px = (long_px, round(long_px * rng.uniform(0.65, 1)))
        for centre, lean_deg in (
            ((40, long_px + 2), 90),
            ((long_px + 3, 46), 0),
            ((77 - long_px, 46), 0),
        ):
            cv2.ellipse(mask, centre, leaf_px, lean_deg, 0, 360, 255, -1, cv2.LINE_AA)
            cv2.line(mask, centre, (40, 44), 255, 5, cv2.LINE_AA)
    else:
        outline = np.stack([40 + x, 36 - y if suit == "S" else 40 + y], axis=1)
        cv2.fillPoly(mask, [outline.round().astype(np.int32)], 255, cv2.LINE_AA)
    if suit in "SC":
        foot = rng.randint(6, 18)
        stalk = [(38, 30), (42, 30), (43, 62), (40 + foot, 76), (40 - foot, 76), (37, 62)]
        cv2.fillPoly(mask, [np.array(stalk, np.int32)], 255, cv2.LINE_AA)
    return _trimmed(mask)


def sized(mask: Image, width_px: float, height_px: float) -> Image:
    size = (max(1, round(width_px)), max(1, round(height_px)))
    return as_image(cv2.resize(mask, size, interpolation=cv2.INTER_AREA))
