"""Brings an epoch's rows up to date by comparing two snapshots.

So nothing queues up while the disk is slow or full, and a write that failed is simply made again.
"""

import base64
import json
import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from pydantic import ValidationError

from ns_reasoner_ros.errors import describe_invalid
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.world import records
from ns_reasoner_ros.world.document import (
    Content,
    entity_content,
    fact_content,
    header_content,
    sample_content,
)
from ns_reasoner_ros.world.fact_table import FactColumns
from ns_reasoner_ros.world.facts import Appearance, Sighting, Viewpoint
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

logger = logging.getLogger(__name__)

_Samples = Sequence[Sighting | Appearance | Viewpoint]
_SAMPLE_RECORDS: dict[str, type[Schema]] = {
    "sightings": records.SightingRecord,
    "embeddings": records.EmbeddingRecord,
    "viewpoints": records.ViewpointRecord,
}
_text = json.JSONEncoder(separators=(",", ":"), default=float).encode
_NO_ROWS = np.zeros(0, np.intp)


def _series_of(snapshot: Snapshot) -> Mapping[str, Mapping[str, _Samples]]:
    return {
        "sightings": snapshot.sightings,
        "embeddings": snapshot.appearances,
        "viewpoints": snapshot.viewpoints,
    }


@dataclass(frozen=True)
class Saved:
    """What the file holds of one epoch."""

    snapshot: Snapshot = field(default_factory=lambda: World().snapshot())
    lengths: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """A snapshot's lists of samples go on growing, so this is how much of each is saved."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Saved":
        series = _series_of(snapshot).items()
        return cls(
            snapshot, {name: {owner: len(it) for owner, it in lists.items()} for name, lists in series}
        )


def write_changes(database: sqlite3.Connection, old: Saved, new: Saved) -> None:
    snapshot = new.snapshot
    header = (snapshot.epoch, snapshot.coverage.latest, _text(header_content(snapshot)))
    database.execute("REPLACE INTO epochs VALUES (?, ?, ?)", header)
    _write_entities(database, old.snapshot, snapshot)
    _write_facts(database, snapshot.epoch, old.snapshot.columns, snapshot.columns)
    for series in new.lengths:
        _write_samples(database, series, old, new)


def _is_readable(record: type[Schema], content: Content) -> bool:
    """Another program's updates may hold a NaN, and one such row would make the whole file unreadable."""
    try:
        record.model_validate(content)
    except ValidationError as error:
        _warn_once(record.__name__.removesuffix("Record").lower(), describe_invalid(error))
        return False
    return True


@lru_cache
def _warn_once(what: str, problem: str) -> None:
    logger.warning("A camera's %s is left out of the memory file (%s). Check its parsers.", what, problem)


def _write_entities(database: sqlite3.Connection, old: Snapshot, new: Snapshot) -> None:
    if old.index is new.index and old.told == new.told:
        return
    before = {entity.id: entity for entity in old.entities()}
    changed = [
        entity_content(it, new.told.get(it.id))
        for it in new.entities()
        if before.pop(it.id, None) is not it or old.told.get(it.id) is not new.told.get(it.id)
    ]
    database.executemany(
        "DELETE FROM entities WHERE epoch = ? AND id = ?", ((new.epoch, it) for it in before)
    )
    # An entity keeps its row, and with it its place in answers that list several.
    database.executemany(
        "INSERT INTO entities VALUES (?, ?, ?) "
        "ON CONFLICT (epoch, id) DO UPDATE SET content = excluded.content",
        ((new.epoch, it["id"], _text(it)) for it in changed if _is_readable(records.EntityRecord, it)),
    )


def _rows_only_in(columns: FactColumns, others: FactColumns) -> Iterator[int]:
    """Rows can be compared only within one table: after a rebuild, all of them count."""
    same_table = others.by_predicate if others.facts is columns.facts else ()
    for rows, other_rows in zip_longest(columns.by_predicate, same_table, fillvalue=_NO_ROWS):
        if rows is not other_rows:
            yield from np.setdiff1d(rows, other_rows, assume_unique=True).tolist()


def _write_facts(database: sqlite3.Connection, epoch: int, old: FactColumns, new: FactColumns) -> None:
    before = {old.facts[row].id: old.facts[row] for row in _rows_only_in(old, new)}
    cameras, changed = new.camera_names, []
    for row in sorted(_rows_only_in(new, old)):
        fact = new.facts[row]
        if before.pop(fact.id, None) is not fact:
            section, content = fact_content(fact, cameras[new.camera[row]])
            if _is_readable(records.FACT_RECORDS[section], content):
                changed.append((epoch, fact.id, section, _text(content)))
    database.executemany("DELETE FROM facts WHERE epoch = ? AND id = ?", ((epoch, it) for it in before))
    database.executemany("REPLACE INTO facts VALUES (?, ?, ?, ?)", changed)


def _write_samples(database: sqlite3.Connection, series: str, old: Saved, new: Saved) -> None:
    epoch = new.snapshot.epoch
    old_lists, new_lists = _series_of(old.snapshot)[series], _series_of(new.snapshot)[series]
    old_lengths, new_lengths = old.lengths.get(series, {}), new.lengths[series]
    for owner in old_lists.keys() | new_lists.keys():
        before, after = old_lists.get(owner, ()), new_lists.get(owner, ())
        saved, length = old_lengths.get(owner, 0), new_lengths.get(owner, 0)
        if before is after:
            changed = after[saved:length]
        else:
            by_time = {it.time: it for it in before[:saved]}
            changed = [it for it in after[:length] if by_time.pop(it.time, None) is not it]
            database.executemany(
                "DELETE FROM samples WHERE epoch = ? AND series = ? AND owner = ? AND time = ?",
                ((epoch, series, owner, time) for time in by_time),
            )
        for it in changed:
            content = sample_content(it)
            if _is_readable(_SAMPLE_RECORDS[series], content):
                vector = base64.b64decode(content.pop("vector")) if "vector" in content else None
                row = (epoch, series, owner, it.time, _text(content), vector)
                database.execute("REPLACE INTO samples VALUES (?, ?, ?, ?, ?, ?)", row)
