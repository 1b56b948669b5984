"""Bare hands through the whole box: pictures in, verdicts and replays out."""

import pytest

from referee.core.cards import Rank
from referee.core.facts import Outcome
from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Answer, Sense
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.home.remembered import Choices
from referee.notation.house_rules import house_rules
from referee.runtime.box import TOO_SLOW
from referee.runtime.phases.phase import Start
from referee.sim.motions import RealCard
from referee.vision import watch
from referee.vision.layout import Frame
from referee.vision.recogniser import Reading
from referee.wording.phrases import Say, ToSeat
from tests.runtime.box_rig import Table

SEATS = ("red", "green", "white", "purple")


def seated(home, game="irish", *rules, **world):
    table = Table(home, **world)
    table.box.storage.memory.last = Choices(game=game, rules=["claim hands", *rules])
    table.start(*SEATS)
    table.wait(40, lambda: table.world.players)
    table.take_over()
    return table


def lay(table, rank, seat="red"):
    """Gives the time of its reveal."""
    at_ns = table.world.now_ns + ms(600)
    table.world.tabletop.flip(RealCard(rank, 0), seat, MIDDLE, at_ns)
    return at_ns


def slap(table, at_ns, *seats, gap_ms=70):
    for place, seat in enumerate(seats):
        table.world.tabletop.slap_bare(seat, SEATS, at_ns + ms(gap_ms * place))


def test_the_last_hand_picks_up_and_the_replay_outlines_every_arm(home):
    table = seated(home)
    slap(table, lay(table, Rank.ACE) + ms(700), "white", "red", "purple", "green")
    verdict = table.until_a_verdict(*Outcome)
    assert (verdict.outcome, verdict.player) == (Outcome.SNAP, "green")
    assert verdict.order == ("white", "red", "purple", "green")

    table.wait(1)
    replay = table.box.phase.game.replays.clips[verdict.evidence.case_ns].result().outlined()
    assert replay.times_ns[0] < verdict.evidence.reveal_ns
    assert replay.times_ns[-1] > max(verdict.evidence.presses_ns.values())
    assert {arm.seat for arm in replay.arms[-1]} >= set(SEATS)
    assert not list(home.folder.rglob("*.replays"))


def test_a_race_in_which_frames_were_lost_is_left_to_the_table(home):
    table = seated(home)
    slap(table, lay(table, Rank.ACE) + ms(700), "white", "red", "purple", "green")
    table.wait(1.32)
    table.world.unplugged.add(Sense.CAMERA)
    table.wait(0.12)
    table.world.unplugged.clear()
    assert table.until_a_verdict(*Outcome).outcome is Outcome.UNSURE


def test_a_crowd_of_hands_on_a_first_card_that_went_unseen_is_asked_about(home, monkeypatch):
    table = seated(home)
    slap(table, lay(table, Rank.ACE) + ms(700), *SEATS)
    assert table.until_a_verdict(*Outcome).outcome is Outcome.SNAP
    table.world.tabletop.sweep(MIDDLE, "purple", table.world.now_ns + ms(900))
    table.wait(3)
    monkeypatch.setattr("referee.vision.unread.HALF_HIDDEN", 0)
    monkeypatch.setattr("referee.vision.recogniser.vote", lambda _: (0, 0.1))
    monkeypatch.setattr(Reading, "maybe_a_card", False)
    monkeypatch.setattr("referee.vision.naming.LEAST_CLEAN_CHANCE", 2)
    slap(table, lay(table, Rank.ACE, "purple") + ms(500), *SEATS[:3])
    table.wait(5)
    assert table.verdicts[-1].reason == "I may have missed a card: was that a snap?"
    table.box.handle(Answer(table.world.now_ns, "snap"), table.world.now_ns)
    table.wait(1)
    assert table.said[-1] is Say.WHOSE_HAND_LAST


