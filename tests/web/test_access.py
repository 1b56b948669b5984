"""What a phone on the LAN may do, before and after the umpire button lets it in."""

import time
from threading import Event, Thread

import pytest
from starlette.testclient import TestClient

from referee import app
from referee.bench.rig import Rig
from referee.runtime.loop import Inbox, run_live
from referee.runtime.ports import Outputs
from referee.web.display import Display
from referee.web.server import web_app

BOX = "http://192.0.2.1:8052"
CONTROLS = [
    *(
        ("POST", path)
        for path in (
            "correct",
            "reply",
            "new-game",
            "saved-rules",
            "odds",
            "seat",
            "press",
            "forget-places",
            "in-force",
            "hold",
            "admit",
        )
    ),
    *(
        ("GET", path)
        for path in ("choices", "senses", "camera.jpg", "games/1/pictures/5.jpg", "races.csv")
    ),
    *(
        ("GET", path)
        for path in ("packs", "party/people", "party/results.csv", "games/1/replays/5.jpg")
    ),
    *(
        ("POST", f"party/{path}")
        for path in ("new", "begin", "add", "person", "skip", "swap", "result", "end")
    ),
    *(("POST", path) for path in ("voice", "packs/sample/deal", "games/1/replays/5")),
    *(("DELETE", path) for path in ("games/1", "party/people", "packs/sample")),
]


@pytest.fixture
def site(home):
    """The app is called in this process, so these addresses are never put on a network."""
    box, inbox, stop = app.new_box(home, Outputs()), Inbox(), Event()
    box.wake()
    display = Display(box, inbox.send, None)
    loop = Thread(target=run_live, args=(box, inbox, [], stop, [display.refresh]))
    loop.start()
    sites = {lan: web_app(display, lan=lan) for lan in (True, False)}
    yield (
        Rig(box, inbox, BOX),
        lambda address, lan=True, at=BOX: TestClient(sites[lan], at, client=(address, 1)),
    )
    stop.set()
    loop.join()


def test_an_unadmitted_phone_sees_the_score_but_no_pictures_or_controls(site):
    phone = site[1]("192.0.2.7")
    assert [
        phone.get(path).status_code for path in ("/", "/api/state", "/api/games", "/api/evening")
    ] == [200] * 4
    phone.post("/api/knock", json={})
    assert {
        phone.request(
            method, f"/api/{path}", json={}, headers={"X-Forwarded-For": "127.0.0.1"}
        ).status_code
        for method, path in CONTROLS
    } == {403}


def test_the_umpire_button_admits_only_the_phone_that_asked(site):
    rig, client = site
    phone, other = client("192.0.2.7"), client("192.0.2.8")
    assert phone.post("/api/knock", json={}).status_code == 200
    assert "Another phone" in other.post("/api/knock", json={}).json()["detail"]
    rig.tap("umpire", time.monotonic_ns() - 10**9)
    for _ in range(2):
        rig.order(lambda _: None)
    assert [each.get("/api/choices").status_code for each in (phone, other)] == [200, 403]


def test_strange_hosts_origins_and_bodies_are_refused(site):
    local = site[1]("127.0.0.1", lan=False, at="http://127.0.0.1:8052")
    assert local.get("/api/choices").status_code == 200
    assert [
        local.get("/", headers={"Host": host}).status_code
        for host in ("rebound.example", "192.0.2.1")
    ] == [421] * 2
    assert (
        local.post(
            "/api/reply", json={"answer": "no"}, headers={"Origin": "http://other.example"}
        ).status_code
        == 403
    )
    assert local.get("/api/camera.jpg", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert (
        local.post(
            "/api/reply", content='{"answer": "no"}', headers={"Content-Type": "text/plain"}
        ).status_code
        == 415
    )
    assert local.post("/api/reply", json={"answer": "x" * 20_000}).status_code == 413


def test_a_flood_is_refused_without_shutting_others_out(site, monkeypatch):
    monkeypatch.setattr("referee.web.access.BURST", 5)
    monkeypatch.setattr("referee.web.access.REQUESTS_A_SECOND", 0)
    flood = site[1]("192.0.2.7")
    assert [flood.get("/api/clock").status_code for _ in range(6)] == [200] * 5 + [429]
    assert site[1]("192.0.2.8").get("/api/clock").status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("new-game", {"choices": {"game": "irish"}, "seats": ["red"]}, "2 to 8 players"),
        (
            "new-game",
            {"choices": {"rules": ["grase 5"]}, "seats": ["red", "blue"]},
            "Did you mean 'grace'?",
        ),
        ("correct", {"input": "press", "seat": "red"}, "not a correction"),
        ("correct", {"input": "undo"}, "No game is being played"),
        ("press", {"seat": "red", "at_ms": 1, "doubt_ms": 0}, "its own button"),
    ],
)
def test_a_bad_request_says_why_and_changes_nothing(site, path, body, message):
    reply = site[1]("127.0.0.1").post(f"/api/{path}", json=body)
    assert (reply.status_code, site[0].box.phase.name) == (400, "lobby")
    assert message in reply.json()["detail"]


def test_on_a_laptop_only_its_own_page_can_let_a_phone_in(site):
    _, client = site
    phone, laptop = client("192.0.2.7"), client("127.0.0.1")
    phone.post("/api/knock", json={})
    assert phone.post("/api/admit", json={"admit": True}).status_code == 403
    assert laptop.post("/api/admit", json={"admit": True}).status_code == 200
    assert phone.get("/api/clock").json()["umpire"]


def test_a_guest_may_join_once_and_try_three_times_a_minute(site):
    leader, guest = site[1]("127.0.0.1"), site[1]("192.0.2.7")
    leader.post("/api/party/new", json={"minutes": 30, "seats": 4, "choices": {}})
    replies = [
        guest.post("/api/party/join", json={"name": name})
        for name in ("", "Sample A", "Sample B", "C")
    ]
    assert [reply.status_code for reply in replies] == [400, 200, 400, 429]
    assert guest.get("/api/party/me").json() == {"who": 0, "name": "Sample A", "approved": False}
    assert guest.get("/api/party/code.svg").text.count("<svg") == 1
