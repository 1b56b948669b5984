"""Saves a game's frames, sound and presses, in the form that ``play`` reads back.

Only when asked. The senses' threads and the loop all hand their work to one writing thread, which
alone touches the files.
"""

import logging
import queue
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Event, Thread

import cv2
import numpy as np
import soundfile

from referee.core.inputs import Input
from referee.core.setup import Setup
from referee.core.units import NS_PER_S
from referee.hearing.roll_call import save_shouts
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Block, Samples
from referee.home.remembered import Calibration
from referee.notation.script_writer import heading_lines, input_line
from referee.vision.framing import as_image
from referee.vision.layout import Frame, Layout

VIDEO, FRAME_TIMES, PLACES = "table.avi", "table.times", "table.places"
SOUND, PRESSES = "sound.wav", "presses.txt"
WIDTH_PX = 1280
QUEUE_SIZE = 120
"""About two seconds of frames and sound, or 170 MB."""
log = logging.getLogger(__name__)


@dataclass
class _Files:
    folder: Path
    origin_ns: int
    closing: ExitStack
    video: cv2.VideoWriter | None = None
    sound: soundfile.SoundFile | None = None
    skipped_frames: int = 0
    closed: bool = False

    def begin(self, setup: Setup, shouts: Mapping[str, Samples], layout: Layout | None) -> None:
        self.folder.mkdir(parents=True)
        self.append(PRESSES, *heading_lines(setup))
        save_shouts(self.folder, shouts)
        if layout and layout.places:
            scale = min(1, WIDTH_PX / layout.size_px[0])
            size_px = (round(layout.size_px[0] * scale), round(layout.size_px[1] * scale))
            Calibration.of(layout.for_frames_of(size_px)).save(self.folder / PLACES)

    def close(self, warn: Callable[[str], None]) -> None:
        self.closed = True
        self.closing.close()
        if self.skipped_frames:
            warn(
                f"The recording skipped {self.skipped_frames} frames that the disk could not keep up with."
            )

    def skip_a_frame(self) -> None:
        self.skipped_frames += 1

    def append(self, name: str, *lines: str) -> None:
        with (self.folder / name).open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)

    def frame(self, frame: Frame) -> None:
        if frame.at_ns < self.origin_ns:
            return
        if self.video is None:
            codec = cv2.VideoWriter.fourcc(*"MJPG")
            self.video = cv2.VideoWriter(
                str(self.folder / VIDEO), codec, 30, frame.pixels.shape[1::-1]
            )
            self.closing.callback(self.video.release)
        self.video.write(frame.pixels)
        self.append(FRAME_TIMES, f"{(frame.at_ns - self.origin_ns) / NS_PER_S:.4f}")

    def block(self, block: Block) -> None:
        if block.end_ns <= self.origin_ns:
            return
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
    """In live play, frames that the disk cannot keep up with are counted and skipped."""

    def __init__(self, folder: Path, warn: Callable[[str], None], *, live: bool) -> None:
        self._root, self._warn, self._live = folder, warn, live
        self._jobs: queue.Queue[Callable[[_Files], None] | _Files] = queue.Queue(
            0 if live else QUEUE_SIZE
        )
        self._recording = Event()
        self._shouts: dict[str, Samples] = {}
        self._origin_ns = 0
        Thread(target=self._write, name="recorder", daemon=True).start()

    def _write(self) -> None:
        files: _Files | None = None
        while True:
            job = self._jobs.get()
            try:
                if isinstance(job, _Files):
                    files = job
                elif files and not files.closed:
                    job(files)
            except Exception as error:
                log.exception("The recording failed")
                self._warn(
                    f"The recording has stopped ({error}). "
                    "Free some space, or record into another folder."
                )
                files = None
            self._jobs.task_done()

    def keep_shout(self, seat: str, shout: Samples) -> None:
        """For the games that begin from now on. One under way keeps the roll call that it began with."""
        self._shouts[seat] = shout

    def begin(self, setup: Setup, now_ns: int, layout: Layout | None) -> None:
        folder = next(path for n in count(1) if not (path := self._root / f"game-{n}").exists())
        shouts = {seat: self._shouts[seat] for seat in setup.seats if seat in self._shouts}
        self._origin_ns = now_ns
        self._jobs.put(_Files(folder, now_ns, ExitStack()))
        self._jobs.put(lambda files: files.begin(setup, shouts, layout))
        self._recording.set()
        self._warn(f"RECORDING pictures, sound and presses into {folder}")

    def frame(self, frame: Frame) -> None:
        if not self._recording.is_set():
            return
        if self._live and self._jobs.qsize() > QUEUE_SIZE:
            self._jobs.put(_Files.skip_a_frame)
            return
        scale = min(1, WIDTH_PX / frame.pixels.shape[1])
        small = Frame(frame.at_ns, as_image(cv2.resize(frame.pixels, None, fx=scale, fy=scale)))
        self._jobs.put(lambda files: files.frame(small))

    def block(self, block: Block) -> None:
        if self._recording.is_set():
            self._jobs.put(lambda files: files.block(block))

    def note(self, item: Input, stacks: Mapping[str, int]) -> None:
        if self._recording.is_set() and (line := input_line(item, self._origin_ns, stacks)):
            self._jobs.put(lambda files: files.append(PRESSES, line))

    def end(self) -> None:
        self._recording.clear()
        self._jobs.put(lambda files: files.close(self._warn))
        self._jobs.join()
