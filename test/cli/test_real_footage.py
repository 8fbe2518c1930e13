"""The commands on real recordings, which are not part of the repository."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ns_reasoner_ros.evaluation.scoring import same_answer

COMMAND = Path(sys.executable).with_name("ns-reasoner")


@pytest.mark.parametrize(("suite", "least_right"), [("tabletop", "80"), ("care", "90")])
def test_most_of_a_suite_is_right_from_pixels_and_little_is_wrong(shared_data, tmp_path, suite, least_right):
    cases, answers = shared_data / "suites" / suite / "cases.jsonl", tmp_path / "answers.jsonl"
    command = [COMMAND, "eval", cases, "--no-cache", "--min-right", least_right, "--answers", answers]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Brier score" in result.stdout
    asked, given = ([json.loads(line) for line in path.read_text().splitlines()] for path in (cases, answers))
    assert [case["id"] for case in asked] == [answer["id"] for answer in given]
    pairs = list(zip(asked, given, strict=True))
    wrong = sum(
        bool(answer["answer"]) and not same_answer(answer["answer"], case["answer"]) for case, answer in pairs
    )
    assert wrong <= 0.08 * len(pairs)
