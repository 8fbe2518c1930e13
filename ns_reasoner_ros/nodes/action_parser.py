"""The node that turns one camera's scenes into facts."""

import itertools
import secrets
import time

from ns_reasoner_interfaces.msg import Scene, Update

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import WARN, Health, ManagedNode
from ns_reasoner_ros.nodes.messages.facts import to_update
from ns_reasoner_ros.nodes.messages.scene import from_scene
from ns_reasoner_ros.nodes.meter import Meter
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.observing import learned_starter
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.space.reporter import SpaceReporter


class ActionParserNode(ManagedNode):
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
        scenes = self._scenes
        values = {
            "input_rate_hz": scenes.rate_hz,
            "latency_ms": scenes.latency_ms,
            "staleness_sec": scenes.idle_sec,
        }
        if scenes.rate_hz:
            return Health(values=values)
        return Health(WARN, "No scenes arrive; check the scene parser", values)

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
