"""The inputs that have not been handled yet, and how far each sense has reported.

Every look at the line first checks that the sense concerned has reported far enough for the answer
to be final. If it has not, ``NotYet`` abandons the whole attempt.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from referee.core.inputs import Call, Cue, Input, Press, Seen, Sense

_Kind = TypeVar("_Kind", bound=Input)
_AT_THE_SAME_INSTANT = (Seen, Call, Cue, Press, Input)


class NotYet(Exception):  # noqa: N818 - an ordinary way out, not an error
    """A ruling needs a sense to report further. Nothing done so far is kept."""

    def __init__(self, sense: Sense, until_ns: int) -> None:
        self.sense, self.until_ns = sense, until_ns


def place_in_line(item: Input) -> tuple[int, int]:
    return item.at_ns, next(
        n for n, kind in enumerate(_AT_THE_SAME_INSTANT) if isinstance(item, kind)
    )


class Timeline:
    def __init__(self, waiting: Sequence[Input], reported_ns: Mapping[Sense, int]) -> None:
        self.waiting = list(waiting)
        self.spent: list[Input] = []
        """Inputs that can have no effect, however the attempt ends, so the next need not see them."""
        self._reported_ns = reported_ns

    def wait_for(self, sense: Sense, until_ns: int) -> None:
        if self._reported_ns[sense] < until_ns:
            raise NotYet(sense, until_ns)

    def first(
        self, kind: type[_Kind], until_ns: int, such_that: Callable[[_Kind], bool] = bool
    ) -> _Kind | None:
        """The earliest such input up to a time. It waits only while the answer could change."""
        for item in self.waiting:
            if item.at_ns <= until_ns and isinstance(item, kind) and such_that(item):
                self.wait_for(kind.source, item.at_ns)
                return item
        self.wait_for(kind.source, until_ns)
        return None

    def take(self, item: Input) -> None:
        del self.waiting[next(place for place, each in enumerate(self.waiting) if each is item)]

    def put_back(self, item: Input, after: Input | None = None) -> None:
        self.waiting.insert(self.waiting.index(after) + 1 if after else 0, item)

    def spend(self, item: Input) -> None:
        self.spent.append(item)

    def take_all(self, kind: type[_Kind], until_ns: int) -> list[_Kind]:
        self.wait_for(kind.source, until_ns)
        taken = [item for item in self.waiting if isinstance(item, kind) and item.at_ns <= until_ns]
        for item in taken:
            self.take(item)
        return taken
