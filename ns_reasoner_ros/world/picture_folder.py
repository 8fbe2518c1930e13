"""The folder beside a memory file in which its key frames are kept, if the user asks for that."""

import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.database import beside
from ns_reasoner_ros.world.key_frames import KeptFrame, by_worth, that_fit
from ns_reasoner_ros.world.privacy import make_private_folder, open_private
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

logger = logging.getLogger(__name__)

_LEAST_WEIGHT = 64
"""Of the frames at no fact's start or end, one in so many is written."""
_NAME = re.compile(r"[0-9a-f]{16}_\d+ms\.(jpg|part)")


def _folder_of(memory: Path) -> Path:
    return beside(Path(os.path.realpath(memory.expanduser())), "-pictures")


def _prefix(snapshot: Snapshot, camera: str) -> str:
    """Ties a file to one camera and epoch of one memory, so that no other's frame is ever taken for it."""
    key = f"{snapshot.epoch} {snapshot.time_origin or 0.0:.3f} {camera}"
    return sha256(key.encode(errors="replace")).hexdigest()[:16]


def _files_in(folder: Path) -> list[Path]:
    """Only those that are named as this module names them."""
    return [file for file in folder.iterdir() if _NAME.fullmatch(file.name)] if folder.is_dir() else []


def stored_frames(memory: Path, snapshot: Snapshot) -> list[KeptFrame]:
    """The frames of the snapshot's epoch that lie beside a memory file. Their pixels are not read."""
    cameras = {_prefix(snapshot, camera): camera for camera in snapshot.coverage.cameras}
    frames, files = [], []
    with suppress(OSError):
        files = _files_in(_folder_of(memory))
    for file in files:
        prefix, milliseconds = file.stem.removesuffix("ms").split("_")
        if prefix in cameras and file.suffix == ".jpg":
            with suppress(OSError):  # The node may be dropping it just now.
                time, size = int(milliseconds) / 1000, file.stat().st_size
                frames.append(KeptFrame(cameras[prefix], time, _LEAST_WEIGHT, size, file=file))
    return frames


def erase_pictures(memory: Path, but: Iterable[Path] = ()) -> None:
    """Delete the frames beside a memory file, and their folder once it is empty."""
    folder, staying = _folder_of(memory), set(but)
    try:
        for file in set(_files_in(folder)) - staying:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise ReasonerError(
            f"Cannot erase the pictures in {folder}: {error.strerror}. Delete them."
        ) from error
    if not staying:
        with suppress(OSError):
            folder.rmdir()


class PictureFolder:
    """Keeps a claimed memory's folder in step with its World's frames. For one thread at a time."""

    def __init__(self, memory: Path, world: World, limit_mb: float) -> None:
        self._memory, self._world, self._limit_bytes = memory, world, limit_mb * 1e6
        self._folder = _folder_of(memory)
        self._files: set[Path] | None = None
        """What the folder holds, once that is known."""
        self._has_warned = False
        if limit_mb:
            world.key_frames.adopt(stored_frames(memory, world.snapshot()))

    def save(self) -> None:
        """Raises `ReasonerError` only if a frame cannot be erased. One that cannot be written is left out."""
        if not self._limit_bytes and self._files is not None:
            return
        snapshot, frames = self._world.snapshot_with_frames()
        ranked = by_worth(frames, snapshot.columns, snapshot.coverage.latest, _LEAST_WEIGHT)
        wanted = that_fit(ranked, self._limit_bytes)
        for kept in frames.values():
            for frame in kept:
                frame.file = frame.file if frame in wanted else None
        files = {frame.file for frame in wanted if frame.file}
        if files != self._files:
            erase_pictures(self._memory, but=files)
            self._files = files
        try:
            for frame in wanted:
                if not frame.file and (jpeg := frame.jpeg):
                    frame.file = self._write(snapshot, frame, jpeg)
                    self._files.add(frame.file)
        except OSError as error:
            self._files = None
            if not self._has_warned:
                self._has_warned = True
                logger.warning("Cannot write to %s: %s. Pictures stay in RAM.", self._folder, error.strerror)

    def _write(self, snapshot: Snapshot, frame: KeptFrame, jpeg: bytes) -> Path:
        make_private_folder(self._folder)
        draft = self._folder / f"{_prefix(snapshot, frame.camera)}_{round(frame.time * 1000)}ms.part"
        with open(draft, "wb", opener=open_private) as file:
            file.write(jpeg)
        return draft.replace(draft.with_suffix(".jpg"))
