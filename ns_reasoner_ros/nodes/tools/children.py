"""Nodes in processes of their own, for the demo and the benchmark."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ns_reasoner_ros.world.settings import RAM_ONLY

COMMAND_LINE = ("-m", "ns_reasoner_ros")
UP = (*COMMAND_LINE, "up", "--memory", RAM_ONLY)
"""What they are shown must stay out of the robot's own memory."""


@contextmanager
def running(log: Path, *python_args: str) -> Iterator["subprocess.Popen[bytes]"]:
    """A Python process that appends its output to `log`, and is ended on leaving."""
    command = [sys.executable, *python_args]
    with log.open("ab") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            yield process
        finally:
            process.terminate()
