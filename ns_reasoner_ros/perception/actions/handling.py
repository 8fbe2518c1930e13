"""What is done to things: take, put down, hold, carry, open and close."""

import math
from dataclasses import dataclass, field, replace

from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger, action
from ns_reasoner_ros.perception.scene import Condition, Relation, Scene, ThingTrack
from ns_reasoner_ros.world.facts import PERSON, PRESENT, Entity, Fact, FactKind

VERBS = frozenset({"take", "put down", "hold", "carry", "open", "close", "closed"})

_REACH_SEC = 0.3
_PLACING_SEC = 0.6
_EMPTY_HANDED_SEC = 1.0
_CARRY_DISTANCE = 0.25
_HOLD_LINGER_SEC = 1.0
_UNSEEN_ACTOR = 0.7
"""A thing that goes while the camera watches was most likely taken, even if no hand was detected."""
_FOUND_IN_HAND = 0.65
_NOTICED_WITHIN_SEC = 7.0
_LOST_FROM_HAND = 0.35
_OPENING_LOGITS = 1.5
_CLEAR_VIEW_SEC = 8.0


@dataclass
class _Story:
    """What has happened to one thing lately."""

    condition: Condition | None = None
    support: str | None = None
    holder: Relation | None = None
    held_from: tuple[float, float] | None = None
    unseen_take: Fact | None = None
    openness: float | None = None
    in_hand: dict[str, Fact] = field(default_factory=dict)
    """The facts that rest on its being in a hand, since it was last loose."""

    def note(self, fact: Fact | None) -> None:
        if fact:
            self.in_hand[fact.id] = fact


