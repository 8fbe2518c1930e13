"""Calling the running nodes from plain Python."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask, GetState, Predict, ReadMap, Reset, Save, Tell, Watch
from ns_reasoner_interfaces.srv import Plan as PlanService

from ns_reasoner_ros.effects.results import Action, Plan, Prediction, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.client.watch_listener import WatchListener
from ns_reasoner_ros.nodes.messages.answers import from_answer, to_request
from ns_reasoner_ros.nodes.messages.checking import check_types
from ns_reasoner_ros.nodes.messages.effects import (
    from_plan,
    from_prediction,
    to_plan_request,
    to_predict_request,
)
from ns_reasoner_ros.nodes.messages.maps import MapReading, from_read_map, to_read_map
from ns_reasoner_ros.nodes.messages.state import MemoryState, from_state
from ns_reasoner_ros.nodes.messages.tellings import Receipt, to_tell
from ns_reasoner_ros.nodes.private_node import POLL_SEC, PrivateNode
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Question, Status
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.world.facts import Entity, Fact
from ns_reasoner_ros.world.telling import Telling

_DISCOVERY_SEC = 10.0
_UNSTATED_LIMIT_SEC = 60.0
_PREDICTOR_SLACK_SEC = 20.0
"""Outside its limit, the predictor fetches the state and, the first time, loads the planner."""


class _TooSlowError(ReasonerError):
    pass


class ReasonerClient:
    """Has a ROS context of its own, so it works with or without rclpy.init, and inside a callback.

    Each method raises ReasonerError if its service does not appear in time, or refuses.
    """

    def __init__(self, *, namespace: str = "") -> None:
        self._private = PrivateNode("reasoner_client", namespace)
        self._clients: dict[str, Any] = {}
        self._one_at_a_time = threading.Lock()
        self._listener: WatchListener | None = None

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

        If the service is too slow, the answer is unknown, with the cause TIMED_OUT.
        """
        request = to_request(Question(question, since, until, suppose, tuple(choices), timeout_sec))
        try:
            return from_answer(self._call(Ask, topics.ASK, request, timeout_sec).answer)
        except _TooSlowError as error:
            return Answer(Status.UNKNOWN, str(error), cause=Cause.TIMED_OUT)

    def tell(
        self,
        *,
        entities: Sequence[Entity] = (),
        facts: Sequence[Fact] = (),
        marks: Mapping[str, float | None] | None = None,
        retracted: Sequence[str] = (),
        frame_id: str | None = None,
        timeout_sec: float = 10.0,
    ) -> Receipt:
        """Returns once all is stored. Times are stamps, and a mark's None means now."""
        if isinstance(retracted, str):  # Each of its letters would be erased.
            raise ReasonerError(f"retracted is one string. Give a list, such as [{retracted!r}].")
        request = to_tell(Telling(tuple(entities), tuple(facts), marks or {}, tuple(retracted), frame_id))
        response = self._granted(Tell, topics.TELL, request, timeout_sec)
        return Receipt(tuple(response.entity_ids), tuple(response.fact_ids))

    def read_map(
        self,
        image: Image | None = None,
        *,
        name: str = "",
        dry_run: bool = False,
        with_drawing: bool = False,
        timeout_sec: float = 60.0,
    ) -> MapReading:
        """Adds the map in an RGB `image` to the memory, or with none, that in the camera's newest frame."""
        request = to_read_map(image, name, dry_run=dry_run, with_drawing=with_drawing)
        return from_read_map(self._granted(ReadMap, topics.READ_MAP, request, timeout_sec))

    def get_state(self, *, timeout_sec: float = 10.0) -> MemoryState:
        return from_state(self._granted(GetState, topics.GET_STATE, GetState.Request(), timeout_sec))

    def save(self, name: str = "", *, overwrite: bool = False, timeout_sec: float = 60.0) -> str:
        """Returns the world file's path on the question service's machine."""
        request = Save.Request(name=name, overwrite=overwrite)
        return str(self._granted(Save, topics.SAVE, request, timeout_sec).path)

    def reset(self, *, timeout_sec: float = 60.0) -> None:
        self._granted(Reset, topics.RESET, Reset.Request(), timeout_sec)

    def watch(
        self,
        question: str,
        on_change: Callable[[Answer], None],
        *,
        name: str = "",
        choices: Sequence[str] = (),
        window_sec: float = 0.0,
        timeout_sec: float = 10.0,
    ) -> str:
        """`on_change` gets the current answer and each new one, on a thread of its own.

        Returns the watch's name. It outlives this client unless `unwatch` ends it.
        """
        request = Watch.Request(
            name=name, question=question, choices=list(choices), window_sec=float(window_sec)
        )
        response = self._granted(Watch, topics.WATCH, request, timeout_sec)
        with self._one_at_a_time:
            self._listener = self._listener or WatchListener()
            self._listener.listen(response.name, response.topic, on_change)
        return str(response.name)

    def unwatch(self, name: str, *, timeout_sec: float = 10.0) -> None:
        if self._listener:
            self._listener.forget(name)
        self._granted(Watch, topics.WATCH, Watch.Request(name=name, remove=True), timeout_sec)

    def predict(
        self,
        action: str | Sequence[Action],
        *,
        question: str | None = None,
        choices: Sequence[str] = (),
        timeout_sec: float | None = None,
    ) -> Prediction:
        """`timeout_sec` is the node's limit, and None leaves that to its settings."""
        request = to_predict_request(action, question, choices, timeout_sec)
        try:
            return from_prediction(self._call_predictor(Predict, topics.PREDICT, request))
        except _TooSlowError as error:
            return Prediction(Verdict.UNKNOWN, str(error), cause=Cause.TIMED_OUT)

    def plan(
        self, goal: str, *, actor: str | None = None, timeout_sec: float | None = None, pddl: bool = False
    ) -> Plan:
        """`timeout_sec` is as for `predict`."""
        request = to_plan_request(goal, actor, timeout_sec, pddl)
        try:
            return from_plan(self._call_predictor(PlanService, topics.PLAN, request))
        except _TooSlowError as error:
            return Plan(Verdict.UNKNOWN, str(error), cause=Cause.TIMED_OUT)

    def _call_predictor(self, service_type: Any, name: str, request: Any) -> Any:
        limit_sec = request.timeout_sec if request.timeout_sec > 0 else _UNSTATED_LIMIT_SEC
        return self._call(service_type, name, request, limit_sec + _PREDICTOR_SLACK_SEC, _DISCOVERY_SEC)

    def _granted(self, service_type: Any, name: str, request: Any, timeout_sec: float) -> Any:
        response = self._call(service_type, name, request, timeout_sec)
        if response.result.status != msg.Result.OK:
            raise ReasonerError(response.result.reason)
        return response

    def _call(
        self, service_type: Any, name: str, request: Any, timeout_sec: float, find_sec: float = math.inf
    ) -> Any:
        check_types(request)
        node = self._private.node
        with self._one_at_a_time:
            deadline, found_by = time.monotonic() + timeout_sec, time.monotonic() + find_sec
            if name not in self._clients:
                self._clients[name] = node.create_client(service_type, name, qos_profile=topics.SERVICE_QOS)
            client = self._clients[name]
            # rclpy's wait_for_service sleeps for a quarter of a second at a time.
            while not client.service_is_ready():
                if time.monotonic() >= min(deadline, found_by):
                    raise ReasonerError(
                        f"Nothing serves {node.resolve_service_name(name)}. Start `ns-reasoner up` "
                        "with the same ROS_DOMAIN_ID, or ask about a recording with --from."
                    )
                time.sleep(POLL_SEC)
            future = client.call_async(request)
            while not future.done() and time.monotonic() < deadline:
                self._private.spin_once()
            if future.done():
                return future.result()
            client.remove_pending_request(future)
        raise _TooSlowError(
            f"`{name}` did not reply within {timeout_sec:g} s; allow longer, or read its node's log."
        )

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._private.close()

    def __enter__(self) -> "ReasonerClient":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
