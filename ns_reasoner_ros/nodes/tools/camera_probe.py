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
from ns_reasoner_ros.sources.source import BrokenFrameError

_ENOUGH_FRAMES = 6


@dataclass(frozen=True, slots=True)
class Sample:
    """What the frames that arrived were like."""

    rate_hz: float
    frame_bytes: int
    lag_sec: float
    """Of the last stamp behind this machine's clock."""
    stamps_advance: bool
    size: tuple[int, int] | None
    why_broken: str | None


@dataclass(frozen=True, slots=True)
class CameraProbe:
    """What the graph offers on a camera's topic, and what came from it."""

    topic: str
    is_published: bool
    is_reliable: bool
    image_topics: list[str]
    """All on the graph that have a publisher, but for a scene parser's overlay."""
    sample: Sample | None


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
            raise ReasonerError(
                f"'{topic}' is not a ROS topic name. Give one such as /camera/image_raw."
            ) from error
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
        _sample(arrivals) if arrivals else None,
    )


def _image_offers(node: Node, topic: str) -> list[Any]:
    return [offer for offer in node.get_publishers_info_by_topic(topic) if offer.topic_type in IMAGE_TYPES]


def _sample(arrivals: list[Arrival]) -> Sample:
    first, last = arrivals[0], arrivals[-1]
    size = why_broken = None
    try:
        height, width, _ = last.decode()[1].shape
        size = width, height
    except BrokenFrameError as error:
        why_broken = str(error)
    return Sample(
        (len(arrivals) - 1) / (last.received - first.received) if last.received > first.received else 0.0,
        len(last.serialized),
        last.received - last.stamp,
        len(arrivals) == 1 or last.stamp != first.stamp,
        size,
        why_broken,
    )
