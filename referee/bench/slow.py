"""The whole box on a virtual clock, with every thread's CPU time multiplied, as a stand-in for a Pi.

The camera, the microphone and the game loop each have a core. A thread's work is really done, and
timed; its results then arrive when a slower core would have finished. The camera has four buffers,
and a frame that finds none free is lost. Frames count from the first card.
"""

import heapq
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from referee.bench import Figures, percentile
from referee.bench.endurance import SCORES, simulated_world, start_game
from referee.core.cards import Picture
from referee.core.facts import RACE_OUTCOMES
from referee.core.units import in_ms, seconds
from referee.hearing.sound import Block
from referee.home.packs import Card, TaughtCards
from referee.home.settings import Camera
from referee.runtime.box import Box, Event
from referee.runtime.loop import TICK_S
from referee.runtime.phases.phase import ToLobby
from referee.runtime.ports import Edge
from referee.sim.pictures import picture
from referee.sim.world import World
from referee.vision.framing import with_margin
from referee.vision.layout import Frame
from referee.wording.verdicts import Verdict

SLOWER_BY = 8
BUFFERS = 4
PI_SIZE_PX = (Camera().width_px, Camera().width_px * 9 // 16)
LONGEST_GAME_NS = seconds(240)
Games = dict[str, tuple[str, ...]]
GAMES: Games = {"snap": (), "irish": ("ending play-to-end",)}
WITH_HANDS: Games = {
    "middle-pile": ("claim hands",),
    "irish": ("ending play-to-end", "claim hands"),
}
WITH_A_PACK: Games = {"snap": ("pack large",)}
LARGE_PACK_CARDS = 108


class SlowCore:
    def __init__(self) -> None:
        self.free_ns = self.busy_ns = 0
        self._began_ns = self._cpu_ns = 0

    @property
    def now_ns(self) -> int:
        """In the middle of some work."""
        return self._began_ns + SLOWER_BY * (time.thread_time_ns() - self._cpu_ns)

    def run(self, ready_ns: int, work: Callable[[], Iterable[Event]]) -> list[Event]:
        self._began_ns, self._cpu_ns = max(ready_ns, self.free_ns), time.thread_time_ns()
        events = list(work())
        self.free_ns = self.now_ns
        self.busy_ns += self.free_ns - self._began_ns
        return events


class SlowWorld(World):
    def __init__(self, box: Box, seed: int, now_ns: int, **table: Any) -> None:
        super().__init__(box, seed, now_ns, **table)
        self.camera, self.microphone, self.loop = SlowCore(), SlowCore(), SlowCore()
        self._taken_ns: deque[int] = deque(maxlen=BUFFERS - 1)
        """When the last few frames left their buffers. The sensor is filling the other one."""
        self._inbox: list[tuple[int, int, Event]] = []
        self._tickets = count()
        self._woke_ns = self.now_ns
        self.frames = self.frames_lost = 0
        self.verdicts_ms: list[float] = []
        box.announcer.out.verdict_listeners.append(self._time_the_lamp)

    @property
    def races(self) -> int:
        return self.players.score.races if self.players else 0

    def _time_the_lamp(self, verdict: Verdict) -> None:
        """A verdict is stamped with its race's close: the last press, or the deadline for it."""
        if verdict.outcome in RACE_OUTCOMES and verdict.order and not verdict.replaces:
            self.verdicts_ms.append(in_ms(self.loop.now_ns - verdict.at_ns))

    def _send(self, at_ns: int, events: Iterable[Event]) -> None:
        for event in events:
            sent_ns = event.at_ns if isinstance(event, Edge) else at_ns
            heapq.heappush(self._inbox, (sent_ns, next(self._tickets), event))

    def _see(self, frame: Frame) -> None:
        in_play = bool((game := self.box.phase.game) and game.table.turns)
        self.frames += in_play
        if len(self._taken_ns) == self._taken_ns.maxlen and self._taken_ns[0] > frame.at_ns:
            self.frames_lost += in_play
            return
        self._taken_ns.append(max(frame.at_ns, self.camera.free_ns))
        # The driver copies each frame out of its buffer.
        sights = self.camera.run(
            frame.at_ns, lambda: self.box.senses.see(Frame(frame.at_ns, frame.pixels.copy()))
        )
        self._send(self.camera.free_ns, sights)

    def _go_round_the_loop(self) -> list[Event]:
        while self._inbox and self._inbox[0][0] <= self._woke_ns:
            self.box.handle(heapq.heappop(self._inbox)[2], self.loop.now_ns)
        self.box.tick(self.loop.now_ns, self._woke_ns)
        return []

    def _run_the_box(self, frame: Frame | None, block: Block | None, events: list[Event]) -> None:
        self._send(self.now_ns, events)
        if frame:
            self._see(frame)
        if block:
            sounds = self.microphone.run(self.now_ns, lambda: self.box.senses.hear(block))
            self._send(self.microphone.free_ns, sounds)
        while True:
            idle_ns = max(self._woke_ns, self.loop.free_ns)
            next_event_ns = [max(idle_ns, at_ns) for at_ns, _, _ in self._inbox[:1]]
            wakes_ns = min([idle_ns + seconds(TICK_S), *next_event_ns])
            if wakes_ns > self.now_ns:
                return
            self._woke_ns = wakes_ns
            self.loop.run(wakes_ns, self._go_round_the_loop)


def _teach_a_large_pack(world: World) -> None:
    """All different, though the table plays only the first few."""
    cards = [
        Card.of(
            with_margin(picture(world.picture_pack, number, (80, 112)), 8), Picture(f"#{number}")
        )
        for number in range(LARGE_PACK_CARDS)
    ]
    world.box.storage.packs.shelf.save(TaughtCards(name="large", cards=cards))


def measure(races: int, first_seed: int = 0, games: Games = GAMES) -> Figures:
    """So many races of each game, for eight players, with a Pi's frames and four channels."""
    tally, verdicts_ms = Counter[str](), dict[str, list[float]]()
    for game, rules in games.items():
        timed_ms, seeds = verdicts_ms.setdefault(game, []), count(first_seed)
        played = 0
        while played < races:
            with tempfile.TemporaryDirectory() as folder:
                world = simulated_world(folder, next(seeds), PI_SIZE_PX, 4, SlowWorld)
                if games is WITH_A_PACK:
                    _teach_a_large_pack(world)
                start_game(world, game, *rules)
                started_ns = world.now_ns
                wanted = min(races - played, max(1, races // 3))
                while world.races < wanted and world.now_ns < started_ns + LONGEST_GAME_NS:
                    world.step()
                played += wanted
                if world.players:
                    tally.update({key: getattr(world.players.score, key) for key in SCORES})
                world.box.go(ToLobby())
            timed_ms += world.verdicts_ms
            tally.update(
                frames=world.frames,
                lost=world.frames_lost,
                played_ns=world.now_ns - started_ns,
                camera=world.camera.busy_ns,
                microphone=world.microphone.busy_ns,
                loop=world.loop.busy_ns,
            )
    return {
        "frames_lost": round(tally["lost"] / tally["frames"], 4),
        "verdict_p95_ms": percentile([each for game in games for each in verdicts_ms[game]], 0.95),
        **{f"{game}_p95_ms": percentile(verdicts_ms[game], 0.95) for game in games},
        **{
            f"{core}_busy": round(tally[core] / tally["played_ns"], 2)
            for core in ("camera", "microphone", "loop")
        },
        **{
            key: tally[key] for key in ("races", "unsure", "wrong", "unruled", "drifts", "recounts")
        },
    }
