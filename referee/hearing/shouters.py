"""Puts seats to the shouts of an evening, and notices when the roll call no longer holds."""

from collections import deque

from referee.core.inputs import Call
from referee.core.units import ms
from referee.hearing.listener import Heard
from referee.hearing.placing import FindWord, Placing, place
from referee.hearing.seats import Seat, learn_seat
from referee.hearing.sound import Samples

ONE_RACE_NS = ms(700)
"""Placing one shout places all that overlap it, so their words are not placed again."""
REMEMBERED_RACES, ASTRAY_WHEN_STALE = 4, 2
"""About one shout in 200 goes astray by chance, and nearly all do once the array has turned."""


class Shouters:
    def __init__(self) -> None:
        self._seats: dict[str, Seat] = {}
        self._astray: deque[bool] = deque(maxlen=REMEMBERED_RACES)
        self._last_placed: Call | None = None

    @property
    def _stale(self) -> bool:
        return sum(self._astray) >= ASTRAY_WHEN_STALE

    @property
    def known_seats(self) -> frozenset[str]:
        """Empty while shouts do not fit the roll call."""
        return frozenset(() if self._stale else self._seats)

    def forget(self) -> None:
        self._seats.clear()
        self._astray.clear()

    def learn(self, seat: str, shout: Samples) -> bool:
        if learnt := learn_seat(shout):
            self._seats[seat] = learnt
        return learnt is not None

    def calls_of(self, heard: Heard, tie_ns: int, find_word: FindWord) -> list[Call]:
        """A call for each shouter, in order, or one with no seat if the first is in doubt.

        There is none for a word that was only coaxed out of talk.
        """
        call, last = heard.call, self._last_placed
        if len(self._seats) < 2:
            return [call]
        if last and last.word == call.word and call.at_ns < last.at_ns + ONE_RACE_NS:
            return []
        placing = place(heard.sound, heard.onset_sample, call.word, self._seats, tie_ns, find_word)
        if placing.only_talk and not heard.clear:
            return []
        self._last_placed = call
        # With the array turned, a shout can still fit some seat by chance.
        wary = self._stale or any(list(self._astray)[-1:])
        if placing.astray or placing.shouts[0].seat:
            self._astray.append(placing.astray)
        shouts = Placing().shouts if wary else placing.shouts
        return [Call(call.at_ns + shout.after_onset_ns, call.word, shout.seat) for shout in shouts]
