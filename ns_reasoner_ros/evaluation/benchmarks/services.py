"""How long `ask` takes over DDS while perception runs, beside a service that does nothing."""

import os
import random
import signal
import subprocess
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.availability import require_ros
from ns_reasoner_ros.nodes.local_dds import local_dds_environment
from ns_reasoner_ros.nodes.tools.children import COMMAND_LINE, running
from ns_reasoner_ros.sources.drawn.clip import write_clip

QUESTIONS = (
    "Did the person take the cup before opening the box?",
    "Is anyone holding the cup?",
    "What did the person take?",
    "How many times was the box opened?",
    "Is there a cup?",
)

_NODES = ("question_service", "effect_predictor", "action_parser", "scene_parser")
_LOADING_SEC = 1800.0
_LONGEST_PAUSE_SEC = 0.04


@dataclass(frozen=True, slots=True)
class ServiceTimings:
    calls: int
    """Of each kind."""
    empty_median_ms: float
    ask_median_ms: float
    ask_p99_ms: float
    exit_sec: float
    """From Ctrl-C until the last node has gone."""

    @property
    def ratio(self) -> float:
        return self.ask_median_ms / self.empty_median_ms


def time_services(*, one_process: bool, calls: int = 500) -> ServiceTimings:
    """Loops the drawn clip into the nodes, as `up` runs them or as the launch files do, in a private graph.

    The empty service has an idle process to itself. The calls alternate, each after a random pause.
    """
    os.environ.update(local_dds_environment())
    require_ros()
    from ns_reasoner_ros.nodes.tools.stopwatch import Stopwatch

    with TemporaryDirectory() as folder, ExitStack() as started:
        log, clip = Path(folder, "nodes.log"), Path(folder, "drawn.mp4")
        write_clip(clip)

        def start(*args: str) -> "subprocess.Popen[bytes]":
            return started.enter_context(running(log, *args))

        alone = [("-c", f"from ns_reasoner_ros.nodes.executables import {it}; {it}()") for it in _NODES]
        memory = ("--ros-args", "-p", f"memory.file:={folder}/memory.db")
        nodes = [start(*args, *memory) for args in ([(*COMMAND_LINE, "up")] if one_process else alone)]
        start(*COMMAND_LINE, "play", str(clip), "--loop", "--wait", str(_LOADING_SEC))
        start("-m", Stopwatch.__module__)
        _await_the_story(nodes, log)

        pauses, empty_ms, ask_ms = random.Random(0), [], []
        with closing(Stopwatch()) as stopwatch:
            for number in range(calls):
                time.sleep(pauses.uniform(0, _LONGEST_PAUSE_SEC))
                empty_ms.append(stopwatch.empty_ms())
                time.sleep(pauses.uniform(0, _LONGEST_PAUSE_SEC))
                ask_ms.append(stopwatch.ask_ms(QUESTIONS[number % len(QUESTIONS)]))
        _check_alive(nodes, log)
        median_ms, p99_ms = map(float, np.percentile(ask_ms, (50, 99)))
        return ServiceTimings(calls, float(np.median(empty_ms)), median_ms, p99_ms, _interrupt(nodes))


def _await_the_story(nodes: "list[subprocess.Popen[bytes]]", log: Path) -> None:
    """So that the answers have evidence to carry."""
    from ns_reasoner_ros.nodes.client.client import ReasonerClient

    deadline = time.monotonic() + _LOADING_SEC
    with ReasonerClient() as client:
        while not client.ask("did the person take anything", timeout_sec=60).truth:
            _check_alive(nodes, log)
            if time.monotonic() > deadline:
                raise ReasonerError("The nodes saw nothing happen in the clip. Run `ns-reasoner doctor`.")
            time.sleep(0.5)


def _check_alive(nodes: "list[subprocess.Popen[bytes]]", log: Path) -> None:
    if any(node.poll() is not None for node in nodes):
        raise ReasonerError(f"A node stopped: {log.read_text().strip().splitlines()[-1]}")


def _interrupt(nodes: "list[subprocess.Popen[bytes]]") -> float:
    began = time.perf_counter()
    for node in nodes:
        node.send_signal(signal.SIGINT)
    for node in nodes:
        node.wait()
    return time.perf_counter() - began
