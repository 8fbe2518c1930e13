"""The commands on real recordings, which are not part of the repository."""

import json
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("ns-reasoner")


def test_most_of_the_tabletop_suite_is_right_from_pixels(shared_data, tmp_path):
    cases = shared_data / "suites" / "tabletop" / "cases.jsonl"
    answers = tmp_path / "answers.jsonl"
    result = subprocess.run(
        [COMMAND, "eval", cases, "--no-cache", "--min-right", "85", "--answers", answers],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    ids = [[json.loads(line)["id"] for line in path.read_text().splitlines()] for path in (cases, answers)]
    assert ids[0] == ids[1]
