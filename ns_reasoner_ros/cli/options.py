"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="A parameter file, such as config/desktop.yaml."),
]
Topic = Annotated[str | None, typer.Option("--topic", help="The camera topic, for a bag with several.")]
Topics = Annotated[
    list[str] | None,
    typer.Option(
        "--topic", help="The camera topic, for a bag with several. Repeat it to watch more than one."
    ),
]
WorldOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="A world file (.json) or a memory (.db).")
]
