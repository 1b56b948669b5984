"""The whole box on a virtual clock, with every thread's CPU time multiplied, as a stand-in for a Pi.

There are three cores: the tracker's, the microphone's, and one for the game loop and for copying frames
out of the camera's four buffers. Bare hands borrow the last two, whose own threads wait meanwhile.
A frame is lost if it finds no buffer free, or is pushed out of the backlog. One that the tracker chooses
not to look at is skipped. Frames count from the first card.
"""

import heapq
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from referee.bench import Figures, percentile
from referee.bench.cores import SlowCore, SpareCore
from referee.bench.games import SCORES, simulated_world, start_game, tally_of
from referee.core.cards import Picture
from referee.core.facts import RACE_OUTCOMES
from referee.core.units import FRAME_NS, in_ms, seconds
from referee.hearing.sound import Block
from referee.home.packs import Card, TaughtCards
from referee.home.settings import Camera
from referee.notation.house_rules import house_rules
from referee.runtime import backlog
from referee.runtime.box import Box, Event
from referee.runtime.loop import TICK_S, go_round
from referee.runtime.ports import Edge
from referee.sim.pictures import picture
from referee.sim.world import World
from referee.vision.framing import with_margin
from referee.vision.layout import Frame
from referee.wording.verdicts import Verdict

