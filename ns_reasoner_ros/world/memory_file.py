"""Writing a memory file: one writer at a time, and never over a file that is not a sound memory."""

import fcntl
import json
import logging
import os
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.changes import Saved, drop_epoch, forget_details_of, write_changes
from ns_reasoner_ros.world.database import (
    APPLICATION_ID,
    TABLES,
    VERSION,
    WATCHES_TABLE,
    StandingQuestion,
    beside,
    check_whole,
    is_memory,
    read_epoch,
    read_runs,
    read_watches,
)
from ns_reasoner_ros.world.intake import Run
from ns_reasoner_ros.world.privacy import PRIVATE_FILE, open_private
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import Checkpoint, World

logger = logging.getLogger(__name__)

_LOG_BYTES = 1_000_000
"""SQLite's write-ahead log is cut back to this after a large write."""
_READERS_WAIT_SEC = 10


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ReasonerError(
            f"Cannot write {path}: {cause}. Check that its folder exists, may be written and has room."
        ) from error


@contextmanager
def claimed(path: Path) -> Iterator[Path]:
    """Be the only writer of the real path that this gives. A killed process leaves no claim behind."""
    if not is_memory(path):
        raise ReasonerError(f"{path} is not a name for a memory. End it in .db.")
    real = Path(os.path.realpath(path.expanduser()))
    # A file of its own, since closing any descriptor of the database would drop SQLite's locks.
    lock_path = beside(real, "-lock")
    with _writing(path):
        lock = open(lock_path, "a", opener=open_private)  # noqa: SIM115 (closed below)
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The last writer may have removed it in the meantime.
            is_ours = os.path.samestat(os.fstat(lock.fileno()), lock_path.stat())
        except (BlockingIOError, FileNotFoundError):
            is_ours = False
        if not is_ours:
            raise ReasonerError(
                f"{path} is being written by another process or node. Stop that one, or use another file."
            )
        try:
            yield real
        finally:
            lock_path.unlink(missing_ok=True)


def _stored(path: Path) -> World | None:
    """Refuses all but a sound memory, or a name with nothing to lose, for which it gives None."""
    if not path.exists() or not path.stat().st_size:
        return None
    check_whole(path)
    return read_epoch(path)


def _drop_log(path: Path) -> None:
    for ending in ("-wal", "-shm"):
        beside(path, ending).unlink(missing_ok=True)


def _write_runs(database: sqlite3.Connection, runs: Collection[Run]) -> None:
    database.execute("DELETE FROM runs")
    database.executemany("INSERT INTO runs VALUES (?, ?, ?)", runs)


def _write_watches(database: sqlite3.Connection, watches: Mapping[str, StandingQuestion]) -> None:
    database.execute(WATCHES_TABLE)
    database.execute("DELETE FROM watches")
    rows = ((name, text, json.dumps(choices), window) for name, (text, choices, window) in watches.items())
    database.executemany("INSERT INTO watches VALUES (?, ?, ?, ?)", rows)


def _create(path: Path, saved: Saved, runs: Collection[Run] = (), mode: int = PRIVATE_FILE) -> None:
    """It is made aside and moved into place, so that it is whole from its first moment."""
    draft = beside(path, "-draft")
    draft.unlink(missing_ok=True)
    try:
        draft.touch(PRIVATE_FILE)  # SQLite gives the -wal and -shm files the same mode.
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL;"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; {TABLES}"
            )
            write_changes(database, Saved(), saved)
            _write_runs(database, runs)
            database.commit()
            database.execute("PRAGMA journal_mode = WAL")
        draft.chmod(mode)
        _sync(draft)
        _drop_log(path)
        draft.replace(path)
        _sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def check_replaceable(path: Path) -> None:
    """Raise ReasonerError if `save_memory` would refuse this path."""
    with claimed(path) as real:
        _stored(real)


def save_memory(snapshot: Snapshot, path: Path) -> None:
    """Write a new memory of one epoch, in place of any sound memory of that name."""
    with claimed(path) as real, _writing(path):
        _stored(real)
        _create(real, Saved(snapshot))


