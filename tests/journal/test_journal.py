import csv
import io
import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.journal import records
from referee.journal.format import INPUT_NAMES
from referee.journal.replay import open_journal, rejudge, ruling_of, standing
from referee.journal.spreadsheets import races_csv
from tests.conftest import PROJECT

FROZEN = PROJECT / "tests/frozen/journal-1.jsonl"
FROZEN_2 = FROZEN.with_name("journal-2.jsonl")
WHOLE = FROZEN.read_bytes()
LINES = WHOLE.splitlines(keepends=True)


def save(home, number, content=WHOLE):
    home.games.folder.mkdir(parents=True, exist_ok=True)
    home.games.journal(number).write_bytes(content)
    return home.games.journal(number)


def test_a_version_1_journal_opens_whole():
    game = open_journal(FROZEN)
    assert (game.damaged_lines, game.whole_bytes) == ([], FROZEN.stat().st_size)
    assert (game.heading.setup.game, game.heading.names) == (
        "irish",
        {"red": "=Équipe <b>rouge</b>"},
    )
    assert (
        game.verdicts[0].reason
        == "Blue slapped last, by 14 ms, and picks up 2 cards: a two on Two."
    )
    assert game.verdicts[-1].winners == ("red",)
    assert [*map(ruling_of, rejudge(game)[1])] == [*map(ruling_of, game.verdicts)]


def test_a_version_2_journal_with_every_kind_of_input_opens_whole():
    game = open_journal(FROZEN_2)
    assert (game.damaged_lines, game.whole_bytes) == ([], FROZEN_2.stat().st_size)
    assert set(INPUT_NAMES.values()) <= set(map(type, game.inputs))
    assert game.verdicts[-1].winners == ("red",)
    assert [*map(ruling_of, rejudge(game)[1])] == [*map(ruling_of, game.verdicts)]


def test_a_journal_from_a_newer_referee_is_refused(home):
    with pytest.raises(RefereeError, match="line 1: A newer referee"):
        open_journal(save(home, 1, LINES[0].replace(b'"journal":1', b'"journal":3')))


ODD = st.sampled_from(
    [None, -1, 10**30, 1.5, "", "red", "nobody", "middle", [], {}, [["red", -5]], True]
)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(LINES) - 1), st.integers(0, 20), ODD, st.binary(max_size=4))
def test_a_damaged_journal_opens_up_to_the_damage_or_is_refused(home, line, key, value, noise):
    record = json.loads(LINES[line])
    record[list(record)[key % len(record)]] = value
    path = save(
        home,
        1,
        b"".join(
            [*LINES[:line], json.dumps(record).encode() + noise[3:] + b"\n", *LINES[line + 1 :]]
        ),
    )
    try:
        game = open_journal(path)
    except RefereeError:
        assert line == 0
        return
    assert game.damaged_lines[:1] in ([], [line + 1])
    assert rejudge(game)[0].table.ledger.total >= 0
    assert races_csv(home.games)


def test_undone_and_answered_races_do_not_stand():
    verdicts = open_journal(FROZEN).verdicts
    assert [verdict.outcome for verdict in standing(verdicts)] == ["snap", "snap", "false-snap"]


def test_names_stay_text_in_the_spreadsheet(home):
    save(home, 1)
    rows = list(csv.DictReader(io.StringIO(races_csv(home.games).removeprefix("\ufeff"))))
    assert (rows[0]["name"], rows[0]["reaction_ms"]) == ("'=Équipe <b>rouge</b>", "430.0")


def test_the_spreadsheet_has_handicaps_and_whoever_picked_up_by_not_slapping(home):
    save(home, 1, FROZEN_2.read_bytes())
    rows = list(csv.DictReader(io.StringIO(races_csv(home.games))))[:3]
    assert [(row["seat"], row["place"], row["decided"], row["handicap_ms"]) for row in rows] == [
        ("blue", "1", "False", "50"),
        ("red", "2", "False", "0"),
        ("green", "", "True", "0"),
    ]


def test_a_name_in_other_letters_is_one_person_and_abandoned_seats_are_nobody(home):
    save(home, 1, FROZEN_2.read_bytes())
    save(home, 2, FROZEN_2.read_bytes().replace(b"Sample A", b"SAMPLE a"))
    abandoned = FROZEN_2.read_bytes().splitlines(keepends=True)[0]
    save(home, 3, abandoned.replace(b"Sample A", b"Sample B"))
    board = [(each.name, each.wins) for each in records.evening(home.games)]
    assert (board[0], len(board)) == (("SAMPLE a", 2), 3)


def test_the_evening_follows_names_across_games_and_ends_at_a_long_break(home):
    save(home, 1, WHOLE.replace(b"T19:", b"T09:"))
    save(home, 2)
    save(home, 3, WHOLE.replace(b'"names":{"red"', b'"names":{"blue"'))
    board = {each.name: each for each in records.evening(home.games)}
    assert [(each.games, each.wins) for each in (board["=Équipe <b>rouge</b>"], board["Red"])] == [
        (2, 1),
        (1, 1),
    ]


def test_over_the_cap_the_oldest_pictures_go_and_games_never_do(home):
    for number in (1, 2):
        save(home, number)
        home.games.save_picture(number, 5, b"x" * 1000)
    assert home.games.make_room(2 * FROZEN.stat().st_size + 1500)
    assert [home.games.picture(number, 5).exists() for number in (1, 2)] == [False, True]
    assert not home.games.make_room(10)
    assert home.games.numbers() == [2, 1]
    shutil.rmtree(home.games.folder)
    assert home.games.summaries() == []
