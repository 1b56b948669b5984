"""Runs inside a Trixie root: our camera driver on real picamera2 and libcamera's virtual camera."""

import mmap
import os
import sys
import time
from contextlib import closing
from itertools import islice, pairwise
from unittest.mock import MagicMock

sys.modules["pykms"] = MagicMock()  # There is no display.

import libcamera  # noqa: E402
import picamera2.picamera2 as library  # noqa: E402
from picamera2.allocators import Allocator  # noqa: E402

from referee.devices.camera import live_frames  # noqa: E402
from referee.errors import RefereeError  # noqa: E402
from referee.home.settings import Camera  # noqa: E402
from referee.vision.mat import find_mat  # noqa: E402
from referee.vision.recogniser import Recogniser  # noqa: E402
from referee.vision.stills import read_cards  # noqa: E402

SIZE_PX = (1280, 720)


class MemoryAllocator(Allocator):
    """Stands in for the DMA heap, which only a real kernel driver provides."""

    def __init__(self):
        self.sync = self._mapped

    @staticmethod
    def _mapped(_allocator, buffer, _write):
        return mmap.mmap(buffer.planes[0].fd, 0)

    def allocate(self, configuration, _use_case):
        self.frame_buffers = {}
        for wanted in configuration:
            self.frame_buffers[wanted.stream] = [
                self._buffer(wanted.stride * wanted.size.height) for _ in range(wanted.buffer_count)
            ]

    @staticmethod
    def _buffer(luma_bytes):
        memory = os.memfd_create("frame")
        os.ftruncate(memory, luma_bytes * 3 // 2)
        planes = [libcamera.FrameBuffer.Plane() for _ in range(2)]
        for plane, offset, length in zip(
            planes, (0, luma_bytes), (luma_bytes, luma_bytes // 2), strict=True
        ):
            plane.fd, plane.offset, plane.length = memory, offset, length
        return libcamera.FrameBuffer(planes)

    def buffers(self, stream):
        return self.frame_buffers[stream]


library.DmaAllocator = MemoryAllocator
# The virtual camera has no raw stream to describe its sensor by.
library.Picamera2._get_raw_modes = lambda _: [{"format": "NV12", "size": SIZE_PX}]
library.Picamera2.sensor_modes = [{"size": SIZE_PX, "fps": 30}]

for attempt in ("first opening", "opening again"):
    with closing(live_frames("auto", Camera())) as stream:
        frames = list(islice(stream, 30))
        late_s = (time.monotonic_ns() - frames[-1].at_ns) / 1e9
        if attempt == "first opening":
            second = live_frames("pi", Camera())
            try:
                next(second)
                raise AssertionError("A second copy opened the camera")
            except RefereeError as error:
                print(error)
    assert 0 <= late_s < 1, late_s
    assert all(a.at_ns < b.at_ns for a, b in pairwise(frames))
    assert frames[-1].pixels.shape == (*SIZE_PX[::-1], 3)
    assert find_mat(frames[-1].pixels) is not None
    assert [card.rank for card in read_cards(Recogniser(), frames[-1].pixels)] == ["7"]
    print(
        f"{attempt}: 30 frames in order, {late_s * 1000:.0f} ms behind the clock, mat "
        "found, card read"
    )
print("CAMERA DRIVER PASSED")
