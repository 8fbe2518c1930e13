"""The world file's fields, and the checks on them."""

import base64
import binascii
import unicodedata
from collections import Counter
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, field_validator, model_validator

from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.world.facts import Box, Position

FORMAT = "ns-world/1"


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[1] < span[0]:
        raise ValueError(f"its end ({span[1]:g}) is before its start ({span[0]:g})")
    return span


def encode_vector(vector: NDArray[np.float32]) -> str:
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()


def decode_vector(text: str) -> NDArray[np.float32]:
    return np.frombuffer(base64.b64decode(text, validate=True), "<f4")


def _decodable(text: str) -> str:
    try:
        if np.isfinite(decode_vector(text)).all():
            return text
    except (binascii.Error, ValueError):
        pass
    raise ValueError("should be finite little-endian float32 values in base64")


def tidy(text: str) -> str:
    """A stray space, or an accent as macOS stores it, must not make another word of it."""
    return unicodedata.normalize("NFC", text).strip()


Id = Annotated[str, Field(pattern=r"\S")]
Text = Annotated[str, AfterValidator(tidy)]
Word = Annotated[Id, AfterValidator(tidy)]
Attributes = dict[Text, Text | bool | int | float]
Probability = Annotated[float, Field(ge=0, le=1)]
Spans = list[Annotated[tuple[float, float], AfterValidator(_ordered)]]


class SightingRecord(Schema):
    time: float
    camera: str = "camera"
    box: Box
    position: Position | None = None


class EmbeddingRecord(Schema):
    time: float
    model: str
    vector: Annotated[str, AfterValidator(_decodable)]


class ToldRecord(Schema):
    label: Word | None = None
    name: Text | None = None
    attributes: Attributes = Field(default_factory=dict)
    position: Position | None = None
    lasting: bool = False


class EntityRecord(Schema):
    id: Id
    label: Word
    name: Text | None = None
    attributes: Attributes = Field(default_factory=dict)
    position: Position | None = None
    confidence: Probability = 1.0
    other_labels: dict[Text, Probability] = Field(default_factory=dict)
    told: ToldRecord | None = None
    sightings: list[SightingRecord] = Field(default_factory=list)
    embeddings: list[EmbeddingRecord] = Field(default_factory=list)


class FactRecord(Schema):
    id: str | None = None
    subject: str
    object: str | None = None
    roles: dict[Text, tuple[str, ...]] = Field(default_factory=dict)
    start: float | None = None
    end: float | None = None
    confidence: Probability = 1.0
    source: str | None = None
    camera: str | None = None

    @model_validator(mode="after")
    def _ends_after_start(self) -> "FactRecord":
        if self.start is not None and self.end is not None:
            _ordered((self.start, self.end))
        return self


class ActionRecord(FactRecord):
    predicate: Word = Field(alias="verb")


class RelationRecord(FactRecord):
    predicate: Word


class StateRecord(FactRecord):
    predicate: Word = Field(alias="state")


FACT_RECORDS: dict[str, type[ActionRecord | RelationRecord | StateRecord]] = {
    "actions": ActionRecord,
    "relations": RelationRecord,
    "states": StateRecord,
}


class ViewpointRecord(Schema):
    time: float
    offset: tuple[float, float]
    pose: tuple[float, float, float, float, float, float, float] | None = None


class CameraRecord(Schema):
    run: str = ""
    stamp: float | None = None
    observed: Spans = Field(default_factory=list)
    sideways_until: float | None = None
    viewpoints: list[ViewpointRecord] = Field(default_factory=list)


class SearchRecord(Schema):
    labels: list[str] = Field(default_factory=list)
    verbs: list[str] = Field(default_factory=list)
    attributes: list[str] = Field(default_factory=list)
    spans: Spans | None = None


class WorldRecord(Schema):
    format: str
    time_origin: float | None = None
    frame_id: str | None = None
    observed: Spans | None = None
    forgotten_until: float | None = None
    details_forgotten_until: float | None = None
    told_until: float | None = None
    lapses: list[tuple[float, float, Text]] = Field(default_factory=list)
    looked_for: list[SearchRecord] | None = None
    marks: dict[Text, float] = Field(default_factory=dict)
    cameras: dict[str, CameraRecord] = Field(default_factory=dict)
    entities: list[EntityRecord]
    relations: list[RelationRecord] = Field(default_factory=list)
    actions: list[ActionRecord] = Field(default_factory=list)
    states: list[StateRecord] = Field(default_factory=list)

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
        known: set[str] = set()
        for place, entity in enumerate(self.entities):
            if entity.id in known:
                raise ValueError(f'entities.{place}.id: "{entity.id}" is used twice')
            known.add(entity.id)
        uses = Counter(fact.id for fact in [*self.relations, *self.actions, *self.states])
        for section in ("relations", "actions", "states"):
            for place, fact in enumerate(getattr(self, section)):
                if fact.id is not None and uses[fact.id] > 1:
                    raise ValueError(f'{section}.{place}.id: "{fact.id}" is used twice')
                roles = [(f"roles.{role}", each) for role, ids in fact.roles.items() for each in ids]
                for name, each in [("subject", fact.subject), ("object", fact.object), *roles]:
                    if each is not None and each not in known:
                        raise ValueError(f'{section}.{place}.{name}: no entity has the id "{each}"')
        return self
