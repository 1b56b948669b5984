"""Who shouted first, at a table where people talk and the array can be moved."""

from random import Random

import pytest

from referee.core.facts import Outcome
from referee.core.house_rules import ClaimBy
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.hearing.directions import angle_between
from referee.hearing.roll_call import saved_shouts
from referee.hearing.seats import LEANS, learn_seat
from referee.notation.house_rules import house_rules
from referee.runtime.phases.phase import GetReady
from referee.runtime.recorder import Recorder
from referee.wording.phrases import Say
from tests.hearing.ears_rig import Hearing
from tests.runtime.box_rig import Table

FOUR = ("red", "blue", "green", "yellow")


@pytest.mark.parametrize("talk_ends_ms", [0, 400])
def test_a_player_who_was_only_talking_never_wins(speech_model, talk_ends_ms):
    table, rng, right = Hearing(speech_model, 4).call_the_roll(), Random(1), 0
    for _ in range(6):
        talker, first, second = rng.sample(SEAT_COLOURS, 3)
        from_ms = rng.uniform(300, 800)
        table.room.talk(talker, table.now_ns + ms(from_ms), (1000 + talk_ends_ms - from_ms) / 1000)
        winner, *_ = table.race((first, 0, 0), (second, rng.uniform(70, 200), 3))
        assert winner.seat in (first, None)
        right += winner.seat == first
    assert right >= 4


def test_a_player_who_talks_and_then_shouts_first_does_not_lose(speech_model):
    table = Hearing(speech_model, 4).call_the_roll(seats=FOUR)
    for first, second in zip(FOUR, reversed(FOUR), strict=True):
        table.room.talk(first, table.now_ns + ms(100), 0.85)
        winner, *_ = table.race((first, 0, 0), (second, 120, 3))
        assert winner.seat in (first, None)


def test_shouts_too_close_to_part_never_go_to_the_later_one(speech_model):
    table, rng = Hearing(speech_model, 4).call_the_roll(), Random(2)
    for _ in range(4):
        first, second = rng.sample(SEAT_COLOURS, 2)
        calls = table.race((first, 0, -4), (second, rng.uniform(0, 45), 4))
        leaders = {call.seat for call in calls if call.at_ns < calls[0].at_ns + ms(50)}
        assert leaders & {first, None}


@pytest.mark.parametrize(("tie_ms", "placed"), [(20, True), (150, False)])
def test_the_voice_tie_setting_says_which_rivals_matter(speech_model, tie_ms, placed):
    """The rival was talking just before, so it cannot be sure of a tie with them."""
    table = Hearing(speech_model, 4).call_the_roll(f"voice-tie {tie_ms}", seats=FOUR)
    table.room.talk("green", table.now_ns, 0.6)
    winner, *_ = table.race(("red", 0, 0), ("green", 100, 0))
    assert winner.seat == ("red" if placed else None)


def test_the_first_animal_is_placed(speech_model):
    table = Hearing(speech_model, 4).call_the_roll(game="menagerie", seats=FOUR)
    for first, second in zip(FOUR, reversed(FOUR), strict=True):
        winner, *_ = table.race((first, 0, 0), (second, 150, 0), word="cat")
        assert (winner.word, winner.seat) == ("cat", first)


@pytest.mark.parametrize("seats", [FOUR[:3], SEAT_COLOURS], ids=["onto gaps", "onto other seats"])
def test_a_turned_array_is_noticed_before_any_wrong_seat(speech_model, seats):
    table = Hearing(speech_model, 4).call_the_roll(seats=seats)
    table.room.turned_by = 1
    for seat in seats[:3]:
        assert [call.seat for call in table.race((seat, 0, 0))] == [None]
    assert not table.listening.seats


def test_the_roll_is_called_again_after_the_microphone_reopens_and_later_recordings_have_it(
    home, speech_model, tmp_path
):
    table, seats = Table(home, model=speech_model, camera=False, channels=4), ("red", "blue")
    table.box.senses.recorder = Recorder(tmp_path, print, live=False)
    table.box.go(GetReady(setup := Setup("snap", seats, house_rules(["claim voice"]))))
    table.wait(20, lambda: table.box.phase.game)
    game, world = table.box.phase.game, table.world
    world.players = None
    world.room.turned_by = 1
    world.now_ns += seconds(2)
    world.room.until(world.now_ns)  # Nobody hears this.
    table.wait(5, lambda: table.said.count(Say.ROLL_CALL) == 2)
    assert game.table.pause
    for seat in seats:
        assert table.said[-1] == f"{seat.title()}, give me your best shout."
        world.room.say(seat, "snap", world.now_ns + ms(500))
        table.wait(2)
    assert table.verdicts[-1].outcome is Outcome.RESUMED
    assert (table.box.phase.game, game.state.setup.rules.claim) == (game, ClaimBy.VOICE)
    assert table.box.senses.listening.seats == set(seats)

    table.box.go(GetReady(setup))
    table.box.phases.close()
    for seat in seats:
        before, after = (
            learn_seat(saved_shouts(tmp_path / name, 4)[seat]) for name in ("game-1", "game-2")
        )
        assert angle_between(before.direction, after.direction) > LEANS
