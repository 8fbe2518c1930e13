"""The part of tf2 that is needed here, for bags and live messages alike: where one frame is in another."""

import math
import threading
from bisect import bisect_left, insort
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ns_reasoner_ros.sources.chooser import JUMP_BACK_SEC
from ns_reasoner_ros.sources.geometry import Floats

_KEEP_SEC = 10.0
_MIN_HOLD_SEC, _MAX_HOLD_SEC = 0.1, 2.0
_stamp_of = attrgetter("stamp")


class _Sample(NamedTuple):
    stamp: float
    translation: tuple[float, ...]
    rotation: tuple[float, ...]


class Link(NamedTuple):
    """One transform, from a frame to its parent."""

    parent: str
    child: str
    matrix: Floats
    """4 x 4, from the child's frame to the parent's."""


@dataclass
class _History:
    parent: str
    is_static: bool
    samples: list[_Sample] = field(default_factory=list)

    def add(self, sample: _Sample) -> None:
        samples = self.samples
        if self.is_static or (samples and sample.stamp < samples[-1].stamp - JUMP_BACK_SEC):
            samples.clear()
        insort(samples, sample, key=_stamp_of)
        del samples[: bisect_left(samples, sample.stamp - _KEEP_SEC, key=_stamp_of)]

    def at(self, stamp: float) -> Floats | None:
        samples = self.samples
        after = bisect_left(samples, stamp, key=_stamp_of)
        if 0 < after < len(samples):
            return _between(samples[after - 1], samples[after], stamp)
        # An image is often a little newer than the newest transform, which holds until the next is overdue.
        period = (samples[-1].stamp - samples[0].stamp) / (len(samples) - 1) if samples[1:] else math.inf
        hold_sec = min(max(2 * period, _MIN_HOLD_SEC), _MAX_HOLD_SEC)
        nearest = samples[-1 if after else 0]
        if self.is_static or abs(stamp - nearest.stamp) <= hold_sec:
            return _matrix(nearest.translation, nearest.rotation)
        return None


class TransformTree:
    """The recent transforms between frames. Safe to fill on one thread and read on another."""

    def __init__(self) -> None:
        self._links: dict[str, _History] = {}
        self._lock = threading.Lock()

    def add(self, message: Any, *, is_static: bool) -> None:
        """Take in a tf2_msgs TFMessage. As in tf2, a transform that is not a valid one is ignored."""
        with self._lock:
            for stamped in message.transforms:
                parent, child = stamped.header.frame_id.lstrip("/"), stamped.child_frame_id.lstrip("/")
                stamp, t, q = stamped.header.stamp, stamped.transform.translation, stamped.transform.rotation
                sample = _Sample(stamp.sec + stamp.nanosec * 1e-9, (t.x, t.y, t.z), (q.x, q.y, q.z, q.w))
                is_valid = math.isfinite(sum(sample.translation)) and 0.9 < math.hypot(*sample.rotation) < 1.1
                if not (is_valid and parent and child):
                    continue
                link = self._links.get(child)
                if link is None or (link.parent, link.is_static) != (parent, is_static):
                    link = self._links[child] = _History(parent, is_static)
                link.add(sample)

    def ancestors(self, frame: str) -> list[str]:
        """From its parent up to the root."""
        with self._lock:
            return self._chain(frame)[1:]

    def links_above(self, frame: str, stamp: float) -> tuple[Link, ...]:
        """From this frame towards the root, as far as they are known then."""
        links = []
        with self._lock:
            for child, parent in pairwise(self._chain(frame)):
                matrix = self._links[child].at(stamp)
                if matrix is None:
                    break
                links.append(Link(parent, child, matrix))
        return tuple(links)

    def lookup(self, target: str, source: str, stamp: float) -> Floats | None:
        """The 4 x 4 transform of points from `source` to `target`, or None if it is not known then."""
        with self._lock:
            from_source, from_target = self._chain(source), self._chain(target)
            shared = next((frame for frame in from_source if frame in from_target), None)
            if shared is None:
                return None
            up, down = (self._along(way[: way.index(shared)], stamp) for way in (from_source, from_target))
        return None if up is None or down is None else np.asarray(np.linalg.inv(down) @ up, np.float64)

    def _chain(self, frame: str) -> list[str]:
        chain = [frame]
        while (link := self._links.get(chain[-1])) and link.parent not in chain:
            chain.append(link.parent)
        return chain

    def _along(self, children: list[str], stamp: float) -> Floats | None:
        transform = np.eye(4)
        for child in children:
            step = self._links[child].at(stamp)
            if step is None:
                return None
            transform = step @ transform
        return transform


def _between(earlier: _Sample, later: _Sample, stamp: float) -> Floats:
    share = (stamp - earlier.stamp) / (later.stamp - earlier.stamp)
    first, last = (Rotation.from_quat(sample.rotation) for sample in (earlier, later))
    rotation = first * Rotation.from_rotvec(share * (first.inv() * last).as_rotvec())
    translation = (1 - share) * np.array(earlier.translation) + share * np.array(later.translation)
    return _matrix(tuple(translation), tuple(rotation.as_quat()))


def _matrix(translation: tuple[float, ...], rotation: tuple[float, ...]) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat(rotation).as_matrix()
    matrix[:3, 3] = translation
    return matrix
