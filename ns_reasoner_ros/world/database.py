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
from ns_reasoner_ros.world.document import Content, fact_from, world_from
from ns_reasoner_ros.world.facts import Appearance, Fact
from ns_reasoner_ros.world.runs import Run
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
    number: int
    time_origin: float | None
    since: float
    until: float
    entities: int
    facts: int
    embeddings: int


class StandingQuestion(NamedTuple):
    text: str
    choices: tuple[str, ...] = ()
    window_sec: float = 0.0


def is_memory(path: Path | str) -> bool:
    return Path(path).suffix.lower() == ".db"


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def damaged(path: Path, problem: object) -> ReasonerError:
    return ReasonerError(f"{path} is damaged, or is not a memory ({problem}). {_DAMAGE_REMEDY}")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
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
        raise damaged(path, error) from error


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
    with reading(path) as database:
        (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(path, verdict.splitlines()[-1])


def list_epochs(path: Path | str) -> list[Epoch]:
    """The oldest first."""
    counts = """
        SELECT epoch, content, length_sec,
            (SELECT count(*) FROM entities WHERE epoch = epochs.epoch),
            (SELECT count(*) FROM facts WHERE epoch = epochs.epoch),
            (SELECT count(*) FROM samples WHERE epoch = epochs.epoch AND series = 'embeddings')
        FROM epochs ORDER BY epoch"""
    with reading(Path(path)) as database:
        rows = [(number, json.loads(text), rest) for number, text, *rest in database.execute(counts)]
        return [
            Epoch(number, it["time_origin"], it["forgotten_until"] or 0.0, *rest) for number, it, rest in rows
        ]


def read_runs(path: Path) -> list[Run]:
    with reading(path) as database:
        return [Run(*row) for row in database.execute("SELECT camera, run, heard_until FROM runs")]


def read_watches(path: Path) -> dict[str, StandingQuestion]:
    with reading(path) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'watches'").fetchone():
            return {}
        rows = database.execute("SELECT name, question, choices, window_sec FROM watches ORDER BY rowid")
        return {
            name: StandingQuestion(text, tuple(json.loads(choices)), window_sec)
            for name, text, choices, window_sec in rows
        }


def read_epoch(path: Path, epoch: int | None = None) -> World:
    """The latest by default."""
    with reading(path) as database:
        numbers = [number for (number,) in database.execute("SELECT epoch FROM epochs ORDER BY epoch")]
        epoch = numbers[-1] if epoch is None else epoch
        if epoch not in numbers:
            raise ReasonerError(f"{path} has no epoch {epoch}. `ns-reasoner memory list {path}` shows them.")
        content = _content(database, epoch)
        try:
            world = world_from(
                content, "it", _facts(database, epoch, content), _looks(database, epoch, content)
            )
        except ReasonerError as error:
            raise damaged(path, str(error).removeprefix("Correct it: ")) from error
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


def _facts(database: sqlite3.Connection, epoch: int, content: Content) -> Iterator[tuple[Fact, str | None]]:
    """As in a world file, what is said of an entity that the World does not hold is left out."""
    held = {entity["id"] for entity in content["entities"]}
    rows = """
        SELECT section, content FROM facts WHERE epoch = ?
        ORDER BY section != 'relations', section, rowid"""
    for section, text in database.execute(rows, (epoch,)):
        fact = json.loads(text)
        if fact["subject"] in held and fact.get("object", fact["subject"]) in held:
            roles = {role: [each for each in ids if each in held] for role, ids in fact["roles"].items()}
            fact["roles"] = {role: ids for role, ids in roles.items() if ids}
            yield fact_from(section, fact, "it")


def _looks(database: sqlite3.Connection, epoch: int, content: Content) -> Iterator[Appearance]:
    held = {entity["id"] for entity in content["entities"]}
    rows = """
        SELECT owner, time, content, vector FROM samples WHERE epoch = ? AND series = 'embeddings'
        ORDER BY owner, time"""
    for owner, time, text, packed in database.execute(rows, (epoch,)):
        vector = np.frombuffer(packed, "<f4")
        if not np.isfinite(vector).all():
            raise ValueError(f'an embedding of "{owner}" is not finite')
        if owner in held:
            yield Appearance(owner, float(time), json.loads(text)["model"], vector)
