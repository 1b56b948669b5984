"""A party from the leader's phone, with the audience's screen and a guest's phone open."""

from playwright.sync_api import expect

from referee.core.cards import Rank
from referee.core.inputs import NameWinner

NAME = "<b>Sample guest</b>"


def test_a_leader_runs_a_party_to_its_podium(umpire, page, browser, monkeypatch):
    monkeypatch.setattr("referee.runtime.host.CHEERING_NS", 3 * 10**9)
    monkeypatch.setattr("referee.runtime.phases.between_games.LAST_IN_NS", 0)
    page.set_viewport_size({"width": 390, "height": 800})
    screen, guest = (browser.new_page(viewport={"width": w, "height": 768}) for w in (1024, 390))
    screen.goto(f"{umpire.rig.address}screen.html")
    umpire.visit("Party")
    names = page.get_by_role("textbox", name="Names")
    names.fill("Sample A, Sample B\nSample C")
    for label, value in (("Minutes", "6"), ("Seats", "2"), ("Forfeits", "Sample forfeit")):
        page.get_by_label(label).fill(value)
    umpire.click("Open the party")

    guest.goto(f"{umpire.rig.address}join.html")
    guest.get_by_label("Your name").fill(NAME)
    guest.get_by_role("button", name="Join").click()
    expect(guest.get_by_text("Wait for the leader")).to_be_visible()
    expect(screen.get_by_role("heading")).to_have_text("Irish Snap party: 3 in")
    assert "Sample guest" not in guest.request.get(f"{umpire.rig.address}api/state").text()
    umpire.click(f"Let {NAME} in", "Start the party")
    expect(guest.get_by_role("main")).to_have_text(f"{NAME}You play in about 2 minutes, at Blue")
    expect(screen.get_by_text(f"Next: Sample C, {NAME}")).to_be_visible()

    def name_the_winner(seat):
        expect(page.get_by_role("link", name="Umpire this game")).to_be_visible()
        umpire.rig.order(lambda box: box.phase.on_input(NameWinner(box.clock.now_ns, seat)))
        expect(screen.get_by_text("wins!")).to_be_visible()

    umpire.slap("red", "blue")
    expect(screen.locator("main.playing")).to_be_visible()
    umpire.lay(Rank.ACE, "blue", "red")
    expect(screen.get_by_role("list", name="Photo finish")).to_contain_text("Sample A444 ms")
    name_the_winner("blue")
    expect(screen.get_by_text("Sample A: Sample forfeit")).to_be_attached()
    expect(guest.get_by_text("You play now, at Blue")).to_be_visible()

    umpire.click("Correct game 1")
    for name, place in (("Sample A", "1"), ("Sample B", "2")):
        umpire.dialog.get_by_label(name).fill(place)
    umpire.click("Use these places", "Swap a player", "Sample C", NAME)
    expect(guest.get_by_text("You play now, at Red")).to_be_visible()
    umpire.click("Start now")
    name_the_winner("red")
    expect(screen.get_by_role("heading")).to_contain_text("The final!")
    umpire.click("Start now")
    name_the_winner("blue")
    expect(screen.get_by_role("list", name="Podium").get_by_role("listitem")).to_have_text(
        [f"{NAME}1", "Sample A2", "Sample B3"]
    )
    expect(screen.get_by_text("Fastest hand, 430 ms")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    umpire.click("End the party", "End it")
    expect(names).to_have_value(f"Sample A\nSample B\nSample C\n{NAME}")
    umpire.click("Wipe the names", "Wipe them")
    expect(names).to_have_value("")
    screen.close()
    guest.close()
