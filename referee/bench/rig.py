"""The real game loop and web server in real time, fed with a camera's reports instead of pictures."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

from referee import app
from referee.core.inputs import Progress, Sense
from referee.core.units import ms
from referee.home import Home
from referee.runtime.box import Box, LoopTask
from referee.runtime.loop import Inbox, run_live
from referee.runtime.ports import Edge, Outputs


@dataclass(frozen=True)
class Rig:
    box: Box
    inbox: Inbox
    address: str

    def order(self, work: Callable[[Box], None]) -> None:
        done = Event()
        self.inbox.send(LoopTask(work))
        self.inbox.send(LoopTask(lambda _: done.set()))
        done.wait(10)

    def tap(self, button: str, at_ns: int | None = None) -> int:
        """Press now, with the release already on its way. Gives the time of the press."""
        at_ns = at_ns or time.monotonic_ns()
        self.inbox.send(Edge(button, at_ns, True))
        self.inbox.send(Edge(button, at_ns + ms(8), False))
        return at_ns


@contextmanager
def running_box(
    home: Home, out: Outputs, *, port: int = 0, keys: set[str] | None = None
) -> Iterator[Rig]:
    box, inbox, stop = app.new_box(home, out), Inbox(), Event()
    app.go_without(box, Sense.MICROPHONE, "The microphone is off, so I hear no calls.")

    def camera() -> None:
        while not stop.wait(1 / 30):
            inbox.send(Progress(time.monotonic_ns() - ms(34), Sense.CAMERA))

    with app.table_display(box, inbox, port, keys) as display:
        box.wake()
        threads = [
            Thread(target=run_live, args=(box, inbox, [], stop, [display.refresh])),
            Thread(target=camera),
        ]
        for thread in threads:
            thread.start()
        try:
            yield Rig(box, inbox, display.address)
        finally:
            stop.set()
            for thread in threads:
                thread.join()
