"""Hands cover the first card of a pile before the camera has seen it."""

import pytest

from referee.core.cards import Rank
from referee.core.inputs import MIDDLE, Answer, Blocked, Cleared, Flip, Press, Showing, Slap
from referee.core.setup import Setup
from referee.core.units import ms
from referee.core.units import seconds as s
from referee.notation.house_rules import house_rules
from tests.judge.test_properties import judged

SEATS = ("red", "blue", "green", "yellow")
BUTTONS = Setup("irish", SEATS, watched=True)
HANDS = Setup("irish", SEATS, house_rules(["claim hands"]), watched=True)
UNCOVERED = Flip(s(6), MIDDLE, Rank.ACE, blur_ns=ms(200))
RED_IS_LAST = [Press(s(5.1 + place / 10), seat) for place, seat in enumerate(reversed(SEATS))]


def after_yellow_picks_up(kind):
    race = [kind(s(1.4 + place / 10), seat) for place, seat in enumerate(SEATS)]
    return [Flip(s(1), MIDDLE, Rank.ACE), *race, Cleared(s(3), MIDDLE), Blocked(s(5), MIDDLE)]


@pytest.mark.parametrize("seen_later", [[], [UNCOVERED], [Showing(s(6), MIDDLE, Rank.ACE)]])
@pytest.mark.parametrize("answer", ["snap", "red"])
def test_the_table_can_say_that_it_was_a_snap_and_the_card_is_counted_once(answer, seen_later):
    state, (_, question, verdict) = judged(
        BUTTONS, [*after_yellow_picks_up(Press), *RED_IS_LAST, *seen_later, Answer(s(8), answer)]
    )
    assert question.reason == "I may have missed a card: was that a snap?"
    assert (verdict.player, verdict.cards) == ("red", dict.fromkeys(SEATS, 13))
    assert state.table.ledger.doubted


@pytest.mark.parametrize(("hands", "outcomes"), [(4, ["unsure"]), (1, [])])
def test_only_a_crowd_of_hands_on_a_bare_middle_is_asked_about(hands, outcomes):
    race = [Slap(s(5.1 + place / 10), seat, plain=False) for place, seat in enumerate(SEATS)]
    _, (_, *verdicts) = judged(HANDS, [*after_yellow_picks_up(Slap), *race[:hands]])
    assert [verdict.outcome for verdict in verdicts] == outcomes


def test_the_counts_are_doubted_if_the_table_plays_on_instead_of_answering():
    items = [*after_yellow_picks_up(Press), *RED_IS_LAST, Flip(s(9), MIDDLE, Rank.FIVE)]
    assert judged(BUTTONS, items)[0].table.ledger.doubted


@pytest.mark.parametrize(("hands", "outcome"), [(4, "unsure"), (2, "false-snap")])
def test_a_plain_slap_on_no_match_is_not_false_if_a_crowd_of_vague_hands_follows(hands, outcome):
    seats = ("green", "yellow", "red", "blue")[:hands]
    race = [Slap(s(2 + place / 10), seat, plain=not place) for place, seat in enumerate(seats)]
    _, (verdict,) = judged(HANDS, [Flip(s(1), MIDDLE, Rank.NINE), *race])
    assert verdict.outcome == outcome
