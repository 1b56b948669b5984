"""Every game that ``referee keep`` has put in ``tests/recorded``, and that command itself."""

from functools import cache
from pathlib import Path

import pytest

from referee.bench import recorded
from referee.errors import RefereeError

CASES = sorted(
    path.parent for path in Path(__file__).parent.parent.glob("recorded/*/expected.json")
)
MENDED = pytest.mark.xfail(strict=True, reason="Once this passes, set known_wrong to false.")
PRESSES = """game irish
players red blue green
10.00 press red
10.02 press blue
10.05 press green
20.00 press red
20.02 press green
20.05 press blue
23 overrule red
25 resume
30.00 press green
36 answer play-on
40.00 press blue
40.02 press green
40.05 press red
43 undo
45 resume
50.00 press green
50.02 press red
50.05 press blue
"""
unaided = cache(recorded.unaided)


@pytest.mark.parametrize(
    ("case", "race"),
    [
        pytest.param(case, race, id=f"{case.name}-{race.at_s}s", marks=[MENDED] * race.known_wrong)
        for case in CASES
        for race in recorded.Expected.of(case).races
    ],
)
def test_the_referee_rules_as_the_table_did(case, race):
    assert recorded.verdict_at(race.at_s, unaided(case)) == race.verdict


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_referee_finds_no_race_that_the_table_did_not_have(case):
    races = recorded.Expected.of(case).races
    assert all(
        any(abs(found.at_s - race.at_s) <= recorded.SAME_RACE_S for race in races)
        for found in unaided(case)
    )


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "game-1").mkdir()
    (tmp_path / "game-1/presses.txt").write_text(PRESSES)
    return tmp_path / "game-1"


def test_overruled_and_undone_races_are_kept_as_known_wrong(recording, tmp_path):
    kept = recorded.keep(recording, tmp_path, "a-test")
    assert [(race.at_s, race.verdict, race.known_wrong) for race in kept.races] == [
        (10, "order green", False),
        (20, "order red", True),
        (40, "no verdict", True),
        (50, "order blue", False),
    ]
    assert recorded.Expected.of(tmp_path / "a-test") == kept
    log = (tmp_path / "a-test/unaided.txt").read_text()
    assert ("answer play-on" in log, "answer red" in log, "undo" in log) == (True, False, False)


def test_a_mistake_names_its_mend_and_leaves_nothing_behind(recording, tmp_path):
    (recording / "presses.txt").write_text("game irish\nplayers red blue")
    for folder, name, message in (
        (tmp_path, "a-test", "not a recording"),
        (recording, "../a-test", "letters, digits and hyphens"),
        (recording, "game-1", "already a test"),
        (recording, "a-test", "no race to test"),
    ):
        with pytest.raises(RefereeError, match=message):
            recorded.keep(folder, tmp_path, name)
    assert [path.name for path in tmp_path.iterdir()] == ["game-1"]
