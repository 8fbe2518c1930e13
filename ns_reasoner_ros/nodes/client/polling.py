"""Asking questions over and over on a thread, for callers that must never wait."""

import atexit
import threading
import time
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status

_REST_SEC = 0.1
_TIMEOUT_SEC = 3.0


class Reply(NamedTuple):
    """An answer, and when it was asked for on `time.monotonic`'s clock. It tells of no earlier moment."""

    answer: Answer
    asked_at: float


@dataclass(eq=False)
class Polled:
    """A question that is asked until `wanted_until`, and its latest reply."""

    question: str
    wanted_until: float = 0.0
    reply: Reply | None = None


class Poller:
    """Unlike a watch, it leaves nothing in the nodes if its process dies, and its answers have an age."""

    def __init__(self, namespace: str) -> None:
        self.failure: Exception | None = None
        """What ended its thread."""
        self._polled: set[Polled] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[namespace], name="poller", daemon=True)
        self._thread.start()
        atexit.register(self._close)  # A thread that is inside ROS as Python ends aborts the process.

    def want(self, polled: Polled, until: float) -> None:
        with self._lock:
            polled.wanted_until = until
            self._polled.add(polled)

    def _close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self, namespace: str) -> None:
        try:
            with ReasonerClient(namespace=namespace) as client:
                while not self._closed.wait(_REST_SEC):
                    for polled in self._wanted():
                        if not self._closed.is_set():
                            polled.reply = _ask(client, polled.question)
        except Exception as error:  # Its callers would otherwise wait for ever.
            self.failure = error

    def _wanted(self) -> list[Polled]:
        with self._lock:
            now = time.monotonic()
            self._polled = {polled for polled in self._polled if polled.wanted_until > now}
            return list(self._polled)


def _ask(client: ReasonerClient, question: str) -> Reply:
    asked_at = time.monotonic()
    try:
        return Reply(client.ask(question, timeout_sec=_TIMEOUT_SEC), asked_at)
    except ReasonerError as error:
        return Reply(Answer(Status.UNKNOWN, str(error), cause=Cause.NOT_WATCHING), asked_at)


@cache
def poller_for(namespace: str) -> Poller:
    """The one that a process shares, as each has a ROS node of its own."""
    return Poller(namespace)
