"""Perceived worlds, kept under a hash of everything that decides them."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from platformdirs import user_cache_path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Recording
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
from ns_reasoner_ros.perception.settings import EXTERNAL
from ns_reasoner_ros.perception.vocabulary import vocabulary_of, vocabulary_path
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.open import is_picture
from ns_reasoner_ros.world.file import load_world, save_world
from ns_reasoner_ros.world.privacy import make_private_folder
from ns_reasoner_ros.world.world import World

_PERCEIVING = ("perception", "inference", "sources", "world", "maps/pictures", "learned/videoqa")
CODE_FOLDERS = [Path(__file__).parents[1] / name for name in _PERCEIVING]
_CHUNK_BYTES = 1 << 20
MAX_BYTES = 1e9
MAX_AGE_SEC = 30 * 86_400

logger = logging.getLogger(__name__)


def content_hash(paths: Iterable[Path]) -> str:
    """One SHA-256 of the contents of these files, in their order."""
    digest = hashlib.sha256()
    for path in paths:
        try:
            digest.update(f"{path.stat().st_size}:".encode())
            with path.open("rb") as file:
                while chunk := file.read(_CHUNK_BYTES):
                    digest.update(chunk)
        except OSError as error:
            raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return digest.hexdigest()


class Perception(Schema):
    """What perceived a recording."""

    backend: str
    precision: str
    model_hashes: dict[str, str]
    vocabulary_hash: str
    code_hash: str


def perception_of(settings: Settings) -> Perception:
    """The back end, models, vocabulary and code that these settings would perceive with."""
    from ns_reasoner_ros.inference import backend

    found = backend.provenance(settings.inference)
    precision: str = found.precision
    if found.backend == "tensorrt":
        # An engine that gave wrong numbers in FP16 was rebuilt in FP32, which only the engine knows.
        loaded = backend.load_backend(settings.inference)
        engines = (loaded.detector, loaded.appearance, loaded.features)
        precision = "+".join(sorted({engine.precision for engine in engines}))
    code = (path for folder in CODE_FOLDERS for path in sorted(folder.rglob("*.py")))
    return Perception(
        backend=found.backend,
        precision=precision,
        model_hashes=found.model_hashes,
        vocabulary_hash=content_hash([vocabulary_path(settings.scene.vocabulary)]),
        code_hash=content_hash(code),
    )


class WorldCache:
    """A private folder of perceived worlds, bounded in size and in age."""

    def __init__(self, settings: Settings, perception: Perception) -> None:
        self._settings, self._perception = settings, perception
        self._folder = user_cache_path("ns_reasoner") / "worlds"
        self._prune()

    def world_of(self, recording: Recording, perceive: Callable[[], World]) -> World:
        """The world that is kept for it, or else what `perceive` gives, which is then kept."""
        files = recording.content_files()
        names = [file.name for file in files if is_picture(file)]  # They give the times.
        key = json.dumps([self._setup, content_hash(files), names, recording.topic])
        place = self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        with suppress(ReasonerError):  # Absent or damaged: either way it is perceived again.
            return load_world(place)
        world = perceive()
        try:
            make_private_folder(self._folder)
            save_world(world, place)
            self._prune()
        except (OSError, ReasonerError) as error:
            logger.warning("Going on without the cache: %s", error)
        return world

    def _prune(self) -> None:
        """The oldest go first. Other processes may be at it too."""
        worlds = []
        with suppress(OSError):
            for path in self._folder.glob("*.json"):
                with suppress(OSError):
                    status = path.stat()
                    worlds.append((status.st_mtime, status.st_size, path))
        total_bytes = 0
        for written_at, size, path in sorted(worlds, reverse=True):
            total_bytes += size
            if total_bytes > MAX_BYTES or time.time() - written_at > MAX_AGE_SEC:
                with suppress(OSError):
                    path.unlink()

    @cached_property
    def _setup(self) -> list[object]:
        stages = self._settings.model_dump(include={"scene", "actions", "space"})
        del stages["scene"]["vocabulary"]
        files = content_hash(_named_files(self._settings))
        return [stages, files, self._perception.model_dump()]


def _named_files(settings: Settings) -> Iterator[Path]:
    """Besides the vocabulary, the files that can change while the settings stay the same."""
    for examples in vocabulary_of(settings.scene).examples.values():
        yield from examples
    for name in (settings.scene.detector, settings.space.zones):
        if name and name != EXTERNAL:
            yield Path(name).expanduser()
    yield from sorted(SHIPPED_DIR.glob("*.onnx"))
    trained = (settings.scene.trained_model, settings.scene.upright_model, settings.actions.trained_model)
    for folder in filter(None, trained):
        yield from sorted(Path(folder).expanduser().glob("*.onnx"))
