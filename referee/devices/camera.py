"""Frames with their capture times: from a Pi camera, a USB camera or a video file."""

import math
import os
import sys
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2

from referee.core.units import FRAME_NS, NS_PER_S, ms, seconds
from referee.devices.exposure import Exposure
from referee.errors import RefereeError
from referee.files import read_text
from referee.home import board
from referee.home.settings import Camera
from referee.vision.framing import as_image
from referee.vision.layout import Frame

Frames = Generator[Frame, None, None]
USUAL_FPS, FAST_FPS = 30, 60
WIDEST_PX = 2304
USB_SIZE_PX = (1280, 720)
WAIT_S = 1.0
NO_PI_CAMERA = "I cannot find a Pi camera. Switch off, and check the ribbon cable at both ends."
GLARE = (
    "The table is in very strong light, so I may miss cards. Draw a curtain, or move into shade."
)
USB_CAMERAS = Path("/dev/v4l/by-id")
OnGlare = Callable[[bool], None]
"""Told when the light becomes too strong for the usual exposure, and when it no longer is."""


class _NotThereError(RefereeError):
    """A USB camera did not open at all."""


def _picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:
        raise RefereeError(
            f"picamera2 will not load ({error}). On a Pi, run the installer again."
        ) from error
    return Picamera2


def full_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The largest mode that sees the whole sensor at 30 frames a second.

    The small modes are crops.
    """
    quick = [mode for mode in modes if mode.get("fps", 30) >= 29.5] or modes

    def view(mode: dict[str, Any]) -> int:
        *_, width, height = mode.get("crop_limits", mode["size"])
        return int(width * height)

    widest = [mode for mode in quick if view(mode) >= 0.95 * max(map(view, quick))]
    return min(widest, key=lambda mode: abs(mode["size"][0] - WIDEST_PX))


def most_fps(settings: Camera) -> int:
    return USUAL_FPS if settings.fps == "auto" else settings.fps


def steady_controls(settings: Camera, available: dict[str, Any], mode_fps: float) -> dict[str, Any]:
    """A fixed focus and a short exposure. The gain is left to follow the light."""
    # A frame cannot be shorter than its exposure, and it is the exposure that hides a lamp's flicker.
    frame_us = math.ceil(max(1e6 / min(most_fps(settings), mode_fps), 1100 * settings.exposure_ms))
    wanted = {
        "FrameDurationLimits": (frame_us, frame_us),
        "ExposureTime": round(settings.exposure_ms * 1000),
        "AfMode": 0,
        "LensPosition": 1 / settings.height_m,
    }
    return {name: value for name, value in wanted.items() if name in available}


def _as_bgr(pixels: Any, layout: str, size_px: tuple[int, int]) -> Any:
    """picamera2's RGB888 is already B, G, R in memory. A camera may still hand back its own format."""
    if layout == "RGB888":
        return pixels
    if layout in ("NV12", "YUV420"):
        return cv2.cvtColor(
            pixels, cv2.COLOR_YUV2BGR_NV12 if layout == "NV12" else cv2.COLOR_YUV2BGR_I420
        )[:, : size_px[0]]
    raise RefereeError(
        f"This camera gives {layout} pictures. For a USB camera, set camera.device to its number."
    )


def _ribbon_camera() -> int:
    for found in _picamera2().global_camera_info():
        if "usb" not in found["Id"]:
            return int(found["Num"])
    raise RefereeError(NO_PI_CAMERA)


def pi_frames(settings: Camera, on_glare: OnGlare) -> Frames:
    number = _ribbon_camera()
    try:
        camera = _picamera2()(number)
    except RuntimeError as error:
        raise RefereeError(
            "The Pi camera is in use. Stop the other program, or the snap-referee service."
        ) from error
    try:
        mode = full_view_mode(camera.sensor_modes)
        # The image processor shrinks each picture for nothing, and the copy of it then costs less.
        scale = min(1, settings.width_px / mode["size"][0])
        size_px = tuple(round(side * scale / 2) * 2 for side in mode["size"])
        camera.configure(
            camera.create_video_configuration(
                main={"size": size_px, "format": "RGB888"},
                raw=None,
                sensor={"output_size": mode["size"]}
                | ({"bit_depth": mode["bit_depth"]} if "bit_depth" in mode else {}),
                controls=steady_controls(
                    settings, camera.camera_controls, mode.get("fps", USUAL_FPS)
                ),
                buffer_count=4,
            )
        )
        camera.start()
        stream, offset_ns = camera.camera_configuration()["main"], None
        lowest_gain, *_ = camera.camera_controls.get("AnalogueGain", (1,))
        exposure = Exposure(round(settings.exposure_ms * 1000), lowest_gain)
        on_glare(False)
        while True:
            request = camera.capture_request(wait=WAIT_S if offset_ns is not None else 5 * WAIT_S)
            try:
                pixels, facts = request.make_array("main"), request.get_metadata()
            finally:
                request.release()
            if offset_ns is None:
                behind_ns = time.monotonic_ns() - facts["SensorTimestamp"]
                offset_ns = behind_ns if abs(behind_ns) >= NS_PER_S else 0
            # The stamp marks the end of the first row's exposure.
            at_ns = facts["SensorTimestamp"] + offset_ns - facts.get("ExposureTime", 0) * 500
            pixels = _as_bgr(pixels, stream["format"], stream["size"])
            if "AnalogueGain" in facts and exposure.follow(pixels, facts["AnalogueGain"], at_ns):
                camera.set_controls({"ExposureTime": exposure.length_us})
                on_glare(exposure.is_shortened)
            yield Frame(at_ns, pixels)
    except TimeoutError:
        camera.cancel_all_and_flush()
        raise RefereeError(
            "The Pi camera has stopped sending pictures. Check its ribbon cable."
        ) from None
    finally:
        camera.close()


