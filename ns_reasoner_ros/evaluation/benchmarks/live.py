"""Whether the running nodes see what a replay of the same frames does, how soon, and at what cost."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ns_reasoner_ros.evaluation.benchmarks.altered_video import write_frames
from ns_reasoner_ros.evaluation.benchmarks.services import LOADING_SEC, check_alive
from ns_reasoner_ros.nodes.availability import require_ros
from ns_reasoner_ros.nodes.local_dds import local_dds_environment
from ns_reasoner_ros.nodes.tools.children import COMMAND_LINE, UP, running
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.facts import Fact, FactKind

_FPS = 30
_VERBS = ("take", "open", "fall")
_HELD_SEC = 12.0
"""The last frame stays for this long, as a camera's would. The second half is the still scene."""
_QUESTIONS = ("did the person take the coaster", "did the person read a book")


def measure_live(sources: Sequence[str]) -> Iterator[str]:
    """Plays each recording into a fresh `up`, in a private graph."""
    os.environ.update(local_dds_environment())
    require_ros()
    perceiver = Perceiver(Settings())
    for source in sources:
        with TemporaryDirectory() as folder:
            clip = Path(folder, "clip.mp4")
            write_frames(_as_a_camera(open_source(source).frames()), clip)
            replayed = _actions(perceiver.observe(clip).snapshot().facts())
            yield f"{Path(source).stem}: {_play(clip, replayed)}"


def _as_a_camera(frames: Iterator[Frame]) -> Iterator[Frame]:
    shown = next(frames)
    first, count = shown.stamp, 0
    for frame in frames:
        while count / _FPS < frame.stamp - first - 1e-3:
            yield replace(shown, stamp=count / _FPS)
            count += 1
        shown = frame
    yield from (replace(shown, stamp=(count + step) / _FPS) for step in range(round(_HELD_SEC * _FPS)))


def _actions(facts: Iterable[Fact]) -> list[Fact]:
    believed = (fact for fact in facts if fact.kind is FactKind.ACTION and fact.confidence >= 0.5)
    return sorted((fact for fact in believed if fact.predicate in _VERBS), key=lambda fact: fact.start or 0.0)


def _play(clip: Path, replayed: list[Fact]) -> str:
    from ns_reasoner_ros.nodes.client.client import ReasonerClient
    from ns_reasoner_ros.nodes.tools.action_log import ActionLog

    log, usage = clip.with_name("nodes.log"), []
    with (
        running(log, *UP) as nodes,
        closing(ActionLog()) as heard,
        running(log, *COMMAND_LINE, "play", str(clip), "--wait", str(LOADING_SEC)) as player,
    ):
        while player.poll() is None:
            check_alive([nodes], log)
            heard.spin_once(0.2)
            usage.append((time.monotonic(), _cpu_sec(nodes.pid)))
        with ReasonerClient() as client:
            for question in _QUESTIONS:  # They load the text model.
                client.ask(question, timeout_sec=60)
        peak_kb = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{nodes.pid}/status").read_text())[0]
    still = [(clock, cpu_sec) for clock, cpu_sec in usage if 1.0 < usage[-1][0] - clock < _HELD_SEC / 2]
    still_cores = (still[-1][1] - still[0][1]) / (still[-1][0] - still[0][0])
    live = _actions(heard.facts.values())
    late_sec = max((heard.heard_at[fact.id] - (fact.end or 0.0) for fact in live), default=0.0)
    seen, expected = (", ".join(fact.predicate for fact in facts) or "nothing" for facts in (live, replayed))
    return (
        f"{seen} ({'as replayed' if seen == expected else 'but replayed ' + expected}), at most "
        f"{late_sec:.1f} s late. Still: {still_cores:.2f} cores. Peak memory: {int(peak_kb) / 1024:.0f} MB"
    )


def _cpu_sec(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
