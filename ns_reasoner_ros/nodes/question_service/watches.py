"""Standing questions: the `watch` service, and a topic for each one's answer."""

import hashlib
import math
import re
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask, Watch
from rclpy.duration import Duration

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.parameters import given_parameters
from ns_reasoner_ros.nodes.question_service.answering import Answering, unknown
from ns_reasoner_ros.nodes.question_service.intake import Intake
from ns_reasoner_ros.nodes.question_service.steadying import Steadier, is_a_finding
from ns_reasoner_ros.nodes.services import RefusedError, Workers, serve
from ns_reasoner_ros.printable import printable
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.world.database import StandingQuestion
from ns_reasoner_ros.world.facts import Fact
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.passing import passed_between

MAX_WATCHES = 32

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_IDLE_CHECK_SEC = 0.25
"""An answer also changes with nothing but time, as when the camera stops."""
_LAST_ACK_SEC = 0.8
"""A busy subscriber loses a message whose publisher has gone. A dead one never acknowledges it."""
_REST_PER_WORK = 3.0
"""So that watches take at most a quarter of the interpreter from everything else."""
_MAX_PASSED = 50
"""More come at once only from a parser that is being caught up with."""


@dataclass(eq=False)
class _Watch:
    question: StandingQuestion
    publisher: Any = None
    steadier: Steadier = field(default_factory=Steadier)

    def request(self, now: float) -> Ask.Request:
        text, choices, window_sec = self.question
        since = max(now - window_sec, 0.0) if window_sec else 0.0
        return Ask.Request(question=text, choices=list(choices), since=to_time(since))

    def show(self, answer: msg.Answer) -> None:
        if self.steadier.admits(answer, time.monotonic()):
            self.publisher.publish(answer)


