"""The hand-over of frames from the executor to the worker that parses them."""

import struct
import threading
from collections import deque
from dataclasses import dataclass
from typing import Any

from rclpy.serialization import deserialize_message

from ns_reasoner_ros.sources.chooser import FrameChooser
from ns_reasoner_ros.sources.source import BrokenFrameError

_MAX_MEGABYTES = 128
"""Deserialising copies a message several times, and no other thread runs meanwhile."""
_BACKLOG_SEC = 1.5
"""The networks work in bursts of up to about a second, after which the parser catches up."""


@dataclass(frozen=True, slots=True)
class Arrival:
    """An image message, still serialised."""

    serialized: bytes
    message_type: type
    received: float
    detections: Any = None
    """Another node's Detection2DArray for this very image."""

    def message(self) -> Any:
        if len(self.serialized) > _MAX_MEGABYTES * 10**6:
            raise BrokenFrameError(f"its message is over {_MAX_MEGABYTES} MB; scale it down")
        return deserialize_message(self.serialized, self.message_type)

    @property
    def stamp(self) -> float:
        """The header stamp, or the time of receipt where that is zero."""
        # CDR opens with four bytes that give the byte order, and an image opens with its stamp.
        byte_order = "<" if self.serialized[1] & 1 else ">"
        sec, nanosec = struct.unpack_from(f"{byte_order}iI", self.serialized, 4)
        return float(sec + nanosec * 1e-9) or self.received


class Inbox:
    """A short queue. A parser that keeps up on average gets the frames that it would get from a recording."""

    def __init__(self, period_sec: float) -> None:
        self.dropped = 0
        self._chooser = FrameChooser(period_sec)
        self._waiting: deque[Arrival] = deque()
        self._closed = False
        self._changed = threading.Condition()

    def put(self, arrival: Arrival) -> None:
        stamp, waiting = arrival.stamp, self._waiting
        with self._changed:
            if not self._chooser.wants(stamp):
                return
            self._chooser.take(stamp)
            waiting.append(arrival)
            while len(waiting) > 1 and (
                abs(stamp - waiting[0].stamp) > _BACKLOG_SEC
                or sum(len(each.serialized) for each in waiting) > _MAX_MEGABYTES * 10**6
            ):
                waiting.popleft()
                self.dropped += 1
            self._changed.notify()

    def take(self) -> Arrival | None:
        """Wait for a frame. None means that the inbox has been closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else self._waiting.popleft()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
