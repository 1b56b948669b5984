import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from referee.checkup import Finding
from referee.cli import commands
from referee.devices.system import only_copy
from referee.errors import RefereeError
from referee.journal.replay import open_journal, rejudge, ruling_of
from referee.report import Consent, write_report

JOURNAL = (Path(__file__).parent.parent / "frozen/journal-2.jsonl").read_bytes()


@pytest.fixture
def played(home):
    home.games.picture(1, 5).parent.mkdir(parents=True)
    home.games.picture(1, 5).write_bytes(b"a card")
    home.games.journal(1).write_bytes(JOURNAL + b'{"outcome":"snap","reason":"Sample A')
    home.memory.write_text(json.dumps({"names": {"pink": "Sample (Z)"}}))
    home.log.write_text("SAMPLE A's button is stuck, and so is Sample (Z)'s.\n")
    return home


def files_of(home, consent):
    write_report(file := io.BytesIO(), home, [Finding("camera", False, "No cable.")], consent)
    return {name: ZipFile(file).read(name) for name in ZipFile(file).namelist()}


def test_a_report_has_no_names_or_pictures_and_its_game_still_replays(played, tmp_path):
    files = files_of(played, Consent())
    assert set(files) == {"versions.txt", "doctor.txt", "log.txt", "last-game.jsonl"}
    assert b"Sample A" in JOURNAL
    assert b"sample " not in b"".join(files.values()).lower()
    assert files["log.txt"] == b"someone's button is stuck, and so is someone's.\n"
    assert files["doctor.txt"].split() == b"FAIL camera No cable.".split()
    (tmp_path / "sent.jsonl").write_bytes(files["last-game.jsonl"])
    sent, kept = open_journal(tmp_path / "sent.jsonl"), open_journal(played.games.journal(1))
    assert [*map(ruling_of, rejudge(sent)[1])] == [*map(ruling_of, rejudge(kept)[1])] != []


def test_names_pictures_and_a_recording_go_in_when_asked_for(played, tmp_path):
    (tmp_path / "game-1").mkdir()
    (tmp_path / "game-1/sound.wav").write_bytes(b"a shout")
    files = files_of(played, Consent(names=True, pictures=True, recording=tmp_path / "game-1"))
    assert (files["cards/5.jpg"], files["recording/sound.wav"]) == (b"a card", b"a shout")
    assert files["last-game.jsonl"].startswith(JOURNAL)


def test_the_command_reports_on_a_box_that_is_running(played, tmp_path):
    with only_copy(played.folder):
        done = CliRunner().invoke(commands, ["report", str(tmp_path), "--json"])
    doctor = ZipFile(json.loads(done.stdout)["report"]).read("doctor.txt").decode()
    assert "ok    settings" in doctor
    assert "The referee is running" in doctor


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["notes.txt"], "End its name with .zip"),
        (["nowhere/a.zip"], "Name a place where you may write"),
        (["--recording", "."], "it is not a recording"),
    ],
)
def test_a_mistake_names_its_mend(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RefereeError, match=message):
        CliRunner().invoke(commands, ["report", *arguments], catch_exceptions=False)
