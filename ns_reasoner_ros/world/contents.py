"""All that one epoch of a World holds. Its times are seconds from the origin, and it has no lock."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from typing import TypeVar

from ns_reasoner_ros.world.claims import Slot, claim_of
from ns_reasoner_ros.world.coverage import Camera, Coverage
from ns_reasoner_ros.world.entity_table import EntityTable
from ns_reasoner_ros.world.fact_table import FactTable
from ns_reasoner_ros.world.facts import (
    IMPLIED,
    TOLD,
    Appearance,
    Entity,
    Fact,
    Sighting,
    Told,
    Update,
    Viewpoint,
    is_long_unseen,
)

_Sample = TypeVar("_Sample", bound=Sighting | Appearance | Viewpoint)
time_of = attrgetter("time")


class Contents:
    """The tables, samples and coverage of one epoch, as they change."""

    def __init__(self) -> None:
        self.coverage = Coverage(observed=())
        self.sightings: dict[str, list[Sighting]] = {}
        self.appearances: dict[str, list[Appearance]] = {}
        self.viewpoints: dict[str, list[Viewpoint]] = {}
        self.marks: dict[str, float] = {}
        self.told: dict[str, Told] = {}
        self.retracted: dict[str, float] = {}
        self.mentioned: dict[str, float] = {}
        """When a camera last spoke of each entity."""
        self.unplugged: set[str] = set()
        """The cameras whose facts have been ended for their silence."""
        self.heard_at: dict[str, float] = {}
        """How far the World had got when each camera last spoke, whatever that camera's own clock said."""
        self.details_since = 0.0
        """What is older has lost its details."""
        self.fill((), ())

    def fill(self, entities: Iterable[Entity], facts: Iterable[tuple[Fact, str | None]]) -> None:
        """Make new tables, which frees the rows of all that was replaced or removed."""
        self.entities = EntityTable()
        self.facts = FactTable(self.entities.number)
        self.lasting_facts: set[str] = set()
        """The ids of told facts with no end."""
        self.told_claims: dict[Slot, set[str]] = {}
        """The ids of told facts that a camera could contradict. Some may have ended or changed since."""
        for entity in entities:
            self.entities.put(entity)
        for fact, camera in facts:
            self.put_fact(fact, camera)

    def is_seen(self, entity_id: str) -> bool:
        """Whether it came from a camera."""
        told = self.told.get(entity_id)
        return bool(self.coverage.cameras) and not (told and told.lasting)

    def put_entity(self, entity: Entity) -> None:
        told = self.told.get(entity.id)
        self.entities.put(told.over(entity) if told else entity)

    def put_fact(self, fact: Fact, camera: str | None) -> None:
        self.facts.put(fact, camera)
        if fact.source == TOLD and fact.end is None:
            if IMPLIED not in fact.id:
                self.lasting_facts.add(fact.id)
            if (claim := claim_of(fact, self.entities)) and self.is_seen(claim.slot.entity):
                self.told_claims.setdefault(claim.slot, set()).add(fact.id)
        else:
            self.lasting_facts.discard(fact.id)

    def record(
        self,
        sightings: Iterable[Sighting],
        appearances: Iterable[Appearance],
        viewpoints: Iterable[Viewpoint],
    ) -> None:
        for sighting in sightings:
            _insert(self.sightings, sighting.entity, sighting)
        for appearance in appearances:
            _insert(self.appearances, appearance.entity, appearance)
        for viewpoint in viewpoints:
            _insert(self.viewpoints, viewpoint.camera, viewpoint)

    def retract(self, item_id: str, time: float) -> None:
        self.retracted[item_id] = time
        self.facts.remove(item_id)
        self.lasting_facts.discard(item_id)
        self.entities.remove(item_id)
        for by_id in (self.sightings, self.appearances, self.told):
            by_id.pop(item_id, None)

    def take_in(self, update: Update) -> None:
        stamp = update.stamp
        camera = self.coverage.cameras.get(update.camera, Camera(update.run, stamp))
        if camera.run != update.run:
            self.end_facts_of(update.camera)
        self.coverage = self.coverage.extended(update)

        def is_news(item_id: str) -> bool:
            """A late update may fill in what was missed, but never undoes what came after it."""
            known = self.entities.get(item_id) or self.facts.get(item_id) or item_id in self.retracted
            return stamp >= camera.stamp or not known

        # A parser goes on repeating what has been out of its view for longer than the memory goes back.
        horizon = self.coverage.forgotten_until or 0.0
        unseen = (fact.subject for fact in update.facts if horizon and is_long_unseen(fact, horizon))
        forgotten = {name for name in unseen if not self.entities.get(name)}
        for entity in update.entities:
            if is_news(entity.id) and entity.id not in forgotten:
                self.put_entity(entity)
                self.mentioned[entity.id] = stamp
        for fact in update.facts:
            if is_news(fact.id) and not (forgotten and forgotten.intersection(fact.participants)):
                self.put_fact(fact, update.camera)
        self.record(update.sightings, update.appearances, [update.viewpoint] if update.viewpoint else [])
        for item_id in update.retracted:
            if stamp >= camera.stamp or item_id not in self.retracted:
                self.retract(item_id, stamp)

    def end_facts_of(self, name: str) -> None:
        """End what a camera left going, at the last moment that it watched."""
        last_moment = self.coverage.cameras[name].watched_until
        for fact, seen_by in self.facts.going():
            if seen_by == name and fact.start is not None:
                self.put_fact(replace(fact, end=max(fact.start, last_moment)), name)

    def drop_positions(self) -> None:
        """Of all that the cameras measured."""
        for entity in list(self.entities):
            self.put_entity(replace(entity, position=None))
        for name, sightings in self.sightings.items():
            self.sightings[name] = [replace(sighting, position=None) for sighting in sightings]
        for name, viewpoints in self.viewpoints.items():
            self.viewpoints[name] = [replace(viewpoint, pose=None) for viewpoint in viewpoints]


def _insert(series: dict[str, list[_Sample]], key: str, sample: _Sample) -> None:
    samples = series.setdefault(key, [])
    if not samples or samples[-1].time < sample.time:
        samples.append(sample)
        return
    place = bisect_left(samples, sample.time, key=time_of)
    if samples[place].time != sample.time:
        # A snapshot may be reading the old list, which must only ever grow at its end.
        series[key] = [*samples[:place], sample, *samples[place:]]
