"""Decides when each person's joints are read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.pose import BodyPose, Floats, PoseReader
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.view import STAMP_TOLERANCE_SEC, View

_SINKING_SEC, _MOVING_SEC, _FIDGETING_SEC, _LOST_SEC = 0.2, 0.3, 0.6, 1.2
"""Between reads."""
_MOVING_SHARE = 0.15
_COST = 12


@dataclass
class _Reading:
    pose: BodyPose | None = None
    is_posed: bool = False
    tried_at: float = -math.inf


class Poses:
    """Keeps each person's latest joints, and reads them again when that is due."""

    def __init__(self) -> None:
        self._readings: dict[Person, _Reading] = {}

    @staticmethod
    def read(sight: Sight, view: View, rect: Rect, previous: BodyPose | None = None) -> BodyPose | None:
        sight.budget.spend(_COST)
        return PoseReader(sight.backend).read(view, rect, previous)

    def outlines(self, view: View) -> Iterator[Floats]:
        """For each person whose joints have just been read, the probability that a pixel is theirs."""
        for person, reading in self._readings.items():
            if (
                reading.pose
                and person.joints
                and view.stamp - person.posed_at < _MOVING_SEC - STAMP_TOLERANCE_SEC
            ):
                yield reading.pose.mask(view.bounds)

    def update(self, sight: Sight, view: View, persons: Sequence[Person], stirring: Mask) -> None:
        self._readings = {person: self._readings.get(person, _Reading()) for person in persons}
        for person, reading in self._readings.items():
            motion = masks.cover(person.rect, stirring)
            is_lost = view.stamp - person.posed_at > _LOST_SEC and not reading.is_posed
            period_sec = _MOVING_SEC if motion > _MOVING_SHARE or person.raised_hands else _FIDGETING_SEC
            if is_lost:
                period_sec = _LOST_SEC * (1 if person.has_body else 2.5)
            elif view.stamp < person.sinks_until or not sight.budget.is_limited:
                period_sec = _SINKING_SEC
            is_due = view.stamp - reading.tried_at >= period_sec - STAMP_TOLERANCE_SEC
            if not is_due or (is_lost and (person.seen_at < view.stamp or person.is_a_limb)):
                continue
            if not motion and person.has_body and reading.tried_at > person.since + _LOST_SEC:
                continue
            reading.tried_at = view.stamp
            pose = self.read(sight, view, person.rect, reading.pose)
            # An arm sometimes passes for a body, but seldom twice.
            is_believed = person.has_body or reading.is_posed
            reading.pose, reading.is_posed = pose or reading.pose, pose is not None
            if pose and is_believed:
                person.take_pose(tuple((x, y, sure) for x, y, sure in pose.joints.tolist()), view.stamp)
            elif is_lost:
                person.joints = ()
