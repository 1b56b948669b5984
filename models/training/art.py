"""Free artwork: CC0 court cards, and public-domain clip art for figures and clutter."""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from referee.vision.framing import Image, as_image

COURTS = Path(".cache/training/cards")
CLIP_ART = Path("/usr/share/openclipart/png")
CLIP_ART_COUNT = 1500
LARGEST_CLIP_BYTES = 60_000
Colour = tuple[float, float, float]


def _read(path: Path) -> Image:
    picture = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    if picture is None:
        raise SystemExit(f"{path} is missing. Run 'make train', which fetches the artwork.")
    return as_image(picture)


@cache
def court(name: str) -> Image:
    """The framed picture of a card such as ``SK``, without its indices."""
    return _read(COURTS / f"{name}.png")[40:296, 40:200, :3].copy()


@cache
def _clips() -> list[Image]:
    # Playing cards are left out: the simulator scores the recogniser on them.
    paths = sorted(
        path
        for path in CLIP_ART.rglob("*.png")
        if "card" not in str(path) and not path.is_symlink()
        if 4000 < path.stat().st_size < LARGEST_CLIP_BYTES
    )
    Random(0).shuffle(paths)
    clips: list[Image] = []
    for path in paths:
        with path.open("rb") as file:
            width_px, height_px = np.frombuffer(file.read(24)[16:], ">u4")
        if max(width_px, height_px) > 1200:
            continue
        picture = _read(path)
        if picture.ndim == 3 and picture.shape[2] == 4 and picture[..., 3].mean() > 40:
            x, y, width, height = cv2.boundingRect(picture[..., 3])
            inked = picture[y : y + height, x : x + width]
            clips.append(as_image(cv2.resize(inked, (128, 128), interpolation=cv2.INTER_AREA)))
        if len(clips) == CLIP_ART_COUNT:
            break
    return clips


def clip(rng: Random) -> Image:
    """A picture with an alpha channel."""
    return rng.choice(_clips())


def any_colour(rng: Random, low: float = 0, high: float = 255) -> Colour:
    return rng.uniform(low, high), rng.uniform(low, high), rng.uniform(low, high)


def flat(height_px: int, width_px: int, colour: Colour) -> Image:
    sheet = np.empty((height_px, width_px, 3), np.uint8)
    cv2.rectangle(sheet, (0, 0), (width_px, height_px), colour, -1)
    return sheet


def _dimmed(picture: Image, light: Image) -> Image:
    return as_image(cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255))


def darken(sheet: Image, shade: Image) -> None:
    left, top, width, height = cv2.boundingRect(shade)
    if width:
        part = np.s_[top : top + height, left : left + width]
        sheet[part] = _dimmed(sheet[part], ~shade[part])


def blend(under: Image, over: Image, alpha: Image) -> None:
    left, top, width, height = cv2.boundingRect(alpha)
    if width:
        part = np.s_[top : top + height, left : left + width]
        under[part] = cv2.add(_dimmed(under[part], ~alpha[part]), _dimmed(over[part], alpha[part]))


def stamp(sheet: Image, mask: Image, x_px: float, y_px: float, paint: Colour | Image) -> None:
    """Paint through a mask centred on a point, clipped to the sheet."""
    height, width = mask.shape
    left, top = round(x_px - width / 2), round(y_px - height / 2)
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + width, sheet.shape[1]), min(top + height, sheet.shape[0])
    if x1 > x0 and y1 > y0:
        over = flat(height, width, paint) if isinstance(paint, tuple) else paint
        part = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
        blend(sheet[y0:y1, x0:x1], over[part], mask[part])


def stamp_clip(sheet: Image, rng: Random, x_px: float, y_px: float, size_px: tuple[float, float],
               ink: Colour | None = None) -> None:  # fmt: skip
    """Paste a piece of clip art, in its own colours or as an engraving in one ink."""
    picture = as_image(cv2.resize(clip(rng), (max(2, int(size_px[0])), max(2, int(size_px[1])))))
    alpha, colours = picture[..., 3].copy(), picture[..., :3].copy()
    if ink is None:
        stamp(sheet, alpha, x_px, y_px, colours)
    else:
        lines = cv2.max(cv2.Canny(picture, 60, 160), 255 - colours[..., 1])
        stamp(sheet, as_image(cv2.min(lines, cv2.dilate(alpha, np.ones((2, 2))))), x_px, y_px, ink)
