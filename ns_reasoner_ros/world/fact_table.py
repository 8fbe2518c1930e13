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

NO_ROWS = np.zeros(0, np.intp)

_EMPTY_ARRAYS: list[Any] = [NO_ROWS] * 4 + [np.zeros(0)] * 3 + [NO_ROWS] * 3
"""The arrays of a FactColumns with no facts."""
_MAX_WAITING = 1000
"""Writers keep the columns this near to date, so that no question pays for a long quiet spell."""


class Predicate(NamedTuple):
    """A verb, a relation or a state, in lower case."""

    kind: FactKind
    word: str


@dataclass(frozen=True, slots=True, eq=False)
class FactColumns:
    """One row for each fact. Entities, predicates, roles and cameras appear by number."""

    facts: list[Fact]
    by_predicate: Sequence[NDArray[np.intp]]
    """For each predicate, its rows in order, without those that were replaced or retracted."""
    predicates: Mapping[Predicate, int]
    roles: Mapping[str, int]
    cameras: Mapping[str | None, int]
    """Told facts count as those of a camera called TELLER."""
    predicate: NDArray[np.intp]
    subject: NDArray[np.intp]
    object: NDArray[np.intp]
    camera: NDArray[np.intp]
    start: NDArray[np.float64]
    """Minus infinity where the fact has no start."""
    end: NDArray[np.float64]
    """Infinity where it has no end."""
    confidence: NDArray[np.float64]
    role_row: NDArray[np.intp]
    role_name: NDArray[np.intp]
    role_entity: NDArray[np.intp]

    @property
    def camera_names(self) -> list[str | None]:
        """By number."""
        return [None if name == TELLER else name for name in self.cameras]

    def rows_of(self, predicate: Predicate) -> NDArray[np.intp]:
        return self.by_predicate[self.predicates[predicate]] if predicate in self.predicates else NO_ROWS

    def current_rows(self, mask: NDArray[np.bool_] | None = None) -> list[int]:
        """In order, without those that were replaced or retracted, or that `mask` leaves out."""
        rows = np.concatenate([NO_ROWS, *self.by_predicate])
        return sorted((rows if mask is None else rows[mask[rows]]).tolist())


class _GrowingArrays:
    """Equally long arrays that grow by doubling. Appended rows wait in a list until someone reads.

    The arrays that it starts from are full, so they are copied before anything is written.
    """

    def __init__(self, *arrays: NDArray[Any]) -> None:
        self._arrays, self._length = list(arrays), len(arrays[0])
        self.waiting: list[tuple[float, ...]] = []

    def read(self) -> list[NDArray[Any]]:
        if self.waiting:
            stored, self._length = self._length, self._length + len(self.waiting)
            for place, values in enumerate(zip(*self.waiting, strict=True)):
                array = self._arrays[place]
                if self._length > len(array):
                    self._arrays[place] = np.empty(2 * self._length, array.dtype)
                    self._arrays[place][:stored] = array[:stored]
                self._arrays[place][stored : self._length] = values
            self.waiting = []
        return [array[: self._length] for array in self._arrays]


class ColumnWriter:
    """Appends facts to the columns of `base`, which is left as it is. `number_of` numbers an entity's id."""

    def __init__(self, number_of: Callable[[str | None], int], base: FactColumns) -> None:
        self._number_of = number_of
        self._indexed = len(base.start)
        self._facts = base.facts[: self._indexed]
        self._columns = _GrowingArrays(
            base.predicate, base.subject, base.object, base.camera, base.start, base.end, base.confidence
        )
        self._role_columns = _GrowingArrays(base.role_row, base.role_name, base.role_entity)
        self._by_predicate = list(base.by_predicate)
        self._retired: list[int] = []
        self._predicates, self._roles = dict(base.predicates), dict(base.roles)
        self._cameras = dict(base.cameras)

    def append(self, fact: Fact, camera: str | None) -> None:
        row, predicate = len(self._facts), Predicate(fact.kind, fact.predicate.lower())
        self._facts.append(fact)
        self._columns.waiting.append(
            (
                self._predicates.setdefault(predicate, len(self._predicates)),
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
            self._role_columns.waiting += [(row, name, self._number_of(filler)) for filler in entity_ids]
        if len(self._columns.waiting) >= _MAX_WAITING:
            self.freeze()

    def freeze(self) -> FactColumns:
        arrays = [*self._columns.read(), *self._role_columns.read()]
        numberings = dict(self._predicates), dict(self._roles), dict(self._cameras)
        return FactColumns(self._facts, self._index(arrays[0]), *numberings, *arrays)

    def _index(self, predicate: NDArray[np.intp]) -> tuple[NDArray[np.intp], ...]:
        """Bring the index up to date, touching only the predicates that changed."""
        index = self._by_predicate
        index += [NO_ROWS] * (len(self._predicates) - len(index))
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


class FactTable(ColumnWriter):
    """A World's facts by id: one replaces another of the same id."""

    def __init__(self, number_of: Callable[[str | None], int]) -> None:
        super().__init__(number_of, FactColumns([], (), {}, {}, {}, *_EMPTY_ARRAYS))
        self._rows: dict[str, int] = {}
        self._seen_by: list[str | None] = []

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
        return [(self._facts[row], self._seen_by[row]) for row in columns.current_rows(columns.end == np.inf)]

    def about(self, subject: str, predicate: Predicate) -> list[Fact]:
        columns = self.freeze()
        rows = columns.rows_of(predicate)
        return [self._facts[row] for row in rows[columns.subject[rows] == self._number_of(subject)].tolist()]

    @property
    def mostly_retired(self) -> bool:
        return len(self._facts) > 2 * len(self._rows) + 1000

    def put(self, fact: Fact, camera: str | None) -> None:
        if fact.id in self._rows:
            if self.get(fact.id) == fact:
                return
            self.remove(fact.id)
        self._rows[fact.id] = len(self._facts)
        self._seen_by.append(camera)
        self.append(fact, camera)

    def remove(self, fact_id: str) -> None:
        if fact_id in self._rows:
            self._retired.append(self._rows.pop(fact_id))
