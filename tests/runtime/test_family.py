"""A family's evening, by pins alone, checking what is said."""

import pytest
import soundfile

from referee import judge_script
from referee.announce.clips import CLIPS, GAP_S
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Cleared, Flip, Sense
from referee.core.words import SEAT_COLOURS
from referee.home.remembered import Choices, Memory
from referee.notation.script import parse_script
from referee.runtime.joined import Joined
from referee.runtime.ports import SenseStatus
from referee.sim.quick_game import play_quickly
from referee.wording import speech
from referee.wording.lessons import LESSONS, Guide
from referee.wording.menus import Item
from referee.wording.phrases import Say, clip_name
from tests.conftest import PROJECT
from tests.runtime.box_rig import Table, by_hand, lay, remember


def with_buttons_alone(home, game, *rules, seats=("red", "blue", "green"), **options):
    remember(home, game, *rules)
    table = Table(home, camera=False, **options)
    table.start(*seats)
    table.take_over()
    table.wait(2)
    return table


def test_an_evening_of_snap_with_buttons_alone(home):
    table = with_buttons_alone(home, "snap", "points 3")
    assert not {Say.NO_CAMERA, Say.NO_MICROPHONE} & set(table.said)
    assert table.said[-4:] == [Say.BUTTONS_ALONE, Say.FIRST_TO, "three", "Red starts."]

    table.race(blue=0, red=40, green=1600)
    assert (len(table.verdicts), table.said[-3:]) == (1, ["Blue was first.", Say.THAT_MAKES, "one"])
    table.tap()
    assert table.said[-4:] == ["Blue was first.", Say.BY, "forty", Say.MILLISECONDS]
    table.race(red=0, green=5)
    assert table.said[-2:] == [Say.DEAD_HEAT, Say.TO_POOL]
    table.race(green=0)
    table.tap(2)
    assert table.said[-2:] == [Say.UNDONE, Say.PAUSED]
    table.hold("red")
    table.wait(1.5)
    assert table.verdicts[-1].points == {"red": 0, "blue": 1, "green": 0}
    table.race(blue=0)
    table.race(blue=0)
    assert table.said[-3:] == ["Blue wins!", "Red deals next.", Say.AGAIN]
    assert home.games.summary(1).winners == ("blue",)


def test_an_evening_of_irish_snap_with_buttons_alone(home):
    table = with_buttons_alone(home, "irish", "clock 40")
    assert table.said[-4:-1] == [Say.TIME_LIMIT, "forty", Say.SECONDS]
    table.race(red=0, green=50, blue=90)
    assert table.said[-3:] == ["Blue was last.", Say.THAT_MAKES, "one"]

    table.race(green=0)
    assert table.said[-3:] == [Say.FEW_SLAPPED, Say.WAS_IT, Say.YES_OR_NO]
    table.tap()
    assert table.said[-2:] == ["Too keen, Green!", Say.PICK_UP]

    table.wait(1)
    table.race(red=0, green=50, blue=51, then_s=0.9)
    assert table.said[-1] == Say.SLAP_OFF
    table.wait(3, lambda: table.lamps[-1])
    table.race(blue=200, green=260)
    assert table.said[-3:] == ["Green was last.", Say.THAT_MAKES, "two"]
    assert table.until_a_verdict("game-over").reason == "Time is up: Red wins, with 0 points."


def test_a_flinch_a_leaver_and_the_winner_need_no_screen(home):
    table = with_buttons_alone(home, "irish", seats=("red", "blue", "green", "pink"))
    table.choose(Item.FLINCH, "blue")
    assert table.said[-2:] == ["Too keen, Blue!", Say.PICK_UP]
    assert Say.PAUSED not in table.said
    table.choose(Item.LEAVE, "pink")
    assert table.box.phase.game.table.seats == ("red", "blue", "green")
    table.choose(Item.WINNER, "green")
    assert table.verdicts[-1].winners == ("green",)


def test_a_menu_that_is_left_alone_lets_play_go_on(home):
    table = with_buttons_alone(home, "snap")
    table.tap(3)
    assert table.box.phase.game.table.pause
    table.wait(11)
    assert table.said[-1] == Say.PLAY_ON


def test_saved_rules_the_voice_and_the_camera_are_chosen_from_the_buttons(home):
    memory = Memory()
    memory.save_rules("Sample rules", Choices(game="irish", rules=["sandwich on", "always Q"]))
    memory.save(home.memory)
    table = Table(home)
    table.choose("Sandwiches snap. These always snap: queen", "red")
    table.choose(Item.CAMERA_ASIDE, "red")
    table.choose(Item.QUIET, "red")
    table.choose(Item.SOFTER, "red")
    table.hold("umpire")
    table.start("red", "blue")
    assert table.box.phase.game.table.by_buttons_alone
    assert {"Sandwiches snap.", Say.BUTTONS_ALONE} <= set(table.said[-9:])
    kept = Memory.load(home.memory, print)
    assert (kept.talk, kept.volume, table.speaker.volume) == ("quiet", 0.625, 0.625)


def test_a_sense_is_missed_only_if_the_box_had_it(home):
    table = Table(home)
    table.wait(0.2)
    table.box.handle(SenseStatus(Sense.CAMERA, "Unplugged."), table.world.now_ns)
    assert (Say.NO_CAMERA in table.said, Say.NO_MICROPHONE in table.said) == (True, False)


