"""`ns-reasoner memory`"""

from datetime import datetime, timezone
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.printable import printable

memory = typer.Typer(help="Look into a memory file, copy from it, or erase it.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(metavar="FILE", help="A memory (.db).")]

_YEAR_3000 = 32_503_680_000


@memory.command("list")
def list_(file: File) -> None:
    """Show its epochs: a new one begins when time jumps. Questions are about the last."""
    from ns_reasoner_ros.world.database import list_epochs

    epochs = list_epochs(file)
    results.print(f"{'Epoch':>5}  {'Time 0':<23}  {'From s':>9}  {'To s':>9}  Entities    Facts  Embeddings")
    for it in epochs:
        results.print(
            f"{it.number:5}  {_date(it.time_origin):<23}  {it.since:9.1f}  {it.until:9.1f}  "
            f"{it.entities:8}  {it.facts:7}  {it.embeddings:10}"
        )


@memory.command()
def export(
    file: File,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A world file (.json) or a memory (.db).")
    ],
    epoch: Annotated[int | None, typer.Option(help="As `list` numbers them. By default, the last.")] = None,
) -> None:
    """Copy one epoch to a file that `ask --from` takes. It is safe while the node runs."""
    from ns_reasoner_ros.evaluation.files import check_outputs
    from ns_reasoner_ros.world.file import check_world_output, load_world, save_world

    check_world_output(output)
    check_outputs([output], [file])
    world = load_world(file, epoch)
    save_world(world, output)
    notices.print(f"Wrote epoch {world.epoch} to {output}")


@memory.command()
def erase(file: File, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Erase all that it holds. While the node runs, call its `reset` service instead."""
    from ns_reasoner_ros.world.database import list_epochs
    from ns_reasoner_ros.world.memory import Memory
    from ns_reasoner_ros.world.settings import MemorySettings

    facts = sum(it.facts for it in list_epochs(file))
    if not (yes or typer.confirm(printable(f"Erase {file}, with its {facts} facts?"), err=True)):
        raise ReasonerError(f"{file} is left as it is.")
    with Memory(MemorySettings(file=str(file))) as opened:
        for name in opened.watches:
            opened.keep_watch(name, None)
        opened.reset()
    notices.print(f"Erased {file}")


def _date(stamp: float | None) -> str:
    if stamp is None or not 0 <= stamp < _YEAR_3000:
        return "-"
    return f"{datetime.fromtimestamp(stamp, timezone.utc):%Y-%m-%d %H:%M:%S} UTC"
