"""The microphone's side of the box: calls, who made them, and the roll call.

``hear`` runs on the microphone's thread. The other methods only leave a request for it to pick
up, and what the loop needs to know goes back as events.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from queue import SimpleQueue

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
from referee.rules import GAMES


@dataclass(frozen=True)
class Placed:
    """A seat's shout was learnt at the roll call."""

    seat: str
    at_ns: int
    shout: Samples = field(compare=False, repr=False)


@dataclass(frozen=True)
class Listening:
    """The state of the microphone. It is sent when it changes, and a few times a second."""

    channels: int = 0
    seats: frozenset[str] = frozenset()
    """Those whose voices can be placed."""
    level_db: float = field(default=-100, compare=False)

    @property
    def is_an_array(self) -> bool:
        return self.channels >= placing.FEWEST_CHANNELS


ONE_RACE_NS = ms(700)
"""Placing one shout places all that overlap it, so their words are not placed again."""
LEVEL_EVERY_NS = ms(150)
"""As often as the Set-up page asks."""
Sound = Call | Progress | Placed | Listening


def calls_in(setup: Setup) -> frozenset[str]:
    """The words that mean something in a game. Any other call is only chatter there."""
    game, rules = GAMES[setup.game], setup.rules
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
        self._requests: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._words = frozenset[str]()
        self._listener: Listener | None = None
        self._places_shouts = False
        self._learning: str | None = None
        self._patterns: dict[str, placing.Pattern] = {}
        self._due: tuple[tuple[str, int], ...] = ()
        self._last_placed = ("", 0)
        self._channels = 0
        self._told, self._told_ns = Listening(), 0

    def listen_for(self, words: Collection[str]) -> None:
        self._requests.put(partial(self._listen_for, frozenset(words)))

    def follow(self, setup: Setup) -> None:
        by_voice = GAMES[setup.game].claim_by(setup.rules) is ClaimBy.VOICE
        self._requests.put(partial(self._listen_for, calls_in(setup), places_shouts=by_voice))

    def expect(self, word: str, at_ns: int) -> None:
        """A card that showed at this time should come with this call."""
        self._requests.put(partial(self._expect, word, at_ns))

    def learn(self, seat: str) -> None:
        """The next "Snap!" is this seat's."""
        self._requests.put(partial(self._listen_for, frozenset([SNAP]), learning=seat))

    def forget_the_seats(self) -> None:
        self._requests.put(self._patterns.clear)

    def recall(self, channels: int, shouts: Mapping[str, Samples]) -> Listening:
        """Learn the seats from a recorded roll call, before the microphone's thread has started."""
        self._channels = channels
        for seat, shout in shouts.items() if self._listening.is_an_array else ():
            if pattern := placing.learn_pattern(shout):
                self._patterns[seat] = pattern
        return self._listening

    @property
    def _listening(self) -> Listening:
        return Listening(self._channels, frozenset(self._patterns))

    def _listen_for(
        self, words: frozenset[str], *, places_shouts: bool = False, learning: str | None = None
    ) -> None:
        if words != self._words:
            self._words, self._listener = words, Listener(self._model, words) if words else None
        self._places_shouts, self._learning, self._due = places_shouts, learning, ()

    def _expect(self, word: str, at_ns: int) -> None:
        self._due = (*self._due[-2:], (word, at_ns))

    def _made_of(self, heard: Heard, reported_ns: int) -> list[Sound]:
        call, is_an_array = heard.call, self._listening.is_an_array
        if seat := self._learning:
            pattern = placing.learn_pattern(heard.sound) if is_an_array else None
            if pattern is None:
                return []
            self._patterns[seat], self._learning = pattern, None
            return [Placed(seat, call.at_ns, heard.sound)]
        if not (self._places_shouts and len(self._patterns) > 1 and is_an_array):
            return [replace(call, at_ns=max(call.at_ns, reported_ns + 1))]
        word, at_ns = self._last_placed
        if word == call.word and call.at_ns < at_ns + ONE_RACE_NS:
            return []
        self._last_placed = (call.word, call.at_ns)
        shouts = placing.place(heard.sound, self._patterns)
        first_ns = (
            max(call.at_ns + shouts[0].after_onset_ns, reported_ns + 1) - shouts[0].after_onset_ns
        )
        return [Call(first_ns + shout.after_onset_ns, call.word, shout.seat) for shout in shouts]

    def _state_if_due(self, block: Block) -> list[Listening]:
        if self._listening == self._told and 0 <= block.at_ns - self._told_ns < LEVEL_EVERY_NS:
            return []
        self._told, self._told_ns = replace(self._listening, level_db=block.level_db), block.at_ns
        return [self._told]

    def hear(self, block: Block) -> list[Sound]:
        if block.samples.shape[1] != self._channels:
            self._channels = block.samples.shape[1]
            self._patterns.clear()
        while not self._requests.empty():
            self._requests.get()()
        if self._listener is None:
            return [*self._state_if_due(block), Progress(block.end_ns, Sense.MICROPHONE)]
        self._listener.due = self._due
        reported_ns = min(self._listener.reported_ns, block.at_ns)
        sounds = [
            sound
            for heard in self._listener.hear(block)
            for sound in self._made_of(heard, reported_ns)
        ]
        progress = Progress(self._listener.reported_ns, Sense.MICROPHONE)
        return [*self._state_if_due(block), *sounds, progress]
