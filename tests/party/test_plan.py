"""The plan is fair and fits, or says why it cannot."""

from collections import Counter
from dataclasses import replace
from functools import reduce
from itertools import combinations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.notation.rosters import names_in
from referee.party import plan
from referee.party.party import Fixture, Party, Played, Stage, Style
from referee.party.scores import standings


def party_of(people, minutes, seats, style=Style.HEATS):
    names = (f"Sample {number}" for number in range(people))
    return reduce(Party.with_a_guest, names, Party(minutes, seats, style))


def length_s(games):
    return sum(game.clock_s + plan.CHANGING_SEATS_S for game in games)


@settings(max_examples=150)
@given(
    st.integers(3, 60),
    st.integers(10, 120),
    st.integers(2, 8),
    st.sampled_from([Style.HEATS, Style.TEAMS]),
)
@example(3, 10, 2, Style.HEATS)
@example(3, 120, 8, Style.HEATS)
@example(60, 120, 2, Style.TEAMS)
def test_everyone_plays_equally_often_at_even_tables_within_the_time(people, minutes, seats, style):
    party = party_of(people, minutes, seats, style)
    games = plan.games_to_come(party)
    if length_s(games) > 60 * minutes:
        with pytest.raises(RefereeError, match=r"Allow (\d+) minutes") as refusal:
            plan.check_that_it_fits(party)
        plan.check_that_it_fits(
            replace(party, minutes=int(str(refusal.value).split("Allow ")[1].split()[0]))
        )
        return
    plan.check_that_it_fits(party)
    heats = [game.players for game in games if game.stage is Stage.HEAT]
    turns = Counter(who for players in heats for who in players)
    assert (len(turns), len(set(turns.values()))) == (people, 1)
    sizes = [len(set(players)) for players in heats]
    assert sizes == list(map(len, heats))
    assert 2 <= min(sizes) <= max(sizes) <= min(seats, min(sizes) + 1)
    assert 0.9 * 60 * minutes <= length_s(games)
    so_far = Counter(dict.fromkeys(turns, 0))
    for players in heats:  # Nobody has two turns more than anybody else at any time.
        so_far.update(players)
        assert max(so_far.values()) - min(so_far.values()) <= 1


@settings(max_examples=40)
@given(
    st.integers(3, 30), st.integers(2, 8), st.sampled_from(Style), st.randoms(use_true_random=False)
)
def test_a_party_with_comings_goings_and_overruns_ends_with_turns_level(people, seats, style, rng):
    party, came = plan.with_the_next_game(party_of(people, 60, seats, style)), 0
    while party.up:
        players = party.up.players
        assert 2 <= len(set(players)) == len(players) <= seats
        assert set(players) <= set(party.present)
        played = Played(party.up, tuple(rng.sample(range(1, len(players) + 1), len(players))))
        took_s = length_s([party.up]) * rng.uniform(0.7, 1.3)
        party = replace(party, played=(*party.played, played), used_s=party.used_s + took_s)
        if len(party.played) == 2:
            party, came = party.with_a_guest("Sample latecomer"), len(party.people)
        if len(party.played) == 4:
            party = party.with_change(rng.randrange(people), here=False)
        party = plan.with_the_next_game(party)
        assert len(party.played) < 80
    turns = list(map(party.turns_of, party.present))
    assert max(turns) - min(turns) <= 1 or style is Style.WINNER_STAYS
    assert min(turns) > 0
    assert not came or party.turns_of(came) > 0


def test_people_meet_different_people():
    heats = plan.games_to_come(party_of(16, 45, 4))[:-1]
    meetings = Counter(pair for game in heats for pair in combinations(sorted(game.players), 2))
    assert len(heats) == 12
    assert len(meetings) >= 0.85 * meetings.total()


@pytest.mark.parametrize(
    "text",
    [
        "Sample A\r\nSample B\r\n\r\n  Sample C  \r\n",
        "Sample A, Sample B and Sample C",
        "Sample A; Sample B;Sample C;",
        "Sample A\tSample B\tSample C",
        "1. Sample A\n2) Sample B\n• Sample\xa0C",
        "\ufeffName\nSample A\nSample B\nSample C",
        'Age,Name\n12,"Sample A"\n13,Sample B\n14,Sample C',
        "Sample A,12\nSample B,13\nSample C,9",
        "Sample, A\nSample, B\nSample, C",
        "Timestamp,First name,Surname\n1/2/2026 9:30,Sample,A\n1/2/2026 9:31,Sample,B\n,Sample,C",
        "Sample\tA\nSample\tB\nSample\tC",
    ],
)
def test_names_as_people_paste_them(text):
    assert names_in(text) == ["Sample A", "Sample B", "Sample C"]


def test_a_tied_final_is_played_off_and_a_tie_that_lasts_is_shared():
    party = party_of(4, 10, 4)
    party = replace(party, played=(Played(Fixture(Stage.FINAL, (0, 1, 2), 120), (3, 1, 1)),))
    (play_off,) = plan.games_to_come(party)
    assert (play_off.players, play_off.clock_s) == ((1, 2), 60)
    won, tied = (
        replace(party, played=(*party.played, *[Played(play_off, at)] * 2))
        for at in ((2, 1), (1, 1))
    )
    assert [(each.who, each.place) for each in standings(won)] == [(2, 1), (1, 2), (0, 3), (3, 4)]
    assert ([each.place for each in standings(tied)], plan.games_to_come(tied)) == (
        [1, 1, 3, 4],
        [],
    )


def test_someone_who_is_let_back_in_is_level_with_the_rest():
    party = replace(party_of(3, 30, 3), played=(Played(Fixture(Stage.HEAT, (0, 1, 2), 60)),))
    back = party.with_change(0, here=False).letting_in(0)
    assert [back.turns_of(who) for who in back.present] == [1, 1, 1]
