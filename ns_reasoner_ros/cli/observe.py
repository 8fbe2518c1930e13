"""`ns-reasoner observe`"""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, watching
from ns_reasoner_ros.cli.options import Config, Topics, WorldOutput

if TYPE_CHECKING:
    from ns_reasoner_ros.reasoner import Reasoner


def observe(
    source: Annotated[
        str, typer.Argument(help="A video, bag, picture, folder of pictures or camera (0, /dev/video2).")
    ],
    output: WorldOutput,
    until: Annotated[
        float | None,
        typer.Option(min=0, help="Stop after this many seconds. For a camera the default is 10."),
    ] = None,
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Perceive a recording once, and write a file that answers questions at once."""
    from ns_reasoner_ros.world.file import check_world_output

    check_world_output(output)
    reasoner = reasoner_of(source, topics, config, until)
    reasoner.save(output)
    snapshot = reasoner.world.snapshot()
    entities, facts = len(list(snapshot.entities())), len(list(snapshot.facts()))
    notices.print(f"Wrote {entities} entities and {facts} facts to {output}")


def reasoner_of(
    source: str, topics: list[str] | None, config: Path | None, until: float | None = None
) -> "Reasoner":
    """A Reasoner that has observed the source, with a progress bar where that takes time."""
    # Loading makes many objects and no garbage, so collecting it, then and at exit, only costs time.
    gc.disable()
    from ns_reasoner_ros.observing import Perceiver
    from ns_reasoner_ros.reasoner import Reasoner
    from ns_reasoner_ros.world.file import is_world_file

    gc.freeze()
    gc.enable()
    reasoner = Reasoner(config)
    if is_world_file(source):
        reasoner.observe(source)
        return reasoner
    with watching(f"Watching {source}") as listener:
        reasoner.world = Perceiver(reasoner.settings).observe(
            source, topic=topics, until=until, listener=listener
        )
    return reasoner
