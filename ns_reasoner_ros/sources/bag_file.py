"""The messages of a ROS 1 or ROS 2 bag, however it is stored. It needs no ROS."""

import shutil
import sys
import weakref
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.typesys import Stores, get_typestore

from ns_reasoner_ros.errors import ReasonerError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class BagFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        # The bag stays open for as long as this object lives: opening may mean unpacking all of it.
        resources = ExitStack()
        weakref.finalize(self, resources.close)
        with self._blaming_the_bag():
            parts = [_unpacked(part, resources) for part in _parts(path)]
            # Humble's bags carry no message definitions.
            reader = AnyReader(parts, default_typestore=get_typestore(Stores.ROS2_HUMBLE))
            self._reader = resources.enter_context(reader)
            self.duration_sec = self._reader.duration * 1e-9
        self.topics = sorted({each.topic for each in self._reader.connections})

    def first_messages(self, *types: str) -> dict[str, Any]:
        """By topic, for those that carry these types: the first message that is whole, or None."""
        topics = sorted({c.topic for c in self._reader.connections if c.msgtype in types and c.msgcount})
        return {
            topic: next((message for *_, message in self.messages([topic], types) if message), None)
            for topic in topics
        }

    def messages(self, topics: Collection[str], types: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Each topic and time of receipt with its message, or with None where that is damaged."""
        connections = [c for c in self._reader.connections if c.topic in topics and c.msgtype in types]
        if not connections:  # To the reader, none means all.
            return
        with self._blaming_the_bag():
            for connection, received_ns, data in self._reader.messages(connections):
                # Only metadata.yaml says that messages are compressed, and a file may come without it.
                packed = self._reader.is2 and data[:4] == _ZSTD_MAGIC
                try:
                    message = self._reader.deserialize(
                        zstd.decompress(data) if packed else data, connection.msgtype
                    )
                except AnyReaderError:
                    message = None
                yield connection.topic, received_ns * 1e-9, message

    @contextmanager
    def _blaming_the_bag(self) -> Iterator[None]:
        try:
            yield
        except ReasonerError:
            raise
        except Exception as error:  # Damage surfaces as errors of rosbags, SQLite, zstd, lz4, bz2 and struct.
            cause = " ".join(str(error).split()).rstrip(".")
            raise ReasonerError(
                f"{self._path} is cut off or not a bag ({cause}). Copy it again, or repair it with "
                "`ros2 bag reindex`, `mcap recover` or `rosbag reindex`."
            ) from error


def _parts(path: Path) -> list[Path]:
    if not path.is_dir() or (path / "metadata.yaml").exists():
        return [path]
    # A recorder that was killed leaves its files without metadata.yaml.
    parts = sorted(part for part in path.iterdir() if part.suffix in (".mcap", ".db3", ".zstd"))
    if not parts:
        raise ReasonerError(
            f"The folder {path} is not a bag. Give a video file, or a bag's own file or folder."
        )
    return parts


def _unpacked(path: Path, resources: ExitStack) -> Path:
    if path.suffix != ".zstd" or path.is_dir():
        return path
    unpacked = Path(resources.enter_context(TemporaryDirectory()), path.stem)
    with zstd.open(path, "rb") as packed, unpacked.open("wb") as output:
        shutil.copyfileobj(packed, output)
    return unpacked
