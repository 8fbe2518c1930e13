"""`ns-reasoner train effects`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, check_ready, stages
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.world.snapshot import Snapshot


def effects(
    output: Output,
    memories: Annotated[
        list[Path] | None,
        typer.Argument(
            help="World files (.json) or memories (.db) with timed actions. "
            "With none, the shipped model is made again from generated scene edits."
        ),
    ] = None,
    verb: Annotated[
        list[str] | None, typer.Option(help="Learn only this verb. Repeat it for several.")
    ] = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Learn what actions do, from how things were before and after them."""
    from ns_reasoner_ros.learned.dear.predictor import PART
    from ns_reasoner_ros.learned.training.model_folder import write_folder

    if verb and not memories:
        raise ReasonerError("--verb chooses among the actions of a memory. Name a .json or .db file too.")
    check_ready(output, [PART], force=force)
    from ns_reasoner_ros.learned.dear.training.memories import actions_in
    from ns_reasoner_ros.learned.dear.training.models import pretrain, teach

    actions = actions_in(_snapshots(memories), verb or ()) if memories else None
    with stages() as progress:
        model, reports = teach(actions, seed, progress) if actions else (pretrain(seed, progress), {})
    write_folder(output, [PART], {PART: model})
    for form, report in reports.items():
        results.print(f'Learned "{form}": {report.right} of {report.tried} right when kept back')
        if not report.changes_anything:
            notices.print("It never changed anything. Check that its effects are recorded.", style="yellow")
    notices.print(f"To use it, set effects.trained_model to {output.resolve()}")


def _snapshots(paths: Sequence[Path]) -> Iterator["Snapshot"]:
    from ns_reasoner_ros.world.database import list_epochs
    from ns_reasoner_ros.world.file import load_world

    # A file named twice would be tried on what it had taught.
    for path in {it.resolve(): it for it in paths}.values():
        if path.suffix.lower() == ".db":
            yield from (load_world(path, epoch=it.number).snapshot() for it in list_epochs(path))
        elif path.suffix.lower() == ".json":
            yield load_world(path).snapshot()
        else:
            raise ReasonerError(
                f"{path} is not a world file or a memory. Make one with `ns-reasoner observe`."
            )
