"""`ns-reasoner cases`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices
from ns_reasoner_ros.cli.options import Topic
from ns_reasoner_ros.errors import ReasonerError


def cases(
    labels: Annotated[
        Path, typer.Argument(help="A CSV with the columns start, end, action and object, or a true world.")
    ],
    source: Annotated[Path, typer.Option("--for", metavar="SOURCE", help="The recording that it describes.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The cases file to write.")],
    topic: Topic = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace an earlier cases file or true world.")
    ] = False,
) -> None:
    """Turn a recording's labelled actions into cases for eval, and put its true world beside it."""
    from ns_reasoner_ros.evaluation.cases import Recording
    from ns_reasoner_ros.evaluation.deeds import last_moment
    from ns_reasoner_ros.evaluation.files import check_outputs, write_text
    from ns_reasoner_ros.evaluation.generation import generate_cases
    from ns_reasoner_ros.evaluation.labels import load_labels
    from ns_reasoner_ros.sources.open import open_source
    from ns_reasoner_ros.world.file import is_world_file, load_world, save_world

    recording = Recording(source, topic)
    if is_world_file(source):
        snapshot = load_world(source).snapshot()
        duration_sec = last_moment(snapshot) if snapshot.coverage.observed else None
    else:
        duration_sec = open_source(source, topic=topic).duration_sec
    truth = load_world(labels) if is_world_file(labels) else load_labels(labels, duration_sec)
    in_place = labels.resolve() in (recording.truth_path.resolve(), source.resolve())
    outputs = [output] if in_place else [output, recording.truth_path]
    check_outputs(outputs, [labels, *recording.content_files()])
    if not force and (existing := [path for path in outputs if path.exists()]):
        raise ReasonerError(f"{existing[0]} exists. Add --force to replace it.")
    relative = os.path.relpath(source.parent.resolve() / source.name, output.parent.resolve())
    generated = generate_cases(truth, relative, recording.name, topic)
    if not generated:
        raise ReasonerError(f"{labels} has no action to ask about. Give its actions a start and an end.")
    if not in_place:
        save_world(truth, recording.truth_path)
        notices.print(f"Wrote the true world to {recording.truth_path}")
    write_text(output, "".join(case.model_dump_json(exclude_defaults=True) + "\n" for case in generated))
    notices.print(f"Wrote {len(generated)} cases to {output}")
