"""How long `ask` takes over DDS while perception runs, beside a service that does nothing."""

import os
import random
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.measuring import latency, timed
from ns_reasoner_ros.nodes.availability import require_ros
from ns_reasoner_ros.nodes.local_dds import local_dds_environment
from ns_reasoner_ros.nodes.tools.children import COMMAND_LINE, running
from ns_reasoner_ros.sources.drawn.clip import write_clip

LOADING_SEC = 1800.0
"""The nodes may have to fetch and prepare their models."""
QUESTIONS = (
    "Did the person take the cup before opening the box?",
    "Is anyone holding the cup?",
    "What did the person take?",
    "How many times was the box opened?",
    "Is there a cup?",
)
_NODES = ("question_service", "effect_predictor", "action_parser", "scene_parser")
_LONGEST_PAUSE_SEC = 0.04


def measure(calls: int = 500) -> Iterator[str]:
    """Loops the drawn clip into the nodes in a private graph: as `up` runs them, and as launch files do."""
    os.environ.update(local_dds_environment())
    require_ros()
    alone = [("-c", f"from ns_reasoner_ros.nodes.executables import {node}; {node}()") for node in _NODES]
    yield f"One process: {_time_calls([(*COMMAND_LINE, 'up')], calls)}"
    yield f"A process for each node: {_time_calls(alone, calls)}"


def _time_calls(commands: Sequence[tuple[str, ...]], calls: int) -> str:
    """The empty service has an idle process to itself. The calls alternate, each after a random pause."""
    from ns_reasoner_ros.nodes.tools.stopwatch import Stopwatch

    with TemporaryDirectory() as folder, ExitStack() as started:
        log, clip = Path(folder, "nodes.log"), Path(folder, "drawn.mp4")
        write_clip(clip)
        memory = ("--ros-args", "-p", f"memory.file:={folder}/memory.db")
        nodes = [started.enter_context(running(log, *command, *memory)) for command in commands]
        play = (*COMMAND_LINE, "play", str(clip), "--loop", "--wait", str(LOADING_SEC))
        started.enter_context(running(log, *play))
        started.enter_context(running(log, "-m", Stopwatch.__module__))
        wait_for_a_take(nodes, log)

        pauses, empty_ms, ask_ms = random.Random(0), [], []
        with closing(Stopwatch()) as stopwatch:
            for number in range(calls):
                time.sleep(pauses.uniform(0, _LONGEST_PAUSE_SEC))
                empty_ms.append(stopwatch.empty_ms())
                time.sleep(pauses.uniform(0, _LONGEST_PAUSE_SEC))
                ask_ms.append(stopwatch.ask_ms(QUESTIONS[number % len(QUESTIONS)]))
        check_alive(nodes, log)
        exit_ms: list[float] = []
        with timed(exit_ms):
            for node in nodes:
                node.send_signal(signal.SIGINT)
            for node in nodes:
                node.wait()
    return (
        f"ask, {latency(ask_ms)}; {median(ask_ms) / median(empty_ms):.1f} times an empty call's "
        f"{median(empty_ms):.2f} ms. Ctrl-C took {exit_ms[0] / 1000:.2f} s"
    )


def wait_for_a_take(nodes: "list[subprocess.Popen[bytes]]", log: Path) -> None:
    """So that the answers have evidence to carry."""
    from ns_reasoner_ros.nodes.client.client import ReasonerClient

    deadline = time.monotonic() + LOADING_SEC
    with ReasonerClient() as client:
        while not client.ask("did the person take anything", timeout_sec=60).truth:
            check_alive(nodes, log)
            if time.monotonic() > deadline:
                raise ReasonerError("The nodes saw nothing happen in the clip. Run `ns-reasoner doctor`.")
            time.sleep(0.5)


def check_alive(nodes: "list[subprocess.Popen[bytes]]", log: Path) -> None:
    """Raises the last line of the log if one of the processes has ended."""
    if any(node.poll() is not None for node in nodes):
        raise ReasonerError(f"A node stopped: {log.read_text().strip().splitlines()[-1]}")
