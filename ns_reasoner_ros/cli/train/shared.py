"""What the `train` commands share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import progress_bar
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.training.fitting import Progress

Output = Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the model.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides every random choice.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a model that is in the folder.")]


def check_torch() -> None:
    if not find_spec("torch"):
        raise ReasonerError(
            "Training needs PyTorch, though running a model does not. Run `pip install torch`."
        )


def check_ready(output: Path, parts: Sequence[str], *, force: bool) -> None:
    from ns_reasoner_ros.learned.training.model_folder import check_folder

    check_torch()
    check_folder(output, parts, may_replace=force)


@contextmanager
def stages() -> Iterator["Progress"]:
    with progress_bar() as bar:
        task = bar.add_task("Preparing", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
