"""The microphone's side of the box: calls, who made them, and the roll call.

``hear`` runs on the microphone's thread. The other methods only leave an order for it to pick up.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

import vosk

from referee.core.cards import Rank
from referee.core.house_rules import ClaimBy
from referee.core.inputs import Call, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import ms
from referee.core.words import SNAP, SNAP_POOL
from referee.hearing import placing
from referee.hearing.listener import Heard, Listener
from referee.hearing.sound import Block, Samples
from referee.rules import game_named


@dataclass(frozen=True)
class Placed:
    """A seat's shout was learnt at the roll call."""

    seat: str
    shout: Samples = field(compare=False, repr=False)


ONE_RACE_NS = ms(700)
"""Placing one shout places all that overlap it, so their words are not placed again."""
Sound = Call | Progress | Placed


def calls_in(setup: Setup) -> frozenset[str]:
    """The words that mean something in a game. Any other call is only chatter there."""
    game, rules = game_named(setup.game), setup.rules
    if game.counted:
        words = {rank.word for rank in rules.pack.count} | (
            {"one"} if Rank.ACE in rules.pack.count else set()
        )
        return frozenset(() if rules.silent else words)
    unwanted = (
        () if rules.strict_calls else (SNAP_POOL,)
    )  # Waiting for "pool" would delay every snap.
    return frozenset(
        word for word in game.words(setup, None) if game.claims and word not in unwanted
    )


class Ears:
    def __init__(self, model: vosk.Model) -> None:
        self._model = model
        self._wanted = self._listening_for = frozenset[str]()
        self._listener: Listener | None = None
        self._places_shouts = False
        self._learning: tuple[str, Callable[[int], bool]] | None = None
        self.patterns: dict[str, placing.Pattern] = {}
        self._due: tuple[tuple[str, int], ...] = ()
        self._last_placed = ("", 0)
        self.channels = 0
        self.level_db = -100.0

    @property
    def is_an_array(self) -> bool:
        return self.channels >= placing.FEWEST_CHANNELS

    def listen_for(self, words: Collection[str]) -> None:
        self._wanted, self._learning, self._places_shouts, self._due = (
            frozenset(words),
            None,
            False,
            (),
        )

    def follow(self, setup: Setup) -> None:
        self.listen_for(calls_in(setup))
        self._places_shouts = game_named(setup.game).claim_by(setup.rules) is ClaimBy.VOICE

    def expect(self, word: str, at_ns: int) -> None:
        """A card that showed at this time should come with this call."""
        self._due = (*self._due[-2:], (word, at_ns))

    def learn(self, seat: str, box_was_speaking: Callable[[int], bool]) -> None:
        self._wanted, self._learning = frozenset([SNAP]), (seat, box_was_speaking)

    def recall(self, channels: int, shouts: Mapping[str, Samples]) -> None:
        """Learn the seats from a recorded roll call. Call it before any sound is heard."""
        self.channels = channels
        if self.is_an_array:
            learnt = {seat: placing.learn_pattern(shout) for seat, shout in shouts.items()}
            self.patterns = {seat: pattern for seat, pattern in learnt.items() if pattern}

    def _made_of(self, heard: Heard, reported_ns: int) -> list[Sound]:
        call = heard.call
        if learning := self._learning:
            seat, box_was_speaking = learning
            pattern = placing.learn_pattern(heard.sound) if self.is_an_array else None
            if pattern is None or box_was_speaking(call.at_ns):
                return []
            self.patterns, self._learning = self.patterns | {seat: pattern}, None
            return [Placed(seat, heard.sound)]
        if not (self._places_shouts and len(self.patterns) > 1 and self.is_an_array):
            return [replace(call, at_ns=max(call.at_ns, reported_ns + 1))]
        word, at_ns = self._last_placed
        if word == call.word and call.at_ns < at_ns + ONE_RACE_NS:
            return []
        self._last_placed = (call.word, call.at_ns)
        shouts = placing.place(heard.sound, self.patterns)
        first_ns = (
            max(call.at_ns + shouts[0].after_onset_ns, reported_ns + 1) - shouts[0].after_onset_ns
        )
        return [Call(first_ns + shout.after_onset_ns, call.word, shout.seat) for shout in shouts]

    def hear(self, block: Block) -> list[Sound]:
        if block.samples.shape[1] != self.channels:
            self.channels, self.patterns = block.samples.shape[1], {}
        self.level_db = block.level_db
        if self._wanted != self._listening_for:
            self._listening_for = self._wanted
            self._listener = (
                Listener(self._model, self._listening_for) if self._listening_for else None
            )
        if self._listener is None:
            return [Progress(block.end_ns, Sense.MICROPHONE)]
        self._listener.due = self._due
        reported_ns = min(self._listener.reported_ns, block.at_ns)
        sounds = [
            sound
            for heard in self._listener.hear(block)
            for sound in self._made_of(heard, reported_ns)
        ]
        return [*sounds, Progress(self._listener.reported_ns, Sense.MICROPHONE)]
