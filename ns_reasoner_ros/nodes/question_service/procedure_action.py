"""The `check` action: a procedure against the memory, once or as it is done."""

import threading
import time
import traceback
from typing import Any

from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.action import Check
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.messages.procedures import to_check
from ns_reasoner_ros.nodes.question_service.intake import Intake
from ns_reasoner_ros.nodes.services import RefusedError, Workers
from ns_reasoner_ros.procedures.following import Follower
from ns_reasoner_ros.procedures.procedure import Procedure, ProcedureInUse
from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.world import World

_PERIOD_SEC = 0.25
_REST_PER_WORK = 3.0
"""So that following takes at most a quarter of the interpreter."""
_REPEAT_SEC = 1.0
"""Feedback is repeated, so that a client can tell a quiet scene from a dead node."""
_RESULT_KEPT_SEC = 30
_LAST_ACK_SEC = 0.5


class ProcedureAction:
    """Serves `check`, and knows which procedure the questions about steps mean."""

    def __init__(self, node: ManagedNode, responder: Responder, world: World, intake: Intake) -> None:
        self._node, self._responder, self._world, self._intake = node, responder, world, intake
        self._workers = Workers(node, 3, "check")
        self._stopped = threading.Event()
        node.on_stop(self._stopped.set)
        self._checked: ProcedureInUse | None = None
        self._follower: Follower | None = None
        self._epoch = world.epoch
        self._server = ActionServer(
            node,
            Check,
            topics.CHECK,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=_RESULT_KEPT_SEC,
        )

    def close(self) -> None:
        self._server.destroy()

    def in_use(self) -> ProcedureInUse | None:
        """The one that is being followed, or else the one that was last checked."""
        found = follower.in_use if (follower := self._follower) else self._checked
        # Times from before a reset or a jump of the clock mean nothing after it.
        return found and (found if self._epoch == self._world.epoch else ProcedureInUse(found.procedure))

    async def _execute(self, handle: Any) -> Check.Result:
        result = Check.Result(result=msg.Result(status=msg.Result.OK))
        try:
            if not self._node.is_active:
                raise RefusedError(msg.Result.NOT_ACTIVE, self._node.why_inactive)
            await (self._follow if handle.request.follow else self._check_once)(handle, result)
        except ReasonerError as error:
            status = error.status if isinstance(error, RefusedError) else msg.Result.BAD_REQUEST
            result.result = msg.Result(status=status, reason=str(error))
        except Exception as error:  # No goal may end the process that holds the memory.
            self._node.get_logger().error(f"check failed\n{traceback.format_exc()}")
            result.result = msg.Result(reason=f"check failed ({error!r}); the node's log has more.")
        if handle.is_cancel_requested:
            handle.canceled()
        elif result.result.status == msg.Result.OK:
            handle.succeed()
        else:
            handle.abort()
        return result

    async def _check_once(self, handle: Any, result: Check.Result) -> None:
        asked = await self._workers.run(self._asked_in, handle.request)
        question = Question("", asked.since, asked.until, now=self._now())
        check = await self._workers.run(self._responder.check, self._world, asked.procedure, question)
        if not self._follower:
            self._checked, self._epoch = asked, self._world.epoch
        result.check = to_check(check, self._origin)

    async def _follow(self, handle: Any, result: Check.Result) -> None:
        asked = await self._workers.run(self._asked_in, handle.request)
        has_begun = self._world.time_origin is not None
        since = asked.since if asked.since is not None else self._now() if has_begun else 0.0
        follower = Follower(asked.procedure, since, handle.request.cycles)
        checks = await self._workers.run(
            self._look, follower
        )  # A bad one must not end the one that is running.
        self._follower, self._epoch = follower, self._world.epoch
        publisher = self._node.create_publisher(msg.ProcedureCheck, topics.PROCEDURE, topics.WATCH_QOS)
        shown, shown_at, rest_sec = None, 0.0, _PERIOD_SEC
        try:
            while True:
                for check in checks:
                    result.check = to_check(check, self._origin)
                    is_new = shown is None or check.progress != shown.progress
                    if is_new:
                        publisher.publish(result.check)
                    if is_new or time.monotonic() - shown_at >= _REPEAT_SEC:
                        handle.publish_feedback(Check.Feedback(check=result.check))
                        shown, shown_at = check, time.monotonic()
                result.cycles_followed = follower.ended[ProcedureStatus.FOLLOWED]
                result.cycles_not_followed = follower.ended[ProcedureStatus.NOT_FOLLOWED]
                result.cycles_unknown = follower.ended[ProcedureStatus.UNKNOWN]
                if follower.is_over or handle.is_cancel_requested:
                    return
                await self._workers.run(self._stopped.wait, rest_sec)
                self._require_going(follower)
                began = time.monotonic()
                checks = await self._workers.run(self._look, follower)
                rest_sec = min(max(_PERIOD_SEC, _REST_PER_WORK * (time.monotonic() - began)), _REPEAT_SEC)
        finally:
            if self._follower is follower:
                self._follower, self._checked = None, follower.in_use
            # A late subscriber must not take a run that has ended for one that is going.
            publisher.wait_for_all_acked(Duration(seconds=_LAST_ACK_SEC))
            self._node.destroy_publisher(publisher)

    def _require_going(self, follower: Follower) -> None:
        if self._follower is not follower:
            raise RefusedError(msg.Result.FAILED, "Another procedure is being followed now.")
        if not self._node.is_active:
            raise RefusedError(msg.Result.NOT_ACTIVE, self._node.why_inactive)
        if self._epoch != self._world.epoch:
            reason = "The memory was reset, or the clock jumped; follow the procedure again."
            raise RefusedError(msg.Result.FAILED, reason)

    def _look(self, follower: Follower) -> list[ProcedureCheck]:
        now = self._now()
        question = Question("", min(follower.since, max(now, 0.0)), now=now)
        return follower.update(self._responder.runs(self._world, follower.procedure, question), now)

    def _asked_in(self, goal: Check.Goal) -> ProcedureInUse:
        origin = 0.0 if goal.from_origin else self._origin
        since, until = (
            stamp - origin if (stamp := from_time(bound)) else None for bound in (goal.since, goal.until)
        )
        return ProcedureInUse(Procedure.parse(goal.procedure, is_yaml=goal.is_yaml), since, until)

    @property
    def _origin(self) -> float:
        return self._world.time_origin or 0.0

    def _now(self) -> float:
        return self._intake.now() - self._origin
