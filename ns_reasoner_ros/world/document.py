"""Between a World and the content of a world file, which a memory file holds too, in pieces."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ns_reasoner_ros.schema import validate
from ns_reasoner_ros.world.coverage import Camera, Coverage, Lapse, Search, merge_spans
from ns_reasoner_ros.world.facts import (
    Appearance,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Told,
    Viewpoint,
    compact_fact,
)
from ns_reasoner_ros.world.records import (
    FACT_RECORDS,
    FORMAT,
    ActionRecord,
    RelationRecord,
    Spans,
    StateRecord,
    WorldRecord,
    decode_vector,
    encode_vector,
)
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

Content = dict[str, Any]

SECTIONS = {
    FactKind.RELATION: ("relations", "predicate"),
    FactKind.ACTION: ("actions", "verb"),
    FactKind.STATE: ("states", "state"),
}
"""Each kind's list in the file, and what its predicate is called there."""
_KINDS = {section: kind for kind, (section, _) in SECTIONS.items()}


def world_from(
    content: Content,
    origin: object,
    more_facts: Iterable[tuple[Fact, str | None]] = (),
    more_looks: Iterable[Appearance] = (),
) -> World:
    """Blames `origin` for a mistake. Each of `more_facts` comes with its camera."""
    record = validate(WorldRecord, content, origin)
    facts = [*_facts_from(record), *more_facts]
    looks = (
        Appearance(entity.id, look.time, look.model, decode_vector(look.vector))
        for entity in record.entities
        for look in entity.embeddings
    )
    return World.of(
        (
            Entity(it.id, it.label, it.name, it.attributes, it.position, it.confidence, it.other_labels)
            for it in record.entities
        ),
        (fact for fact, _ in facts),
        coverage=_coverage_from(record),
        seen_by={fact.id: camera for fact, camera in facts if camera is not None},
        sightings=(
            Sighting(entity.id, it.time, it.camera, it.box, it.position)
            for entity in record.entities
            for it in entity.sightings
        ),
        appearances=chain(looks, more_looks),
        viewpoints=(
            Viewpoint(name, it.time, it.offset, it.pose)
            for name, camera in record.cameras.items()
            for it in camera.viewpoints
        ),
        marks=record.marks,
        told={it.id: Told(**dict(it.told)) for it in record.entities if it.told},
        time_origin=record.time_origin,
        frame_id=record.frame_id,
    )


def _facts_from(record: WorldRecord) -> Iterator[tuple[Fact, str | None]]:
    taken = {it.id for it in [*record.relations, *record.actions, *record.states]}
    for kind, (section, _) in SECTIONS.items():
        for place, it in enumerate(getattr(record, section)):
            fact_id = it.id or f"{section}.{place}"
            while not it.id and fact_id in taken:
                fact_id += "+"
            yield _fact(fact_id, kind, it)


def fact_from(section: str, content: Content, origin: object) -> tuple[Fact, str | None]:
    """The reverse of `fact_content`."""
    return _fact(content["id"], _KINDS[section], validate(FACT_RECORDS[section], content, origin))


def _fact(
    fact_id: str, kind: FactKind, record: ActionRecord | RelationRecord | StateRecord
) -> tuple[Fact, str | None]:
    details = (record.object, record.roles, record.start, record.end, record.confidence, record.source)
    fact = compact_fact(fact_id, kind, record.subject, record.predicate, *details)
    return fact, record.camera and sys.intern(record.camera)


def _spans_from(spans: Spans) -> tuple[Span, ...]:
    return merge_spans(Span(*span) for span in spans)


def _coverage_from(record: WorldRecord) -> Coverage:
    cameras = {
        name: Camera(
            it.run,
            it.stamp or max((end for _, end in it.observed), default=0.0),
            _spans_from(it.observed),
            it.sideways_until,
        )
        for name, it in record.cameras.items()
        if it.observed or it.stamp is not None
    }
    observed = record.observed
    if observed is None and cameras:
        observed = [span for camera in cameras.values() for span in camera.observed]
    searches = tuple(
        Search(
            LookedFor(frozenset(it.labels), frozenset(it.verbs), frozenset(it.attributes)),
            None if it.spans is None else _spans_from(it.spans),
        )
        for it in record.looked_for or ()
    )
    return Coverage(
        None if observed is None else _spans_from(observed),
        cameras,
        None if record.looked_for is None else searches,
        record.forgotten_until,
        record.told_until,
        record.details_forgotten_until,
        tuple(Lapse(*lapse) for lapse in record.lapses),
    )


def header_content(snapshot: Snapshot) -> Content:
    """All but the entities, facts and viewpoints."""
    coverage = snapshot.coverage
    content: Content = {
        "format": FORMAT,
        "time_origin": snapshot.time_origin,
        "frame_id": snapshot.frame_id,
        "observed": coverage.observed,
        "forgotten_until": coverage.forgotten_until,
        "told_until": coverage.told_until,
        "marks": snapshot.marks,
        "cameras": {name: _fields(camera) for name, camera in coverage.cameras.items()},
    }
    if coverage.details_forgotten_until is not None:
        content["details_forgotten_until"] = coverage.details_forgotten_until
    if coverage.lapses:
        content["lapses"] = coverage.lapses
    if coverage.searches is not None:
        content["looked_for"] = [
            {"spans": it.spans, **{key: sorted(words) for key, words in _fields(it.looked_for).items()}}
            for it in coverage.searches
        ]
    return content


def entity_content(entity: Entity, told: Told | None) -> Content:
    return {**_fields(entity), "told": _fields(told)} if told else _fields(entity)


def fact_content(fact: Fact, camera: str | None) -> tuple[str, Content]:
    """The list that it belongs in, and its fields."""
    section, word = SECTIONS[fact.kind]
    return section, {word: fact.predicate, "camera": camera, **_fields(fact, "kind", "predicate")}


def sample_content(sample: Sighting | Appearance | Viewpoint) -> Content:
    """Less the entity or the camera that it is listed under."""
    if isinstance(sample, Appearance):
        return {"time": sample.time, "model": sample.model, "vector": encode_vector(sample.vector)}
    return _fields(sample, "camera" if isinstance(sample, Viewpoint) else "entity")


def _fields(
    value: Entity | Told | Fact | Sighting | Viewpoint | LookedFor | Camera, *omitted: str
) -> Content:
    fields = ((name, getattr(value, name)) for name in value.__dataclass_fields__ if name not in omitted)
    return {name: field for name, field in fields if field is not None}
