"""Slower cores on a virtual clock. Work is really done, and timed, and ends when such a core would end it."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")
SLOWER_BY = 8


class SlowCore:
    """It runs one thread. It can also be lent to another, and its own then runs in the gaps."""

    def __init__(self) -> None:
        self.free_ns = self.busy_ns = 0
        self._began_ns = self._cpu_ns = 0
        self._lent: deque[tuple[int, int]] = deque()
        """From and until when. A thread that lags borrows time that this one has yet to reach."""

    @property
    def now_ns(self) -> int:
        """In the middle of some work."""
        at_ns, left_ns = self._began_ns, SLOWER_BY * (time.thread_time_ns() - self._cpu_ns)
        for from_ns, until_ns in self._lent:
            if at_ns + left_ns < from_ns:
                break
            at_ns, left_ns = max(at_ns, until_ns), left_ns - max(0, from_ns - at_ns)
        return at_ns + left_ns

    def run(self, ready_ns: int, work: Callable[[], Result]) -> Result:
        self.carry_on_from(max(ready_ns, self.free_ns))
        began_ns = self._began_ns
        while self._lent and self._lent[0][1] <= began_ns:
            self._lent.popleft()
        result = work()
        self.free_ns = self.now_ns
        self.busy_ns += self.free_ns - began_ns - self._lent_between(began_ns, self.free_ns)
        return result

    def _lent_between(self, from_ns: int, until_ns: int) -> int:
        return sum(max(0, min(until_ns, end) - max(from_ns, start)) for start, end in self._lent)

    def carry_on_from(self, at_ns: int) -> None:
        """In the middle of some work, after another core's, or after a wait."""
        self._began_ns, self._cpu_ns = at_ns, time.thread_time_ns()

    def can_be_lent_ns(self, asked_ns: int) -> int:
        return max(asked_ns, self.free_ns, self._lent[-1][1] if self._lent else 0)

    def lend(self, asked_ns: int, work: Callable[[], Result]) -> tuple[Result, int]:
        """Also gives when the work ends."""
        from_ns, cpu_ns = self.can_be_lent_ns(asked_ns), time.thread_time_ns()
        result = work()
        took_ns = SLOWER_BY * (time.thread_time_ns() - cpu_ns)
        self._lent.append((from_ns, from_ns + took_ns))
        self.busy_ns += took_ns
        return result, from_ns + took_ns


class _Awaited(Future[Result]):
    def __init__(self, waiter: SlowCore, done_ns: int) -> None:
        super().__init__()
        self._waiter, self._done_ns = waiter, done_ns

    def result(self, timeout: float | None = None) -> Result:
        self._waiter.carry_on_from(max(self._waiter.now_ns, self._done_ns))
        return super().result(timeout)


class SpareCore(Executor):
    """Work that a slow core hands to whichever other is free first, and waits for later."""

    def __init__(self, asker: SlowCore, *others: SlowCore) -> None:
        self._asker, self._others = asker, others

    def submit(self, work: Callable[..., Result], /, *args: Any, **named: Any) -> Future[Result]:
        asked_ns = self._asker.now_ns
        worker = min(self._others, key=lambda core: core.can_be_lent_ns(asked_ns))
        result, done_ns = worker.lend(asked_ns, partial(work, *args, **named))
        self._asker.carry_on_from(asked_ns)
        future = _Awaited[Result](self._asker, done_ns)
        future.set_result(result)
        return future