BUFFERS = 4
PI_SIZE_PX = (Camera().width_px, Camera().width_px * 9 // 16)
RACES_A_TABLE, LONGEST_GAME_NS = 5, seconds(240)
Games = dict[str, tuple[str, ...]]
GAMES: Games = {"snap": (), "irish": ("ending play-to-end",)}
WITH_HANDS: Games = {
    "middle-pile": ("claim hands",),
    "irish": ("ending play-to-end", "claim hands"),
}
LARGE_PACK = "large"
WITH_A_PACK: Games = {"snap": (f"pack {LARGE_PACK}",)}
LARGE_PACK_CARDS = 108
WHAT_LAMPS_SHOW = ("outcome", "player", "seats")


class SlowWorld(World):
    def __init__(self, box: Box, seed: int, now_ns: int, **table: Any) -> None:
        super().__init__(box, seed, now_ns, **table)
        self.camera, self.microphone, self.loop = SlowCore(), SlowCore(), SlowCore()
        if box.senses.eyes:
            box.senses.eyes.spare_core = SpareCore(self.camera, self.loop, self.microphone)
        self._taken_ns: deque[int] = deque(maxlen=BUFFERS - 1)
        """When the last few frames left their buffers. The sensor is filling the other one."""
        self._backlog: deque[tuple[int, Frame]] = deque(maxlen=backlog.MOST_WAITING)
        """Each with the time at which it had been copied."""
        self._inbox: list[tuple[int, int, Event]] = []
        self._tickets = count()
        self._woke_ns = self.now_ns
        self.frames = self.frames_lost = self.frames_skipped = 0
        self.lamps_ms: list[float] = []
        self.lone_hands_ms: list[float] = []
        """These are no race, and are watched until it is plain that they are not gathering the pile."""
        self.words_ms: list[float] = []
        self.lamps_overturned = 0
        self._foretold: tuple[Verdict, int] | None = None
        box.announcer.out.on_foretold = self._note_an_early_lamp
        box.announcer.out.verdict_listeners.append(self._time_the_verdict)

    def _note_an_early_lamp(self, verdict: Verdict) -> None:
        self._foretold = (verdict, self.loop.now_ns)

    def _time_the_verdict(self, verdict: Verdict) -> None:
        """From the last press if every seat has one, and otherwise from the deadline that the rules set."""
        if verdict.outcome in RACE_OUTCOMES and verdict.order and not verdict.replaces:
            now_ns = self.loop.now_ns
            (early, lit_ns), self._foretold = self._foretold or (verdict, now_ns), None
            if not early.evidence.presses_ns.items() & verdict.evidence.presses_ns.items():
                early, lit_ns = verdict, now_ns  # That lamp was for a race that was voided.
            stands = all(getattr(early, each) == getattr(verdict, each) for each in WHAT_LAMPS_SHOW)
            self.lamps_overturned += not stands
            presses_ns, game = verdict.evidence.presses_ns, self.box.phase.game
            everybody = game is not None and set(presses_ns) >= set(game.table.seats)
            from_ns = max(presses_ns.values()) if everybody else verdict.at_ns
            lone_hand = verdict.evidence.by_hands and len(verdict.order) == 1
            timed_ms = self.lone_hands_ms if lone_hand else self.lamps_ms
            timed_ms.append(in_ms((lit_ns if stands else now_ns) - from_ns))
            self.words_ms.append(in_ms(now_ns - from_ns))

    def _send(self, at_ns: int, events: Iterable[Event]) -> None:
        for event in events:
            sent_ns = event.at_ns if isinstance(event, Edge) else at_ns
            heapq.heappush(self._inbox, (sent_ns, next(self._tickets), event))

    def _capture(self, frame: Frame) -> None:
        in_play = bool((game := self.box.phase.game) and game.table.turns)
        self.frames += in_play
        if len(self._taken_ns) == self._taken_ns.maxlen and self._taken_ns[0] > frame.at_ns:
            self.frames_lost += in_play
            return
        copy = self.loop.run(frame.at_ns, lambda: Frame(frame.at_ns, frame.pixels.copy()))
        self._taken_ns.append(self.loop.free_ns)
        self.frames_lost += in_play and len(self._backlog) == self._backlog.maxlen
        self._backlog.append((self.loop.free_ns, copy))

    def _work_off_the_backlog(self) -> None:
        """As far as the tracker would have got before the next frame."""
        while self._backlog and self.camera.free_ns < self.now_ns + FRAME_NS:
            ready_ns, frame = self._backlog.popleft()
            waiting = sum(copied_ns <= self.camera.free_ns for copied_ns, _ in self._backlog)
            senses = self.box.senses
            sights = self.camera.run(ready_ns, partial(senses.see, replace(frame, waiting=waiting)))
            self.frames_skipped += bool(senses.eyes and senses.eyes.skipped_the_last_frame)
            self._send(self.camera.free_ns, sights)

    def _go_round_the_loop(self) -> None:
        events = []
        while self._inbox and self._inbox[0][0] <= self._woke_ns:
            events.append(heapq.heappop(self._inbox)[2])
        go_round(self.box, events, self._woke_ns, lambda: self.loop.now_ns)

    def _run_the_box(self, frame: Frame | None, block: Block | None, events: list[Event]) -> None:
        self._send(self.now_ns, events)
        if block:
            sounds = self.microphone.run(self.now_ns, lambda: self.box.senses.hear(block))
            self._send(self.microphone.free_ns, sounds)
        while True:
            idle_ns = max(self._woke_ns, self.loop.free_ns)
            next_event_ns = [max(idle_ns, at_ns) for at_ns, _, _ in self._inbox[:1]]
            wakes_ns = min([idle_ns + seconds(TICK_S), *next_event_ns])
            if wakes_ns > self.now_ns:
                break
            self._woke_ns = wakes_ns
            self.loop.run(wakes_ns, self._go_round_the_loop)
        if frame:
            self._capture(frame)
        self._work_off_the_backlog()


def _teach_a_large_pack(world: World) -> None:
    """All different, though the table plays only the first few."""
    cards = [
        Card.of(
            with_margin(picture(world.picture_pack, number, (80, 112)), 8), Picture(f"#{number}")
        )
        for number in range(LARGE_PACK_CARDS)
    ]
    world.box.storage.packs.shelf.save(TaughtCards(name=LARGE_PACK, cards=cards))


def measure(races: int, first_seed: int = 0, games: Games = GAMES) -> Figures:
    """So many races of each game, for eight players, with a Pi's frames and four channels."""
    tally, verdicts_ms, words_ms = Counter[str](), dict[str, list[float]](), list[float]()
    lone_hands_ms: list[float] = []
    for game, rules in games.items():
        timed_ms, seeds = verdicts_ms.setdefault(game, []), count(first_seed)
        for played in range(0, races, RACES_A_TABLE):
            with simulated_world(SlowWorld, next(seeds), PI_SIZE_PX, channels=4) as world:
                if house_rules(rules).pack_name == LARGE_PACK:
                    _teach_a_large_pack(world)
                start_game(world, game, *rules)
                started_ns = world.now_ns
                tally += tally_of(world.play(LONGEST_GAME_NS, min(races - played, RACES_A_TABLE)))
            timed_ms += world.lamps_ms
            words_ms += world.words_ms
            lone_hands_ms += world.lone_hands_ms
            tally.update(
                frames=world.frames,
                overturned=world.lamps_overturned,
                lost=world.frames_lost,
                skipped=world.frames_skipped,
                played_ns=world.now_ns - started_ns,
                camera=world.camera.busy_ns,
                microphone=world.microphone.busy_ns,
                loop=world.loop.busy_ns,
            )
    return {
        "frames_lost": round(tally["lost"] / tally["frames"], 4),
        "frames_skipped": round(tally["skipped"] / tally["frames"], 4),
        "verdict_p95_ms": percentile([each for game in games for each in verdicts_ms[game]], 0.95),
        **{f"{game}_p95_ms": percentile(verdicts_ms[game], 0.95) for game in games},
        "words_p95_ms": percentile(words_ms, 0.95),
        "lone_hands": len(lone_hands_ms),
        "lone_hand_p95_ms": percentile(lone_hands_ms, 0.95),
        "lamps_overturned": tally["overturned"],
        **{
            f"{core}_busy": round(tally[core] / tally["played_ns"], 2)
            for core in ("camera", "microphone", "loop")
        },
        **{key: tally[key] for key in SCORES},
    }
