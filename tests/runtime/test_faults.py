"""Each fault goes through the running box."""

import errno
import os
import queue
import time
from threading import Event, Thread

import numpy as np
import pytest

from referee import app
from referee.announce.phrases import Say
from referee.bench import kills
from referee.core.cards import Rank
from referee.core.inputs import Progress, Sense
from referee.core.setup import Setup
from referee.core.units import ms
from referee.errors import RefereeError
from referee.journal.replay import open_journal
from referee.runtime import live_game, supervisor
from referee.runtime.box import Order
from referee.runtime.loop import Inbox, run_live
from referee.runtime.playing import Playing
from referee.runtime.ports import Edge, Outputs
from referee.vision.layout import Frame
from tests.runtime.box_rig import Table
from tests.runtime.test_screenless import by_hand, lay


def race(table):
    lay(table, Rank.ACE)
    table.press("red", then_s=0.1)
    table.press("blue")


def test_a_verdict_is_synced_to_disk_before_it_is_announced(home, monkeypatch):
    table, synced = by_hand(home), []
    monkeypatch.setattr(
        os,
        "fsync",
        lambda _: synced.append(
            (len(open_journal(home.games.journal(1)).verdicts), "Blue picks up." in table.said)
        ),
    )
    race(table)
    assert synced == [(1, False)]


@pytest.mark.parametrize("damage", [b"", b'{"input":"pre', b"\0" * 4096])
def test_after_a_power_cut_the_game_resumes_on_a_new_clock_and_the_open_race_is_void(home, damage):
    table = by_hand(home)
    race(table)
    lay(table, Rank.ACE)
    table.press("red", then_s=0.1)
    with home.games.journal(1).open("ab") as journal:
        journal.write(damage)
    table = Table(home, now_s=2)
    table.hold("red")
    table.world.players.done, table.world.players.hear = True, lambda *_: None
    assert [(v.outcome, v.cards, v.middle) for v in table.verdicts] == [
        ("paused", {"red": 25, "blue": 26}, 1)
    ]
    table.hold("red")
    saved = open_journal(home.games.journal(1))
    assert [verdict.outcome for verdict in saved.verdicts][:3] == ["snap", "paused", "resumed"]
    assert saved.damaged_line is None


def test_a_resumed_game_stands_by_what_was_announced(home):
    race(by_hand(home))
    journal = home.games.journal(1)
    journal.write_text(journal.read_text().replace('"red":25,"blue":27', '"red":26,"blue":26'))
    table = Table(home, now_s=2)
    table.hold("red")
    assert table.box.phase.live.state.table.cards == {"red": 26, "blue": 26}


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_killing_the_process_loses_no_announced_verdict():
    figures = kills.measure(6)
    assert figures["verdicts_announced"] > 0
    assert figures["games_that_lost_one"] == figures["games_not_resumed"] == 0


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_play_goes_on_with_a_full_or_read_only_disk_and_catches_up_later(home, monkeypatch, code):
    table, write = by_hand(home), os.write

    def refuse(handle, data):
        if data[:1] == b"{":
            return write(handle, data[:5])
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(os, "write", refuse)
        race(table)
    assert table.said.count(Say.NOT_SAVING) == 1
    assert table.said[-1] == "Blue picks up."
    table.hold("umpire")
    assert "disk" not in table.kit.warnings
    assert open_journal(home.games.journal(1)).verdicts == table.verdicts


def test_a_home_that_cannot_be_made_does_not_stop_play(home):
    home.folder.write_text("a file is in the way")
    table = Table(home, camera=False)
    table.start("red", "blue")
    table.world.players.done = True
    table.press("blue")
    assert Say.NOT_SAVING in table.said
    assert (table.verdicts[-1].outcome, table.said[-1]) == ("order", "Blue was first.")


def test_a_stuck_button_pauses_play_until_it_is_freed(home):
    table = by_hand(home)
    table.world.switches.press("blue", table.world.now_ns + 1, 9000)
    table.wait(5.5)
    table.hold("red")
    assert (table.said[-1], table.box.phase.paused) == ("The Blue button is stuck.", True)
    table.wait(3)
    table.hold("red")
    assert not table.box.phase.paused


def test_a_chattering_button_pauses_play(home):
    table = by_hand(home)
    for n in range(60):
        table.box.handle(
            Edge("blue", table.world.now_ns + ms(25 * n), n % 2 == 0), table.world.now_ns
        )
    table.wait(2)
    assert (table.verdicts[-1].outcome, table.verdicts[-1].seats) == ("paused", ("blue",))


def test_a_handler_that_raises_is_reported_and_play_goes_on(home):
    table = by_hand(home)
    table.box.handle(Order(lambda _: 1 / 0), table.world.now_ns)
    assert "ZeroDivisionError" in table.kit.warnings.pop("handler")
    race(table)
    assert table.verdicts[-1].player == "blue"


def test_a_judge_that_raises_pauses_instead_of_ruling(home, monkeypatch):
    table, step = by_hand(home), live_game.step
    monkeypatch.setattr(
        live_game,
        "step",
        lambda state, item: 1 / 0 if getattr(item, "seat", None) == "red" else step(state, item),
    )
    table.box.press("red", table.world.now_ns)
    assert [verdict.outcome for verdict in table.verdicts] == ["paused"]


@pytest.mark.parametrize("sense", [Sense.CAMERA, Sense.MICROPHONE])
@pytest.mark.parametrize("fault", ["vanishes", "hangs", "raises"])
def test_a_sense_that_dies_is_announced_done_without_and_taken_back(
    home, monkeypatch, sense, fault
):
    monkeypatch.setattr(supervisor, "RETRY_S", 0.05)
    heard, broken, stop, inbox = queue.Queue(), Event(), Event(), Inbox()
    box = app.new_box(home, Outputs(on_notice=heard.put, verdict_listeners=[heard.put]))

    def capture():
        while not stop.wait(0.02):
            while broken.is_set() and fault == "hangs":
                time.sleep(0.02)
            if broken.is_set():
                raise RefereeError("It has gone.") if fault == "vanishes" else OSError("driver")
            yield Frame(time.monotonic_ns(), np.zeros((2, 2, 3), np.uint8))

    app.go_without(box, ({Sense.CAMERA, Sense.MICROPHONE} - {sense}).pop(), "Off.")
    heard.get()
    box.enter(Playing.start(box.kit, Setup("irish", ("red", "blue"), watched=True)))
    watcher = supervisor.Supervisor(
        sense, capture, lambda frame: [Progress(frame.at_ns, sense)], inbox.send
    )
    loop = Thread(target=run_live, args=(box, inbox, [watcher], stop))
    loop.start()
    try:
        time.sleep(0.2)
        broken.set()
        assert {
            "vanishes": "It has gone",
            "hangs": "stopped answering",
            "raises": "failed (driver)",
        }[fault] in heard.get(timeout=20)
        now_ns = time.monotonic_ns()
        inbox.send(
            Order(lambda box: [box.press("red", now_ns), box.press("blue", now_ns + ms(30))])
        )
        verdict = heard.get(timeout=20)
        assert (verdict.outcome, verdict.player) == ("order", "blue")
        broken.clear()
        assert heard.get(timeout=20) == f"The {sense} can be used again."
    finally:
        broken.clear()
        stop.set()
        loop.join()
