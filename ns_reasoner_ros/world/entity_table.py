"""Entities by number, and by the words that describe them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.world.facts import AttributeValue, Entity

NOBODY = 0
"""The number that stands for a fact's missing object."""

LABEL = "label"
NAME = "name"


class Term(NamedTuple):
    """A way to describe an entity: `label`, `name` or an attribute, and its value in lower case."""

    key: str
    value: str


REAL = Term("", "")
"""Describes every entity, with the probability that it is real."""


class _Members(NamedTuple):
    numbers: NDArray[np.intp]
    probabilities: NDArray[np.float64]


def spell(value: AttributeValue) -> str:
    """An attribute's value as an answer gives it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _terms(entity: Entity) -> Iterator[tuple[Term, float]]:
    real = max([entity.confidence, *entity.other_labels.values()])
    yield REAL, real
    for label, probability in {**entity.other_labels, entity.label: entity.confidence}.items():
        yield Term(LABEL, label.lower()), probability
    if entity.name:
        yield Term(NAME, entity.name.lower()), real
    for key, value in entity.attributes.items():
        yield Term(key.lower(), spell(value).lower()), real


@dataclass(frozen=True, slots=True)
class EntityIndex:
    """The entities at one moment, by number, by id and by term."""

    by_number: tuple[Entity | None, ...]
    """None for NOBODY, and for an id that was retracted or never described."""
    numbers: Mapping[str, int]
    members: Mapping[Term, _Members]
    terms: frozenset[Term]

    def number(self, entity_id: str | None) -> int:
        return NOBODY if entity_id is None else self.numbers[entity_id]


_NO_ENTITIES = EntityIndex((None,), {}, {}, frozenset())


class EntityTable:
    """Entities as they change, starting from those of `base`, which is left as it is."""

    def __init__(self, base: EntityIndex = _NO_ENTITIES) -> None:
        self._by_number, self._numbers = list(base.by_number), dict(base.numbers)
        self._base = self._index = base
        self._members: dict[Term, dict[int, float]] = {}
        self._stale: set[Term] = set()

    def __iter__(self) -> Iterator[Entity]:
        return filter(None, self._by_number)

    def __len__(self) -> int:
        return len(self._numbers)

    def get(self, entity_id: str) -> Entity | None:
        return self._by_number[self._numbers.get(entity_id, NOBODY)]

    def number(self, entity_id: str | None) -> int:
        """Numbers an id at first sight, since a fact may arrive before its entities do."""
        if entity_id is None:
            return NOBODY
        if entity_id not in self._numbers:
            self._numbers[entity_id] = len(self._by_number)
            self._by_number.append(None)
        return self._numbers[entity_id]

    def put(self, entity: Entity) -> None:
        if self.get(entity.id) == entity:
            return
        self.remove(entity.id)
        number = self.number(entity.id)
        self._by_number[number] = entity
        for term, probability in _terms(entity):
            self._members_to_change(term)[number] = probability

    def remove(self, entity_id: str) -> None:
        if entity := self.get(entity_id):
            number = self._numbers[entity_id]
            self._by_number[number] = None
            for term, _ in _terms(entity):
                self._members_to_change(term).pop(number, None)

    def _members_to_change(self, term: Term) -> dict[int, float]:
        if term not in self._members:
            columns = self._base.members.get(term, ())
            self._members[term] = dict(zip(*(column.tolist() for column in columns), strict=True))
        self._stale.add(term)
        return self._members[term]

    def freeze(self) -> EntityIndex:
        """An index that later changes leave alone. Only the terms that changed are rebuilt."""
        old = self._index
        grown = len(old.by_number) != len(self._by_number)
        if not self._stale and not grown:
            return old
        members = dict(old.members)
        for term in self._stale:
            # A question can still use the base's words when they no longer describe anything.
            if (found := self._members[term]) or term in self._base.terms:
                members[term] = _Members(np.fromiter(found, np.intp), np.fromiter(found.values(), np.float64))
            else:
                members.pop(term, None)
        same_terms = all((term in members) == (term in old.terms) for term in self._stale)
        self._stale.clear()
        self._index = EntityIndex(
            tuple(self._by_number),
            dict(self._numbers) if grown else old.numbers,
            members,
            old.terms if same_terms else frozenset(members),
        )
        return self._index
