"""A bag's own detections, matched with the pictures that they are for as the live node matches them."""

from collections import deque
from typing import Any

from ns_reasoner_ros.sources.decoder import stamp_of

DETECTIONS_TYPE = "vision_msgs/msg/Detection2DArray"
MAX_DELAY_SEC = 2.0
"""How long a picture waits for its detections."""
SAME_STAMP_SEC = 1e-4

_KEPT = 1000


class Detections:
    """Detection2DArrays that are waiting for their pictures."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[float, Any]] = deque(maxlen=_KEPT)

    def add(self, message: Any) -> None:
        self._waiting.append((stamp_of(message), message))

    def take(self, stamp: float) -> Any:
        """The message with this header stamp, or None."""
        for index, (own_stamp, message) in enumerate(self._waiting):
            if abs(own_stamp - stamp) < SAME_STAMP_SEC:
                del self._waiting[index]
                return message
        return None

    def follow(self, stamp: float) -> bool:
        """Whether the detector has answered for a picture soon after this one, and so is alive."""
        return any(0 < own_stamp - stamp <= MAX_DELAY_SEC for own_stamp, _ in self._waiting)
