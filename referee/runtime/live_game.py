"""One game in play: the judge, its journal, and the pictures of its deciding cards."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

import cv2

from referee.core.inputs import Input, Progress
from referee.core.units import seconds
from referee.core.verdicts import Verdict
from referee.journal.format import Heading, heading_json
from referee.journal.replay import as_announced, open_journal
from referee.journal.store import Store
from referee.journal.writer import JournalWriter
from referee.judge.step import State, begin, step
from referee.vision.framing import Image

KEPT_VERDICTS = 50
KEPT_CROPS = 48


class LiveGame:
    """The judge runs on game time: the monotonic clock, shifted after a restart so that it runs on."""

    def __init__(
        self,
        store: Store,
        number: int,
        heading: Heading,
        state: State,
        writer: JournalWriter,
        shift_ns: int = 0,
    ) -> None:
        self.number, self.heading, self.state, self.shift_ns = number, heading, state, shift_ns
        self._store, self.writer = store, writer
        self.verdicts: deque[Verdict] = deque(maxlen=KEPT_VERDICTS)
        self._crops: deque[tuple[int, Image]] = deque(maxlen=KEPT_CROPS)

    @classmethod
    def new(
        cls,
        store: Store,
        number: int,
        heading: Heading,
        on_trouble: Callable[[OSError | None], None],
    ) -> "LiveGame":
        state = begin(heading.setup)
        return cls(
            store,
            number,
            heading,
            state,
            JournalWriter(store.journal(number), heading_json(heading), on_trouble),
        )

    @classmethod
    def resumed(
        cls,
        store: Store,
        number: int,
        boot: str,
        now_ns: int,
        on_trouble: Callable[[OSError | None], None],
    ) -> tuple["LiveGame", list[Input]]:
        """Also gives the inputs that must be fed first."""
        saved = open_journal(store.journal(number))
        game_ns = max((item.at_ns for item in saved.inputs), default=0) + seconds(1)
        state, mends = as_announced(saved, game_ns)
        writer = JournalWriter(store.journal(number), {"boot": boot}, on_trouble, saved.whole_bytes)
        game = cls(store, number, saved.heading, state, writer, game_ns - now_ns)
        game.verdicts.extend(saved.verdicts)
        return game, [replace(mend, at_ns=now_ns) for mend in mends]

    def feed(self, item: Input) -> list[Verdict]:
        """The verdicts are on disk when this returns."""
        if self.shift_ns:
            item = replace(item, at_ns=item.at_ns + self.shift_ns)
        if not isinstance(item, Progress):
            self.writer.write_input(item, self.state.reported_ns)
        self.state, verdicts = step(self.state, item)
        if verdicts:
            self.writer.write_verdicts(verdicts, self.state.reported_ns)
            self.verdicts += verdicts
        return verdicts

    def keep_crop(self, at_ns: int, crop: Image) -> None:
        self._crops.append((at_ns + self.shift_ns, crop))

    def save_pictures(self, verdict: Verdict) -> None:
        """Only the deciding cards are kept, and only the cards themselves."""
        for card in verdict.evidence.cards:
            for at_ns, crop in self._crops:
                if at_ns == card.at_ns:
                    self._store.save_picture(
                        self.number, at_ns, cv2.imencode(".jpg", crop)[1].tobytes()
                    )