class Handling:
    def __init__(self, ledger: Ledger, someone: str) -> None:
        """`someone` is the id to give a person who acted without being seen."""
        self._ledger = ledger
        self._someone = someone
        self._stories: dict[str, _Story] = {}
        self._empty_handed_since: dict[str, float] = {}
        self._bent_at: dict[str, float] = {}
        self.unseen_actor: Entity | None = None

    def update(self, scene: Scene, *, resumed: bool) -> None:
        """`resumed` says that the frames before this one were missed."""
        holders = {each.object: each for each in scene.relations if each.predicate == "holding"}
        supports = {
            each.subject: each.object for each in reversed(scene.relations) if each.predicate in ("on", "in")
        }
        if resumed:
            self._empty_handed_since = {}
        self._bent_at = {
            each.entity.id: scene.stamp
            if each.cues.get("bending", 0.0) > 0.6
            else self._bent_at.get(each.entity.id, -math.inf)
            for each in scene.persons
        }
        self._stories = {each.entity.id: self._stories.get(each.entity.id, _Story()) for each in scene.things}
        for thing in scene.things:
            story = self._stories[thing.entity.id]
            if story.condition is not thing.condition and not resumed:
                self._change(scene, thing, story, supports.get(thing.entity.id))
            if holder := holders.get(thing.entity.id):
                self._hold(scene, thing, story, holder)
            if thing.condition is Condition.AT_REST:
                story.support = supports.get(thing.entity.id)
            story.condition = thing.condition
            self._open_or_close(scene, thing, story)
        sure = {each.entity.id for each in scene.things if each.entity.confidence > 0.3}
        busy = {holder.subject for holder in holders.values() if holder.object in sure}
        self._empty_handed_since = {
            person.entity.id: self._empty_handed_since.get(person.entity.id, scene.stamp)
            for person in scene.persons
            if person.present and person.has_body and person.entity.id not in busy
        }

    def _change(self, scene: Scene, thing: ThingTrack, story: _Story, support: str | None) -> None:
        ledger, name = self._ledger, thing.entity.id
        left_its_place = story.condition in (Condition.AT_REST, Condition.HIDDEN)
        if thing.witnessed and left_its_place and thing.condition in (Condition.LOOSE, Condition.GONE):
            start = thing.since - _REACH_SEC
            actor, certainty = self._actor(scene, thing, start, thing.witnessed)
            end = min(scene.stamp, thing.since + 1.0)
            take = ledger.record(action(actor, "take", name, certainty, from_=story.support), start, end)
            story.unseen_take = None if thing.handler else take
            if thing.condition is Condition.GONE:
                self._held_briefly(actor, name, certainty, thing.since, end)
        elif thing.condition is Condition.AT_REST and not left_its_place:
            if story.unseen_take and not thing.handler and not story.holder:
                # With nobody seen either time, something may just have stood in front of it.
                ledger.revise(replace(story.unseen_take, confidence=0.3))
            elif thing.witnessed:
                start = thing.since - _PLACING_SEC
                actor, certainty = self._actor(scene, thing, start, thing.witnessed)
                ledger.record(action(actor, "put down", name, certainty, on=support), start, thing.since)
                if story.holder is None:
                    self._held_briefly(actor, name, certainty, start, thing.since)
            else:
                # It has been lying there all along, behind the person.
                for fact in story.in_hand.values():
                    ledger.retract(fact)
            story.unseen_take = None
        elif thing.condition is Condition.GONE and story.holder:
            holder = story.holder
            if any(
                each.present and each.has_body and each.entity.id == holder.subject for each in scene.persons
            ):
                claim = action(holder.subject, "put down", name, _LOST_FROM_HAND * holder.confidence)
                ledger.record(claim, thing.since, min(scene.stamp, thing.since + 1.0))
        if story.holder and thing.condition is not Condition.LOOSE:
            for claim in _holding_claims(story.holder.subject, name, 0.0):
                ledger.end(claim, thing.since)
            ledger.end(action(story.holder.subject, "carry", name, 0.0), thing.since)
            story.holder, story.held_from, story.in_hand = None, None, {}

    def _hold(self, scene: Scene, thing: ThingTrack, story: _Story, holder: Relation) -> None:
        ledger, now, name = self._ledger, scene.stamp, thing.entity.id
        start = thing.since if story.holder is None and now - thing.since < 3.0 else now
        empty_since = self._empty_handed_since.get(holder.subject, math.inf)
        if story.holder is None and story.condition is None and start - empty_since >= _EMPTY_HANDED_SEC:
            claim = action(holder.subject, "take", name, _FOUND_IN_HAND)
            # Small things are noticed late. Someone who has just bent down took it then.
            bent_at = self._bent_at.get(holder.subject, -math.inf)
            taken_at = bent_at if bent_at >= max(start - _NOTICED_WITHIN_SEC, empty_since) else start
            story.note(ledger.record(claim, taken_at - _EMPTY_HANDED_SEC, taken_at))
        for claim in _holding_claims(holder.subject, name, holder.confidence):
            story.note(ledger.sustain(claim, now, start=start, linger_sec=_HOLD_LINGER_SEC))
        left, top, right, bottom = thing.box
        centre = ((left + right) / 2 + scene.offset[0], (top + bottom) / 2 + scene.offset[1])
        story.holder, story.held_from = holder, story.held_from or centre
        walking = any(each.predicate == "walk" and each.subject == holder.subject for each in ledger.going)
        if walking or abs(centre[0] - story.held_from[0]) > _CARRY_DISTANCE:
            claim = action(holder.subject, "carry", name, 0.9 * holder.confidence)
            story.note(ledger.sustain(claim, now, linger_sec=_HOLD_LINGER_SEC))

    def _held_briefly(self, actor: str, name: str, confidence: float, start: float, end: float) -> None:
        for claim in _holding_claims(actor, name, confidence):
            self._ledger.record(claim, start, end)

    def _open_or_close(self, scene: Scene, thing: ThingTrack, story: _Story) -> None:
        start = scene.stamp
        if "open" in thing.cues and "was open" in thing.cues:
            change = _logit(thing.cues["open"]) - _logit(thing.cues["was open"])
            confidence = 0.92 / (1 + math.exp(-2.5 * (abs(change) - _OPENING_LOGITS)))
            # A long wait for a clear view leaves time for the light, or the camera, to have changed.
            confidence *= min(_CLEAR_VIEW_SEC / (scene.stamp - thing.changed_at + 0.1), 1.0)
            verb = "open" if change > 0 else "close"
            actor, certainty = self._actor(scene, thing, thing.changed_at, confidence)
            claim = action(actor, verb, thing.entity.id, certainty)
            self._ledger.record(claim, thing.changed_at, scene.stamp)
            if confidence > 0.5:
                story.openness = confidence if change > 0 else 1 - confidence
                for state in ("open", "closed"):
                    self._ledger.end(Claim(FactKind.STATE, thing.entity.id, state), scene.stamp)
        elif "open" in thing.cues and story.openness is None:
            # One picture says less than a change does, and most things that open are closed.
            story.openness, start = 0.05 + 0.75 * thing.cues["open"] ** 2, thing.since
        if story.openness is not None and thing.condition is not Condition.GONE:
            for state, confidence in (("open", story.openness), ("closed", 1 - story.openness)):
                claim = Claim(FactKind.STATE, thing.entity.id, state, None, confidence)
                self._ledger.sustain(claim, scene.stamp, start=start)

    def _actor(self, scene: Scene, thing: ThingTrack, start: float, seen: float) -> tuple[str, float]:
        """Who did something to a thing, and how sure it is that anyone did."""
        if thing.handler:
            return thing.handler, 0.97 * seen
        around = [each for each in scene.persons if each.present or each.since >= start - 1.0]
        if around:
            # Someone with a body in view, who never came near it, is unlikely to have moved it.
            return around[0].entity.id, seen * (0.3 if around[0].has_body else 0.85)
        # Hands cannot be told apart, so an unseen one is taken to be the one that was here before.
        actor = next((each.entity.id for each in scene.persons if not each.has_body), self._someone)
        if actor == self._someone:
            self.unseen_actor = Entity(actor, PERSON, confidence=0.95)
        presence = Claim(FactKind.STATE, actor, PRESENT, None, max(seen * _UNSEEN_ACTOR, 0.1))
        self._ledger.record(presence, start, min(scene.stamp, start + 1.0))
        return actor, seen * _UNSEEN_ACTOR


def _holding_claims(person: str, thing: str, confidence: float) -> tuple[Claim, Claim]:
    return Claim(FactKind.RELATION, person, "holding", thing, confidence), action(
        person, "hold", thing, confidence
    )


def _logit(probability: float) -> float:
    return math.log((probability + 1e-4) / (1 - probability + 1e-4))
