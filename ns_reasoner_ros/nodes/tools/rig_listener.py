"""Finds the cameras that feed one memory, and hears their overlays and their health."""

import time
from dataclasses import dataclass
from functools import cached_property, partial

from diagnostic_msgs.msg import DiagnosticArray
from ns_reasoner_interfaces.msg import CameraStatus
from rclpy.node import Node
from sensor_msgs.msg import Image

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import OK, WARN
from ns_reasoner_ros.sources.decoder import decode_image

_SILENCE_SEC = 4.0
_WIDEST_PIXELS = 1280
_LEVELS = {OK: "ok", WARN: "warning"}


@dataclass(frozen=True)
class NodeHealth:
    """A node's latest line on /diagnostics. `level` is "ok", "warning" or "error"."""

    name: str
    level: str
    message: str
    values: dict[str, str]


@dataclass(frozen=True)
class Overlay:
    """A camera's latest overlay, which is compressed only if someone asks for it."""

    camera: str
    heard_at: float
    """On the monotonic clock."""
    message: Image

    @cached_property
    def jpeg(self) -> bytes:
        import cv2

        image = decode_image(self.message)[..., ::-1]
        scale = min(1.0, _WIDEST_PIXELS / image.shape[1])
        smaller = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return cv2.imencode(".jpg", smaller, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


class RigListener:
    """Only the thread that spins the node may call `discover`. Any may read the rest."""

    def __init__(self, node: Node) -> None:
        self.overlays: dict[str, Overlay] = {}
        """By a key that stays the same for a camera."""
        self._node = node
        self._parsers_by_overlay: dict[str, set[str]] = {}
        self._status_topics: set[str] = set()
        self._cameras_by_image: dict[str, str] = {}
        self._found_at: dict[str, float] = {}
        self._reports: dict[str, tuple[float, NodeHealth]] = {}
        node.create_subscription(DiagnosticArray, topics.DIAGNOSTICS, self._on_diagnostics, 50)

    def discover(self) -> None:
        """A further camera has a namespace of its own, from which its `actions` are remapped to ours."""
        node = self._node
        senders = node.get_publishers_info_by_topic(node.resolve_topic_name(topics.ACTIONS))
        for namespace in {node.get_namespace(), *(sender.node_namespace for sender in senders)}:
            if namespace.startswith("/"):  # It is unknown for a moment after a node appears.
                self._discover_in(namespace)

    def cameras(self) -> list[NodeHealth]:
        """Of every scene parser that has been found, under its camera's name."""
        return [self._health_of(parser, found_at) for parser, found_at in sorted(self._found_at.items())]

    def report_of(self, name: str) -> NodeHealth | None:
        """Of a node by its full name, if it has reported lately."""
        heard_at, health = self._reports.get(name, (0.0, None))
        return health if time.monotonic() - heard_at < _SILENCE_SEC else None

    def _discover_in(self, namespace: str) -> None:
        node, prefix = self._node, namespace.rstrip("/")
        status_topic = f"{prefix}/{topics.CAMERA_STATUS}"
        for sender in node.get_publishers_info_by_topic(status_topic):
            try:
                published = node.get_publisher_names_and_types_by_node(sender.node_name, namespace)
            except RuntimeError:  # It has only just come or gone.
                continue
            parser = f"{prefix}/{sender.node_name}"
            self._found_at.setdefault(parser, time.monotonic())
            if status_topic not in self._status_topics:
                self._status_topics.add(status_topic)
                node.create_subscription(CameraStatus, status_topic, self._on_status, 10)
            for topic in (topic for topic, types in published if "sensor_msgs/msg/Image" in types):
                if topic not in self._parsers_by_overlay:
                    node.create_subscription(Image, topic, partial(self._on_overlay, topic), 2)
                self._parsers_by_overlay.setdefault(topic, set()).add(parser)

    def _camera_of(self, parser: str) -> str:
        _, health = self._reports.get(parser, (0.0, None))
        return self._cameras_by_image.get(health.values.get("topic", "") if health else "", parser)

    def _health_of(self, parser: str, found_at: float) -> NodeHealth:
        name = self._camera_of(parser)
        if report := self.report_of(parser):
            return NodeHealth(name, report.level, report.message, report.values)
        if time.monotonic() - found_at < _SILENCE_SEC:
            return NodeHealth(name, "warning", "Waiting for its report", {})
        return NodeHealth(name, "error", f"{parser} has stopped; start it again", {})

    def _on_overlay(self, topic: str, message: Image) -> None:
        parser, *others = self._parsers_by_overlay[topic]
        # Of cameras that share a topic, only the frame says which is which.
        frame_id = message.header.frame_id
        key, camera = (f"{topic} {frame_id}", frame_id) if others else (topic, self._camera_of(parser))
        if others:
            self.overlays.pop(topic, None)
        self.overlays[key] = Overlay(camera, time.monotonic(), message)

    def _on_status(self, status: CameraStatus) -> None:
        self._cameras_by_image[status.topic] = status.camera

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == "ns_reasoner":
                values = {pair.key: pair.value for pair in status.values}
                health = NodeHealth(status.name, _LEVELS.get(status.level, "error"), status.message, values)
                self._reports[f"/{status.name}"] = time.monotonic(), health
