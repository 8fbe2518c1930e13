"""A person's latest joints as a few measures that do not depend on their size, place or facing."""

import math
from dataclasses import dataclass

import numpy as np

from ns_reasoner_ros.perception.scene import PersonTrack, Scene
from ns_reasoner_ros.perception.skeleton import ANKLES, HIPS, KNEES, NOSE, SHOULDERS, WRISTS, Skeleton

JOINT_COLUMNS = 15

_SAME_SHAPE = 0.25
"""The share of its height by which a box's top may move before older joints say nothing of it."""
_SPEED_SEC = 0.7
"""Readings further apart than this give no speed, and a speed stands for as long."""


@dataclass(frozen=True)
class _Reading:
    stamp: float
    top: float
    body: Skeleton
    sinking: tuple[float, float]
    """Of the shoulders and the hips, in trunks a second."""


class Joints:
    """A still body is seldom read, so its joints stand until its box changes."""

    def __init__(self) -> None:
        self._readings: dict[str, _Reading] = {}

    def update(self, scene: Scene) -> None:
        in_sight = (each for each in scene.persons if each.present and not each.is_hidden)
        self._readings = {each.entity.id: it for each in in_sight if (it := self._latest(each, scene))}

    def row(self, person: str, stamp: float) -> tuple[float, ...]:
        reading = self._readings.get(person)
        if reading is None:
            return (0.0,) * JOINT_COLUMNS
        age_sec = max(stamp - reading.stamp, 0.0)
        speeds = (speed * (age_sec < _SPEED_SEC) for speed in reading.sinking)
        return 1.0, math.exp(-age_sec), *speeds, *_measures(reading.body)

    def _latest(self, person: PersonTrack, scene: Scene) -> _Reading | None:
        earlier, (across, down) = self._readings.get(person.entity.id), scene.offset
        top, height = person.box[1] + down, person.box[3] - person.box[1]
        if not person.joints:
            is_fresh = earlier and scene.stamp - earlier.stamp < _SPEED_SEC
            return (
                earlier if earlier and (is_fresh or abs(top - earlier.top) <= _SAME_SHAPE * height) else None
            )
        joints = [(x + across, y + down, in_sight) for x, y, in_sight in person.joints]
        body, sinking = Skeleton(joints, scene.width / scene.height), (0.0, 0.0)
        if earlier and earlier.stamp == scene.stamp:
            return earlier
        if earlier and scene.stamp - earlier.stamp < _SPEED_SEC:
            before, scale = earlier.body, (scene.stamp - earlier.stamp) * earlier.body.trunk
            sinking = (
                (body.shoulders[1] - before.shoulders[1]) / scale,
                (body.hips[1] - before.hips[1]) / scale,
            )
        return _Reading(scene.stamp, top, body, sinking)


def _measures(body: Skeleton) -> tuple[float, ...]:
    """In trunks. Those of joints that are out of sight are 0."""

    def across(first: list[int], second: list[int]) -> float:
        return float(abs(body.middle(first)[0] - body.middle(second)[0])) / body.trunk

    knees, ankles = body.shows(KNEES), body.shows(ANKLES)
    wrists = [body.drop(SHOULDERS, [each]) for each in WRISTS if body.shows([each])] or [0.0]
    return (
        body.drop(SHOULDERS, HIPS),
        across(SHOULDERS, HIPS),
        body.drop([NOSE], SHOULDERS),
        float(knees),
        knees * body.drop(HIPS, KNEES),
        float(ankles),
        ankles * body.drop(HIPS, ANKLES),
        ankles * across(ANKLES[:1], ANKLES[1:]),
        min(wrists),
        max(wrists),
        2 * float(np.exp(-2 * body.hand_to_mouth)),
    )
