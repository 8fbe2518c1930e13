"""`ns-reasoner bench`"""

import os
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.bench_parts import Part, measure
from ns_reasoner_ros.cli.bench_robustness import measure_robustness
from ns_reasoner_ros.cli.console import results, watching
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration

if TYPE_CHECKING:
    from ns_reasoner_ros.inference.settings import InferenceSettings


def bench(
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="Videos or bags; without any, the demo's clip. With --robustness, cases files."),
    ] = None,
    baseline: Annotated[
        bool,
        typer.Option("--baseline", help="Also time the models through transformers, and each GPU back end."),
    ] = False,
    parts: Annotated[
        list[Part] | None,
        typer.Option("--part", help="Measure this, and not perception. Repeat it."),
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Play the recordings into the nodes, and compare with a replay.")
    ] = False,
    robustness: Annotated[
        bool, typer.Option("--robustness", help="Score cases on altered copies of their videos, not speed.")
    ] = False,
    alterations: Annotated[
        list[Alteration] | None,
        typer.Option("--alteration", help="With --robustness, only this alteration. Repeat it."),
    ] = None,
    config: Config = None,
) -> None:
    """Measure speed on this machine, with nothing else running; or how answers stand up to worse video."""
    if live and (baseline or parts or robustness or config):
        raise ReasonerError("--live takes only recordings, and runs with the default settings.")
    if robustness:
        if not sources or baseline or parts:
            raise ReasonerError("--robustness takes one or more cases files, and no --baseline or --part.")
        measure_robustness([Path(it) for it in sources], alterations or list(Alteration), config)
        return
    if alterations:
        raise ReasonerError("--alteration goes with --robustness. Add that, and a cases file.")
    if baseline and not all(map(find_spec, ("torch", "torchvision", "transformers"))):
        raise ReasonerError("The baseline needs more: pip install torch torchvision transformers")
    if parts and (sources or baseline or config):
        raise ReasonerError(
            "--part brings its own data and settings. Give no recording, --baseline or --config."
        )
    results.print(f"{len(os.sched_getaffinity(0))} cores")
    if parts:
        for part in parts:
            measure(part)
        return
    from ns_reasoner_ros.sources.drawn.clip import write_clip

    with TemporaryDirectory() as folder:
        if not sources:
            sources = [f"{folder}/drawn.mp4"]
            write_clip(Path(sources[0]))
        if live:
            _bench_live(sources)
        else:
            _bench_replay(sources, config, baseline=baseline)


def _bench_live(sources: list[str]) -> None:
    from ns_reasoner_ros.evaluation.benchmarks.live import run_live

    for run in run_live(sources):
        live, replayed = (", ".join(verbs) or "nothing" for verbs in (run.live, run.replayed))
        results.print(
            f"{run.name}: {live} ({'as replayed' if live == replayed else 'but replayed ' + replayed}), "
            f"at most {run.latest_sec:.1f} s late. Still: {run.still_cores:.2f} cores. "
            f"Peak memory: {run.peak_memory_mb:.0f} MB"
        )


def _bench_replay(sources: list[str], config: Path | None, *, baseline: bool) -> None:
    from ns_reasoner_ros.evaluation.benchmarks.replay import time_replay
    from ns_reasoner_ros.settings import load_settings

    settings = load_settings(config)
    with watching("Replaying") as listener:
        timings = time_replay(sources, settings, listener)
    speed = timings.footage_sec / timings.wall_sec
    stages = {**timings.network_sec, "tracking and actions": timings.tracking_sec}
    shares = ", ".join(f"{name} {sec / timings.wall_sec:.0%}" for name, sec in stages.items())
    results.print(
        f"Replay ({timings.backend}): {timings.footage_sec:.1f} s of footage in {timings.wall_sec:.1f} s, "
        f"{speed:.2f} times real time (slowest recording {timings.slowest_speed:.2f})\n"
        f"Share of the time at work, in part side by side: {shares}\n"
        f"Frame to facts: median {timings.median_frame_ms:.0f} ms, "
        f"99th percentile {timings.p99_frame_ms:.0f} ms\n"
        f"Peak memory: {timings.peak_memory_mb:.0f} MB"
    )
    if baseline:
        _compare(sources[0], settings.inference, speed)


def _compare(source: str, settings: "InferenceSettings", speed: float) -> None:
    from ns_reasoner_ros.evaluation.benchmarks.backends import frame_seconds
    from ns_reasoner_ros.evaluation.benchmarks.baseline import FPS, baseline_speed
    from ns_reasoner_ros.inference.backend import gpu_backends
    from ns_reasoner_ros.inference.store import ModelStore

    plain = baseline_speed(source, ModelStore(settings.models_dir))
    results.print(f"Baseline: {plain:.3f} times real time. Replay is {speed / plain:.1f} times as fast")
    if names := gpu_backends():
        seconds = {name: frame_seconds(settings.model_copy(update={"backend": name})) for name in names}
        times = (f"{name} {1000 * each:.1f} ms" for name, each in seconds.items())
        results.print(f"All four image networks on one frame: {', '.join(times)}")
        results.print(f"The baseline's two, in PyTorch: {1000 / plain / FPS:.1f} ms")
