"""The judge speaks in facts, each part of the table is changed in one place, and work stays linear."""

import ast
import re
from dataclasses import fields, is_dataclass

from referee import judge_script
from referee.core.setup import Setup
from referee.core.table import Table
from referee.judge.timeline import Timeline
from tests.conftest import PROJECT


def modules(*packages):
    for package in packages:
        for path in (PROJECT / "referee" / package).rglob("*.py"):
            yield path, ast.parse(path.read_text())


def test_no_sentence_is_left_in_the_core_the_rules_or_the_judge():
    found = []
    for path, tree in modules("core", "rules", "judge"):
        notes = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        found += [
            (path.name, node.value)
            for node in ast.walk(tree)
            if isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and id(node) not in notes
            if re.search(r" [a-z]+ | [a-z]+[.?]", node.value)
        ]
    assert found == []


def _field_names(part):
    for each in fields(part):
        yield each.name
        if is_dataclass(value := getattr(part, each.name)):
            yield from _field_names(value)


def test_only_the_table_changes_its_own_parts():
    names = set(_field_names(Table.dealt(Setup("snap", ("red", "blue")))))
    found = []
    for path, tree in modules("rules", "judge"):
        for node in ast.walk(tree):
            if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                target = node.value if isinstance(node, ast.Subscript) else node
                if isinstance(target, ast.Attribute) and target.attr in names:
                    found.append(f"{path.name}:{node.lineno}")
    assert found == []


def test_ten_times_the_presses_in_one_race_is_ten_times_the_work(monkeypatch):
    looks, first = [], Timeline.first
    monkeypatch.setattr(
        Timeline,
        "first",
        lambda line, *rest: looks.append(len(line.waiting) + 1) or first(line, *rest),
    )

    def work(presses):
        looks.clear()
        lines = [f"{2 + place / 100} press red" for place in range(presses)]
        heading = ["game irish", "players red blue green", "longest-race 60000", "1 flip red A"]
        assert judge_script("\n".join([*heading, *lines, "59 cue"]))[0].outcome == "tie"
        return sum(looks)

    assert work(1000) < 11 * work(100)
