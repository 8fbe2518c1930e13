"""`ns-reasoner train persons` and `train upright`"""

from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, progress_shown, say_how_to_use
from ns_reasoner_ros.learned.training.model_folder import check_folder, write_folder


def persons(
    output: Output,
    recordings: Annotated[list[Path], typer.Argument(help="Videos or bags that show whole persons.")],
    empty: Annotated[
        list[Path] | None,
        typer.Option(help="A picture or recording with nobody in its first frame. Repeat it."),
    ] = None,
    examples: Annotated[int, typer.Option(min=10, max=5000, help="How many varied pictures to make.")] = 800,
    seed: Seed = 0,
    topic: Topic = None,
    config: Config = None,
    force: Force = False,
) -> None:
    """Fit the head that finds persons' masks to your own footage, which needs no labels."""
    from ns_reasoner_ros.inference.backend import load_backend
    from ns_reasoner_ros.learned.heads.fitting import PERSONS_PERIOD_SEC, train_persons
    from ns_reasoner_ros.perception.recognition.patches import PART
    from ns_reasoner_ros.perception.recognition.sight import load_sight
    from ns_reasoner_ros.perception.settings import SceneSettings
    from ns_reasoner_ros.settings import load_settings
    from ns_reasoner_ros.sources.open import open_source

    inference = load_settings(config).inference
    check_folder(output, [PART], may_replace=force)
    sources = [open_source(path, topic=topic, period_sec=PERSONS_PERIOD_SEC) for path in recordings]
    rooms = [open_source(path, topic=topic) for path in empty or ()]
    sight = load_sight(load_backend(inference), inference, SceneSettings())
    with progress_shown() as progress:
        model, frame_count = train_persons(sources, rooms, examples, sight, seed, progress)
    write_folder(output, {PART: model})
    results.print(f"Fitted to {frame_count} model-labelled frames")
    say_how_to_use("scene.trained_model", output)


def upright(
    output: Output,
    recordings: Annotated[list[Path], typer.Argument(help="Upright videos, bags or pictures of rooms.")],
    seed: Seed = 0,
    topic: Topic = None,
    config: Config = None,
    force: Force = False,
) -> None:
    """Fit the head that tells which way up a room is, which needs no labels."""
    from ns_reasoner_ros.inference.backend import load_backend
    from ns_reasoner_ros.learned.heads.fitting import UPRIGHT_PERIOD_SEC, train_upright
    from ns_reasoner_ros.perception.sideways import PART
    from ns_reasoner_ros.settings import load_settings
    from ns_reasoner_ros.sources.open import open_source

    inference = load_settings(config).inference
    check_folder(output, [PART], may_replace=force)
    sources = [open_source(path, topic=topic, period_sec=UPRIGHT_PERIOD_SEC) for path in recordings]
    backend = load_backend(inference)
    with progress_shown() as progress:
        write_folder(output, {PART: train_upright(sources, backend, seed, progress)})
    say_how_to_use("scene.upright_model", output)
