"""The checks that open no device: the computer, the settings and the models."""

import logging
import os
import platform
import shutil
import sys
import tempfile
import time
from pathlib import Path

from referee.errors import RefereeError
from referee.hearing import model
from referee.home import Home, board
from referee.home.chosen_devices import ChosenDevices
from referee.home.settings import Settings, load_settings
from referee.vision.recogniser import Recogniser

SENSORS = Path("/sys/class/hwmon")
GROUPS = ("gpio", "video", "audio")
LEAST_FREE_MB = 200
log = logging.getLogger(__name__)


def chosen_devices(home: Home) -> ChosenDevices:
    return ChosenDevices.load(home.devices, log.warning)


def check_settings(home: Home) -> str:
    load_settings(home.settings)
    state = "sound" if home.settings.exists() else "absent, so the defaults hold"
    chosen = ", ".join(chosen_devices(home).made)
    return f"{home.settings} is {state}." + f" The Set-up page has chosen: {chosen}." * bool(chosen)


def check_system() -> str:
    if sys.maxsize < 2**32:
        raise RefereeError("This is a 32-bit system. Write 64-bit Raspberry Pi OS to the card.")
    return (
        f"64-bit {platform.system()} {platform.release()}, Python "
        f"{platform.python_version()}, {board.pi_model() or 'not a Raspberry Pi'}."
    )


def check_groups() -> str:
    if not board.pi_model() or os.geteuid() == 0:
        return "No group is needed here."
    import grp

    mine = {group.gr_name for group in grp.getgrall() if group.gr_gid in os.getgroups()}
    if missing := ",".join(group for group in GROUPS if group not in mine):
        raise RefereeError(
            f"You are not in {missing}. Run 'sudo usermod -aG {missing} $USER', and log in again."
        )
    return f"In {', '.join(GROUPS)}."


def check_clock() -> str:
    step_ms = 1000 * time.get_clock_info("monotonic").resolution
    if step_ms > 1:
        raise RefereeError(
            f"The clock moves in steps of {step_ms:.0f} ms, too coarse for close races. "
            "Use Linux, or Python 3.13."
        )
    return f"The monotonic clock moves in steps of {step_ms:.6f} ms."


def check_speech_model(home: Home, settings: Settings) -> str:
    model.find(settings.sound.speech_model, home.speech_model, None)
    return "Vosk loads it."


def check_card_model() -> str:
    Recogniser()
    return "The networks load."


def check_disk(home: Home) -> str:
    try:
        home.folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home.folder).close()
    except OSError as error:
        raise RefereeError(
            f"I cannot write in {home.folder} ({error.strerror}). "
            "Check its owner, or set REFEREE_HOME."
        ) from error
    if (free_mb := shutil.disk_usage(home.folder).free // 2**20) < LEAST_FREE_MB:
        raise RefereeError(
            f"Only {free_mb} MB is free. Delete old recordings in {home.recordings}."
        )
    return f"{free_mb} MB is free in {home.folder}."


def check_power() -> str:
    """The Pi's firmware reports a sagging supply through a sensor called rpi_volt."""
    for alarm in SENSORS.glob("*/in0_lcrit_alarm"):
        if (alarm.parent / "name").read_text().strip() == "rpi_volt":
            if alarm.read_text().strip() != "0":
                raise RefereeError(
                    "The supply voltage is too low. "
                    "Use the official power supply and its own cable."
                )
            return "No under-voltage."
    return "There is no voltage sensor here."
