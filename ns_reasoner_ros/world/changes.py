"""Changes an epoch's rows in a memory file: brings them up to date, or forgets them.

Updating compares two snapshots. So nothing queues up while the disk is slow or full, and a write that
failed is simply made again.
"""

import json
import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from pydantic import ValidationError

from ns_reasoner_ros.errors import describe_invalid
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.world.document import header_content
from ns_reasoner_ros.world.fact_table import NO_ROWS, FactColumns
from ns_reasoner_ros.world.facts import PERSON, Appearance, Sighting, Viewpoint
from ns_reasoner_ros.world.records import (
    SAMPLE_RECORDS,
    SECTIONS,
    Content,
    EntityRecord,
    content_of,
    entity_content,
)
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

_Samples = Sequence[Sighting | Appearance | Viewpoint]
_text = json.JSONEncoder(separators=(",", ":"), default=float).encode


logger = logging.getLogger(__name__)


class Saved:
    """What the file holds of one epoch: nothing, unless a snapshot is given."""

    def __init__(self, snapshot: Snapshot | None = None) -> None:
        self.snapshot = snapshot = snapshot or World().snapshot()
        series: dict[str, Mapping[str, _Samples]] = {
            "sightings": snapshot.sightings,
            "embeddings": snapshot.appearances,
            "viewpoints": snapshot.viewpoints,
        }
        self.samples = {
            (name, owner): (samples, len(samples))
            for name, by_owner in series.items()
            for owner, samples in by_owner.items()
        }
        """By series and owner. A snapshot's lists go on growing, so each comes with the length saved."""


def write_changes(database: sqlite3.Connection, old: Saved, new: Saved) -> None:
    """Bring an epoch's rows from `old` to `new`."""
    snapshot = new.snapshot
    header = (snapshot.epoch, snapshot.coverage.latest, _text(header_content(snapshot)))
    database.execute("REPLACE INTO epochs VALUES (?, ?, ?)", header)
    _write_entities(database, old.snapshot, snapshot)
    _write_facts(database, snapshot.epoch, old.snapshot.columns, snapshot.columns)
    _write_samples(database, old, new)


def _is_readable(record: type[Schema], content: Content) -> bool:
    """Another program's updates may hold a NaN, and one such row would make the whole file unreadable."""
    try:
        record.model_validate(content)
    except ValidationError as error:
        _warn_once(record.__name__, describe_invalid(error))
        return False
    return True


@lru_cache
def _warn_once(what: str, problem: str) -> None:
    logger.warning("A camera's %s is left out of the memory file (%s). Check its parsers.", what, problem)


def _write_entities(database: sqlite3.Connection, old: Snapshot, new: Snapshot) -> None:
    if old.index is new.index and old.told == new.told:
        return
    before = {entity.id: entity for entity in old.entities()}
    # An entity keeps its row, and with it its place in answers that list several.
    upsert = """
        INSERT INTO entities VALUES (?, ?, ?)
        ON CONFLICT (epoch, id) DO UPDATE SET content = excluded.content"""
    for entity in new.entities():
        told = new.told.get(entity.id)
        if before.pop(entity.id, None) is not entity or old.told.get(entity.id) is not told:
            content = entity_content(entity, told)
            if _is_readable(EntityRecord, content):
                database.execute(upsert, (new.epoch, entity.id, _text(content)))
    gone = ((new.epoch, name) for name in before)
    database.executemany("DELETE FROM entities WHERE epoch = ? AND id = ?", gone)


def _rows_only_in(columns: FactColumns, others: FactColumns) -> Iterator[int]:
    """Rows can be compared only within one table: after a rebuild, all of them count."""
    same_table = others.by_predicate if others.facts is columns.facts else ()
    for rows, other_rows in zip_longest(columns.by_predicate, same_table, fillvalue=NO_ROWS):
        if rows is not other_rows:
            yield from np.setdiff1d(rows, other_rows, assume_unique=True).tolist()


def _write_facts(database: sqlite3.Connection, epoch: int, old: FactColumns, new: FactColumns) -> None:
    before = {old.facts[row].id: old.facts[row] for row in _rows_only_in(old, new)}
    cameras, changed = new.camera_names, []
    for row in sorted(_rows_only_in(new, old)):
        fact = new.facts[row]
        if before.pop(fact.id, None) is not fact:
            section, record = SECTIONS[fact.kind]
            content = content_of(record, fact) | {"camera": cameras[new.camera[row]]}
            if _is_readable(record, content):
                changed.append((epoch, fact.id, section, _text(content)))
    database.executemany("DELETE FROM facts WHERE epoch = ? AND id = ?", ((epoch, name) for name in before))
    database.executemany("REPLACE INTO facts VALUES (?, ?, ?, ?)", changed)


def _write_samples(database: sqlite3.Connection, old: Saved, new: Saved) -> None:
    epoch = new.snapshot.epoch
    for series, owner in old.samples.keys() | new.samples.keys():
        before, saved = old.samples.get((series, owner), ((), 0))
        after, length = new.samples.get((series, owner), ((), 0))
        if before is after:
            changed = after[saved:length]
        else:
            by_time = {sample.time: sample for sample in before[:saved]}
            changed = [sample for sample in after[:length] if by_time.pop(sample.time, None) is not sample]
            database.executemany(
                "DELETE FROM samples WHERE epoch = ? AND series = ? AND owner = ? AND time = ?",
                ((epoch, series, owner, time) for time in by_time),
            )
        for sample in changed:
            content = content_of(SAMPLE_RECORDS[series], sample)
            if _is_readable(SAMPLE_RECORDS[series], content):
                vector = content.pop("vector").astype("<f4").tobytes() if "vector" in content else None
                row = (epoch, series, owner, sample.time, _text(content), vector)
                database.execute("REPLACE INTO samples VALUES (?, ?, ?, ?, ?, ?)", row)


def drop_epoch(database: sqlite3.Connection, epoch: int) -> None:
    """Delete all of an epoch's rows."""
    for table in ("epochs", "entities", "facts", "samples"):
        database.execute(f"DELETE FROM {table} WHERE epoch = ?", (epoch,))


def forget_details_of(database: sqlite3.Connection, epoch: int) -> None:
    """Delete an epoch's embeddings of persons, and all sightings but each entity's last."""
    changes = database.total_changes
    entities = database.execute("SELECT id, content FROM entities WHERE epoch = ?", (epoch,))
    persons = [(epoch, name) for name, text in entities if json.loads(text)["label"] == PERSON]
    database.executemany(
        "DELETE FROM samples WHERE epoch = ? AND series = 'embeddings' AND owner = ?", persons
    )
    lasts = database.execute(
        "SELECT epoch, owner, max(time) FROM samples WHERE epoch = ? AND series = 'sightings' GROUP BY owner",
        (epoch,),
    ).fetchall()
    database.executemany(
        "DELETE FROM samples WHERE epoch = ? AND series = 'sightings' AND owner = ? AND time < ?", lasts
    )
    if database.total_changes > changes:
        header = database.execute("SELECT length_sec, content FROM epochs WHERE epoch = ?", (epoch,))
        length_sec, text = header.fetchone()
        content = json.dumps({**json.loads(text), "details_forgotten_until": length_sec})
        database.execute("UPDATE epochs SET content = ? WHERE epoch = ?", (content, epoch))
