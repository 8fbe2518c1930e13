"""Publishing a source as a camera would: at its own pace, stamped with the present time."""

import time
from collections.abc import Iterator

import rclpy
from ns_reasoner_interfaces.msg import Scene
from rclpy.duration import Duration
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from sensor_msgs.msg import Image

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import from_time, to_image
from ns_reasoner_ros.nodes.process import CHECK_SEC, Stopping
from ns_reasoner_ros.nodes.tools.rig_publisher import RigPublisher, frame_id_of
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.source import Source

_BETWEEN_PASSES_SEC = 0.1
# A subscriber may match first and choose its reliability a moment later, as the scene parser does.
_SETTLE_SEC = 0.4
_PARSER_PATIENCE_SEC = 20.0
_LAST_FRAMES_SEC = 10.0


class PlayerNode(Node):
    """Publishes a source's frames on an image topic, with their depth and transforms."""

    def __init__(self, topic: str, stopping: Stopping, pace_sec: float = 0.0) -> None:
        """With `pace_sec`, the scene parser's frame period, it never runs further ahead than that."""
        super().__init__("player", start_parameter_services=False)
        self._stopping = stopping
        try:
            self._images = self.create_publisher(Image, topic, topics.IMAGE_QOS)
        except InvalidTopicNameException as error:
            raise ReasonerError(
                f"'{topic}' is not a ROS topic name. Give one such as camera/image."
            ) from error
        self.topic: str = self._images.topic_name
        self.rig = RigPublisher(self, self.topic)
        self._pace_sec = pace_sec
        self._parsed: float | None = None
        if pace_sec:
            self.create_subscription(Scene, topics.SCENE, self._on_scene, topics.SCENE_QOS)

    def wait_for_subscriber(self, timeout_sec: float) -> bool:
        deadline = time.monotonic() + timeout_sec
        while not self._images.get_subscription_count():
            if time.monotonic() >= deadline or self._stopping.wait(0.02):
                return False
        self._stopping.wait(_SETTLE_SEC)
        return True

    def play(self, source: Source, *, rate: float, loop: bool) -> Iterator[float]:
        """Publish each frame when it is due, and yield how many seconds into the source it is."""
        start: tuple[float, float] | None = None
        for elapsed_sec, position_sec, frame in _timeline(source, loop):
            # Both clocks are read once the first frame is at hand, as opening a camera takes a while.
            steady_start, stamp_start = start = start or (time.monotonic(), time.time())
            due_sec = elapsed_sec / rate
            stamp = frame.stamp if source.is_live else stamp_start + due_sec
            message = to_image(frame.image, stamp, frame_id_of(frame))
            if self._stopping.wait(0 if source.is_live else steady_start + due_sec - time.monotonic()):
                return
            self.rig.publish(frame, stamp)
            self._images.publish(message)
            self._wait_for_parser(stamp)
            yield position_sec
        self._wait_for_acknowledgements()

    def _wait_for_acknowledgements(self) -> None:
        """A busy subscriber loses the frames that it has not acknowledged when the publisher goes."""
        deadline = time.monotonic() + _LAST_FRAMES_SEC
        while not self._stopping.is_set and time.monotonic() < deadline:
            if self._images.wait_for_all_acked(Duration(seconds=CHECK_SEC)):
                return

    def _on_scene(self, scene: Scene) -> None:
        self._parsed = from_time(scene.header.stamp)

    def _wait_for_parser(self, stamp: float) -> None:
        """A frame that is a whole period after the last one parsed is sure to be due."""
        self._parsed = self._parsed or stamp
        deadline = time.monotonic() + _PARSER_PATIENCE_SEC
        while 0 < self._pace_sec <= stamp - self._parsed and not self._stopping.is_set:
            rclpy.spin_once(self, timeout_sec=CHECK_SEC)
            if time.monotonic() > deadline:
                self._pace_sec = 0.0


def _timeline(source: Source, loop: bool) -> Iterator[tuple[float, float, Frame]]:
    """Each frame with its seconds since playing began and since this pass began. Neither runs backwards."""
    pass_start_sec = 0.0
    while True:
        position_sec = 0.0
        previous: float | None = None
        for frame in source.frames():
            if previous is not None:
                position_sec += frame.stamp - previous
            previous = frame.stamp
            yield pass_start_sec + position_sec, position_sec, frame
        if not loop:
            return
        pass_start_sec += position_sec + _BETWEEN_PASSES_SEC
