"""`ns-reasoner bench`"""

import os
from collections.abc import Iterable, Iterator
from enum import Enum
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

import typer

from ns_reasoner_ros.cli.console import progress_bar, results, watching
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration

_Step = TypeVar("_Step")


class _Part(str, Enum):
    QUESTIONS = "questions"
    EFFECTS = "effects"
    GROWTH = "growth"
    MAPS = "maps"
    PAGE = "page"
    SERVICES = "services"
    SOAK = "soak"


def bench(
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="Videos or bags; without any, the demo's clip. With --robustness, cases files."),
    ] = None,
    baseline: Annotated[
        bool, typer.Option("--baseline", help="Also time the models through transformers, and GPU back ends.")
    ] = False,
    parts: Annotated[
        list[_Part] | None, typer.Option("--part", help="Measure this, and not perception. Repeat it.")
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
    from ns_reasoner_ros.settings import load_settings

    if live and (baseline or parts or robustness or config):
        raise ReasonerError("--live takes only recordings, and runs with the default settings.")
    if robustness and (not sources or baseline or parts):
        raise ReasonerError("--robustness takes one or more cases files, and no --baseline or --part.")
    if alterations and not robustness:
        raise ReasonerError("--alteration goes with --robustness. Add that, and a cases file.")
    if baseline and not all(map(find_spec, ("torch", "torchvision", "transformers"))):
        raise ReasonerError("The baseline needs more: pip install torch torchvision transformers")
    if parts and (sources or baseline or config):
        raise ReasonerError(
            "--part brings its own data and settings. Give no recording, --baseline or --config."
        )
    if robustness:
        from ns_reasoner_ros.evaluation.benchmarks.robustness import measure_robustness

        files, chosen = [Path(source) for source in sources or ()], alterations or list(Alteration)
        _print(measure_robustness(files, chosen, load_settings(config), _collect))
        return
    results.print(f"{len(os.sched_getaffinity(0))} cores")
    if parts:
        for part in parts:
            # Only this one is loaded, since the others' libraries would count towards its memory.
            benchmark = import_module(f"ns_reasoner_ros.evaluation.benchmarks.{part.value}")
            _print(_collect(benchmark.measure(), f"Measuring {part.value}"))
        return
    from ns_reasoner_ros.evaluation.benchmarks.replay import time_replay
    from ns_reasoner_ros.sources.drawn.clip import write_clip

    with TemporaryDirectory() as folder:
        if not sources:
            sources = [f"{folder}/drawn.mp4"]
            write_clip(Path(sources[0]))
        if live:
            from ns_reasoner_ros.evaluation.benchmarks.live import measure_live

            _print(measure_live(sources))
            return
        settings = load_settings(config)
        with watching("Replaying") as listener:
            speed, text = time_replay(sources, settings, listener)
        results.print(text)
        if baseline:
            from ns_reasoner_ros.evaluation.benchmarks.baseline import measure_baseline

            _print(measure_baseline(sources[0], settings.inference, speed))


def _collect(steps: Iterator[_Step], description: str, total: int | None = None) -> list[_Step]:
    with progress_bar() as progress:
        return list(progress.track(steps, total, description=description))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        results.print(line)
