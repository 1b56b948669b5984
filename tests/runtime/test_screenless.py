"""The box with only its buttons, lamps and speaker."""

from random import Random

import soundfile

from referee.announce.clips import CLIPS
from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Call, Flip, Press
from referee.core.setup import Setup
from referee.core.units import in_ms, seconds
from referee.home.remembered import Memory
from referee.notation.house_rules import house_rules
from referee.runtime import handicaps
from referee.runtime.phases.phase import GetReady, ToLobby
from referee.sim import motions
from referee.sim.players import reaction_ns
from referee.wording.every_phrase import every_phrase
from referee.wording.phrases import Say, clip_name, longest_clip_s
from tests.judge.test_properties import judged
from tests.runtime.box_rig import Table, by_hand, lay, remember


def test_from_power_on_to_a_winner_and_a_second_game_by_pins_alone(home):
    remember(home, "menagerie", "without 3 4 5 6 7 8 9 10")
    table = Table(home)
    assert table.said == ["Let's play Menagerie.", Say.JOIN, Say.NEWCOMERS]
    table.press("umpire")
    assert table.said[-1] == "Let's play Irish Snap."
    table.press("red")
    table.hold("red")
    assert table.said[-2:] == ["Red is in.", Say.NEED_TWO]
    table.press("blue")
    table.press("green")
    assert table.lamps[-1] == {"red", "blue", "green"}
    table.wait(2.5)
    assert table.said[-2:] == ["Green deals.", Say.THEN_HOLD]
    table.hold("blue")
    assert table.said[-10:-7] == [Say.LEFT_OUT, "three", "four"]
    assert table.said[-1] == "Red starts."

    race = table.until_a_verdict("snap")
    assert table.said[-1] == f"{race.player.title()} picks up."
    table.wait(0.3)
    assert table.lamps[-1] == {race.player}
    table.press("umpire")
    assert f"{race.player.title()} was last." in table.said
    (winner,) = table.until_a_verdict("game-over").winners
    assert table.said[-3:] == [f"{winner.title()} wins!", "Red deals next.", Say.AGAIN]
    assert table.world.players.score.mistakes == []
    table.wait(2.5)
    assert table.lamps[-2:] in ([{winner}, set()], [set(), {winner}])

    table.hold("green")
    assert table.said[-1] == "Blue starts."
    assert table.until_a_verdict("snap").player
    assert Table(home).said[-1] == Say.UNFINISHED
    assert Memory.load(home.memory, print).last.game == "irish"


def test_an_unsure_is_answered_undone_and_paused_from_the_buttons(home):
    table = by_hand(home)
    lay(table, None)
    table.press("red", then_s=0.1)
    table.press("blue")
    assert table.said[-3:] == [Say.NOT_SURE, Say.WAS_IT, Say.YES_OR_NO]
    table.hold("red")
    assert table.said[-1] == "Blue picks up."
    table.press("umpire", then_s=0.1)
    table.press("umpire")
    assert (
        " ".join(table.said[-10:])
        == f"Undone. Move one card from Blue. stack. to the middle. {Say.PAUSED}"
    )
    table.hold("blue")
    assert table.said[table.said.index(Say.PLAY_ON) + 1] == "Blue, it's your turn."
    table.hold("umpire")
    assert table.verdicts[-1].outcome == "paused"


def test_nothing_hints_at_a_match_before_its_race_closes(home, tmp_path):
    shown = []
    for rank, folder in ((Rank.ACE, home), (Rank.NINE, type(home)(tmp_path / "other"))):
        table = by_hand(folder)
        table.said.clear()
        table.lamps.clear()
        lay(table, rank)
        table.press("red", then_s=0.3)
        shown.append((table.said, table.lamps))
    assert shown[0] == shown[1] == ([], [set(), {"red"}, set()])


def test_the_lamps_cue_a_slap_off(home):
    table = by_hand(home)
    lay(table, Rank.ACE)
    for seat in ("red", "blue"):
        table.box.press(seat, table.world.now_ns)
    table.wait(0.95)
    assert (table.said[-1], table.lamps[-1]) == (Say.SLAP_OFF, set())
    table.wait(3, lambda: table.lamps[-1])
    assert table.lamps[-1] == {"red", "blue"}
    table.press("blue", then_s=0.1)
    table.press("red")
    assert (table.verdicts[-1].player, table.verdicts[-1].evidence.slap_off) == ("red", True), (
        table.verdicts
    )


def test_the_boxs_own_voice_is_not_a_call(home):
    table = by_hand(home)
    table.speaker.speaking = True
    table.box.handle(Call(table.world.now_ns, "five"), table.world.now_ns)
    table.box.phases.close()
    assert '"call"' not in home.games.journal(1).read_text()


