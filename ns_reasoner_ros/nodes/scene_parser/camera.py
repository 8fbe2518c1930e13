"""Listening to a camera, whatever its message type and quality of service."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import clock_sec
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.sources.decoder import IMAGE_TYPES
from ns_reasoner_ros.sources.packets import PacketDecoder, is_packet
from ns_reasoner_ros.sources.source import BrokenFrameError

_PACKETS_DEPTH = 60
"""A packet of video that is lost spoils all until the next key frame."""
_RAW_SILENCE_SEC = 2.0


class _Form(NamedTuple):
    message_type: type
    reliability: ReliabilityPolicy


def remapped_or(node: Node, name: str, usual_topic: str) -> str:
    """The topic that `name` is remapped to, or else `usual_topic`, which may follow a remapped `image`."""
    topic: str = node.resolve_topic_name(name)
    return usual_topic if topic == node.resolve_topic_name(name, only_expand=True) else topic


class CameraListener:
    """Subscribes to an image topic and its compressed twin in the form that their publishers offer.

    A reliable subscriber never hears a best-effort camera, and a best-effort one loses large frames.
    """

    def __init__(
        self,
        node: Node,
        on_arrival: Callable[[Arrival], None],
        name: str = topics.IMAGE,
        transport: str = "compressed",
    ) -> None:
        self._node = node
        self._on_arrival = on_arrival
        self.topic: str = node.resolve_topic_name(name)
        self._compressed_topic = remapped_or(node, f"{name}/{transport}", f"{self.topic}/{transport}")
        self._subscriptions: dict[str, tuple[_Form, Any]] = {}
        self._last_heard = dict.fromkeys((self.topic, self._compressed_topic), -_RAW_SILENCE_SEC)
        self._packets = PacketDecoder()

    def follow_publishers(self) -> None:
        """Call this regularly, since a camera may start late or come back changed."""
        self._listen(self.topic, self._offered(self.topic, Image))
        # image_transport offers both, and compresses only while someone subscribes.
        hearing_raw = time.monotonic() - self._last_heard[self.topic] < _RAW_SILENCE_SEC
        if self._compressed_topic != self.topic:
            form = None if hearing_raw else self._offered(self._compressed_topic, CompressedImage)
            self._listen(self._compressed_topic, form)

    def close(self) -> None:
        for topic in list(self._subscriptions):
            self._listen(topic, None)

    def _offered(self, topic: str, usual_type: type) -> _Form:
        offers = [
            offer
            for offer in self._node.get_publishers_info_by_topic(topic)
            if offer.topic_type in IMAGE_TYPES and self._can_hear(topic, offer.topic_type)
        ]
        if not offers and topic in self._subscriptions:
            return self._subscriptions[topic][0]
        if not offers:
            return _Form(usual_type, ReliabilityPolicy.BEST_EFFORT)
        reliable = all(offer.qos_profile.reliability == ReliabilityPolicy.RELIABLE for offer in offers)
        package, _, name = min(offer.topic_type for offer in offers).split("/")
        return _Form(
            getattr(import_module(f"{package}.msg"), name),
            ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
        )

    def _can_hear(self, topic: str, type_name: str) -> bool:
        package = type_name.partition("/")[0]
        if find_spec(package):
            return True
        self._node.get_logger().error(
            f"{topic} carries {type_name}. Install {package} to read it.", throttle_duration_sec=30.0
        )
        return False

    def _listen(self, topic: str, form: _Form | None) -> None:
        old_form, subscription = self._subscriptions.get(topic, (None, None))
        if form == old_form:
            return
        if subscription is not None:
            self._node.destroy_subscription(subscription)
            del self._subscriptions[topic]
        if form is not None:
            depth = topics.IMAGE_QOS.depth if form.message_type is Image else _PACKETS_DEPTH
            qos = QoSProfile(depth=depth, reliability=form.reliability)
            callback = partial(self._on_message, topic, form.message_type)
            # Raw, so that a frame that is never used is never deserialised.
            subscription = self._node.create_subscription(form.message_type, topic, callback, qos, raw=True)
            self._subscriptions[topic] = form, subscription

    def _on_message(self, topic: str, message_type: type, serialized: bytes) -> None:
        self._last_heard[topic] = time.monotonic()
        arrival = Arrival(serialized, message_type, received=clock_sec(self._node))
        try:
            arrivals = [arrival] if message_type is Image else self._decoded(arrival)
        except BrokenFrameError as error:
            arrivals = [replace(arrival, video=error)]
        for frame in arrivals:
            self._on_arrival(frame)

    def _decoded(self, arrival: Arrival) -> list[Arrival]:
        """Video is decoded here, since the decoder needs the packets of frames that nobody wants too."""
        message = arrival.message()
        if not is_packet(message):
            return [arrival]
        pictures = self._packets.update(message, arrival.header_stamp, arrival.received)
        return [replace(arrival, video=picture, received=picture.received) for picture in pictures]
