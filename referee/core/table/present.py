"""The clock and the senses. These are facts about now, so no undo turns them back."""

from dataclasses import dataclass, field

from referee.core.table.part import Part


@dataclass(frozen=True, slots=True)
class Deadline:
    """One that was set before a pause or an undo is put off, to give the table time to catch up."""

    at_ns: int
    restarts: int


@dataclass
class Clock(Part):
    catch_up_ns: int
    now_ns: int = 0
    started_ns: int | None = None
    time_up_ns: int | None = None
    finish_offered: bool = False
    restarts: int = 0
    restarted_ns: int = 0

    def reach(self, at_ns: int) -> None:
        self.now_ns = max(self.now_ns, at_ns)

    def start(self, at_ns: int) -> None:
        self.started_ns = at_ns

    def finish_at(self, at_ns: int | None) -> None:
        self.time_up_ns = at_ns

    def is_up(self, at_ns: int) -> bool:
        return self.time_up_ns is not None and at_ns > self.time_up_ns

    def offer_a_finish(self) -> None:
        self.finish_offered = True

    def leave_out(self, span_ns: int) -> None:
        if self.time_up_ns is not None:
            self.time_up_ns += span_ns
        if self.started_ns is not None:
            self.started_ns += span_ns

    def restart(self) -> None:
        self.restarts, self.restarted_ns = self.restarts + 1, self.now_ns

    def deadline(self, at_ns: int) -> Deadline:
        return Deadline(at_ns, self.restarts)

    def due_ns(self, deadline: Deadline) -> int:
        if deadline.restarts == self.restarts:
            return deadline.at_ns
        return self.restarted_ns + self.catch_up_ns


@dataclass
class Senses(Part):
    blind: bool = False
    aside: bool = False
    """The table has put the camera aside, so it stays blind whether or not that works."""
    deaf: bool = False
    blocked: frozenset[str] = frozenset()
    """Piles that the camera cannot vouch for."""
    held_down: frozenset[str] = frozenset()
    """Seats that cannot press until their buttons come up."""

    def set_blind(self, *, blind: bool) -> None:
        self.blind, self.blocked = blind or self.aside, frozenset()

    def put_the_camera_aside(self) -> None:
        self.aside = True
        self.set_blind(blind=True)

    def set_deaf(self, *, deaf: bool) -> None:
        self.deaf = deaf

    def set_blocked(self, pile: str, *, blocked: bool) -> None:
        self.blocked = self.blocked | {pile} if blocked else self.blocked - {pile}

    def set_held_down(self, seat: str, *, down: bool) -> None:
        self.held_down = self.held_down | {seat} if down else self.held_down - {seat}

    def start_again(self, *, blind: bool, deaf: bool) -> None:
        """After a power cut, nothing that the senses said before still holds."""
        self.set_blind(blind=blind)
        self.deaf, self.held_down = deaf, frozenset()


@dataclass
class Present(Part):
    clock: Clock
    senses: Senses = field(default_factory=Senses)
