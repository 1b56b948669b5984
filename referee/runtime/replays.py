"""A game's slow-motion replays. They stay in memory unless an umpire keeps one.

Pictures are packed into one JPEG on a thread of their own, so that no verdict waits. The arms are
outlined only when somebody asks to see a replay, on the asker's thread.
"""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

import cv2
import numpy as np

from referee.core.rulings import Evidence
from referee.core.units import ms
from referee.journal.replays import Outline, Replay
from referee.vision.arms import Seating
from referee.vision.framing import Image, as_image
from referee.vision.hands import hands_among, outline_of
from referee.vision.recogniser import Recogniser
from referee.vision.reel import Footage

BEFORE_NS, AFTER_NS, WITH_NO_CARD_NS = ms(250), ms(330), ms(700)
MOST_FRAMES, COLUMNS = 80, 8
"""A phone's browser opens a picture of up to 16 megapixels."""
MOST_REPLAYS = 60
"""They are about half a megabyte each."""

_PACKER = ThreadPoolExecutor(1, "replays")


def span_ns(evidence: Evidence) -> tuple[int, int]:
    """From just before the card showed until the last hand is down."""
    first_ns, last_ns = (pick(evidence.presses_ns.values()) for pick in (min, max))
    shown_ns = min(first_ns, evidence.reveal_ns or first_ns - WITH_NO_CARD_NS)
    return shown_ns - BEFORE_NS, last_ns + AFTER_NS


@dataclass
class Clip:
    sheet: bytes
    replay: Replay
    _remembered: Image
    _seating: Seating | None
    _in_view: Image
    """At the size of ``_remembered``."""
    _outlining: Lock = field(default_factory=Lock)

    def outlined(self) -> Replay:
        with self._outlining:
            if not self.replay.arms:
                self.replay = self.replay.model_copy(update={"arms": self._arms()})
            return self.replay

    def _arms(self) -> list[list[Outline]]:
        sheet = as_image(cv2.imdecode(np.frombuffer(self.sheet, np.uint8), cv2.IMREAD_COLOR))
        recogniser, (width, height) = Recogniser(), self.replay.frame_px
        size_px, arms = self._remembered.shape[1::-1], []
        before: Image | None = None
        for number in range(len(self.replay.times_ns)):
            row, column = divmod(number, COLUMNS)
            picture = sheet[row * height :, column * width :][:height, :width]
            view = as_image(cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA))
            # The network would take the black beyond the camera's reach for a change.
            np.copyto(view, self._remembered, where=self._in_view < 255)
            cells = recogniser.find_arms(view, self._remembered, view if before is None else before)
            before = view
            arms.append(
                [
                    Outline(
                        seat=self._seating.seat_along(hand.tip, hand.way)
                        if self._seating
                        else None,
                        points=(part * width / size_px[0]).round().tolist(),
                    )
                    for hand in hands_among(cells)
                    for part in outline_of(hand, size_px)
                ]
            )
        return arms


def _packed(footage: Footage, shift_ns: int) -> Clip:
    frames = footage.snapshots[:: math.ceil(len(footage.snapshots) / MOST_FRAMES)]
    width, height = frames[0].size_px
    sheet = np.zeros((math.ceil(len(frames) / COLUMNS) * height, COLUMNS * width, 3), np.uint8)
    for number, frame in enumerate(frames):
        row, column = divmod(number, COLUMNS)
        sheet[row * height :, column * width :][:height, :width] = frame.picture()
    jpeg = cv2.imencode(".jpg", sheet, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
    times_ns = [frame.at_ns + shift_ns for frame in frames]
    replay = Replay(frame_px=(width, height), columns=COLUMNS, times_ns=times_ns)
    size_px = footage.remembered.shape[1::-1]
    in_view = as_image(cv2.resize(frames[0].in_view(), size_px, interpolation=cv2.INTER_AREA))
    return Clip(jpeg, replay, footage.remembered, footage.seating, in_view)


class Replays:
    def __init__(self) -> None:
        self.clips: dict[int, Future[Clip]] = {}
        """By the time of each case."""

    def add(self, footage: Footage, shift_ns: int) -> None:
        if footage.snapshots:
            self.clips[footage.case_ns] = _PACKER.submit(_packed, footage, shift_ns)
        if len(self.clips) > MOST_REPLAYS:
            del self.clips[next(iter(self.clips))]
