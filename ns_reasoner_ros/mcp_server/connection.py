"""Opening the source or the nodes in the background, so that no client's start-up waits for it."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack
from typing import TYPE_CHECKING, TypeAlias

from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.nodes.client.client import ReasonerClient
    from ns_reasoner_ros.reasoner import Reasoner

Backend: TypeAlias = "Reasoner | ReasonerClient"

_PATIENCE_SEC = 20.0
"""Many clients give a call up after a minute, and the call itself needs some of that."""

_log = logging.getLogger(__name__)


class Connection:
    """The Reasoner or the client behind the tools. If it cannot be opened, a later call tries again."""

    def __init__(self, opener: "Callable[[], AbstractContextManager[Backend]]") -> None:
        self._opener, self._opened = opener, ExitStack()
        self._lock = threading.Lock()
        self._attempt: Future[Backend] | None = None
        self._began = 0.0

    def start(self) -> "Future[Backend]":
        """Begin to open it, unless that is done or under way."""
        with self._lock:
            if self._attempt is None:
                self._attempt, self._began = Future(), time.monotonic()
                threading.Thread(target=self._open, args=[self._attempt], name="opening", daemon=True).start()
            return self._attempt

    def _open(self, attempt: "Future[Backend]") -> None:
        try:
            attempt.set_result(self._opened.enter_context(self._opener()))
        except Exception as error:
            _log.error("Error: %s", error)
            attempt.set_exception(error)

    def backend(self) -> Backend:
        """Waits a while for it. Raises what opening it raised."""
        attempt = self.start()
        if not wait([attempt], _PATIENCE_SEC).done:
            raise ReasonerError(
                f"The source is still being read, after {time.monotonic() - self._began:.0f} s. Call again. "
                "`ns-reasoner observe` makes a file of it that opens at once."
            )
        with self._lock:
            if attempt.exception() and attempt is self._attempt:
                self._attempt = None
        return attempt.result()

    def close(self) -> None:
        self._opened.close()
