"""Buttons that stay down."""

from random import Random

import pytest

from referee.core.cards import Rank
from referee.core.units import seconds
from referee.devices.panel import Panel
from referee.runtime.ports import DownFromTheStart
from referee.sim.pins import Switches
from referee.wording.phrases import Say
from tests.runtime.box_rig import Table, by_hand, lay, remember


def jam(table, button, for_s):
    table.world.switches.press(button, table.world.now_ns + 1, 1000 * for_s)


def test_a_game_does_not_start_with_a_jammed_button(home):
    table = Table(home, camera=False)
    jam(table, "blue", 12)
    table.wait(5.5)
    table.start("red")
    assert (table.box.phase.name, table.said[-1]) == ("lobby", "The Blue button is stuck.")
    table.wait(6)
    table.hold("red")
    assert (table.box.phase.name, table.box.announcer.warnings) == ("playing", {})


def test_a_button_that_jams_just_as_the_game_starts_does_not_pick_up(home):
    remember(home, "irish")
    table = Table(home)
    table.press("red", then_s=0.1)
    jam(table, "blue", 9)
    table.wait(1.1)
    table.take_over()
    lay(table, Rank.ACE)
    table.press("red", then_s=1.3)
    assert [(each.outcome, each.seats) for each in table.verdicts] == [("unsure", ("blue",))]
    assert table.said[-2:] == [Say.HELD_DOWN, Say.WHO_WAS_LAST]


def test_the_panel_tells_a_button_that_is_down_from_the_start_from_a_press():
    switches, events = Switches({"umpire": 4}, {}, Random(0)), []
    pin = switches.factory.pin(4)
    pin.drive_high = pin.drive_low  # It is wired normally closed, so the pull-up cannot lift it.
    Panel(switches.factory, {"umpire": 4}, {}, events.append, lambda: 7)
    assert events == [DownFromTheStart("umpire", 7)]


def test_an_umpire_button_that_is_down_from_the_start_never_shuts_down(home):
    table, asked = Table(home, camera=False), []
    table.box.announcer.out.shut_down = lambda: asked.append(True)
    table.box.handle(DownFromTheStart("umpire", table.world.now_ns), table.world.now_ns)
    jammed_ns = table.world.now_ns + seconds(7)
    while table.world.now_ns < jammed_ns:
        table.world.now_ns += seconds(0.1)
        table.box.tick(table.world.now_ns)
    assert (asked, table.said[-1]) == ([], Say.UMPIRE_STUCK)


@pytest.mark.parametrize(("held_ms", "shuts_down"), [(1500, False), (5200, True)])
def test_the_stuck_setting_does_not_hasten_shutting_down(home, held_ms, shuts_down):
    table, asked = by_hand(home, "irish", "stuck 1000"), []
    table.box.announcer.out.shut_down = lambda: asked.append(True)
    table.press("umpire", held_ms)
    assert (table.verdicts[0].outcome, bool(asked)) == ("paused", shuts_down)
