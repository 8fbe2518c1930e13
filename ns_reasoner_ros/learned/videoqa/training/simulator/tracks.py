"""Actors and things as a fallible scene parser reports them."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.videoqa.ticks import CUES
from ns_reasoner_ros.learned.videoqa.training.simulator.actors import Actor, Thing, TrueChange
from ns_reasoner_ros.perception import skeleton
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Change, Condition, Joint, PersonTrack, ThingTrack
from ns_reasoner_ros.world.facts import PERSON, Box, Entity

_POSTURES = CUES[:4]
_MISSED_SEC = 0.7
_JOINTS_PERIOD_SEC = 0.2
_WHOLE_BODY = 0.65
# The nose, shoulders, hips, knees and ankles: forwards in the box's widths, and up in its heights.
_FIGURES = {
    "upright": ((0.15, 0.93), (0.0, 0.81), (0.0, 0.52), (0.03, 0.28), (0.0, 0.05)),
    "bending": ((0.45, 0.85), (0.25, 0.88), (-0.3, 0.7), (-0.15, 0.38), (-0.22, 0.06)),
    "sitting": ((-0.1, 0.9), (-0.22, 0.76), (-0.27, 0.37), (0.25, 0.34), (0.25, 0.06)),
    "lying": ((-0.45, 0.75), (-0.32, 0.62), (0.0, 0.56), (0.24, 0.62), (0.46, 0.52)),
}
_BLENDED_SEC = np.linspace(-0.5, 0.5, 5)
_STRIDES_A_SEC = 0.9
_SETTLE_SEC = 0.3
_SHOWS_LATE = 0.25
"""The share of places that a shadow or a sleeve keeps stirring for some seconds."""
_UNSEEN_SEC = 20.0
_SEEN_IN_HAND = 0.8
_FALSE_CHANGES_A_GLANCE = 0.004
"""While someone covers its place."""


@dataclass(frozen=True)
class Noise:
    """How fallible one episode's scene parser is."""

    random: Random
    frame_period_sec: float
    glance_period_sec: float
    box_error: float
    """In a box's own sizes."""
    joint_recall: float
    change_recall: float
    posture_error: float
    shake: float

    @classmethod
    def drawn(cls, random: Random) -> "Noise":
        return cls(
            random,
            frame_period_sec=random.choice((0.1, 0.1, 0.2)),
            glance_period_sec=random.choice((0.2, 0.4, 0.4, 0.8)),
            box_error=random.uniform(0.01, 0.06),
            joint_recall=random.uniform(0.4, 1.0),
            change_recall=random.uniform(0.6, 1.0),
            posture_error=random.uniform(0.02, 0.25),
            shake=random.choice((0.0, 0.0, 0.004, 0.012)),
        )

    def happens(self, probability: float) -> bool:
        return self.random.random() < probability

    def displaced(self, rect: Rect, scale: float = 1.0) -> Rect:
        """A box with perception's error on each of its sides."""
        return Rect(*(side + self.random.gauss(0, scale * self.box_error * rect.size) for side in rect))


def _box(rect: Rect, frame: Rect, offset: tuple[float, float]) -> Box:
    x, y = offset
    return rect.left / frame.right - x, rect.top - y, rect.right / frame.right - x, rect.bottom - y


