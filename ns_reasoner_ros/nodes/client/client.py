"""Calling the running nodes from plain Python."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ns_reasoner_interfaces import msg, srv

from ns_reasoner_ros.effects.results import Action, Plan, Prediction, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.client.checking import CheckClient, FollowedRuns
from ns_reasoner_ros.nodes.client.watch_listener import WatchListener
from ns_reasoner_ros.nodes.messages.answers import (
    ACTION,
    ENTITY,
    FACT,
    from_answer,
    from_plan,
    from_prediction,
    to_answer,
    to_request,
)
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.messages.converter import Converter
from ns_reasoner_ros.nodes.messages.pictures import from_pictures
from ns_reasoner_ros.nodes.private_node import POLL_SEC, PrivateNode
from ns_reasoner_ros.pictures.picture import EvidencePicture, EvidencePictures, check_answer, check_time
from ns_reasoner_ros.procedures.procedure import Procedure, as_procedure
from ns_reasoner_ros.procedures.results import ProcedureCheck
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Question, Status
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.world.facts import Entity, Fact

_DISCOVERY_SEC = 10.0
_UNSTATED_LIMIT_SEC = 60.0
_PREDICTOR_SLACK_SEC = 20.0
"""Outside its limit, the predictor fetches the state and, the first time, loads the planner."""
_PLAIN_TYPES: dict[str, type] = {"string": str, "boolean": bool, "double": float}


@dataclass(frozen=True, slots=True)
class Receipt:
    """The ids of what was told, in order, including those that were left out and have been made."""

    entity_ids: tuple[str, ...]
    fact_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MemoryState:
    """What the memory holds now. Times are stamps, so a fact can be changed and told again."""

    as_of: float
    time_origin: float
    watching: bool
    """If not, the entities and facts are how things were last known to be."""
    frame_id: str | None
    entities: tuple[Entity, ...]
    facts: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class MapReading:
    """The stations, connections and lines that were read from a picture of a map."""

    entities: tuple[Entity, ...]
    facts: tuple[Fact, ...]
    confidence: float
    """The probability that no station or connection was missed."""
    drawing: Image | None


_MEMORY_STATE = Converter(MemoryState, srv.GetState.Response)


class _TooSlowError(ReasonerError):
    pass


class ReasonerClient:
    """Calls the running nodes' services, and waits for each reply.

    It has a ROS context of its own, so it works with or without rclpy.init, and inside a callback.
    Each method raises ReasonerError if its service does not appear in time, or refuses.
    """

    def __init__(self, *, namespace: str = "") -> None:
        self._private, self._namespace = PrivateNode("reasoner_client", namespace), namespace
        self._clients: dict[str, Any] = {}
        self._one_at_a_time = threading.Lock()
        self._listener: WatchListener | None = None
        self._checker: CheckClient | None = None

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
            return from_answer(self._call(topics.ASK, request, timeout_sec).answer)
        except _TooSlowError as error:
            return Answer(Status.UNKNOWN, str(error), cause=Cause.TIMED_OUT)

    def pictures(self, answer: Answer, *, timeout_sec: float = 10.0) -> EvidencePictures:
        """The frames that show an answer's evidence. If there are none, `why_missing` says why."""
        check_answer(answer)
        origin = answer._origin
        request = srv.GetPictures.Request(answer=to_answer(answer, origin or 0.0), from_origin=origin is None)
        return from_pictures(self._granted(topics.GET_PICTURES, request, timeout_sec))

    def picture_at(
        self, time: float, *, camera: str | None = None, timeout_sec: float = 10.0
    ) -> EvidencePicture | None:
        """The nearest frame, with what is known outlined, or None if none is kept within two seconds."""
        check_time(time)
        request = srv.GetPictures.Request(
            has_time=True, time=to_time(time), camera=camera or "", from_origin=True
        )
        return next(iter(from_pictures(self._granted(topics.GET_PICTURES, request, timeout_sec))), None)

    def check(
        self,
        procedure: Procedure | str | Path,
        *,
        since: float | None = None,
        until: float | None = None,
        timeout_sec: float = 10.0,
    ) -> ProcedureCheck:
        """Whether the memory shows that a procedure, or the one in a file, was followed."""
        with self._one_at_a_time:
            self._checker = self._checker or CheckClient(self._private)
            return self._checker.check(as_procedure(procedure), since, until, timeout_sec)

    def follow(
        self,
        procedure: Procedure | str | Path,
        on_change: Callable[[ProcedureCheck], None],
        *,
        cycles: int = 1,
        since: float | None = None,
        stop: threading.Event | None = None,
        timeout_sec: float = 10.0,
    ) -> FollowedRuns:
        """Watch a procedure being done, from now. Returns after `cycles` runs, or once `stop` is set.

        Zero cycles have no end. Other threads may use this client meanwhile.
        """
        read, private = as_procedure(procedure), PrivateNode("procedure_client", self._namespace)
        with closing(private), closing(CheckClient(private)) as checker:
            return checker.follow(read, on_change, cycles, since, stop or threading.Event(), timeout_sec)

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
        request = srv.Tell.Request(
            entities=[ENTITY.write(entity) for entity in entities],
            facts=[FACT.write(fact) for fact in facts],
            marks=[msg.Mark(name=name, time=to_time(stamp or 0.0)) for name, stamp in (marks or {}).items()],
            retracted=list(retracted),
            frame_id=frame_id or "",
        )
        response = self._granted(topics.TELL, request, timeout_sec)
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
        """Adds the map in an RGB `image` to the memory, or with none, that in the camera's next frame."""
        from ns_reasoner_ros.maps.pictures.drawing import encoded
        from ns_reasoner_ros.sources.decoder import decode_image

        request = srv.ReadMap.Request(name=name, dry_run=dry_run, with_drawing=with_drawing)
        if image is not None:
            request.compressed_image.format = "png"
            request.compressed_image.data.frombytes(encoded(image, "PNG"))
        response = self._granted(topics.READ_MAP, request, timeout_sec)
        entities, facts = tuple(map(ENTITY.read, response.entities)), tuple(map(FACT.read, response.facts))
        drawing = decode_image(response.drawing) if len(response.drawing.data) else None
        return MapReading(entities, facts, response.confidence, drawing)

    def get_state(self, *, timeout_sec: float = 10.0) -> MemoryState:
        """Who and what is there, and the facts that still hold."""
        return _MEMORY_STATE.read(self._granted(topics.GET_STATE, srv.GetState.Request(), timeout_sec))

    def save(self, name: str = "", *, overwrite: bool = False, timeout_sec: float = 60.0) -> str:
        """Returns the world file's path on the question service's machine."""
        request = srv.Save.Request(name=name, overwrite=overwrite)
        return str(self._granted(topics.SAVE, request, timeout_sec).path)

    def reset(self, *, timeout_sec: float = 60.0) -> None:
        self._granted(topics.RESET, srv.Reset.Request(), timeout_sec)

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
        request = srv.Watch.Request(
            name=name, question=question, choices=list(choices), window_sec=float(window_sec)
        )
        response = self._granted(topics.WATCH, request, timeout_sec)
        with self._one_at_a_time:
            self._listener = self._listener or WatchListener()
            self._listener.listen(response.name, response.topic, on_change)
        return str(response.name)

    def unwatch(self, name: str, *, timeout_sec: float = 10.0) -> None:
        if self._listener:
            self._listener.forget(name)
        self._granted(topics.WATCH, srv.Watch.Request(name=name, remove=True), timeout_sec)

    def predict(
        self,
        action: str | Sequence[Action],
        *,
        question: str | None = None,
        choices: Sequence[str] = (),
        timeout_sec: float | None = None,
    ) -> Prediction:
        """`timeout_sec` is the node's limit, and None leaves that to its settings."""
        request = srv.Predict.Request(
            action=action if isinstance(action, str) else "",
            steps=[] if isinstance(action, str) else [ACTION.write(step) for step in action],
            question=question or "",
            choices=list(choices),
            timeout_sec=float(timeout_sec or 0),
        )
        try:
            return from_prediction(self._call_predictor(topics.PREDICT, request))
        except _TooSlowError as error:
            return Prediction(Verdict.UNKNOWN, str(error), cause=Cause.TIMED_OUT)

    def plan(
        self, goal: str, *, actor: str | None = None, timeout_sec: float | None = None, pddl: bool = False
    ) -> Plan:
        """`timeout_sec` is as for `predict`."""
        request = srv.Plan.Request(
            goal=goal, actor=actor or "", timeout_sec=float(timeout_sec or 0), pddl=pddl
        )
        try:
            return from_plan(self._call_predictor(topics.PLAN, request))
        except _TooSlowError as error:
            return Plan(Verdict.UNKNOWN, str(error), cause=Cause.TIMED_OUT)

    def _call_predictor(self, name: str, request: Any) -> Any:
        limit_sec = request.timeout_sec if request.timeout_sec > 0 else _UNSTATED_LIMIT_SEC
        return self._call(name, request, limit_sec + _PREDICTOR_SLACK_SEC, _DISCOVERY_SEC)

    def _granted(self, name: str, request: Any, timeout_sec: float) -> Any:
        response = self._call(name, request, timeout_sec)
        if response.result.status != msg.Result.OK:
            raise ReasonerError(response.result.reason)
        return response

    def _call(self, name: str, request: Any, timeout_sec: float, find_sec: float = math.inf) -> Any:
        _check_types(request)
        node = self._private.node
        with self._one_at_a_time:
            deadline, found_by = time.monotonic() + timeout_sec, time.monotonic() + find_sec
            if name not in self._clients:
                service_type = getattr(srv, type(request).__name__.removesuffix("_Request"))
                self._clients[name] = node.create_client(service_type, name, qos_profile=topics.SERVICE_QOS)
            client = self._clients[name]
            # rclpy's wait_for_service sleeps for a quarter of a second at a time.
            while not client.service_is_ready():
                if time.monotonic() >= min(deadline, found_by):
                    raise ReasonerError(
                        f"Nothing serves {node.resolve_service_name(name)}. Start `ns-reasoner up` "
                        "with the same ROS_DOMAIN_ID, or use a recording where the command takes --from."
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
        if self._checker:
            self._checker.close()
        self._private.close()

    def __enter__(self) -> "ReasonerClient":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _check_types(message: Any) -> None:
    """ROS aborts the whole process at a field of the wrong type."""
    for name, declared in message.get_fields_and_field_types().items():
        kind = declared.removeprefix("sequence<").removesuffix(">")
        if kind not in _PLAIN_TYPES and "/" not in kind:
            continue
        field = getattr(message, name)
        for value in [field] if kind == declared else field:
            if kind not in _PLAIN_TYPES:
                _check_types(value)
            elif not isinstance(value, _PLAIN_TYPES[kind]):
                raise ReasonerError(f"{name} is {value!r:.40}. Give a {_PLAIN_TYPES[kind].__name__}.")
