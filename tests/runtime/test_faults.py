"""Each fault goes through the running box."""

import errno
import os
import queue
import time
from threading import Event, Thread

import numpy as np
import pytest

from referee import app
from referee.bench import kills
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, CorrectCard, Leave, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import ms
from referee.errors import RefereeError
from referee.home.remembered import Memory
from referee.journal.replay import open_journal, rejudge
from referee.judge import slap_offs
from referee.runtime import live_game, supervisor
from referee.runtime.box import LoopTask
from referee.runtime.loop import Inbox, run_live
from referee.runtime.phases import lobby, playing, warm_up
from referee.runtime.phases.phase import Start, ToLobby, ToWarmUp
from referee.runtime.ports import Edge, Outputs
from referee.vision.layout import Frame
from referee.wording.phrases import Say
from tests.runtime.box_rig import Table, by_hand, lay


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
    table.take_over()
    assert [(v.outcome, v.cards, v.middle) for v in table.verdicts] == [
        ("paused", {"red": 25, "blue": 26}, 1)
    ]
    table.hold("red")
    saved = open_journal(home.games.journal(1))
    assert [verdict.outcome for verdict in saved.verdicts][:3] == ["snap", "paused", "resumed"]
    assert (saved.damaged_lines, saved.torn_line) == ([], None)


def test_a_resumed_game_stands_by_what_was_announced(home):
    race(by_hand(home))
    journal = home.games.journal(1)
    journal.write_text(journal.read_text().replace('"red":25,"blue":27', '"red":26,"blue":26'))
    table = Table(home, now_s=2)
    table.hold("red")
    assert table.box.phase.game.table.cards == {"red": 26, "blue": 26}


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
    assert "disk" not in table.box.announcer.warnings
    assert open_journal(home.games.journal(1)).verdicts == table.verdicts


def test_a_home_that_cannot_be_made_does_not_stop_play(home):
    home.folder.write_text("a file is in the way")
    table = Table(home, camera=False)
    table.start("red", "blue")
    table.world.players.done = True
    table.press("blue")
    assert Say.NOT_SAVING in table.said
    assert (table.verdicts[-1].outcome, table.said[-3]) == ("order", "Blue was first.")


def test_a_stuck_button_pauses_play_until_it_is_freed(home):
    table = by_hand(home)
    table.world.switches.press("blue", table.world.now_ns + 1, 9000)
    table.wait(5.5)
    table.hold("red")
    assert (table.said[-1], bool(table.box.phase.game.table.pause)) == (
        "The Blue button is stuck.",
        True,
    )
    table.wait(3)
    table.hold("red")
    assert not table.box.phase.game.table.pause


def test_a_question_that_a_pause_cut_short_is_asked_again(home):
    table = by_hand(home)
    table.world.switches.press("blue", table.world.now_ns + 1, 6000)
    table.wait(1.5)
    lay(table, Rank.ACE)
    table.press("red")
    table.wait(5)
    assert [verdict.outcome for verdict in table.verdicts[-2:]] == ["unsure", "paused"]
    table.hold("red")
    assert (table.verdicts[-1].outcome, table.verdicts[-1].seats) == ("resumed", ())
    assert "still needs an answer" in table.verdicts[-1].reason
    assert table.said[-2:] == [Say.HELD_DOWN, Say.WHO_WAS_LAST]
    table.hold("red")
    assert (table.verdicts[-1].outcome, table.verdicts[-1].player) == ("snap", "red")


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
    table.box.handle(LoopTask(lambda _: 1 / 0), table.world.now_ns)
    assert "ZeroDivisionError" in table.box.announcer.warnings.pop("handler")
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
    box.go(Start(Setup("irish", ("red", "blue"), watched=True)))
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
            LoopTask(lambda box: [box.press("red", now_ns), box.press("blue", now_ns + ms(30))])
        )
        verdict = heard.get(timeout=20)
        assert (verdict.outcome, verdict.player) == ("order", "blue")
        broken.clear()
        assert heard.get(timeout=20) == f"The {sense} can be used again."
    finally:
        broken.clear()
        stop.set()
        loop.join()


def test_a_judge_that_always_raises_on_a_slap_off_cannot_trap_the_game(home, monkeypatch, caplog):
    table = by_hand(home)
    monkeypatch.setattr(slap_offs, "on_cue", lambda *_: 1 / 0)
    lay(table, Rank.ACE)
    for seat in ("red", "blue"):
        table.box.press(seat, table.world.now_ns)
    with pytest.raises(AssertionError, match="judge"):
        table.wait(4)
    table.hold("red")
    lay(table, Rank.TWO)
    table.press("red", then_s=0.1)
    table.press("blue")
    table.hold("red")  # The camera saw none of these cards, so the table vouches for the snap.
    outcomes = [each.outcome for each in table.verdicts]
    assert (outcomes[:3], outcomes[-1]) == (["tie", "paused", "resumed"], "snap")
    assert "Traceback" in caplog.text
    assert rejudge(open_journal(home.games.journal(1)))[1] == table.verdicts


