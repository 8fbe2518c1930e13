"""The commands on real recordings, which are not part of the repository."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("ns-reasoner")


@pytest.mark.parametrize("suite", ["tabletop", "care"])
def test_most_of_a_suite_is_right_from_pixels(shared_data, tmp_path, suite):
    cases = shared_data / "suites" / suite / "cases.jsonl"
    answers = tmp_path / "answers.jsonl"
    result = subprocess.run(
        [COMMAND, "eval", cases, "--no-cache", "--min-right", "85", "--answers", answers],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    ids = [[json.loads(line)["id"] for line in path.read_text().splitlines()] for path in (cases, answers)]
    assert ids[0] == ids[1]