def test_a_seat_whose_hand_never_came_picks_up(home):
    table = seated(home)
    slap(table, lay(table, Rank.ACE) + ms(900), "white", "red", "green")
    verdict = table.until_a_verdict(*Outcome)
    assert (verdict.outcome, verdict.player) == (Outcome.SNAP, "purple")


def test_laying_squaring_and_gathering_are_not_slaps_but_a_lone_hand_is(home):
    table = seated(home, "slapjack")
    for rank, seat in ((Rank.FOUR, "red"), (Rank.NINE, "green")):
        lay(table, rank, seat)
        table.wait(1.6)
    table.world.tabletop.square_up(MIDDLE, "white", table.world.now_ns + ms(200))
    table.wait(2)
    assert table.verdicts == []
    slap(table, lay(table, Rank.SIX, "white") + ms(700), "purple")
    verdict = table.until_a_verdict(*Outcome)
    assert (verdict.outcome, verdict.player) == (Outcome.FALSE_SNAP, "purple")


def test_a_flinch_is_asked_about(home):
    table = seated(home)
    table.world.tabletop.flinch("white", SEATS, lay(table, Rank.NINE) + ms(900))
    verdict = table.until_a_verdict(*Outcome)
    assert (verdict.outcome, verdict.seats) == (Outcome.UNSURE, ("white",))
    assert ToSeat.FLINCHED.of("white") in table.said


def test_one_press_names_the_hand_that_the_camera_could_not(home):
    table = seated(home)
    slap(table, lay(table, Rank.ACE) + ms(700), "white", "red")
    assert table.until_a_verdict(*Outcome).outcome is Outcome.UNSURE
    assert table.said[-2:] == [Say.THAT_WAS_A_SNAP, Say.WHOSE_HAND_LAST]
    table.press("purple")
    assert (table.verdicts[-1].outcome, table.verdicts[-1].player) == (Outcome.SNAP, "purple")


@pytest.mark.parametrize("give_up", [False, True])
def test_with_no_mat_each_player_reaches_in(home, give_up):
    table = Table(home, with_mat=False)
    table.box.storage.memory.last = Choices(game="irish", rules=["claim hands"])
    table.start("red", "green")
    table.wait(5, lambda: Say.LAY_MIDDLE in table.said)
    lay(table, Rank.FIVE)
    table.wait(5, lambda: Say.PLACES_KNOWN in table.said)
    table.world.tabletop.set_out({})
    table.wait(10, lambda: table.box.phase.name == "reaching-in")
    if give_up:
        table.press("umpire")
    table.wait(15, lambda: table.box.phase.game)
    claim = table.box.phase.game.heading.setup.rules.claim
    assert claim is (ClaimBy.BUTTON if give_up else ClaimBy.HANDS)
    if not give_up:
        places = {
            pile: complex(*at.mean(axis=0)) for pile, at in table.box.senses.layout.places.items()
        }
        red, green = (places[seat] - places[MIDDLE] for seat in ("red", "green"))
        assert red.imag > 4 * abs(red.real)
        assert -green.real > 4 * abs(green.imag)


@pytest.mark.parametrize("claim", ["hands", "button"])
def test_too_few_frames_for_bare_hands_are_spoken_of_once_and_shown_until_there_are_plenty(
    home, monkeypatch, claim
):
    monkeypatch.setattr(watch, "PACE_FRAMES", 6)
    table = Table(home)
    table.box.go(Start(Setup("irish", SEATS, house_rules([f"claim {claim}"]), watched=True)))
    box, still = table.box, table.world.tabletop.frame(table.world.now_ns)

    def is_shown_at(fps):
        for _ in range(watch.PACE_FRAMES + 1):
            now_ns = box.clock.now_ns + seconds(1 / fps)
            for sight in box.senses.see(Frame(now_ns, still)):
                box.handle(sight, now_ns)
        return TOO_SLOW in box.announcer.warnings.values()

    by_hands = claim == "hands"
    assert [is_shown_at(fps) for fps in (24, 20, 24, 30)] == [False, by_hands, by_hands, False]
    assert table.said.count(Say.TOO_SLOW) == by_hands
