"""Answering: the `ask` service, and the `question` and `answer` topics."""

import time
import traceback
from dataclasses import replace

from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask
from rclpy.callback_groups import ReentrantCallbackGroup
from std_msgs.msg import String

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode
from ns_reasoner_ros.nodes.messages.answers import from_request, to_answer
from ns_reasoner_ros.nodes.meter import Meter
from ns_reasoner_ros.nodes.question_service.intake import Intake
from ns_reasoner_ros.nodes.question_service.procedure_action import ProcedureAction
from ns_reasoner_ros.nodes.services import MAX_TIMEOUT_SEC, RefusedError, Workers
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.world import World

_WORKERS = 4
_SPOKEN = {
    msg.Answer.UNKNOWN: "I don't know.",
    msg.Answer.AMBIGUOUS: "I don't know which you mean.",
    msg.Answer.NOT_UNDERSTOOD: "I don't understand.",
}


def unknown(reason: str, cause: Cause | None) -> msg.Answer:
    """The message for an answer that is not known."""
    return to_answer(Answer(Status.UNKNOWN, reason, cause=cause), 0.0)


class Answering:
    """Answers questions on worker threads, for the service, the topics and the watches."""

    def __init__(
        self,
        node: ManagedNode,
        responder: Responder,
        world: World,
        intake: Intake,
        procedures: ProcedureAction,
    ) -> None:
        self.questions, self._procedures = Meter(), procedures
        self._node, self._responder, self._world, self._intake = node, responder, world, intake
        self._workers = Workers(node, _WORKERS, "question")
        self._speaker = Workers(node, 1, "speech")  # One, as only their order pairs answers with questions.
        self._spoken = node.create_publisher(String, topics.ANSWER, topics.SPEECH_QOS)
        group = ReentrantCallbackGroup()
        node.create_service(
            Ask, topics.ASK, self._on_ask, qos_profile=topics.SERVICE_QOS, callback_group=group
        )
        node.create_subscription(
            String, topics.QUESTION, self._on_question, topics.SPEECH_QOS, callback_group=group
        )

    def respond(self, request: Ask.Request) -> msg.Answer:
        """Any thread but the executor's may call this. It never raises."""
        if not self._node.is_active:
            return unknown(self._node.why_inactive, Cause.NOT_WATCHING)
        try:
            origin = self._world.time_origin or 0.0
            question = from_request(request, origin=origin, now=self._intake.now())
            if request.timeout_sec > MAX_TIMEOUT_SEC:
                question = replace(question, timeout_sec=MAX_TIMEOUT_SEC)
            answer = self._responder.answer(self._world, question, self._procedures.in_use())
            if answer.cause is Cause.NOT_WATCHING and question.until is None:
                answer = replace(answer, reason=self._intake.why_not_watching() or answer.reason)
            return to_answer(answer, origin)
        except ReasonerError as error:
            return to_answer(Answer(Status.NOT_UNDERSTOOD, str(error), cause=Cause.BAD_REQUEST), 0.0)
        except Exception as error:  # The memory is worth more than one answer, and the caller is waiting.
            self._node.get_logger().error(f"Failed on {request.question!r}\n{traceback.format_exc()}")
            return unknown(f"The reasoner failed ({error!r}); its log has more.", None)

    async def ask(self, request: Ask.Request, workers: Workers | None = None) -> msg.Answer:
        began = time.monotonic()
        try:
            answer = await (workers or self._workers).run(self.respond, request)
        except RefusedError as error:
            return unknown(str(error), Cause.TIMED_OUT)
        self.questions.note(time.monotonic() - began)
        return answer

    async def _on_ask(self, request: Ask.Request, response: Ask.Response) -> Ask.Response:
        response.answer = await self.ask(request)
        return response

    async def _on_question(self, question: String) -> None:
        if not question.data.strip():  # Speech recognisers publish their silences.
            return
        answer = await self.ask(Ask.Request(question=question.data), self._speaker)
        is_answered = answer.status == msg.Answer.ANSWERED
        words = answer.text if is_answered else f"{_SPOKEN[answer.status]} {answer.reason}"
        self._spoken.publish(String(data=words))
