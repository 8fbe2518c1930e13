"""How fast recordings are perceived, and where the time goes."""

import resource
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ns_reasoner_ros.inference.backend import Backend, load_backend
from ns_reasoner_ros.inference.engine import Device, Engine, Tensor
from ns_reasoner_ros.perception.recognition.sight import load_sight
from ns_reasoner_ros.perception.replay import SceneListener, replay
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.scene_parser import SceneParser
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source

_NETWORKS = ("detector", "appearance", "features", "pose")


@dataclass(frozen=True)
class ReplayTimings:
    backend: str
    footage_sec: float
    wall_sec: float
    """From opening the first recording to the last fact. Loading the models is apart."""
    slowest_speed: float
    """Of any one recording, in times real time."""
    network_sec: Mapping[str, float]
    """On a CPU, a part of it passes beside the other stages."""
    tracking_sec: float
    """The parsers' own work, apart from the networks'."""
    median_frame_ms: float
    p99_frame_ms: float
    """From one frame's facts being in the World to the next one's."""
    peak_memory_mb: float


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


def time_replay(sources: Sequence[str], settings: Settings, listener: SceneListener) -> ReplayTimings:
    backend = load_backend(settings.inference)
    engines = {name: _TimedEngine(getattr(backend, name), backend.device) for name in _NETWORKS}
    timed = Backend(backend.name, backend.device, *engines.values())
    sight = load_sight(timed, settings.inference, settings.scene)
    parser = SceneParser(sight, settings.scene)
    ticks: list[tuple[float, float]] = []

    def note(frame: Frame, scene: Scene, duration_sec: float | None) -> None:
        ticks.append((frame.stamp, time.perf_counter()))
        listener(frame, scene, duration_sec)

    lengths, frame_times, busy = [], [], time.thread_time()
    for source in sources:
        ticks[:] = [(0.0, time.perf_counter())]
        replay(
            open_source(source, period_sec=settings.scene.frame_period_sec),
            parser,
            settings.actions,
            listener=note,
        )
        lengths.append(max(stamp for stamp, _ in ticks))
        frame_times.append(np.diff([clock for _, clock in ticks]))
    every_frame = np.concatenate(frame_times)
    return ReplayTimings(
        f"{backend.name}, {backend.detector.precision}",
        sum(lengths),
        float(every_frame.sum()),
        min(length / float(times.sum()) for length, times in zip(lengths, frame_times, strict=True)),
        {name: engine.total_sec for name, engine in engines.items()},
        time.thread_time() - busy - sum(engine.main_thread_sec for engine in engines.values()),
        1000 * float(np.median(every_frame)),
        1000 * float(np.percentile(every_frame, 99)),
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )
