"""The memory file's format, and reading it. Nothing here changes the file.

Its rows are the pieces of a world file, as JSON, for each epoch.
"""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.schema import validate
from ns_reasoner_ros.world.document import fact_from, world_from
from ns_reasoner_ros.world.facts import Appearance, Fact, restricted_to
from ns_reasoner_ros.world.intake import Run
from ns_reasoner_ros.world.records import SECTIONS, Content
from ns_reasoner_ros.world.world import World

APPLICATION_ID = int.from_bytes(b"nsRM", "big")
VERSION = 1
TABLES = """
CREATE TABLE epochs (epoch INTEGER PRIMARY KEY, length_sec REAL NOT NULL, content TEXT NOT NULL);
CREATE TABLE entities (epoch INTEGER NOT NULL, id TEXT NOT NULL, content TEXT NOT NULL, UNIQUE (epoch, id));
CREATE TABLE facts (
    epoch INTEGER NOT NULL, id TEXT NOT NULL, section TEXT NOT NULL, content TEXT NOT NULL,
    UNIQUE (epoch, id));
CREATE TABLE samples (
    epoch INTEGER NOT NULL, series TEXT NOT NULL, owner TEXT NOT NULL, time REAL NOT NULL,
    content TEXT NOT NULL, vector BLOB, UNIQUE (epoch, series, owner, time));
CREATE TABLE runs (camera TEXT NOT NULL, run TEXT NOT NULL, heard_until REAL);
"""
WATCHES_TABLE = """
CREATE TABLE IF NOT EXISTS watches (
    name TEXT PRIMARY KEY, question TEXT NOT NULL, choices TEXT NOT NULL, window_sec REAL NOT NULL)"""
"""Only a memory that has had a watch has it."""

_DAMAGE_REMEDY = "It is left as it is: restore a copy, or move it away to start a new memory."


class Epoch(NamedTuple):
    """A summary of one epoch of a memory file."""

    number: int
    time_origin: float | None
    since: float
    until: float
    entities: int
    facts: int
    embeddings: int


class StandingQuestion(NamedTuple):
    """A watch's question, as a memory file keeps it."""

    text: str
    choices: tuple[str, ...] = ()
    window_sec: float = 0.0


def is_memory(path: Path | str) -> bool:
    """Whether the name is that of a memory file."""
    return Path(path).suffix.lower() == ".db"


def beside(path: Path, ending: str) -> Path:
    """The path of a file that goes with this one, such as its "-wal"."""
    return path.with_name(path.name + ending)


