"""One camera topic of a ROS 1 or ROS 2 bag as frames. It needs no ROS."""

import shutil
import sys
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.typesys import Stores, get_typestore

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.decoder import decode_image, is_depth, stamp_of
from ns_reasoner_ros.sources.source import BrokenFrameError, Source, Undecoded

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class BagSource(Source):
    def __init__(self, path: Path, topic: str | None, period_sec: float) -> None:
        self._path = path
        # The bag stays open for as long as this object lives: opening may mean unpacking all of it.
        resources = ExitStack()
        weakref.finalize(self, resources.close)
        with self._blaming_the_bag():
            parts = [_unpacked(part, resources) for part in _parts(path)]
            # Humble's bags carry no message definitions.
            reader = AnyReader(parts, default_typestore=get_typestore(Stores.ROS2_HUMBLE))
            self._reader = resources.enter_context(reader)
            self._topic = self._choose_topic(topic)
        super().__init__(f"{self._topic} in {path}", period_sec)
        self.duration_sec = self._reader.duration * 1e-9

    def _read(self) -> Iterator[Undecoded | BrokenFrameError]:
        for received_sec, message in self._messages(self._topic):
            if message is None:
                yield BrokenFrameError("its messages are damaged")
            else:
                yield stamp_of(message, received_sec), partial(decode_image, message)

    def _messages(self, topic: str) -> Iterator[tuple[float, Any]]:
        """Each time of receipt with its message, or with None where that is damaged."""
        connections = [c for c in self._reader.connections if c.topic == topic and c.msgtype in _IMAGE_TYPES]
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
                yield received_ns * 1e-9, message

    def _choose_topic(self, wanted: str | None) -> str:
        connections = self._reader.connections
        images = sorted({c.topic for c in connections if c.msgtype in _IMAGE_TYPES and c.msgcount})
        cameras = [topic for topic in images if not self._carries_depth(topic)]
        if not cameras:
            topics = ", ".join(sorted({c.topic for c in connections})) or "none"
            only_depth = ", only depth" if images else ""
            raise ReasonerError(
                f"{self._path} has no camera{only_depth}. Record a colour or mono sensor_msgs Image or "
                f"CompressedImage topic. Its topics: {topics}"
            )
        if wanted is not None:
            for camera in cameras:
                if camera.strip("/") == wanted.strip("/"):
                    return camera
            raise ReasonerError(
                f"{self._path} has no camera on {wanted}. Choose one with --topic: {', '.join(cameras)}"
            )
        # image_transport publishes one camera both raw and compressed.
        compressed_twins = {f"{camera}/compressed" for camera in cameras}
        first, *others = (camera for camera in cameras if camera not in compressed_twins)
        if others:
            raise ReasonerError(
                f"{self._path} has several cameras. Choose one with --topic: {', '.join(cameras)}"
            )
        return first

    def _carries_depth(self, topic: str) -> bool:
        return next((is_depth(message) for _, message in self._messages(topic) if message is not None), False)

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
