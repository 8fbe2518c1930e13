"""`ns-reasoner observe`"""

from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.ask import reasoner_of
from ns_reasoner_ros.cli.console import notices
from ns_reasoner_ros.cli.options import Config, Topics


def observe(
    source: Annotated[
        str, typer.Argument(help="A video, bag, picture, folder of pictures or camera (0, /dev/video2).")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A world file (.json) or a memory (.db).")
    ],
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
    entities, facts = (len(list(items)) for items in (snapshot.entities(), snapshot.facts()))
    notices.print(f"Wrote {entities} entities and {facts} facts to {output}")
