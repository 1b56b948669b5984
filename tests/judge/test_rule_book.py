"""Each ``##`` heading starts a game, and each ``#=>`` gives part of the next verdict."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from referee import judge_script
from referee.core.facts import Stoppage
from referee.core.inputs import Cleared, Progress, Resume, Seen, Sense, Showing
from referee.core.units import ms
from referee.journal.format import verdict_json
from referee.judge.step import begin, step
from referee.judge.timeline import place_in_line
from referee.notation.script import RUNS_ON_NS, parse_script
from referee.wording.verdicts import written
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


def as_the_camera_reports(script):
    """Through a watched game, in which each pick-up and take-back has to be seen."""
    written_down = parse_script(script)
    state, verdicts = begin(replace(written_down.setup, watched=True)), []

    def feed(*items):
        nonlocal state
        for item in items:
            state, rulings = step(state, item)
            verdicts.extend(rulings)

    def until(at_ns, *, to_play=False):
        nonlocal state
        while state.reported_ns[Sense.BUTTONS] < at_ns:
            now_ns = min(at_ns, max(0, state.reported_ns[Sense.BUTTONS]) + ms(100))
            feed(*(Progress(now_ns, sense) for sense in Sense))
            if (
                state.table.pause
                and state.table.pause.why is Stoppage.TIDYING
                and not state.waiting
            ):
                feed(Resume(now_ns))
            told_ns = verdicts[-1].at_ns if verdicts else 0
            if not state.waiting and (now_ns > told_ns + ms(900) or (now_ns == at_ns and to_play)):
                feed(*_what_the_players_move(state.table, now_ns))

    items = sorted(written_down.inputs, key=place_in_line)
    for item in items:
        until(item.at_ns - 1, to_play=isinstance(item, Seen))
        feed(item)
    until(items[-1].at_ns + RUNS_ON_NS)
    return [verdict_json(written(ruling)) for ruling in verdicts]


def _what_the_players_move(table, now_ns):
    for pile in table.loose_ends.pick_ups:
        yield Cleared(now_ns, pile)
    for pile in {extra.pile for extra in table.loose_ends.extras}:
        cards = table.piles[pile]
        yield Showing(now_ns, pile, cards[-1].rank) if cards else Cleared(now_ns, pile)


def _decided(verdicts):
    """A watched game also pauses while cards are put back."""
    keys = ("outcome", "player", "cards", "middle", "winners")
    return [
        [each[key] for key in keys]
        for each in verdicts
        if each["outcome"] not in ("paused", "resumed")
    ]


@pytest.mark.parametrize("script", GAMES)
def test_the_rule_book_as_the_camera_reports_it(script):
    by_script = [verdict_json(verdict) for verdict in judge_script(script)]
    watched = as_the_camera_reports(script)
    # Where most of the table presses on no match, a camera doubts itself. A script cannot be wrong.
    asked = [place for place, each in enumerate(watched) if "most of you" in each["reason"]]
    if asked:
        by_script, watched = by_script[: asked[0] + 1], watched[: asked[0]]
        assert by_script.pop()["outcome"] in ("false-snap", "unsure")
    assert _decided(watched) == _decided(by_script)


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


@pytest.mark.parametrize(
    ("game", "play", "undone"),
    [
        ("slapjack", "1 flip red J; 1.3 press blue", ["Blue's snap"]),
        ("irish", "1 flip red A; 1.3 press blue", ["Red's pick-up"]),
        ("irish", "1 flip red ?; 1.3 press blue; 5 answer yes", ["Red's pick-up"]),
        ("irish", "1 flip red ?; 1.3 press blue", ["The last verdict"]),
        ("rat-screw", "1 flip red J; 2 flip blue 4", ["Red's pick-up"]),
        ("snap", "camera off; 1 press blue", ["Blue's snap"]),
        ("snap", "1 flip red 4; 1.3 press blue; 1.4 press red", ["The mistake by Blue and Red"]),
        (
            "slapjack",
            "1 flip red J; 1.3 press red; 1.3 press blue; 3 cue; 3.3 press blue",
            ["Blue's snap", "The tie between Red and Blue"],
        ),
        (
            "slapjack",
            "1 flip red J; 1.3 press red; 3 overrule blue",
            ["That correction", "Red's snap"],
        ),
    ],
)
def test_each_undo_names_what_it_takes_back(game, play, undone):
    undos = (f"{9 + place} undo" for place in range(len(undone)))
    script = "\n".join([f"game {game}", "players red blue", *play.split("; "), *undos])
    reasons = [each.reason for each in judge_script(script) if each.outcome == "undo"]
    assert [reason.partition(" is undone")[0] for reason in reasons] == undone
