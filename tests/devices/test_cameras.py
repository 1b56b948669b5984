"""The camera drivers and their supervisor, over a fake picamera2 and a fake ``VideoCapture``."""

import queue
import subprocess
import sys
import time
from contextlib import closing
from itertools import islice
from threading import Event
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee import app
from referee.core.inputs import Sense
from referee.core.units import ms, seconds
from referee.devices import camera
from referee.errors import RefereeError
from referee.home.settings import Camera
from referee.runtime import supervisor
from referee.runtime.loop import Inbox, run_live
from referee.runtime.ports import Outputs
from tests.devices.conftest import until


class FakePiCamera:
    """Its gain follows the light, down to 1. ``light`` is 1 where 10 ms at that gain is just right."""

    sensor_modes = ({"size": (64, 32), "fps": 30},)
    camera_controls = {"ExposureTime": (26, 66_666, 0), "AnalogueGain": (1.0, 16.0, 1.0)}  # noqa: RUF012

    def __init__(self):
        self.listed, self.light, self.in_use = [{"Num": 0, "Id": "/base/soc/imx708"}], 0.25, False
        self.ribbon_is_in, self.close_returns, self.at_ns = True, Event(), time.monotonic_ns()
        self.close_returns.set()

    def global_camera_info(self):
        return self.listed

    def __call__(self, _number):
        if self.in_use:
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.in_use = True
        return self

    def create_video_configuration(self, **configuration):
        return configuration

    def configure(self, configuration):
        self.controls, self.camera_configuration = configuration["controls"], lambda: configuration

    def set_controls(self, controls):
        self.controls |= controls

    def capture_request(self, wait):
        time.sleep(0.001)
        if not self.ribbon_is_in:
            raise TimeoutError
        self.at_ns += ms(200)
        exposed = self.light * self.controls["ExposureTime"] / 10_000
        gain = max(1, 1 / exposed)
        pixels = np.full((32, 64, 3), min(255, 200 * exposed * gain), np.uint8)
        facts = {"SensorTimestamp": self.at_ns, "AnalogueGain": gain}
        return SimpleNamespace(
            make_array=lambda _: pixels, get_metadata=lambda: facts, release=lambda: None
        )

    def close(self):
        self.close_returns.wait()
        self.in_use = False

    start = cancel_all_and_flush = staticmethod(lambda: None)


@pytest.fixture
def pi_camera(monkeypatch):
    fake = FakePiCamera()
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=fake))
    yield fake
    fake.close_returns.set()


@pytest.fixture
def webcam(monkeypatch):
    webcam = SimpleNamespace(there=True, refuses=None, given=None, set_later=[])

    def capture(_device, _backend, given=()):
        webcam.given = dict(zip(given[::2], given[1::2], strict=True))
        return SimpleNamespace(
            isOpened=lambda: webcam.there and webcam.refuses not in webcam.given,
            set=lambda setting, _: webcam.set_later.append(setting),
            read=lambda: (True, np.zeros((2, 2, 3), np.uint8)),
            get=lambda _: 0,
            release=lambda: None,
        )

    monkeypatch.setattr(cv2, "VideoCapture", capture)
    return webcam


def first_frame(device="auto"):
    with closing(camera.live_frames(device, Camera())) as frames:
        return next(frames)


def test_on_a_pi_auto_blames_the_ribbon_or_the_import_and_still_takes_a_webcam(
    on_a_pi, pi_camera, webcam, monkeypatch
):
    pi_camera.listed = []
    assert first_frame().pixels.shape == (2, 2, 3)
    webcam.there = False
    with pytest.raises(RefereeError, match="check the ribbon cable"):
        first_frame()
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(RefereeError, match="picamera2 will not load"):
        first_frame()


def test_a_webcam_is_set_up_as_it_opens_unless_it_refuses(webcam):
    first_frame("0")
    assert (webcam.given[cv2.CAP_PROP_FRAME_WIDTH], webcam.set_later) == (1280, [])
    webcam.refuses = cv2.CAP_PROP_FPS
    first_frame("0")
    assert cv2.CAP_PROP_FRAME_WIDTH in webcam.set_later


def test_windows_slow_transforms_are_switched_off_before_opencv_loads():
    code = """
import os, sys, referee.cli as cli
switch = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
cli.commands = lambda **_: print(os.environ[switch], "cv2" in sys.modules)
cli.main()
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0 False\n"


def test_full_sun_shortens_the_exposure_with_a_warning_and_shade_gives_it_back(pi_camera):
    glares = []
    with closing(camera.live_frames("pi", Camera(), glares.append)) as frames:

        def settled(light):
            pi_camera.light = light
            *_, last = islice(frames, 30)
            return last.pixels.max(), pi_camera.controls["ExposureTime"], glares[-1]

        assert settled(0.25) == (200, 10_000, False)
        assert settled(30) == (200, 312, True)
        assert settled(0.25) == (200, 10_000, False)


def test_a_close_that_hangs_ends_in_a_restart_and_advice_to_switch_off(
    home, pi_camera, monkeypatch
):
    monkeypatch.setattr(supervisor, "SILENT_NS", ms(100))
    monkeypatch.setattr(supervisor, "NEVER_ENDING_NS", ms(300))
    notices, inbox = [], Inbox()

    def nudge_the_ribbon(_frame):
        pi_camera.close_returns.clear()
        pi_camera.ribbon_is_in = False
        return []

    watcher = supervisor.Supervisor(
        Sense.CAMERA, lambda: camera.live_frames("pi", Camera()), nudge_the_ribbon, inbox.send
    )
    with pytest.raises(RefereeError, match="hung for good"):
        run_live(app.new_box(home, Outputs(on_notice=notices.append)), inbox, [watcher], Event())
    assert "Switch off at the wall" in notices[-1]


def test_slow_work_on_a_frame_is_not_taken_for_a_silent_camera(pi_camera):
    seen, done = [], Event()

    def understand(frame):
        seen.append(frame)
        return [] if len(seen) < 2 or done.wait(20) else None

    watcher = supervisor.Supervisor(
        Sense.CAMERA, lambda: camera.live_frames("pi", Camera()), understand, lambda _: None
    )
    watcher.start()
    until(lambda: len(seen) == 2)
    status = watcher.check(time.monotonic_ns() + seconds(3))
    done.set()
    watcher.stop()
    assert status is None


def test_a_webcam_that_is_slow_to_open_is_given_longer_next_time(webcam, monkeypatch):
    opened, quick = Event(), cv2.VideoCapture
    monkeypatch.setattr(cv2, "VideoCapture", lambda *given: opened.wait(20) and quick(*given))
    sent = queue.Queue()
    watcher = supervisor.Supervisor(
        Sense.CAMERA, lambda: camera.live_frames("0", Camera()), lambda _: [], sent.put
    )
    watcher.start()
    assert "stopped answering" in watcher.check(time.monotonic_ns() + seconds(20)).trouble
    assert watcher.check(time.monotonic_ns() + seconds(20)) is None
    opened.set()
    assert sent.get(timeout=20).trouble is None
    watcher.stop()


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


@pytest.mark.parametrize(
    ("settings", "frame_us"),
    [(Camera(), 33_334), (Camera(fps=60), 17_858), (Camera(fps=60, exposure_ms=20), 22_000)],
)
def test_the_frame_rate_is_the_fastest_that_the_mode_and_the_exposure_allow(settings, frame_us):
    controls = camera.steady_controls(settings, {"FrameDurationLimits": ()}, 56)
    assert controls == {"FrameDurationLimits": (frame_us, frame_us)}
