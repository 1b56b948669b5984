"""A visitor to the demo who slaps, corrects, pauses and fills in forms in any order."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from starlette.testclient import TestClient

from referee import demo
from referee.core.cards import Rank
from referee.core.setup import Setup
from referee.core.units import seconds
from referee.runtime.loop import Inbox
from referee.runtime.phases.phase import GetReady
from referee.runtime.ports import Outputs
from referee.sim.world import World
from referee.web.display import Display
from referee.web.server import web_app

SEATS = ["red", "blue", "green"]


class Visitor:
    """Sends what the page would send. The table's clock stands still for each request."""

    def __init__(self, home, game, seed):
        self.rng, self.inbox, self.verdicts = Random(seed), Inbox(), []
        self.box = demo.simulated_box(
            home, Outputs(verdict_listeners=[self.verdicts.append]), seed, None
        )
        self.world = World(self.box, seed, self.box.clock.now_ns)
        self.display = Display(self.box, self.inbox.send, self.world.visitors)
        site = web_app(self.display, lan=False)
        self.client = TestClient(site, "http://localhost", client=("127.0.0.1", 1))
        self.world.step()
        self.box.go(GetReady(Setup(game, tuple(SEATS), watched=True)))
        self.post("seat", seat="red", taken=True)
        self.wait(4)

    @property
    def game(self):
        self.display.refresh()
        return json.loads(self.display.state)["game"]

    def wait(self, for_s, until=lambda: False):
        end_ns = self.world.now_ns + seconds(for_s)
        while self.world.now_ns < end_ns and not until():
            self.world.step()
            if live := self.box.phase.game:
                assert live.table.ledger.total == 52
        assert not {"handler", "judge"} & set(self.box.announcer.warnings)
        return until()

    def post(self, path, **body):
        with ThreadPoolExecutor(1) as thread:
            reply = thread.submit(self.client.post, f"/api/{path}", json=body)
            while not reply.done():
                if tasks := self.inbox.take(0.01)[0]:
                    self.world.step(tasks)
        assert reply.result().status_code < 500

    def correct(self, input_, **details):
        self.post("correct", input=input_, **details)

    def slap(self):
        for _ in range(self.rng.randint(1, 3)):
            self.post("press", seat="red", at_ms=time.monotonic() * 1000 + 1000, doubt_ms=1)
            self.wait(self.rng.uniform(0.1, 0.8))

    def open_a_correction(self):
        self.correct("pause")
        self.wait(0.9)
        game, pick = self.game, self.rng.choice
        verdict, cards = game["about"].values()
        stacks = [[seat["seat"], seat["stack"]] for seat in game["seats"]]
        corrections = [("flinch", {"seat": pick(SEATS)}), ("resume", {})]
        if game["overrule"]:
            corrections += [
                ("answer", {"choice": pick(list(game["overrule"])), "about": verdict})
            ] * 2
        if game["tops"]:
            card = {"pile": pick(game["tops"])["pile"], "rank": pick(list(Rank)), "about": cards}
            corrections.append(("correct", card))
        if game["face_up"] + sum(count for _, count in stacks) == game["pack"]:
            corrections.append(("recount", {"stacks": stacks, "about": cards}))
        input_, details = pick(corrections)
        self.correct(input_, **details)

    def start_another_game(self):
        choices = {"game": self.rng.choice(["irish", "snap", "slapjack"]), "rules": []}
        self.post("new-game", choices=choices, seats=SEATS)
        assert self.wait(10, until=lambda: self.game)

    def do_anything(self):
        deeds = {
            self.slap: 6,
            self.open_a_correction: 4,
            lambda: self.correct("undo"): 2,
            lambda: self.correct("pause"): 1,
            lambda: self.correct("resume"): 5,
            self.start_another_game: 0.4,
        }
        self.rng.choices(list(deeds), list(deeds.values()))[0]()
        self.wait(self.rng.uniform(0, 1.5))


@pytest.mark.parametrize(("game", "seed"), [("irish", 1), ("snap", 2)])
def test_no_visitor_freezes_the_demo_or_loses_a_card(home, speech_model, game, seed):
    visitor = Visitor(home, game, seed)
    for _ in range(16):
        visitor.do_anything()
    visitor.wait(1)
    assert len(visitor.verdicts) > 10
    visitor.correct("resume")

    def is_played_on_with_the_right_cards():
        table, real = visitor.box.phase.game.table, visitor.world.players.real
        counts_agree = all(table.held(seat) == real.held(seat) for seat in SEATS)
        played = table.turns and table.turns[-1].at_ns > since_ns
        return table.over or (played and counts_agree and not table.pause)

    since_ns = visitor.box.phase.game.table.now_ns
    assert visitor.wait(20, until=is_played_on_with_the_right_cards)
