"""Saves a game's frames, sound and presses, in the form that ``play`` reads back.

Only when asked.
"""

import queue
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from threading import Thread

import cv2
import numpy as np
import soundfile

from referee.core.inputs import Input
from referee.core.setup import Setup
from referee.core.units import NS_PER_S
from referee.hearing.roll_call import save_shouts
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Block, Samples
from referee.home.remembered import Calibration
from referee.judge.script_writer import heading_lines, input_line
from referee.vision.framing import as_floats, as_image
from referee.vision.layout import Frame, Layout

VIDEO, FRAME_TIMES, SOUND, PRESSES, PLACES = (
    "table.avi",
    "table.times",
    "sound.wav",
    "presses.txt",
    "table.places",
)
WIDTH_PX = 1280
QUEUE_SIZE = 120


@dataclass
class _Files:
    folder: Path
    origin_ns: int
    closing: ExitStack
    video: cv2.VideoWriter | None = None
    sound: soundfile.SoundFile | None = None

    def append(self, name: str, *lines: str) -> None:
        with (self.folder / name).open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)

    def frame(self, frame: Frame) -> None:
        if self.video is None:
            codec = cv2.VideoWriter.fourcc(*"MJPG")
            self.video = cv2.VideoWriter(
                str(self.folder / VIDEO), codec, 30, frame.pixels.shape[1::-1]
            )
            self.closing.callback(self.video.release)
        self.video.write(frame.pixels)
        self.append(FRAME_TIMES, f"{(frame.at_ns - self.origin_ns) / NS_PER_S:.4f}")

    def block(self, block: Block) -> None:
        channels = block.samples.shape[1]
        if self.sound is None:
            self.sound = self.closing.enter_context(
                soundfile.SoundFile(self.folder / SOUND, "w", RATE_HZ, channels)
            )
        lost = (block.at_ns - self.origin_ns) // NS_PER_SAMPLE - self.sound.frames
        if lost > RATE_HZ // 200:
            self.sound.write(np.zeros((lost, channels), np.float32))
        self.sound.write(block.samples[-lost if lost < -RATE_HZ // 200 else 0 :])


class Recorder:
    """Writes on a thread of its own.

    In live play, frames that it cannot keep up with are counted and skipped.
    """

    def __init__(self, folder: Path, warn: Callable[[str], None], *, live: bool) -> None:
        self._root, self._warn, self._live = folder, warn, live
        self._jobs: queue.Queue[Callable[[], None]] = queue.Queue(0 if live else QUEUE_SIZE)
        self._files: _Files | None = None
        self.skipped_frames = 0
        self.shouts: dict[str, Samples] = {}
        """From the roll call, which comes before the game."""
        Thread(target=self._write, name="recorder", daemon=True).start()

    def _write(self) -> None:
        while True:
            job = self._jobs.get()
            try:
                job()
            except Exception as error:  # noqa: BLE001 - the game matters more than its recording
                if self._files:
                    self._warn(
                        f"The recording has stopped ({error}). "
                        "Free some space, or record into another folder."
                    )
                self._files = None
            self._jobs.task_done()

    def begin(self, setup: Setup, now_ns: int, layout: Layout | None) -> None:
        folder = next(path for n in count(1) if not (path := self._root / f"game-{n}").exists())
        self._files = files = _Files(folder, now_ns, ExitStack())
        self._jobs.put(partial(folder.mkdir, parents=True))
        self._jobs.put(partial(files.append, PRESSES, *heading_lines(setup)))
        shouts = {seat: self.shouts[seat] for seat in setup.seats if seat in self.shouts}
        self._jobs.put(partial(save_shouts, folder, shouts))
        if layout and layout.places:
            scale = min(1, WIDTH_PX / layout.size_px[0])
            size_px = (round(layout.size_px[0] * scale), round(layout.size_px[1] * scale))
            places = {pile: as_floats(at * scale) for pile, at in layout.places.items()}
            self._jobs.put(
                partial(
                    Calibration.of(Layout(size_px, places, layout.on_mat)).save, folder / PLACES
                )
            )
        self._warn(f"RECORDING pictures, sound and presses into {folder}")

    def frame(self, frame: Frame) -> None:
        if not (files := self._files) or frame.at_ns < files.origin_ns:
            return
        if self._live and self._jobs.qsize() > QUEUE_SIZE:
            self.skipped_frames += 1
            return
        scale = min(1, WIDTH_PX / frame.pixels.shape[1])
        self._jobs.put(
            partial(
                files.frame,
                Frame(frame.at_ns, as_image(cv2.resize(frame.pixels, None, fx=scale, fy=scale))),
            )
        )

    def block(self, block: Block) -> None:
        if (files := self._files) and block.end_ns > files.origin_ns:
            self._jobs.put(partial(files.block, block))

    def note(self, item: Input) -> None:
        if (files := self._files) and (line := input_line(item, files.origin_ns)):
            self._jobs.put(partial(files.append, PRESSES, line))

    def end(self) -> None:
        files, self._files = self._files, None
        if files:
            self._jobs.put(files.closing.close)
            self._jobs.join()
            if self.skipped_frames:
                self._warn(
                    f"The recording skipped {self.skipped_frames} frames that the disk "
                    "could not keep up with."
                )
            self.skipped_frames = 0
