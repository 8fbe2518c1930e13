"""`ns-reasoner view`."""

import signal
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices, results
from ns_reasoner_ros.cli.observe import reasoner_of
from ns_reasoner_ros.cli.options import Config, Topics
from ns_reasoner_ros.cli.queries import Namespace, Source
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.availability import require_ros


def view(
    source: Source = None,
    procedure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A procedure whose progress to show.")
    ] = None,
    cases: Annotated[
        Path, typer.Option(metavar="FILE", help="The cases file that marked answers are added to.")
    ] = Path("marked.jsonl"),
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. Zero takes a free one.")] = 8642,
    namespace: Namespace = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Serve a page with the cameras, the timeline, a box to ask in and a procedure's progress."""
    if not all(map(find_spec, ("starlette", "uvicorn"))):
        raise ReasonerError("The page needs more: pip install starlette uvicorn")
    if source is None and (topics or config):
        raise ReasonerError("--topic and --config go with --from. The running nodes have their own.")
    from ns_reasoner_ros.procedures.procedure import Procedure
    from ns_reasoner_ros.view.marks import Marks
    from ns_reasoner_ros.view.routes import app_of
    from ns_reasoner_ros.view.server import HOST, listen, serve
    from ns_reasoner_ros.view.subject import Subject

    marks, steps = Marks(cases), Procedure.read(procedure) if procedure else None
    with ExitStack() as opened:
        listening = opened.enter_context(listen(port))
        subject: Subject
        if source is None:
            require_ros()
            from ns_reasoner_ros.view.live import LiveSubject

            subject = opened.enter_context(closing(LiveSubject(namespace, steps)))
        else:
            from ns_reasoner_ros.view.recorded import RecordedSubject

            subject = RecordedSubject(reasoner_of(source, topics, config), source, topics or (), steps)
        # uvicorn raises the signal again once it has stopped, and the ROS nodes have still to be closed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        results.print(f"http://{HOST}:{listening.getsockname()[1]}/")
        notices.print(f"Open that in a browser. Marked answers go to {cases}. Ctrl-C ends this.")
        serve(app_of(subject, marks), listening)
