"""Each ``##`` heading starts a game, and each ``#=>`` gives part of the next verdict."""

import json
from pathlib import Path

import pytest

from referee import judge_script
from referee.journal.format import verdict_json
from tests.conftest import shared

GAMES = [
    pytest.param(script, id=f"{page.stem}: {title}")
    for page in sorted((Path(__file__).parent / "rule_book").glob("*.txt"))
    for title, _, script in (game.partition("\n") for game in page.read_text().split("## ")[1:])
]


def check(script):
    expected = [json.loads(line[3:]) for line in script.splitlines() if line.startswith("#=>")]
    verdicts = [verdict_json(verdict) for verdict in judge_script(script)]
    assert [verdict["outcome"] for verdict in verdicts] == [part["outcome"] for part in expected]
    assert [
        {key: verdict[key] for key in part}
        for verdict, part in zip(verdicts, expected, strict=True)
    ] == expected


@pytest.mark.parametrize("script", GAMES)
def test_the_rule_book(script):
    check(script)


def test_the_published_examples():
    examples = sorted(shared("rules/examples").glob("*.txt"))
    assert examples
    for example in examples:
        check(example.read_text())


def test_after_104_flips_with_no_match_everyone_shuffles():
    flips = [f"{n + 1} flip {('red 9', 'blue 4')[n % 2]}" for n in range(104)]
    assert judge_script("\n".join(["game snap", "players red blue", *flips[:-1]])) == []
    (verdict,) = judge_script("\n".join(["game snap", "players red blue", *flips]))
    assert (verdict.outcome, verdict.cards) == ("shuffle", {"red": 26, "blue": 26})


def test_with_no_cards_anywhere_26_calls_make_a_draw():
    heading = "game irish\nplayers red blue\nset ending play-to-end\nset jokers 2\nstacks 1 1\n"
    *calls, last = judge_script(f"{heading}1 flip red 9\n2 flip blue JOKER\n100 cue")
    assert [call.outcome for call in calls] == ["call"] * 26
    assert (last.outcome, last.winners, last.losers) == ("game-over", (), ())


def test_the_reason_is_one_plain_sentence():
    (verdict,) = judge_script(
        "game irish\nplayers red blue\n1 flip red 7\n2 flip blue 2\n2.930 press "
        "red\n2.944 press blue"
    )
    assert verdict.reason == "Blue slapped last, by 14 ms, and picks up 2 cards: a two on Two."