class Watches:
    """Asks the standing questions again whenever the World changes, and publishes new answers."""

    def __init__(
        self,
        node: ManagedNode,
        memory: Memory,
        answering: Answering,
        intake: Intake,
        changed: threading.Event,
    ) -> None:
        """`changed` is set whenever the World may have changed."""
        self._node, self._memory, self._changed = node, memory, changed
        self._answering, self._intake = answering, intake
        self._watches: dict[str, _Watch] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._writer = Workers(node, 1, "watch")  # The executor's thread must not wait for the disk.
        for parameter in given_parameters(node):
            if parameter.startswith(f"{topics.WATCH}."):
                question = node.fixed_parameter(parameter, "", "A standing question.")
                self._put(parameter.partition(".")[2], _Watch(StandingQuestion(question)))
        for name in [name for name in memory.watches if name not in self._watches]:
            try:
                self._put(name, _Watch(memory.watches[name]))
            except ReasonerError as error:
                node.get_logger().warning(printable(f'The kept watch "{name}" is left out. {error}'))
        node.on_stop(self._close)
        serve(node, Watch, topics.WATCH, self._on_watch)
        threading.Thread(target=self._follow, name="watches", daemon=True).start()

    def __len__(self) -> int:
        return len(self._watches)

    def not_understood(self) -> list[str]:
        """Only one from a parameter can be so from the start. Its words may yet be told."""
        return [
            name
            for name, watch in self._watches.items()
            if watch.steadier.shown and watch.steadier.shown.status == msg.Answer.NOT_UNDERSTOOD
        ]

    def _close(self) -> None:
        self._closed.set()
        self._changed.set()
        self._remove(list(self._watches), "The question service has stopped; start it again.")

    async def _on_watch(self, request: Watch.Request) -> Watch.Response:
        name = request.name or _name_for(request)
        if request.remove:
            if name not in self._watches:
                raise ReasonerError(
                    f"No watch has that name. There are: {', '.join(self._watches) or 'none'}."
                )
            self._remove([name], "This watch was removed; add it again.")
            await self._writer.run(self._memory.keep_watch, name, None)
            return Watch.Response(name=name)
        if not 0 <= request.window_sec < math.inf:
            raise ReasonerError(f"window_sec is {request.window_sec:g}. Give seconds, or zero for all time.")
        watch = _Watch(StandingQuestion(request.question, tuple(request.choices), request.window_sec))
        answer = await self._answering.ask(watch.request(self._intake.now()))
        if answer.status == msg.Answer.NOT_UNDERSTOOD:
            raise ReasonerError(answer.reason)
        if answer.cause == msg.Answer.CAUSE_TIMED_OUT:  # It would hold up every other watch.
            raise RefusedError(msg.Result.OVER_LIMIT, answer.reason)
        self._put(name, watch, answer)
        topic = watch.publisher.topic_name
        await self._writer.run(self._memory.keep_watch, name, watch.question)
        return Watch.Response(name=name, topic=topic, answer=answer)

    def _put(self, name: str, watch: _Watch, answer: msg.Answer | None = None) -> None:
        if not _NAME.fullmatch(name):
            raise ReasonerError(
                f'"{name[:80]}" cannot name a watch. Use a letter, then up to 63 letters, digits and "_".'
            )
        with self._lock:
            if old := self._watches.get(name):
                watch.publisher = old.publisher
            elif len(self._watches) < MAX_WATCHES:
                topic = f"{topics.WATCH}/{name}"
                watch.publisher = self._node.create_publisher(msg.Answer, topic, topics.WATCH_LIVELINESS_QOS)
            else:
                reason = f"There are {MAX_WATCHES} watches. Remove one of: {', '.join(self._watches)}."
                raise RefusedError(msg.Result.OVER_LIMIT, reason)
            self._watches[name] = watch
            if answer:
                watch.show(answer)

    def _remove(self, names: Sequence[str], reason: str) -> None:
        """A subscriber keeps the last answer that it heard, so that must not be "no"."""
        with self._lock:
            publishers = [self._watches.pop(name).publisher for name in names]
            for publisher in publishers:
                publisher.publish(unknown(reason, Cause.NOT_WATCHING))
            deadline = time.monotonic() + _LAST_ACK_SEC
            for publisher in publishers:
                publisher.wait_for_all_acked(Duration(seconds=max(0.0, deadline - time.monotonic())))
                self._node.destroy_publisher(publisher)

    def _follow(self) -> None:
        rest_sec, seen = 0.0, self._memory.world.snapshot()
        while not self._closed.wait(rest_sec):
            self._changed.wait(_IDLE_CHECK_SEC)
            self._changed.clear()
            began = time.thread_time()
            before, seen = seen, self._memory.world.snapshot()
            passed = passed_between(before, seen)[-_MAX_PASSED:] if self._watches else []
            for name, watch in self._watches.copy().items():
                answer = self._answering.respond(watch.request(self._intake.now()))
                if not is_a_finding(answer):
                    answer = self._answer_while_held(watch, passed, seen.time_origin or 0.0) or answer
                with self._lock:
                    if self._watches.get(name) is watch:
                        watch.show(answer)
            rest_sec = min(_REST_PER_WORK * (time.thread_time() - began), 1.0)

    def _answer_while_held(self, watch: _Watch, passed: Sequence[Fact], origin: float) -> msg.Answer | None:
        """What it would have answered, had it been asked while one of these facts held."""
        for fact in reversed(passed):
            moment = origin + ((fact.start or 0.0) + (fact.end or 0.0)) / 2
            request = watch.request(moment)
            request.until = to_time(moment)
            answer = self._answering.respond(request)
            if is_a_finding(answer) and any(evidence.fact.id == fact.id for evidence in answer.evidence):
                return answer
        return None


def _name_for(request: Watch.Request) -> str:
    """The same request gets the same name, so that a caller that restarts does not pile up watches."""
    content = repr((request.question, list(request.choices), request.window_sec))
    return f"q{hashlib.sha256(content.encode()).hexdigest()[:8]}"
