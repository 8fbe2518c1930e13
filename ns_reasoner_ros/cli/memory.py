"""`ns-reasoner memory`"""

from datetime import datetime, timezone
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results
from ns_reasoner_ros.cli.options import WorldOutput
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.printable import printable

memory = typer.Typer(help="Look into a memory file, copy from it, or erase it.", no_args_is_help=True)

_File = Annotated[Path, typer.Argument(metavar="FILE", help="A memory (.db).")]

_YEAR_3000 = 32_503_680_000


@memory.command("list")
def list_(file: _File) -> None:
    """Show its epochs: a new one begins when time jumps. Questions are about the last."""
    from ns_reasoner_ros.world.database import list_epochs

    epochs = list_epochs(file)
    results.print(f"{'Epoch':>5}  {'Time 0':<23}  {'From s':>9}  {'To s':>9}  Entities    Facts  Embeddings")
    for epoch in epochs:
        results.print(
            f"{epoch.number:5}  {_date(epoch.time_origin):<23}  {epoch.since:9.1f}  {epoch.until:9.1f}  "
            f"{epoch.entities:8}  {epoch.facts:7}  {epoch.embeddings:10}"
        )


@memory.command()
def export(
    file: _File,
    output: WorldOutput,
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
def erase(file: _File, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Erase all that it holds, and its pictures. While the node runs, call its `reset` service instead."""
    from ns_reasoner_ros.world.database import list_epochs
    from ns_reasoner_ros.world.memory import Memory
    from ns_reasoner_ros.world.settings import MemorySettings

    facts = sum(epoch.facts for epoch in list_epochs(file))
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
