"""With no buttons, the keys and the page stand in for them."""

import pytest
from playwright.sync_api import expect

from referee.core.cards import Rank
from tests.web.umpire import at_a_box


@pytest.fixture
def laptop(page, home):
    with at_a_box(page, home, keys=set()) as umpire:
        umpire.rig.order(lambda box: setattr(box.storage.memory.last, "game", "irish"))
        expect(umpire.banner).to_contain_text("Press your key to join, and hold it down to start")
        yield umpire


def test_a_held_key_starts_the_game_and_ties_widen_to_what_keys_can_resolve(laptop, page):
    page.keyboard.press("q")
    page.keyboard.down("p")
    expect(laptop.banner).to_contain_text("I am watching")
    page.keyboard.up("p")
    laptop.lay(Rank.ACE)
    page.evaluate("""() => {
        const keyDown = (code) => new KeyboardEvent("keydown", { code, bubbles: true });
        const events = ["KeyQ", "KeyP"].map(keyDown);
        Object.defineProperty(events[0], "timeStamp", { value: events[1].timeStamp - 8 });
        events.reverse().forEach((event) => document.body.dispatchEvent(event));
    }""")
    expect(laptop.banner).to_contain_text("Red and Blue tied")
    assert laptop.verdicts[0].margin_ms == pytest.approx(8, abs=1)


def test_set_up_lists_keys_and_trying_one_seats_nobody(laptop, page):
    laptop.visit("Set-up")
    blue = page.get_by_role("listitem").filter(has_text="Key P")
    expect(blue).to_contain_text("Not yet")
    page.keyboard.press("p")
    expect(blue).to_contain_text("✔ 1")
    expect(page.get_by_role("main")).not_to_contain_text("GPIO")
    assert not laptop.rig.box.joined.seats


def test_a_seats_letter_can_be_typed_in_a_partys_names(laptop, page):
    laptop.visit("Party")
    names = page.get_by_role("textbox", name="Names")
    names.press_sequentially("Sample Q")
    assert names.input_value() == "Sample Q"
    assert not laptop.rig.box.joined.seats
