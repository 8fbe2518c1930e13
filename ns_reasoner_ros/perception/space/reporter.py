"""The step after the action parser: it adds a Scene's positions and zones to the Update."""

import math
from dataclasses import replace

from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.perception.space.zone_facts import ZoneFacts
from ns_reasoner_ros.world.facts import Pose, Position, Sighting, Update, Viewpoint

_CAMERA_MOVED_M = 0.05
_CAMERA_TURNED_RAD = math.radians(2)


class SpaceReporter:
    """Adds positions and facts about zones to one camera's updates."""

    def __init__(self) -> None:
        self._start(None)

    def _start(self, run: str | None) -> None:
        self._run = run
        self._zone_facts = ZoneFacts(run or "")
        self._frame_id: str | None = None
        self._positions: dict[str, Position | None] = {}
        self._pose: Pose | None = None

    def update(self, scene: Scene, update: Update) -> Update:
        """`update` is what the action parser made of `scene`."""
        if update.run != self._run:
            self._start(update.run)
        if scene.frame_id != self._frame_id:
            self._frame_id, self._positions, self._pose = scene.frame_id, {}, None
        update = replace(update, frame_id=scene.frame_id)
        if not scene.covered:
            sightings, viewpoint = self._sightings(scene, update), self._viewpoint(scene, update)
            update = replace(update, sightings=sightings, viewpoint=viewpoint)
        return self._zone_facts.update(scene, update)

    def _sightings(self, scene: Scene, update: Update) -> tuple[Sighting, ...]:
        """A box that has moved is news, and so is a position: a thing may come straight at the camera."""
        tracks = [(person.entity, person.box) for person in scene.persons if person.present]
        tracks += [
            (thing.entity, thing.box) for thing in scene.things if thing.condition is not Condition.GONE
        ]
        before, self._positions = self._positions, {entity.id: entity.position for entity, _ in tracks}
        news = {sighting.entity: sighting for sighting in update.sightings}
        for entity, box in tracks:
            if entity.id in news or entity.position != before.get(entity.id):
                news[entity.id] = Sighting(entity.id, scene.stamp, scene.camera, box, entity.position)
        return tuple(news.values())

    def _viewpoint(self, scene: Scene, update: Update) -> Viewpoint | None:
        if scene.pose and (update.viewpoint or self._pose is None or _differ(scene.pose, self._pose)):
            self._pose = scene.pose
            return Viewpoint(scene.camera, scene.stamp, scene.offset, scene.pose)
        return replace(update.viewpoint, pose=self._pose) if update.viewpoint else None


def _differ(first: Pose, second: Pose) -> bool:
    alike = abs(sum(a * b for a, b in zip(first[3:], second[3:], strict=True)))
    return math.dist(first[:3], second[:3]) > _CAMERA_MOVED_M or alike < math.cos(_CAMERA_TURNED_RAD / 2)
