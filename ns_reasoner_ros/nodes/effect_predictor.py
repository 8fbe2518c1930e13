"""The node that serves `predict` and `plan`, on a fresh copy of the present state."""

import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from ns_reasoner_interfaces import msg, srv
from rclpy.callback_groups import ReentrantCallbackGroup

from ns_reasoner_ros.effects.predictor import prepare
from ns_reasoner_ros.effects.results import Plan, Prediction, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import OK, WARN, Health, ManagedNode
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.messages.effects import from_action, to_plan, to_prediction
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.nodes.question_service.answering import MAX_TIMEOUT_SEC
from ns_reasoner_ros.nodes.workers import Workers
from ns_reasoner_ros.planning.planner import load_planner
from ns_reasoner_ros.reasoning.answer import Cause, Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.file import world_from_json
from ns_reasoner_ros.world.world import World

_STATE_TIMEOUT_SEC = 5.0
_READY_POLL_SEC = 0.02

_Refusal = Callable[[Verdict, str, Cause | None], Any]


class _NoStateError(ReasonerError):
    pass


def _time_limit(request: srv.Predict.Request | srv.Plan.Request) -> float | None:
    """No caller may keep a worker for ever."""
    return float(min(request.timeout_sec, MAX_TIMEOUT_SEC)) or None


class EffectPredictorNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("effect_predictor")
        settings = declare_settings(self, "answers", "effects")
        prepare(settings.effects)
        self._responder = Responder(settings)
        self._stopping = threading.Event()
        # Each has its own workers, so that a long plan holds up no prediction.
        self._predicting, self._planning = Workers(self, 2, "predict"), Workers(self, 1, "plan")
        self._served = 0
        group = ReentrantCallbackGroup()
        options = {"qos_profile": topics.SERVICE_QOS, "callback_group": group}
        self._get_state = self.create_client(srv.GetState, topics.GET_STATE, **options)
        self.create_service(srv.Predict, topics.PREDICT, self._on_predict, **options)
        self.create_service(srv.Plan, topics.PLAN, self._on_plan, **options)

    def stop(self) -> None:
        self._stopping.set()
        self._predicting.close()
        self._planning.close()

    def health(self) -> Health:
        values = {"served": self._served, "waiting": self._predicting.waiting + self._planning.waiting}
        if self._get_state.service_is_ready():
            return Health(OK, "Running", values)
        return Health(WARN, self._no_memory, values)

    @property
    def _no_memory(self) -> str:
        return (
            f"Nothing serves {self.resolve_service_name(topics.GET_STATE)}; start the question_service node."
        )

    async def _on_predict(self, request: srv.Predict.Request, _: Any) -> Any:
        def refusal(verdict: Verdict, reason: str, cause: Cause | None) -> Any:
            return to_prediction(Prediction(verdict, reason, cause=cause))

        return await self._serve(self._predicting, partial(self._predict, request), refusal)

    async def _on_plan(self, request: srv.Plan.Request, _: Any) -> Any:
        def refusal(verdict: Verdict, reason: str, cause: Cause | None) -> Any:
            return to_plan(Plan(verdict, reason, cause=cause))

        return await self._serve(self._planning, partial(self._plan, request), refusal)

    async def _serve(self, workers: Workers, work: Callable[[], Any], refusal: _Refusal) -> Any:
        if not self.is_active:
            return refusal(Verdict.UNKNOWN, self.why_inactive, Cause.NOT_WATCHING)
        self._served += 1
        try:
            return await workers.run(work)
        except _NoStateError as error:
            return refusal(Verdict.UNKNOWN, str(error), Cause.NOT_WATCHING)
        except ReasonerError as error:
            return refusal(Verdict.UNKNOWN, str(error), Cause.BAD_REQUEST)
        except Exception as error:  # In `up`, this process holds the memory too.
            self.get_logger().error(f"A request failed\n{traceback.format_exc()}")
            return refusal(Verdict.UNKNOWN, f"The predictor failed ({error!r}); its log has more.", None)

    def _predict(self, request: srv.Predict.Request) -> Any:
        if request.action and request.steps:
            raise ReasonerError("Both `action` and `steps` are given. Give the steps one way.")
        world, origin, now = self._fetch()
        steps = [from_action(each) for each in request.steps] or request.action
        question = Question(
            request.question, choices=tuple(request.choices), timeout_sec=_time_limit(request), now=now
        )
        return to_prediction(self._responder.predict(world, steps, question), origin)

    def _plan(self, request: srv.Plan.Request) -> Any:
        # Before the state is fetched, which would otherwise be seconds old.
        load_planner()
        world, origin, now = self._fetch()
        goal = Question(request.goal, timeout_sec=_time_limit(request), now=now)
        return to_plan(self._responder.plan(world, goal, request.actor, pddl=request.pddl), origin)

    def _fetch(self) -> tuple[World, float, float]:
        """On a worker: the present state, the stamp of its time 0, and its "now"."""
        deadline = time.monotonic() + _STATE_TIMEOUT_SEC
        while not self._get_state.service_is_ready():
            if self._stopping.wait(_READY_POLL_SEC) or time.monotonic() > deadline:
                raise _NoStateError(self._no_memory)
        arrived = threading.Event()
        future = self._get_state.call_async(srv.GetState.Request(with_world=True))
        future.add_done_callback(lambda _: arrived.set())
        if not arrived.wait(_STATE_TIMEOUT_SEC):
            self._get_state.remove_pending_request(future)
            raise _NoStateError(
                f"The state did not come in {_STATE_TIMEOUT_SEC:g} s; check the question_service node."
            )
        state = future.result()
        if state.result.status != msg.Result.OK:
            raise _NoStateError(state.result.reason)
        origin = from_time(state.time_origin)
        return world_from_json(state.world), origin, from_time(state.as_of) - origin
