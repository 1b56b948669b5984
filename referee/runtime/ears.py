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
from referee.core.units import ms, seconds
from referee.core.words import SNAP, SNAP_POOL
from referee.hearing.directions import FEWEST_IN_AN_ARRAY
from referee.hearing.listener import Heard, Listener
from referee.hearing.roll_call import shout_in
from referee.hearing.shouters import Shouters
from referee.hearing.sound import Block, Samples
from referee.hearing.trust import Trust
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
    too_noisy: bool = False
    """So many calls of the count are lost in talk that a wrong one cannot be believed."""

    @property
    def is_an_array(self) -> bool:
        return self.channels >= FEWEST_IN_AN_ARRAY


REOPENED_NS = seconds(1)
"""After a gap this long the microphone has been opened again, and its channels may have moved."""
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
    # Waiting for "pool" would delay every snap.
    unwanted = () if rules.strict_calls else (SNAP_POOL,)
    return frozenset(
        word for word in game.words(setup, None) if game.claims and word not in unwanted
    )


class Ears:
    def __init__(self, model: vosk.Model) -> None:
        self._model = model
        self._requests: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._words = frozenset[str]()
        self._listener: Listener | None = None
        self._shouters = Shouters()
        self._learning: str | None = None
        self._voice_tie_ns: int | None = None
        """Set where voices claim."""
        self._trust: Trust | None = None
        """Set where there is a count."""
        self._channels = self._heard_until_ns = 0
        self._told, self._told_ns = Listening(), 0

    def listen_for(self, words: Collection[str]) -> None:
        self._requests.put(partial(self._listen_for, frozenset(words)))

    def follow(self, setup: Setup) -> None:
        self._requests.put(partial(self._follow, setup))

    def expect(self, word: str, at_ns: int) -> None:
        """A card that showed at this time should come with this call."""
        self._requests.put(partial(self._expect, word, at_ns))

    def learn(self, seat: str) -> None:
        """The next "Snap!" is this seat's."""
        self._requests.put(partial(self._listen_for, frozenset([SNAP]), learning=seat))

    def forget_the_seats(self) -> None:
        self._requests.put(self._shouters.forget)

    def recall(self, channels: int, shouts: Mapping[str, Samples]) -> Listening:
        """Learn the seats from a recorded roll call, before the microphone's thread has started."""
        self._channels = channels
        for seat, shout in shouts.items() if self._listening.is_an_array else ():
            self._shouters.learn(seat, shout)
        return self._listening

    @property
    def _listening(self) -> Listening:
        too_noisy = self._trust is not None and self._trust.too_noisy
        return Listening(self._channels, self._shouters.known_seats, too_noisy=too_noisy)

    def _listen_for(self, words: frozenset[str], learning: str | None = None) -> None:
        if words != self._words:
            self._words, self._listener = words, Listener(self._model, words) if words else None
        if self._listener:
            self._listener.due = ()
        self._learning, self._voice_tie_ns, self._trust = learning, None, None

    def _follow(self, setup: Setup) -> None:
        game, rules = GAMES[setup.game], setup.rules
        self._listen_for(calls_in(setup))
        if game.counted:
            self._trust = Trust(rules.pack.count)
        elif game.claim_by(rules) is ClaimBy.VOICE:
            self._voice_tie_ns = ms(rules.voice_tie_ms)

    def _expect(self, word: str, at_ns: int) -> None:
        if self._listener:
            self._listener.due = (*self._listener.due[-2:], (word, at_ns))
        if self._trust:
            self._trust.expect(word, at_ns)

    def _learn_from(self, heard: Heard, seat: str) -> list[Placed]:
        shout = shout_in(heard.sound, heard.onset_sample)
        if not (self._listening.is_an_array and self._shouters.learn(seat, shout)):
            return []
        self._learning = None
        return [Placed(seat, heard.call.at_ns, shout)]

    def _calls_of(self, heard: Heard, listener: Listener, reported_ns: int) -> list[Call]:
        if self._voice_tie_ns is not None:
            find_word = listener.reader.start_of_a_call
            calls = self._shouters.calls_of(heard, self._voice_tie_ns, find_word)
        elif self._trust and not self._trust.passes(heard.call, clear=heard.clear):
            calls = []
        else:
            calls = [heard.call]
        # Nothing may come in behind the progress already reported, and a race keeps its gaps.
        late_ns = max([0, *(reported_ns + 1 - call.at_ns for call in calls)])
        return [replace(call, at_ns=call.at_ns + late_ns) for call in calls]

    def _state_if_due(self, block: Block) -> list[Listening]:
        if self._listening == self._told and 0 <= block.at_ns - self._told_ns < LEVEL_EVERY_NS:
            return []
        self._told, self._told_ns = replace(self._listening, level_db=block.level_db), block.at_ns
        return [self._told]

    def _forget_the_seats_if_reopened(self, block: Block) -> None:
        last_ns, channels = self._heard_until_ns, block.samples.shape[1]
        if channels != self._channels or (last_ns and block.at_ns - last_ns > REOPENED_NS):
            self._shouters.forget()
        self._channels, self._heard_until_ns = channels, block.end_ns

    def hear(self, block: Block) -> list[Sound]:
        self._forget_the_seats_if_reopened(block)
        while not self._requests.empty():
            self._requests.get()()
        listener = self._listener
        if listener is None:
            return [*self._state_if_due(block), Progress(block.end_ns, Sense.MICROPHONE)]
        reported_ns, talk_ns = min(listener.reported_ns, block.at_ns), listener.talk_ns
        just_heard, sounds = listener.hear(block), list[Sound]()
        if self._trust and listener.talk_ns != talk_ns:
            self._trust.note_talk(listener.talk_ns)
        for heard in just_heard:
            if self._learning:
                sounds += self._learn_from(heard, self._learning)
            else:
                sounds += self._calls_of(heard, listener, reported_ns)
        progress = Progress(listener.reported_ns, Sense.MICROPHONE)
        return [*self._state_if_due(block), *sounds, progress]
