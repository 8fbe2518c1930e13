"""Asking the running question service from plain Python."""

import secrets
import threading
import time
from collections.abc import Sequence

import rclpy
from ns_reasoner_interfaces.srv import Ask
from rclpy.context import Context
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.answers import from_answer, to_request
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Question, Status

_POLL_SEC = 0.02


class ReasonerClient:
    """Has a ROS context of its own, so it works with or without rclpy.init, and inside a callback."""

    def __init__(self, *, namespace: str = "") -> None:
        self._context = Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        try:
            self._node = rclpy.create_node(
                f"reasoner_client_{secrets.token_hex(4)}",
                context=self._context,
                namespace=namespace.rstrip("/"),
                enable_rosout=False,
                start_parameter_services=False,
            )
        except InvalidNamespaceException as error:
            self._context.try_shutdown()
            raise ReasonerError(f"'{namespace}' is not a ROS namespace. Give one such as /robot1.") from error
        self._client = self._node.create_client(Ask, topics.ASK)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self._node)
        self._one_at_a_time = threading.Lock()

    def ask(
        self,
        question: str,
        *,
        since: float | None = None,
        until: float | None = None,
        suppose: str | None = None,
        choices: Sequence[str] = (),
        timeout_sec: float = 10.0,
    ) -> Answer:
        """Times, here and in the answer, are seconds from the memory's first frame.

        Raises ReasonerError if no service appears within `timeout_sec`. If one does and is too slow,
        the answer is unknown, with the cause TIMED_OUT.
        """
        request = to_request(Question(question, since, until, suppose, tuple(choices), timeout_sec))
        with self._one_at_a_time:
            deadline = time.monotonic() + timeout_sec
            self._await_service(deadline)
            future = self._client.call_async(request)
            while not future.done() and time.monotonic() < deadline:
                self._executor.spin_once(timeout_sec=_POLL_SEC)
            if future.done():
                return from_answer(future.result().answer)
            self._client.remove_pending_request(future)
        reason = (
            f"The question service did not answer within {timeout_sec:g} s; allow longer, or read its log."
        )
        return Answer(Status.UNKNOWN, reason, cause=Cause.TIMED_OUT)

    def _await_service(self, deadline: float) -> None:
        # rclpy's wait_for_service sleeps for a quarter of a second at a time.
        while not self._client.service_is_ready():
            if time.monotonic() >= deadline:
                raise ReasonerError(
                    f"Nothing serves {self._node.resolve_service_name(topics.ASK)}. Start `ns-reasoner up` "
                    "with the same ROS_DOMAIN_ID, or ask about a recording with --from."
                )
            time.sleep(_POLL_SEC)

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()
        self._context.try_shutdown()

    def __enter__(self) -> "ReasonerClient":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
