"""The commands, run as a user runs them."""

import json
import os
import signal
import socket
import subprocess
import sys
import zipfile
from urllib.request import urlopen

import pytest

from referee.devices.system import only_copy
from referee.rules import GAMES
from tests.conftest import PROJECT, referee

SHORT_PACK = ("--set", "without 3 4 5 6 7 8")


def lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(("game", "players"), [*zip(GAMES, (8, 3, 5, 6, 2, 4), strict=True)])
def test_the_demo_agrees_with_the_players_and_replays_the_same(game, players, speech_model):
    *verdicts, score = lines(
        referee(
            "demo",
            "--headless",
            "--json",
            "--game",
            game,
            "--players",
            players,
            "--seed",
            players,
            "--races",
            3,
            *SHORT_PACK,
        )
    )
    assert score["wrong"] == 0
    assert score["agreed"] >= max(1, score["races"] - 1)
    assert (
        lines(referee("replay", score["journal"], "--json"))
        == verdicts
        == lines(referee("replay", score["journal"], "--json", "--rejudge"))
    )


def test_play_referees_what_the_demo_recorded(tmp_path, speech_model):
    soon = ("--races", 2, "--set", "always 2 4 6 8 10 Q")
    done = referee("demo", "--headless", "--json", *soon, "--record", tmp_path)
    *verdicts, _ = lines(done)
    assert "RECORDING" in done.stderr
    game = tmp_path / "game-1"
    played = lines(
        referee(
            "play",
            "--json",
            "--camera",
            game / "table.avi",
            "--microphone",
            game / "sound.wav",
            "--buttons",
            game / "presses.txt",
        )
    )
    assert (
        [(v["outcome"], v["player"], v["cards"]) for v in played]
        == [(v["outcome"], v["player"], v["cards"]) for v in verdicts]
        != []
    )
    assert lines(referee("games", "--json"))[0]["seats"] == ["red", "blue", "green", "yellow"]
    heard = lines(referee("hear", "--json", game / "sound.wav"))[0]["calls"]
    assert [call["word"] for call in heard] == ["ace", "ace"]  # Each card snaps.
    (game / "late.txt").write_text((game / "presses.txt").read_text() + "900 press red")
    late = ("--camera", game / "table.avi", "--microphone", "off", "--buttons", game / "late.txt")
    done = referee("play", "--json", *late)
    assert lines(done)[-1]["reason"] == "Only Red slapped: was it a snap?"
    assert "The camera's recording ends at" in done.stderr
    assert "has presses by" in referee("play", *late, "--players", "white pink").stderr
    order_only = lines(
        referee(
            "play",
            "--json",
            "--camera",
            "off",
            "--microphone",
            "off",
            "--buttons",
            game / "presses.txt",
        )
    )
    assert (order_only[0]["outcome"], order_only[0]["order"]) == ("order", verdicts[0]["order"])


def test_a_recorded_voice_game_brings_its_roll_call(tmp_path, speech_model):
    voice = ("--game", "snap", "--players", 3, "--set", "claim voice", *SHORT_PACK)
    *verdicts, _ = lines(
        referee("demo", "--headless", "--json", "--races", 1, *voice, "--record", tmp_path)
    )
    game = tmp_path / "game-1"
    files = ("--microphone", game / "sound.wav", "--buttons", game / "presses.txt")
    played = lines(referee("play", "--json", "--camera", game / "table.avi", *files))
    assert [(v["outcome"], v["player"]) for v in played] == [
        (v["outcome"], v["player"]) for v in verdicts
    ]
    assert any("shouted first" in v["reason"] for v in played)
    (game / "roll-call/red.wav").unlink()
    assert "only presses can claim" in referee("play", "--camera", "off", *files).stderr


def test_judge_and_odds_print_the_agreed_keys(tmp_path):
    (tmp_path / "game.txt").write_text(
        "game irish\nplayers red blue\nstacks 1 5\n1 flip red A\n1.4 press red\n1.414 press blue"
    )
    snap, over = lines(referee("judge", tmp_path / "game.txt", "--json"))
    assert snap | {"reason": "", "moves": []} == {
        "outcome": "snap", "player": "blue", "order": ["red", "blue"], "margin_ms": 14,
        "cards": {"red": 0, "blue": 6}, "middle": 0, "reason": "", "moves": [],
    }  # fmt: skip
    assert (over["winners"], over["losers"]) == (["red"], ["blue"])
    assert list(lines(referee("odds", "--json", "--set", "always Q"))[0]) == [
        "first_card",
        "later_card",
        "mean_round",
        "by_sixth",
        "full_count",
    ]


