"""How soon a verdict reaches its lamp and the page, with the journal synced to this machine's disk."""

import multiprocessing
import selectors
import socket
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path
from urllib.parse import urlsplit

from referee.bench import Figures, percentile
from referee.bench.rig import running_box
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Cleared, Flip, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import NS_PER_S, in_ms, ms
from referee.errors import RefereeError
from referee.home import Home
from referee.notation.house_rules import house_rules
from referee.runtime.phases.phase import Start
from referee.runtime.ports import Outputs

VIEWERS = 20
SEATS = ("red", "blue", "green")
DEADLINE_MS = 250
PATIENCE_S = 10


def _watch(port: int, line: Connection) -> None:
    """In another process: twenty viewers, of which one never reads.

    Reports when all have each race.
    """
    viewers = [socket.socket() for _ in range(VIEWERS)]
    viewers[0].setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    reading, unread = selectors.DefaultSelector(), dict.fromkeys(viewers[1:], b"")
    for viewer in viewers:
        viewer.connect(("127.0.0.1", port))
        viewer.sendall(b"GET /api/events HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    for viewer in unread:
        reading.register(viewer, selectors.EVENT_READ, viewer)
    line.send(None)
    while wanted := line.recv():
        waiting = set(unread)
        while waiting:
            for key, _ in reading.select(5):
                unread[key.data] = unread[key.data][-100:] + key.data.recv(1 << 20)
                waiting -= {key.data} if wanted in unread[key.data] else set()
        line.send(time.monotonic_ns())


def measure(races: int) -> Figures:
    """In turn, a race closes on its last press and on a deadline."""
    lamps_ns: list[int] = []
    out = Outputs(verdict_listeners=[lambda _: lamps_ns.append(time.monotonic_ns())])
    lamp_ms, page_ms = [], []
    setup = Setup(
        "irish",
        SEATS,
        house_rules(["ending play-to-end", f"last-hand {DEADLINE_MS}"]),
        (races * 2,) * 3,
        watched=True,
    )
    with (
        tempfile.TemporaryDirectory(
            dir=Home.find().folder if Home.find().folder.is_dir() else None
        ) as folder,
        running_box(Home(Path(folder)), out) as rig,
    ):
        ours, theirs = multiprocessing.Pipe()
        watcher = multiprocessing.get_context("spawn").Process(
            target=_watch, args=(urlsplit(rig.address).port, theirs), daemon=True
        )
        watcher.start()
        ours.recv()
        rig.order(lambda box: box.go(Start(setup)))
        for race in range(races):
            needed_ns = time.monotonic_ns()
            rig.inbox.send(Flip(needed_ns, MIDDLE, Rank.ACE))
            for seat in SEATS[: 3 - race % 2]:
                needed_ns += ms(120)
                time.sleep(max(0, needed_ns - time.monotonic_ns()) / NS_PER_S)
                rig.tap(seat, needed_ns)
            needed_ns += ms(DEADLINE_MS) * (race % 2)
            # A verdict's id is the time at which its race closed.
            ours.send(f'"id": "{needed_ns}"'.encode())
            time.sleep(max(0, needed_ns - time.monotonic_ns()) / NS_PER_S)
            # The camera's report is an input that the ruling needs.
            rig.inbox.send(Progress(needed_ns, Sense.CAMERA))
            if not ours.poll(PATIENCE_S):
                raise RefereeError(
                    "A verdict never reached the page. Close other programs, and try again."
                )
            page_ms.append(in_ms(ours.recv() - needed_ns))
            lamp_ms.append(in_ms(lamps_ns[-1] - needed_ns))
            rig.inbox.send(Cleared(time.monotonic_ns(), MIDDLE))
        ours.send(None)
        watcher.join()
    return {
        "races": races,
        "viewers": VIEWERS,
        "lamp_p99_ms": percentile(lamp_ms, 0.99),
        "page_p99_ms": percentile(page_ms, 0.99),
    }
