"""Times service calls from the client's side. Run as a module, it serves the empty one."""

import time
from typing import Any

from ns_reasoner_interfaces.srv import Ask
from std_srvs.srv import Empty

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.private_node import PrivateNode

_EMPTY = "empty"
_PATIENCE_SEC = 60.0


class Stopwatch(PrivateNode):
    """Times `ask`, and an empty service to compare it with."""

    def __init__(self) -> None:
        super().__init__("stopwatch")
        self._ask = self.node.create_client(Ask, topics.ASK)
        self._empty = self.node.create_client(Empty, _EMPTY)

    def ask_ms(self, question: str) -> float:
        return self._time_ms(self._ask, Ask.Request(question=question))

    def empty_ms(self) -> float:
        return self._time_ms(self._empty, Empty.Request())

    def _time_ms(self, client: Any, request: Any) -> float:
        if not client.wait_for_service(_PATIENCE_SEC):
            raise ReasonerError(f"Nothing serves {client.srv_name}. Run `ns-reasoner doctor`.")
        began = time.perf_counter()
        future = client.call_async(request)
        while not future.done():
            if time.perf_counter() > began + _PATIENCE_SEC:
                raise ReasonerError(f"{client.srv_name} did not reply. Run `ns-reasoner doctor`.")
            self.spin_once(1.0)
        return 1000 * (time.perf_counter() - began)


if __name__ == "__main__":
    server = PrivateNode("empty")
    server.node.create_service(Empty, _EMPTY, lambda _, response: response)
    while True:
        server.spin_once(_PATIENCE_SEC)
