"""The buttons and lamps, on mock pins."""

import queue
import time
from random import Random

import pytest

from referee.checkup import buttons
from referee.core.units import ms, seconds
from referee.devices.panel import Panel
from referee.errors import RefereeError
from referee.home.pins import BUTTON_PINS, LAMP_PINS
from referee.home.settings import Settings
from referee.runtime.ports import Edge
from referee.sim.pins import Switches


@pytest.fixture
def switches():
    return Switches(BUTTON_PINS, LAMP_PINS, Random(0))


@pytest.mark.parametrize(("behind_s", "expected_s"), [(0.01, 5), (1000, 1005)])
def test_edges_keep_the_drivers_stamps_unless_they_are_on_another_clock(
    switches, behind_s, expected_s
):
    edges = []
    panel = Panel(
        switches.factory, BUTTON_PINS, LAMP_PINS, edges.append, lambda: seconds(5 + behind_s)
    )
    switches.press("blue", seconds(5))
    switches.until(seconds(5))
    panel.light(frozenset(["pink"]))
    assert (edges, switches.lit) == ([Edge("blue", seconds(expected_s), True)], {"pink"})


def test_a_lost_release_is_made_good(switches):
    edges, times_ns = [], iter(range(0, seconds(9), ms(400)))
    panel = Panel(switches.factory, BUTTON_PINS, {}, edges.append, lambda: next(times_ns))
    pin = switches.factory.pin(BUTTON_PINS["red"])
    pin.drive_at(0, low=True)
    pin._change_state(True)
    for _ in range(3):
        panel.check_levels()
    assert [edge.down for edge in edges] == [True, False]


def test_a_panel_takes_back_its_handlers_before_it_closes(switches, monkeypatch):
    """Mock pins forget their handlers when they close, and lgpio's do not."""
    monkeypatch.setattr(switches.factory, "close", lambda: None)
    panel = Panel(switches.factory, BUTTON_PINS, {}, print)
    panel.close()
    assert {switches.factory.pin(bcm).when_changed for bcm in BUTTON_PINS.values()} == {None}


def test_doctor_tells_a_crossed_wire_from_a_good_one(switches, monkeypatch):
    edges = queue.Queue()
    panel = Panel(switches.factory, BUTTON_PINS, LAMP_PINS, edges.put)
    monkeypatch.setattr(buttons, "BUTTON_WAIT_S", 1)

    ago_ms = iter((200, 100))

    def press_blue(_):
        switches.press("blue", time.monotonic_ns() - ms(next(ago_ms)), 50)
        switches.until(time.monotonic_ns())

    assert "Pressed on GPIO5 (header pin 29)" in buttons.try_a_button(
        "blue", Settings(), panel, edges, press_blue
    )
    with pytest.raises(
        RefereeError, match=r"came in as blue. Move red's wire to GPIO4 \(header pin 7\)"
    ):
        buttons.try_a_button("red", Settings(), panel, edges, press_blue)
