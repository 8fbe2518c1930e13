"""The hand-over of frames to the worker when detections come from another node, later than their image."""

import threading
from collections import deque
from dataclasses import replace
from typing import Any

from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.sources.chooser import FrameChooser
from ns_reasoner_ros.sources.detections import MAX_DELAY_SEC, SAME_STAMP_SEC

_KEPT = 64


class PairingInbox:
    """Like Inbox, but a frame waits until the detector has answered for it or for a later one.

    So a dead detector stops the scenes, and nobody is told "no" about a time when nothing was looked for.
    """

    def __init__(self, period_sec: float) -> None:
        self.dropped = 0
        self.unanswered = 0
        """Frames that have waited in vain since the last pair was made."""
        self._answered, self._between = FrameChooser(period_sec), FrameChooser(period_sec)
        self._frames: deque[Arrival] = deque()
        self._early: deque[tuple[float, Any]] = deque(maxlen=_KEPT)
        self._ready: deque[Arrival] = deque()
        self._closed = False
        self._changed = threading.Condition()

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
        if self._answered.wants(paired.stamp):
            self._answered.take(paired.stamp)
            # The frames between two detections carry the motion, but a parser that is behind skips them.
            due = [frame for frame in earlier if self._is_due(frame)]
            self._between.take(paired.stamp)
            if self._ready:
                self.dropped += len(self._ready) + len(due)
                due = []
            self._ready = deque([*due, replace(paired, detections=detections)])
            self._changed.notify()
        return True

    def _is_due(self, frame: Arrival) -> bool:
        if is_due := self._between.wants(frame.stamp):
            self._between.take(frame.stamp)
        return is_due

    def take(self) -> Arrival | None:
        """Wait for a frame. None means that the inbox has been closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._ready or self._closed)
            return None if self._closed else self._ready.popleft()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
