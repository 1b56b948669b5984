"""The simulator's score catches a referee that has been sabotaged."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from referee.core.cards import Rank
from referee.core.facts import Outcome
from referee.core.inputs import Flip, Stuck
from referee.core.setup import Setup
from referee.core.table.ledger import Ledger
from referee.core.units import FRAME_NS
from referee.notation.house_rules import house_rules
from referee.runtime.phases.phase import Start
from referee.sim.quick_game import play_quickly
from referee.sim.world import World
from referee.vision.tracker import Tracker
from tests.runtime.box_rig import Table

SETUP = Setup("irish", ("red", "blue", "green"), watched=True)


def test_a_judge_that_misplaces_a_card_on_each_award_is_caught(monkeypatch):
    honest, give = play_quickly(SETUP, 1, longest_s=90).score, Ledger.give

    def misplacing(ledger, pile, seat):
        given = give(ledger, pile, seat)
        ledger.pay(seat, next(other for other in ledger.stacks if other != seat))
        return given

    monkeypatch.setattr(Ledger, "give", misplacing)
    score = play_quickly(SETUP, 1, longest_s=90).score
    assert (honest.wrong, honest.recounts) == (0, 0)
    assert score.wrong >= score.drifts == score.recounts >= score.races - 1 > 0


def test_a_judge_that_sends_back_cards_that_are_in_turn_is_caught(monkeypatch):
    monkeypatch.setattr("referee.judge.turns._in_turn", lambda *_: False)
    score = play_quickly(replace(SETUP, game="snap"), 1, longest_s=20).score
    assert score.wrong >= score.sent_back > 0


def _loses_a_card(seen, number):
    return None if number == 1 else seen


def _misreads_every_card(seen, number):
    return replace(seen, rank=(Rank.KING, Rank.QUEEN)[number % 2])


@pytest.mark.parametrize("sabotage", [_loses_a_card, _misreads_every_card])
def test_a_sabotaged_tracker_is_caught(home, monkeypatch, sabotage):
    see, numbers = Tracker.see, count()

    def sabotaged(tracker, frame):
        reports = [
            replace(each, seen=sabotage(each.seen, next(numbers)))
            if isinstance(each.seen, Flip)
            else each
            for each in see(tracker, frame)
        ]
        return [each for each in reports if each.seen]

    monkeypatch.setattr(Tracker, "see", sabotaged)
    table = Table(home)
    table.box.go(Start(SETUP))
    table.wait(0.1)
    score = table.world.players.score
    table.wait(90, lambda: score.wrong or score.unsure or score.recounts)
    assert score.wrong or score.unsure or score.recounts


def test_the_players_remember_a_challenge_that_was_won_as_play_stopped(home):
    table = Table(home)
    table.box.go(Start(replace(SETUP, game="rat-screw")))
    table.wait(0.1)
    players = table.world.players
    table.wait(60, lambda: players.real.challenge_won_by and not players.real.matching_piles())
    winner = players.real.challenge_won_by
    table.wait(0.6)  # The last card lands, and Grace has yet to end.
    table.box.handle(Stuck(table.world.now_ns, "red"), table.world.now_ns)
    award = table.until_a_verdict(Outcome.TAKES)
    assert [verdict.outcome for verdict in table.verdicts[-3:-1]] == [
        Outcome.PAUSED,
        Outcome.RESUMED,
    ]
    table.wait(2)
    assert award.player == winner
    assert (players.score.wrong, players.score.recounts) == (0, 0)


def test_asking_who_won_is_counted_apart_from_the_races(monkeypatch):
    monkeypatch.setattr(Ledger, "recount", lambda ledger, _: ledger.doubt())
    rules = house_rules(["pack pictures", "clock 30"])
    score = play_quickly(replace(SETUP, game="middle-pile", rules=rules), 1, longest_s=90).score
    assert score.unsure == score.unsure_endings == 1


def test_a_seed_sounds_the_same_whenever_it_starts(home):
    def first_sounds(start_ns):
        world = World(Table(home).box, 1, start_ns)
        return [world.room.until(world.now_ns + step * FRAME_NS).samples for step in range(1, 9)]

    assert all(map(np.array_equal, first_sounds(0), first_sounds(31_000)))
