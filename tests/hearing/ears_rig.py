"""Real ears in the simulated room."""

from random import Random

from referee.core.inputs import Call, Progress
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.notation.house_rules import house_rules
from referee.runtime.ears import Ears, Listening
from referee.sim.room import Room

BLOCK_NS = ms(20)


class Hearing:
    def __init__(self, model, channels, seed=0):
        self.ears, self.room = Ears(model), Room(Random(seed), 0, channels)
        self.now_ns, self.reported_ns, self.listening = 0, -(10**10), Listening()

    def calls_in(self, for_s):
        calls, end_ns = [], self.now_ns + seconds(for_s)
        while self.now_ns < end_ns:
            self.now_ns += BLOCK_NS
            for sound in self.ears.hear(self.room.until(self.now_ns)):
                if isinstance(sound, Call):
                    assert sound.at_ns > self.reported_ns
                    calls.append(sound)
                elif isinstance(sound, Progress):
                    self.reported_ns = sound.at_ns
                elif isinstance(sound, Listening):
                    self.listening = sound
        return calls

    def call_the_roll(self, *rules, game="snap", seats=SEAT_COLOURS):
        for seat in seats:
            self.ears.learn(seat)
            self.room.say(seat, "snap", self.now_ns + ms(300))
            self.calls_in(1.4)
        self.ears.follow(Setup(game, seats, house_rules(["claim voice", *rules])))
        return self

    def race(self, *shouts, word="snap"):
        """Each shout is a seat, its milliseconds after one second from now, and its gain."""
        self.ears.expect("snap", self.now_ns + ms(600))
        for seat, after_ms, gain_db in shouts:
            self.room.say(seat, word, self.now_ns + ms(1000 + after_ms), gain_db)
        return self.calls_in(2.6)
