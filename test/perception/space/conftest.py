"""A camera whose scenes and depth are written out by hand, with everything after the scene parser real."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene import Change, Condition, PersonTrack, Relation, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.perception.space.reporter import SpaceReporter
from ns_reasoner_ros.perception.space.settings import SpaceSettings
from ns_reasoner_ros.perception.space.surveyor import Surveyor
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.sources.geometry import Geometry, Lens
from ns_reasoner_ros.world.facts import Entity

LENS = Lens("eye", (1.0, 1.0), (0.5, 0.5))
LABELS = frozenset({"cup", "box", "bottle", "table", "bin", "person"})


class Stage:
    def __init__(self, zones="", camera="head", reasoner=None):
        self.reasoner = reasoner or Reasoner()
        self.stamp = 0.0
        self.updates = []
        self.has_depth = True
        self._camera = camera
        self._frame_id = self._pose = None
        self._tracks, self._changes = {}, []
        self._noise = np.random.default_rng(0)
        self._surveyor = Surveyor(SpaceSettings(zones=str(zones)), (camera,))
        self._actions, self._reporter = ActionParser(ActionSettings()), SpaceReporter()

    def stand(self, at, *, yaw=0, pitch=0, frame_id="map"):
        """Put the camera in a fixed frame. A positive pitch looks down."""
        body = np.eye(4)
        body[:3, :3], body[:3, 3] = Rotation.from_euler("ZY", (yaw, pitch), degrees=True).as_matrix(), at
        self._frame_id, self._pose = frame_id, body @ LENS.to_viewer

    def show(self, label, across, down, metres, condition=Condition.AT_REST, half=0.05, **more):
        """Its centre in the picture, and its depth."""
        box = (across - half, down - half, across + half, down + half)
        entity = Entity(f"{self._camera}-{label}", label)
        if label == "person":
            track = PersonTrack(entity, box, True, self.stamp, True)
        else:
            track = ThingTrack(entity, box, condition, self.stamp, **more)
        self._tracks[label] = track, metres

    def handle(self, label, across, down, metres, condition):
        handler, (was, _) = f"{self._camera}-person", self._tracks.get(label, (None, None))
        self.show(label, across, down, metres, condition, witnessed=1.0, handler=handler)
        if was and was.condition is not condition:
            verb = "take" if condition is Condition.LOOSE else "put down"
            self._changes.append(Change(verb, was.entity.id, self.stamp - 0.1, self.stamp, 0.97, handler))

    def watch(self, seconds=1.0):
        for _ in range(round(seconds * 10)):
            tracks = [track for track, _ in self._tracks.values()]
            things = tuple(track for track in tracks if isinstance(track, ThingTrack))
            held = [thing for thing in things if thing.condition is Condition.LOOSE and thing.handler]
            scene = replace(
                Scene(self._camera, self._camera, self.stamp, 640, 480, LABELS, things=things),
                persons=tuple(track for track in tracks if isinstance(track, PersonTrack)),
                relations=tuple(Relation(thing.handler, "holding", thing.entity.id, 0.9) for thing in held),
                changes=tuple(self._changes),
            )
            self._changes = []
            geometry = Geometry(LENS, self._depth(), self._frame_id, self._pose) if self.has_depth else None
            scene = self._surveyor.update(scene, geometry)
            self.updates.append(self._reporter.update(scene, self._actions.update(scene)))
            self.reasoner.world.apply(self.updates[-1])
            self.stamp = round(self.stamp + 0.1, 1)

    def _depth(self):
        depth = np.full((100, 100), 6.0)
        for track, metres in self._tracks.values():
            left, top, right, bottom = np.clip(np.rint(np.array(track.box) * 100), 0, 100).astype(int)
            depth[top:bottom, left:right] = metres
        flicker = self._noise.uniform(-0.005, 0.005) + self._noise.normal(0, 0.005, depth.shape)
        return (depth * (1 + flicker)).astype(np.float32)

    def ask(self, question):
        return self.reasoner.ask(question, timeout_sec=60)

    def says(self, question):
        answer = self.ask(question)
        return answer.answer or answer.status.value


@pytest.fixture
def new_stage():
    return Stage
