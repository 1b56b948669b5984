"""The slow-motion replay, in real Chromium."""

import shutil

import httpx
import numpy as np
from playwright.sync_api import expect

from referee.core.cards import Rank
from referee.core.units import FRAME_NS
from referee.vision.reel import Footage, Snapshot
from tests.conftest import PROJECT


def test_a_replay_steps_scrubs_and_outlasts_its_game_only_if_kept(umpire, page, home):
    umpire.start()
    cases = []
    for rank in (Rank.ACE, Rank.ACE):
        umpire.race(
            rank,
            *(("red", "blue") if cases else ("blue", "red")),
            says=f"{'Blue' if cases else 'Red'} slapped",
        )
        evidence = umpire.verdicts[-1].evidence
        frames = tuple(
            Snapshot(
                evidence.reveal_ns + n * FRAME_NS,
                np.full((352, 352, 3), 10 * n, np.uint8),
                np.eye(3),
                (352, 352),
            )
            for n in range(20)
        )
        umpire.rig.inbox.send(
            Footage(evidence.case_ns, frames, np.zeros((176, 176, 3), np.uint8), None)
        )
        cases.append(evidence.case_ns)
        page.wait_for_timeout(1100)

    umpire.visit("Photo finish")
    page.get_by_label("Moment in the replay").press("Home")
    umpire.click("One frame on", "One frame on")
    expect(page.locator(".replay output")).to_have_text("67 ms")
    level = "canvas => canvas.getContext('2d').getImageData(9, 9, 1, 1).data[0]"
    assert abs(page.locator("canvas").evaluate(level) - 20) < 3
    expect(page.locator(".landings i")).to_have_count(2)
    umpire.click("Keep")
    expect(page.get_by_role("button", name="Kept")).to_be_visible()

    umpire.choose_game()
    umpire.click("Start the game", "Give it up")
    expect(umpire.banner).to_contain_text("Play on")
    lost, kept = (
        httpx.get(f"{umpire.rig.address}api/games/1/replays/{case}").json() for case in cases
    )
    assert lost["replay"] is None
    assert len(kept["replay"]["times_ms"]) == 20
    httpx.delete(f"{umpire.rig.address}api/games/1")
    assert not list(home.folder.rglob("*.replays"))


def test_a_replay_of_version_1_opens(umpire, home):
    path = home.games.kept_replay(1, 10**9)
    path.parent.mkdir(parents=True)
    shutil.copy(PROJECT / "tests/frozen/replay-1.json", path)
    replay = httpx.get(f"{umpire.rig.address}api/games/1/replays/{10**9}").json()["replay"]
    assert (replay["times_ms"], replay["arms"][1][0]["seat"]) == ([0, 33.3], "red")


def test_a_replay_is_black_beyond_the_cameras_reach():
    snapshot = Snapshot(0, np.full((10, 20, 3), 200, np.uint8), np.eye(3), (20, 20))
    assert snapshot.picture()[[5, 15], 5, 0].tolist() == [200, 0]
    assert snapshot.in_view()[[5, 15], 5, 0].tolist() == [255, 0]
