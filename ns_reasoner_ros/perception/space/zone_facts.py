"""Facts about zones: what is in them, and what was put in or taken out."""

from dataclasses import dataclass, field, replace

from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger
from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, RESEND_SEC, Entity, Fact, FactKind, Sighting, Update

_LINGER_SEC = 0.3
_SETTLING_SEC = 1.5
"""Depth may show where a thing was put this much later than the picture did."""


@dataclass
class _ThingHistory:
    """What has happened to one thing lately."""

    condition: Condition
    rested_in: tuple[str, ...] = ()
    last_in: tuple[str, ...] = ()
    actions: dict[str, tuple[Fact, tuple[str, ...]]] = field(default_factory=dict)
    """By verb: the latest such action as the action parser gave it, and its zones."""


class ZoneFacts:
    """Records what is in, put in and taken from each zone, for one run of one camera."""

    def __init__(self, run: str) -> None:
        self._ledger = Ledger(f"{run}-zone-" if run else "zone-", min_confidence=0.0)
        self._histories: dict[str, _ThingHistory] = {}
        self._entities: dict[str, Entity] = {}
        self._resent_at = -float("inf")
        self._watching_since: float | None = None

    def update(self, scene: Scene, update: Update) -> Update:
        """Add to what the action parser made of `scene`."""
        watching_since = update.observed.start if update.observed else None
        if watching_since != self._watching_since:
            self._watching_since = watching_since
            self._ledger.end_activity()
        self._note_members(scene)
        actions = self._with_zones(scene, update.facts) if scene.zones else update.facts
        resend = bool(scene.zones) and scene.stamp - self._resent_at >= RESEND_SEC
        if resend:
            self._resent_at = scene.stamp
        fresh = [zone for zone in scene.zones if resend or self._entities.get(zone.entity.id) != zone.entity]
        self._entities.update({zone.entity.id: zone.entity for zone in fresh})
        names = {word for entity in self._entities.values() for word in (entity.label, *entity.other_labels)}
        outlines = (
            Sighting(zone.entity.id, scene.stamp, scene.camera, zone.box) for zone in fresh if zone.box
        )
        return replace(
            update,
            looked_for=replace(update.looked_for, labels=update.looked_for.labels | names),
            entities=(*update.entities, *(zone.entity for zone in fresh)),
            facts=(*actions, *self._ledger.take_news(with_going=resend)[0]),
            sightings=(*update.sightings, *outlines),
        )

    def _note_members(self, scene: Scene) -> None:
        # A thing is seen to be at rest, or to have been taken, only some frames after it was.
        changes = {
            thing.entity.id: thing.since
            for thing in scene.things
            if (history := self._histories.get(thing.entity.id)) and history.condition is not thing.condition
        }
        for zone in scene.zones:
            if not zone.in_view:
                self._ledger.sustain(Claim(FactKind.STATE, zone.entity.id, OUT_OF_VIEW), scene.stamp)
            for name, probability in zone.members.items():
                claim = Claim(FactKind.RELATION, name, zone.relation, zone.entity.id, probability)
                self._ledger.sustain(claim, scene.stamp, start=changes.get(name), linger_sec=_LINGER_SEC)
            for name in changes.keys() - zone.members.keys():
                self._ledger.end(Claim(FactKind.RELATION, name, zone.relation, zone.entity.id), changes[name])
        if not scene.covered:
            self._ledger.expire(scene.stamp)

    def _with_zones(self, scene: Scene, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        news = {fact.id: fact for fact in facts}
        self._histories = {
            thing.entity.id: self._histories.get(thing.entity.id) or _ThingHistory(thing.condition)
            for thing in scene.things
        }
        for thing in scene.things:
            name = thing.entity.id
            history = self._histories[name]
            history.condition = thing.condition
            if thing.condition is not Condition.GONE:
                history.last_in = tuple(
                    zone.entity.id for zone in scene.zones if zone.members.get(name, 0.0) > 0.5
                )
            for fact in facts:
                if fact.object == name and fact.predicate in ("take", "put down"):
                    earlier, zones = history.actions.get(fact.predicate, (None, ()))
                    if earlier is None or earlier.id != fact.id:
                        zones = history.rested_in if fact.predicate == "take" else history.last_in
                    history.actions[fact.predicate] = fact, zones
                    news[fact.id] = _placed(fact, zones, scene)
            if thing.condition is Condition.AT_REST:
                history.rested_in = history.last_in
                put, zones = history.actions.get("put down", (None, ()))
                if put and zones != history.last_in and scene.stamp - (put.end or 0.0) <= _SETTLING_SEC:
                    history.actions["put down"] = put, history.last_in
                    news[put.id] = _placed(put, history.last_in, scene)
            elif thing.condition in (Condition.LOOSE, Condition.GONE):
                history.rested_in = ()
        return tuple(news.values())


def _placed(fact: Fact, zone_ids: tuple[str, ...], scene: Scene) -> Fact:
    roles = dict(fact.roles)
    for zone in reversed(scene.zones):
        if zone.entity.id in zone_ids:
            role = "from" if fact.predicate == "take" else zone.relation
            roles[role] = (zone.entity.id, *roles.get(role, ()))
    return replace(fact, roles=roles)
