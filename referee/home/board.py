"""Whether this computer is a Raspberry Pi, and so whether its date can be believed."""

from pathlib import Path

MODEL = Path("/proc/device-tree/model")
CLOCK_WAS_SET = Path("/run/systemd/timesync/synchronized")
"""systemd-timesyncd makes this file once the network has given it the time."""


def pi_model() -> str | None:
    try:
        model = MODEL.read_text(errors="replace").rstrip("\0")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None


def knows_the_date() -> bool:
    """A Pi has no clock battery. With no network, it carries on from when it was switched off."""
    return pi_model() is None or CLOCK_WAS_SET.exists()
