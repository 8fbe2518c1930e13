"""The node that serves `predict` and `plan`, on a fresh copy of the present state."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from ns_reasoner_interfaces import srv
from ns_reasoner_interfaces.msg import Result
from rclpy.callback_groups import ReentrantCallbackGroup

from ns_reasoner_ros.effects.results import Plan, Prediction, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import OK, WARN, Health, ManagedNode
from ns_reasoner_ros.nodes.messages.answers import ACTION, to_plan, to_prediction
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.nodes.services import MAX_TIMEOUT_SEC, RefusedError, Workers, serve
from ns_reasoner_ros.planning.planner import load_planner
from ns_reasoner_ros.reasoning.answer import Cause, Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.file import world_from_json
from ns_reasoner_ros.world.world import World

_STATE_TIMEOUT_SEC = 5.0
_READY_POLL_SEC = 0.02
_CAUSES = {
    Result.NOT_ACTIVE: Cause.NOT_WATCHING,
    Result.BAD_REQUEST: Cause.BAD_REQUEST,
    Result.OVER_LIMIT: Cause.BAD_REQUEST,
}


class EffectPredictorNode(ManagedNode):
    """Serves `predict` and `plan`, and fetches the state from the question service for each request."""

    def __init__(self) -> None:
        super().__init__("effect_predictor")
        settings = declare_settings(self, "answers", "effects")
        self._responder = Responder(settings)
        self._responder.prepare_effects()
        # Each has its own workers, so that a long plan holds up no prediction.
        self._predicting, self._planning = Workers(self, 2, "predict"), Workers(self, 1, "plan")
        self._served = 0
        self._stopping = threading.Event()
        self.on_stop(self._stopping.set)
        self._get_state = self.create_client(
            srv.GetState,
            topics.GET_STATE,
            qos_profile=topics.SERVICE_QOS,
            callback_group=ReentrantCallbackGroup(),
        )
        self._why_no_memory = (
            f"Nothing serves {self.resolve_service_name(topics.GET_STATE)}; start the question_service node."
        )
        predict = partial(self._run, self._predicting, self._predict)
        serve(self, srv.Predict, topics.PREDICT, predict, _refused_prediction)
        serve(self, srv.Plan, topics.PLAN, partial(self._run, self._planning, self._plan), _refused_plan)

    def health(self) -> Health:
        values = {"served": self._served, "waiting": self._predicting.waiting + self._planning.waiting}
        if self._get_state.service_is_ready():
            return Health(OK, "Running", values)
        return Health(WARN, self._why_no_memory, values)

    async def _run(self, workers: Workers, work: Callable[[Any], Any], request: Any) -> Any:
        self._served += 1
        return await workers.run(work, request)

    def _predict(self, request: srv.Predict.Request) -> Any:
        if request.action and request.steps:
            raise ReasonerError("Both `action` and `steps` are given. Give the steps one way.")
        world, origin, now = self._fetch()
        steps = [ACTION.read(step) for step in request.steps] or request.action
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
                raise RefusedError(Result.NOT_ACTIVE, self._why_no_memory)
        arrived = threading.Event()
        future = self._get_state.call_async(srv.GetState.Request(with_world=True))
        future.add_done_callback(lambda _: arrived.set())
        if not arrived.wait(_STATE_TIMEOUT_SEC):
            self._get_state.remove_pending_request(future)
            reason = f"The state did not come in {_STATE_TIMEOUT_SEC:g} s; check the question_service node."
            raise RefusedError(Result.NOT_ACTIVE, reason)
        state = future.result()
        if state.result.status != Result.OK:
            raise RefusedError(Result.NOT_ACTIVE, state.result.reason)
        origin = from_time(state.time_origin)
        return world_from_json(state.world), origin, from_time(state.as_of) - origin


def _time_limit(request: srv.Predict.Request | srv.Plan.Request) -> float | None:
    return float(min(request.timeout_sec, MAX_TIMEOUT_SEC)) or None


def _refused_prediction(status: int, reason: str) -> Any:
    return to_prediction(Prediction(Verdict.UNKNOWN, reason, cause=_CAUSES.get(status)))


def _refused_plan(status: int, reason: str) -> Any:
    return to_plan(Plan(Verdict.UNKNOWN, reason, cause=_CAUSES.get(status)))
