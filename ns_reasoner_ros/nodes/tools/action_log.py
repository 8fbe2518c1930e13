"""Notes when each action is first published, for the benchmark of live perception."""

import time

from ns_reasoner_interfaces.msg import Update

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.perception import from_update
from ns_reasoner_ros.nodes.private_node import PrivateNode
from ns_reasoner_ros.world.facts import Fact


class ActionLog(PrivateNode):
    """Keeps the facts on `actions` by id, with the time at which each was first heard."""

    def __init__(self) -> None:
        super().__init__("action_log")
        self.facts: dict[str, Fact] = {}
        self.heard_at: dict[str, float] = {}
        self.node.create_subscription(Update, topics.ACTIONS, self._on_update, topics.ACTIONS_QOS)

    def _on_update(self, message: Update) -> None:
        update = from_update(message)
        for fact in update.facts:
            self.facts[fact.id] = fact
            self.heard_at.setdefault(fact.id, time.time())
        for name in update.retracted:
            self.facts.pop(name, None)
