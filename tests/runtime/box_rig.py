"""A real box on mock pins and a simulated clock, with a speaker that only takes notes."""

from referee import app
from referee.announce.clips import CLIPS
from referee.core.inputs import MIDDLE, Flip, Sense
from referee.core.units import seconds
from referee.home.remembered import Choices, Memory
from referee.runtime.ports import Outputs
from referee.sim.world import World
from referee.wording.phrases import clip_name


class NoteTaker:
    def __init__(self):
        self.said, self.speaking, self.volume, self.hushed = [], False, 1, 0

    def say(self, phrases, *, at_once):
        assert all((CLIPS / f"{clip_name(phrase)}.ogg").exists() for phrase in phrases), phrases
        self.said += phrases
        self.hushed += at_once and not phrases

    def was_speaking(self, at_ns):
        return self.speaking


class Table:
    def __init__(self, home, *, model=None, camera=True, seed=3, now_s=100, talk="plain", **world):
        self.speaker, self.verdicts, self.notices, self.lamps = NoteTaker(), [], [], []
        out = Outputs(
            speaker=self.speaker,
            verdict_listeners=[self.verdicts.append],
            on_notice=self.notices.append,
        )
        self.box = app.new_box(home, out)
        self.said, self.box.storage.memory.talk = self.speaker.said, talk
        self.box.clock.now_ns, self.box.storage.keeps_calibration = seconds(now_s), True
        self.box.phases.rng.seed(seed)
        if camera:
            app.give_eyes(self.box, home.calibration)
        else:
            app.go_without(self.box, Sense.CAMERA, "No camera.")
        if model:
            app.give_ears(self.box, None)
        else:
            app.go_without(self.box, Sense.MICROPHONE, "No microphone.")
        self.world = World(self.box, seed, self.box.clock.now_ns, **world)
        self.box.wake()

    def wait(self, for_s, until=lambda: False):
        end_ns = self.world.now_ns + seconds(for_s)
        while self.world.now_ns < end_ns and not until():
            self.world.step()
            if self.lamps[-1:] != [self.world.switches.lit]:
                self.lamps.append(self.world.switches.lit)
        assert not {"handler", "judge"} & set(self.box.announcer.warnings), (
            self.box.announcer.warnings
        )

    def press(self, button, for_ms=80, then_s=0.6):
        self.world.switches.press(button, self.world.now_ns + 1, for_ms)
        self.wait(for_ms / 1000 + then_s)

    def hold(self, button):
        self.press(button, 1100, 0.1)

    def tap(self, times=1):
        for _ in range(times - 1):
            self.press("umpire", then_s=0.1)
        self.press("umpire")

    def choose(self, words, seat):
        """From the spoken menu."""
        self.tap(3)
        for _ in range(20):
            if words in self.box.announcer.prompt:
                self.hold(seat)
                self.wait(0.5)
                return
            self.tap()
        raise AssertionError(f"The menu never offered {words!r}.")

    def race(self, then_s=3.2, **after_ms):
        for seat, each in after_ms.items():
            self.world.switches.press(seat, self.world.now_ns + seconds(each / 1000) + 1, 80)
        self.wait(then_s)

    def take_over(self):
        """The test, not the simulated players, does the playing."""
        self.world.players.done = True
        self.world.players.hear = lambda *_: None

    def start(self, *seats):
        for seat in seats:
            self.press(seat, then_s=0.1)
        self.hold(seats[0])

    def until_a_verdict(self, *outcomes):
        seen = len(self.verdicts)

        def found():
            return next(
                (verdict for verdict in self.verdicts[seen:] if verdict.outcome in outcomes), None
            )

        self.wait(120, found)
        return found()


def remember(home, game, *rules):
    Memory(last=Choices(game=game, rules=list(rules))).save(home.memory)


def by_hand(home, game="irish", *rules):
    """A game in which the test, not the simulated players, does the playing."""
    remember(home, game, *rules)
    table = Table(home)
    table.start("red", "blue")
    table.take_over()
    return table


def lay(table, rank):
    table.box.handle(Flip(table.world.now_ns, MIDDLE, rank), table.world.now_ns)
    table.wait(0.4)