def _quieten_opencv() -> None:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    with suppress(AttributeError):
        cv2.utils.logging.setLogLevel(0)  # type: ignore[attr-defined,unused-ignore]


def _open_usb(device: int | str, fps: int) -> cv2.VideoCapture:
    _quieten_opencv()
    wanted = {
        cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
        cv2.CAP_PROP_FRAME_WIDTH: USB_SIZE_PX[0],
        cv2.CAP_PROP_FRAME_HEIGHT: USB_SIZE_PX[1],
        cv2.CAP_PROP_FPS: fps,  # The driver takes the nearest rate that it has.
    }
    backend = cv2.CAP_V4L2 if str(device).startswith("/dev/") else cv2.CAP_ANY
    # Windows restarts the camera for each setting that is made after opening, at 4 s a time.
    capture = cv2.VideoCapture(device, backend, [n for pair in wanted.items() for n in pair])
    if not capture.isOpened():  # The constructor gives up if the camera refuses any one of them.
        capture = cv2.VideoCapture(device, backend)
        for setting, value in wanted.items():
            capture.set(setting, value)
    return capture


def usb_frames(device: int | str, fps: int = USUAL_FPS) -> Frames:
    capture = _open_usb(device, fps)
    try:
        if not capture.isOpened():
            raise _NotThereError(
                f"I cannot open camera {device}. Plug one in, choose another on the Set-up page, "
                "or play without one: 'referee play --camera off'."
            )
        while (taken := capture.read())[0]:
            # Video4Linux gives the driver's monotonic stamp here. Other systems give something
            # else.
            now_ns, stamp_ns = time.monotonic_ns(), ms(capture.get(cv2.CAP_PROP_POS_MSEC))
            yield Frame(
                stamp_ns if 0 <= now_ns - stamp_ns < NS_PER_S else now_ns - FRAME_NS,
                as_image(taken[1]),
            )
        raise RefereeError(f"Camera {device} has stopped sending pictures. Check its cable.")
    finally:
        capture.release()


def live_frames(device: str, settings: Camera, on_glare: OnGlare = lambda _: None) -> Frames:
    """``auto`` is a Pi camera if there is one, and otherwise the first USB camera."""
    if device not in ("auto", "pi"):
        yield from usb_frames(int(device) if device.isdecimal() else device, most_fps(settings))
        return
    try:
        _ribbon_camera()
    except RefereeError as no_pi_camera:
        if device == "pi":
            raise
        try:
            yield from usb_frames(0, most_fps(settings))
        except _NotThereError:
            if board.pi_model():
                raise RefereeError(f"{no_pi_camera} There is no USB camera either.") from None
            raise
    else:
        yield from pi_frames(settings, on_glare)


def cameras() -> dict[str, str]:
    """Each one that might be chosen, with what to call it. None is opened to find out."""
    ribbon = {"pi": "The Pi's own camera"} if board.pi_model() else {}
    if sys.platform != "linux":
        return {str(number): f"Camera {number + 1}" for number in range(3)}
    return ribbon | {
        str(link): link.name.removeprefix("usb-").removesuffix("-video-index0").replace("_", " ")
        for link in sorted(USB_CAMERAS.glob("*-video-index0"))
    }


def video_frames(path: Path) -> Frames:
    """Timed from zero, by the ``.times`` file beside it if there is one."""
    if not path.is_file():
        raise RefereeError(
            f"{path}: there is no such video. Give a file, a camera's number, 'pi' or 'off'."
        )
    stamps = path.with_suffix(".times")
    try:
        times_ns = iter(
            [seconds(float(word)) for word in read_text(stamps).split()] if stamps.exists() else []
        )
    except (ValueError, OverflowError):
        raise RefereeError(
            f"{stamps}: this should hold one time a line. Mend or delete it."
        ) from None
    _quieten_opencv()
    capture = cv2.VideoCapture(str(path))
    try:
        read, pixels = capture.read()
        if not read:
            raise RefereeError(
                f"{path}: this is not a video that I can read. Save it as MP4 or AVI."
            )
        while read:
            yield Frame(next(times_ns, ms(capture.get(cv2.CAP_PROP_POS_MSEC))), as_image(pixels))
            read, pixels = capture.read()
    finally:
        capture.release()
