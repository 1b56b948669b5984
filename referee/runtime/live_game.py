"""One game in play: the judge, its journal, and the pictures of its deciding cards."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace

import cv2

from referee.core.facts import RACE_OUTCOMES, Outcome
from referee.core.inputs import Input, Progress
from referee.core.rulings import Ruling
from referee.core.table import Table
from referee.core.units import seconds
from referee.journal.format import Heading, heading_json
from referee.journal.replay import SavedGame, as_announced
from referee.journal.store import Store
from referee.journal.writer import JournalWriter
from referee.judge.step import State, begin, step
from referee.runtime.replays import Replays
from referee.vision.framing import Image, at_its_own_shape
from referee.wording.grammar import Names
from referee.wording.sentences import CARDS_PLAYED_SINCE, undone_before_carrying_on
from referee.wording.verdicts import UNDONE_CORRECTION, Verdict, written

KEPT_VERDICTS = 120
"""More than a party's longest game has."""
KEPT_CROPS = 48
"""More than the cards that a verdict can still be about."""
MOST_NEWS = 8
SUPERSEDED = RACE_OUTCOMES | {Outcome.TAKES, Outcome.OUT, Outcome.GAME_OVER, Outcome.TAKE_BACK}
PASSING = (Outcome.PAUSED, Outcome.WARNING, Outcome.RESUMED, Outcome.CALL, Outcome.UNSURE)


def _with_news(news: list[Verdict], verdicts: list[Verdict]) -> list[Verdict]:
    """A correction takes the place of what it corrects, but not of cards that are still to be moved."""
    corrects = any(each.replaces or each.outcome is Outcome.UNDO for each in verdicts)
    if not corrects and any(each.outcome in (*RACE_OUTCOMES, Outcome.RESUMED) for each in verdicts):
        return verdicts
    dropped = {*PASSING, *(SUPERSEDED if corrects else ())}
    return [*(each for each in news if each.outcome not in dropped), *verdicts][-MOST_NEWS:]


def _takes_back(undo: Verdict, correction: Verdict) -> bool:
    """Whether every card ends where it was before the two of them."""
    gained = Counter[str]()
    for move in (*correction.moves, *undo.moves):
        gained[move.source] -= move.count
        gained[move.target] += move.count
    return (
        (undo.outcome, undo.topic) == (Outcome.UNDO, UNDONE_CORRECTION)
        and correction.outcome is Outcome.CORRECTION
        and not any(gained.values())
    )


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
        self.verdicts: list[Verdict] = []
        self.replays = Replays()
        self._news: list[Verdict] = []
        self._news_turn = 0
        self._crops: deque[tuple[int, Image]] = deque(maxlen=KEPT_CROPS)
        self.card_aspect: float | None = None
        """A picture card's width over its length, once the camera has sized the pack."""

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
        saved: SavedGame,
        boot: str,
        now_ns: int,
        on_trouble: Callable[[OSError | None], None],
    ) -> tuple["LiveGame", list[Input]]:
        """Also gives the inputs that must be fed first."""
        game_ns = max((item.at_ns for item in saved.inputs), default=0) + seconds(1)
        state, mends = as_announced(saved, game_ns)
        writer = JournalWriter(store.journal(number), {"boot": boot}, on_trouble, saved.whole_bytes)
        game = cls(store, number, saved.heading, state, writer, game_ns - now_ns)
        game.verdicts = saved.verdicts[-KEPT_VERDICTS:]
        return game, [replace(mend, at_ns=now_ns) for mend in mends]

    @property
    def table(self) -> Table:
        return self.state.table

    @property
    def question(self) -> Verdict | None:
        asked = (each for each in reversed(self.verdicts) if each.outcome is Outcome.UNSURE)
        return next(asked, None) if self.table.asking else None

    @property
    def news(self) -> list[Verdict]:
        """All that the table has been told since play last went on, and that still holds."""
        stopped = self.table.pause or self.table.over
        return self._news if stopped or self._news_turn == self.table.history.turn_number else []

    def written(self, ruling: Ruling) -> Verdict:
        return written(ruling, Names(self.heading.names))

    def _tell(self, news: list[Verdict], rulings: list[Ruling], *, went_back: bool) -> None:
        """Add to the news, in words that allow for what the page was already showing."""
        news, told = list(news), []
        for ruling in rulings:
            verdict = self.written(ruling)
            if undone := [place for place, each in enumerate(news) if _takes_back(verdict, each)]:
                del news[undone[-1]]
                reason = undone_before_carrying_on(ruling, Names(self.heading.names))
                verdict = replace(verdict, reason=reason)
            elif went_back and verdict.moves and verdict.outcome not in RACE_OUTCOMES:
                verdict = replace(verdict, reason=f"{verdict.reason} {CARDS_PLAYED_SINCE}")
            told.append(verdict)
        self._news, self._news_turn = _with_news(news, told), self.table.history.turn_number

    def feed(self, item: Input) -> list[Ruling]:
        """The verdicts are on disk when this returns."""
        if self.shift_ns:
            item = replace(item, at_ns=item.at_ns + self.shift_ns)
        if not isinstance(item, Progress):
            self.writer.write_input(item, self.state.reported_ns)
        news, turn = self.news, self.table.history.turn_number
        self.state, rulings = step(self.state, item)
        if verdicts := [self.written(ruling) for ruling in rulings]:
            self.writer.write_verdicts(verdicts, self.state.reported_ns)
            self.verdicts = [*self.verdicts, *verdicts][-KEPT_VERDICTS:]
            self._tell(news, rulings, went_back=self.table.history.turn_number < turn)
        return rulings

    def keep_crop(self, at_ns: int, crop: Image) -> None:
        self._crops.append((at_ns + self.shift_ns, crop))

    def crop(self, at_ns: int) -> Image | None:
        return dict(self._crops).get(at_ns)

    def picture(self, at_ns: int) -> bytes | None:
        crop = self.crop(at_ns)
        if crop is None:
            return None
        shown = crop if self.card_aspect is None else at_its_own_shape(crop, self.card_aspect)
        return cv2.imencode(".jpg", shown)[1].tobytes()

    def save_pictures(self, verdict: Verdict) -> None:
        """Only the deciding cards are kept, and only the cards themselves."""
        for card in verdict.evidence.cards:
            if jpeg := self.picture(card.at_ns):
                self._store.save_picture(self.number, card.at_ns, jpeg)
