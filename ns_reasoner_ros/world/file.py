"""Reading and writing the world file."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.schema import validate
from ns_reasoner_ros.world.coverage import Camera, Coverage, Search, merge_spans
from ns_reasoner_ros.world.facts import (
    Appearance,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Viewpoint,
)
from ns_reasoner_ros.world.records import FORMAT, Spans, WorldRecord, decode_vector, encode_vector
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

_SECTIONS = {
    FactKind.RELATION: ("relations", "predicate"),
    FactKind.ACTION: ("actions", "verb"),
    FactKind.STATE: ("states", "state"),
}
"""Each kind's list in the file, and what its predicate is called there."""


def load_world(path: Path | str) -> World:
    try:
        content = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise ReasonerError(f"{path} is not valid JSON: {error}. Correct it, or observe again.") from error
    if not isinstance(content, dict):
        raise ReasonerError(f'Correct {path}: a world file is one JSON object with "format" and "entities".')
    return _world_from(validate(WorldRecord, content, path))


def save_world(world: World, path: Path | str) -> None:
    """A reader finds the old file or the new one, never a part of either."""
    path = Path(path)
    record = validate(WorldRecord, _content_of(world.snapshot()), f"the World being saved to {path}")
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(record.model_dump_json(by_alias=True, exclude_defaults=True) + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise ReasonerError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _world_from(record: WorldRecord) -> World:
    facts = list(_facts_from(record))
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
        appearances=(
            Appearance(entity.id, it.time, it.model, decode_vector(it.vector))
            for entity in record.entities
            for it in entity.embeddings
        ),
        viewpoints=(
            Viewpoint(name, it.time, it.offset, it.pose)
            for name, camera in record.cameras.items()
            for it in camera.viewpoints
        ),
        marks=record.marks,
        time_origin=record.time_origin,
        frame_id=record.frame_id,
    )


def _facts_from(record: WorldRecord) -> Iterator[tuple[Fact, str | None]]:
    taken = {it.id for it in [*record.relations, *record.actions, *record.states]}
    for kind, (section, _) in _SECTIONS.items():
        for place, it in enumerate(getattr(record, section)):
            fact_id = it.id or f"{section}.{place}"
            while not it.id and fact_id in taken:
                fact_id += "+"
            details = (it.object, it.roles, it.start, it.end, it.confidence, it.source)
            yield Fact(fact_id, kind, it.subject, it.predicate, *details), it.camera


def _spans_from(spans: Spans) -> tuple[Span, ...]:
    return merge_spans(Span(*span) for span in spans)


def _coverage_from(record: WorldRecord) -> Coverage:
    cameras = {
        name: Camera(
            it.run, it.stamp or max((end for _, end in it.observed), default=0.0), _spans_from(it.observed)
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
    )


def _content_of(snapshot: Snapshot) -> dict[str, Any]:
    coverage = snapshot.coverage
    cameras = {name: asdict(camera) for name, camera in coverage.cameras.items()}
    for name, viewpoints in snapshot.viewpoints.items():
        cameras.setdefault(name, {})["viewpoints"] = [_fields(it, "camera") for it in viewpoints]
    content: dict[str, Any] = {
        "format": FORMAT,
        "time_origin": snapshot.time_origin,
        "frame_id": snapshot.frame_id,
        "observed": coverage.observed,
        "forgotten_until": coverage.forgotten_until,
        "marks": snapshot.marks,
        "cameras": cameras,
        "entities": [_entity_content(snapshot, entity) for entity in snapshot.entities()],
    }
    if coverage.searches is not None:
        content["looked_for"] = [
            {"spans": it.spans, **{key: sorted(words) for key, words in _fields(it.looked_for).items()}}
            for it in coverage.searches
        ]
    for fact, camera in snapshot.facts_with_cameras():
        section, word = _SECTIONS[fact.kind]
        fields = _fields(fact, "kind", "predicate")
        content.setdefault(section, []).append({word: fact.predicate, "camera": camera, **fields})
    return content


def _entity_content(snapshot: Snapshot, entity: Entity) -> dict[str, Any]:
    return {
        **_fields(entity),
        "sightings": [_fields(it, "entity") for it in snapshot.sightings.get(entity.id, ())],
        "embeddings": [
            {"time": it.time, "model": it.model, "vector": encode_vector(it.vector)}
            for it in snapshot.appearances.get(entity.id, ())
        ],
    }


def _fields(value: Entity | Fact | Sighting | Viewpoint | LookedFor, *omitted: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__dataclass_fields__ if name not in omitted}