class NoisyPerson:
    """An actor as reported: boxed loosely at each glance, with joints if the body shows."""

    def __init__(self, actor: Actor, noise: Noise, frame: Rect) -> None:
        self.actor, self._noise, self._frame = actor, noise, frame
        self.rect = Rect(0, 0, 0, 0)
        self.hands: list[Rect] = []
        self.present = self.has_body = self.is_hidden = self.is_posed = False
        self.since = self.confidence = 0.0
        self.cues: dict[str, float] = {}
        self.joints: list[Joint] = []
        """In image heights. Like the cues, they are of this frame only."""
        self._facing = noise.random.uniform(0.2, 1.0) * noise.random.choice((-1, 1))
        self._seen_at = self._described_at = self._posed_at = -math.inf
        self._lost_until = 0.0

    def update(self, now: float, *, glancing: bool) -> None:
        self.cues, self.joints = {}, []
        if glancing:
            self._glance(now)
        if not (self.present and self.has_body) or self.is_hidden:
            return
        if now - self._posed_at >= _JOINTS_PERIOD_SEC - 1e-3:
            self._read_joints(now)
        if now - self._described_at > self._noise.random.uniform(0.9, 1.4):
            self._describe(now)

    def track(self, offset: tuple[float, float]) -> PersonTrack:
        entity, frame = Entity(self.actor.id, PERSON, confidence=self.confidence), self._frame
        box, hands = _box(self.rect, frame, offset), tuple(_box(hand, frame, offset) for hand in self.hands)
        joints = tuple((x / frame.right - offset[0], y - offset[1], seen) for x, y, seen in self.joints)
        return PersonTrack(
            entity, box, self.present, self.since, self.has_body, hands, self.cues, joints, self.is_hidden
        )

    def _glance(self, now: float) -> None:
        noise, actor, body = self._noise, self.actor, self.actor.body(now)
        in_view = body.share_in(self._frame) > 0.2
        if self.has_body and noise.happens(0.02 if actor.posture_at(now) == "lying" else 0.002):
            self._lost_until = now + noise.random.uniform(1.0, 3.0)
        if not in_view or now < self._lost_until or noise.happens(0.04):
            self.hands, self.is_posed = [], False
            if self.present and now - self._seen_at >= _MISSED_SEC:
                self.present = self.is_hidden = in_view and self.has_body
                self.since = self.since if self.present else self._seen_at
            return
        if not self.present:
            self.present, self.since, self.has_body = True, now, False
        self.is_hidden, self._seen_at = False, now
        self.rect = noise.displaced(body, 0.6).clipped(self._frame)
        self.confidence = min(1 - (1 - self.confidence) * noise.random.uniform(0.1, 0.6), 0.99)
        self.has_body = actor.has_body and (self.has_body or noise.happens(0.8))
        if not self.is_posed:  # Then a hand is found only as the tip of what reaches in from an edge.
            tip = Rect.around(*actor.hand(now).centre, *[0.16 * self._frame.size] * 2)
            is_found = body.share_in(self._frame) < 0.95 or not actor.has_body
            self.hands = [noise.displaced(tip, 4.0)] * (is_found and noise.happens(0.8))

    def _read_joints(self, now: float) -> None:
        noise, actor, frame = self._noise, self.actor, self._frame
        recall = noise.joint_recall * (0.6 if actor.posture_at(now) == "lying" else 1.0)
        self._posed_at = now
        self.is_posed = actor.body(now).share_in(frame) > _WHOLE_BODY and noise.happens(recall)
        if not self.is_posed:
            return
        error, gauss = 0.3 * noise.box_error * actor.stature, noise.random.gauss
        self.joints = [
            (gauss(x, error), gauss(y, error), 0.95 if 0 < x < frame.right and 0 < y < 1 else 0.1)
            for x, y in _joints_of(actor, now, self._facing).tolist()
        ]
        side = 0.14 * max(self.rect.width, self.rect.height)
        fingers = (self.joints[index] for index in skeleton.FOREFINGERS)
        self.hands = [Rect.around(x, y, side, side) for x, y, in_sight in fingers if in_sight > 0.5]

    def _describe(self, now: float) -> None:
        random, is_wrong = self._noise.random, self._noise.happens(self._noise.posture_error)
        seen = random.choices(_POSTURES, (4, 2, 4, 1))[0] if is_wrong else self.actor.posture_at(now)
        weights = {posture: random.lognormvariate(3.0 * (posture == seen), 1.2) for posture in _POSTURES}
        self.cues = {posture: weight / sum(weights.values()) for posture, weight in weights.items()}
        self._described_at = now


def _joints_of(actor: Actor, time: float, facing: float) -> NDArray[np.float64]:
    """(joints, 2), in image heights. `facing` is 1 to the right, -1 to the left and 0 to the camera."""
    pose, stature = actor.pose_at(time), actor.stature
    figure = np.mean([_FIGURES[actor.posture_at(max(time + shift, 0.0))] for shift in _BLENDED_SEC], axis=0)
    nose, shoulders, hips, knees, ankles = figure * (facing * pose.width, -pose.height) + (pose.x, pose.floor)
    sides = np.array([[-1.0, 0.0], [1.0, 0.0]]) * stature
    breadth = 1 - 0.7 * abs(facing)
    speed = abs(actor.pose_at(time + 0.2).x - pose.x) / 0.2 / stature
    stride = min(0.4 * speed, 0.15) * math.sin(2 * math.pi * _STRIDES_A_SEC * time)
    idle_hand = 0.1 * shoulders + 0.9 * hips + (0.0, 0.03 * stature)

    joints = np.tile(nose, (skeleton.JOINTS, 1))
    joints[skeleton.MOUTH] += (0.0, 0.025 * stature)
    joints[skeleton.SHOULDERS] = shoulders + 0.11 * breadth * sides
    joints[skeleton.HIPS] = hips + 0.06 * breadth * sides
    joints[skeleton.KNEES] = knees + (0.06 * breadth + stride / 2) * sides
    joints[skeleton.ANKLES] = ankles + (0.06 * breadth + stride) * sides
    joints[skeleton.WRISTS] = joints[skeleton.FOREFINGERS] = (pose.hand_x, pose.hand_y), idle_hand
    return joints


