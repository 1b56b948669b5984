"""How the box tells the table things: its voice, its lamps and its warnings."""

from collections.abc import Collection, Sequence

from referee.announce.lamps import LampCues
from referee.core.facts import Outcome
from referee.runtime.ports import Clock, Outputs
from referee.wording.verdicts import Verdict

FORETOLD_FOR_MS = 2000


class Announcer:
    def __init__(self, out: Outputs, clock: Clock) -> None:
        self.out, self._clock, self._lamps = out, clock, LampCues()
        self.prompt = ""
        """The last thing said, for the page."""
        self.warnings: dict[str, str] = {}
        self.lit = frozenset[str]()
        self._remarking = False

    def say(self, *phrases: str, at_once: bool = False) -> None:
        self.prompt, self._remarking = " ".join(phrases), False
        if phrases:
            self.out.speaker.say(phrases, at_once=at_once)

    def remark(self, *phrases: str) -> None:
        """Something that can go unsaid."""
        if phrases:
            self.out.speaker.say(phrases, at_once=False)
            self._remarking = True

    def hush(self) -> None:
        """Play has gone on, and the box cannot hear while it talks."""
        if self._remarking:
            self._remarking = False
            self.out.speaker.say((), at_once=True)

    def was_speaking(self, at_ns: int) -> bool:
        return self.out.speaker.was_speaking(at_ns)

    def notice(self, message: str) -> None:
        """For the terminal alone."""
        self.out.on_notice(message)

    def warn(self, about: str, message: str | None, *phrases: str) -> None:
        """Say a warning once, and show it until it is cleared with None."""
        if message is None:
            self.warnings.pop(about, None)
        elif self.warnings.get(about) != message:
            self.warnings[about] = message
            self.notice(message)
            if phrases:
                self.say(*phrases)

    def light(self, seats: Collection[str], for_ms: float | None = None) -> None:
        self._lamps.show(seats, self._clock.now_ns, for_ms)
        self.refresh_lamps()

    def blink_for_a_press(self, seat: str) -> None:
        self._lamps.press(seat, self._clock.now_ns)
        self.refresh_lamps()

    def refresh_lamps(self) -> None:
        if (lit := self._lamps.lit(self._clock.now_ns)) != self.lit:
            self.lit = lit
            self.out.light(lit)

    def foretell(self, verdict: Verdict, everyone: Collection[str]) -> None:
        """Light the lamps for a race whose verdict is on its way."""
        if verdict.outcome is Outcome.UNSURE:
            self._lamps.verdict(verdict, everyone, self._clock.now_ns)
            self.refresh_lamps()
        else:
            self.light([verdict.player] if verdict.player else verdict.seats, FORETOLD_FOR_MS)
        self.out.on_foretold(verdict)

    def announce(
        self, verdicts: Sequence[Verdict], phrases: Sequence[str], seats: Collection[str]
    ) -> None:
        """The lamps come first, as they are the quickest to take in."""
        for verdict in verdicts:
            self._lamps.verdict(verdict, seats, self._clock.now_ns)
        self.refresh_lamps()
        if phrases:
            self.say(*phrases, at_once=True)
        for verdict in verdicts:
            for listener in self.out.verdict_listeners:
                listener(verdict)
