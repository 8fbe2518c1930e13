"""`bench --live`, on the drawn clip. What the nodes keep up with depends on the load, so is not judged."""

import subprocess
import sys


def test_it_reports_the_replayed_actions_and_the_cost():
    command = [sys.executable, "-m", "ns_reasoner_ros", "bench", "--live"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "take, open" in result.stdout
    assert "Peak memory" in result.stdout
