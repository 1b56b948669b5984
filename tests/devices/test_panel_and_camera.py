import queue
import socket
import time
from random import Random

import pytest

from referee import checkup
from referee.core.units import ms, seconds
from referee.devices import camera, system
from referee.devices.panel import Panel
from referee.errors import RefereeError
from referee.home.pins import BUTTON_PINS, LAMP_PINS
from referee.home.settings import Camera, Settings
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
    monkeypatch.setattr(checkup, "BUTTON_WAIT_S", 1)

    ago_ms = iter((200, 100))

    def press_blue(_):
        switches.press("blue", time.monotonic_ns() - ms(next(ago_ms)), 50)
        switches.until(time.monotonic_ns())

    assert "Pressed on GPIO5 (header pin 29)" in checkup.try_a_button(
        "blue", Settings(), panel, edges, press_blue
    )
    with pytest.raises(
        RefereeError, match=r"came in as blue. Move red's wire to GPIO4 \(header pin 7\)"
    ):
        checkup.try_a_button("red", Settings(), panel, edges, press_blue)


def test_the_full_view_mode_of_camera_module_3_is_chosen():
    modes = [
        {"size": (1536, 864), "fps": 120.13, "crop_limits": (768, 432, 3072, 1728)},
        {"size": (2304, 1296), "fps": 56.03, "crop_limits": (0, 0, 4608, 2592)},
        {"size": (4608, 2592), "fps": 14.35, "crop_limits": (0, 0, 4608, 2592)},
    ]
    assert camera.full_view_mode(modes)["size"] == (2304, 1296)
    assert camera.steady_controls(
        Camera(height_m=0.5), {"LensPosition": (), "Sharpness": ()}, 56
    ) == {"LensPosition": 2}


def test_the_watchdog_says_ready_and_a_long_press_leaves_its_request(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "n"))
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "n"))
        system.Watchdog().feed()
        assert systemd.recv(100) == b"READY=1\nWATCHDOG=1"
    system.ask_to_power_off()
    assert (tmp_path / "shutdown").exists()


@pytest.mark.parametrize(
    ("settings", "frame_us"),
    [(Camera(), 33_334), (Camera(fps=60), 17_858), (Camera(fps=60, exposure_ms=20), 22_000)],
)
def test_the_frame_rate_is_the_fastest_that_the_mode_and_the_exposure_allow(settings, frame_us):
    controls = camera.steady_controls(settings, {"FrameDurationLimits": ()}, 56)
    assert controls == {"FrameDurationLimits": (frame_us, frame_us)}
