"""The values that a World is made of. Times are in seconds.

These are the files' records too: the checks in their annotations apply when one is read, written or told.
"""

import sys
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the image's width and height."""

Position = tuple[float, float, float]

Pose = tuple[float, float, float, float, float, float, float]
"""A position, then a quaternion as x, y, z, w."""

AttributeValue = str | bool | int | float

PERSON = "person"

MAX_VIEWS = 4
"""The appearances of one thing. A person has a stream of them."""
UNNAMED = "thing"
"""The label of what the vocabulary has no name for. Looking for it is noticing whatever is handled."""

ROBOT = "robot"
"""The id and the label of the robot itself."""

TOLD = "told"
"""The source of a fact that was told, and not seen."""

UNPLUGGED = "unplugged"
"""The source of the fact that a thing is out of view because its camera has fallen silent."""

IMPLIED = "/implied "
"""Is in the id of a fact that was drawn from a told one. Nobody will end it, so it ages like an action."""

RESEND_SEC = 2.0
"""Parsers repeat their entities and going facts this often, for a listener that started late."""

ZONE = "zone"
"""A further label of every entity that is a named place, and not an object."""

PRESENT = "present"
"""The state of being in the scene, seen or hidden. An entity with no such fact is always there."""

POSTURES = frozenset({"standing", "sitting", "lying"})

UNEXPLAINED = "unexplained"
"""The state of a person at whose hand a place changed, when what they did there was not made out."""

OUT_OF_VIEW = "out of view"
"""The state of a thing whose place the camera has turned away from: anything may happen to it."""

MISTAKABLE = "mistakable"
"""A moment at which the persons who share it may have been taken for one another."""


def tidy(text: str) -> str:
    """The text without stray spaces, and with accents in one form, so that neither makes another word."""
    return unicodedata.normalize("NFC", text).strip()


NonBlank = Annotated[str, Field(pattern=r"\S")]
Text = Annotated[str, AfterValidator(tidy)]
Word = Annotated[NonBlank, AfterValidator(tidy)]
Probability = Annotated[float, Field(ge=0, le=1)]
_Attributes = Mapping[Text, Text | bool | int | float]


class Span(NamedTuple):
    """A stretch of time."""

    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Entity:
    """A person, a thing or a place."""

    id: NonBlank
    label: Word
    name: Text | None = None
    attributes: _Attributes = field(default_factory=dict)
    position: Position | None = None
    confidence: Probability = 1.0
    """The probability that the thing is real and that `label` is a fair name for it."""
    other_labels: Mapping[Text, Probability] = field(default_factory=dict)
    """The same probability for other names: one object may fairly be called a jar or a bottle."""


@dataclass(frozen=True, slots=True)
class Told:
    """What was told of an entity. It goes before whatever a camera says."""

    label: Word | None = None
    name: Text | None = None
    attributes: _Attributes = field(default_factory=dict)
    position: Position | None = None
    lasting: bool = False
    """Whether the entity itself was told, so that it outlasts all that the cameras saw."""

    def over(self, entity: Entity) -> Entity:
        return replace(
            entity,
            label=self.label or entity.label,
            name=self.name or entity.name,
            attributes={**entity.attributes, **self.attributes},
            position=self.position or entity.position,
            confidence=1.0 if self.label else entity.confidence,
        )


class FactKind(str, Enum):
    """Whether a fact is something done, a relation between two entities, or the state of one."""

    ACTION = "action"
    RELATION = "relation"
    STATE = "state"


@dataclass(frozen=True, slots=True)
class Fact:
    """An action, a relation or a state. With no times it always holds; with no `end` it is still going."""

    id: str
    kind: FactKind
    subject: str
    predicate: Word
    """An action's verb ("put down"), a relation ("sitting on") or a state ("open")."""
    object: str | None = None
    roles: Mapping[Text, tuple[str, ...]] = field(default_factory=dict)
    """Further entities by preposition, such as `{"from": ("table1",)}`."""
    start: float | None = None
    end: float | None = None
    confidence: Probability = 1.0
    source: str | None = None
    """"camera", "told", "learned" or "unplugged"."""

    @property
    def participants(self) -> list[str]:
        named = [self.subject] if self.object is None else [self.subject, self.object]
        return named + [entity_id for ids in self.roles.values() for entity_id in ids]


_NO_ROLES: Mapping[str, tuple[str, ...]] = {}


def fields_of(value: Any) -> dict[str, Any]:
    """A dataclass's fields by name. Unlike `asdict`, it copies nothing."""
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def compact_fact(fields: dict[str, Any]) -> Fact:
    """A Fact that shares its words with others. Each message and row brings its own copy of every word."""
    for name in ("subject", "predicate", "object", "source"):
        fields[name] = fields[name] and sys.intern(fields[name])
    fields["roles"] = fields["roles"] or _NO_ROLES
    return Fact(**fields)


def restricted_to(fact: Fact, is_held: Callable[[str], object]) -> Fact | None:
    """The fact with only held entities in its roles, or None if its subject or object is not held."""
    if not is_held(fact.subject) or (fact.object is not None and not is_held(fact.object)):
        return None
    if not fact.roles:
        return fact
    roles = {role: held for role, ids in fact.roles.items() if (held := tuple(filter(is_held, ids)))}
    return fact if roles == fact.roles else replace(fact, roles=roles)


def is_long_unseen(fact: Fact, horizon: float) -> bool:
    """Whether it says that its subject has been out of view since before `horizon`."""
    is_going = fact.end is None and fact.start is not None and fact.source != TOLD
    return is_going and fact.predicate == OUT_OF_VIEW and (fact.start or 0.0) < horizon


@dataclass(frozen=True, slots=True)
class Candidate:
    """A fact that may be so, with the signs of it in place of a confidence."""

    fact: Fact
    calibrator: Literal["having", "phrase", "posture"]
    signs: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Sighting:
    """Where an entity was. It stays there until its next sighting."""

    entity: str
    time: float
    camera: str
    box: Box
    position: Position | None = None


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """Where a camera pointed. Adding `offset` to a box undoes the camera's own turning."""

    camera: str
    time: float
    offset: tuple[float, float]
    pose: Pose | None = None
    """Of its optical frame (x right, y down, z away), in the World's fixed frame."""


@dataclass(frozen=True, slots=True, eq=False)
class Appearance:
    """How an entity looked: a unit vector that can be compared with phrases embedded by `model`."""

    entity: str
    time: float
    model: str
    vector: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class LookedFor:
    """What perception would have reported, had it been there."""

    labels: frozenset[str]
    verbs: frozenset[str]
    """Verbs, relations and states alike."""
    attributes: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Update:
    """What one camera's parsers learned from a frame, in the time of its stamps.

    Entities and facts replace those with the same id, so a repeated update does no harm.
    """

    camera: str
    run: str
    """Changes when a parser starts afresh, which ends every fact that the last run left going."""
    stamp: float
    observed: Span | None
    """The unbroken stretch of watching that ends at `stamp`, or None if the lens is covered."""
    looked_for: LookedFor
    entities: tuple[Entity, ...] = ()
    facts: tuple[Fact, ...] = ()
    retracted: tuple[str, ...] = ()
    """Ids of facts and entities that later frames showed to be mistakes."""
    sightings: tuple[Sighting, ...] = ()
    appearances: tuple[Appearance, ...] = ()
    viewpoint: Viewpoint | None = None
    frame_id: str | None = None
    """The fixed frame of its positions. With none they are from the camera: x away, y left, z up."""
    sideways: bool = False
    """The camera has plainly been on its side or upside down, for all of this run so far."""
