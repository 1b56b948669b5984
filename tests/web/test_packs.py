"""Putting a taught pack right on the page."""

from playwright.sync_api import expect

from referee import app
from referee.core.cards import COUNT
from referee.home.packs import Card, Shelf, TaughtCards
from referee.sim.pictures import picture


def test_a_parent_merges_splits_names_renames_and_deletes(umpire, page, home):
    pack = TaughtCards(name="sample")
    for number, aspect in enumerate((0.4, 1, 1)):
        crop = picture("tiles", number, (96, 128))
        pack.cards.append(Card.of(crop, pack.a_new_kind(), aspect=aspect))
    Shelf.of(home).save(pack)
    umpire.visit("Packs")
    groups = page.locator(".groups li")
    shown = groups.locator("img").first.bounding_box()
    assert round(shown["width"]) == round(shown["height"])
    for card in ("Card 1", "Card 3"):
        page.get_by_label(card).check()
    umpire.click("These match")
    expect(groups).to_have_count(2)

    page.get_by_label("Card 3").check()
    umpire.click("Name")
    umpire.dialog.get_by_role("textbox").fill("<i>Star</i>")
    umpire.click("Save")
    page.get_by_label("<i>Star</i>").check()
    umpire.click("Split off")
    expect(groups).to_have_count(3)

    umpire.click("Rename the pack")
    umpire.dialog.get_by_role("textbox").fill("My Tiles")
    umpire.click("Save")
    expect(page.get_by_role("heading", name="my tiles: 3 cards")).to_be_visible()
    umpire.click("Delete the pack", "Delete for good")
    expect(page.get_by_text("None yet.")).to_be_visible()


def test_dealing_rank_by_rank_offers_next_until_the_last_rank(umpire):
    umpire.rig.order(lambda box: app.give_eyes(box, None))
    umpire.visit("Packs")
    umpire.page.get_by_label("The pack's name").fill("sample")
    umpire.click("Deal it rank by rank", "Next")
    expect(umpire.page.locator(".hint")).to_contain_text("two", ignore_case=True)
    for _ in COUNT[2:]:
        umpire.rig.order(lambda box: box.phase.on_umpire_tap())
    expect(umpire.button("Finished")).to_be_visible()
