"""Says what is in each zone of a Scene."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Scene, ThingTrack, ZoneState
from ns_reasoner_ros.perception.space.locator import camera_pose
from ns_reasoner_ros.perception.space.zones import Cuboid, Zone
from ns_reasoner_ros.sources.geometry import Floats, Geometry, moved
from ns_reasoner_ros.world.facts import ZONE, Box, Entity

_IN_BOX, _IN_POLYGON, _IN_LINE_WITH_BOX = 0.95, 0.9, 0.45
_THING_ANCHOR, _PERSON_ANCHOR = 0.75, 0.98
"""How far down its box lies the point that must be inside a polygon."""
_PROBES = np.array(list(itertools.product((-0.6, 0.0, 0.6), repeat=3)))
_DEPTH_PATIENCE_SEC = 1.0
_WARNING_PATIENCE_SEC = 2.0

logger = logging.getLogger(__name__)


class Occupancy:
    """Works out which tracks are in which zones."""

    def __init__(self, zones: Sequence[Zone]) -> None:
        self._zones = zones
        self._members: dict[str, dict[str, float]] = {}
        self._first_stamp: float | None = None
        self._depth_at = -np.inf
        self._warned: set[str] = set()

    def update(self, scene: Scene, geometry: Geometry | None) -> Scene:
        """The scene's tracks must have their positions already."""
        if scene.covered or not self._zones:
            return scene
        self._first_stamp = scene.stamp if self._first_stamp is None else self._first_stamp
        if geometry and geometry.depth is not None and camera_pose(geometry) is not None:
            self._depth_at = scene.stamp
        states = (
            self._of_box(zone, zone.box, scene, geometry) if zone.box else self._of_polygon(zone, scene)
            for zone in self._zones
        )
        pairs = zip(self._zones, states, strict=True)
        return replace(scene, zones=tuple(replace(state, relation=zone.relation) for zone, state in pairs))

    def _of_polygon(self, zone: Zone, scene: Scene) -> ZoneState:
        corners = np.array(zone.polygon, np.float32)

        def holds(box: Box, anchor: float) -> bool:
            left, top, right, bottom = np.clip(box, 0.0, 1.0).tolist()
            return (
                cv2.pointPolygonTest(corners, ((left + right) / 2, top + anchor * (bottom - top)), False) >= 0
            )

        before, members = self._members.get(zone.id, {}), {}
        for track in _candidates(zone, scene):
            if isinstance(track, PersonTrack):
                inside = track.has_body and holds(track.box, _PERSON_ANCHOR)
            elif track.condition is Condition.AT_REST:
                inside = holds(track.box, _THING_ANCHOR)
            else:
                # What is carried across a polygon may be far in front of the place that it outlines.
                inside = track.condition is not Condition.LOOSE and track.entity.id in before
            if inside:
                members[track.entity.id] = _IN_POLYGON
        self._members[zone.id] = members
        (left, top), (right, bottom) = np.min(zone.polygon or (), 0), np.max(zone.polygon or (), 0)
        return ZoneState(_entity(zone), True, members, (float(left), float(top), float(right), float(bottom)))

    def _of_box(self, zone: Zone, box: Cuboid, scene: Scene, geometry: Geometry | None) -> ZoneState:
        if geometry is None or geometry.frame_id != box.frame:
            self._explain(zone, box, scene, geometry)
            return ZoneState(_entity(zone), in_view=False)
        to_cube, pose = np.asarray(np.linalg.inv(box.pose), np.float64), camera_pose(geometry)
        members = {}
        for track in _candidates(zone, scene):
            if track.entity.position:
                if np.abs(moved(np.array([track.entity.position]), to_cube)).max() <= 1:
                    members[track.entity.id] = _IN_BOX
            elif pose is not None and _in_line(track.box, geometry, to_cube @ pose):
                members[track.entity.id] = _IN_LINE_WITH_BOX
        if pose is None:
            in_view = False
        else:
            has_depth = abs(scene.stamp - self._depth_at) <= _DEPTH_PATIENCE_SEC
            in_view = has_depth and _in_picture(geometry, np.linalg.inv(pose) @ box.pose)
        return ZoneState(replace(_entity(zone), position=box.center), in_view, members)

    def _explain(self, zone: Zone, box: Cuboid, scene: Scene, geometry: Geometry | None) -> None:
        if zone.id in self._warned or scene.stamp - (self._first_stamp or 0.0) < _WARNING_PATIENCE_SEC:
            return
        self._warned.add(zone.id)
        if geometry is None:
            why = "a box needs depth and CameraInfo. Supply them, or outline it with a polygon"
        else:
            own, used = (
                f"'{frame}'" if frame else "the camera's" for frame in (box.frame, geometry.frame_id)
            )
            why = f"its frame is {own} and that of positions {used}. Set its frame, or space.fixed_frame"
        logger.warning('The zone "%s" is not watched: %s.', zone.name, why)


def _entity(zone: Zone) -> Entity:
    return Entity(zone.id, zone.name, other_labels={ZONE: 1.0})


def _candidates(zone: Zone, scene: Scene) -> Iterator[PersonTrack | ThingTrack]:
    """Not the furniture that a zone lies on, nor the bin that "left bin" outlines."""
    yield from (person for person in scene.persons if person.present)
    for thing in scene.things:
        is_beneath = "fixed" in thing.traits and (zone.relation == "on" or _lies_on(zone, thing.box))
        is_the_place = is_beneath or f" {zone.name}".endswith(f" {thing.entity.label}")
        if thing.condition is not Condition.GONE and not is_the_place:
            yield thing


def _lies_on(zone: Zone, box: Box) -> bool:
    if not zone.polygon:
        return False
    bounds = Rect(*np.min(zone.polygon, 0), *np.max(zone.polygon, 0))
    return bounds.share_in(Rect(*box)) > 0.5


def _in_picture(geometry: Geometry, cube_to_optical: Floats) -> bool:
    """Whether most of a box is."""
    points = moved(_PROBES, cube_to_optical)
    (left, top, _), (right, bottom, _) = np.sort(geometry.lens.rays([(0, 0), (1, 1)]), axis=0)
    x, y, z = points.T
    return bool(np.mean((left * z < x) & (x < right * z) & (top * z < y) & (y < bottom * z)) > 0.5)


def _in_line(box: Box, geometry: Geometry, optical_to_cube: Floats) -> bool:
    """Whether the line of sight to something passes through a box."""
    ray = geometry.lens.rays([((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)])
    eye = optical_to_cube[:3, 3]
    direction = moved(ray, optical_to_cube)[0] - eye
    crossings = (np.array([[-1.0], [1.0]]) - eye) / np.where(direction == 0, 1e-12, direction)
    return bool(max(crossings.min(axis=0).max(), 0.0) <= crossings.max(axis=0).min())
