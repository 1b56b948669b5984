"""Tries the camera, the microphone and the speaker."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from referee.announce.clips import spoken
from referee.checkup.findings import lateness_of
from referee.core.units import NS_PER_S
from referee.devices import camera, loudness, microphone, portaudio, speaker
from referee.errors import RefereeError
from referee.home.settings import Settings
from referee.vision import mat
from referee.vision.layout import Layout
from referee.wording.phrases import Say

SLOWEST_FPS = 20
QUIET_BLOCKS = 25
SWITCHED_OFF = "Switched off, in the settings or on the Set-up page."


def check_camera(settings: Settings) -> str:
    if settings.camera.device == "off":
        return SWITCHED_OFF
    glares = [False]
    with closing(
        camera.live_frames(settings.camera.device, settings.camera, glares.append)
    ) as frames:
        first = next(islice(frames, 10, None))
        last = next(islice(frames, 19, None))
        lateness = lateness_of(last.at_ns)
    fps, size_px = 20 * NS_PER_S / (last.at_ns - first.at_ns), last.size_px
    to_frame = mat.find_mat(last.pixels)
    layout = Layout(size_px, {}) if to_frame is None else Layout.of_mat(to_frame, size_px)
    if faults := layout.faults(last.pixels):
        raise RefereeError(faults[0].value)
    if unseen := layout.out_of_view(layout.places):
        raise RefereeError(
            f"The camera misses {', '.join(unseen)}. Move the mat, or raise the camera."
        )
    if glares[-1]:
        raise RefereeError(camera.GLARE)
    if fps < SLOWEST_FPS:
        raise RefereeError(
            f"Only {fps:.0f} frames a second are arriving. Add light, or use another USB port."
        )
    return (
        f"{size_px[0]}x{size_px[1]} at {fps:.0f} frames a second, {lateness}, "
        f"{'mat found' if layout.on_mat else 'no mat in view'}."
    )


def check_microphone(settings: Settings) -> str:
    if settings.sound.microphone == "off":
        return SWITCHED_OFF
    with closing(
        microphone.live_blocks(settings.sound.microphone, settings.sound.channels)
    ) as stream:
        blocks = list(islice(stream, 40))
        lateness = lateness_of(blocks[-1].end_ns)
    if (level_db := max(block.level_db for block in blocks)) < -90:
        raise RefereeError("The microphone gives only silence. Unmute it with 'alsamixer'.")
    return f"{blocks[0].samples.shape[1]} channels, peak {level_db:.0f} dB, {lateness}."


def _say_play_on(opened: portaudio.Opened) -> tuple[int, int]:
    """Gives the times between which it was said."""
    speaker.write_silence(opened, speaker.WAKING_S)
    from_ns = time.monotonic_ns()
    speaker.write(opened, spoken([Say.PLAY_ON], opened.rate_hz))
    opened.stream.stop()
    return from_ns, time.monotonic_ns()


def check_speaker(settings: Settings, *, can_hear: bool) -> str:
    sound = settings.sound
    if sound.speaker == "off":
        return SWITCHED_OFF
    if not can_hear:
        with speaker.open_speaker(sound.speaker) as opened:
            _say_play_on(opened)
        return f"'{opened.name}' was sent the words \"Play on\". Did you hear them?"
    with (
        closing(microphone.live_blocks(sound.microphone, sound.channels)) as hearing,
        speaker.open_speaker(sound.speaker) as opened,
        ThreadPoolExecutor(1) as voice,
    ):
        blocks = list(islice(hearing, QUIET_BLOCKS))
        saying = voice.submit(_say_play_on, opened)
        while not saying.done():
            blocks.append(next(hearing))
        blocks += islice(hearing, QUIET_BLOCKS)
    if not loudness.rose(blocks, *saying.result()):
        raise RefereeError(
            f"I said \"Play on\" through '{opened.name}', and did not hear it. Turn it up, or choose "
            "another speaker on the Set-up page. If you heard it, all is well: a speakerphone "
            "hides its own voice."
        )
    return f"'{opened.name}' said \"Play on\", and the microphone heard it."
