"""Keeps what the scene parser draws on its overlay topic."""

import rclpy
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.sources.decoder import decode_image
from ns_reasoner_ros.sources.frame import Frame

_MAX_FRAMES = 100


class OverlayRecorder:
    def __init__(self) -> None:
        self.frames: list[Frame] = []
        """From the first to the latest, thinned evenly when there are too many."""
        self._spacing_sec = 0.0
        self._context = Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self._node = rclpy.create_node("overlay_recorder", context=self._context)
        self._node.create_subscription(Image, topics.OVERLAY, self._keep, 10)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self._node)

    def listen(self, timeout_sec: float) -> None:
        self._executor.spin_once(timeout_sec=timeout_sec)

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()
        self._context.try_shutdown()

    def _keep(self, message: Image) -> None:
        frames = self.frames
        if len(frames) > 1 and frames[-1].stamp - frames[-2].stamp < self._spacing_sec:
            frames.pop()
        frames.append(
            Frame(message.header.stamp.sec + message.header.stamp.nanosec / 1e9, decode_image(message))
        )
        if len(frames) > _MAX_FRAMES:
            del frames[1::2]
            self._spacing_sec = (frames[-1].stamp - frames[0].stamp) / len(frames)
