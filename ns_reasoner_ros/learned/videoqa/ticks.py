"""Resamples scenes, which come at any rate, to steady ticks: a row of numbers for each person and thing."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.perception.scene import Change, Condition, PersonTrack, Scene, ThingTrack
from ns_reasoner_ros.perception.skeleton import ANKLES, HIPS, KNEES, NOSE, SHOULDERS, WRISTS, Skeleton
from ns_reasoner_ros.world.facts import Appearance, Box

TICK_SEC = 0.25
# The networks' inputs are in the order of these lists, and users' models rely on it.
CHANGE_VERBS = ("take", "put down", "move", "open", "close")
CUES = ("upright", "bending", "sitting", "lying", "eating", "drinking", "hand at mouth", "nothing at mouth")
TRAITS = ("fixed", "surface", "container", "seat", "opens", "drink", "food")
CONDITIONS = (Condition.AT_REST, Condition.HIDDEN, Condition.LOOSE, Condition.GONE, Condition.OUT_OF_VIEW)

CHANGE_COLUMNS, JOINT_COLUMNS = len(CHANGE_VERBS) + 5, 15
BODY_COLUMN = 12
HIDDEN_COLUMN = BODY_COLUMN + 5 + len(CUES)
PERSON_COLUMNS = HIDDEN_COLUMN + 1 + JOINT_COLUMNS
THING_COLUMNS = 4 + 5 + len(CONDITIONS) + len(TRAITS)
LOOSE_COLUMN = 4 + 5 + CONDITIONS.index(Condition.LOOSE)

_Pair = tuple[str, str | None]
"""A person, and a thing or else None for all that they changed."""

_KEPT_SEC = 8.0
_FADING_SEC = 3.0
_SAME_SHAPE = 0.25
"""The share of its height by which a box's top may move before older joints say nothing of it."""
_SPEED_SEC = 0.7
"""Readings further apart than this give no speed, and a speed stands for as long."""
_STALE_SEC = 4.0
"""Cues and looks are measured about once a second, and stand until they are this old."""
_GONE_SEC = 8.0
_CLOSING_SEC = 1.0
"""A recording's last scene comes twice. What it then concludes needs a few ticks to be believed."""
_NO_HAND = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class _ReportedChange:
    change: Change
    stamp: float
    """When it was reported, which may be seconds after its end."""
    row: NDArray[np.float32]


class _RecentChanges:
    def __init__(self) -> None:
        self._reports: list[tuple[Change, float]] = []

    def update(self, scene: Scene) -> None:
        self._reports += [(change, scene.stamp) for change in scene.changes if change.verb in CHANGE_VERBS]
        self._reports = [
            (change, stamp)
            for change, stamp in self._reports
            if scene.stamp - stamp < _KEPT_SEC and change.thing not in scene.retracted
        ]

    def at(self, stamp: float, persons: list[str]) -> dict[_Pair, _ReportedChange]:
        """The latest of each pair. A change that nobody was seen to make may be anyone's."""
        latest: dict[_Pair, _ReportedChange] = {}
        for change, reported_at in self._reports:
            strength = change.certainty * math.exp(min(reported_at - stamp, 0.0) / _FADING_SEC)
            ago = ((stamp - time) / _FADING_SEC for time in (change.start, change.end))
            details = (*ago, bool(change.handler), change.preposition == "in")
            for person in [change.handler] if change.handler else persons:
                for name in dict.fromkeys((None, change.thing, change.place or None)):
                    earlier = latest.get((person, name))
                    row = np.array([*[0.0] * len(CHANGE_VERBS), *details, name == change.place], np.float32)
                    if earlier:  # A take and a put-down are often reported together.
                        row[: len(CHANGE_VERBS)] = earlier.row[: len(CHANGE_VERBS)]
                    # What was done to a thing was not done to its place.
                    row[CHANGE_VERBS.index(change.verb)] = -strength if name == change.place else strength
                    latest[person, name] = _ReportedChange(change, reported_at, row)
        return latest


@dataclass(frozen=True)
class _Reading:
    stamp: float
    top: float
    body: Skeleton
    sinking: tuple[float, float]
    """Of the shoulders and the hips, in trunks a second."""


class Joints:
    """Each person's latest joints. A still body is seldom read, so they stand until its box changes."""

    def __init__(self) -> None:
        self._readings: dict[str, _Reading] = {}

    def update(self, scene: Scene) -> None:
        in_sight = (person for person in scene.persons if person.present and not person.is_hidden)
        latest = {person.entity.id: self._latest(person, scene) for person in in_sight}
        self._readings = {name: reading for name, reading in latest.items() if reading}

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
            if earlier is None:
                return None
            is_fresh = scene.stamp - earlier.stamp < _SPEED_SEC
            return earlier if is_fresh or abs(top - earlier.top) <= _SAME_SHAPE * height else None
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
    wrists = [body.drop(SHOULDERS, [wrist]) for wrist in WRISTS if body.shows([wrist])] or [0.0]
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


