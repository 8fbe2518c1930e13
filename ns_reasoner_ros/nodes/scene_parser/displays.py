"""What the scene parser publishes for people and for other software. Each is made only for a subscriber."""

from collections.abc import Sequence
from importlib.util import find_spec

from ns_reasoner_interfaces.msg import KeyFrame
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import to_image
from ns_reasoner_ros.nodes.messages.markers import to_markers
from ns_reasoner_ros.nodes.messages.pictures import to_key_frame
from ns_reasoner_ros.perception.key_frames import KeyFrameMaker
from ns_reasoner_ros.perception.overlay import draw_overlay
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.space.drawing import draw_zones
from ns_reasoner_ros.perception.space.zones import Zone
from ns_reasoner_ros.sources.frame import Frame


class Displays:
    """Publishes a scene as a key frame, as an overlay, as markers and as detections."""

    def __init__(self, node: Node, zones: Sequence[Zone]) -> None:
        self._zones = zones
        self._key_frames = node.create_publisher(KeyFrame, topics.KEY_FRAMES, topics.KEY_FRAMES_QOS)
        self._maker = KeyFrameMaker()
        self._overlays = node.create_publisher(Image, topics.OVERLAY, 1)
        self._markers = node.create_publisher(MarkerArray, topics.MARKERS, 1)
        self._detections = None
        if find_spec("vision_msgs"):
            from vision_msgs.msg import Detection2DArray

            self._detections = node.create_publisher(Detection2DArray, topics.DETECTIONS, 10)

    def show(self, frame: Frame, scene: Scene, header: Header) -> None:
        if self._key_frames.get_subscription_count() and (key_frame := self._maker.update(frame, scene)):
            self._key_frames.publish(to_key_frame(key_frame))
        if self._detections and self._detections.get_subscription_count():
            from ns_reasoner_ros.nodes.messages.detections import to_detections

            self._detections.publish(to_detections(scene, header, frame.turns))
        if frame.geometry and self._markers.get_subscription_count():
            self._markers.publish(to_markers(scene, frame.geometry.lens, self._zones))
        if self._overlays.get_subscription_count():
            overlay = draw_overlay(frame.image, scene)
            draw_zones(overlay, self._zones)
            self._overlays.publish(to_image(overlay, frame.stamp, header.frame_id))