class MemoryFile:
    """Keeps a `claimed` file up to date with its World. For one thread at a time."""

    def __init__(self, path: Path, settings: MemorySettings) -> None:
        self._path, self._settings = path, settings
        self._database: sqlite3.Connection | None = None
        with _writing(path):
            if (stored := _stored(path)) is None:
                _create(path, Saved())
        self.world = stored or World()
        self._saved = Saved(self.world.snapshot())
        self.world.resume(settings, read_runs(path))
        self.watches = read_watches(path)
        """Replace it, and the next `save` writes it."""
        self._saved_watches = self.watches
        self._aged_epochs: set[int] = set()
        self._to_wipe = False
        self._to_purge: set[str] = set()

    def wipe(self) -> None:
        """Have the next `save` start from nothing."""
        self._to_wipe = True

    def purge(self, entity_ids: Collection[str]) -> None:
        """Have the next `save` leave no trace of these retracted entities, in any epoch."""
        self._to_purge.update(entity_ids)

    def save(self) -> None:
        """Once it returns, the World as it was when called is on the disk."""
        checkpoint = self.world.checkpoint(self._saved.snapshot.epoch)
        with _writing(self._path):
            if self._to_wipe:
                self._start_over(checkpoint)
            if checkpoint.snapshots[-1] is not self._saved.snapshot:
                self._update(checkpoint)
            if self.watches != self._saved_watches:
                with self._connected() as database:
                    _write_watches(database, self.watches)
                self._saved_watches = self.watches
            if self._to_purge:
                self._remove_traces()

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _connected(self) -> sqlite3.Connection:
        if not self._path.exists():
            logger.warning("%s was removed, so it is written anew, without earlier epochs.", self._path)
            self.close()
            _create(self._path, self._saved)
            self._saved_watches = {}
        if self._database is None:
            self._database = sqlite3.connect(self._path, timeout=_READERS_WAIT_SEC, check_same_thread=False)
            self._database.executescript(
                "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                f"PRAGMA journal_size_limit = {_LOG_BYTES}"
            )
        return self._database

    def _start_over(self, checkpoint: Checkpoint) -> None:
        self.close()
        # Emptying it first needs no room on the disk, and leaves nothing to those who have it open.
        mode = PRIVATE_FILE
        if self._path.exists():
            mode = self._path.stat().st_mode
            os.truncate(self._path, 0)
        _drop_log(self._path)
        saved = Saved(checkpoint.snapshots[0])
        _create(self._path, saved, checkpoint.runs, mode)
        self._saved, self._saved_watches, self._to_wipe = saved, {}, False

    def _update(self, checkpoint: Checkpoint) -> None:
        database, saved = self._connected(), self._saved
        with database:
            for snapshot in checkpoint.snapshots:
                newer = Saved(snapshot)
                write_changes(database, saved if saved.snapshot.epoch == snapshot.epoch else Saved(), newer)
                saved = newer
            _write_runs(database, checkpoint.runs)
            aged = self._age_epochs(database)
        self._saved, self._aged_epochs = saved, aged
        # The file then holds everything without its log, so that a plain copy of it is enough.
        database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _age_epochs(self, database: sqlite3.Connection) -> set[int]:
        """An epoch's age is the length of those after it, since their stamps cannot be compared.

        Gives those that have lost their details.
        """
        epochs = database.execute("SELECT epoch, length_sec FROM epochs ORDER BY epoch").fetchall()
        settings, aged = self._settings, set(self._aged_epochs)
        age_sec = sum(length_sec for _, length_sec in epochs)

        def is_full() -> bool:
            return _used_bytes(database) > settings.max_size_mb * 1e6

        for epoch, length_sec in epochs[:-1]:
            age_sec -= length_sec
            if epoch not in aged and (age_sec > settings.detail_retention_sec or is_full()):
                forget_details_of(database, epoch)
                aged.add(epoch)
            too_old = age_sec > settings.retention_sec
            if too_old or is_full():
                drop_epoch(database, epoch)
                setting = "retention_sec" if too_old else "max_size_mb"
                logger.info("Epoch %d is past memory.%s, and is dropped from %s.", epoch, setting, self._path)
        return aged

    def _remove_traces(self) -> None:
        database = self._connected()
        keys = [(self._saved.snapshot.epoch, name) for name in self._to_purge]
        with database:
            database.executemany("DELETE FROM entities WHERE epoch < ? AND id = ?", keys)
            database.executemany(
                "DELETE FROM samples WHERE epoch < ? AND owner = ? AND series != 'viewpoints'", keys
            )
        # Deleted rows are zeroed, but copies may be left where pages were rearranged, and in the log.
        database.execute("VACUUM")
        (is_blocked, _, _) = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if is_blocked:
            raise ReasonerError(
                f"Cannot finish erasing from {self._path} while it is being read. Close the reader."
            )
        self._to_purge.clear()


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)
