"""``referee play`` as the box runs it, with nobody at a terminal."""

import io
import json
import os
import socket
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import httpx
import pytest

from referee import app, checkup
from referee.cli.play import play
from referee.core.setup import Setup
from referee.devices import speaker, system
from referee.errors import RefereeError
from referee.home import board
from referee.home.chosen_devices import ChosenDevices, let_phones_in
from referee.home.settings import Settings, Sound, Web
from referee.journal import records
from referee.runtime import storage
from referee.runtime.box import LoopTask
from referee.runtime.phases.phase import Start
from referee.runtime.ports import Outputs
from referee.web.access import Doorkeeper
from referee.wording.phrases import Say
from tests.devices.conftest import until
from tests.devices.fake_sound import Card

FROZEN = Path(__file__).parent.parent / "frozen"
TWO_SEATS = Setup("irish", ("red", "blue"), watched=True)


@contextmanager
def powered_on(home, sources=None):
    notices = []
    box = app.new_box(home, Outputs(on_notice=notices.append), must_start=True)
    evening = app.Evening(box, sources or app.Sources("off", "off", "keys"))
    thread = Thread(target=evening.play, args=(None,), kwargs={"port": 0})
    thread.start()
    try:
        until(lambda: box.phase.name == "lobby")
        address = next(line.split()[-1] for line in notices if "table display" in line)
        with httpx.Client(base_url=f"{address}api", trust_env=False, timeout=20) as page:
            yield evening, page
    finally:
        evening.stop.set()
        thread.join()


def test_bad_settings_are_spoken_shown_and_logged_and_the_box_starts(home, room, monkeypatch):
    home.folder.mkdir()
    home.settings.write_text("[sound]\nvolume = loud\n")
    room.plug_in(Card("USB speaker", 0, 2))
    said, real = [], speaker.spoken
    monkeypatch.setattr(
        speaker, "spoken", lambda words, hz: said.extend(words) or real(words, hz)[:9]
    )
    with powered_on(home) as (evening, page):
        until(lambda: Say.JOIN in said)
        warnings = page.get("state").json()["warnings"]
        report = ZipFile(io.BytesIO(page.get("report.zip").content))
    assert (said[0], evening.box.storage.settings) == (Say.BAD_SETTINGS, Settings())
    for text in (warnings[0], report.read("log.txt").decode(), report.read("doctor.txt").decode()):
        assert "line 2: 'loud' does not fit sound.volume" in text
    assert not next(checkup.checkup(home, None)).ok


def test_bad_settings_still_stop_a_recording_from_being_judged(home, tmp_path):
    home.folder.mkdir()
    home.settings.write_text("rules = 7")
    (tmp_path / "presses.txt").write_text("game irish\nplayers red blue\n1 press red")
    with pytest.raises(RefereeError, match=r"settings\.toml, line 1"):
        play(camera="off", buttons=str(tmp_path / "presses.txt"))


def test_devices_and_phones_are_chosen_on_the_page_and_the_box_starts_again(
    home, room, tmp_path, monkeypatch
):
    room.plug_in(Card("Array: USB Audio", 6, 2), Card("Soundbar: USB Audio", 0, 2))
    restarts = []
    monkeypatch.setattr(os, "execv", lambda *command: restarts.append(command))
    monkeypatch.setattr(speaker, "spoken", lambda *_, real=speaker.spoken: real(*_)[:9])
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    wanted = {"speaker": "Array: USB Audio", "camera": "off", "phones": True}
    with powered_on(home) as (evening, page):
        assert int((tmp_path / "port").read_text()) == page.base_url.port
        offers = page.get("devices").json()["offers"]
        assert list(offers["microphone"]) == ["auto", "off", "Array: USB Audio"]
        assert "no camera called" in page.post("devices", json={"camera": "/etc/passwd"}).text
        evening.inbox.send(LoopTask(lambda box: box.go(Start(TWO_SEATS))))
        assert "during a game" in page.post("devices", json=wanted).text
        evening.inbox.send(LoopTask(lambda box: box.phases.close()))
        assert page.post("devices", json=wanted).is_success
        until(lambda: restarts)
    now = app.new_box(home, Outputs()).storage.settings
    assert (now.sound.speaker, now.camera.device, now.web.listen) == (
        wanted["speaker"],
        "off",
        "lan",
    )
    assert not home.settings.exists()


def test_the_frozen_choices_still_load_and_take_the_place_of_the_settings():
    chosen = ChosenDevices.model_validate_json((FROZEN / "devices-1.json").read_text())
    now = chosen.over(
        Settings(sound=Sound(microphone="respeaker", channels=(2, 3), speaker="hdmi"))
    )
    assert (now.camera.device, now.web.listen) == ("pi", "lan")
    assert now.sound == Sound(microphone="Desk Microphone: USB Audio", speaker="hdmi")
    assert chosen.over(Settings(web=Web(listen="off"))).web.listen == "off"


def test_the_installer_lets_phones_in_and_keeps_the_other_choices(home):
    ChosenDevices(camera="off", phones=False).save(home.devices)
    let_phones_in()
    assert ChosenDevices.load(home.devices, print) == ChosenDevices(camera="off", phones=True)
    assert '"phones": true' in home.devices.read_text(), "The installer edits this text."


def test_phones_are_given_the_hotspots_own_address_and_it_is_accepted(
    on_a_pi, tmp_path, monkeypatch
):
    (tmp_path / "hostname").write_text("#!/bin/sh\necho 'fe80::1 10.42.0.1 '")
    (tmp_path / "hostname").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert system.for_any_phone("http://snap.local:8052/") == "http://10.42.0.1:8052/"
    assert Doorkeeper(None, lan=True)._is_our_name("10.42.0.1:8052")


@pytest.mark.parametrize(("clock_was_set", "games_tonight"), [(False, 2), (True, 3)])
def test_a_pi_with_no_network_does_not_merge_two_evenings(
    home, on_a_pi, tmp_path, monkeypatch, clock_was_set, games_tonight
):
    """By the Pi's own date, all three games start within a second."""
    monkeypatch.setattr(storage, "BOOT_ID", tmp_path / "boot_id")
    if clock_was_set:
        board.CLOCK_WAS_SET.touch()
    for boot in ("last week", "tonight", "tonight"):
        storage.BOOT_ID.write_text(boot)
        game = app.new_box(home, Outputs()).storage.new_game(TWO_SEATS)
        game.writer.finish()
        won = {"outcome": "game-over", "reason": "", "at_ns": 1, "cards": {}, "middle": 0}
        with game.writer.path.open("a") as journal:
            print(json.dumps(won | {"winners": ["red"]}), file=journal)
    assert records.evening(home.games)[0].wins == games_tonight


def test_the_watchdog_says_ready_and_a_long_press_leaves_its_request(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "n"))
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "n"))
        system.Watchdog().feed()
        assert systemd.recv(100) == b"READY=1\nWATCHDOG=1"
    system.ask_to_power_off()
    assert (tmp_path / "shutdown").exists()


def test_a_laptop_is_told_of_its_missing_camera_and_not_sent_for_a_pi(home, room, monkeypatch):
    home.folder.mkdir()
    home.settings.write_text("[camera]\ndevice = 57\nfps = 30")
    monkeypatch.setattr(board, "pi_model", lambda: None)
    with powered_on(home, app.Sources(microphone="off")) as (_, page):
        until(lambda: "I have no camera" in str(page.get("state").json()["warnings"]))
        said = page.get("state").text + home.log.read_text()
    assert "I cannot open camera 57" in said
    assert "Keys on the page are the buttons" in said
    assert "Raspberry Pi" not in said
