"""What the `train` commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, progress_bar
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.training import Progress

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed
    from ns_reasoner_ros.settings import Settings

Output = Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the model.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides every random choice.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a model that is in the folder.")]


def check_torch() -> None:
    """Call this before importing a training, which would otherwise fail with a traceback."""
    if not find_spec("torch"):
        raise ReasonerError(
            "Training needs PyTorch, though running a model does not. Run `pip install torch`."
        )


def untaught_settings(config: Path | None) -> "Settings":
    """The file's settings with no learned answerer, since it may name the folder that is to be written."""
    from ns_reasoner_ros.settings import Settings, load_settings

    return load_settings(config).model_copy(update={"estimates": Settings().estimates})


def word_embedder(settings: "Settings") -> "Embed":
    """Gives a word's features. A failed download is reported now, before any question is generated."""
    from ns_reasoner_ros.inference.words import WordEncoder

    encoder = WordEncoder(settings.inference)
    encoder.prepare()
    return cache(encoder.embed)


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """A bar that follows whatever task it is told of."""
    with progress_bar() as bar:
        task = bar.add_task("Preparing", total=None)
        yield lambda name, done, total: bar.update(task, description=name, completed=done, total=total)


def warn(text: str) -> None:
    """Prints a warning beside the results."""
    notices.print(text, style="yellow")


def say_how_to_use(setting: str, output: Path) -> None:
    """Names the setting that takes the folder."""
    notices.print(f"To use it, set {setting} to {output.resolve()}")
