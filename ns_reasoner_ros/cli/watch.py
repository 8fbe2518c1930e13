"""`ns-reasoner watch`"""

import json
import math
import os
import secrets
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices
from ns_reasoner_ros.cli.queries import Namespace, client_of
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.printable import printable

if TYPE_CHECKING:
    from ns_reasoner_ros.nodes.client.client import ReasonerClient
    from ns_reasoner_ros.reasoning.answer import Answer

_PREFIX = "cli_"
_POLL_SEC = 0.1
_RETRY_SEC = 2.0
_PATIENCE_SEC = 3.0
_SIGNALLED = 128
"""A shell adds the signal's number to this."""


def watch(
    question: Annotated[str, typer.Argument(help="In English, or as a program.")] = "",
    window_sec: Annotated[
        float,
        typer.Option("--window", help="Ask about only this many seconds up to now.", show_default=False),
    ] = 0.0,
    exit_on: Annotated[
        str | None, typer.Option(metavar="ANSWER", help='End with status 0 at this answer, such as "yes".')
    ] = None,
    timeout_sec: Annotated[
        float | None, typer.Option("--timeout", help="End after these seconds; with --exit-on, in status 1.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each answer as one line of JSON.")] = False,
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only remove a watch that this command left behind.")
    ] = None,
    namespace: Namespace = "",
) -> None:
    """Print the running nodes' answer to a question, and then each change."""
    if remove is not None:
        if question or not remove.startswith(_PREFIX):
            raise ReasonerError(f'--remove takes no question, and a name that starts with "{_PREFIX}".')
        with client_of(namespace) as client:
            client.unwatch(remove)
        return
    if not question.strip():
        raise ReasonerError('The question is empty. Try "is anyone holding the cup".')
    if timeout_sec is not None and not timeout_sec > 0:
        raise ReasonerError(f"--timeout is {timeout_sec:g}. Give seconds above zero.")
    if exit_on is not None and not exit_on.strip():
        raise ReasonerError('--exit-on is empty. Give an answer, such as "yes".')
    deadline = time.monotonic() + (timeout_sec or math.inf)
    with _signals_noted() as signals, client_of(namespace) as client:
        answers: SimpleQueue[Answer] = SimpleQueue()
        # A name of its own: the service's default would be shared with whoever asks the same.
        name = _PREFIX + secrets.token_hex(6)
        add = partial(client.watch, question, answers.put, name=name, window_sec=window_sec)
        with _standing(client, name, add):
            changes = _changes(answers, partial(add, timeout_sec=_PATIENCE_SEC))
            status = _follow(changes, exit_on, deadline, signals, as_json=as_json)
    raise typer.Exit(status)


@contextmanager
def _signals_noted() -> Iterator[list[int]]:
    """Noted and not raised, so that none can come between adding the watch and removing it."""
    heard: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    earlier = {
        number: signal.signal(number, lambda number, _: heard.append(number))
        for number in numbers
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN  # As under nohup.
    }
    try:
        yield heard
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def _standing(client: "ReasonerClient", name: str, add: Callable[[], str]) -> Iterator[None]:
    try:
        add()
    except ReasonerError:
        with suppress(ReasonerError):  # It may have been added, and only the reply be late.
            client.unwatch(name, timeout_sec=1.0)
        raise
    try:
        yield
    finally:
        try:
            client.unwatch(name, timeout_sec=_PATIENCE_SEC)
        except ReasonerError as error:
            if not str(error).startswith("No watch has that name"):
                notices.print(
                    "The nodes did not reply, so a memory file may still keep this watch. "
                    f"Once they run, give `ns-reasoner watch --remove {name}`.",
                    style="yellow",
                )


def _changes(answers: "SimpleQueue[Answer]", add: Callable[[], str]) -> Iterator["Answer | None"]:
    """Each new answer, and None whenever there has been none for a moment."""
    from ns_reasoner_ros.nodes.client.watch_listener import is_a_notice

    shown, retry_at = None, math.inf
    while True:
        if time.monotonic() > retry_at:
            with suppress(ReasonerError):  # Nodes that come back without a memory file have lost the watch.
                add()
            retry_at = time.monotonic() + _RETRY_SEC
        try:
            answer = answers.get(timeout=_POLL_SEC)
        except Empty:
            yield None
            continue
        retry_at = time.monotonic() + _RETRY_SEC if is_a_notice(answer) else math.inf
        named = [each.id for each in answer.entities]
        gist = (answer.status, answer.cause, answer.answer, named, is_a_notice(answer))
        yield answer if gist != shown else None
        shown = gist


def _follow(
    changes: Iterator["Answer | None"],
    exit_on: str | None,
    deadline: float,
    signals: list[int],
    *,
    as_json: bool,
) -> int:
    """Returns the exit status."""
    while not signals:
        answer = next(changes)
        line = None if answer is None else json.dumps(answer.to_dict()) if as_json else _line(answer)
        if not _is_read(line):
            return 0 if exit_on is None else _SIGNALLED + signal.SIGPIPE
        if answer and exit_on is not None and _outcome(answer).casefold() == exit_on.strip().casefold():
            return 0
        if time.monotonic() > deadline:
            if exit_on is None:
                return 0
            raise ReasonerError(f'The answer was not "{exit_on}" in the time that --timeout allows.')
    return _SIGNALLED + signals[0]


def _outcome(answer: "Answer") -> str:
    return answer.answer or answer.status.value.replace("_", " ")


def _line(answer: "Answer") -> str:
    note = f"confidence {answer.confidence:.2f}" if answer.answer else answer.cause and answer.cause.value
    line = f"{time.strftime('%H:%M:%S')}  {_outcome(answer)}{f' ({note})' if note else ''}  {answer.reason}"
    return printable(line).replace("\n", "\\n")


def _is_read(line: str | None) -> bool:
    """Print the line, if any. `head` must not have to wait for the next change to be rid of this process."""
    try:
        if line:
            print(line, flush=True)
    except OSError:
        # Or Python would try the write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    poller = select.poll()
    with suppress(OSError):  # Standard output need not be a file.
        poller.register(sys.stdout, select.POLLERR | select.POLLHUP)
    return bool(line) or not poller.poll(0)
