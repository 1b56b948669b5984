"""Opens photos as people have them."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps

from referee.errors import RefereeError
from referee.files import must_be_a_file
from referee.vision.framing import Image, as_image

MOST_MEGAPIXELS = 150


def _to_eight_bits(photo: Pillow.Image) -> Pillow.Image:
    if photo.mode.startswith(("I", "F")):
        levels = np.asarray(photo, np.float32)
        return Pillow.fromarray(
            (levels * (255 / max(1.0, float(levels.max())))).clip(0, 255).astype(np.uint8)
        )
    if "A" in photo.mode or "transparency" in photo.info:
        backdrop = Pillow.new("RGBA", photo.size, (255, 255, 255, 255))
        return Pillow.alpha_composite(backdrop, photo.convert("RGBA"))
    return photo


def open_photo(path: Path) -> Image:
    """The right way up, in 8-bit colour. The size is checked before any pixel is decoded."""
    must_be_a_file(path)
    too_large = RefereeError(
        f"{path}: this is over {MOST_MEGAPIXELS} megapixels. Save a smaller copy."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(path) as photo:
            if photo.width * photo.height > MOST_MEGAPIXELS * 1e6:
                raise too_large
            upright = ImageOps.exif_transpose(photo) or photo
            return as_image(
                cv2.cvtColor(np.asarray(_to_eight_bits(upright).convert("RGB")), cv2.COLOR_RGB2BGR)
            )
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise RefereeError(
            f"{path}: this is not a picture that I can read. Save it as JPEG or PNG."
        ) from error
