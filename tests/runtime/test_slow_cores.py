"""The virtual cores of the slow benchmarks."""

import pytest

from referee.bench import slow


@pytest.mark.parametrize(("own_ns", "lent_ns"), [(100, 300), (300, 100)])
def test_work_on_a_spare_core_overlaps_and_is_waited_for(monkeypatch, own_ns, lent_ns):
    spent_ns = []
    monkeypatch.setattr(slow.time, "thread_time_ns", lambda: sum(spent_ns))
    asker, busy, idle = slow.SlowCore(), slow.SlowCore(), slow.SlowCore()
    busy.free_ns = 10**6

    def work():
        lent = slow.SpareCore(asker, busy, idle).submit(spent_ns.append, lent_ns)
        spent_ns.append(own_ns)
        lent.result()
        spent_ns.append(10)

    asker.run(0, work)
    assert (asker.free_ns, idle.free_ns) == (310 * slow.SLOWER_BY, lent_ns * slow.SLOWER_BY)
