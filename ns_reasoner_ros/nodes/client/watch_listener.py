"""The client's side of standing questions."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ns_reasoner_interfaces import msg
from rclpy.node import Node

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.answers import from_answer
from ns_reasoner_ros.nodes.private_node import PrivateNode
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status

_CHECK_SEC = 0.1
_GONE = Answer(Status.UNKNOWN, "The question service has stopped; start it again.", cause=Cause.NOT_WATCHING)

logger = logging.getLogger(__name__)


def is_a_notice(answer: Answer) -> bool:
    """Whether it says that nothing is answering the watch, as against that the answer is unknown."""
    return answer.cause is Cause.NOT_WATCHING and not answer.understood_as


@dataclass(eq=False)
class _WatchSubscription:
    topic: str
    on_change: Callable[[Answer], None]
    subscription: Any = None
    is_served: bool = False
    has_lapsed: bool = False

    def subscribe(self, node: Node) -> None:
        self.has_lapsed = False
        events = SubscriptionEventCallbacks(liveliness=self._on_liveliness)
        self.subscription = node.create_subscription(
            msg.Answer, self.topic, self._on_message, topics.WATCH_LIVELINESS_QOS, event_callbacks=events
        )

    def _on_liveliness(self, status: Any) -> None:
        self.has_lapsed = not status.alive_count

    def _on_message(self, message: msg.Answer) -> None:
        self.report(from_answer(message))

    def report(self, answer: Answer) -> None:
        self.is_served = not is_a_notice(answer)
        try:
            self.on_change(answer)
        except Exception:  # It would end the thread, and the other watches would fall silent.
            logger.exception("The callback of %s failed", self.topic)


class WatchListener:
    """Hands each watch's answers to its callback, on a thread that alone touches its node."""

    def __init__(self) -> None:
        self._wanted: dict[str, _WatchSubscription] = {}
        self._closed = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=[PrivateNode("reasoner_watcher")], name="watch", daemon=True
        )
        self._thread.start()

    def listen(self, name: str, topic: str, on_change: Callable[[Answer], None]) -> None:
        self._wanted[name] = _WatchSubscription(topic, on_change)

    def forget(self, name: str) -> None:
        self._wanted.pop(name, None)

    def close(self) -> None:
        self._closed.set()
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _run(self, private: PrivateNode) -> None:
        node = private.node
        current: set[_WatchSubscription] = set()
        while not self._closed.is_set():
            wanted = set(self._wanted.copy().values())
            for watch in current - wanted:
                node.destroy_subscription(watch.subscription)
            for watch in wanted - current:
                watch.subscribe(node)
            current = wanted
            private.spin_once(_CHECK_SEC)
            for watch in current:
                # A service that was killed could not say so, and its last "no" would stand for ever.
                if watch.is_served and (watch.has_lapsed or not node.count_publishers(watch.topic)):
                    watch.report(_GONE)
                    # One that only stalled does not repeat its answer, but to a new subscriber.
                    node.destroy_subscription(watch.subscription)
                    watch.subscribe(node)
        private.close()
