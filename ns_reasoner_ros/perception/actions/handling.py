"""What is done to things: take, put down, move, hold and carry."""

from dataclasses import dataclass

from ns_reasoner_ros.perception.actions.implied_entities import ImpliedEntities
from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger, action
from ns_reasoner_ros.perception.scene import Change, Condition, Relation, Scene, ThingTrack
from ns_reasoner_ros.world.facts import UNEXPLAINED, Fact, FactKind

VERBS = frozenset({"take", "put down", "move", "hold", "carry"})

_REACH_SEC = 0.3
_EMPTY_HANDED_SEC = 2.0
_FOUND_IN_HAND = 0.6
_NOTICED_WITHIN_SEC = 7.0
_CARRY_DISTANCE = 0.25
_HOLD_LINGER_SEC = 1.0


@dataclass
class _Hold:
    holder: str
    x: float
    """Where in the picture it began."""


class Handling:
    """Records what persons take, hold, carry, move and put down."""

    def __init__(self, ledger: Ledger, implied: ImpliedEntities) -> None:
        self._ledger, self._implied = ledger, implied
        self._holds: dict[str, _Hold] = {}
        self._taken_at: dict[str, float] = {}
        self._bent_at: dict[str, float] = {}
        self._lifts: dict[str, list[Fact]] = {}
        """The brief holds of things that were taken out of the picture, and may be brought straight back."""

    def update(self, scene: Scene) -> None:
        names = {thing.entity.id for thing in scene.things} | {person.entity.id for person in scene.persons}
        self._taken_at = {name: time for name, time in self._taken_at.items() if name in names}
        self._bent_at = {name: time for name, time in self._bent_at.items() if name in names} | {
            person.entity.id: scene.stamp for person in scene.persons if person.cues.get("bending", 0.0) > 0.6
        }
        self._lifts = {name: facts for name, facts in self._lifts.items() if name in names}
        for change in scene.changes:
            if change.verb in VERBS:
                self._record(scene, change)
            elif change.verb == UNEXPLAINED:
                self._ledger.record(_unexplained_claim(change), change.start, change.end)
        holders = {
            relation.object: relation for relation in scene.relations if relation.predicate == "holding"
        }
        self._holds = {name: hold for name, hold in self._holds.items() if name in names}
        for thing in scene.things:
            if holder := holders.get(thing.entity.id):
                self._hold(scene, thing, holder)
            elif thing.condition is not Condition.LOOSE:
                self._let_go(thing.entity.id, thing.since)

    def _record(self, scene: Scene, change: Change) -> None:
        ledger, name = self._ledger, change.thing
        actor, certainty = self._implied.actor(change)
        place = self._implied.id_of(change.place)
        roles = {"from" if change.verb == "take" else change.preposition: place}
        start = change.start - _REACH_SEC * (change.verb == "take")
        ledger.record(action(actor, change.verb, name, certainty, **roles), start, change.end)
        if change.verb == "take":
            self._taken_at[name] = change.start
            is_gone = any(
                track.entity.id == name and track.condition is Condition.GONE for track in scene.things
            )
            if is_gone:
                self._lifts[name] = self._held_briefly(actor, name, certainty, change.start, change.end)
        elif change.verb == "put down":
            taken_at, lift = self._taken_at.pop(name, change.start), self._lifts.pop(name, [])
            if not self._let_go(name, change.end):
                start = taken_at if change.end - taken_at < _NOTICED_WITHIN_SEC else change.start
                for fact in lift if start == taken_at else ():
                    ledger.retract(fact)
                self._held_briefly(actor, name, certainty, start, change.end)

    def _hold(self, scene: Scene, thing: ThingTrack, holder: Relation) -> None:
        ledger, name, person = self._ledger, thing.entity.id, holder.subject
        x = (thing.box[0] + thing.box[2]) / 2 + scene.offset[0]
        is_new = name not in self._holds
        if is_new and name not in self._taken_at:
            self._note_unseen_take(scene, thing, person)
        hold = self._holds.setdefault(name, _Hold(person, x))
        start = max(thing.since, ledger.watching_since) if is_new else scene.stamp
        for claim in _holding_claims(person, name, holder.confidence):
            ledger.sustain(claim, scene.stamp, start=start, linger_sec=_HOLD_LINGER_SEC)
        walking = any(going.predicate == "walk" and going.subject == person for going in ledger.going)
        if walking or abs(x - hold.x) > _CARRY_DISTANCE:
            claim = action(person, "carry", name, 0.9 * holder.confidence)
            ledger.sustain(claim, scene.stamp, linger_sec=_HOLD_LINGER_SEC)

    def _note_unseen_take(self, scene: Scene, thing: ThingTrack, person: str) -> None:
        """It shows in hands that were empty. Someone who has just bent down took it then."""
        came_at = next(track.since for track in scene.persons if track.entity.id == person)
        bent_at = self._bent_at.get(person)
        taken_at = bent_at if bent_at and bent_at >= thing.since - _NOTICED_WITHIN_SEC else thing.since
        if taken_at - max(came_at, self._ledger.watching_since) >= _EMPTY_HANDED_SEC:
            self._ledger.record(
                action(person, "take", thing.entity.id, _FOUND_IN_HAND), taken_at - 1.0, taken_at
            )

    def _let_go(self, name: str, time: float) -> bool:
        """False if it was not known to be held."""
        hold = self._holds.pop(name, None)
        if hold:
            for claim in (*_holding_claims(hold.holder, name, 0.0), action(hold.holder, "carry", name, 0.0)):
                self._ledger.end(claim, time)
        return hold is not None

    def _held_briefly(self, actor: str, name: str, confidence: float, start: float, end: float) -> list[Fact]:
        facts = (self._ledger.record(claim, start, end) for claim in _holding_claims(actor, name, confidence))
        return [fact for fact in facts if fact]


def _unexplained_claim(change: Change) -> Claim:
    if change.thing:
        return Claim(FactKind.RELATION, change.handler, "touching", change.thing, change.certainty)
    return Claim(FactKind.STATE, change.handler, UNEXPLAINED, None, change.certainty)


def _holding_claims(person: str, thing: str, confidence: float) -> tuple[Claim, Claim]:
    relation = Claim(FactKind.RELATION, person, "holding", thing, confidence)
    return relation, action(person, "hold", thing, confidence)
