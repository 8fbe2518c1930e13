"""`ns-reasoner ask`, `predict` and `plan`, each on a recording or on the running nodes."""

import json
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices
from ns_reasoner_ros.cli.observe import reasoner_of
from ns_reasoner_ros.cli.options import Config, Topics
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.availability import require_ros

if TYPE_CHECKING:
    from ns_reasoner_ros.effects.results import Plan, Prediction
    from ns_reasoner_ros.nodes.client.client import ReasonerClient
    from ns_reasoner_ros.pictures.picture import EvidencePictures
    from ns_reasoner_ros.reasoner import Reasoner
    from ns_reasoner_ros.reasoning.answer import Answer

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
    show: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Write the frames that show the evidence here.")
    ] = None,
    procedure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The procedure whose steps the question is about.")
    ] = None,
    namespace: Namespace = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Answer a question about a recording, or about what the running nodes have seen."""
    if not question.strip():
        raise ReasonerError('The question is empty. Try "did the person take the cup".')
    if show:
        _check_sheet_output(show, source)
    with reasoner_or_client(source, namespace, topics, config) as reasoner:
        if procedure:
            reasoner.check(procedure, since=since, until=until)
        answer = reasoner.ask(question, since=since, until=until, suppose=suppose, choices=choices or ())
        _show(answer, as_json, trace=trace)
        if show:
            _write_sheet(reasoner.pictures(answer), question, answer, show)


def predict(
    action: Annotated[str, typer.Argument(help='One step or several: "open the box and take the cup".')],
    source: Source = None,
    question: Annotated[str | None, typer.Option(help="A question about the state afterwards.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole prediction as JSON.")] = False,
    namespace: Namespace = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Say what an action would change. The memory stays as it is."""
    with reasoner_or_client(source, namespace, topics, config) as reasoner:
        prediction = reasoner.predict(action, question=question)
    _show(prediction, as_json)


def plan(
    goal: Annotated[str, typer.Argument(help='In English: "the cup is in the box and the box is closed".')],
    source: Source = None,
    actor: Annotated[
        str | None, typer.Option(help="Who acts, by id or in English. The default is the robot.")
    ] = None,
    timeout_sec: Annotated[float | None, typer.Option("--timeout", help="Seconds to search for.")] = None,
    pddl: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write domain.pddl and problem.pddl here.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole plan as JSON.")] = False,
    namespace: Namespace = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Find the shortest steps that reach a goal, or say why there are none."""
    with reasoner_or_client(source, namespace, topics, config) as reasoner:
        found = reasoner.plan(goal, actor=actor, timeout_sec=timeout_sec, pddl=pddl is not None)
    _show(found, as_json)
    if pddl is not None:
        _write_pddl(found, pddl)


def _show(result: "Answer | Prediction | Plan", as_json: bool, *, trace: bool = False) -> None:
    if as_json:
        print(json.dumps(result.to_dict()))
    else:
        from ns_reasoner_ros.cli.printing import print_result

        print_result(result, trace=trace)


def _check_sheet_output(path: Path, source: str | None) -> None:
    from ns_reasoner_ros.evaluation.files import check_outputs

    if path.suffix.lower() != ".png":
        raise ReasonerError(f"{path} is not a name for the pictures. End it in .png.")
    check_outputs([path], [Path(source).expanduser() if source else None])


def _write_sheet(pictures: "EvidencePictures", question: str, answer: "Answer", path: Path) -> None:
    from ns_reasoner_ros.pictures.drawing import sheet_of
    from ns_reasoner_ros.world.privacy import open_private

    if not pictures:
        raise ReasonerError(f"No picture was written. {pictures.why_missing}")
    said = answer.answer or answer.status.value.replace("_", " ")
    sheet = sheet_of(pictures, [f"{question.strip().rstrip('?')}?  {said}", answer.reason])
    try:
        with open(path, "wb", opener=open_private) as file:
            file.write(sheet)
    except OSError as error:
        raise ReasonerError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    count = "1 picture" if len(pictures) == 1 else f"{len(pictures)} pictures"
    notices.print(f"Wrote {count} to {path}. {pictures.why_missing}".strip())


def _write_pddl(found: "Plan", folder: Path) -> None:
    if not found.domain:
        raise ReasonerError(f"No PDDL was written. {found.reason}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in (("domain", found.domain), ("problem", found.problem)):
            (folder / f"{name}.pddl").write_text(text, encoding="utf-8")
    except OSError as error:
        raise ReasonerError(f"Cannot write to {folder}: {error.strerror}. Choose another place.") from error
    notices.print(f"Wrote domain.pddl and problem.pddl to {folder}")


def reasoner_or_client(
    source: str | None, namespace: str, topics: list[str] | None, config: Path | None
) -> "AbstractContextManager[Reasoner | ReasonerClient]":
    """A Reasoner that has observed the source or, with none, a client of the running nodes."""
    return client_of(namespace) if source is None else nullcontext(reasoner_of(source, topics, config))


def client_of(namespace: str) -> "ReasonerClient":
    """A client of the running nodes, or a ReasonerError where ROS is missing."""
    require_ros()
    from ns_reasoner_ros.nodes.client.client import ReasonerClient

    return ReasonerClient(namespace=namespace)
