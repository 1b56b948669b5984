"""The simulated table around a real box: the box gets only frames, sound and pin edges."""

import time
from collections.abc import Sequence
from random import Random

from referee.core.inputs import MIDDLE, Sense
from referee.core.units import FRAME_NS, seconds
from referee.core.words import SEAT_COLOURS, SNAP
from referee.devices.panel import Panel
from referee.hearing.sound import NS_PER_SAMPLE, Block
from referee.runtime.box import Box, Event
from referee.runtime.live_game import LiveGame
from referee.sim import pictures
from referee.sim.brushes import PACKS
from referee.sim.film import Film
from referee.sim.pins import Switches
from referee.sim.players import ANSWERS_AFTER_NS, Players, reaction_ns
from referee.sim.room import Room
from referee.sim.score import Score
from referee.sim.stages import Rendered
from referee.sim.tabletop import Tabletop
from referee.vision.layout import Frame
from referee.wording.verdicts import Verdict

CHECKING_IN_NS = seconds(3)
DEMO_SIZE_PX = (1280, 720)


class World:
    def __init__(
        self,
        box: Box,
        seed: int,
        now_ns: int,
        *,
        size_px: tuple[int, int] = DEMO_SIZE_PX,
        channels: int = 1,
        with_mat: bool = True,
    ) -> None:
        # It starts on a sample, since a shift of part of one can change what is heard of a seed's game.
        now_ns += -now_ns % NS_PER_SAMPLE
        self.box, self.now_ns = box, now_ns
        self._rng = rng = Random(seed)
        settings = box.storage.settings
        self._french_pack = PACKS[seed % len(PACKS)]
        self.picture_pack = list(pictures.SIZES_MM)[seed % len(pictures.SIZES_MM)]
        self.tabletop = Tabletop(
            Film(size_px, self._french_pack, rng, with_mat=with_mat), SEAT_COLOURS, rng
        )
        self.room = Room(rng, now_ns, channels)
        self.switches = Switches(settings.button_pins, settings.lamp_pins, rng)
        self._events: list[Event] = []
        self._panel = Panel(
            self.switches.factory,
            settings.button_pins,
            settings.lamp_pins,
            self._events.append,
            lambda: self.now_ns,
        )
        box.announcer.out.light = self._panel.light
        self.players: Players | None = None
        self.visitors: set[str] = set()
        self.answers_after_ns = ANSWERS_AFTER_NS
        self.unplugged: set[Sense] = set()
        self.referee_cpu_s = 0.0
        self._game: LiveGame | None = None
        self._verdicts: list[Verdict] = []
        self._lit, self._lit_ns = frozenset[str](), 0
        box.announcer.out.verdict_listeners.append(self._verdicts.append)

    def _seat_the_players(self, game: LiveGame) -> Players:
        self.tabletop.set_out({})
        setup = game.heading.setup
        self.tabletop.film.brushes.pack = (
            self.picture_pack if setup.rules.pack_name else self._french_pack
        )
        stage = Rendered(
            self.tabletop, self.room, self.switches, self._events.append, setup, self._rng
        )
        return Players(
            setup,
            stage,
            lambda: game.table,
            self._rng,
            self.now_ns + seconds(1),
            visitors=self.visitors,
        )

    def _react_to_the_lamps(self, lit: frozenset[str]) -> None:
        phase, fresh = self.box.phase, sorted(lit - self._lit - self.visitors)
        if phase.name == "warm-up" and len(fresh) > 1 and self.now_ns > self._lit_ns + seconds(1):
            self._lit_ns = self.now_ns
            for seat in fresh:
                self.switches.press(
                    seat, self.now_ns + reaction_ns(self._rng, 230 + 35 * SEAT_COLOURS.index(seat))
                )
        elif (
            phase.name == "roll-call" and lit and (fresh or self.now_ns > self._lit_ns + seconds(9))
        ):
            self._lit_ns = self.now_ns
            self.room.say(min(lit), SNAP, self.now_ns + seconds(0.7))
        elif phase.name == "check-in" and self.now_ns > self._lit_ns + CHECKING_IN_NS:
            self._lit_ns = self.now_ns
            for seat in sorted(lit - self.visitors)[:1] * bool(self._lit):
                self.switches.press(seat, self.now_ns + seconds(1))
        elif phase.name == "reaching-in" and fresh:
            self.tabletop.wave_over(MIDDLE, fresh[0], self.now_ns + seconds(1), rest_ns=seconds(1))
        self._lit = lit

    def _let_the_players_act(self) -> None:
        game, lit = self.box.phase.game, self.switches.lit
        if game is not self._game:
            self._game, self.players = game, self._seat_the_players(game) if game else None
            if not game:
                self.tabletop.set_out({})
        self._react_to_the_lamps(lit)
        verdicts, self._verdicts[:] = list(self._verdicts), []
        if self.players:
            self.players.answers_after_ns = self.answers_after_ns
            for verdict in verdicts:
                self.players.hear(verdict, self.now_ns)
            self.players.see_lamps(lit, self.now_ns)
            self.players.advance(self.now_ns)

    def step(self, from_outside: Sequence[Event] = ()) -> None:
        """Let one frame's time pass."""
        self.now_ns += FRAME_NS
        self.switches.until(self.now_ns)
        frame = (
            Frame(self.now_ns, self.tabletop.frame(self.now_ns)) if self.box.senses.eyes else None
        )
        block = self.room.until(self.now_ns)
        self._panel.check_levels()
        events, self._events[:] = [*self._events, *from_outside], []
        self._run_the_box(
            None if Sense.CAMERA in self.unplugged else frame,
            None if Sense.MICROPHONE in self.unplugged else block,
            events,
        )
        self._let_the_players_act()

    def play(self, longest_ns: int, races: int | None = None) -> Score:
        """Until the game is over, or has had so many races."""
        end_ns = self.now_ns + longest_ns
        while self.now_ns < end_ns:
            self.step()
            if self.players and (
                self.players.done or (races and self.players.score.races >= races)
            ):
                break
        return self.players.score if self.players else Score()

    def _run_the_box(self, frame: Frame | None, block: Block | None, events: list[Event]) -> None:
        """As if its computer took no time at all."""
        senses, started_s = self.box.senses, time.thread_time()
        sensed = [*(senses.see(frame) if frame else ()), *(senses.hear(block) if block else ())]
        for event in (*events, *sensed):
            self.box.handle(event, self.now_ns)
        self.box.tick(self.now_ns)
        self.referee_cpu_s += time.thread_time() - started_s
