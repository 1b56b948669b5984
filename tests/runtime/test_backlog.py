"""Frames queue while the tracker works."""

import queue
import time
from functools import partial
from threading import Event

import pytest

from referee.core.inputs import Sense
from referee.errors import RefereeError
from referee.runtime.backlog import MOST_WAITING, with_a_backlog
from referee.runtime.ports import SenseStatus
from referee.runtime.supervisor import SILENT_NS, Supervisor
from referee.vision.layout import Frame

FIRST, STALE, FRESH = (Frame(at_ns, None) for at_ns in (-3, -2, -1))


@pytest.mark.parametrize(("captured", "lost"), [(MOST_WAITING, 0), (MOST_WAITING + 5, 5)])
def test_the_camera_is_emptied_during_slow_work_and_only_the_oldest_frames_are_lost(captured, lost):
    at_work, all_captured = Event(), Event()

    def capture():
        yield FIRST
        at_work.wait(5)
        yield from (Frame(at_ns, None) for at_ns in range(captured))
        all_captured.set()

    frames = with_a_backlog(capture)()
    assert next(frames) == FIRST
    at_work.set()
    assert all_captured.wait(5)
    assert [(frame.at_ns, frame.waiting) for frame in frames] == [
        (at_ns, captured - 1 - at_ns) for at_ns in range(lost, captured)
    ]


def test_a_failure_comes_after_the_frames_before_it():
    def capture():
        yield FIRST
        raise RefereeError("Check its cable.")

    frames = with_a_backlog(capture)()
    assert next(frames) == FIRST
    with pytest.raises(RefereeError, match="cable"):
        next(frames)


def test_closing_lets_go_of_the_device():
    closed = Event()

    def capture():
        try:
            while True:
                yield FIRST
        finally:
            closed.set()

    frames = with_a_backlog(capture)()
    next(frames)
    frames.close()
    assert closed.is_set()


def test_a_driver_that_hangs_behind_the_backlog_is_left_behind_and_lets_go_when_it_wakes():
    woken, closed, sent = Event(), Event(), queue.Queue()

    def hanging():
        try:
            yield FIRST
            woken.wait(20)
            while True:
                yield STALE
        finally:
            closed.set()

    def reopened():
        closed.wait(20)
        yield FRESH

    capture = with_a_backlog(partial(next, iter([hanging(), reopened()])))
    watcher = Supervisor(Sense.CAMERA, capture, lambda frame: [frame], sent.put)
    works = SenseStatus(Sense.CAMERA, None)
    watcher.start()
    assert [sent.get(timeout=20) for _ in range(2)] == [works, FIRST]
    assert "stopped answering" in watcher.check(time.monotonic_ns() + SILENT_NS).trouble
    woken.set()
    assert [sent.get(timeout=20) for _ in range(2)] == [works, FRESH]
    watcher.stop()
    assert closed.is_set()
