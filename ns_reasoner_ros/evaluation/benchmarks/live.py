"""Whether the running nodes see what a replay of the same frames does, how soon, and at what cost."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.altered_video import write_frames
from ns_reasoner_ros.nodes.availability import require_ros
from ns_reasoner_ros.nodes.local_dds import local_dds_environment
from ns_reasoner_ros.nodes.tools.children import COMMAND_LINE, UP, running
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.facts import Fact, FactKind

FPS = 30
VERBS = ("take", "open", "fall")

_HELD_SEC = 12.0
"""The last frame stays for this long, as a camera's would. The second half is the still scene."""
_LOADING_SEC = 1800.0
_QUESTIONS = ("did the person take the coaster", "did the person read a book")


@dataclass(frozen=True)
class LiveRun:
    name: str
    replayed: list[str]
    live: list[str]
    latest_sec: float
    """The longest from the end of one of those actions until it was published."""
    still_cores: float
    peak_memory_mb: float


def run_live(sources: Sequence[str]) -> Iterator[LiveRun]:
    """Each recording is played into a fresh `up`, in a private graph."""
    os.environ.update(local_dds_environment())
    require_ros()
    perceiver = Perceiver(Settings())
    for source in sources:
        with TemporaryDirectory() as folder:
            clip = Path(folder, "clip.mp4")
            write_frames(_as_a_camera(open_source(source).frames()), clip)
            replayed = _actions(perceiver.observe(clip).snapshot().facts())
            yield _play(Path(source).stem, clip, [fact.predicate for fact in replayed])


def _as_a_camera(frames: Iterator[Frame]) -> Iterator[Frame]:
    shown = next(frames)
    first, count = shown.stamp, 0
    for frame in frames:
        while count / FPS < frame.stamp - first - 1e-3:
            yield replace(shown, stamp=count / FPS)
            count += 1
        shown = frame
    yield from (replace(shown, stamp=(count + step) / FPS) for step in range(round(_HELD_SEC * FPS)))


def _actions(facts: Iterable[Fact]) -> list[Fact]:
    believed = (it for it in facts if it.kind is FactKind.ACTION and it.confidence >= 0.5)
    return sorted((it for it in believed if it.predicate in VERBS), key=lambda it: it.start or 0.0)


def _play(name: str, clip: Path, replayed: list[str]) -> LiveRun:
    from ns_reasoner_ros.nodes.client.client import ReasonerClient
    from ns_reasoner_ros.nodes.tools.action_log import ActionLog

    log, usage = clip.with_name("nodes.log"), []
    with (
        running(log, *UP) as nodes,
        closing(ActionLog()) as heard,
        running(log, *COMMAND_LINE, "play", str(clip), "--wait", str(_LOADING_SEC)) as player,
    ):
        while player.poll() is None:
            if nodes.poll() is not None:
                raise ReasonerError(f"A node stopped: {log.read_text().strip().splitlines()[-1]}")
            heard.spin_once(0.2)
            usage.append((time.monotonic(), _cpu_sec(nodes.pid)))
        with ReasonerClient() as client:
            for question in _QUESTIONS:  # They load the text model.
                client.ask(question, timeout_sec=60)
        peak_kb = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{nodes.pid}/status").read_text())[0]
    still = [each for each in usage if 1.0 < usage[-1][0] - each[0] < _HELD_SEC / 2]
    live = _actions(heard.facts.values())
    return LiveRun(
        name,
        replayed,
        [fact.predicate for fact in live],
        max((heard.heard_at[fact.id] - (fact.end or 0.0) for fact in live), default=0.0),
        (still[-1][1] - still[0][1]) / (still[-1][0] - still[0][0]),
        int(peak_kb) / 1024,
    )


def _cpu_sec(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
