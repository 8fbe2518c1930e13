"""`ns-reasoner ask`"""

import json
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import print_answer, watching
from ns_reasoner_ros.cli.options import Config, Topics
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoning.answer import Answer, Question


def ask(
    question: Annotated[str, typer.Argument(help="In English, or as a program.")],
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="SOURCE",
            help="A video, bag, camera, picture or world file. Without it, the running node is asked.",
        ),
    ] = None,
    since: Annotated[float | None, typer.Option(help="Seconds from the first frame.")] = None,
    until: Annotated[float | None, typer.Option(help="Seconds from the first frame.")] = None,
    suppose: Annotated[
        str | None, typer.Option(help="Reserved for what-if questions; refused for now.")
    ] = None,
    choices: Annotated[
        list[str] | None, typer.Option("--choice", help="A possible answer. Repeat it.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole answer as JSON.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show each step of the program.")] = False,
    namespace: Annotated[str, typer.Option(help="Of the running node.")] = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Answer a question about a recording, or about what the running nodes have seen."""
    if not question.strip():
        raise ReasonerError('The question is empty. Try "did the person take the cup".')
    request = Question(question, since, until, suppose, tuple(choices or ()))
    if source is None:
        answer = _ask_the_node(request, namespace)
    else:
        from ns_reasoner_ros.reasoner import Reasoner
        from ns_reasoner_ros.settings import load_settings

        reasoner = Reasoner(load_settings(config))
        with watching(f"Watching {source}") as listener:
            reasoner.observe(source, topic=topics, listener=listener)
        answer = reasoner.answer(request)
    if as_json:
        print(json.dumps(answer.to_dict()))
    else:
        print_answer(answer, trace=trace)


def _ask_the_node(request: Question, namespace: str) -> Answer:
    from ns_reasoner_ros.nodes.availability import require_ros

    require_ros()
    from ns_reasoner_ros.nodes.client import ReasonerClient

    with ReasonerClient(namespace=namespace) as client:
        return client.ask(
            request.text,
            since=request.since,
            until=request.until,
            suppose=request.suppose,
            choices=request.choices,
        )
