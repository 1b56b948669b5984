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
from referee.vision.stills import LONGEST_SIDE_PX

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


def _shrunk(photo: Pillow.Image, times: int) -> Pillow.Image:
    if times == 1:
        return photo
    # Averaging would make a whole second copy of one with a palette, transparency or 16 bits.
    how = Pillow.Resampling.BOX if photo.mode in ("RGB", "L", "CMYK") else Pillow.Resampling.NEAREST
    return photo.resize((photo.width // times or 1, photo.height // times or 1), how)


def open_photo(path: Path) -> tuple[Image, float]:
    """The right way up, in 8-bit colour, and how many of the photo's pixels each of these spans.

    A large JPEG is shrunk as it is decoded. Other formats cannot be, so they are shrunk before any
    copy is made.
    """
    must_be_a_file(path)
    too_large = RefereeError(
        f"{path}: this is over {MOST_MEGAPIXELS} megapixels. Save a smaller copy."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(path) as photo:
            if photo.width * photo.height > MOST_MEGAPIXELS * 1e6:
                raise too_large
            length_px = max(photo.size)
            times = max(1, length_px // LONGEST_SIDE_PX)
            photo.draft(None, (photo.width // times or 1, photo.height // times or 1))
            small = _shrunk(photo, max(1, max(photo.size) // LONGEST_SIDE_PX))
            upright = _to_eight_bits(ImageOps.exif_transpose(small) or small).convert("RGB")
            pixels = as_image(cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR))
            return pixels, length_px / max(upright.size)
    except MemoryError:
        raise RefereeError(f"{path}: this is too large for my memory. Save it as a JPEG.") from None
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise RefereeError(
            f"{path}: this is not a picture that I can read. Save it as JPEG or PNG."
        ) from error
