import sys
import time

import pytest

from referee.devices import microphone, portaudio, speaker
from referee.home import board
from tests.devices.fake_sound import Room


def until(happened, patience_s=20):
    give_up_s = time.monotonic() + patience_s
    while not happened():
        assert time.monotonic() < give_up_s, "It never happened."
        time.sleep(0.01)


@pytest.fixture
def room(tmp_path, monkeypatch):
    room = Room(tmp_path / "cards")
    monkeypatch.setitem(sys.modules, "sounddevice", room)
    monkeypatch.setattr(portaudio, "CARDS", tmp_path / "cards")
    monkeypatch.setattr(portaudio, "_library", portaudio._Library())
    monkeypatch.setattr(portaudio, "SETTLING_S", 0)
    monkeypatch.setattr(microphone, "BLOCKS_BETWEEN_LOOKS", 3)
    monkeypatch.setattr(microphone, "SILENT_S", 10)
    monkeypatch.setattr(speaker, "LOOK_EVERY_S", 0.06)
    monkeypatch.setattr(speaker, "WAKING_S", 0.05)
    return room


@pytest.fixture
def on_a_pi(tmp_path, monkeypatch):
    (tmp_path / "model").write_text("Raspberry Pi 4 Model B Rev 1.4\0")
    monkeypatch.setattr(board, "MODEL", tmp_path / "model")
    monkeypatch.setattr(board, "CLOCK_WAS_SET", tmp_path / "synchronized")
