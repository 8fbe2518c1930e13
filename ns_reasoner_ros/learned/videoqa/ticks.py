"""Resamples scenes, which come at any rate, to the steady one that the networks were trained at."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.videoqa.changes import Heard, Pair, RecentChanges
from ns_reasoner_ros.learned.videoqa.joints import JOINT_COLUMNS, Joints
from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Scene, ThingTrack
from ns_reasoner_ros.world.facts import Appearance, Box

Floats = NDArray[np.float32]

TICK_SEC = 0.25
# The networks' inputs are in this order, and users' models rely on it.
CUES = ("upright", "bending", "sitting", "lying", "eating", "drinking", "hand at mouth", "nothing at mouth")
TRAITS = ("fixed", "surface", "container", "seat", "opens", "drink", "food")
CONDITIONS = (Condition.AT_REST, Condition.HIDDEN, Condition.LOOSE, Condition.GONE, Condition.OUT_OF_VIEW)
BODY_COLUMN = 12
HIDDEN_COLUMN = BODY_COLUMN + 5 + len(CUES)
PERSON_COLUMNS = HIDDEN_COLUMN + 1 + JOINT_COLUMNS
THING_COLUMNS = 4 + 5 + len(CONDITIONS) + len(TRAITS)
LOOSE_COLUMN = 4 + 5 + CONDITIONS.index(Condition.LOOSE)

_STALE_SEC = 4.0
"""Cues and looks are measured about once a second, and stand until they are this old."""
_GONE_SEC = 8.0
_CLOSING_SEC = 1.0
"""A recording's last scene comes twice. What it then concludes needs a few ticks to be believed."""
_NO_HAND = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Tick:
    """Boxes are in image heights, with the camera's own turning undone. A row starts with its boxes."""

    stamp: float
    persons: dict[str, Floats] = field(default_factory=dict)
    """Body, higher hand, lower hand; then how they stand in the picture, their cues and their joints."""
    things: dict[str, Floats] = field(default_factory=dict)
    handlers: dict[str, str] = field(default_factory=dict)
    looks: dict[str, Appearance] = field(default_factory=dict)
    changes: dict[Pair, Heard] = field(default_factory=dict)


class Resampler:
    """For one unbroken stretch of watching."""

    def __init__(self) -> None:
        self._previous: Scene | None = None
        self._origin = 0.0
        self._count = 0
        self._cues: dict[tuple[str, str], tuple[float, float]] = {}
        self._looks: dict[str, Appearance] = {}
        self._joints, self._changes = Joints(), RecentChanges()

    def update(self, scene: Scene) -> list[Tick]:
        """The ticks up to this scene's stamp, each made from the scene nearest to it."""
        if self._previous is None:
            self._origin = scene.stamp
        previous, self._previous = self._previous or scene, scene
        self._remember(scene)
        is_closing = previous is not scene and previous.stamp == scene.stamp and bool(scene.changes)
        ticks, until = [], scene.stamp + _CLOSING_SEC * is_closing
        while (stamp := self._origin + self._count * TICK_SEC) <= until + 1e-4:
            ticks.append(self._tick(stamp, min(scene, previous, key=lambda each: abs(each.stamp - stamp))))
            self._count += 1
        return ticks

    def _remember(self, scene: Scene) -> None:
        oldest = scene.stamp - _STALE_SEC
        self._cues = {key: heard for key, heard in self._cues.items() if heard[0] >= oldest}
        for person in scene.persons:
            self._cues |= {
                (person.entity.id, cue): (scene.stamp, value) for cue, value in person.cues.items()
            }
        self._looks = {name: look for name, look in self._looks.items() if look.time >= oldest}
        self._looks |= {look.entity: look for look in person_looks(scene)}
        self._joints.update(scene)
        self._changes.update(scene)

    def _tick(self, stamp: float, scene: Scene) -> Tick:
        things = [
            thing
            for thing in scene.things
            if thing.condition is not Condition.GONE or stamp - thing.since < _GONE_SEC
        ]
        return Tick(
            stamp,
            {each.entity.id: self._person_row(each, scene) for each in scene.persons if each.present},
            {each.entity.id: _thing_row(each, scene) for each in things},
            {each.entity.id: each.handler for each in things if each.handler},
            self._looks,
            self._changes.at(stamp, [each.entity.id for each in scene.persons]),
        )

    def _person_row(self, person: PersonTrack, scene: Scene) -> Floats:
        hands = [_steadied(hand, scene) for hand in sorted(person.hands, key=lambda box: box[1])]
        higher, lower = [*hands, _NO_HAND, _NO_HAND][:2]
        heard = [self._cues.get((person.entity.id, cue), (-math.inf, 0.0)) for cue in CUES]
        freshness = math.exp(min(max(stamp for stamp, _ in heard) - scene.stamp, 0.0))
        left, _, right, bottom = person.box
        standing = (person.has_body, person.entity.confidence, bottom > 0.97, left < 0.02 or right > 0.98)
        row = (*_steadied(person.box, scene), *higher, *lower, *standing, freshness)
        joints = self._joints.row(person.entity.id, scene.stamp)
        return np.array((*row, *(value for _, value in heard), person.is_hidden, *joints), np.float32)


def person_looks(scene: Scene) -> list[Appearance]:
    """The other appearances are views of things."""
    persons = {each.entity.id for each in scene.persons}
    return [look for look in scene.appearances if look.entity in persons]


def _thing_row(thing: ThingTrack, scene: Scene) -> Floats:
    age_sec = max(scene.stamp - thing.since, 0.0)
    history = (min(age_sec / _GONE_SEC, 1.0), math.exp(-age_sec / 2), thing.witnessed)
    conditions = (thing.condition is each for each in CONDITIONS)
    traits = (each in thing.traits for each in TRAITS)
    row = (*_steadied(thing.box, scene), 1.0, thing.entity.confidence, *history, *conditions, *traits)
    return np.array(row, np.float32)


def _steadied(box: Box, scene: Scene) -> Box:
    (left, top, right, bottom), (x, y), aspect = box, scene.offset, scene.width / scene.height
    return (left + x) * aspect, top + y, (right + x) * aspect, bottom + y
