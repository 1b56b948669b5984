"""The bridge between the game loop's thread and the web server's."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from referee.runtime.box import Box, Event, LoopTask
from referee.web.access import Umpires
from referee.web.views import box_view

Answer = TypeVar("Answer")
HEARTBEAT_S = 1
"""The page gives the box up after four, so that a silent one is noticed within five."""
PATIENCE_S = 5


class Display:
    """Viewers get only the newest state, so one that stalls delays nobody and queues nothing."""

    def __init__(self, box: Box, send: Callable[[Event], None], key_seats: set[str] | None) -> None:
        self._box, self._send, self.key_seats = box, send, key_seats
        self.store, self.settings = box.storage.home.games, box.storage.settings
        self.shelf = box.storage.packs.shelf
        self.umpires, self.address = Umpires(), ""
        self.viewers = 0
        self.loop: asyncio.AbstractEventLoop | None = None
        self.state = "{}"
        self._shown, self._ticks, self._closing = -1, 0, False
        self._changed = asyncio.Event()
        self.refresh()

    def refresh(self) -> None:
        """Called by the game loop after every tick."""
        self._ticks += 1
        box, seats = self._box, self.key_seats
        if box.changes == self._shown:
            return
        self._shown = box.changes
        box.keys_in_use = seats is not None and (bool(seats) or not box.storage.simulated)
        keys = (
            None if seats is None else sorted(seats if box.storage.simulated else box.joined.seats)
        )
        self.state = json.dumps(box_view(box) | {"keys": keys, "admitted": self.umpires.admitted})
        self._wake_viewers()

    def close(self) -> None:
        self._closing = True
        self._wake_viewers()

    def _wake_viewers(self) -> None:
        def wake() -> None:
            changed, self._changed = self._changed, asyncio.Event()
            changed.set()

        if self.loop and self.viewers:
            with suppress(RuntimeError):
                self.loop.call_soon_threadsafe(wake)

    async def states(self) -> AsyncIterator[str]:
        self.loop, self.viewers, sent = asyncio.get_running_loop(), self.viewers + 1, ""
        try:
            yield "retry: 1000\n\n"
            while not self._closing:
                if sent is not self.state:
                    sent = self.state
                    yield f"data: {sent}\n\n"
                    continue
                ticks = self._ticks
                try:
                    await asyncio.wait_for(self._changed.wait(), HEARTBEAT_S)
                except TimeoutError:  # The beat is the game loop's, and stops if that hangs.
                    yield "event: beat\ndata:\n\n" if self._ticks != ticks else ":\n\n"
        finally:
            self.viewers -= 1

    async def on_the_box(
        self, work: Callable[[Box], Answer], *, only_looks: bool = False
    ) -> Answer:
        """Run something on the game loop's thread, and give its result or its error."""
        done: Future[Answer] = Future()

        def carry_out(box: Box) -> None:
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(work(box))
                except Exception as error:  # noqa: BLE001 - raised again for whoever asked
                    done.set_exception(error)

        self._send(LoopTask(carry_out, only_looks))
        return await asyncio.wait_for(asyncio.wrap_future(done), PATIENCE_S)
