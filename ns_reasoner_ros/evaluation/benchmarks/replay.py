"""How fast recordings are perceived, and where the time goes."""

import resource
import threading
import time
from collections.abc import Mapping, Sequence

import numpy as np

from ns_reasoner_ros.evaluation.benchmarks.measuring import latency
from ns_reasoner_ros.inference.backend import Backend, load_backend
from ns_reasoner_ros.inference.engine import Device, Engine, Tensor
from ns_reasoner_ros.observing import learned_starter
from ns_reasoner_ros.perception.recognition.sight import load_sight
from ns_reasoner_ros.perception.replay import SceneListener, replay
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.scene_parser import SceneParser
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source

_NETWORKS = ("detector", "appearance", "features", "pose")


class _TimedEngine:
    def __init__(self, engine: Engine, device: Device) -> None:
        self._engine, self._device = engine, device
        self.precision = engine.precision
        self.total_sec = self.main_thread_sec = 0.0

    def run(self, inputs: Mapping[str, Tensor]) -> Mapping[str, Tensor]:
        start, busy = time.perf_counter(), time.thread_time()
        outputs = self._engine.run(inputs)
        self._device.download(next(iter(outputs.values()))[0, 0])  # A GPU has not finished until it is read.
        self.total_sec += time.perf_counter() - start
        if threading.current_thread() is threading.main_thread():
            self.main_thread_sec += time.thread_time() - busy
        return outputs


def time_replay(sources: Sequence[str], settings: Settings, listener: SceneListener) -> tuple[float, str]:
    """The speed in times real time, and the lines to print. Loading the models is not counted."""
    backend = load_backend(settings.inference)
    engines = {name: _TimedEngine(getattr(backend, name), backend.device) for name in _NETWORKS}
    timed = Backend(backend.name, backend.device, *engines.values())
    parser = SceneParser(load_sight(timed, settings.inference, settings.scene), settings.scene)
    ticks: list[tuple[float, float]] = []

    def note(frame: Frame, scene: Scene, duration_sec: float | None) -> None:
        ticks.append((frame.stamp, time.perf_counter()))
        listener(frame, scene, duration_sec)

    lengths, frame_times, busy = [], [], time.thread_time()
    for source in sources:
        ticks[:] = [(0.0, time.perf_counter())]
        frames = open_source(source, period_sec=settings.scene.frame_period_sec)
        replay(
            frames, parser, settings.actions, listener=note, start_learned=learned_starter(settings.actions)
        )
        lengths.append(max(stamp for stamp, _ in ticks))
        frame_times.append(np.diff([clock for _, clock in ticks]))
    # On a CPU, a part of the networks' time passes on other threads, beside the parsers' own work.
    own_sec = time.thread_time() - busy - sum(engine.main_thread_sec for engine in engines.values())
    stages = {name: engine.total_sec for name, engine in engines.items()} | {"tracking and actions": own_sec}
    every_frame = np.concatenate(frame_times)
    footage_sec, wall_sec = sum(lengths), float(every_frame.sum())
    slowest = min(length / times.sum() for length, times in zip(lengths, frame_times, strict=True))
    shares = ", ".join(f"{name} {seconds / wall_sec:.0%}" for name, seconds in stages.items())
    return footage_sec / wall_sec, (
        f"Replay ({backend.name}, {backend.detector.precision}): {footage_sec:.1f} s of footage in "
        f"{wall_sec:.1f} s, {footage_sec / wall_sec:.2f} times real time (slowest recording {slowest:.2f})\n"
        f"Share of the time at work, in part side by side: {shares}\n"
        f"Frame to facts: {latency(list(1000 * every_frame))}\n"
        f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    )
