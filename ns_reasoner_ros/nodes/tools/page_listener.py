"""All that the live page hears from the nodes without asking a question."""

import time
from dataclasses import dataclass
from typing import Any

from ns_reasoner_interfaces import msg, srv

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import from_time, to_attributes
from ns_reasoner_ros.nodes.messages.procedures import from_check
from ns_reasoner_ros.nodes.private_node import PrivateNode
from ns_reasoner_ros.nodes.tools.rig_listener import NodeHealth, RigListener
from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus
from ns_reasoner_ros.world.file import world_from_json
from ns_reasoner_ros.world.snapshot import Snapshot

_PERIOD_SEC = 0.5
_REST_PER_WORK = 5
"""A long history is fetched less often, since the question service may share a process with perception."""
_PATIENCE_SEC = 4.0
_RETRY_SEC = 2.0
_VERDICT_SEC = 10.0
"""How a run ended stays in view for this long."""


@dataclass(frozen=True, slots=True)
class Recent:
    """The memory's latest stretch. `now` is in seconds from its origin."""

    snapshot: Snapshot
    now: float
    heard_at: float
    """On the monotonic clock."""


class PageListener(PrivateNode):
    """Fetches the memory's latest stretch again and again, for as long as one thread calls `update`."""

    def __init__(self, namespace: str) -> None:
        super().__init__("view", namespace)
        self.rig = RigListener(self.node)
        self._recent: Recent | None = None
        self._procedure: ProcedureCheck | None = None
        self._refusal = ""
        self._pending: Any = None
        self._asked_at = self._due_at = self._discovered_at = self._followed_at = 0.0
        self._heard_at = time.monotonic()
        self._states = self.node.create_client(srv.GetState, topics.GET_STATE, qos_profile=topics.SERVICE_QOS)
        self._service = self.node.resolve_service_name(topics.GET_STATE)
        self._question_service = f"{self.node.get_namespace().rstrip('/')}/question_service"
        self._checks = self.node.create_subscription(
            msg.ProcedureCheck, topics.PROCEDURE, self._on_procedure, topics.WATCH_QOS
        )

    @property
    def problem(self) -> str:
        """Why the nodes cannot be shown, with the remedy. Empty while there is still hope of a reply."""
        if time.monotonic() - max(self._heard_at, self._due_at) < _PATIENCE_SEC:
            return self._refusal
        return (
            f"The nodes are gone: nothing answers on {self._service}. Start `ns-reasoner up` with the same "
            "ROS_DOMAIN_ID, and this page carries on."
        )

    @property
    def recent(self) -> Recent | None:
        return None if self.problem else self._recent

    @property
    def procedure(self) -> ProcedureCheck | None:
        """What the nodes are following, or have just finished following."""
        return None if self.problem else self._procedure

    @property
    def memory_health(self) -> NodeHealth | None:
        return self.rig.report_of(self._question_service)

    def update(self, history_sec: float) -> None:
        self.spin_once(0.1)
        now = time.monotonic()
        if now - self._discovered_at > _PERIOD_SEC:
            self._discovered_at = now
            self.rig.discover()
            self._drop_ended_procedure(now)
        if self._pending and self._pending.done():
            self._take(self._pending.result())
            self._pending, self._heard_at = None, now
            self._due_at = now + max(_PERIOD_SEC, _REST_PER_WORK * (now - self._asked_at))
        elif self._pending and now - self._asked_at > _RETRY_SEC:
            # A request to a service that was killed is lost.
            self._states.remove_pending_request(self._pending)
            self._pending = None
        if not self._pending and now >= self._due_at and self._states.service_is_ready():
            extras = to_attributes({"history_sec": float(history_sec)})
            self._pending = self._states.call_async(srv.GetState.Request(with_world=True, extras=extras))
            self._asked_at = now

    def _drop_ended_procedure(self, now: float) -> None:
        is_going = self._procedure and self._procedure.status is ProcedureStatus.UNFINISHED
        if self.node.count_publishers(self._checks.topic_name) and not self.problem:
            self._followed_at = now
        elif is_going or now - self._followed_at > _VERDICT_SEC:
            self._procedure = None

    def _take(self, response: srv.GetState.Response) -> None:
        is_granted = response.result.status == msg.Result.OK
        self._refusal = "" if is_granted else response.result.reason
        if is_granted:
            snapshot = world_from_json(response.world).snapshot()
            now = from_time(response.as_of, from_time(response.time_origin))
            self._recent = Recent(snapshot, 0.0 if snapshot.time_origin is None else now, time.monotonic())

    def _on_procedure(self, message: msg.ProcedureCheck) -> None:
        self._procedure, self._followed_at = from_check(message), time.monotonic()
