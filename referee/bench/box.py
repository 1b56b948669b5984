"""What the whole box costs: its share of a core, its memory and its time to start."""

import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from referee.bench import Figures, resident_mb
from referee.bench.games import simulated_world, start_game
from referee.bench.rig import running_box
from referee.bench.vision import FULL_SIZE_PX
from referee.core.setup import Setup
from referee.core.units import seconds
from referee.core.words import SEAT_COLOURS
from referee.home import Home
from referee.runtime.phases.phase import Start
from referee.runtime.ports import Outputs
from referee.sim.world import World


def _start_up_s() -> float:
    """From launching ``referee play`` to its page answering, with both models loaded."""
    with tempfile.TemporaryDirectory() as folder:
        speech = os.environ.get("REFEREE_SPEECH_MODEL") or str(Home.find().speech_model)
        started_s, environment = (
            time.monotonic(),
            os.environ | {"REFEREE_HOME": folder, "REFEREE_SPEECH_MODEL": speech},
        )
        command = [sys.executable, "-m", "referee", "play", "--port", "0"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as box:
            address = next(line.split()[-1] for line in box.stderr or () if "http://" in line)
            urllib.request.urlopen(f"{address}api/choices").close()  # noqa: S310
            took_s = time.monotonic() - started_s
            box.terminate()
    return round(took_s, 2)


def measure(length_s: int) -> Figures:
    """Eight-player Irish Snap at 2304x1296 with four channels.

    The memory includes the simulator's.
    """
    with simulated_world(World, 0, FULL_SIZE_PX, channels=4) as world:
        start_game(world, "irish", "ending play-to-end")
        world.referee_cpu_s = 0
        world.play(seconds(length_s))
        memory_mb = resident_mb()
    with tempfile.TemporaryDirectory() as folder, running_box(Home(Path(folder)), Outputs()) as rig:
        rig.order(lambda box: box.go(Start(Setup("irish", SEAT_COLOURS))))
        started_s = time.process_time()
        time.sleep(3)
        loop_share = (time.process_time() - started_s) / 3
    share = round(world.referee_cpu_s / length_s + loop_share, 3)
    return {"share_of_a_core": share, "memory_mb": memory_mb, "start_to_ready_s": _start_up_s()}
