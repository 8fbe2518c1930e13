"""`ns-reasoner ask`"""

import gc
import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import watching
from ns_reasoner_ros.cli.options import Config, Topics
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.nodes.client.client import ReasonerClient
    from ns_reasoner_ros.reasoner import Reasoner

Source = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="SOURCE",
        help="A video, bag, camera, picture, folder of pictures, world file or memory. "
        "Without it, the running nodes are asked.",
    ),
]
Namespace = Annotated[str, typer.Option(help="Of the running nodes.")]


def ask(
    question: Annotated[str, typer.Argument(help="In English, or as a program.")],
    source: Source = None,
    since: Annotated[float | None, typer.Option(help="Seconds from the first frame.")] = None,
    until: Annotated[float | None, typer.Option(help="Seconds from the first frame.")] = None,
    suppose: Annotated[str | None, typer.Option(help="Steps to imagine first, in English.")] = None,
    choices: Annotated[
        list[str] | None, typer.Option("--choice", help="A possible answer. Repeat it.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole answer as JSON.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show each step of the program.")] = False,
    namespace: Namespace = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Answer a question about a recording, or about what the running nodes have seen."""
    if not question.strip():
        raise ReasonerError('The question is empty. Try "did the person take the cup".')
    with (
        client_of(namespace) if source is None else nullcontext(reasoner_of(source, topics, config)) as asked
    ):
        answer = asked.ask(question, since=since, until=until, suppose=suppose, choices=choices or ())
    if as_json:
        print(json.dumps(answer.to_dict()))
    else:
        from ns_reasoner_ros.cli.printing import print_answer

        print_answer(answer, trace=trace)


def reasoner_of(
    source: str, topics: list[str] | None, config: Path | None, until: float | None = None
) -> "Reasoner":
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


def client_of(namespace: str) -> "ReasonerClient":
    from ns_reasoner_ros.nodes.availability import require_ros

    require_ros()
    from ns_reasoner_ros.nodes.client.client import ReasonerClient

    return ReasonerClient(namespace=namespace)
