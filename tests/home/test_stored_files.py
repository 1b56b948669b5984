import os
import shutil

import pytest

from referee.errors import RefereeError
from referee.home.remembered import Calibration, Memory
from referee.home.settings import Settings, load_settings
from tests.conftest import PROJECT

FROZEN = PROJECT / "tests/frozen"
CLEAN = (FROZEN / "settings-1.toml").read_text()


def test_version_1_settings_open_whole():
    settings = load_settings(FROZEN / "settings-1.toml")
    assert settings.model_dump(exclude_unset=True) == {
        "version": 1,
        "rules": ("jokers 2", "grace 400"),
        "storage_mb": 200,
        "camera": {"device": "pi", "height_m": 0.95, "exposure_ms": 8.33},
        "sound": {
            "microphone": "Mikrofon für USB",
            "channels": (2, 3, 4, 5),
            "speaker": "off",
            "volume": 0.5,
            "speech_model": "models/vosk",
        },
        "web": {"listen": "lan", "port": 8080},
        "buttons": {"red": 7},
        "lamps": {"pink": "off"},
    }
    assert (settings.button_pins["red"], "pink" in settings.lamp_pins) == (7, False)


def test_version_1_memory_and_calibration_open_whole(tmp_path):
    for kind, name in ((Memory, "table-1.json"), (Calibration, "calibration-1.json")):
        kind.load(shutil.copy(FROZEN / name, tmp_path / name), pytest.fail).save(
            tmp_path / "again.json"
        )
        assert (tmp_path / "again.json").read_text() == (FROZEN / name).read_text()


def test_the_settings_that_the_installer_leaves_are_the_defaults():
    assert load_settings(PROJECT / "systemd/settings.toml") == Settings()


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(" = ", "\t=\t").encode(),
        CLEAN.replace("0.95", "0,95").replace("8.33", "8,33").encode(),
        CLEAN.replace('= "', "= “").replace('"\n', "”\n").encode(),
        CLEAN.replace("[camera]", "[Camera]")
        .replace("height_m", "Height_M")
        .replace('"lan"', "LAN")
        .encode(),
        CLEAN.replace('["jokers 2", "grace 400"]', "jokers 2, grace 400").encode(),
    ],
    ids=["BOM", "UTF-16", "ANSI", "tabs", "decimal commas", "curly quotes", "case", "a bare list"],
)
def test_settings_as_people_type_them(typed, tmp_path):
    (tmp_path / "settings.toml").write_bytes(typed)
    assert load_settings(tmp_path / "settings.toml") == load_settings(FROZEN / "settings-1.toml")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("height_m", "hieght_m", "line 7: 'hieght_m' is not a setting. Did you mean 'height_m'"),
        ("[sound]", "[sounds]", "line 10: 'sounds' is not a setting. Did you mean 'sound'"),
        ("8080", "8,080", "line 19: '8,080' does not fit web.port"),
        ("red = 7", "red = 5", "line 22: GPIO5 is used twice"),
        ("red = 7", "rde = 7", "line 22: 'rde' is not one of the buttons"),
        ("grace", "grase", "line 2: 'grase' is not a setting. Did you mean 'grace'"),
        ("version = 1", "version = 2", "line 1: These settings are for a newer referee"),
        ("[web]", "[web", "line 17: "),
    ],
)
def test_a_bad_setting_names_its_line_and_the_mend(right, wrong, message, tmp_path):
    (tmp_path / "settings.toml").write_text(CLEAN.replace(right, wrong))
    with pytest.raises(RefereeError, match=message):
        load_settings(tmp_path / "settings.toml")


def test_a_section_given_a_value_is_called_a_section(tmp_path):
    (tmp_path / "settings.toml").write_text("camera = 3")
    with pytest.raises(RefereeError, match=r"'camera' is a section. Write \[camera\]"):
        load_settings(tmp_path / "settings.toml")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "settings.toml").open("wb") as file:
        file.truncate(2**32)
    with pytest.raises(RefereeError, match="over 16 MB"):
        load_settings(tmp_path / "settings.toml")


def test_a_failed_save_leaves_the_old_file(home, monkeypatch):
    Memory(starter="red").save(home.memory)
    monkeypatch.setattr(os, "fsync", lambda _: open("/"))  # noqa: SIM115, PTH123
    with pytest.raises(IsADirectoryError):
        Memory(starter="blue").save(home.memory)
    assert Memory.load(home.memory, pytest.fail).starter == "red"
    assert list(home.folder.iterdir()) == [home.memory]


def test_an_unreadable_memory_is_kept_aside(home):
    home.folder.mkdir()
    home.memory.write_text('{"last": {"game": "poker"}}')
    warnings = []
    assert Memory.load(home.memory, warnings.append) == Memory()
    assert "table.unreadable-1" in warnings[0]
    assert "poker" in (home.folder / "table.unreadable-1").read_text()
