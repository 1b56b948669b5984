"""The installer, the `referee` command and the big screen, over stand-ins for the system's programs."""

import os
import re
import shutil
import socket
import stat
import subprocess
import tempfile
from configparser import ConfigParser
from pathlib import Path

import pytest

from tests.conftest import PROJECT, program
from tests.devices.conftest import until

SYSTEMD = PROJECT / "systemd"
PARENT, SERVICE = 61001, 61002


def with_programs(folder, **scripts):
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}


def dry_run(folder, *options, country="GB"):
    environment = with_programs(folder, iw=f"printf 'global\\ncountry {country}: DFS-UNSET\\n'")
    command = [SYSTEMD / "install.sh", "--dry-run", *options]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_systemd_accepts_the_units(tmp_path):
    for unit in (PROJECT / "systemd").glob("snap-referee*"):
        (tmp_path / unit.name).write_text(
            re.sub(r"/opt/snap-referee/\S+", shutil.which("true"), unit.read_text())
        )
    command = [
        program("systemd-analyze", "systemd"),
        "verify",
        "--recursive-errors=no",
        *tmp_path.glob("snap-referee*"),
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, len(command)) == (0, 7), done.stderr


def test_shellcheck_accepts_every_script():
    scripts = [
        PROJECT / ".ci/run",
        *(
            path
            for folder in ("systemd", "tests", "tools", "models")
            for path in (PROJECT / folder).rglob("*.sh")
        ),
    ]
    done = subprocess.run(
        [program("shellcheck"), *scripts], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout


def test_the_installers_dry_run_shows_each_step(tmp_path):
    install = dry_run(tmp_path, "--phones", "--screen").stdout
    for step in (
        "python3-picamera2 python3-lgpio cage seatd chromium xwayland",
        "--system-site-packages",
        "--constraint",
        "referee model",
        "let_phones_in()",
        "systemctl enable snap-referee.service",
        "systemctl enable snap-referee-screen.service",
    ):
        assert step in install
    removal = dry_run(tmp_path, "--uninstall").stdout
    assert "snap-referee-screen.service" in removal
    assert not re.search(r"^\+.*/var/lib", removal, re.MULTILINE)


def test_the_hotspot_is_one_that_phones_can_join_and_find(tmp_path):
    steps = dry_run(tmp_path, "--hotspot").stdout
    assert re.search(
        r"nmcli connection add.*wifi-sec.pmf disable ipv4.addresses (\S+)/24.*nmcli radio wifi on"
        r".*open http://\1:8052/.*switch mobile data off",
        steps,
        re.DOTALL,
    )


def test_nobody_is_told_to_join_a_radio_that_has_no_country(tmp_path):
    refused = dry_run(tmp_path, "--hotspot", country="00")
    assert (refused.returncode, "Join" in refused.stdout) == (2, False)
    assert "--country GB" in refused.stderr
    mended = dry_run(tmp_path, "--hotspot", "--country", "uk", country="00").stdout
    assert re.search("do_wifi_country GB.*Join", mended, re.DOTALL)


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="Only root can be two users.")
def test_the_command_works_from_a_home_folder_that_the_service_cannot_enter():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        home, data, installed = root / "home", root / "data", root / "venv/bin"
        installed.mkdir(parents=True)
        for folder, owner, mode in (
            (root, 0, 0o755),
            (home, PARENT, 0o700),
            (data, SERVICE, 0o2770),
        ):
            folder.mkdir(exist_ok=True)
            os.chown(folder, owner, owner)
            folder.chmod(mode)
        (home / "my game.txt").write_text("snap")
        # Going back to the working folder by name is what loading lgpio does.
        with_programs(
            installed, referee='cd "$PWD" && cp "$1" copy && cat "$1" >"$REFEREE_HOME/saved"'
        )
        environment = with_programs(
            root, sudo='umask 022; exec "$@"', id=f'[ -n "$2" ] && echo {SERVICE} || echo {PARENT}'
        )
        script = (SYSTEMD / "referee.sh").read_text().replace("/opt/snap-referee", scratch)
        command = [
            "bash",
            "-c",
            script.replace("/var/lib/snap-referee", str(data)),
            "",
            "my game.txt",
        ]
        subprocess.run(command, cwd=home, env=environment, check=True)
        saved = (data / "saved").stat()
        assert (home / "copy").stat().st_uid == PARENT
        assert (saved.st_gid, saved.st_mode & stat.S_IWGRP) == (SERVICE, stat.S_IWGRP)


def test_the_screen_waits_for_the_referee_and_follows_it_to_another_port(tmp_path):
    asked, port_file = tmp_path / "asked", tmp_path / "port"
    environment = with_programs(
        tmp_path,
        cage=f'echo "$@" >{asked}; exec /bin/sleep 60',
        sleep=f"touch {tmp_path}/waited; /bin/sleep 0.02",
    ) | {"XDG_RUNTIME_DIR": str(tmp_path)}
    with (
        socket.create_server(("127.0.0.1", 0)) as page,
        subprocess.Popen([SYSTEMD / "screen.sh", port_file], env=environment) as screen,
    ):
        try:
            until((tmp_path / "waited").exists)
            assert not asked.exists()
            port_file.write_text(f"{(port := page.getsockname()[1])}\n")
            until(lambda: asked.exists() and asked.read_text())
            assert asked.read_text().endswith(f" http://127.0.0.1:{port}/screen.html\n")
            port_file.write_text("0\n")
            assert screen.wait(20) == 0
        finally:
            screen.terminate()


def test_the_screen_gives_way_to_the_referee():
    def service(name):
        unit = ConfigParser(strict=False, interpolation=None)
        unit.read(SYSTEMD / name)
        return unit["Service"]

    box, screen = service("snap-referee.service"), service("snap-referee-screen.service")
    assert box.getint("CPUWeight") >= 100 * screen.getint("CPUWeight")
    assert screen.getint("OOMScoreAdjust") > 0 > box.getint("OOMScoreAdjust")
    assert "PAMName" not in screen, "A login session would escape those limits."
