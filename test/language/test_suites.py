"""The question suites that need no perception, from the folder that NS_REASONER_DATA names."""

import json
import os
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from ns_reasoner_ros.language.asking import answer_question
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.world.file import load_world


def normal(answer):
    return sorted(re.sub(r"\b(an?|the)\b|\W", "", part) for part in answer.lower().split(","))


@pytest.mark.parametrize(
    ("suite", "least_right"), [("scenes", 0.995), ("wording", 0.74), ("procedures", 0.66)]
)
def test_suite(suite, least_right):
    if "NS_REASONER_DATA" not in os.environ:
        pytest.skip("NS_REASONER_DATA does not name the folder that holds the suites")
    folder = Path(os.environ["NS_REASONER_DATA"]) / "suites" / suite
    load, outcomes = cache(load_world), Counter()
    for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()):
        answer = answer_question(load(folder / case["source"]), Question(case["question"])).answer
        outcomes[normal(answer) == normal(case["answer"]) if answer else None] += 1
    assert outcomes[True] >= least_right * outcomes.total()
    assert outcomes[False] < 0.1 * outcomes.total()
