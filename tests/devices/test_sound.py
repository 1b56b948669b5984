"""Real sounddevice and PortAudio, on ALSA's and PulseAudio's virtual devices."""

import ctypes.util
import json
import os
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest
import soundfile

from referee.core.units import ms, seconds
from referee.devices.microphone import Captured, SampleClock
from tests.conftest import lacking, program

WALL_AHEAD_NS = seconds(1.7e9)


def run(code, folder, **environment):
    """PortAudio reads its devices once, at import, so each test has a process of its own."""
    if not ctypes.util.find_library("portaudio"):
        lacking("the Debian package libportaudio2")
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"HOME": str(folder), **environment},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("stamps", ["monotonic", "wall clock", "none"])
def test_a_fast_crystal_and_late_callbacks_do_not_move_the_times(stamps):
    clock, rng, errors_ns = SampleClock(48_000), Random(0), []
    for block in range(3000):
        true_ns = seconds(50) + round(block * ms(20) * (1 - 1e-4))
        adc_s = {"monotonic": true_ns, "wall clock": true_ns + WALL_AHEAD_NS, "none": 0}[
            stamps
        ] / 1e9
        captured = Captured(
            np.zeros((960, 1)), adc_s, true_ns + ms(20 + 50 * rng.random() ** 3), False
        )
        errors_ns.append(abs(clock.time_ns(captured, WALL_AHEAD_NS)[0] - true_ns))
    assert max(errors_ns[100:]) < ms(3)


def test_after_an_overflow_the_count_starts_again_from_the_stamp():
    clock, block = SampleClock(48_000), np.zeros((960, 1))
    clock.time_ns(Captured(block, 50, seconds(50.03), False), WALL_AHEAD_NS)
    assert clock.time_ns(Captured(block, 50.05, seconds(50.08), True), WALL_AHEAD_NS) == (
        seconds(50.05),
        True,
    )


def test_a_microphone_is_chosen_by_name_and_resampled_from_its_own_rate(tmp_path):
    tones = np.sin(np.arange(10**6)[:, None] * 2 * np.pi / np.array([50, 25, 20, 10])) / 2
    tones.astype(np.float32).tofile(tmp_path / "in.raw")
    (tmp_path / ".asoundrc").write_text(
        "pcm.wavmic "
        f'{{ type file; slave.pcm null; file "/dev/null"; infile "{tmp_path}/in.raw"; format raw }}'
    )
    code = """
import itertools, json, numpy as np
from referee.devices import microphone, portaudio
from referee.errors import RefereeError
blocks = microphone.live_blocks("WAVM", [2, 4])
sound = np.concatenate([block.samples for block in itertools.islice(blocks, 30)])[:8000]
blocks.close()
try:
    next(microphone.live_blocks("studio"))
except RefereeError as error:
    pitches_hz = (abs(np.fft.rfft(sound, axis=0)).argmax(axis=0) * 2).tolist()
    with portaudio.stream("wavmic", "input", lambda _: 4) as opened:
        print(json.dumps([pitches_hz, opened.rate_hz, str(error)]))
"""
    pitches_hz, rate_hz, message = run(code, tmp_path)
    assert pitches_hz == pytest.approx([rate_hz / 25, rate_hz / 10], abs=3)
    assert "called 'studio'. Choose from: " in message


def test_the_speaker_plays_its_clips_and_knows_when(tmp_path):
    (tmp_path / ".asoundrc").write_text(
        f'pcm.wavout {{ type file; slave.pcm null; file "{tmp_path}/out.raw"; format raw }}'
    )
    code = """
import json, time
from referee.devices.speaker import Loudspeaker
speaker, before_ns = Loudspeaker("wavout", 1, lambda why: why and print(why)), time.monotonic_ns()
speaker.say(["Blue picks up."], at_once=True)
speaker.finish(20)
print(json.dumps([speaker.was_speaking(before_ns), speaker.was_speaking(time.monotonic_ns() - 10**6)]))
"""
    assert run(code, tmp_path) == [False, True]
    assert abs(np.fromfile(tmp_path / "out.raw", np.float32)).max() > 0.3


def test_four_paced_channels_keep_their_delays_and_land_on_the_monotonic_clock(tmp_path):
    """PulseAudio's plugin stamps by the wall clock."""
    program("pulseaudio")
    program("paplay", "pulseaudio-utils")
    sound, channel_map = np.zeros((48_000, 4)), "front-left,front-right,rear-left,rear-right"
    sound[24_000 + 480 * np.arange(4), np.arange(4)] = 0.9
    soundfile.write(tmp_path / "clicks.wav", sound, 48_000)
    (tmp_path / ".asoundrc").write_text("pcm.pamic { type pulse; device t.monitor }")
    pulse = {
        "XDG_RUNTIME_DIR": str(tmp_path),
        "PULSE_SERVER": f"unix:{tmp_path}/p",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    }
    command = [
        "pulseaudio",
        "-n",
        "--daemonize=no",
        "--exit-idle-time=-1",
        "--disable-shm",
        "--use-pid-file=no",
    ]
    command += ["-L", f"module-native-protocol-unix socket={tmp_path}/p auth-anonymous=1"]
    command += [
        "-L",
        "module-null-sink sink_name=t channels=4 rate=48000 format=s16le "
        f"channel_map={channel_map} norewinds=1",
    ]
    code = f"""
import json, subprocess, time, numpy as np
from referee.devices import microphone
blocks, heard = microphone.live_blocks("pamic", [1, 2, 3, 4]), []
next(blocks)
player = subprocess.Popen(["paplay", "-d", "t", "--channel-map={channel_map}", "{tmp_path}/clicks.wav"])
while sum(block.level_db > -30 for block in heard[:-10]) == 0:
    heard.append(next(blocks))
late_s = (time.monotonic_ns() - heard[-1].end_ns) / 1e9
blocks.close()
clicks = abs(np.concatenate([block.samples for block in heard])).argmax(axis=0)
print(json.dumps([np.diff(clicks).tolist(), late_s]))
"""
    with subprocess.Popen(
        command, env=os.environ | pulse | {"HOME": str(tmp_path)}, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while not (tmp_path / "p").exists() and server.poll() is None:
                time.sleep(0.05)
            gaps, late_s = run(code, tmp_path, **pulse)
        finally:
            server.terminate()
    assert gaps == pytest.approx([160] * 3, abs=1)
    assert abs(late_s) < 60  # Not the decades by which the wall clock is ahead.
