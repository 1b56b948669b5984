import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from referee import RefereeError, judge_script
from referee.files import read_text
from referee.notation.house_rules import SETTING_NAMES
from referee.notation.script import VERBS

CLEAN = (
    "game irish\nplayers zoë blue\nset always Q\nstacks 5 6\n1.0 flip zoë QH\n1.25 press "
    "blue\n1.5 press zoë # late\n"
)
TYPED = {
    "a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-le"),
    "Windows ANSI": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "tabs": CLEAN.replace(" ", "\t").encode(),
    "hard spaces": CLEAN.replace(" ", "\xa0").encode(),
    "capitals": CLEAN.upper().encode(),
    "decimal commas": CLEAN.replace(".", ",").encode(),
    "commas in lists": CLEAN.replace("zoë blue", "zoë,blue").replace("5 6", "5,6").encode(),
    "curly quotes": CLEAN.replace("zoë", "“zoë”").encode(),
    "a decomposed accent": CLEAN.replace("flip zoë", "flip zoe\u0308").encode(),
    "a suit sign": CLEAN.replace("QH", "Q♥").encode(),
    "lines out of order": "\n".join(reversed(CLEAN.splitlines())).encode(),
    "three decimals after a comma": CLEAN.replace("1.25", "1,250").encode(),
}


@pytest.mark.parametrize("how", TYPED)
def test_scripts_as_people_type_them(how, tmp_path):
    (tmp_path / "game.txt").write_bytes(TYPED[how])
    assert judge_script(read_text(tmp_path / "game.txt")) == judge_script(CLEAN) != []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("set sandwhich on", "line 3: 'sandwhich' is not a setting. Did you mean 'sandwich'?"),
        ("set grace 1,000", "line 3: '1,000' could be a decimal or thousands"),
        ("set grace nan", "line 3: 'nan' is not a number"),
        ("set claim voice", "line 3: Irish Snap is claimed by button or hands"),
        ("stacks 1 2 3", "line 3: There are 2 players but 3 stacks"),
        ("game snap", "line 3: This is a second 'game' line"),
        ("1 flip gren 7", "line 3: 'gren' is not one of the players"),
        ("1 flip red 17", "line 3: '17' is not a card"),
        ("1 flip red", "line 3: The line stops too soon"),
        ("1 pres red", "Did you mean 'press'?"),
        ("1 press red blue", "line 3: 'blue' is one word too many"),
        ("-1 press red", "line 3: '-1' is not a number"),
        ("flip red 7", "line 3: 'flip' needs a time before it"),
    ],
)
def test_a_mistake_names_its_line_and_cause(line, message):
    with pytest.raises(RefereeError, match=message):
        judge_script(f"game irish\nplayers red blue\n{line}")


WORDS = st.sampled_from(
    [
        *VERBS,
        *SETTING_NAMES,
        "set",
        "stacks",
        "red",
        "blue",
        "pool",
        "on",
        "off",
        "?",
        "J",
        "0",
        "1",
        "2,5",
        "1e9",
        "snap",
        "yes",
    ]
)
LINES = st.lists(WORDS | st.text(max_size=3), max_size=4).map(" ".join)


@settings(max_examples=400)
@example("irish", ["set cardless-call 0", "set ending play-to-end", "stacks 1 0", "1 flip red J"])
@example("irish", ["1 recount 0 0", "2 press red", "3 flip red J"])
@given(
    st.sampled_from(["irish", "snap", "rat-screw"]),
    st.lists(LINES | LINES.map("1 ".__add__), max_size=3),
)
def test_any_script_gives_verdicts_or_a_located_error(game, lines):
    try:
        answer = all(
            verdict.reason
            for verdict in judge_script("\n".join([f"game {game}", "players red blue", *lines]))
        )
    except RefereeError as error:
        answer = str(error).startswith("script")
    assert answer
