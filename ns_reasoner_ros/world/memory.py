"""The live World, kept on disk by a thread of its own so that taking in facts never waits for a write."""

import logging
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.database import StandingQuestion, beside
from ns_reasoner_ros.world.facts import PERSON
from ns_reasoner_ros.world.memory_file import MemoryFile, claimed
from ns_reasoner_ros.world.picture_folder import PictureFolder
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

logger = logging.getLogger(__name__)

_SAVING_PERIOD_SEC = 0.5
_PICTURES_PERIOD_SEC = 2.0


class Memory:
    """A live World and its file, if one is named. Each change made here waits for the disk."""

    def __init__(self, settings: MemorySettings) -> None:
        self.path: Path | None = None
        self.problem: str | None = None
        """Why the last write failed. The World goes on in RAM, and is written as soon as it can be."""
        self._file: MemoryFile | None = None
        self._pictures: PictureFolder | None = None
        self._pictures_due_at = 0.0
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._writer = threading.Thread(target=self._keep_saving, name="memory", daemon=True)
        with ExitStack() as opened:
            if settings.named_file:
                self.path = opened.enter_context(claimed(Path(settings.named_file)))
                self._file = MemoryFile(self.path, settings)
                opened.callback(self._file.close)
                self._file.save()
                limit_mb = settings.pictures_disk_mb if settings.pictures_mb else 0.0
                self._pictures = PictureFolder(self.path, self._file.world, limit_mb)
                self._save_pictures()
            elif settings.pictures_disk_mb:
                logger.warning(
                    "memory.pictures_disk_mb is set, but with no memory file no picture is written."
                )
            self._opened = opened.pop_all()
        self.world = self._file.world if self._file else World(settings)
        if self._file:
            self._writer.start()

    def __enter__(self) -> "Memory":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def size_bytes(self) -> int:
        size = 0
        for part in (self.path, beside(self.path, "-wal")) if self.path else ():
            with suppress(OSError):
                size += part.stat().st_size
        return size

    def tell(self, telling: Telling, now: float) -> tuple[str, ...]:
        """As `World.tell`, but it returns only once all is on the disk."""
        with self._lock:
            if self.problem or self._closing.is_set():
                self.save()  # While that fails, a refusal leaves the World as it was.
            persons = self._persons_among(telling.retracted)
            ids = self.world.tell(telling, now)
            if self._file:
                self._file.purge(persons)
            if telling.retracted:
                self._pictures_due_at = 0.0
            try:
                self.save()
            except ReasonerError as error:
                raise ReasonerError(f"{error} What was told is in RAM only until then.") from error
            return ids

    @property
    def watches(self) -> Mapping[str, StandingQuestion]:
        """Those that the file keeps, by name."""
        return self._file.watches if self._file else {}

    def keep_watch(self, name: str, question: StandingQuestion | None) -> None:
        """None removes it. A write that fails is logged, and made again as soon as it can be."""
        with self._lock, suppress(ReasonerError):
            if self._file:
                others = {key: kept for key, kept in self._file.watches.items() if key != name}
                self._file.watches = others | {name: question} if question else others
                self.save()

    def reset(self) -> None:
        """Erase all that was seen and told, and every earlier epoch."""
        with self._lock:
            self.world.reset()
            if self._file:
                self._file.wipe()
            self._pictures_due_at = 0.0
            self.save()

    def save(self) -> None:
        """Bring the file up to date now."""
        with self._lock:
            if self._closing.is_set():
                raise ReasonerError("The memory has been closed. Start the node again.")
            if self._file is None:
                return
            try:
                try:
                    # First, so that a crash never leaves the frames of what the file no longer holds.
                    self._save_pictures()
                finally:
                    self._file.save()
            except ReasonerError as error:
                if self.problem is None:
                    logger.error("%s The memory goes on in RAM, and is written as soon as it can be.", error)
                self.problem = str(error)
                raise
            if self.problem:
                logger.info("%s is being written again, and nothing is missing from it.", self.path)
                self.problem = None

    def close(self) -> None:
        """A last write that fails is logged, and left in `problem`."""
        with self._lock, self._opened:
            self._pictures_due_at = 0.0
            with suppress(ReasonerError):
                self.save()
            self._closing.set()

    def _save_pictures(self) -> None:
        if self._pictures and time.monotonic() >= self._pictures_due_at:
            self._pictures.save()
            self._pictures_due_at = time.monotonic() + _PICTURES_PERIOD_SEC

    def _persons_among(self, ids: tuple[str, ...]) -> list[str]:
        snapshot = self.world.snapshot()
        labels = {entity.id: entity.label.lower() for entity in map(snapshot.entity, ids) if entity}
        return [name for name, label in labels.items() if label == PERSON or name in snapshot.appearances]

    def _keep_saving(self) -> None:
        while not self._closing.wait(_SAVING_PERIOD_SEC):
            with suppress(ReasonerError):
                self.save()
