"""Listening to what gives a camera's pictures their metres: depth, CameraInfo and transforms."""

from importlib.util import find_spec

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.nodes.scene_parser.camera import CameraListener, remapped_or
from ns_reasoner_ros.sources.rig import Rig, info_topic


class DepthListener:
    """Fills a Rig with the depth, calibration and transforms that go with one camera."""

    def __init__(self, node: Node, camera_topic: str, fixed_frame: str, *, needs_up: bool) -> None:
        """`needs_up` asks for transforms even without depth."""
        self.rig = Rig(camera_topic, fixed_frame)
        self._node = node
        self._camera_topic = camera_topic
        self._depths = CameraListener(node, self._on_depth, topics.DEPTH, "compressedDepth")
        self._has_heard_depth = False
        self._needs_up = needs_up
        if needs_up:
            self._listen_to_transforms()

    def follow_publishers(self) -> None:
        self._depths.follow_publishers()

    def _on_depth(self, arrival: Arrival) -> None:
        if not self._has_heard_depth:
            self._has_heard_depth = True
            self._listen_to_calibration()
            if not self._needs_up:  # Only now, because /tf is busy.
                self._listen_to_transforms()
        self.rig.add_depth(arrival.header_stamp, arrival.received, arrival.message)

    def _listen_to_calibration(self) -> None:
        for name, image_topic, callback in (
            (topics.CAMERA_INFO, self._camera_topic, self.rig.add_info),
            (topics.DEPTH_INFO, self._depths.topic, self.rig.add_depth_info),
        ):
            topic = remapped_or(self._node, name, info_topic(image_topic))
            self._node.create_subscription(CameraInfo, topic, callback, qos_profile_sensor_data)
            # Some drivers publish it once, latched, which only a transient-local subscriber hears.
            offers = self._node.get_publishers_info_by_topic(topic)
            if any(offer.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers):
                self._node.create_subscription(CameraInfo, topic, callback, topics.LATCHED_QOS)

    def _listen_to_transforms(self) -> None:
        if find_spec("tf2_msgs") is None:
            self._node.get_logger().info("tf2_msgs is not installed, so no transforms are heard")
            return
        from tf2_msgs.msg import TFMessage

        # The names and qualities of service of tf2's own listener.
        add = self.rig.transforms.add
        self._node.create_subscription(TFMessage, "/tf", lambda moving: add(moving, is_static=False), 100)
        self._node.create_subscription(
            TFMessage, "/tf_static", lambda fixed: add(fixed, is_static=True), topics.LATCHED_QOS
        )
