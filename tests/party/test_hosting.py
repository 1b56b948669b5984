"""A whole party on a real box with buttons alone, on a simulated clock."""

import json
import shutil
from random import Random

import pytest

from referee import app
from referee.core.inputs import Sense
from referee.core.units import NS_PER_S, ms, seconds
from referee.home.parties import Parties
from referee.home.remembered import Choices
from referee.party.scores import standings
from referee.runtime.ports import Edge, Outputs
from referee.web.party import PersonChange, _change_a_person
from tests.conftest import PROJECT, referee
from tests.party.test_plan import party_of
from tests.runtime.box_rig import NoteTaker

STEP_NS = ms(250)


class Hall:
    """People with higher numbers are quicker."""

    def __init__(self, home):
        self.home, self.now_ns, self.rng = home, seconds(10), Random(0)
        self.switch_on()

    def switch_on(self):
        self.box = app.new_box(self.home, Outputs(speaker=NoteTaker()))
        self.box.clock.now_ns = self.now_ns
        for sense in (Sense.CAMERA, Sense.MICROPHONE):
            app.go_without(self.box, sense, "There is none.")
        self.box.wake()

    def wait(self, for_s):
        for _ in range(seconds(for_s) // STEP_NS):
            self.now_ns += STEP_NS
            self.box.tick(self.now_ns)
        assert not {"handler", "judge", "mistake"} & set(self.box.announcer.warnings)

    def press(self, after_ms, for_ms=60):
        edges = [
            Edge(seat, self.now_ns + ms(each + for_ms * (not down)), down)
            for seat, each in after_ms.items()
            for down in (True, False)
        ]
        for edge in sorted(edges, key=lambda edge: edge.at_ns):
            self.now_ns = edge.at_ns
            self.box.handle(edge, self.now_ns)

    def go_on(self):
        seats = list(self.box.host.names)
        if self.box.phase.name == "check-in":
            self.wait(self.rng.uniform(20, 50))
            self.press(dict.fromkeys(seats, 1))
            self.wait(3)
        elif self.box.phase.game.table.pause:
            self.press({seats[0]: 1}, for_ms=1200)
            self.wait(2)
        else:
            self.wait(self.rng.uniform(4, 8))
            if self.box.phase.game and not self.box.phase.game.table.over:
                quickest = sorted(self.box.host.party.up.players, reverse=True)
                # In Snap the quickest mostly wins, and the others pick up a few by their speed.
                winner = self.rng.choices(quickest, [8**-n for n in range(len(quickest))])[0]
                seat = seats[self.box.host.party.up.players.index(winner)]
                self.press(dict.fromkeys(seats, 90) | {seat: 1})


def test_seventeen_people_with_a_latecomer_a_leaver_and_a_power_cut(home):
    hall = Hall(home)
    hall.box.host.gather(party_of(17, 30, 6), Choices(game="snap"), ["Sample forfeit"])
    hall.box.go(hall.box.host.begin())
    started_ns, happened = hall.now_ns, set()
    while hall.box.phase.name != "podium":
        host, game = hall.box.host, hall.box.phase.game
        played = len(host.party.played)
        if played == 1 and "late" not in happened:
            happened.add("late")
            host.change(host.party.with_a_guest("Sample latecomer"))
        elif played == 3 and "left" not in happened:
            happened.add("left")
            host.change(host.party.with_change(0, here=False))
        elif played == 4 and game and len(game.verdicts) > 5 and "cut" not in happened:
            happened.add("cut")
            results, points = host.party.played, game.table.tally.points
            hall.switch_on()
            hall.wait(1)
            assert (hall.box.host.party.played, hall.box.phase.game.table.tally.points) == (
                results,
                points,
            )
        hall.go_on()

    party = hall.box.host.party
    assert happened == {"late", "left", "cut"}
    assert (hall.now_ns - started_ns) / NS_PER_S == pytest.approx(1800, rel=0.1)
    assert len(set(map(party.turns_of, party.present))) == 1
    finalists = party.played[-1].fixture.players
    assert [score.who for score in standings(party)[:2]] == sorted(finalists, reverse=True)[:2]
    assert party.people[standings(party)[0].who].name == "Sample latecomer"
    assert party.played[0].forfeit == "Sample forfeit"
    assert Hall(home).box.phase.name == "podium"


def test_a_party_of_version_1_opens_whole_and_exports_names_as_text(home):
    (home.folder / "parties").mkdir(parents=True)
    frozen = shutil.copy(PROJECT / "tests/frozen/party-1.json", home.folder / "parties/000001.json")
    saved = Parties(home).last(pytest.fail)
    assert saved.model_dump(mode="json") == json.loads(frozen.read_text())
    assert saved.as_csv().splitlines()[1] == "1,heat,'=Sample A,,2,2,311.5,7"


def test_the_plan_is_printed_or_refused_with_the_mend(tmp_path):
    names = tmp_path / "names.txt"
    names.write_text("\n".join(f"Sample {n}" for n in range(17)), encoding="utf-16")
    done = referee("party", names, "--minutes", 30, "--seats", 6, "--plan", "--json")
    games = [json.loads(line) for line in done.stdout.splitlines()]
    assert [game["stage"] for game in games] == ["heat"] * 9 + ["final"]
    assert (games[0]["players"][0], games[-1]["players"]) == ("Sample 0", [])
    refused = referee("party", names, "--minutes", 10, "--seats", 2, "--plan")
    assert (refused.returncode, "Allow 30 minutes, or add seats" in refused.stderr) == (2, True)


def test_a_player_who_is_removed_in_mid_game_leaves_it_and_comes_last(home):
    hall = Hall(home)
    hall.box.host.gather(party_of(3, 10, 3), Choices(game="irish"), [])
    hall.box.go(hall.box.host.begin())
    hall.go_on()
    _change_a_person(PersonChange(who=1, remove=True), hall.box)
    hall.wait(2)
    hall.press({"red": 1, "green": 50})
    hall.wait(200)
    assert hall.box.host.party.played[0].places == (1, 3, 2)
    hall.box.go(hall.box.host.finish_now())
    assert hall.box.phase.name == "podium"
