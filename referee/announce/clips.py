"""The recordings of the box's phrases."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from referee.hearing.sound import Samples, read_clip
from referee.wording.phrases import clip_name

CLIPS = Path(__file__).parent / "clips"
GAP_S = 0.07


@lru_cache(maxsize=128)
def _clip(phrase: str, rate_hz: int) -> Samples:
    path = CLIPS / f"{clip_name(phrase)}.ogg"
    sound = read_clip(path, rate_hz) if path.exists() else np.zeros(0, np.float32)
    return np.pad(sound, (0, round(GAP_S * rate_hz)))


def spoken(phrases: Sequence[str], rate_hz: int) -> Samples:
    return np.concatenate([_clip(phrase, rate_hz) for phrase in phrases])
