"""The roll call's shouts, as a recording keeps them beside its sound."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import soundfile

from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.hearing.sound import RATE_HZ, Samples, read_blocks

FOLDER = "roll-call"
SOUND_BEFORE_S, SOUND_AFTER_S = 0.5, 0.3
"""How much is kept on each side of a shout's onset."""
SHORTEST_S = SOUND_BEFORE_S + 0.05


def shout_in(sound: Samples, onset_sample: int) -> Samples:
    before, after = round(SOUND_BEFORE_S * RATE_HZ), round(SOUND_AFTER_S * RATE_HZ)
    return np.pad(sound, ((before, 0), (0, 0)))[onset_sample : onset_sample + before + after]


def save_shouts(game_folder: Path, shouts: Mapping[str, Samples]) -> None:
    for seat, shout in shouts.items():
        (game_folder / FOLDER).mkdir(exist_ok=True)
        soundfile.write(game_folder / FOLDER / f"{seat}.wav", shout, RATE_HZ, "FLOAT")


def _shout(path: Path, channels: int) -> Samples:
    blocks = [block.samples for block in read_blocks(path)]
    if sum(map(len, blocks)) < SHORTEST_S * RATE_HZ or blocks[0].shape[1] != channels:
        raise RefereeError(f"{path}: this is not a shout from this game's roll call. Delete it.")
    return np.concatenate(blocks)


def saved_shouts(game_folder: Path, channels: int) -> dict[str, Samples]:
    paths = {seat: game_folder / FOLDER / f"{seat}.wav" for seat in SEAT_COLOURS}
    return {seat: _shout(path, channels) for seat, path in paths.items() if path.exists()}