def test_a_long_press_shuts_down_and_keeps_the_game(home):
    table, asked = by_hand(home), []
    table.box.announcer.out.shut_down = lambda: asked.append(True)
    table.press("umpire", 5200)
    assert (asked, table.said[-1]) == ([True], Say.GOODBYE)
    assert Table(home).said[-1] == Say.UNFINISHED


def test_with_no_mat_a_card_at_each_seat_teaches_the_places_for_good(home):
    remember(home, "snap")
    table = Table(home, with_mat=False)
    table.start("red", "green")
    for place, (pile, prompt) in enumerate(
        [("red", "Red, lay"), ("green", "Green, lay"), (MIDDLE, "Now lay")]
    ):
        table.wait(4, lambda prompt=prompt: table.said[-1].startswith(prompt))
        assert table.said[-1].startswith(prompt)
        table.world.tabletop.flip(
            motions.RealCard(Rank.SEVEN, place), "red", pile, table.world.now_ns + seconds(0.2)
        )
    assert table.until_a_verdict("snap").player
    assert table.world.players.score.mistakes == []
    again = Table(home, with_mat=False)
    again.wait(0.2)
    assert set(again.box.senses.view.layout.places) == {"red", "green", MIDDLE}


def test_an_array_is_not_written_off_before_its_first_sound_has_come(home, speech_model):
    table = Table(home, model=speech_model, camera=False, channels=4)
    setup = Setup("snap", ("red", "blue"), house_rules(["claim voice"]), watched=True)
    table.box.go(GetReady(setup))
    table.wait(0.3)
    assert Say.ROLL_CALL in table.said
    assert Say.NEEDS_ARRAY not in table.said


def test_voice_claims_start_with_a_roll_call_or_fall_back_to_buttons(home, speech_model):
    remember(home, "snap", "claim voice", "without 3 4 5 6 7 8 9 10")
    one_microphone = Table(home, model=speech_model)
    one_microphone.start("red", "blue")
    assert Say.NEEDS_ARRAY in one_microphone.said
    one_microphone.box.go(ToLobby())
    table = Table(home, model=speech_model, channels=4)
    table.start("red", "blue", "green")
    assert "shouted first" in table.until_a_verdict("snap").reason
    assert {"Red, give me your best shout.", Say.ROLL_CALL} <= set(table.said)
    assert table.world.players.score.agreed == 1


def test_the_warm_up_offers_handicaps(home):
    table = Table(home, camera=False)
    for seat in ("red", "pink"):
        table.press(seat)
    table.press("umpire", then_s=0.1)
    table.press("umpire")
    table.wait(40, lambda: table.said[-1] == Say.WARMED_UP)
    table.hold("pink")
    ((seat, handicap_ms),) = table.box.joined.next_setup().rules.handicap_ms
    assert seat == "pink"
    assert 150 < handicap_ms < 350


def test_with_warm_up_handicaps_a_five_year_old_wins_about_half():
    rng, typical_ms, winners = Random(0), {"red": 465, "blue": 190}, []
    for _ in range(40):
        tries = {
            seat: [in_ms(reaction_ns(rng, each)) for _ in range(handicaps.ROUNDS)]
            for seat, each in typical_ms.items()
        }
        rules = house_rules(
            [f"handicap {seat} {each}" for seat, each in handicaps.handicaps_ms(tries).items()],
            typical_ms,
        )
        for _ in range(25):
            presses = sorted(
                (Press(reaction_ns(rng, each), seat) for seat, each in typical_ms.items()),
                key=lambda press: press.at_ns,
            )
            winners.append(
                judged(
                    Setup("slapjack", ("red", "blue"), rules),
                    [Flip(0, MIDDLE, Rank.JACK), *presses],
                )[1][0].player
            )
    assert 0.4 <= winners.count("red") / len(winners) <= 0.6, winners.count("red")


def test_every_phrase_has_its_own_clip_and_no_clip_is_spare():
    assert sorted(map(clip_name, every_phrase())) == sorted(path.stem for path in CLIPS.iterdir())


def test_no_clip_mumbles_on_after_its_phrase():
    assert [
        phrase
        for phrase in every_phrase()
        if soundfile.info(CLIPS / f"{clip_name(phrase)}.ogg").duration > longest_clip_s(phrase)
    ] == []


def test_the_clock_offer_is_taken_with_the_umpire_button(home):
    table = by_hand(home, "irish", "ending play-to-end", "clock-offer 100")
    lay(table, Rank.NINE)
    assert table.said[-1] == Say.CLOCK_OFFER
    table.press("umpire")
    assert table.said[-1] == Say.CLOCK
