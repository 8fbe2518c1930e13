"""Hearing another node's detector in place of our own."""

from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from vision_msgs.msg import Detection2DArray

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import steady_timer
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.scene_parser.pairing import PairingInbox
from ns_reasoner_ros.sources.detections import MAX_DELAY_SEC

_REMINDER_SEC = 30.0


class ExternalDetector:
    def __init__(self, node: Node, inbox: PairingInbox) -> None:
        self._log = node.get_logger()
        self._inbox = inbox
        self._topic = node.resolve_topic_name(topics.EXTERNAL_DETECTIONS)
        node.create_subscription(Detection2DArray, self._topic, self._on_detections, qos_profile_sensor_data)
        steady_timer(node, 1.0, self._check)

    def _on_detections(self, message: Detection2DArray) -> None:
        self._inbox.put_detections(from_time(message.header.stamp), message)

    def _check(self) -> None:
        if self._inbox.unanswered:
            self._log.warning(
                f"No detections with a frame's stamp came on {self._topic} within {MAX_DELAY_SEC:g} s. "
                "Check that the detector runs and copies each image's header.",
                throttle_duration_sec=_REMINDER_SEC,
            )
