"""Facts as NumPy columns, indexed by predicate.

Rows are only ever appended, and a replaced row is merely left out of the index. So a reader shares
the columns with the writer and needs no lock: its index is never changed, only succeeded.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.world.facts import TOLD, Fact, FactKind

TELLER = "(told)"

_MAX_WAITING = 1000
"""Writers keep the columns this near to date, so that no question pays for a long quiet spell."""


class Predicate(NamedTuple):
    kind: FactKind
    word: str


@dataclass(frozen=True, slots=True, eq=False)
class FactColumns:
    """One row for each fact. Entities, predicates, roles and cameras appear by number."""

    facts: Sequence[Fact]
    predicate: NDArray[np.intp]
    subject: NDArray[np.intp]
    object: NDArray[np.intp]
    camera: NDArray[np.intp]
    start: NDArray[np.float64]
    """Minus infinity where the fact has no start."""
    end: NDArray[np.float64]
    """Infinity where it has no end."""
    confidence: NDArray[np.float64]
    by_predicate: Sequence[NDArray[np.intp]]
    """For each predicate, its rows in order, without those that were replaced or retracted."""
    role_row: NDArray[np.intp]
    role_name: NDArray[np.intp]
    role_entity: NDArray[np.intp]
    predicates: Mapping[Predicate, int]
    roles: Mapping[str, int]
    cameras: Mapping[str | None, int]
    """Told facts count as those of a camera called TELLER."""

    @property
    def camera_names(self) -> list[str | None]:
        """By number."""
        return [None if name == TELLER else name for name in self.cameras]


class _Columns:
    """Equally long arrays that grow by doubling. Appended rows wait in a list until someone reads."""

    def __init__(self, *types: type[np.generic]) -> None:
        self._arrays: list[NDArray[Any]] = [np.empty(0, kind) for kind in types]
        self._length = 0
        self.waiting: list[tuple[float, ...]] = []

    def read(self) -> list[NDArray[Any]]:
        if self.waiting:
            length = self._length + len(self.waiting)
            if length > len(self._arrays[0]):
                self._arrays = [np.resize(array, 2 * length) for array in self._arrays]
            for array, values in zip(self._arrays, zip(*self.waiting, strict=True), strict=True):
                array[self._length : length] = values
            self._length = length
            self.waiting = []
        return [array[: self._length] for array in self._arrays]


class FactTable:
    def __init__(self, number_of: Callable[[str | None], int]) -> None:
        self._number_of = number_of
        self._facts: list[Fact] = []
        self._rows: dict[str, int] = {}
        self._seen_by: list[str | None] = []
        self._columns = _Columns(*[np.intp] * 4, *[np.float64] * 3)
        self._role_columns = _Columns(*[np.intp] * 3)
        self._by_predicate: list[NDArray[np.intp]] = []
        self._indexed = 0
        self._retired: list[int] = []
        self._predicates: dict[Predicate, int] = {}
        self._roles: dict[str, int] = {}
        self._cameras: dict[str | None, int] = {}

    def __iter__(self) -> Iterator[tuple[Fact, str | None]]:
        """Each current fact, and the camera that saw it."""
        return ((self._facts[row], self._seen_by[row]) for row in self._rows.values())

    def __len__(self) -> int:
        return len(self._rows)

    def get(self, fact_id: str) -> Fact | None:
        return self._facts[self._rows[fact_id]] if fact_id in self._rows else None

    def camera_of(self, fact_id: str) -> str | None:
        return self._seen_by[self._rows[fact_id]]

    def going(self) -> list[tuple[Fact, str | None]]:
        """Those with no end, at a cost that hardly grows with the history."""
        columns = self.freeze()
        rows = sorted(
            row for rows in columns.by_predicate for row in rows[columns.end[rows] == np.inf].tolist()
        )
        return [(self._facts[row], self._seen_by[row]) for row in rows]

    def about(self, subject: str, predicate: Predicate) -> list[Fact]:
        columns = self.freeze()
        if predicate not in columns.predicates:
            return []
        rows = columns.by_predicate[columns.predicates[predicate]]
        return [self._facts[row] for row in rows[columns.subject[rows] == self._number_of(subject)].tolist()]

    @property
    def mostly_retired(self) -> bool:
        return len(self._facts) > 2 * len(self._rows) + 1000

    def put(self, fact: Fact, camera: str | None) -> None:
        if fact.id in self._rows:
            if self.get(fact.id) == fact:
                return
            self.remove(fact.id)
        row = self._rows[fact.id] = len(self._facts)
        self._facts.append(fact)
        self._seen_by.append(camera)
        self._columns.waiting.append(
            (
                self._predicates.setdefault(
                    Predicate(fact.kind, fact.predicate.lower()), len(self._predicates)
                ),
                self._number_of(fact.subject),
                self._number_of(fact.object),
                self._cameras.setdefault(TELLER if fact.source == TOLD else camera, len(self._cameras)),
                -math.inf if fact.start is None else fact.start,
                math.inf if fact.end is None else fact.end,
                fact.confidence,
            )
        )
        for role, entity_ids in fact.roles.items():
            name = self._roles.setdefault(role.lower(), len(self._roles))
            self._role_columns.waiting += [(row, name, self._number_of(each)) for each in entity_ids]
        if len(self._columns.waiting) >= _MAX_WAITING:
            self.freeze()

    def remove(self, fact_id: str) -> None:
        if fact_id in self._rows:
            self._retired.append(self._rows.pop(fact_id))

    def freeze(self) -> FactColumns:
        predicate, subject, obj, camera, start, end, confidence = self._columns.read()
        role_row, role_name, role_entity = self._role_columns.read()
        return FactColumns(
            self._facts,
            predicate,
            subject,
            obj,
            camera,
            start,
            end,
            confidence,
            self._index(predicate),
            role_row,
            role_name,
            role_entity,
            dict(self._predicates),
            dict(self._roles),
            dict(self._cameras),
        )

    def _index(self, predicate: NDArray[np.intp]) -> tuple[NDArray[np.intp], ...]:
        """Bring the index up to date, touching only the predicates that changed."""
        index = self._by_predicate
        index += [np.zeros(0, np.intp)] * (len(self._predicates) - len(index))
        added: defaultdict[int, list[int]] = defaultdict(list)
        retired: defaultdict[int, list[int]] = defaultdict(list)
        for row, number in enumerate(predicate[self._indexed :].tolist(), self._indexed):
            added[number].append(row)
        for row in sorted(self._retired):
            retired[int(predicate[row])].append(row)
        for number in added.keys() | retired.keys():
            # Rows are in order and few are retired at a time, so one copy of the pieces between does it.
            rows, gone = index[number], retired[number]
            cuts = rows.searchsorted([row for row in gone if row < self._indexed]).tolist()
            pieces = [rows[start + 1 : end] for start, end in pairwise([-1, *cuts, len(rows)])]
            fresh = np.array(sorted(set(added[number]).difference(gone)), np.intp)
            index[number] = np.concatenate([*pieces, fresh])
        self._indexed, self._retired = len(predicate), []
        return tuple(index)
