"""Reads a pile's top card over several frames, within the time that a frame allows."""

from referee.core.cards import Rank
from referee.core.units import ms
from referee.vision import framing
from referee.vision.flight import CALM_FRAMES
from referee.vision.framing import Corners, Image, apart_px, length_of
from referee.vision.layout import Frame
from referee.vision.recogniser import Reading, Recogniser

MOST_SEARCHES = 4
RETRY_NS = ms(130)


class SecondLook:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._first_look: Reading | None = None
        self._doubtful: Reading | None = None
        self._read_once: set[Rank] = set()
        self._tried_ns = self._resting_until_ns = self._searches = 0
        self.sure_ns = 0
        """When a card was last read."""

    @property
    def waiting(self) -> bool:
        """For the next frame to agree with a sure reading."""
        return self._first_look is not None

    @property
    def doubtful_crop(self) -> Image | None:
        return self._doubtful.crop if self._doubtful else None

    def lose_the_card(self) -> None:
        self._first_look = None

    def rest_until(self, at_ns: int) -> None:
        self._resting_until_ns = at_ns

    def _is_due(self, at_ns: int, calm_frames: int, frame_ns: int) -> bool:
        if self._searches >= MOST_SEARCHES:
            return at_ns - self._tried_ns >= RETRY_NS
        if at_ns < self._resting_until_ns and calm_frames < CALM_FRAMES:
            return False
        return bool(calm_frames) or at_ns >= self._tried_ns + frame_ns * 3 // 2

    def _search(self, frame: Frame, pose: Corners, others: list[Corners]) -> Reading | None:
        self._searches += 1
        poses = others[:1] + framing.poses_near(pose)[self._searches % 2 :: 2]
        readings = (self._recogniser.read(frame.pixels, other) for other in poses)
        return next((reading for reading in readings if reading.sure), None)

    def read(
        self,
        frame: Frame,
        poses: list[Corners],
        known: Rank | None,
        calm_frames: int,
        frame_ns: int,
    ) -> Reading | None:
        """Any rank but the known one counts only once two frames agree."""
        first, self._first_look = self._first_look, None
        if not calm_frames:
            self._searches = 0
        if not (first or self._is_due(frame.at_ns, calm_frames, frame_ns)):
            return None
        (pose, *others), again = poses, first or self._doubtful
        if again and apart_px(again.corners, pose) < length_of(pose) * (0.72 if first else 0.12):
            pose = again.corners
        reading = self._recogniser.read(frame.pixels, pose, tries=3 if calm_frames else 2)
        if calm_frames and not reading.sure and self._searches < MOST_SEARCHES:
            reading = self._search(frame, pose, others) or reading
        if not reading.sure or not (reading.ends_agree or calm_frames):
            self._tried_ns = frame.at_ns
            self._doubtful = reading if reading.maybe_a_card else self._doubtful
            return None
        if reading.rank is not known and reading.rank not in self._read_once:
            self._first_look = reading
            self._read_once.add(reading.rank)
            return None
        self.sure_ns = frame.at_ns
        return reading
