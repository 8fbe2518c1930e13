"""An actor as the scene parser reports one: boxed loosely at each glance, with joints if the body shows."""

import math

from ns_reasoner_ros.learned.videoqa.ticks import CUES
from ns_reasoner_ros.learned.videoqa.training.simulator.figure import joints_of
from ns_reasoner_ros.learned.videoqa.training.simulator.noise import Noise, displaced
from ns_reasoner_ros.learned.videoqa.training.simulator.stage import Actor
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Joint
from ns_reasoner_ros.perception.skeleton import FOREFINGERS

_POSTURES = CUES[:4]
_MISSED_SEC = 0.7
_JOINTS_PERIOD_SEC = 0.2
_WHOLE_BODY = 0.65


class NoisyPerson:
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
        self.rect = displaced(body, noise.error(body, 0.6)).clipped(self._frame)
        self.confidence = min(1 - (1 - self.confidence) * noise.random.uniform(0.1, 0.6), 0.99)
        self.has_body = actor.has_body and (self.has_body or noise.happens(0.8))
        if not self.is_posed:  # Then a hand is found only as the tip of what reaches in from an edge.
            tip = Rect.around(*actor.hand(now).centre, *[0.16 * self._frame.size] * 2)
            is_found = body.share_in(self._frame) < 0.95 or not actor.has_body
            self.hands = [displaced(tip, noise.error(tip, 4.0))] * (is_found and noise.happens(0.8))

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
            for x, y in joints_of(actor, now, self._facing).tolist()
        ]
        side = 0.14 * max(self.rect.width, self.rect.height)
        fingers = (self.joints[index] for index in FOREFINGERS)
        self.hands = [Rect.around(x, y, side, side) for x, y, in_sight in fingers if in_sight > 0.5]

    def _describe(self, now: float) -> None:
        random, is_wrong = self._noise.random, self._noise.happens(self._noise.posture_error)
        seen = random.choices(_POSTURES, (4, 2, 4, 1))[0] if is_wrong else self.actor.posture_at(now)
        weights = {each: random.lognormvariate(3.0 * (each == seen), 1.2) for each in _POSTURES}
        self.cues = {each: weight / sum(weights.values()) for each, weight in weights.items()}
        self._described_at = now
