"""The messages of a ROS 1 or ROS 2 bag, from as many of its parts as are sound. It needs no ROS."""

import re
import shutil
import sys
import weakref
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.interfaces import Connection

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.clock import JITTER_SEC
from ns_reasoner_ros.sources.definitions import humble_types
from ns_reasoner_ros.sources.source import Loss

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

_Row = tuple[Connection, int, bytes]
_LISTED_PART = re.compile(r"^\s*- +[\"']?([^\n\"':]+\.(?:mcap|db3)(?:\.zstd)?)[\"']?\s*$", re.MULTILINE)
_REMEDY = "Copy it again, or repair it with `ros2 bag reindex`, `mcap recover` or `rosbag reindex`."


class _BagPart:
    def __init__(self, path: Path, resources: ExitStack) -> None:
        self.path = path
        reader = AnyReader([_unpacked(path, resources)], default_typestore=humble_types())
        self._reader = resources.enter_context(reader)
        self.connections = [stream for stream in reader.connections if stream.msgcount]
        self.topics = {stream.topic for stream in reader.connections}
        self.start_sec, self.end_sec = reader.start_time * 1e-9, reader.end_time * 1e-9

    def messages(
        self, topics: Collection[str], types: Collection[str], camera: str | None
    ) -> Iterator[tuple[str, float, Any]]:
        """By time of receipt, or as written if the recorder's clock was set back while it heard `camera`."""
        connections = [
            stream for stream in self.connections if stream.topic in topics and stream.msgtype in types
        ]
        if not connections:  # To the reader, none means all.
            return
        is_rewound = self._reader.is2 and self._is_rewound(
            [own for own in connections if own.topic == camera]
        )
        rows = self._as_written(connections) if is_rewound else self._reader.messages(connections)
        for connection, received_ns, data in rows:
            # Only metadata.yaml says that messages are compressed, and a file may come without it.
            packed = self._reader.is2 and data[:4] == _ZSTD_MAGIC
            try:
                data = zstd.decompress(data) if packed else data
                message = self._reader.deserialize(data, connection.msgtype)
            except (AnyReaderError, zstd.ZstdError):
                message = None
            yield connection.topic, received_ns * 1e-9, message

    def _is_rewound(self, connections: list[Connection]) -> bool:
        times = (received_ns * 1e-9 for _, received_ns, _ in self._as_written(connections))
        return bool(connections) and any(later < earlier - JITTER_SEC for earlier, later in pairwise(times))

    def _as_written(self, connections: list[Connection]) -> Iterator[_Row]:
        """rosbags' own readers sort by time."""
        reader: Any = self._reader.readers[0]
        if hasattr(reader.storage, "messages_scan"):
            yield from reader.storage.messages_scan(connections)
            return
        by_id = {stream.id: stream for stream in connections}
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN {(*by_id, -1)} ORDER BY id"
        for topic_id, received_ns, data in reader.storage.dbconn.execute(query):
            yield by_id[topic_id], received_ns, data


def _unpacked(path: Path, resources: ExitStack) -> Path:
    if path.suffix != ".zstd":
        return path
    unpacked = Path(resources.enter_context(TemporaryDirectory()), path.stem)
    with zstd.open(path, "rb") as packed, unpacked.open("wb") as output:
        shutil.copyfileobj(packed, output)
    return unpacked


class BagFile:
    """An open bag of one part or several."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # The bag stays open for as long as this object lives: opening may mean unpacking all of it.
        resources = ExitStack()
        weakref.finalize(self, resources.close)
        self._paths = _parts_of(path) if path.is_dir() else [path]
        self._parts: list[_BagPart] = []
        for part in self._paths:
            try:
                self._parts.append(_BagPart(part, resources))
            except Exception as error:  # Damage surfaces as errors of rosbags, SQLite, zstd, lz4 and struct.
                if part == self._paths[-1] and not self._parts:
                    raise self._refusal(error) from error
        self.topics = sorted({topic for part in self._parts for topic in part.topics})
        self._parts = [part for part in self._parts if part.connections or part.path == self._paths[0]]
        self.duration_sec = sum(max(part.end_sec - part.start_sec, 0.0) for part in self._parts)
        self.losses: list[Loss] = []
        """In times of receipt, as the latest reading for a camera has found them so far."""

    def first_messages(self, *types: str) -> dict[str, Any]:
        """By topic, for those that carry these types: the first message that is whole, or None."""
        streams = (stream for part in self._parts for stream in part.connections)
        topics = sorted({stream.topic for stream in streams if stream.msgtype in types})
        return {
            topic: next((message for *_, message in self.messages([topic], types) if message), None)
            for topic in topics
        }

    def messages(
        self, topics: Collection[str], types: Collection[str], camera: str | None = None
    ) -> Iterator[tuple[str, float, Any]]:
        """Each topic and time of receipt with its message, or with None where that is damaged."""
        parts = {part.path: part for part in self._parts}
        losses: list[Loss] = []
        if camera:
            self.losses = losses
        usual_sec = self.duration_sec / max(len(parts), 1)
        read_until: float | None = None
        for index, path in enumerate(self._paths):
            try:
                for row in parts[path].messages(topics, types, camera):
                    read_until = row[1]
                    yield row
            except Exception as error:
                if len(self._paths) == 1:
                    raise self._refusal(error) from error
                later = [parts[other] for other in self._paths[index + 1 :] if other in parts]
                end = next((part.start_sec for part in later if part.connections), None)
                start = read_until if read_until is not None else (end or 0.0) - usual_sec
                fault = "cut off or empty" if path.exists() else "missing"
                reason = f"the part {path.name} is {fault}, so its time went unobserved; copy or repair it"
                losses.append(Loss(start, start + usual_sec if end is None else max(start, end), reason))

    def _refusal(self, error: Exception) -> ReasonerError:
        cause = " ".join(str(error).split()).rstrip(".")
        return ReasonerError(f"{self._path} is cut off or not a bag ({cause}). {_REMEDY}")


def _parts_of(folder: Path) -> list[Path]:
    """In the order of their numbers, with those that metadata.yaml lists and the folder lacks.

    Nothing else is taken from that file: a recorder that was killed leaves none, and reindexing spoils it.
    """
    metadata = folder / "metadata.yaml"
    listed = _LISTED_PART.findall(metadata.read_text(errors="replace")) if metadata.is_file() else []
    present = [file for file in folder.iterdir() if file.suffix in (".mcap", ".db3", ".zstd")]
    by_name = {Path(name).name.removesuffix(".zstd"): folder / Path(name).name for name in listed}
    series = {_series(name) for name in by_name}
    # `ros2 bag play` leaves an unpacked copy beside a compressed part.
    for part in sorted(present):
        name = part.name.removesuffix(".zstd")
        if not part.name.startswith(".") and (not series or _series(name) in series):
            by_name[name] = part
    if present and not any(part.exists() for part in by_name.values()):  # They have been renamed.
        by_name = {part.name.removesuffix(".zstd"): part for part in sorted(present)}
    if not by_name:
        raise ReasonerError(
            f"The folder {folder} is not a bag. Give a video file, a folder of numbered pictures, or a "
            "bag's own file or folder."
        )
    return [by_name[name] for name in sorted(by_name, key=_with_numbers_padded)]


def _series(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _with_numbers_padded(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)
