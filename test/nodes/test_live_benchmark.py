"""`bench --live`, on the drawn clip. Its timings are not judged."""

import subprocess
import sys


def test_the_nodes_see_what_a_replay_does():
    command = [sys.executable, "-m", "ns_reasoner_ros", "bench", "--live"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "take, open" in result.stdout
    assert "Peak memory" in result.stdout
