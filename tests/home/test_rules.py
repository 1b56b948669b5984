"""Every way of giving a house rule reads it alike, and every value that is accepted can be played."""

from dataclasses import fields

import pytest

from referee.core import inputs
from referee.core.house_rules import HouseRules
from referee.core.setup import Setup
from referee.core.units import ms
from referee.home.remembered import Choices
from referee.notation.house_rules import house_rules
from referee.notation.script import parse_script
from referee.notation.script_writer import input_line
from referee.rules import GAMES
from referee.sim.quick_game import play_quickly

SEATS = ("red", "blue", "green")
TIMINGS = [
    each.name
    for each in fields(HouseRules)
    if each.name.endswith("_ms") and each.name != "handicap_ms"
]


@pytest.mark.parametrize(
    "rule", ["top_bottom on", "Top-Bottom: yes", "grace_ms 400", "handicap_ms red 90", "always q j"]
)
def test_a_script_the_settings_and_the_command_line_agree(rule):
    in_a_script = parse_script(f"game irish\nplayers red blue green\n{rule}").setup.rules
    assert in_a_script != HouseRules()
    assert Choices(game="irish").setup(SEATS, (rule,)).rules == in_a_script
    assert Choices(game="irish", rules=[rule]).setup(SEATS).rules == in_a_script


@pytest.mark.parametrize("game", GAMES)
def test_the_settings_rules_for_other_games_and_seats_stop_no_game(game):
    rules = (
        "top_bottom on",
        "strict_calls on",
        "animals cat dog",
        "claim voice",
        "handicap_ms pink 90",
    )
    assert Choices(game=game).setup(SEATS, rules).seats == SEATS


def test_animals_stay_with_their_players_as_the_starting_seat_moves_on():
    choices = Choices(game="menagerie", rules=["animals cat dog"])
    for seats in (("red", "green"), ("green", "red")):
        assert choices.setup(seats).animals == {"red": "cat", "green": "dog"}


def test_default_takes_back_a_rule_from_the_settings():
    mine = Choices(game="irish", rules=["always default", "tie default", "handicap red default"])
    assert mine.setup(SEATS, ("always q", "tie 9", "handicap red 90")).rules == HouseRules()


@pytest.mark.parametrize("game", ["irish", "snap", "rat-screw"])
@pytest.mark.parametrize("value", [0, 60_000])
def test_every_timing_can_be_played_at_both_its_limits(game, value):
    for seed, timing in enumerate(TIMINGS):
        rules = house_rules([f"{timing} {value}", *["ending play-to-end"] * (game == "irish")])
        played = play_quickly(
            Setup(game, SEATS, rules, (3, 0, 4), watched=True), seed, longest_s=16
        )
        assert played.state.table.history.turn_number > 0, timing


@pytest.mark.parametrize(
    "item",
    [
        inputs.Press(ms(1400) + 7, "red", ms(16.25)),
        inputs.Begin(ms(1)),
        inputs.Held(ms(1), "red"),
        inputs.Released(ms(1), "red"),
        inputs.Pause(ms(1), tidying=True),
        inputs.Recount(ms(1), (("red", 3), ("blue", 0)), "blue"),
    ],
)
def test_a_press_log_gives_back_exactly_what_was_recorded(item):
    line = input_line(item, 0, {"red": 1, "blue": 1})
    assert parse_script(f"game snap\nplayers red blue\n{line}").inputs == (item,)