def test_a_bad_byte_early_in_a_journal_loses_nothing_after_it(home):
    table = by_hand(home)
    for _ in range(3):
        race(table)
        table.wait(1)
    journal = home.games.journal(1)
    damaged = journal.read_bytes().replace(b'"flip"', b'"fl\xffp"', 1)
    journal.write_bytes(damaged)
    again = Table(home, now_s=2)
    again.hold("red")
    assert journal.read_bytes().startswith(damaged)
    assert home.games.original(1).read_bytes() == damaged
    assert open_journal(journal).verdicts[:3] == table.verdicts
    assert again.box.phase.game.table.cards == table.verdicts[-1].cards
    assert "damaged at line" in again.box.announcer.warnings["damage"]


def test_a_game_stays_won_when_a_card_is_corrected_afterwards(home):
    table = by_hand(home)
    lay(table, Rank.NINE)
    table.box.handle(Leave(table.world.now_ns, "red"), table.world.now_ns)
    table.wait(0.4)
    table.box.handle(CorrectCard(table.world.now_ns, MIDDLE, Rank.TEN), table.world.now_ns)
    table.wait(0.4)
    assert [each.outcome for each in table.verdicts[-2:]] == ["game-over", "correction"]
    assert home.games.summary(1).winners == ("blue",)
    assert Table(home).box.phase.name == "lobby"


def test_a_game_that_takes_the_number_of_one_given_up_is_still_offered(home):
    by_hand(home).box.go(ToLobby())
    home.games.delete(1)
    table = Table(home)
    table.start("red", "blue")
    assert (home.games.numbers(), Table(home).said[-1]) == ([1], Say.UNFINISHED)


def test_every_phase_that_is_entered_is_left(home, monkeypatch):
    calls = []
    for kind in (lobby.Lobby, warm_up.WarmUp, playing.Playing):
        for name in ("enter", "leave"):
            real = getattr(kind, name)

            def noted(phase, name=name, real=real):
                calls.append(f"{name} {phase.name}")
                real(phase)

            monkeypatch.setattr(kind, name, noted)
    table = Table(home, camera=False)
    table.box.go(ToWarmUp())
    table.box.go(Start(Setup("irish", ("red", "blue"))))
    table.box.phases.close()
    assert calls == [
        f"{name} {phase}"
        for phase in ("lobby", "warm-up", "playing")
        for name in ("enter", "leave")
    ]


def test_written_verdicts_use_the_typed_names_and_the_voice_uses_colours(home):
    Memory(names={"blue": "Sample B"}).save(home.memory)
    table = Table(home)
    table.box.go(Start(Setup("irish", ("red", "blue"), watched=True)))
    table.wait(0.1)
    table.take_over()
    race(table)
    verdict = table.verdicts[-1]
    assert verdict.reason.startswith("Sample B slapped last")
    assert (verdict.player, verdict.moves[0].target, table.said[-1]) == (
        "blue",
        "Blue's stack",
        "Blue picks up.",
    )


def test_a_bug_in_vision_is_logged_and_is_not_blamed_on_the_cable(caplog):
    sent = queue.Queue()
    watcher = supervisor.Supervisor(
        Sense.CAMERA, lambda: (n for n in [1]), lambda _: 1 / 0, sent.put
    )
    watcher.start()
    trouble = sent.get(timeout=20).trouble
    watcher.stop()
    assert "ZeroDivisionError" in trouble
    assert "cable" not in trouble
    assert "Traceback" in caplog.text


def test_a_new_thread_stays_out_of_a_handler_in_which_the_old_one_has_stalled():
    inside, most, entered, woken, sent = [], [], Event(), Event(), queue.Queue()

    def understand(number):
        inside.append(number)
        most.append(len(inside))
        entered.set()
        woken.wait(20)
        return [inside.pop()]

    opened = iter(range(100))
    watcher = supervisor.Supervisor(
        Sense.CAMERA, lambda: (n for n in [next(opened)]), understand, sent.put
    )
    watcher.start()
    entered.wait(20)
    assert "fell behind" in watcher.check(time.monotonic_ns() + 2 * supervisor.OPENING_NS).trouble
    time.sleep(0.1)
    woken.set()
    events = [sent.get(timeout=20) for _ in range(2)]
    watcher.stop()
    assert (most, events[1]) == ([1, 1], 1)
