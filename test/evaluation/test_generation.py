import json
from collections import Counter
from pathlib import Path

import pytest

from ns_reasoner_ros.evaluation.cases import load_cases
from ns_reasoner_ros.evaluation.generation import generate_cases
from ns_reasoner_ros.world.file import load_world

LABELS = """start,end,action,object,subject
1,2,take,cup,{0}
4,7,open,box,{0}
5,8,drink,cup,{0}
10,11,take,torque wrench,{1}
13,14,take,torque wrench,{1}
16,17,sit down,,{1}
"""


@pytest.fixture
def answers_for(write_world):
    def generate(*actions):
        cases = generate_cases(load_world(write_world("w.json", *actions)), "w.json", "w")
        return {case.question: case.answer for case in cases}

    return generate


def test_answers_follow_from_the_labelled_times(answers_for):
    answers = answers_for(("take", "cup", 1, 2), ("take", "box", 4, 5), ("take", "box", 7, 8))
    expected = {
        "Did the person take the cup before taking the box?": "yes",
        "Did the person take the cup after taking the box?": "no",
        "Did the person take the box before or after taking the cup?": "after",
        "How many times did the person take the box?": "2",
        "What did the person take first?": "cup",
        "What did the person take last?": "box",
    }
    assert {question: answers[question] for question in expected} == expected


def test_a_near_tie_has_no_order(answers_for):
    answers = answers_for(("take", "cup", 1, 3), ("take", "box", 1.2, 3))
    assert "Did the person take the cup?" in answers
    assert not [text for text in answers if any(word in text for word in ("before", "after", "first"))]


def test_a_wider_word_is_never_denied(answers_for):
    answers = answers_for(("carry", "box", 1, 2), ("hold", "glass", 4, 5), ("open", "cup", 7, 8))
    assert "Did the person carry the box?" in answers
    assert not [text for text in answers if "hold the box" in text or "hold the cup" in text]


@pytest.mark.parametrize("subjects", [("", ""), ("Ana", "Bo")])
def test_a_csv_becomes_a_balanced_suite_that_its_own_world_passes(cli, write_world, subjects):
    Path("labels.csv").write_text(LABELS.format(*subjects))
    Path("suite").mkdir()
    write_world("run.json")
    assert cli("cases", "labels.csv", "--for", "run.json", "-o", "suite/cases.jsonl").code == 0
    counts = Counter((case.type, case.answer) for case in load_cases(Path("suite/cases.jsonl")))
    for kind in ("interaction", "before", "after", "while", "and"):
        assert counts[kind, "yes"] == counts[kind, "no"] > 0
    assert counts["choose", "before"] == counts["choose", "after"] > 0

    Path("run.json").write_bytes(Path("run.truth.json").read_bytes())
    cli("eval", "suite/cases.jsonl", "--results", "r.json")
    results = json.loads(Path("r.json").read_text())
    assert [case for case in results["cases"] if case["verdict"] != "right"] == []
    assert (results["composition"]["ic"], results["action_map"][-1]["mean"]) == (1, 1)


def test_replaces_nothing_unless_told_to(cli, clip):
    Path("labels.csv").write_text("start,end,action,object\n1,2,take,cup\n")
    Path("clip.truth.json").write_text("mine")
    command = ("cases", "labels.csv", "--for", clip, "-o")
    assert "Add --force" in cli(*command, "cases.jsonl").error
    assert "already an input" in cli(*command, "labels.csv", "--force").error
    assert Path("clip.truth.json").read_text() == "mine"
    assert cli(*command, "cases.jsonl", "--force").code == 0
    assert cli("cases", "clip.truth.json", "--for", clip, "-o", "again.jsonl").code == 0
    assert Path("again.jsonl").read_text() == Path("cases.jsonl").read_text()
