"""What persons do with their bodies: enter, leave, walk, sit, lie, stand, fall, eat and drink."""

from dataclasses import dataclass, field

from ns_reasoner_ros.perception.actions.falls import judge_descent
from ns_reasoner_ros.perception.actions.implied_entities import ImpliedEntities
from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger, action
from ns_reasoner_ros.perception.actions.meals import note_meals
from ns_reasoner_ros.perception.actions.postures import Posture, PostureChange, Postures
from ns_reasoner_ros.perception.actions.supports import DOUBT_SEC, Support, Supports
from ns_reasoner_ros.perception.actions.trail import Trail
from ns_reasoner_ros.perception.actions.walking import note_walking
from ns_reasoner_ros.perception.scene import FLOOR, PersonTrack, Scene
from ns_reasoner_ros.world.facts import Fact, FactKind

_WAYS_INTO = {Posture.STANDING: "stand up", Posture.SITTING: "sit down", Posture.LYING: "lie down"}

VERBS = frozenset(
    {
        "enter",
        "leave",
        "walk",
        "fall",
        "fall on",
        "eat",
        "drink",
        "sitting on",
        "lying on",
        *_WAYS_INTO.values(),
    }
    | {posture.value for posture in Posture}
)

_CHANGE_SEC = 2.0
_SAME_FALL_SEC = 1.0


@dataclass
class _Body:
    trail: Trail = field(default_factory=Trail)
    postures: Postures = field(default_factory=Postures)
    supports: Supports = field(default_factory=Supports)
    latest: Fact | None = None
    """Their latest fall or change of posture."""


class BodyActions:
    """Records each person's comings, goings, postures, falls, walks and meals."""

    def __init__(self, ledger: Ledger, implied: ImpliedEntities) -> None:
        self._ledger, self._implied = ledger, implied
        self._bodies: dict[str, _Body] = {}

    def update(self, scene: Scene, watching_since: float) -> None:
        if watching_since == scene.stamp:
            self._bodies = {}
        for person in scene.persons:
            name = person.entity.id
            if person.present and name not in self._bodies:
                self._bodies[name] = _Body()
                if person.since - watching_since > 0.4:
                    self._enter(person)
            elif not person.present and name in self._bodies:
                del self._bodies[name]
                self._ledger.record(action(name, "leave", None, 0.85), person.since, person.since + 0.5)
            if person.present and person.has_body and not person.is_hidden:
                self._follow(scene, person, self._bodies[name])

    def _enter(self, person: PersonTrack) -> None:
        """Someone who appears in mid-picture may only have been missed until now."""
        left, top, right, _ = person.box
        at_edge = left < 0.1 or right > 0.9 or (top < 0.05 and not person.has_body)
        claim = action(person.entity.id, "enter", None, 0.85 if at_edge else 0.55)
        self._ledger.record(claim, person.since - 0.5, person.since)

    def _follow(self, scene: Scene, person: PersonTrack, body: _Body) -> None:
        name, postures = person.entity.id, body.postures
        body.trail.add(scene, person)
        if body.trail.is_only_a_limb:
            return
        change = postures.update(body.trail.now)
        seat = body.supports.latest.seat if body.supports.latest else None
        support = body.supports.update(scene, body.trail.now.rect, postures)
        start = change.reached_at if change else None
        if change:
            self._ledger.end(Claim(FactKind.STATE, name, change.before.value), change.reached_at)
            self._note_change(name, body, change, seat)
        elif seat and support and not support.seat and (posture := postures.posture):
            # They have rolled or slid off it, and their posture is the same.
            left_at = scene.stamp - DOUBT_SEC
            self._note_change(name, body, PostureChange(posture, posture, left_at, left_at + 0.3), seat)
        if postures.posture:
            word = postures.posture.value
            state = Claim(FactKind.STATE, name, word, confidence=postures.confidence)
            self._ledger.sustain(state, scene.stamp, start=start)
            if support:
                confidence = postures.confidence * support.confidence
                relation = Claim(FactKind.RELATION, name, f"{word} on", self._id_of(support), confidence)
                self._ledger.sustain(relation, scene.stamp, start=start)
        note_walking(self._ledger, name, body.trail, postures)
        if postures.seeming is not Posture.LYING:  # Lying, the hands are often by the face.
            note_meals(self._ledger, scene, name, body.trail)

    def _note_change(self, name: str, body: _Body, change: PostureChange, seat: str | None) -> None:
        """`seat` is what they were on before."""
        if (change.before, change.after) == (Posture.LYING, Posture.SITTING):
            return
        support = body.supports.latest
        on = self._id_of(support) if support and support.confidence >= 0.5 else None
        on_floor = bool(on and support and not support.seat)
        fell = 0.0
        if change.after is Posture.LYING or on_floor:
            descent = judge_descent(body.trail, change, on_furniture=not on_floor)
            fell = descent.probability
            claim = action(name, "fall", None, fell, on=on, from_=seat if seat != on else None)
            if self._note_fall(body, claim, descent.start, change.reached_at):
                return
        if change.before is not change.after:
            confidence = min(body.postures.confidence * _moved(body.trail, change), 1 - fell)
            claim = action(name, _WAYS_INTO[change.after], None, confidence, on=on)
            start = max(change.left_at - 0.5, change.reached_at - _CHANGE_SEC)
            body.latest = self._ledger.record(claim, start, change.reached_at + 0.3)

    def _note_fall(self, body: _Body, claim: Claim, start: float, end: float) -> bool:
        """Whether it is believed. To land sitting and then sink back is one fall, and no sitting down."""
        latest = body.latest if body.latest and (body.latest.end or 0.0) >= start - _SAME_FALL_SEC else None
        if latest and latest.predicate == "fall":
            return True
        fall = self._ledger.record(claim, start, end)
        if claim.confidence < 0.5:
            return False
        if latest and latest.predicate == "sit down":
            self._ledger.retract(latest)
        body.latest = fall
        return True

    def _id_of(self, support: Support) -> str:
        return self._implied.id_of(support.seat or FLOOR)


def _moved(trail: Trail, change: PostureChange) -> float:
    """A real change of posture moves the head, and a change in a network's opinion does not."""
    now = trail.now.rect
    tops = [moment.rect.top for moment in trail.since(change.left_at - _CHANGE_SEC)]
    way = max(tops) - now.top if change.after is Posture.STANDING else now.top - min(tops)
    return min(0.35 + 4 * way / max(now.height, 0.05), 0.97)
