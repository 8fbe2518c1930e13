"""The node that owns the World and answers `ask`."""

import traceback
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile
from rclpy.task import Future

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.answers import from_request, to_answer
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.messages.facts import from_update
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.nodes.process import StoppableNode, clock_sec
from ns_reasoner_ros.nodes.reception import Reception
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status
from ns_reasoner_ros.world.world import World

_WORKERS = 4
_WAITING_QUESTIONS = 100
_SAME_CLOCK_SEC = 1.0


class QuestionServiceNode(StoppableNode):
    def __init__(self) -> None:
        super().__init__("question_service")
        settings = declare_settings(self, "inference", "memory", "answers")
        self._reasoner = Reasoner(settings, world=World(settings.memory))
        self._receptions: defaultdict[str, Reception] = defaultdict(Reception)
        self._status: msg.CameraStatus | None = None
        self._stamps_ahead_sec = 0.0
        self._pool = ThreadPoolExecutor(_WORKERS, "question")

        self.create_subscription(msg.Update, topics.ACTIONS, self._on_update, topics.ACTIONS_QOS)
        self.create_subscription(
            msg.CameraStatus, topics.CAMERA_STATUS, self._on_status, topics.CAMERA_STATUS_QOS
        )
        # In the default group, a question that waits for its worker would hold up all other callbacks.
        service_qos = QoSProfile(depth=_WAITING_QUESTIONS)
        self.create_service(
            Ask, topics.ASK, self._on_ask, qos_profile=service_qos, callback_group=ReentrantCallbackGroup()
        )

    def stop(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _on_update(self, message: msg.Update) -> None:
        update = self._receptions[message.camera].limit(from_update(message), message.sequence)
        self._reasoner.world.apply(update)
        self._follow_stamps(update.stamp - (from_time(message.received) or clock_sec(self)))

    def _follow_stamps(self, ahead_sec: float) -> None:
        """On the node's own clock, a bag recorded last year would look like a camera dead for a year."""
        on_another_clock = abs(ahead_sec) > _SAME_CLOCK_SEC
        self._stamps_ahead_sec = ahead_sec if on_another_clock else 0.0
        if on_another_clock:
            self.get_logger().warning(
                f'The stamps are {ahead_sec:+.1f} s from the ROS clock, so "now" follows the stamps. '
                "For a bag, set use_sim_time and play with --clock; for a camera, synchronise the clocks.",
                once=True,
            )

    def _on_status(self, status: msg.CameraStatus) -> None:
        self._status = status

    async def _on_ask(self, request: Ask.Request, response: Ask.Response) -> Ask.Response:
        executor = self.executor
        assert executor is not None
        finished: Future[Any] = Future(executor=executor)

        def work() -> None:
            finished.set_result(self._respond(request))
            executor.wake()

        self._pool.submit(work)
        response.answer = await finished
        return response

    def _respond(self, request: Ask.Request) -> msg.Answer:
        try:
            origin = self._reasoner.world.time_origin or 0.0
            now = clock_sec(self) + self._stamps_ahead_sec if self._receptions else None
            answer = self._reasoner.answer(from_request(request, origin=origin, now=now))
            if answer.cause is Cause.NOT_WATCHING and now is None:
                answer = replace(answer, reason=self._why_no_frames() or answer.reason)
            return to_answer(answer, origin)
        except ReasonerError as error:
            return to_answer(Answer(Status.NOT_UNDERSTOOD, str(error), cause=Cause.BAD_REQUEST), 0.0)
        except Exception as error:  # The memory is worth more than one answer, and the caller is waiting.
            self.get_logger().error(f"Failed on {request.question!r}\n{traceback.format_exc()}")
            return to_answer(
                Answer(Status.UNKNOWN, f"The reasoner failed ({error!r}); its log has more."), 0.0
            )

    def _why_no_frames(self) -> str | None:
        status = self._status
        if status is None or status.state == msg.CameraStatus.WATCHING:
            return None
        if status.state == msg.CameraStatus.LOADING:
            return "The scene parser is still loading its models; ask again shortly."
        if status.broken:
            return f"No usable frame has arrived on {status.topic}; the scene parser's log says why."
        return f"No frame has arrived on {status.topic}; start the camera, or remap `image` to its topic."