@dataclass(frozen=True)
class Tick:
    """One moment's rows. Each starts with its boxes, in image heights, with the camera's turning undone."""

    stamp: float
    persons: dict[str, Array] = field(default_factory=dict)
    """Body, higher hand, lower hand; then how they stand in the picture, their cues and their joints."""
    things: dict[str, Array] = field(default_factory=dict)
    handlers: dict[str, str] = field(default_factory=dict)
    looks: dict[str, Appearance] = field(default_factory=dict)
    changes: dict[_Pair, _ReportedChange] = field(default_factory=dict)


class Resampler:
    """Turns the scenes of one unbroken stretch of watching into ticks."""

    def __init__(self) -> None:
        self._previous: Scene | None = None
        self._origin = 0.0
        self._count = 0
        self._cues: dict[tuple[str, str], tuple[float, float]] = {}
        self._looks: dict[str, Appearance] = {}
        self._joints, self._changes = Joints(), _RecentChanges()

    def update(self, scene: Scene) -> list[Tick]:
        """The ticks up to this scene's stamp, each made from the scene nearest to it."""
        if self._previous is None:
            self._origin = scene.stamp
        previous, self._previous = self._previous or scene, scene
        self._remember(scene)
        is_closing = previous is not scene and previous.stamp == scene.stamp and bool(scene.changes)
        ticks, until = [], scene.stamp + _CLOSING_SEC * is_closing
        while (stamp := self._origin + self._count * TICK_SEC) <= until + 1e-4:
            ticks.append(self._tick(stamp, min(scene, previous, key=lambda near: abs(near.stamp - stamp))))
            self._count += 1
        return ticks

    def _remember(self, scene: Scene) -> None:
        oldest = scene.stamp - _STALE_SEC
        self._cues = {key: measured for key, measured in self._cues.items() if measured[0] >= oldest}
        for person in scene.persons:
            for cue, value in person.cues.items():
                self._cues[person.entity.id, cue] = scene.stamp, value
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
            {person.entity.id: self._person_row(person, scene) for person in scene.persons if person.present},
            {thing.entity.id: _thing_row(thing, scene) for thing in things},
            {thing.entity.id: thing.handler for thing in things if thing.handler},
            self._looks,
            self._changes.at(stamp, [person.entity.id for person in scene.persons]),
        )

    def _person_row(self, person: PersonTrack, scene: Scene) -> Array:
        hands = [_steadied(hand, scene) for hand in sorted(person.hands, key=lambda box: box[1])]
        higher, lower = [*hands, _NO_HAND, _NO_HAND][:2]
        measured = [self._cues.get((person.entity.id, cue), (-math.inf, 0.0)) for cue in CUES]
        freshness = math.exp(min(max(stamp for stamp, _ in measured) - scene.stamp, 0.0))
        left, _, right, bottom = person.box
        standing = (person.has_body, person.entity.confidence, bottom > 0.97, left < 0.02 or right > 0.98)
        row = (*_steadied(person.box, scene), *higher, *lower, *standing, freshness)
        joints = self._joints.row(person.entity.id, scene.stamp)
        return np.array((*row, *(value for _, value in measured), person.is_hidden, *joints), np.float32)


def person_looks(scene: Scene) -> list[Appearance]:
    """The appearances of a scene's persons. The others are views of things."""
    persons = {person.entity.id for person in scene.persons}
    return [look for look in scene.appearances if look.entity in persons]


def _thing_row(thing: ThingTrack, scene: Scene) -> Array:
    age_sec = max(scene.stamp - thing.since, 0.0)
    history = (min(age_sec / _GONE_SEC, 1.0), math.exp(-age_sec / 2), thing.witnessed)
    conditions = (thing.condition is condition for condition in CONDITIONS)
    traits = (trait in thing.traits for trait in TRAITS)
    row = (*_steadied(thing.box, scene), 1.0, thing.entity.confidence, *history, *conditions, *traits)
    return np.array(row, np.float32)


def _steadied(box: Box, scene: Scene) -> Box:
    (left, top, right, bottom), (x, y), aspect = box, scene.offset, scene.width / scene.height
    return (left + x) * aspect, top + y, (right + x) * aspect, bottom + y
