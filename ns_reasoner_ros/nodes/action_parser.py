"""The node that turns one camera's scenes into facts."""

import itertools
import secrets
import time

from ns_reasoner_interfaces.msg import Scene, Update

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import OK, WARN, Health, ManagedNode
from ns_reasoner_ros.nodes.messages.perception import from_scene, to_update
from ns_reasoner_ros.nodes.meter import Meter
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.observing import learned_starter
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.space.reporter import SpaceReporter


class ActionParserNode(ManagedNode):
    """Hears one camera's scenes, and publishes the facts that they show as numbered updates."""

    def __init__(self) -> None:
        super().__init__("action_parser")
        settings = declare_settings(self, "actions").actions
        self._parser = ActionParser(settings, secrets.token_hex(2), start_learned=learned_starter(settings))
        self._reporter = SpaceReporter()
        self._sequence = itertools.count()
        self._scenes = Meter()
        self._updates = self.create_publisher(Update, topics.ACTIONS, topics.ACTIONS_QOS)
        self.create_subscription(Scene, topics.SCENE, self._on_scene, topics.SCENE_QOS)

    def health(self) -> Health:
        if self._scenes.rate_hz:
            return Health(OK, "Running", self._scenes.diagnostics())
        return Health(WARN, "No scenes arrive; check the scene parser", self._scenes.diagnostics())

    def _on_scene(self, scene: Scene) -> None:
        if not self.is_active:
            return
        began = time.monotonic()
        seen = from_scene(scene)
        message = to_update(self._reporter.update(seen, self._parser.update(seen)))
        message.received = scene.received
        message.sequence = next(self._sequence)
        self._updates.publish(message)
        self._scenes.note(time.monotonic() - began)
