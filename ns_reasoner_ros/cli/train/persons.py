"""`ns-reasoner train persons`"""

from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, stages
from ns_reasoner_ros.errors import ReasonerError

_EMPTY_SHARE = 0.06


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
    import numpy as np

    from ns_reasoner_ros.inference.backend import load_backend
    from ns_reasoner_ros.inference.model_file import ModelCard, model_bytes
    from ns_reasoner_ros.learned.heads.persons.examples import Masked, varied
    from ns_reasoner_ros.learned.heads.persons.head import fit_head, graph_of, rows_of
    from ns_reasoner_ros.learned.heads.persons.labelling import PERIOD_SEC, empty_frame, frames_with_persons
    from ns_reasoner_ros.learned.training.model_folder import check_folder, write_folder
    from ns_reasoner_ros.perception.recognition.patches import PART
    from ns_reasoner_ros.perception.recognition.sight import load_sight
    from ns_reasoner_ros.perception.settings import SceneSettings
    from ns_reasoner_ros.settings import load_settings
    from ns_reasoner_ros.sources.open import open_source

    inference = load_settings(config).inference
    check_folder(output, [PART], may_replace=force)
    sources = [open_source(path, topic=topic, period_sec=PERIOD_SEC) for path in recordings]
    empty_sources = [open_source(path, topic=topic) for path in empty or ()]
    sight = load_sight(load_backend(inference), inference, SceneSettings())
    with stages() as progress:
        frames: list[Masked] = []
        rows = []
        for number, source in enumerate(sources):
            progress("Labelling", number, len(sources))
            frames += frames_with_persons(sight, source)
        if not frames:
            raise ReasonerError("No frame shows a person's head and trunk. Add a recording that does.")
        rooms = [empty_frame(sight, source) for source in empty_sources]
        rooms *= max(round(_EMPTY_SHARE * len(frames) / max(len(rooms), 1)), 1)
        for row in rows_of(sight.backend, varied(frames + rooms, examples, np.random.default_rng(seed))):
            rows.append(row)
            progress("Fitting", len(rows), examples)
        content = model_bytes(graph_of(fit_head(rows)), ModelCard(part=PART, seed=seed))
    write_folder(output, [PART], {PART: content})
    results.print(f"Fitted to {len(frames)} model-labelled frames")
    notices.print(f"To use it, set scene.trained_model to {output.resolve()}")
