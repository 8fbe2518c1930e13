"""Between a World and the content of a world file, which a memory file holds too, in pieces."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ns_reasoner_ros.schema import Schema, validate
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
    fields_of,
)
from ns_reasoner_ros.world.records import (
    FORMAT,
    SAMPLE_RECORDS,
    SECTIONS,
    CameraRecord,
    Content,
    EntityRecord,
    WorldRecord,
    content_of,
    entity_content,
    value_of,
)
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World


def world_from(
    content: Content,
    origin: object,
    more_facts: Iterable[tuple[Fact, str | None]] = (),
    more_looks: Iterable[Appearance] = (),
) -> World:
    """The World of a file's content. `origin` is blamed for a mistake; `more_facts` come with cameras."""
    record = validate(WorldRecord, content, origin)
    entities, facts = record.entities, [*_facts_from(record), *more_facts]
    looks = (value_of(Appearance, look, entity=owner.id) for owner in entities for look in owner.embeddings)
    return World.of(
        (value_of(Entity, entity) for entity in entities),
        (fact for fact, _ in facts),
        coverage=_coverage_from(record),
        seen_by={fact.id: camera for fact, camera in facts if camera is not None},
        sightings=(
            value_of(Sighting, seen, entity=owner.id) for owner in entities for seen in owner.sightings
        ),
        appearances=chain(looks, more_looks),
        viewpoints=(
            value_of(Viewpoint, viewpoint, camera=name)
            for name, camera in record.cameras.items()
            for viewpoint in camera.viewpoints
        ),
        marks=record.marks,
        told={entity.id: value_of(Told, entity.told) for entity in entities if entity.told},
        time_origin=record.time_origin,
        frame_id=record.frame_id,
    )


def fact_from(record: Schema, kind: FactKind, fact_id: str) -> tuple[Fact, str | None]:
    """The fact in a record, and the camera that saw it."""
    fields = vars(record) | {"id": fact_id, "kind": kind}
    camera = fields.pop("camera")
    return compact_fact(fields), camera and sys.intern(camera)


def _facts_from(record: WorldRecord) -> Iterator[tuple[Fact, str | None]]:
    taken = {fact.id for fact in [*record.relations, *record.actions, *record.states]}
    for kind, (section, _) in SECTIONS.items():
        for place, fact in enumerate(getattr(record, section)):
            fact_id = fact.id or f"{section}.{place}"
            while not fact.id and fact_id in taken:
                fact_id += "+"
            yield fact_from(fact, kind, fact_id)


def _spans_from(spans: Iterable[tuple[float, float]] | None) -> tuple[Span, ...] | None:
    return None if spans is None else merge_spans(Span(*span) for span in spans)


def _coverage_from(record: WorldRecord) -> Coverage:
    cameras = {}
    for name, camera in record.cameras.items():
        if camera.observed or camera.stamp is not None:
            stamp = camera.stamp or max((end for _, end in camera.observed), default=0.0)
            cameras[name] = value_of(Camera, camera, stamp=stamp, observed=_spans_from(camera.observed))
    observed = record.observed
    if observed is None and cameras:
        observed = [span for camera in cameras.values() for span in camera.observed]
    searches = []
    for search in record.looked_for or ():
        sought = LookedFor(*map(frozenset, (search.labels, search.verbs, search.attributes)))
        searches.append(Search(sought, _spans_from(search.spans)))
    return value_of(
        Coverage,
        record,
        observed=_spans_from(observed),
        cameras=cameras,
        searches=None if record.looked_for is None else tuple(searches),
        lapses=tuple(Lapse(*lapse) for lapse in record.lapses),
    )


def header_content(snapshot: Snapshot) -> Content:
    """A file's content without the entities, facts and viewpoints."""
    coverage = snapshot.coverage
    content: Content = {
        "format": FORMAT,
        "time_origin": snapshot.time_origin,
        "frame_id": snapshot.frame_id,
        "observed": coverage.observed,
        "forgotten_until": coverage.forgotten_until,
        "told_until": coverage.told_until,
        "marks": snapshot.marks,
        "cameras": {name: content_of(CameraRecord, camera) for name, camera in coverage.cameras.items()},
    }
    if coverage.details_forgotten_until is not None:
        content["details_forgotten_until"] = coverage.details_forgotten_until
    if coverage.lapses:
        content["lapses"] = coverage.lapses
    if coverage.searches is not None:
        content["looked_for"] = list(map(_search_content, coverage.searches))
    return content


def _search_content(search: Search) -> Content:
    return {"spans": search.spans} | {
        key: sorted(words) for key, words in fields_of(search.looked_for).items()
    }


def json_pieces(snapshot: Snapshot, *, embeddings: bool) -> Iterator[str]:
    """A world file's text, a record at a time, so that saving takes little more RAM than the World has."""
    header = header_content(snapshot)
    cameras = header.pop("cameras")

    def camera_pieces(name: str) -> Iterator[str]:
        yield json.dumps(name, ensure_ascii=False) + ":"
        yield from _with_samples(
            CameraRecord, cameras.get(name, {}), viewpoints=snapshot.viewpoints.get(name, ())
        )

    def entity_pieces(entity: Entity) -> Iterator[str]:
        return _with_samples(
            EntityRecord,
            entity_content(entity, snapshot.told.get(entity.id)),
            sightings=snapshot.sightings.get(entity.id, ()),
            embeddings=snapshot.appearances.get(entity.id, ()) if embeddings else (),
        )

    yield _text(WorldRecord, header | {"entities": []}).removesuffix(',"entities":[]}')
    yield from _between(',"cameras":{', map(camera_pieces, cameras | dict(snapshot.viewpoints)), "}")
    yield from chain([',"entities":['], _between("", map(entity_pieces, snapshot.entities()), ""), "]")
    facts = snapshot.facts_with_cameras()
    for kind, (section, record) in SECTIONS.items():
        contents = (content_of(record, fact, camera=camera) for fact, camera in facts if fact.kind is kind)
        yield from _between(f',"{section}":[', ([_text(record, content)] for content in contents), "]")
    yield "}"


def _with_samples(record: type[Schema], content: Content, **lists: Sequence[object]) -> Iterator[str]:
    yield (opening := _text(record, content).removesuffix("}"))
    for series, samples in lists.items():
        sample_record, comma = SAMPLE_RECORDS[series], "" if opening == "{" else ","
        # A live World's series grow meanwhile, hence the copy.
        texts = ([_text(sample_record, content_of(sample_record, sample))] for sample in tuple(samples))
        yield from _between(f'{comma}"{series}":[', texts, "]")
    yield "}"


def _between(opening: str, items: Iterable[Iterable[str]], closing: str) -> Iterator[str]:
    """With commas. Nothing at all for no items, since empty lists are left out of the file."""
    count = 0
    for count, pieces in enumerate(items, 1):
        yield opening if count == 1 else ","
        yield from pieces
    if count:
        yield closing


def _text(record: type[Schema], content: Content) -> str:
    checked = validate(record, content, "the World being saved")
    return checked.model_dump_json(by_alias=True, exclude_defaults=True)
