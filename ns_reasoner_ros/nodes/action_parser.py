"""The node that turns one camera's scenes into facts."""

import itertools
import secrets

from ns_reasoner_interfaces.msg import Scene, Update

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.facts import to_update
from ns_reasoner_ros.nodes.messages.scene import from_scene
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.nodes.process import StoppableNode
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.space.reporter import SpaceReporter


class ActionParserNode(StoppableNode):
    def __init__(self) -> None:
        super().__init__("action_parser")
        self._parser = ActionParser(declare_settings(self, "actions").actions, token=secrets.token_hex(2))
        self._reporter = SpaceReporter()
        self._sequence = itertools.count()
        self._updates = self.create_publisher(Update, topics.ACTIONS, topics.ACTIONS_QOS)
        self.create_subscription(Scene, topics.SCENE, self._on_scene, topics.SCENE_QOS)

    def _on_scene(self, scene: Scene) -> None:
        seen = from_scene(scene)
        message = to_update(self._reporter.update(seen, self._parser.update(seen)))
        message.received = scene.received
        message.sequence = next(self._sequence)
        self._updates.publish(message)