def test_rules_are_saved_under_a_name(home):
    assert (
        referee("play", "--game", "irish", "--set", "always Q", "--save-rules", "Sunday").returncode
        == 0
    )
    assert json.loads(home.memory.read_text())["saved_rules"] == {
        "Sunday": {"game": "irish", "rules": ["always Q"]}
    }
    assert "Did you mean 'Sunday'?" in referee("play", "--rules", "Sundy").stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("judge missing.txt", "missing.txt: No such file"),
        ("read README.md", "README.md: this is not a picture"),
        ("hear missing.wav", "missing.wav: there is no such file"),
        ("hear docs", "docs: this is a folder"),
        ("read docs", "docs: this is a folder"),
        ("play --buttons key", "or one of auto, gpio, keys and off"),
        ("demo --headless --record README.md/new", "README.md: this is a file"),
        ("replay README.md", "README.md, line 1: this is not a saved game"),
        ("play --camera README.md", "README.md: this is not a video"),
        ("play --camera missing.mp4", "missing.mp4: there is no such video"),
        ("play --camera 57", "I cannot open camera 57"),
        ("play --camera off --microphone no-such-microphone", "no-such-microphone"),
        ("play --buttons missing.txt", "missing.txt: No such file"),
        ("demo --headless --players 9", "--players: '9' does not fit"),
        ("demo --headless --game irsh", "Did you mean 'irish'?"),
        ("odds --set sandwich", "'sandwich' has no value"),
        ("bench vison", "Did you mean 'vision'?"),
    ],
)
def test_a_mistake_gives_one_line_and_exits_2(command, message):
    done = referee(*command.split(), cwd=PROJECT)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr.splitlines()[-1] or "PortAudio" in done.stderr
    assert len(done.stderr.splitlines()) == 1 + ("--camera off" in command)


def test_a_notice_is_not_lost_while_the_sound_library_silences_stderr():
    script = (
        "import os; from referee import cli; from referee.cli.output import notice\n"
        "def silenced(**_): os.dup2(os.open(os.devnull, os.O_WRONLY), 2); notice('No camera.')\n"
        "cli.commands = silenced; cli.main()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stderr == b"No camera.\n"


def test_a_second_copy_and_a_busy_port_are_explained(home):
    play = ("play", "--camera", "off", "--microphone", "off", "--buttons", "keys")
    with only_copy(home.folder):
        assert "Another referee is already running" in referee(*play).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = referee(*play, "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "is busy" in done.stderr


def test_with_no_speech_model_it_says_so_and_plays_on(tmp_path):
    done = referee(
        "demo",
        "--headless",
        "--json",
        "--races",
        1,
        env=os.environ | {"REFEREE_SPEECH_MODEL": str(tmp_path)},
    )
    assert lines(done)[-1]["agreed"] == 1
    assert done.stderr.startswith("Playing without voice.")


def test_doctor_names_a_mend_for_each_failure_and_exits_1(home, speech_model):
    home.folder.mkdir()
    home.settings.write_text("[camera]\ndevice = 57\n[sound]\nmicrophone = off\nspeaker = off")
    done = referee("doctor", "--json")
    found = {line["check"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert done.returncode == 1
    assert all(
        found[check]["ok"]
        for check in ("settings", "system", "clock", "disk", "card model", "speech model")
    )
    assert found["camera"] == {
        "check": "camera",
        "ok": False,
        "detail": "I cannot open camera 57. Plug one in, choose another on the Set-up page, "
        "or play without one: 'referee play --camera off'.",
    }


def test_the_built_wheel_works_outside_the_checkout(tmp_path, speech_model):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, PROJECT],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    where = subprocess.check_output(
        [
            sys.executable,
            "-c",
            "import referee.shipped as s; print(s.shipped('systemd/install.sh'))",
        ],
        text=True,
        **outside,
    )
    assert where.startswith(str(tmp_path))
    assert (
        lines(referee("demo", "--headless", "--json", "--races", 1, **outside))[-1]["agreed"] == 1
    )
    assert (
        lines(referee("read", "--json", PROJECT / "hardware/generated/mat.png", **outside))[0][
            "cards"
        ]
        == []
    )


def test_the_public_interface_loads_no_driver():
    code = (
        "import sys, referee; print(sorted(referee.__all__), {'gpiozero', 'picamera2', "
        "'sounddevice', 'cv2'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True)
        == "['Outcome', 'RefereeError', 'Verdict', 'judge_script'] set()\n"
    )


def test_a_game_from_a_newer_referee_is_named_and_not_denied(home):
    home.games.folder.mkdir(parents=True)
    home.games.journal(1).write_text('{"journal":99}\n')
    said = referee("games").stderr
    assert "A newer referee saved this game" in said
    assert "no saved games" not in said


def test_ctrl_c_does_not_say_that_a_game_which_the_disk_refused_is_saved(home):
    home.folder.mkdir()
    home.games.folder.write_text("A file where the folder should be.")
    options = ["--camera", "off", "--microphone", "off", "--buttons", "keys", "--port", "0"]
    animals = ["--game", "menagerie", "--set", "animals cat dog", "--players", "red blue"]
    command = [sys.executable, "-m", "referee", "play", *options, *animals]
    # A shell's background jobs ignore Ctrl-C, and their children inherit that.
    command = ["env", "--default-signal=INT", *command]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as play:
        address = next(line.split()[-1] for line in play.stderr if "http://" in line)
        with urlopen(f"{address}api/events") as states:
            assert any(b'"title": "Menagerie"' in line for line in states)
        play.send_signal(signal.SIGINT)
        assert "the game is not all saved" in play.stderr.read()


def test_a_keyboard_tie_is_played_back_as_a_tie(tmp_path):
    log = "game snap\nplayers red blue\n1.000 press red within 40\n1.030 press blue within 40\n"
    (tmp_path / "game.txt").write_text(f"{log}0.1 flip red 7\n0.6 flip blue 7\n")
    assert lines(referee("judge", "--json", tmp_path / "game.txt"))[0]["outcome"] == "tie"
    (tmp_path / "presses.txt").write_text(log)
    senses = ("--camera", "off", "--microphone", "off", "--buttons", tmp_path / "presses.txt")
    assert lines(referee("play", "--json", *senses))[0]["seats"] == ["red", "blue"]