def test_a_taught_first_game(home):
    remember(home, "irish")
    table = Table(home, camera=False)
    table.press("red")
    table.press("blue")
    table.choose(Item.LESSON, "red")
    table.wait(40, lambda: table.said[-1] == Say.SNAP)
    table.race(blue=300, red=420, then_s=6)
    assert table.said[table.said.index(LESSONS["irish"][0]) :][:21] == [
        *LESSONS["irish"],
        Guide.LETS_TRY,
        *("Red, turn a card over onto the pile.", Guide.AND_SAY, "ace"),
        *("Blue, turn a card over onto the pile.", Guide.AND_SAY, "two"),
        *("Red, turn a card over onto the pile.", Guide.AND_SAY, "three"),
        *(Guide.PRACTISE, Say.SNAP, "Red was last.", Guide.WOULD_PICK_UP, Guide.READY),
        *("Let's play Irish Snap.", "Blue deals."),
    ]
    table.hold("red")
    assert table.said[-1] == "Red starts."


def test_a_little_ones_game(home):
    remember(home, "middle-pile")
    table = Table(home)
    table.choose(Item.LITTLE, "blue")
    table.choose(Item.SLOW, "blue")
    table.start("red", "blue")
    table.take_over()
    assert " ".join(table.said[-8:]) == (
        "A gentle pace: twice as long for everything. We're going easy on Blue. "
        "Blue has a head start of two hundred fifty milliseconds. Red starts."
    )
    lay(table, Rank.FOUR)
    table.race(blue=0, then_s=2)
    assert table.said[-1] == "Not that one, Blue. The first is free. Play on!"
    for rank in (Rank.FOUR, Rank.NINE):
        lay(table, rank)
    table.race(blue=1300)
    assert table.said[-2:] == [Say.SNAP, "Blue takes the cards!"]
    table.box.handle(Cleared(table.world.now_ns, MIDDLE), table.world.now_ns)
    lay(table, Rank.TWO)
    table.race(blue=0)
    assert "Too keen, Blue!" in table.said


@pytest.mark.parametrize("game", ["snap", "irish"])
def test_a_little_one_has_an_equal_share_by_the_second_game(game):
    seats, decided = SEAT_COLOURS[:4], []
    typical_ms = dict.fromkeys(seats, 190) | {"blue": 465}
    for seed in range(10):
        joined = Joined(
            Memory(last=Choices(game=game, rules=["little blue", "clock 240", "packs 2"])), ()
        )
        for number in range(2):
            played = play_quickly(
                joined.next_setup(seats), 2 * seed + number, typical_ms=typical_ms
            )
            races = [
                each
                for each in played.verdicts
                if each.outcome == "snap" and not each.evidence.slap_off
            ]
            for race in races:
                joined.note_a_race(race.evidence.presses_ns)
        decided += [race.player for race in races if all(race.cards.values())]
    assert decided.count("blue") / len(decided) == pytest.approx(1 / 4, rel=1 / 3)


def test_after_a_long_silence_it_says_whose_turn_it_is_once_even_on_a_match(home):
    table = by_hand(home)
    table.wait(0.2)
    table.box.phase.on_input(Flip(table.world.now_ns, MIDDLE, Rank.ACE))
    table.wait(30)
    assert table.said[table.said.index("Red starts.") + 1 :] == ["Blue, it's your turn."]


def test_a_lively_box_remarks_and_a_card_cuts_it_short(home):
    table = with_buttons_alone(home, "snap", "points 4", talk="lively")
    table.race(red=0, blue=100)
    table.race(red=0, blue=100)
    table.race(red=0, blue=100)
    assert table.said[-1] == Say.THREE_RUNNING
    table.box.phase.on_input(Flip(table.world.now_ns, "red", Rank.ACE))
    assert table.speaker.hushed == 1


def test_a_win_has_a_fanfare_and_lamps(home):
    table = with_buttons_alone(home, "snap", "points 1", talk="lively")
    table.race(green=0)
    assert table.said[-5:-3] == [Say.FANFARE, "Green wins!"]
    assert all({seat} in table.lamps[-16:] for seat in ("red", "blue", "green"))


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("4 9 4", "A sandwich: four nine four Blue was last."),
        ("A", "It matched the call: ace Blue was last."),
        ("Q 7 7", "A pair: seven seven Blue was last."),
        ("J Q K", "Three in a row: jack queen king Blue was last."),
    ],
)
def test_why_gives_the_reason_first_in_under_five_seconds(cards, reason):
    seats = ("red", "blue")
    flips = [f"{n + 1} flip {seats[n % 2]} {card}" for n, card in enumerate(cards.split())]
    script = "\n".join(["game irish", "players red blue", "sandwich on", "run on", *flips])
    script += "\n3.5 press red\n3.777 press blue"
    phrases = speech.explanation(judge_script(script)[0], parse_script(script).setup)
    assert " ".join(phrases).startswith(reason)
    assert (
        sum(soundfile.info(CLIPS / f"{clip_name(each)}.ogg").duration + GAP_S for each in phrases)
        < 5
    )


def test_the_printed_card_has_every_games_rules():
    card = " ".join((PROJECT / "referee/web/static/card.html").read_text().split())
    assert [each for lesson in LESSONS.values() for each in lesson if each not in card] == []
