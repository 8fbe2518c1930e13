"""Gives the tracks of a Scene their positions in metres."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from scipy.spatial.transform import Rotation

from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Scene, ThingTrack
from ns_reasoner_ros.perception.space.surface import surface_point
from ns_reasoner_ros.sources.geometry import Floats, Geometry, moved
from ns_reasoner_ros.world.facts import Box, Pose, Position

_STEADYING_FRAMES = 7
_NOISY_BEYOND_M = 2.0
_STALE_SEC = 0.5
_BOX_MOVED = 0.03

_Track = TypeVar("_Track", PersonTrack, ThingTrack)


def camera_pose(geometry: Geometry) -> Floats | None:
    """The transform from the optical frame to the frame of positions."""
    return geometry.pose if geometry.frame_id else geometry.lens.to_viewer


@dataclass
class _Whereabouts:
    """What is known of where one entity is."""

    position: Position | None = None
    measured_at: float = -math.inf
    box: Box | None = None
    recent: deque[Floats] = field(default_factory=lambda: deque(maxlen=_STEADYING_FRAMES))


class Locator:
    """Measures where each track is, from depth and the camera's pose."""

    def __init__(self, min_move_m: float) -> None:
        self._min_move_m = min_move_m
        self._basis: tuple[str, str | None] | None = None
        self._whereabouts: dict[str, _Whereabouts] = {}

    def update(self, scene: Scene, geometry: Geometry | None) -> Scene:
        if geometry is None:
            return scene
        if self._basis != (scene.run, geometry.frame_id):
            self._basis, self._whereabouts = (scene.run, geometry.frame_id), {}
        if not scene.covered:
            ids = [person.entity.id for person in scene.persons] + [thing.entity.id for thing in scene.things]
            self._whereabouts = {name: self._whereabouts.get(name) or _Whereabouts() for name in ids}
        return replace(
            scene,
            frame_id=geometry.frame_id,
            pose=None if geometry.pose is None else _as_pose(geometry.pose),
            persons=tuple(self._located(person, scene.stamp, geometry) for person in scene.persons),
            things=tuple(self._located(thing, scene.stamp, geometry) for thing in scene.things),
        )

    def _located(self, track: _Track, stamp: float, geometry: Geometry) -> _Track:
        whereabouts = self._whereabouts[track.entity.id]
        if isinstance(track, PersonTrack):
            condition = Condition.LOOSE if track.present else Condition.GONE
        else:
            condition = track.condition
        rests = condition is Condition.AT_REST
        if condition in (Condition.LOOSE, Condition.GONE):
            whereabouts.recent.clear()
        if (rests or condition is Condition.LOOSE) and self._measure(
            whereabouts, track.box, geometry, rests=rests
        ):
            whereabouts.measured_at, whereabouts.box = stamp, track.box
        elif condition is not Condition.GONE and stamp - whereabouts.measured_at > _STALE_SEC:
            # Without a fixed frame, a camera that turns takes the coordinates with it.
            may_have_moved = not whereabouts.recent or geometry.frame_id is None
            if may_have_moved and whereabouts.box and math.dist(whereabouts.box, track.box) > _BOX_MOVED:
                whereabouts = self._whereabouts[track.entity.id] = _Whereabouts()
        return replace(track, entity=replace(track.entity, position=whereabouts.position))

    def _measure(self, whereabouts: _Whereabouts, box: Box, geometry: Geometry, *, rests: bool) -> bool:
        pose = camera_pose(geometry)
        if geometry.depth is None or pose is None:
            return False
        seen = surface_point(geometry.depth, geometry.lens, box)
        if seen is None:
            return False
        point = moved(seen[None], pose)[0]
        if rests:
            whereabouts.recent.append(point)
            # The measurement nearest to all others: noise and a passing hand are outvoted.
            recent = np.array(whereabouts.recent)
            point = recent[np.linalg.norm(recent[:, None] - recent, axis=2).sum(axis=1).argmin()]
        tolerance = self._min_move_m * max(1.0, seen[2] / _NOISY_BEYOND_M)
        if whereabouts.position is None or math.dist(point, whereabouts.position) > tolerance:
            x, y, z = (round(float(metres), 3) + 0.0 for metres in point)
            whereabouts.position = x, y, z
        return True


def _as_pose(matrix: Floats) -> Pose:
    x, y, z = matrix[:3, 3].round(4).tolist()
    qx, qy, qz, qw = Rotation.from_matrix(matrix[:3, :3]).as_quat().round(5).tolist()
    return x, y, z, qx, qy, qz, qw
