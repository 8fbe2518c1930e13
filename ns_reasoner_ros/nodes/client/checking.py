"""Sending a procedure to the `check` action, and waiting for its feedback and its result."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.action import Check
from rclpy.action import ActionClient

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.messages.procedures import from_check
from ns_reasoner_ros.nodes.private_node import PrivateNode
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.procedures.results import ProcedureCheck

_SILENCE_SEC = 5.0
"""A follower repeats its feedback every second, so one that is silent for this long has gone."""


@dataclass(frozen=True, slots=True)
class FollowedRuns:
    """The last run of a procedure as it stood, and how many of those that ended had each status."""

    last: ProcedureCheck
    followed: int
    not_followed: int
    unknown: int


class CheckClient:
    """A client of the `check` action, for one thread at a time."""

    def __init__(self, private: PrivateNode) -> None:
        self._private = private
        self._client = ActionClient(private.node, Check, topics.CHECK)
        self._name = private.node.resolve_topic_name(topics.CHECK)

    def check(
        self, procedure: Procedure, since: float | None, until: float | None, timeout_sec: float
    ) -> ProcedureCheck:
        deadline = time.monotonic() + timeout_sec
        handle = self._send(_goal(procedure, since, until), deadline)
        return _runs(self._awaited(handle.get_result_async(), deadline).result, procedure).last

    def follow(
        self,
        procedure: Procedure,
        on_change: Callable[[ProcedureCheck], None],
        cycles: int,
        since: float | None,
        stop: threading.Event,
        timeout_sec: float,
    ) -> FollowedRuns:
        if not 0 <= cycles < 2**32:
            raise ReasonerError(f"cycles is {cycles}. Give the number of runs to follow, or 0 for no end.")
        goal, heard = _goal(procedure, since, None), list[Any]()
        goal.follow, goal.cycles = True, cycles
        handle = self._send(goal, time.monotonic() + timeout_sec, heard.append)
        result, shown, deadline = handle.get_result_async(), None, time.monotonic() + timeout_sec
        try:
            while not (result.done() or stop.is_set()):
                self._private.spin_once()
                while heard:
                    check, deadline = from_check(heard.pop(0).feedback.check), time.monotonic() + _SILENCE_SEC
                    if shown is None or check.progress != shown.progress:
                        on_change(shown := check)
                if time.monotonic() > deadline and not result.done():
                    raise ReasonerError(f"{self._name} has gone silent; see whether the nodes are running.")
        finally:
            if not result.done():
                cancelled = handle.cancel_goal_async()
                patience = time.monotonic() + 1
                while not cancelled.done() and time.monotonic() < patience:
                    self._private.spin_once()
        runs = _runs(self._awaited(result, time.monotonic() + timeout_sec).result, procedure)
        if shown is None or runs.last.progress != shown.progress:
            on_change(runs.last)
        return runs

    def close(self) -> None:
        self._client.destroy()

    def _send(
        self, goal: Check.Goal, deadline: float, on_feedback: Callable[[Any], None] | None = None
    ) -> Any:
        while not self._client.server_is_ready():
            if time.monotonic() >= deadline:
                raise ReasonerError(
                    f"Nothing serves {self._name}. Start `ns-reasoner up` "
                    "with the same ROS_DOMAIN_ID, or check a recording with --from."
                )
            self._private.spin_once()
        return self._awaited(self._client.send_goal_async(goal, on_feedback), deadline)

    def _awaited(self, future: Any, deadline: float) -> Any:
        while not future.done():
            if time.monotonic() >= deadline:
                raise ReasonerError("`check` did not reply in time; allow longer, or read its node's log.")
            self._private.spin_once()
        return future.result()


def _goal(procedure: Procedure, since: float | None, until: float | None) -> Check.Goal:
    goal = Check.Goal(procedure=procedure.text, is_yaml=procedure.is_yaml, from_origin=True)
    for name, bound in (("since", since), ("until", until)):
        if bound is not None:
            setattr(goal, name, to_time(bound or 1e-9))  # Zero itself would mean "not given".
    return goal


def _runs(result: Check.Result, procedure: Procedure) -> FollowedRuns:
    if result.result.status != msg.Result.OK:
        raise ReasonerError(result.result.reason.replace("the procedure,", f"{procedure.origin},", 1))
    counts = (result.cycles_followed, result.cycles_not_followed, result.cycles_unknown)
    return FollowedRuns(from_check(result.check), *counts)
