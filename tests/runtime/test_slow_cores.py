"""The virtual cores of the slow benchmarks."""

import pytest

from referee.bench import cores
from referee.bench.cores import SLOWER_BY, SlowCore, SpareCore


@pytest.fixture
def spend(monkeypatch):
    spent_ns = []
    monkeypatch.setattr(cores.time, "thread_time_ns", lambda: sum(spent_ns))
    return spent_ns.append


@pytest.mark.parametrize(("own_ns", "lent_ns"), [(100, 300), (300, 100)])
def test_work_on_a_spare_core_overlaps_and_is_waited_for(spend, own_ns, lent_ns):
    asker, busy, idle = SlowCore(), SlowCore(), SlowCore()
    busy.free_ns = 10**6

    def work():
        lent = SpareCore(asker, busy, idle).submit(spend, lent_ns)
        spend(own_ns)
        lent.result()
        spend(10)

    asker.run(0, work)
    assert (asker.free_ns, idle.busy_ns) == (310 * SLOWER_BY, lent_ns * SLOWER_BY)


@pytest.mark.parametrize(("ready", "own", "done"), [(0, 50, 50), (0, 150, 350), (150, 10, 310)])
def test_a_lent_core_does_its_own_work_only_in_the_gaps(spend, ready, own, done):
    core = SlowCore()
    core.lend(100 * SLOWER_BY, lambda: spend(200))
    core.run(ready * SLOWER_BY, lambda: spend(own))
    assert (core.free_ns, core.busy_ns) == (done * SLOWER_BY, (200 + own) * SLOWER_BY)
