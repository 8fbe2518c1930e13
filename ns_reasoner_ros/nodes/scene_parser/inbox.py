"""The hand-over of frames from the executor to the worker that parses them."""

import threading
from collections import deque

from ns_reasoner_ros.nodes.scene_parser.arrival import MAX_MEGABYTES, Arrival
from ns_reasoner_ros.sources.chooser import FrameChooser

_BACKLOG_SEC = 1.5
"""The networks work in bursts of up to about a second, after which the parser catches up."""


def choose(chooser: FrameChooser, arrival: Arrival) -> bool:
    """Whether the frame is due. If so, it fills its slot."""
    if is_due := chooser.wants(arrival.stamp):
        chooser.take(arrival.stamp)
    return is_due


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
            if not choose(self._chooser, arrival):
                return
            waiting.append(arrival)
            while len(waiting) > 1 and (
                abs(stamp - waiting[0].stamp) > _BACKLOG_SEC
                or sum(len(frame.serialized) for frame in waiting) > MAX_MEGABYTES * 10**6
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
