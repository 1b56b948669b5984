"""The table display in real Chromium, on the real server and game loop."""

import re
import signal
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from referee.bench.rig import running_box
from referee.core.cards import Rank
from referee.core.words import SEAT_COLOURS
from referee.runtime.ports import Outputs
from tests.web.umpire import at_a_box, at_a_command

NAME = "<img src=x onerror=alert(1)>"
LONG_NAMES = {
    seat: f"Sample player with a long name {seat}"
    if place % 2
    else f"Samplenamewithoutaspace{seat}"
    for place, seat in enumerate(SEAT_COLOURS)
}


def test_set_up_play_open_a_photo_finish_overrule_undo_and_reconnect(page, home):
    with at_a_box(page, home) as umpire:
        umpire.choose_game(blue=NAME)
        page.get_by_label("Queens always snap", exact=True).check()
        expect(page.get_by_text("About 20% of cards snap")).to_be_visible()
        umpire.click("Start the game")
        expect(umpire.seats).to_contain_text(f"{NAME}26 cardsBlue")

        why = f"{NAME} slapped last, by 14 ms, and picks up 1 card: a queen always snaps."
        umpire.race(Rank.QUEEN, "red", "blue", says=why)
        umpire.lay(None, "blue", "red", clear_first=True)
        umpire.click("It was a snap")
        expect(umpire.banner).to_contain_text("Red slapped last")

        umpire.visit("Photo finish")
        page.get_by_role("link", name=re.compile("^1 Snap")).click()
        finish = page.get_by_role("region", name="Photo finish")
        expect(finish.get_by_role("listitem")).to_have_text(["Red430 ms", f"{NAME}444 ms"])
        picture = finish.get_by_role("img", name="picture of the Q")
        expect(picture).to_have_js_property("naturalWidth", 96)

        umpire.visit("Table")
        umpire.button("Undo").press("Enter")
        expect(umpire.banner).to_contain_text("Paused")
        expect(page.get_by_role("region", name="The table")).to_contain_text("Pile1 card")
        umpire.click("Overrule", "Red picks up")
        umpire.expect_cards(26, 26)
    expect(page.get_by_text("The box is not answering")).to_be_visible()

    with running_box(home, Outputs(), port=urlsplit(umpire.rig.address).port):
        umpire.click("Carry on with it")
        expect(umpire.banner).to_contain_text("Play was cut short")
        umpire.expect_cards(26, 26)
        umpire.click("Carry on", "Player leaves", "Red")
        expect(umpire.banner).to_contain_text(f"{NAME} is the last one in")
        umpire.visit("History")
        expect(page.get_by_role("row").nth(1)).to_contain_text(f"{NAME}1 of 1")
        page.get_by_role("link", name="Irish Snap, game 1").click()
        expect(page.locator(".game-heading")).to_have_text(re.compile(r"game 1.*\d{4}.*★ <img"))
        umpire.visit("History")
        umpire.click("Delete game 1", "Delete for good")
        expect(page.get_by_text("No wins or timed slaps yet.")).to_be_visible()
    assert home.games.numbers() == []


def test_a_visitor_is_told_when_to_slap_and_a_suspended_demo_is_noticed(page, speech_model):
    with at_a_command(page, "demo", "--no-browser", "--players", "2") as (umpire, demo):
        page.set_viewport_size({"width": 390, "height": 844})
        umpire.click("Take Blue's seat")
        expect(page.get_by_text("Watch the table, and slap when")).to_be_visible()
        camera = page.get_by_role("img", name="What the camera sees")
        expect(camera).to_have_js_property("naturalWidth", 960)
        for needed in (camera, page.get_by_role("button", name="Slap for Blue")):
            expect(needed).to_be_in_viewport(ratio=1)
        page.set_viewport_size({"width": 1366, "height": 768})
        race = page.locator(".side > .panel > div")
        race.evaluate("race => race.style.minHeight = '900px'")
        for needed in (camera, umpire.button("Undo")):
            expect(needed).to_be_in_viewport(ratio=1)
        page.keyboard.press("Space")
        umpire.visit("Set-up")
        expect(page.get_by_text("The mat is in view.")).to_be_visible()
        expect(page.get_by_role("listitem").filter(has_text="GPIO5 (")).to_contain_text("✔")

        umpire.visit("Table")
        demo.send_signal(signal.SIGSTOP)
        expect(umpire.banner).to_contain_text("I cannot tell what is happening")
        expect(page.get_by_role("timer", include_hidden=True)).to_be_empty()
        demo.send_signal(signal.SIGCONT)
        expect(page.get_by_text("The box is not answering")).to_be_hidden()


@pytest.mark.parametrize(("width", "height"), [(320, 640), (390, 844), (1920, 1080)])
def test_eight_long_names_fit_and_a_correction_is_on_the_screen(umpire, page, width, height):
    def spare_px(side):
        return page.evaluate(f"inner{side} - document.documentElement.scroll{side}")

    page.set_viewport_size({"width": width, "height": height})
    umpire.choose_game("Menagerie", **LONG_NAMES)
    assert page.get_by_label("Pink's animal").bounding_box()["width"] > 120
    umpire.start()
    umpire.race(Rank.ACE, *SEAT_COLOURS, says="slapped last")
    umpire.click("Overrule", f"{LONG_NAMES['red']} picks up")
    expect(umpire.banner.get_by_text("That overrules me")).to_be_in_viewport(ratio=1)
    for name in umpire.seats.get_by_role("heading").all():
        assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    assert width < 1920 or spare_px("Height") >= 0
    for screen in ("Table", "Photo finish", "New game", "Set-up", "History"):
        umpire.visit(screen)
        expect(page.get_by_role("main").get_by_role("heading").last).to_be_visible()
        assert spare_px("Width") >= 0, screen
