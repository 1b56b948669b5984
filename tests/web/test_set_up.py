"""The Set-up page of a real ``referee play``, which really does start again."""

import json
import socket
import subprocess
import sys
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.web.test_access import site  # noqa: F401 - a fixture


def test_only_an_umpire_may_choose_devices_or_take_a_report(site):  # noqa: F811
    phone = site[1]("192.0.2.7")
    replies = (
        phone.get("/api/devices"),
        phone.post("/api/devices", json={}),
        phone.get("/api/report.zip"),
    )
    assert [reply.status_code for reply in replies] == [403] * 3


def test_a_device_is_chosen_and_a_report_is_saved_with_no_terminal(page, home):
    home.folder.mkdir()
    home.settings.write_text("[sound]\nvolume = loud")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "referee", "play", "--port", str(port)]
    command += ["--camera", "off", "--microphone", "off", "--buttons", "keys"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as box:
        starts = (line.split()[-1] for line in box.stderr if "table display" in line)
        try:
            page.goto(next(starts))
            expect(page.get_by_role("list", name="Warnings")).to_contain_text("sound.volume")
            page.get_by_role("link", name="Set-up").click()
            page.get_by_role("combobox", name="Speaker").select_option(label="None")
            page.get_by_role("button", name="Save and start again").click()
            next(starts)
            page.reload()
            expect(page.get_by_role("combobox", name="Speaker")).to_have_value("off")
            page.get_by_label("Leave the players' names in").check()
            with page.expect_download() as saving:
                page.get_by_role("link", name="Save a report").click()
            assert saving.value.url.endswith("?names=true")
            assert json.loads(ZipFile(saving.value.path()).read("devices.json"))["speaker"] == "off"
        finally:
            box.kill()
