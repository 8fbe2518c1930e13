"""How the page's own procedure stands in the running nodes."""

import threading
import time
from collections.abc import Callable

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.procedures.results import ProcedureCheck

_PERIOD_SEC = 0.5
_REST_PER_WORK = 5
_LONGEST_REST_SEC = 5.0


class Progress:
    """Checks a procedure again and again, whenever `since` gives the time to check it from.

    It does not follow it. The nodes follow one at a time, so opening a page would end the robot's own.
    """

    def __init__(self, namespace: str, procedure: Procedure, since: Callable[[], float | None]) -> None:
        self.check: ProcedureCheck | None = None
        self.problem = ""
        self._procedure, self._since = procedure, since
        self._client = ReasonerClient(namespace=namespace)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="progress", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._client.close()

    def _run(self) -> None:
        rest_sec = 0.0
        while not self._closed.wait(min(max(rest_sec, _PERIOD_SEC), _LONGEST_REST_SEC)):
            began, since = time.monotonic(), self._since()
            try:
                self.check = None if since is None else self._client.check(self._procedure, since=since)
                self.problem = ""
            except ReasonerError as error:
                self.check, self.problem = None, str(error)
            rest_sec = _REST_PER_WORK * (time.monotonic() - began)
