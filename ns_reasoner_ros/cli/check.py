"""`ns-reasoner check`"""

import json
import signal
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices
from ns_reasoner_ros.cli.observe import reasoner_of
from ns_reasoner_ros.cli.options import Config, Topics
from ns_reasoner_ros.cli.queries import Namespace, Source, client_of, reasoner_or_client
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.procedures.procedure import Procedure
    from ns_reasoner_ros.procedures.results import ProcedureCheck
    from ns_reasoner_ros.reasoner import Reasoner

# 1 and 2 are errors, as for every command.
_EXIT_STATUS = {"followed": 0, "not_followed": 3, "unfinished": 4, "unknown": 5}


def check(
    procedure: Annotated[
        Path | None,
        typer.Argument(help="One English step a line, or YAML. With --learn, a new file to write."),
    ] = None,
    source: Source = None,
    since: Annotated[float | None, typer.Option(help="Seconds from the first frame.")] = None,
    until: Annotated[float | None, typer.Option(help="Seconds from the first frame.")] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Watch it being done, from now, and print each change.")
    ] = False,
    cycles: Annotated[int, typer.Option(min=0, help="How many runs to follow. 0 is until Ctrl-C.")] = 1,
    learn: Annotated[
        str | None,
        typer.Option(metavar="RECORDING", help="Write the procedure that this good run shows, to edit."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole check as JSON.")] = False,
    namespace: Namespace = "",
    topics: Topics = None,
    config: Config = None,
) -> None:
    """Check that a procedure was followed. It exits with 0 if so, 3 if not, 4 if unfinished, 5 if unknown."""
    from ns_reasoner_ros.procedures.procedure import Procedure

    follow = follow or cycles != 1
    if learn is not None:
        if source or follow or as_json:
            raise ReasonerError("--learn takes its own recording. Leave out --from, --follow and --json.")
        _require_new_list(procedure)
        return _write(reasoner_of(learn, topics, config), Path(learn).stem, procedure, since, until)
    if procedure is None:
        raise ReasonerError("Give a procedure's file, or write one from a good run with --learn RECORDING.")
    steps = Procedure.read(procedure)
    if follow and (source or until is not None):
        raise ReasonerError("--follow and --cycles watch the running nodes. Leave out --from and --until.")
    if follow:
        raise typer.Exit(_follow(steps, namespace, cycles, since, as_json))
    with reasoner_or_client(source, namespace, topics, config) as reasoner:
        found = reasoner.check(steps, since=since, until=until)
    _show(found, as_json)
    raise typer.Exit(_EXIT_STATUS[found.status.value])


def _follow(steps: "Procedure", namespace: str, cycles: int, since: float | None, as_json: bool) -> int:
    stop = threading.Event()
    with client_of(namespace) as client:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        runs = client.follow(steps, partial(_show, as_json=as_json), cycles=cycles, since=since, stop=stop)
    if cycles != 1:
        notices.print(f"{runs.followed} runs followed, {runs.not_followed} not, and {runs.unknown} unknown")
    if runs.not_followed or runs.last.status.value == "not_followed":
        return _EXIT_STATUS["not_followed"]
    if runs.unknown:
        return _EXIT_STATUS["unknown"]
    is_between_runs = not any(step.evidence for step in runs.last.steps)
    if runs.followed and not cycles and is_between_runs:
        return 0
    return _EXIT_STATUS[runs.last.status.value] or (
        _EXIT_STATUS["unfinished"] if runs.followed < cycles else 0
    )


def _show(found: "ProcedureCheck", as_json: bool) -> None:
    if as_json:
        print(json.dumps(found.to_dict()), flush=True)
    else:
        from ns_reasoner_ros.cli.printing import print_check

        print_check(found)


def _require_new_list(path: Path | None) -> None:
    if path and path.exists():
        raise ReasonerError(f"{path} is there already. Choose another name, or delete it.")
    if path and path.suffix.lower() in (".yaml", ".yml"):
        raise ReasonerError(f"--learn writes a plain list. Name it {path.with_suffix('.txt')}.")


def _write(
    reasoner: "Reasoner", title: str, path: Path | None, since: float | None, until: float | None
) -> None:
    from ns_reasoner_ros.printable import printable
    from ns_reasoner_ros.reasoning.answer import Question
    from ns_reasoner_ros.responding import Responder

    text = printable(Responder(reasoner.settings).learn(reasoner.world, Question(title, since, until)))
    if path is None:
        print(text, end="")
        return
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise ReasonerError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    notices.print(f"Wrote {path}. Edit it, and then run `ns-reasoner check {path}`.")
