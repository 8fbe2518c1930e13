"""A short look at a camera topic, as the scene parser would see it."""

import time
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.private_node import PrivateNode
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.nodes.scene_parser.camera import CameraListener
from ns_reasoner_ros.sources.decoder import IMAGE_TYPES

_ENOUGH_FRAMES = 6


@dataclass(frozen=True, slots=True)
class CameraProbe:
    """What the graph offers on a camera's topic, and what came from it."""

    topic: str
    is_published: bool
    is_reliable: bool
    image_topics: list[str]
    """All on the graph that have a publisher, but for a scene parser's overlay."""
    frames: list[Arrival]


def probe_camera(topic: str, wait_sec: float) -> CameraProbe:
    """Listen to a topic until a few frames have come, or for `wait_sec` at most."""
    with closing(PrivateNode("doctor")) as private:
        node = private.node
        arrivals: list[Arrival] = []
        try:
            node.resolve_topic_name(topic)
            listener = CameraListener(node, arrivals.append, topic)
            listener.follow_publishers()
        except (InvalidTopicNameException, RuntimeError) as error:
            reason = f"'{topic}' is not a ROS topic name. Give one such as /camera/image_raw."
            raise ReasonerError(reason) from error
        deadline = time.monotonic() + wait_sec
        while len(arrivals) < _ENOUGH_FRAMES and time.monotonic() < deadline:
            listener.follow_publishers()
            private.spin_once()
        offers = {name: _image_offers(node, name) for name, _ in node.get_topic_names_and_types()}
    beside_scenes = (name.removesuffix(topics.SCENE) for name in offers if name.endswith(f"/{topics.SCENE}"))
    overlays = {namespace + topics.OVERLAY for namespace in beside_scenes}
    ours = offers.get(listener.topic) or offers.get(f"{listener.topic}/compressed") or []
    return CameraProbe(
        listener.topic,
        bool(ours),
        all(offer.qos_profile.reliability == ReliabilityPolicy.RELIABLE for offer in ours),
        sorted(name for name, publishers in offers.items() if publishers and name not in overlays),
        arrivals,
    )


def _image_offers(node: Node, topic: str) -> list[Any]:
    return [offer for offer in node.get_publishers_info_by_topic(topic) if offer.topic_type in IMAGE_TYPES]