def _damaged(path: Path, problem: object) -> ReasonerError:
    return ReasonerError(f"{path} is damaged, or is not a memory ({problem}). {_DAMAGE_REMEDY}")


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One unchanging view of a memory of this version, whether or not it is being written."""
    real = Path(os.path.realpath(path))
    has_log = os.path.lexists(beside(real, "-wal"))
    try:
        if not real.stat().st_size:
            raise ReasonerError(f"{path} is empty: nothing has been remembered in it yet.")
        # With no log beside it nobody is writing, and SQLite need not make files in a folder not ours.
        mode = "mode=ro" if has_log else "immutable=1"
        with closing(sqlite3.connect(f"{real.as_uri()}?{mode}", uri=True, isolation_level=None)) as database:
            database.execute("BEGIN")
            _check_format(database, path)
            yield database
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (sqlite3.DatabaseError, ValueError, LookupError, TypeError, AttributeError) as error:
        if "unable to open" in str(error) or "readonly" in str(error):
            raise ReasonerError(
                f"Cannot read {path}: {error}. Check that it is a file that this user may read, and that "
                "any -wal file beside it has its -shm file too."
            ) from error
        if has_log != os.path.lexists(beside(real, "-wal")):
            raise ReasonerError(f"{path} was opened or erased while it was being read. Try again.") from error
        raise _damaged(path, error) from error


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise ReasonerError(f"{path} is another program's SQLite file, not a memory. Choose another name.")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise ReasonerError(
            f"{path} is a memory of format {version}, and this release reads up to {VERSION}. "
            "Upgrade ns-reasoner, or choose another name."
        )


def check_whole(path: Path) -> None:
    """Raise ReasonerError unless the file is a memory that passes SQLite's own check."""
    with _reading(path) as database:
        (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise _damaged(path, verdict.splitlines()[-1])


def list_epochs(path: Path | str) -> list[Epoch]:
    """A summary of each of a memory's epochs, the oldest first."""
    counts = """
        SELECT epoch, content, length_sec,
            (SELECT count(*) FROM entities WHERE epoch = epochs.epoch),
            (SELECT count(*) FROM facts WHERE epoch = epochs.epoch),
            (SELECT count(*) FROM samples WHERE epoch = epochs.epoch AND series = 'embeddings')
        FROM epochs ORDER BY epoch"""
    with _reading(Path(path)) as database:
        rows = [(number, json.loads(text), rest) for number, text, *rest in database.execute(counts)]
        return [
            Epoch(number, header["time_origin"], header["forgotten_until"] or 0.0, *rest)
            for number, header, rest in rows
        ]


def read_runs(path: Path) -> list[Run]:
    """The parsers' runs that the memory has heard."""
    with _reading(path) as database:
        return [Run(*row) for row in database.execute("SELECT camera, run, heard_until FROM runs")]


def read_watches(path: Path) -> dict[str, StandingQuestion]:
    """The memory's watches, by name."""
    with _reading(path) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'watches'").fetchone():
            return {}
        rows = database.execute("SELECT name, question, choices, window_sec FROM watches ORDER BY rowid")
        return {
            name: StandingQuestion(text, tuple(json.loads(choices)), window_sec)
            for name, text, choices, window_sec in rows
        }


def read_epoch(path: Path, epoch: int | None = None) -> World:
    """One epoch of a memory as a World, the latest by default."""
    with _reading(path) as database:
        numbers = [number for (number,) in database.execute("SELECT epoch FROM epochs ORDER BY epoch")]
        epoch = numbers[-1] if epoch is None else epoch
        if epoch not in numbers:
            raise ReasonerError(f"{path} has no epoch {epoch}. `ns-reasoner memory list {path}` shows them.")
        content = _content(database, epoch)
        held = {entity["id"] for entity in content["entities"]}
        try:
            world = world_from(content, "it", _facts(database, epoch, held), _looks(database, epoch, held))
        except ReasonerError as error:
            raise _damaged(path, str(error).removeprefix("Correct it: ")) from error
    world.epoch = epoch
    return world


def _content(database: sqlite3.Connection, epoch: int) -> Content:
    """All but the facts and the embeddings: a month of them would take too much RAM in this form."""

    def rows(table: str, columns: str) -> sqlite3.Cursor:
        return database.execute(f"SELECT {columns} FROM {table} WHERE epoch = ? ORDER BY rowid", (epoch,))

    content: Content = json.loads(rows("epochs", "content").fetchone()[0])
    entities = {name: json.loads(text) for name, text in rows("entities", "id, content")}
    content["entities"] = list(entities.values())
    samples = """
        SELECT series, owner, content FROM samples WHERE epoch = ? AND series != 'embeddings'
        ORDER BY series, owner, time"""
    for series, owner, text in database.execute(samples, (epoch,)):
        holder = (
            content["cameras"].setdefault(owner, {}) if series == "viewpoints" else entities.get(owner, {})
        )
        holder.setdefault(series, []).append(json.loads(text))
    return content


def _facts(database: sqlite3.Connection, epoch: int, held: set[str]) -> Iterator[tuple[Fact, str | None]]:
    """As in a world file, what is said of an entity that the World does not hold is left out."""
    rows = """
        SELECT section, content FROM facts WHERE epoch = ?
        ORDER BY section != 'relations', section, rowid"""
    kinds = {section: (kind, record) for kind, (section, record) in SECTIONS.items()}
    for section, text in database.execute(rows, (epoch,)):
        content, (kind, record) = json.loads(text), kinds[section]
        fact, camera = fact_from(validate(record, content, "it"), kind, content["id"])
        if kept := restricted_to(fact, held.__contains__):
            yield kept, camera


def _looks(database: sqlite3.Connection, epoch: int, held: set[str]) -> Iterator[Appearance]:
    rows = """
        SELECT owner, time, content, vector FROM samples WHERE epoch = ? AND series = 'embeddings'
        ORDER BY owner, time"""
    for owner, time, text, packed in database.execute(rows, (epoch,)):
        vector = np.frombuffer(packed, "<f4")
        if not np.isfinite(vector).all():
            raise ValueError(f'an embedding of "{owner}" is not finite')
        if owner in held:
            yield Appearance(owner, float(time), json.loads(text)["model"], vector)
