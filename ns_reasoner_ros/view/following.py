"""Follows the page's own procedure on a thread, through restarts of the nodes."""

import threading
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.procedures.results import ProcedureCheck

if TYPE_CHECKING:
    from ns_reasoner_ros.nodes.client.client import ReasonerClient

_RETRY_SEC = 2.0


class Following:
    """Keeps how a procedure stands, run after run from `since`, until `stop`."""

    def __init__(self, client: "ReasonerClient", procedure: Procedure, since: float) -> None:
        self.check: ProcedureCheck | None = None
        self.problem = ""
        self._stopped = threading.Event()
        self._thread = threading.Thread(
            target=self._follow, args=[client, procedure, since], name="following", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _follow(self, client: "ReasonerClient", procedure: Procedure, since: float) -> None:
        while not self._stopped.is_set():
            try:
                client.follow(procedure, self._on_change, cycles=0, since=since, stop=self._stopped)
            except ReasonerError as error:
                self.check, self.problem = None, str(error)
            self._stopped.wait(_RETRY_SEC)

    def _on_change(self, check: ProcedureCheck) -> None:
        self.check, self.problem = check, ""
