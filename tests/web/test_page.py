"""The table display in real Chromium, on the real server and game loop."""

import re
import subprocess
import sys
import time
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from referee.bench.rig import running_box
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Cleared, Flip
from referee.runtime.eyes import View
from referee.runtime.ports import Outputs
from referee.vision.layout import Layout
from referee.vision.pile import Report
from tests.conftest import program

NAME = "<img src=x onerror=alert(1)>"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
expect.set_options(timeout=30_000)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=program("chromium"), args=QUIET
        ).new_page()
        errors = []
        page.on("pageerror", errors.append)
        page.on("dialog", errors.append)
        yield page
        assert errors == []


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def play(rig, rank, *seats):
    now_ns = time.monotonic_ns()
    rig.inbox.send(Cleared(now_ns, MIDDLE))
    rig.inbox.send(Report(Flip(now_ns + 1, MIDDLE, rank), np.full((128, 96, 3), 200, np.uint8)))
    for place, seat in enumerate(seats):
        rig.order(
            lambda box, seat=seat, place=place: box.press(seat, now_ns + (430 + 14 * place) * 10**6)
        )


def test_set_up_play_open_a_photo_finish_overrule_undo_and_reconnect(page, home):
    banner = page.get_by_role("region", name="Verdict")
    with running_box(home, Outputs()) as rig:
        rig.inbox.send(View(Layout.of_mat(np.eye(3), (1, 1)), ()))
        page.goto(rig.address)
        page.get_by_role("link", name="New game").click()
        page.get_by_role("radio", name="Irish Snap").check()
        page.get_by_label("Queens always snap").check()
        expect(page.get_by_text("About 20% of cards snap")).to_be_visible()
        page.get_by_label("A name for these rules").fill("Sunday")
        click(page, "Save rules")
        expect(page.get_by_role("button", name="Sunday", exact=True)).to_be_visible()
        page.get_by_label("Blue's name").fill(NAME)
        click(page, "Start the game")
        expect(page.get_by_role("list", name="Seats")).to_contain_text(f"{NAME}26 cards")

        play(rig, Rank.QUEEN, "red", "blue")
        expect(banner).to_contain_text(
            "Blue slapped last, by 14 ms, and picks up 1 card: a queen always snaps."
        )
        play(rig, None, "blue", "red")
        click(page, "It was a snap")
        expect(banner).to_contain_text("Red slapped last")

        page.get_by_role("link", name="Photo finish").click()
        page.get_by_role("link", name=re.compile("^1 Snap")).click()
        finish = page.get_by_role("region", name="Photo finish")
        expect(finish.get_by_role("listitem")).to_have_text(["Red430 ms", f"{NAME}444 ms"])
        expect(finish.get_by_role("img", name="picture of the Q")).to_have_js_property(
            "naturalWidth", 96
        )

        page.get_by_role("link", name="Table").click()
        page.get_by_role("button", name="Undo").press("Enter")
        expect(banner).to_contain_text("Paused")
        expect(page.get_by_role("region", name="The table")).to_contain_text("Pile1 card")
        click(page, "Overrule")
        click(page, "Red picks up")
        expect(page.get_by_role("list", name="Seats")).to_contain_text("Red26 cards")
    expect(page.get_by_text("The box is not answering")).to_be_visible()

    with running_box(home, Outputs(), port=urlsplit(rig.address).port):
        click(page, "Carry on with it")
        expect(banner).to_contain_text("Play was cut short")
        expect(page.get_by_role("list", name="Seats")).to_contain_text("Red26 cards")
        click(page, "Carry on")
        click(page, "Player leaves")
        click(page, "Red")
        expect(banner).to_contain_text("Blue is the last one in")
        page.get_by_role("link", name="History").click()
        expect(page.get_by_role("row").nth(1)).to_contain_text(f"{NAME}1 of 1")
        click(page, "Delete game 1")
        click(page, "Delete for good")
        expect(page.get_by_text("No games yet.")).to_be_visible()
    assert home.games.numbers() == []


def test_keys_are_buttons_and_ties_widen_to_what_they_can_resolve(page, home):
    verdicts = []
    with running_box(home, Outputs(verdict_listeners=[verdicts.append]), keys=set()) as rig:
        rig.inbox.send(View(Layout.of_mat(np.eye(3), (1, 1)), ()))
        rig.order(lambda box: setattr(box.storage.memory.last, "game", "irish"))
        page.goto(rig.address)
        expect(page.get_by_role("button", name="Blue P")).to_be_visible()
        for key in "qp":
            page.keyboard.press(key)
        expect(page.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_count(2)
        click(page, "Start")
        expect(page.get_by_text("I am watching")).to_be_visible()
        play(rig, Rank.ACE)
        page.evaluate("""() => {
            const keyDown = (code) => new KeyboardEvent("keydown", { code, bubbles: true });
            const events = ["KeyQ", "KeyP"].map(keyDown);
            Object.defineProperty(events[0], "timeStamp", { value: events[1].timeStamp - 8 });
            events.reverse().forEach((event) => document.body.dispatchEvent(event));
        }""")
        expect(page.get_by_role("region", name="Verdict")).to_contain_text("Red and Blue tied")
    assert verdicts[0].margin_ms == pytest.approx(8, abs=1)


def test_a_visitor_takes_a_seat_at_the_demo_and_slaps_with_the_space_bar(page, speech_model):
    command = [
        sys.executable,
        "-m",
        "referee",
        "demo",
        "--no-browser",
        "--port",
        "0",
        "--players",
        "2",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            page.goto(next(line.split()[-1] for line in demo.stderr if "http://" in line))
            click(page, "Take Blue's seat")
            expect(page.get_by_role("button", name="Slap for Blue")).to_be_visible()
            expect(page.get_by_role("img", name="What the camera sees")).to_have_js_property(
                "naturalWidth", 960
            )
            page.keyboard.press("Space")
            page.get_by_role("link", name="Set-up").click()
            expect(page.get_by_text("The mat is in view.")).to_be_visible()
            expect(page.get_by_role("listitem").filter(has_text="GPIO5 (")).to_contain_text("✔")
        finally:
            demo.terminate()
