"""`ns-reasoner train upright`"""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, stages


def upright(
    output: Output,
    recordings: Annotated[list[Path], typer.Argument(help="Upright videos, bags or pictures of rooms.")],
    seed: Seed = 0,
    topic: Topic = None,
    config: Config = None,
    force: Force = False,
) -> None:
    """Fit the head that tells which way up a room is, which needs no labels."""
    import numpy as np

    from ns_reasoner_ros.inference.backend import load_backend
    from ns_reasoner_ros.inference.model_file import ModelCard, model_bytes
    from ns_reasoner_ros.learned.heads.upright import FRAMES_EACH, PERIOD_SEC, examples_of, fit_graph
    from ns_reasoner_ros.learned.training.model_folder import check_folder, write_folder
    from ns_reasoner_ros.perception.sideways import PART
    from ns_reasoner_ros.settings import load_settings
    from ns_reasoner_ros.sources.open import open_source

    inference = load_settings(config).inference
    check_folder(output, [PART], may_replace=force)
    sources = [open_source(path, topic=topic, period_sec=PERIOD_SEC) for path in recordings]
    backend, random = load_backend(inference), np.random.default_rng(seed)
    examples = []
    with stages() as progress:
        for number, source in enumerate(sources):
            progress("Turning", number, len(sources))
            for frame in islice(source.frames(), FRAMES_EACH):
                examples += list(examples_of(backend, frame.image, random))
    write_folder(output, [PART], {PART: model_bytes(fit_graph(examples), ModelCard(part=PART, seed=seed))})
    notices.print(f"To use it, set scene.upright_model to {output.resolve()}")