class NoisyThing:
    """A thing as reported: what was done to it is known once the person clears its place."""

    def __init__(self, truth: Thing, noise: Noise, frame: Rect) -> None:
        self.truth, self._noise, self._frame = truth, noise, frame
        random, home = noise.random, truth.at(0.0)[0]
        self.is_portable = "fixed" not in truth.traits
        is_faint = noise.happens(0.35 if self.is_portable else 0.1)
        self.confidence = random.uniform(0.1, 0.6) if is_faint else random.uniform(0.6, 0.99)
        is_detected = home.share_in(frame) > 0.3 and noise.happens(0.4 if is_faint else 0.95)
        self.condition = Condition.AT_REST if is_detected else None
        """None until it has been noticed."""
        self.rect = noise.displaced(home)
        self.since = self.witnessed = 0.0
        self.handler = ""
        # What is too small or too like its background goes unnoticed nearly every time.
        self._recall = 0.95 if noise.happens(noise.change_recall) else 0.15
        self._delay_sec = random.uniform(1.0, 4.0) if noise.happens(_SHOWS_LATE) else _SETTLE_SEC
        self._unreported = deque(truth.changes)
        self._changes: list[Change] = []

    def update(self, now: float, persons: Sequence[NoisyPerson], *, glancing: bool) -> None:
        if not glancing:
            return
        in_sight = [person for person in persons if person.present and not person.is_hidden]
        while self._unreported and self._shows(self._unreported[0], now, in_sight):
            change = self._unreported.popleft()
            if change.place.share_in(self._frame) > 0.3 and self._noise.happens(self._recall):
                self._report(change, now)
        holder = self.truth.at(now)[1]
        is_holder_posed = any(person.actor is holder and person.is_posed for person in in_sight)
        if self.condition is Condition.LOOSE:
            self._follow_hand(now, next(person for person in persons if person.actor.id == self.handler))
        elif holder and is_holder_posed and self._noise.happens(0.06):
            self.confidence = 0.99
            self._become(Condition.LOOSE, max(now - 1.2, self.since), _SEEN_IN_HAND, holder.id)
        elif self.is_portable and self.condition in (Condition.AT_REST, Condition.HIDDEN):
            self._note_cover(now, in_sight)

    def track(self, offset: tuple[float, float]) -> ThingTrack:
        assert self.condition
        entity = Entity(self.truth.id, self.truth.label, confidence=self.confidence)
        box = _box(self.rect if self.is_portable else self.rect.clipped(self._frame), self._frame, offset)
        return ThingTrack(
            entity, box, self.condition, self.since, self.truth.traits, self.witnessed, self.handler
        )

    def take_changes(self) -> list[Change]:
        changes, self._changes = self._changes, []
        return changes

    def _shows(self, change: TrueChange, now: float, persons: Sequence[NoisyPerson]) -> bool:
        """A person's mask is smaller than their box, so a place within the box is sometimes clear."""
        if now < change.at + self._delay_sec:
            return False
        if any(change.place.share_in(person.actor.hand(now)) > 0.3 for person in persons):
            return self._noise.happens(0.2)
        is_clear = all(change.place.share_in(person.rect) < 0.5 for person in persons)
        return is_clear or self._noise.happens(0.35)

    def _report(self, change: TrueChange, now: float) -> None:
        noise, uniform = self._noise, self._noise.random.uniform
        certainty = 0.97 if noise.happens(0.85) else 0.6
        handler = change.actor if certainty > 0.9 or noise.happens(0.7) else ""
        start, end = change.start + uniform(-0.3, 0.3), min(change.at + uniform(0.0, 0.6), now)
        if change.verb == "take":
            start = change.at + uniform(-0.4, 0.2)
            end = min(start + uniform(0.1, 1.0), now)
            self._become(Condition.LOOSE if handler else Condition.GONE, start, certainty, handler)
        elif self.is_portable:
            start = end - 0.6 if change.verb == "put down" else start
            self._become(Condition.AT_REST, end, certainty, handler)
        elif self.condition is None:
            self._become(Condition.AT_REST, 0.0)
        self.rect, self.confidence = noise.displaced(change.place), 0.99
        self._changes.append(Change(change.verb, self.truth.id, min(start, end), end, certainty, handler))

    def _follow_hand(self, now: float, person: NoisyPerson) -> None:
        """It is not seen there, but taken to be in the nearest hand."""
        if not person.present:
            self._become(Condition.GONE, max(person.since, self.since))
        elif person.is_hidden or now - self.since > _UNSEEN_SEC:
            self._become(Condition.OUT_OF_VIEW, now, 0.0, self.handler)
        else:
            hand = min(person.hands, key=self.rect.distance, default=person.rect)
            self.rect = Rect.around(*hand.centre, self.rect.width, self.rect.height)

    def _note_cover(self, now: float, persons: Sequence[NoisyPerson]) -> None:
        cover = next((person for person in persons if self.rect.share_in(person.rect) > 0.5), None)
        if cover and self._noise.happens(_FALSE_CHANGES_A_GLANCE):
            verb = self._noise.random.choice(("take", "put down", "move"))
            self._report(TrueChange(verb, cover.actor.id, now - 1.5, now - 0.7, self.rect), now)
        elif (condition := Condition.HIDDEN if cover else Condition.AT_REST) is not self.condition:
            self._become(condition, now)

    def _become(self, condition: Condition, since: float, witnessed: float = 0.0, handler: str = "") -> None:
        self.condition, self.since, self.witnessed, self.handler = condition, since, witnessed, handler
