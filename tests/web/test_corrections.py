"""Corrections act on what the umpire saw, and say what to do."""

import re

import pytest
from playwright.sync_api import expect

from referee.core.cards import Rank
from referee.core.facts import Outcome
from referee.core.inputs import MIDDLE, Sense, SenseBack, SenseLost, Showing


@pytest.fixture
def raced(umpire):
    umpire.start(green="Sample")
    umpire.race(Rank.ACE, "red", "green", "blue", says="Blue slapped last")
    umpire.expect_cards(17, 18, 17)
    return umpire


def tell(umpire, **correction):
    return umpire.page.request.post(f"{umpire.rig.address}api/correct", data=correction)


def test_an_overruling_pauses_and_its_verdict_and_moves_stay_until_play_resumes(raced):
    raced.click("Overrule")
    expect(raced.dialog).to_contain_text("Blue slapped last")
    expect(raced.page.locator(".banner")).to_contain_text("Paused")
    raced.click("Sample picks up")
    lines = [re.compile(each) for each in ("Sample.*picks up", "1 card.*Blue.*Sample", "Paused")]
    expect(raced.banner.get_by_role("listitem")).to_have_text(lines)
    raced.expect_cards(17, 17, 18)
    raced.click("Undo")
    raced.expect_cards(17, 18, 17)
    raced.click("Carry on")
    expect(raced.banner).not_to_contain_text("Paused")


def test_a_correction_that_is_cancelled_lets_play_go_on(raced):
    raced.click("Recount", "Cancel")
    expect(raced.button("Pause")).to_be_enabled()


@pytest.mark.parametrize(
    ("control", "choice"), [("Overrule", "Red picks up"), ("Recount", "Use these counts")]
)
def test_a_correction_is_refused_once_play_has_moved_on(raced, control, choice):
    raced.click(control)
    expect(raced.dialog).to_be_visible()
    assert tell(raced, input="resume").ok
    expect(raced.page.locator(".banner")).not_to_contain_text("Paused")
    raced.lay(Rank.ACE, "red", "blue", "green", clear_first=True)
    expect(raced.page.locator(".banner")).to_contain_text("Sample slapped last")
    raced.click(choice)
    expect(raced.page.get_by_text("Play has moved on since you looked")).to_be_visible()
    raced.expect_cards(17, 17, 18)


def test_a_recount_that_does_not_make_the_pack_asks_first(raced):
    raced.click("Recount")
    raced.dialog.get_by_label("Red").fill("3")
    raced.click("Use these counts")
    expect(raced.dialog.last).to_contain_text("makes 38 cards, but the pack has 52")
    raced.click("Use them anyway")
    raced.expect_cards(3, 18, 17)


def test_counts_that_are_in_doubt_have_a_question_mark_until_a_recount(raced):
    for kind in (SenseLost, SenseBack):
        raced.rig.order(
            lambda box, kind=kind: box.phase.on_input(kind(box.clock.now_ns, Sense.CAMERA))
        )
    raced.expect_cards("17?", "18?", "17?")
    raced.click("Recount", "Use these counts")
    raced.expect_cards(17, 18, 17)


def test_a_corrected_card_is_shown_first_and_the_camera_does_not_change_it_back(umpire, page):
    umpire.start()
    umpire.lay(Rank.NINE)
    umpire.click("Correct a card")
    picture = umpire.dialog.get_by_role("img", name="picture of the 9")
    expect(picture).to_have_js_property("naturalWidth", 96)
    umpire.click("6", "Resume")
    expect(umpire.button("Pause")).to_be_visible()
    umpire.rig.order(lambda box: box.phase.on_input(Showing(box.clock.now_ns, MIDDLE, Rank.NINE)))
    umpire.lay(Rank.SIX, "red", "blue")
    expect(umpire.banner).to_contain_text("Blue slapped last, by 14 ms, and picks up 2 cards")


def test_a_double_click_and_then_space_undo_only_once(raced, page):
    raced.race(Rank.ACE, "red", "blue", "green", says="Sample slapped last")
    raced.button("Undo").dblclick()
    expect(raced.banner).to_contain_text("Paused")
    page.keyboard.press("Space")
    raced.click("Carry on")
    expect(raced.button("Pause")).to_be_visible()
    assert [verdict.outcome for verdict in raced.verdicts].count(Outcome.UNDO) == 1


def test_the_photo_finish_stays_put_and_marks_what_no_longer_stands(raced, page):
    raced.visit("Photo finish")
    finish, races = page.get_by_role("region", name="Photo finish"), page.get_by_label("Races")
    expect(finish).to_contain_text("Blue slapped last")
    raced.lay(Rank.ACE, "red", "blue", "green", clear_first=True)
    expect(races.get_by_role("listitem")).to_have_count(2)
    expect(finish).to_contain_text("Blue slapped last")
    assert tell(raced, input="undo").ok
    expect(races.get_by_role("listitem").first).to_contain_text("Does not stand")
    assert tell(raced, input="flinch", seat="red").ok
    expect(page.get_by_label("Flinches and questions")).to_contain_text("Red flinched")
    expect(races.get_by_role("listitem")).to_have_count(2)


def test_the_winner_is_not_hidden_by_what_else_was_said(umpire):
    umpire.start()
    umpire.click("Player leaves", "Red")
    expect(umpire.banner).to_contain_text(re.compile("Red.*(left|leaves).*Blue is the last one in"))


def test_an_overruling_explains_later_cards_and_its_undoing_takes_its_moves_away(raced):
    raced.lay(Rank.NINE, clear_first=True)
    expect(raced.banner).to_contain_text("I am watching")
    raced.click("Overrule", "Sample picks up")
    expect(raced.banner).to_contain_text("includes the cards played since")
    raced.click("Undo")
    lines = [re.compile("undone. Only if you had already moved"), re.compile("Paused")]
    expect(raced.banner.get_by_role("listitem")).to_have_text(lines)


def test_a_question_and_its_answer_are_one_race(umpire, page):
    umpire.start()
    umpire.lay(None, "blue", "red")
    umpire.click("It was a snap")
    expect(umpire.banner).to_contain_text("Red slapped last")
    umpire.visit("Photo finish")
    races = page.get_by_label("Races", exact=True).get_by_role("listitem")
    expect(races).to_have_text([re.compile("Snap.*Red.*Answered by the table$")])
    expect(page.get_by_role("region", name="Photo finish")).to_contain_text("was asked")
