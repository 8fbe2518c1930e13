"""The hand-over of frames to the worker when detections come from another node, later than their image."""

from collections import deque
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import steady_timer
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.nodes.scene_parser.inbox import Inbox, choose
from ns_reasoner_ros.perception.settings import EXTERNAL
from ns_reasoner_ros.sources.chooser import FrameChooser
from ns_reasoner_ros.sources.detections import MAX_DELAY_SEC, SAME_STAMP_SEC

_KEPT = 64
_REMINDER_SEC = 30.0


class PairingInbox(Inbox):
    """An Inbox in which a frame waits until the detector has answered for it or for a later one.

    So a dead detector stops the scenes, and nobody is told "no" about a time when nothing was looked for.
    """

    def __init__(self, period_sec: float) -> None:
        super().__init__(period_sec)
        self.unanswered = 0
        """Frames that have waited in vain since the last pair was made."""
        self._between = FrameChooser(period_sec)
        self._frames: deque[Arrival] = deque()
        self._early: deque[tuple[float, Any]] = deque(maxlen=_KEPT)

    def put(self, arrival: Arrival) -> None:
        with self._changed:
            frames = self._frames
            frames.append(arrival)
            while len(frames) > _KEPT or abs(arrival.stamp - frames[0].stamp) > MAX_DELAY_SEC:
                frames.popleft()
                self.unanswered += 1
            for early in self._early:
                if self._pair(*early):
                    self._early.remove(early)
                    break

    def put_detections(self, stamp: float, detections: Any) -> None:
        with self._changed:
            if not self._pair(stamp, detections):
                self._early.append((stamp, detections))

    def _pair(self, stamp: float, detections: Any) -> bool:
        stamps = (frame.header_stamp for frame in self._frames)
        found = next((index for index, own in enumerate(stamps) if abs(own - stamp) < SAME_STAMP_SEC), None)
        if found is None:
            return False
        self.unanswered = 0
        *earlier, paired = (self._frames.popleft() for _ in range(found + 1))
        if choose(self._chooser, paired):
            # The frames between two detections carry the motion, but a parser that is behind skips them.
            due = [frame for frame in earlier if choose(self._between, frame)]
            self._between.take(paired.stamp)
            if self._waiting:
                self.dropped += len(self._waiting) + len(due)
                due = []
            self._waiting = deque([*due, replace(paired, detections=detections)])
            self._changed.notify()
        return True


def listen_to_detector(node: Node, period_sec: float) -> PairingInbox:
    """An inbox that hears another node's detector, with a warning in the log while that is silent."""
    if find_spec("vision_msgs") is None:
        raise ReasonerError(
            f'scene.detector is "{EXTERNAL}", but vision_msgs is missing. Install it with rosdep.'
        )
    from vision_msgs.msg import Detection2DArray

    inbox, topic = PairingInbox(period_sec), node.resolve_topic_name(topics.EXTERNAL_DETECTIONS)

    def on_detections(message: Detection2DArray) -> None:
        inbox.put_detections(from_time(message.header.stamp), message)

    def check() -> None:
        if inbox.unanswered:
            node.get_logger().warning(
                f"No detections with a frame's stamp came on {topic} within {MAX_DELAY_SEC:g} s. "
                "Check that the detector runs and copies each image's header.",
                throttle_duration_sec=_REMINDER_SEC,
            )

    node.create_subscription(Detection2DArray, topic, on_detections, qos_profile_sensor_data)
    steady_timer(node, 1.0, check)
    return inbox
