"""An actor as the scene parser reports one: found late, boxed loosely, and with hands that come and go."""

from ns_reasoner_ros.perception.learned.ticks import CUES
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.training.simulator.noise import Noise, displaced
from ns_reasoner_ros.training.simulator.stage import Actor

_POSTURES = CUES[:4]


class NoisyPerson:
    def __init__(self, actor: Actor, noise: Noise, frame: Rect) -> None:
        self.actor, self._noise, self._frame = actor, noise, frame
        self.rect = self._error = Rect(0, 0, 0, 0)
        self.hands: list[Rect] = []
        self.present = self.has_body = False
        self.since = self.confidence = 0.0
        self.posture: dict[str, float] = {}
        self.cues: dict[str, float] = {}
        self._described_at = -1.0

    def update(self, now: float, *, detecting: bool) -> None:
        noise, body, before = self._noise, self.actor.body(now), self.rect
        in_view = body.share_in(self._frame) > 0.2
        if detecting and noise.happens(0.9 if self.actor.has_body else 0.75):
            self._error = noise.error(body)
            self._be_present(in_view and not noise.happens(0.01), now)
        elif not in_view:
            self._be_present(False, now)
        self.cues = {}
        if not self.present:
            self.hands = []
            return
        self.rect = displaced(body, self._error).clipped(self._frame)
        if detecting:
            self._detect(now)
        else:  # Optical flow moves the hands only as it moves the whole body.
            x, y = (new - old for new, old in zip(self.rect.centre, before.centre, strict=True))
            self.hands = [hand.moved(x, y) for hand in self.hands]
        if self.has_body and now - self._described_at > noise.random.uniform(0.9, 1.4):
            self._describe(now)

    def _be_present(self, present: bool, now: float) -> None:
        if present != self.present:
            self.present, self.since, self.has_body = present, now, False

    def _detect(self, now: float) -> None:
        noise, actor, hand = self._noise, self.actor, self.actor.hand(now)
        self.confidence = min(1 - (1 - self.confidence) * noise.random.uniform(0.1, 0.6), 0.99)
        self.has_body = actor.has_body and (self.has_body or noise.happens(0.7))
        found = [hand] if noise.happens(noise.hand_recall if actor.has_body else 0.8) else []
        if actor.has_body and noise.happens(0.7 * noise.hand_recall):
            x = self.rect.left + noise.random.random() * self.rect.width
            y = self.rect.top + noise.random.uniform(0.3, 0.7) * self.rect.height
            found.append(Rect.around(x, y, hand.width, hand.height))
        self.hands = [
            displaced(each, noise.error(each, 3.0)) for each in found if each.share_in(self._frame) > 0.25
        ]

    def _describe(self, now: float) -> None:
        random, is_wrong = self._noise.random, self._noise.happens(self._noise.posture_error)
        seen = random.choices(_POSTURES, (4, 2, 4, 1))[0] if is_wrong else self.actor.posture_at(now)
        weights = {each: random.lognormvariate(3.0 * (each == seen), 1.2) for each in _POSTURES}
        self.posture = {each: weight / sum(weights.values()) for each, weight in weights.items()}
        self.cues, self._described_at = self.posture, now
