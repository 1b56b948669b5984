"""Hearing in a room that pyroomacoustics simulates, with synthetic voices."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
import vosk

from referee.bench import Figures, percentile
from referee.core.cards import COUNT, RANK_OF_WORD, Rank
from referee.core.inputs import MIDDLE, Call, Flip, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import NS_PER_S, in_ms, ms, seconds
from referee.core.words import SEAT_COLOURS, SNAP
from referee.errors import RefereeError
from referee.hearing.sound import NS_PER_SAMPLE, RATE_HZ, Samples
from referee.judge.step import begin, run_until, step
from referee.notation.house_rules import house_rules
from referee.runtime.ears import Ears, Placed, Sound
from referee.sim.room import ARRAY_RADIUS_M, Room, clip, heard_through

ROOM_M, ARRAY_AT_M, RT60_S = (6.0, 5.0, 2.7), np.array([2.8, 2.4, 0.8]), 0.4
MOUTH_OUT_M, MOUTH_UP_M, HEAD_MOVES_M = 0.65, 0.35, 0.1
HEAD_POSES, BABBLERS, BABBLE_DB = 4, 6, -10
TURN_NS, BLOCK_NS = ms(600), ms(20)
MISCOUNT = 0.05
SETTINGS = {"quiet": (False, (50, 200)), "babble": (True, (50, 200)), "close": (False, (0, 50))}
"""Whether there is babble, and the range of gaps between shouts in milliseconds."""


@dataclass(frozen=True)
class Acoustics:
    seats: dict[str, list[Samples]]
    """A response for each pose of each head. The first is its pose at the roll call."""
    babble: Samples
    """Twenty seconds of it, ten decibels under a call."""


def _power(sound: Samples) -> float:
    return float((sound[:, 0] ** 2).sum())


def acoustics(rng: Random) -> Acoustics:
    try:
        import pyroomacoustics
    except ImportError as error:
        raise RefereeError(
            "This needs pyroomacoustics. Run 'pip install pyroomacoustics'."
        ) from error
    absorption, order = pyroomacoustics.inverse_sabine(RT60_S, ROOM_M)
    room = pyroomacoustics.ShoeBox(
        ROOM_M, fs=RATE_HZ, materials=pyroomacoustics.Material(absorption), max_order=min(order, 36)
    )
    room.add_microphone_array(
        (ARRAY_AT_M + ARRAY_RADIUS_M * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])).T
    )
    for number in range(len(SEAT_COLOURS)):
        turn = number * np.pi / 4 + 0.2
        mouth = ARRAY_AT_M + np.array(
            [MOUTH_OUT_M * np.cos(turn), MOUTH_OUT_M * np.sin(turn), MOUTH_UP_M]
        )
        for pose in range(HEAD_POSES):
            way = np.array([rng.gauss(0, 1) for _ in range(3)])
            room.add_source(mouth + way / np.linalg.norm(way) * HEAD_MOVES_M * bool(pose))
    for number in range(BABBLERS):
        turn = 2 * np.pi * (number + rng.random()) / BABBLERS
        room.add_source(ARRAY_AT_M + np.array([2.3 * np.cos(turn), 2 * np.sin(turn), 0.7]))
    room.compute_rir()
    delay = pyroomacoustics.constants.get("frac_delay_length") // 2
    responses = [
        np.stack([mic[n][delay:][:6000] for mic in room.rir], axis=1).astype(np.float32) * 0.7
        for n in range(len(room.sources))
    ]
    seats = {
        seat: responses[n * HEAD_POSES : (n + 1) * HEAD_POSES]
        for n, seat in enumerate(SEAT_COLOURS)
    }
    babble = np.zeros((20 * RATE_HZ, 4), np.float32)
    for seat, response in zip(SEAT_COLOURS, responses[-BABBLERS:], strict=False):
        talk = np.concatenate([clip(seat, f"chatter-{n}") for n in rng.sample(range(6), 6) * 2])
        babble += heard_through(talk, response)[RATE_HZ:][: len(babble)]
    words = [(clip(seat, rank.word), seats[seat][0]) for seat in SEAT_COLOURS for rank in COUNT]
    call_power = sum(_power(heard_through(*each)) for each in words) / sum(
        len(sound) for sound, _ in words
    )
    return Acoustics(
        seats,
        babble
        * np.float32((call_power * 10 ** (BABBLE_DB / 10) * len(babble) / _power(babble)) ** 0.5),
    )


class _Table:
    def __init__(self, model: vosk.Model, room: Acoustics, rng: Random, *, babbling: bool) -> None:
        self.ears, self.room = (
            Ears(model),
            Room(rng, 0, 4, {seat: poses[0] for seat, poses in room.seats.items()}),
        )
        self._acoustics, self._rng, self._babbling = room, rng, babbling
        self.now_ns = self._babble_until_ns = 0
        self.cpu_s = 0.0

    def say(self, seat: str, word: str, at_ns: int, gain_db: float) -> None:
        self.room.responses[seat] = self._rng.choice(self._acoustics.seats[seat][1:])
        self.room.say(seat, word, at_ns, gain_db)

    def listen(self, until_ns: int) -> Iterator[tuple[Sound, int]]:
        """Each sound comes with the time at which it would reach the judge."""
        while self.now_ns < until_ns:
            if self._babbling and self.now_ns >= self._babble_until_ns:
                babble = self._acoustics.babble[self._rng.randrange(10 * RATE_HZ) :]
                self.room.add(babble, self._babble_until_ns)
                self._babble_until_ns += len(babble) * NS_PER_SAMPLE
            self.now_ns += BLOCK_NS
            block, started_s = self.room.until(self.now_ns), time.thread_time()
            sounds = self.ears.hear(block)
            self.cpu_s += (took_s := time.thread_time() - started_s)
            yield from ((sound, self.now_ns + seconds(took_s)) for sound in sounds)


def count(model: vosk.Model, room: Acoustics, calls: int, *, babbling: bool) -> Figures:
    """One unbroken count, put to the real judge.

    No slip is repeated, so its count should never move.
    """
    rng = Random(1)
    table = _Table(model, room, rng, babbling=babbling)
    state = begin(Setup("irish", SEAT_COLOURS, stacks=(calls + 9,) * 8))
    table.ears.follow(state.setup)
    said: list[tuple[int, int, Rank, bool]] = []
    heard: list[tuple[Call, int]] = []
    list(table.listen(seconds(3)))
    moved_wrongly = drift = 0
    for turn in range(calls + 3):
        at_ns, seat, due = table.now_ns + ms(100), SEAT_COLOURS[turn % 8], COUNT[turn % 13]
        if turn < calls:
            slip = rng.random() < MISCOUNT and not any(each[3] for each in said[-3:])
            rank = COUNT[(turn + rng.choice((-1, 1, 2))) % 13] if slip else due
            start_ns = at_ns + ms(rng.uniform(-30, 30))
            said.append(
                (start_ns, start_ns + len(clip(seat, rank.word)) * NS_PER_SAMPLE, rank, slip)
            )
            table.say(seat, rank.word, start_ns, rng.uniform(-3, 3))
            table.room.thud(seat, at_ns + ms(200), 0.02)
            state = step(state, Flip(at_ns, MIDDLE, Rank.JOKER))[0]
            table.ears.expect(due.word, at_ns)
        for sound, arrived_ns in table.listen(table.now_ns + TURN_NS):
            if isinstance(sound, Call):
                heard.append((sound, arrived_ns))
                state = step(state, sound)[0]
            elif isinstance(sound, Progress) and sound.sense is Sense.MICROPHONE:
                state = run_until(state, sound.at_ns)[0]
        now_drift = (state.table.count.made - state.table.history.turn_number) % 13
        moved_wrongly, drift = moved_wrongly + (now_drift not in (drift, 0)), now_drift
    tally, onsets_ms, delays_ms = Counter[str](), [], []
    for start_ns, end_ns, rank, slip in said:
        near = [
            (call, arrived_ns)
            for call, arrived_ns in heard
            if abs(call.at_ns - start_ns) < TURN_NS // 2
        ]
        right = [each for each in near if RANK_OF_WORD[each[0].word] is rank]
        tally.update(calls=1, heard=bool(right), slips=slip, caught=slip and bool(right))
        for call, arrived_ns in right[:1]:
            onsets_ms.append(abs(in_ms(call.at_ns - start_ns)))
            delays_ms.append(in_ms(arrived_ns - end_ns))
    return {
        "calls": calls,
        "calls_heard": round(tally["heard"] / calls, 3),
        "miscounts": tally["slips"],
        "miscounts_caught": round(tally["caught"] / max(1, tally["slips"]), 3),
        "count_moved_wrongly": moved_wrongly,
        "onset_error_p95_ms": percentile(onsets_ms, 0.95),
        "word_end_to_judge_p95_ms": percentile(delays_ms, 0.95),
        "share_of_a_core": round(table.cpu_s * NS_PER_S / table.now_ns, 3),
    }


def _roll_call(table: _Table, room: Acoustics) -> None:
    for seat in SEAT_COLOURS:
        table.ears.learn(seat)
        for _ in range(6):  # The box asks again until it has heard a seat clearly.
            table.room.responses[seat] = room.seats[seat][0]
            table.room.say(seat, SNAP, table.now_ns + seconds(1), 3)
            sounds = [sound for sound, _ in table.listen(table.now_ns + seconds(2.5))]
            if any(isinstance(sound, Placed) for sound in sounds):
                break


def _loudest_channel(sound: Samples, roll_call: dict[str, int], rng: Random) -> str:
    """The obvious method: any seat whose roll call was loudest on the same microphone."""
    loudest = int((sound**2).sum(axis=0).argmax())
    return rng.choice(
        [seat for seat, channel in roll_call.items() if channel == loudest] or SEAT_COLOURS
    )


def first_shouter(model: vosk.Model, room: Acoustics, races: int, setting: str) -> Figures:
    """Two or three shout, within 10 dB of each other. ``tied`` is a part of ``unsure``."""
    babbling, gaps_ms = SETTINGS[setting]
    rng = Random(2)
    table, tally = _Table(model, room, rng, babbling=babbling), Counter[str]()
    _roll_call(table, room)
    table.ears.follow(Setup("snap", SEAT_COLOURS, house_rules(["claim voice"])))
    nearest = {
        seat: int((heard_through(clip(seat, SNAP), poses[0]) ** 2).sum(axis=0).argmax())
        for seat, poses in room.seats.items()
    }
    for _ in range(races):
        shouters, at_ns = rng.sample(SEAT_COLOURS, rng.choice((2, 3))), table.now_ns + ms(700)
        table.ears.expect(SNAP, at_ns - ms(400))
        table.room.thud(rng.choice(SEAT_COLOURS), at_ns - ms(rng.uniform(120, 300)), 0.02)
        gain_db = [rng.uniform(-2, 8) for _ in shouters]
        for seat, each_db in zip(shouters, gain_db, strict=True):
            table.say(seat, SNAP, at_ns, each_db)
            at_ns += ms(rng.uniform(*gaps_ms))
        opening = heard_through(
            clip(shouters[0], SNAP)[: RATE_HZ // 20], table.room.responses[shouters[0]]
        )
        tally["loudest"] += _loudest_channel(opening, nearest, rng) == shouters[0]
        calls = sorted(
            (
                sound
                for sound, _ in table.listen(table.now_ns + seconds(2.2))
                if isinstance(sound, Call)
            ),
            key=lambda call: call.at_ns,
        )
        leaders = {call.seat for call in calls if call.at_ns - calls[0].at_ns < ms(50)}
        outcome = (
            "unsure"
            if len(leaders) != 1 or None in leaders
            else "right"
            if leaders == {shouters[0]}
            else "wrong"
        )
        tally[outcome if calls else "unheard"] += 1
        tally["tied"] += len(leaders) > 1 and None not in leaders
    return {
        f"{setting}_{name}": round(tally[name] / races, 3)
        for name in ("right", "unsure", "tied", "unheard", "wrong", "loudest")
    }


def measure(model: vosk.Model, calls: int) -> Figures:
    room, races = acoustics(Random(0)), max(10, calls // 5)
    shouts: Figures = {}
    for setting in SETTINGS:
        shouts |= first_shouter(model, room, races, setting)
    quiet = {
        "quiet_onset_error_p95_ms": count(model, room, races, babbling=False)["onset_error_p95_ms"]
    }
    return count(model, room, calls, babbling=True) | quiet | {"shout_races": races} | shouts
