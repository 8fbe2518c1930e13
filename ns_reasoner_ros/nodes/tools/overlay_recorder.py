"""Keeps what the scene parser draws on its overlay topic."""

from sensor_msgs.msg import Image

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.private_node import PrivateNode
from ns_reasoner_ros.sources.decoder import decode_image
from ns_reasoner_ros.sources.frame import Frame

_MAX_FRAMES = 100


class OverlayRecorder(PrivateNode):
    """Keeps up to a hundred of the overlay's frames."""

    def __init__(self) -> None:
        super().__init__("overlay_recorder")
        self.frames: list[Frame] = []
        """From the first to the latest, thinned evenly when there are too many."""
        self._spacing_sec = 0.0
        self.node.create_subscription(Image, topics.OVERLAY, self._keep, 10)

    def _keep(self, message: Image) -> None:
        frames = self.frames
        if len(frames) > 1 and frames[-1].stamp - frames[-2].stamp < self._spacing_sec:
            frames.pop()
        frames.append(Frame(from_time(message.header.stamp), decode_image(message)))
        if len(frames) > _MAX_FRAMES:
            del frames[1::2]
            self._spacing_sec = (frames[-1].stamp - frames[0].stamp) / len(frames)
