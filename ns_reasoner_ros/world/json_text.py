"""A world file's text, a record at a time, so that saving takes little more RAM than the World has."""

import json
from collections.abc import Iterable, Iterator

from ns_reasoner_ros.schema import Schema, validate
from ns_reasoner_ros.world.document import (
    SECTIONS,
    Content,
    entity_content,
    fact_content,
    header_content,
    sample_content,
)
from ns_reasoner_ros.world.facts import Appearance, Entity, Sighting, Viewpoint
from ns_reasoner_ros.world.records import (
    FACT_RECORDS,
    CameraRecord,
    EmbeddingRecord,
    EntityRecord,
    SightingRecord,
    ViewpointRecord,
    WorldRecord,
)
from ns_reasoner_ros.world.snapshot import Snapshot

_Pieces = Iterable[str]


def json_pieces(snapshot: Snapshot, *, embeddings: bool) -> Iterator[str]:
    header = header_content(snapshot)
    cameras = header.pop("cameras")
    yield _text(WorldRecord, header | {"entities": []}).removesuffix(',"entities":[]}')
    names = dict.fromkeys([*cameras, *snapshot.viewpoints])
    yield from _between(
        ',"cameras":{', (_camera(snapshot, name, cameras.get(name, {})) for name in names), "}"
    )
    yield ',"entities":['
    yield from _between("", (_entity(snapshot, each, embeddings) for each in snapshot.entities()), "")
    yield "]"
    facts = snapshot.facts_with_cameras()
    for kind, (section, _) in SECTIONS.items():
        contents = (fact_content(fact, camera)[1] for fact, camera in facts if fact.kind is kind)
        yield from _between(
            f',"{section}":[', ([_text(FACT_RECORDS[section], each)] for each in contents), "]"
        )
    yield "}"


def _camera(snapshot: Snapshot, name: str, content: Content) -> Iterator[str]:
    fields = _text(CameraRecord, content).removesuffix("}")
    yield f"{json.dumps(name, ensure_ascii=False)}:{fields}"
    key = '"viewpoints"' if fields == "{" else ',"viewpoints"'
    yield from _samples(key, ViewpointRecord, snapshot.viewpoints.get(name, ()))
    yield "}"


def _entity(snapshot: Snapshot, entity: Entity, embeddings: bool) -> Iterator[str]:
    yield _text(EntityRecord, entity_content(entity, snapshot.told.get(entity.id))).removesuffix("}")
    yield from _samples(',"sightings"', SightingRecord, snapshot.sightings.get(entity.id, ()))
    if embeddings:
        yield from _samples(',"embeddings"', EmbeddingRecord, snapshot.appearances.get(entity.id, ()))
    yield "}"


def _samples(key: str, record: type[Schema], samples: Iterable[Sighting | Appearance | Viewpoint]) -> _Pieces:
    # A live World's series grow meanwhile, hence the copy.
    return _between(f"{key}:[", ([_text(record, sample_content(each))] for each in tuple(samples)), "]")


def _between(opening: str, items: Iterable[_Pieces], closing: str) -> Iterator[str]:
    """With commas. Nothing at all for no items, since empty lists are left out of the file."""
    count = 0
    for count, item in enumerate(items, 1):
        yield opening if count == 1 else ","
        yield from item
    if count:
        yield closing


def _text(record: type[Schema], content: Content) -> str:
    checked = validate(record, content, "the World being saved")
    return checked.model_dump_json(by_alias=True, exclude_defaults=True)
