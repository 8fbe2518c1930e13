"""The records of a world file, which are also the rows of a memory.

Each takes its fields and checks from a dataclass. Only what the files do otherwise is said here.
"""

import base64
from collections import Counter
from contextlib import suppress
from dataclasses import fields
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import AfterValidator, Field, PlainSerializer, create_model, field_validator, model_validator

from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.world.coverage import Camera
from ns_reasoner_ros.world.facts import (
    Appearance,
    Entity,
    Fact,
    FactKind,
    Sighting,
    Text,
    Told,
    Viewpoint,
    Word,
    fields_of,
)

FORMAT = "ns-world/1"

Content = dict[str, Any]
"""A record as it is in JSON."""
_Value = TypeVar("_Value")


def record_of(name: str, kind: Any, /, *omitted: str, base: type[Schema] = Schema, **changed: Any) -> Any:
    """A Schema with a dataclass's fields. `changed` adds or replaces some, each as a type and a default."""
    own: Any = {field.name: (field.type, field) for field in fields(kind) if field.name not in omitted}
    return create_model(name, __base__=base, **own | changed)


def content_of(record: type[Schema], value: object, **more: object) -> Content:
    """Those fields of a dataclass, and of `more`, that `record` has, under their names in the file."""
    given, wanted = fields_of(value) | more, record.model_fields.items()
    return {field.alias or name: given[name] for name, field in wanted if given.get(name) is not None}


def value_of(kind: type[_Value], record: Schema, **more: object) -> _Value:
    """The dataclass that a record stands for. `more` adds or replaces fields."""
    names = vars(kind)["__dataclass_fields__"]
    return kind(**{name: field for name, field in vars(record).items() if name in names} | more)


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[1] < span[0]:
        raise ValueError(f"its end ({span[1]:g}) is before its start ({span[0]:g})")
    return span


def _as_vector(given: Any) -> Any:
    """From a World's array or a file's text."""
    with suppress(ValueError, TypeError):
        is_array = isinstance(given, np.ndarray)
        packed = given.astype("<f4").tobytes() if is_array else base64.b64decode(given, validate=True)
        if np.isfinite(vector := np.frombuffer(packed, "<f4")).all():
            return vector
    raise ValueError("should be finite little-endian float32 values in base64")


class _FactChecks(Schema):
    @model_validator(mode="after")
    def _ends_after_start(self: Any) -> Any:
        if self.start is not None and self.end is not None:
            _ordered((self.start, self.end))
        return self


def _fact_record(name: str, predicate_name: str) -> Any:
    optional, predicate = (str | None, None), (Word, Field(alias=predicate_name))
    return record_of(name, Fact, "kind", base=_FactChecks, id=optional, predicate=predicate, camera=optional)


def _list_of(item: Any) -> tuple[Any, Any]:
    return list[item], Field(default_factory=list)


_Span = Annotated[tuple[float, float], AfterValidator(_ordered)]
_Spans = list[_Span]
_Vector = Annotated[
    Any, AfterValidator(_as_vector), PlainSerializer(lambda vector: base64.b64encode(vector).decode())
]

SAMPLE_RECORDS = {
    "sightings": record_of("sighting", Sighting, "entity", camera=(str, "camera")),
    "embeddings": record_of("embedding", Appearance, "entity", vector=(_Vector, ...)),
    "viewpoints": record_of("viewpoint", Viewpoint, "camera"),
}
"""By the name of the list that holds them, under their entity or camera."""
_ToldRecord: Any = record_of("told", Told)
EntityRecord: Any = record_of(
    "entity",
    Entity,
    told=(_ToldRecord | None, None),
    sightings=_list_of(SAMPLE_RECORDS["sightings"]),
    embeddings=_list_of(SAMPLE_RECORDS["embeddings"]),
)
CameraRecord: Any = record_of(
    "camera",
    Camera,
    run=(str, ""),
    stamp=(float | None, None),
    observed=_list_of(_Span),
    viewpoints=_list_of(SAMPLE_RECORDS["viewpoints"]),
)
_RelationRecord: Any = _fact_record("relation", "predicate")
_ActionRecord: Any = _fact_record("action", "verb")
_StateRecord: Any = _fact_record("state", "state")
SECTIONS = {
    FactKind.RELATION: ("relations", _RelationRecord),
    FactKind.ACTION: ("actions", _ActionRecord),
    FactKind.STATE: ("states", _StateRecord),
}
"""Each kind's list in the file, and its record."""


def entity_content(entity: Entity, told: Told | None) -> Content:
    """An entity's record with what was told of it, and without its samples."""
    return content_of(EntityRecord, entity, told=told and content_of(_ToldRecord, told))


class _SearchRecord(Schema):
    labels: list[str] = Field(default_factory=list)
    verbs: list[str] = Field(default_factory=list)
    attributes: list[str] = Field(default_factory=list)
    spans: _Spans | None = None


class WorldRecord(Schema):
    """A whole world file."""

    format: str
    time_origin: float | None = None
    frame_id: str | None = None
    observed: _Spans | None = None
    forgotten_until: float | None = None
    details_forgotten_until: float | None = None
    told_until: float | None = None
    lapses: list[tuple[float, float, Text]] = Field(default_factory=list)
    looked_for: list[_SearchRecord] | None = None
    marks: dict[Text, float] = Field(default_factory=dict)
    cameras: dict[str, CameraRecord] = Field(default_factory=dict)
    entities: list[EntityRecord]
    relations: list[_RelationRecord] = Field(default_factory=list)
    actions: list[_ActionRecord] = Field(default_factory=list)
    states: list[_StateRecord] = Field(default_factory=list)

    @field_validator("format")
    @classmethod
    def _readable(cls, name: str) -> str:
        if name != FORMAT:
            remedy = "upgrade ns-reasoner" if name.startswith("ns-world/") else "is this a world file?"
            raise ValueError(f'this version reads "{FORMAT}", not "{name}"; {remedy}')
        return name

    @field_validator("looked_for", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _ids_agree(self) -> "WorldRecord":
        known: set[str | None] = {None}
        for place, entity in enumerate(self.entities):
            if entity.id in known:
                raise ValueError(f'entities.{place}.id: "{entity.id}" is used twice')
            known.add(entity.id)
        uses = Counter(fact.id for fact in [*self.relations, *self.actions, *self.states])
        for section, _ in SECTIONS.values():
            for place, fact in enumerate(getattr(self, section)):
                if fact.id is not None and uses[fact.id] > 1:
                    raise ValueError(f'{section}.{place}.id: "{fact.id}" is used twice')
                named = [("subject", fact.subject), ("object", fact.object)]
                named += [(f"roles.{role}", filler) for role, ids in fact.roles.items() for filler in ids]
                for field, entity_id in named:
                    if entity_id not in known:
                        raise ValueError(f'{section}.{place}.{field}: no entity has the id "{entity_id}"')
        return self
