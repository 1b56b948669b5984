"""The New game form shows what will be played."""

from playwright.sync_api import expect

from referee.core.house_rules import Ending
from tests.web.umpire import at_a_box


def rules_in_play(umpire):
    expect(umpire.banner).to_contain_text("Play on")
    return umpire.rig.box.phase.game.state.setup.rules


def test_first_out_wins_keeps_its_ending_under_any_time_limit(umpire, page):
    umpire.choose_game()
    page.get_by_label("Ending").select_option("Against the clock")
    expect(page.get_by_label("Time limit in minutes")).to_have_value("5")
    page.get_by_label("Ending").select_option("First out wins")
    page.get_by_label("Time limit in minutes").fill("7.5")
    expect(umpire.rules).to_contain_text("After 450 seconds")
    umpire.click("Start the game")
    rules = rules_in_play(umpire)
    assert (rules.ending, rules.clock_s) == (Ending.FIRST_OUT, 450)
    expect(umpire.rules).to_contain_text("First out wins")


def test_rules_from_the_settings_are_shown_with_their_odds_and_can_be_turned_off(page, home):
    home.folder.mkdir(parents=True)
    (home.folder / "settings.toml").write_text('rules = ["always q", "jokers 2", "grace 700"]')
    with at_a_box(page, home) as umpire:
        umpire.choose_game()
        expect(page.get_by_role("combobox", name="Jokers")).to_have_value("2")
        expect(page.get_by_text("About 19% of cards snap")).to_be_visible()
        page.get_by_label("Queens always snap", exact=True).uncheck()
        umpire.click("Turn off: Grace: 700 ms")
        expect(umpire.rules.get_by_role("listitem")).to_have_text(["First out wins", "2 jokers"])
        umpire.click("Start the game")
        rules = rules_in_play(umpire)
        assert (rules.always, rules.jokers) == ((), 2)
        assert rules.grace_ms != 700


def test_a_name_seats_its_player_a_twin_is_refused_and_the_form_is_kept(umpire, page):
    umpire.choose_game(red="Sample", yellow="SAMPLE")
    umpire.visit("History")
    umpire.visit("New game")
    expect(page.get_by_role("checkbox", name="Yellow", exact=True)).to_be_checked()
    umpire.click("Start the game")
    expect(page.locator(".mistake")).to_contain_text("Yellow's name: Red is already called Sample")
    expect(page.get_by_label("Yellow's name")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Yellow's name").fill("Sample B")
    page.get_by_label("Red's handicap").fill("9000")
    expect(page.locator(".mistake")).to_contain_text("Red's handicap: ")
    page.get_by_label("Red's handicap").fill("")
    umpire.click("Start the game")
    expect(umpire.seats.get_by_role("heading")).to_have_text(["Sample", "Blue", "Sample B"])


def test_saved_rules_and_a_live_game_are_not_lost_without_asking(umpire, page):
    umpire.start()
    umpire.choose_game()
    page.get_by_label("A name for these rules").fill("Sunday")
    umpire.click("Save rules")
    expect(umpire.button("Sunday")).to_be_visible()
    for control, question in [
        ("Save rules", "Replace the rules saved as “Sunday”?"),
        ("Forget Sunday", "Delete the rules saved as “Sunday”?"),
        ("Warm up for handicaps", "Give up the game of Irish Snap"),
    ]:
        umpire.click(control)
        expect(umpire.dialog).to_contain_text(question)
        umpire.click("Cancel")
    assert umpire.rig.box.phase.game
    umpire.click("Forget Sunday", "Delete them")
    expect(umpire.button("Sunday")).to_be_hidden()
    umpire.click("Warm up for handicaps", "Give it up", "Cancel the warm-up")
    expect(umpire.banner).to_contain_text("Press your button to join")
